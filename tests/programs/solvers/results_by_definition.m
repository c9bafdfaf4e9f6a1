% differs: Octave gives a wrong value or status for these. Each expected value is exact by hand.
% (1 - cos (3000)) / 1000, -2/3, NaN, and 4 * pi^4 / 15.
printf ("%.8f\n", integral (@(x) sin (1000 * x), 0, 3), integral (@sqrt, 1, 0, "RelTol", 1e-10));
printf ("%g\n", integral (@(x) NaN * x, 0, 1));
printf ("%.4f\n", quadgk (@(x) x .^ 4 .* exp (x) ./ (exp (x) - 1) .^ 2, 0, Inf));
% A linear objective has its minimum at the lower bounds, and a concave one at a corner.
[x, cost, info] = qp ([0; 0], zeros (2), [1; 1], [], [], [-1; -2], []);
printf ("%g %g %g %d\n", x, cost, info.info);
[x, cost, info] = qp ([1; 1], -eye (2), [0; 0], [], [], [-1; -1], [2; 2]);
printf ("%g %g %g %d\n", x, cost, info.info);
% Rounding absorbs a forward difference of this objective.
printf ("%.2f %.2f\n", sqp ([1; 1], @(x) 1e9 + sumsq (x - [3; 2])));
% No point has x >= 2 and x <= 1.
[~, ~, info] = sqp (0, @(x) x ^ 2, [], @(x) [x - 2; 1 - x]);
disp (info);
% With its Hessian, a quadratic takes one step.
[x, ~, info, iterations] = sqp ([0; 0], {@(x) [1 50] * (x - 1) .^ 2, @(x) [2; 100] .* (x - 1), @(x) diag([2 100])});
printf ("%g %g %d %d\n", x, info, iterations);
calls = {@() ode45(@(t, y) -y, [0 1], [1; 0], odeset ("Mass", [1 0; 0 0])), ...
         @() glpk(1, 1, 1, 0, 2, "U", "C", 1, struct ("save", 1))};
for call = calls
  try
    call{1} ();
  catch exception
    disp (exception.identifier);
  end
end
