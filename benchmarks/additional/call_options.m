% Functions with varargin, a switch on a method's name, and a struct result.
1;
function r = integrate(f, a, b, varargin)
  n = 50; method = 'trapezoid';
  if numel(varargin) >= 1, n = varargin{1}; end
  if numel(varargin) >= 2, method = varargin{2}; end
  h = (b - a) / n; s = 0;
  for i = 1:n
    x = a + (i - 1) * h;
    switch method
      case 'midpoint'
        s = s + h * f(x + h / 2);
      case 'trapezoid'
        s = s + h * (f(x) + f(x + h)) / 2;
      otherwise
        error('unknown method %s', method);
    end
  end
  r.value = s; r.steps = n; r.method = method;
end
acc = 0;
for k = 1:1500
  p = integrate(@(x) sin(k * x / 100), 0, pi);
  q = integrate(@cos, 0, k / 500, 80, 'midpoint');
  acc = acc + p.value + q.value;
end
fprintf('%.6f\n', acc);
