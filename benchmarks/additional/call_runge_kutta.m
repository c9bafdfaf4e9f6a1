% The Lorenz system through a general Runge-Kutta function.
1;
function dy = lorenz(t, y, p)
  dy = zeros(3, 1);
  dy(1) = p.sigma * (y(2) - y(1));
  dy(2) = y(1) * (p.rho - y(3)) - y(2);
  dy(3) = y(1) * y(2) - p.beta * y(3);
end
function [t, Y] = rk4(f, span, y0, h)
  t = span(1):h:span(2);
  Y = zeros(numel(y0), numel(t));
  Y(:, 1) = y0;
  for k = 1:length(t) - 1
    k1 = feval(f, t(k), Y(:, k));
    k2 = feval(f, t(k) + h/2, Y(:, k) + h/2 * k1);
    k3 = feval(f, t(k) + h/2, Y(:, k) + h/2 * k2);
    k4 = feval(f, t(k) + h, Y(:, k) + h * k3);
    Y(:, k+1) = Y(:, k) + h * (k1 + 2*k2 + 2*k3 + k4) / 6;
  end
end
p = struct('sigma', 10, 'rho', 20, 'beta', 8/3);
[t, Y] = rk4(@(t, y) lorenz(t, y, p), [0 10], [1; 1; 1], 0.0005);
fprintf('%.5f\n', Y(:, end));
