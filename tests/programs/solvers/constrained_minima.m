% qp and sqp give Octave's solutions, multipliers and counts, and use supplied derivatives.
1;
function value = count_call (name, value)
  global called
  called.(name) = true;
end
[x, cost, info, lambda] = qp ([], eye (2), [-3; 1], [1 1], 1, [0; 0], [2; 2], -1, [1 -1], 0.5);
show_values (x, cost, info.info, lambda);
[x, cost, info, lambda] = qp ([], eye (2), [-3; 1], [], [], [1; 0], [1; 2]);
show_values (x, cost, info.solveiter, lambda);
show_values (qp ([0; 0], diag ([1e8 1e-4]), [1; 1]), qp ([0; 0], [2 2; 0 2], [1; 1]));
[~, ~, info] = qp ([0; 0], eye (2), [1; 1], [1 1], 5, [0; 0], [1; 1])
[~, ~, info] = qp ([0; 0], eye (2), [-3; 1], [], [], [0; 0], [2; 2], struct ("MaxIter", 1))
[~, ~, info] = qp ([0; 0], -eye (2), [1; 1]);
disp (info.info);

[x, cost, info, iterations, calls, lambda] = sqp ([0; 0], @sumsq, @(x) x(1) + x(2) - 1);
show_values (x, cost, info, iterations, calls, lambda);
[x, cost, info, iterations, calls, lambda] = sqp ([2; 1], {@(x) [1 2] * x, @(x) [1; 2]}, {@(x) sumsq (x) - 1, @(x) 2 * x'});
show_values (x, cost, info, iterations, calls, lambda);
[x, ~, ~, ~, ~, lambda] = sqp ([0; 0], {@(x) sumsq (x - [3; 5]) / 2, @(x) x - [3; 5]}, [], [], [0; 0], [2; 2]);
show_values (x, lambda);
[x, cost, info] = sqp ([-1.2; 1], @(x) 100 * (x(2) - x(1) ^ 2) ^ 2 + (1 - x(1)) ^ 2, [], [], [], [], 3);
printf ("%.4f %.4f %.4f %d\n", x, cost, info);

global called
phi = {@(x) sumsq(x - [1; 2; 3]), @(x) count_call("gradient", 2 * (x - [1; 2; 3])), @(x) count_call("hessian", 2 * eye(3))};
g = {@(x) sum(x) - 3, @(x) count_call("equality_jacobian", [1 1 1])};
h = {@(x) x(1) - 0.5, @(x) count_call("inequality_jacobian", [1 0 0])};
show_values (sqp ([1; 1; 1], phi, g, h));
disp (sort (fieldnames (called)));
