% A power is complex only if some negative base has a fractional exponent.
x = [2 -2] .^ [0.5 3]
y = single ([2 -2]) .^ [0.5 3]
disp (iscomplex ([2; -2] .^ [0.5 3]))
disp (realpow ([4 -2], [0.5 2]))
