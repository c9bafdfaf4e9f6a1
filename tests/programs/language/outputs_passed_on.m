1;
function [a, b] = get_requested ()
  a = 0;
  b = isargout (1:2);
end
function varargout = largest (varargin)
  varargout = cell (1, nargout);
  [varargout{:}] = max (varargin{:});
end
[~, b] = feval ("get_requested")
[a, b] = feval ("get_requested")
[~, b] = cellfun (@(x) get_requested (), {1}, "UniformOutput", false)
largest ([3 9 4])
[top, index] = largest ([3 9 4])
c = {};
[c{1:0}] = deal (1)
disp ([nargin("fliplr"), nargout("fileparts"), nargout("deal")])
