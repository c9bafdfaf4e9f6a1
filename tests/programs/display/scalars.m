for x = [1, -1.5, 99999, 9999999, 12345678, 1234.5, 12345.678, 0.01234, 0.001234, 1e100], x, end
x = -0, x = NaN, x = NA, x = -Inf, x = single (pi), x = int8 (-5), x = true
x = 1 + 2i, x = 100.5 - 0.1i, x = complex (1.5, NaN), x = complex (1, -0), x = 1e100i + 1
