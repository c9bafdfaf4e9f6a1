save_header_format_string ("");
m = [1, 0.1; NaN, -Inf]; r = 1:3; z = 1 - 2i; k = int16 ([1, 2]); yes = true;
c = {'a', [true, false]}; s.name = 'Ana'; t = struct ('n', {1, 2});
step = 2; f = @(x) x + step;
save ("-", "m", "r", "z", "k", "yes", "c", "s", "t", "f");
save ("-ascii", "-", "m");
