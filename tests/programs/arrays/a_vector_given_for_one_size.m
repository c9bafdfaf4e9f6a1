% Some functions take the first element of a size that should have been a scalar.
v = [5, 6, 7]';
size (cell (size (v), 1))
size (rand (size (v), 2))
size (randn (2, size (v)))
eye (size (v), 2)
size (fft (1:4, size (v)))
try, zeros (size (v), 1), catch err, disp (err.message), end
try, class (v, "double"), catch err, disp (err.message), end
