% Roots by bisection, with checks on the arguments and a global count of evaluations.
1;
function y = f(x, a)
  global evaluations
  evaluations = evaluations + 1;
  y = x^3 - a*x - 1;
end
function [root, steps] = bisect(g, lo, hi, tol)
  if nargin < 4, tol = 1e-10; end
  if g(lo) * g(hi) > 0
    error('no sign change in [%g, %g]', lo, hi);
  end
  steps = 0;
  while hi - lo > tol
    mid = (lo + hi) / 2;
    if sign(g(mid)) == sign(g(lo)), lo = mid; else hi = mid; end
    steps = steps + 1;
  end
  root = (lo + hi) / 2;
end
global evaluations
evaluations = 0;
total = 0;
for a = linspace(0.1, 5, 1800)
  [r, n] = bisect(@(x) f(x, a), 0, 4);
  total = total + r;
end
fprintf('%.6f after %d evaluations\n', total, evaluations);
