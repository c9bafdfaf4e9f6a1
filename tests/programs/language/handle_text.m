handles = {@(x) x.^2+1, @(x) [x 1]*[1;2], @() {}, @(a,~) ~a(end,:).b{2}', @(x) @(y) x+y, ...
           @(s) [s "a\n" 'b' f(1)], @sin, str2func("+")};
for f = handles
  disp (func2str (f{1}));
end
a = 2; g = @(x) a * x; functions (g).workspace{1}
g == g, @sin == @cos
h = inline ("y^2 + x"), argnames (h), h (1, 3), formula (vectorize (h)), class (h)
