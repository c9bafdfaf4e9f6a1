x = zeros (0, 3), x = zeros (0, 3, 2), x = {}, x = '', x = char (zeros (2, 0)), x = cell (2, 2, 2)
x = reshape (1:8, 2, 2, 2) * 1.5, x = ones (1, 1, 2, 2), x = {reshape('abcd', 1, 2, 2)}
print_empty_dimensions (false); x = [], x = {}
