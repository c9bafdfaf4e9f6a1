for f = {'long', 'shorte', 'longe', 'shortg', 'longg', 'shorteng', 'bank', 'rat', 'hex', 'bit', '+'}
  format (f{1}); x = pi, x = 0, x = [pi, -1000; 0, 1e-3], x = 1:2, x = pi - 2i, x = int8 ([1, -2]), x = single (pi)
end
format short uppercase; x = 1e-9, [a, b, c] = format ()
try, format compact nonsense
catch err, disp (err.message); end
format; output_precision (3); x = [pi, 10]
format short eng; x = [1e-100, 1.5], x = [1e100, 1.5]
