% An inline function is an object, and every function that takes a handle takes it too.
warning off
f = inline ("x .^ 2 - 2"); g = inline ("x .* y");
printf ("%.4f\n", f (3), feval (f, 3), fzero (f, [0 2]), quad (f, 0, 1), quadgk (f, 0, 1), ...
        fminbnd (f, -1, 1) + 1, dblquad (g, 0, 1, 0, 1), cellfun (f, {1}), arrayfun (f, 3), ...
        bsxfun (g, 2, 3), nargin (g));
disp ({class(f), char(f), formula(vectorize(inline("x^2"))), argnames(g){:}})
disp ([isobject(f), is_function_handle(f), isa(f, "inline"), isequal(f, f), isequal(f, g)])
try, f + 1, catch failure, disp (failure.message), end
try, f.a, catch failure, disp (failure.message), end
disp (size (symvar ("1")))
