f = @(x) [sumsq(x) - 4; prod(x) - 1];
[~, ~, ~, afresh] = fsolve (f, [2; 1]);
[x, ~, info, updated] = fsolve (f, [2; 1], optimset ("Updating", "on"));
x, info, updated.iterations > afresh.iterations

function q = midpoint (f, a, b, tol)
  printf ("from %g to %g within %g\n", a, b, tol);
  q = (b - a) * f ((a + b) / 2);
end
dblquad (@(x, y, k) k * x .^ 2 .* y, 0, 1, 0, 2, [], @midpoint, 3)
printf ("%.4f\n", dblquad (@(x, y) x .^ 2 .* y, 0, 1, 0, 2, 1e-8, "quadl"));

program = {[3; 2], [1 1; 2 1], [4; 6], [0; 0], [], "UU", "CC", -1};
x = glpk (program{:}, struct ("msglev", 1, "itlim", 100))
[~, ~, stopped] = glpk (program{:}, struct ("itlim", 0, "presol", 0))

lsode_options ("integration method", "non-stiff");
printf ("%.4f\n", lsode (@(x, t) [x(2); -x(1)], [1; 2], 0:3));
try, lsode (@(x, t) error ("no slope"), 1, 0:1); catch, disp ("failed"), end
printf ("%.3f\n", sqp ([0; 0], {@(x) sumsq (x - [1; 2]), @(x) 2 * (x - [1; 2])}));
