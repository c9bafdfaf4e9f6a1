z = [0.1 + 0.7i, 0.3 - 0.9i]; disp (isreal (z .* conj (z))), disp (isreal (z ./ z))
x = complex ([1, 2], [-0, 1]) + 1, x = 1 - [2, 1i], x = [1 + 1i, 2] ./ complex ([0, Inf], [0, 1])
x = [-1.25, 1i] .^ 2, x = [1 + 1i, 2] * [Inf; 1], x = 2i >= -2
