% Newton's method for two equations, from many starting points.
F = @(v) [v(1)^2 + v(2)^2 - 4; exp(v(1)) + v(2) - 1];
J = @(v) [2*v(1), 2*v(2); exp(v(1)), 1];
steps = 0; total = [0; 0];
for start = linspace(0.5, 2, 9000)
  x = [start; -1.5];
  for it = 1:30
    dx = J(x) \ F(x);
    x = x - dx;
    if norm(dx, inf) < 1e-10, break, end
  end
  steps = steps + it;
  total = total + x;
end
fprintf('%d steps, %.6f %.6f\n', steps, total / 9000);
