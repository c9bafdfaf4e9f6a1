% Piecewise polynomials are built, taken apart, and fitted by least squares.
pp = mkpp ([0 1 3], [1 0 2; -1 2 3]);
[breaks, coefficients, piece_count, order, dimension] = unmkpp (pp);
show_values (breaks, coefficients, piece_count, order, dimension, ppval (pp, [-1 0.5 1 4]), ppjumps (pp));
pp = mkpp ([0 1 2], [1 0; 2 1; 3 2; 4 5], 2);
show_values (pp.dim, ppval (pp, [0.5 1.5]), ppjumps (pp));
x = 0:0.25:5;
y = sin (x) + 0.1 * cos (9 * x);
constraints = struct ("xc", [0 5], "yc", [1 0], "cc", [1 0; 0 1]);
for arguments = {{3}, {[0 2 5], "order", 2}, {2, "order", 0}, {3, "periodic", true}, ...
                 {3, "robust", true, "beta", 0.25}, {3, "constraints", constraints}}
  show_values (ppval (splinefit (x, y, arguments{1}{:}), [0 1 4]));
end
try
  unmkpp (1);
catch exception
  disp (exception.message);
end
