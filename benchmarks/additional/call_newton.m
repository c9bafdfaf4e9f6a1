% Newton iterations on polynomials, through handles that call functions.
1;
function [x, k, history] = newton(f, df, x, tol)
  history = x;
  for k = 1:50
    d = df(x);
    if abs(d) < eps
      warning('flat'); break
    end
    x = x - f(x) / d;
    history(end+1) = x;
    if abs(f(x)) < tol, return; end
  end
  disp('no convergence');
end
function y = horner(p, x)
  y = 0;
  for c = p, y = y * x + c; end
end
function t = is_leap(y)
  t = (mod(y, 4) == 0 && mod(y, 100) ~= 0) || mod(y, 400) == 0;
end
s = 0;
for a = 1:12000
  p = [1 0 -2 -a];
  [r, n] = newton(@(x) horner(p, x), @(x) horner(polyder(p), x), 5, 1e-9);
  s = s + r + n + is_leap(a);
end
fprintf('%.6f\n', s);
