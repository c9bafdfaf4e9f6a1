1;
function [a, b] = report (first, ~, varargin)
  narginchk (1, 4);
  printf ("%d in, %d out, requested %d %d, '%s'\n", nargin, nargout, isargout (1:2), inputname (1));
  a = b = numel (varargin);
end
height = 2;
report (height);
[~, extra] = report (height + 1, 2, 3, 4)
try, report (1, 2, 3, 4, 5), catch err, disp (err.message), end
nargin ("report"), nargout (@report)
nthargout (2, @max, [3, 9, 4])
[p, q] = deal (7)
f = @(x, y = 10) x + y; f (1), f (1, 2)
