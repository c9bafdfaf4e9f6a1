x = 1:5; y = [1 4 8 17 24];
for method = {"linear", "nearest", "previous", "next", "pchip", "spline"}
  printf ("%.4f ", interp1 (x, y, [0 1.5 4.2], method{1}), interp1 (x, y, 6, method{1}, "extrap"));
  printf ("\n");
end
printf ("%g ", interp1 (y, [0 2.5], "linear", -1), interp1 ([1 2 2 3], 1:4, 2, "left"));
Z = [1 2 4; 3 5 9; 2 0 7];
for method = {"linear", "nearest", "cubic", "pchip", "spline"}
  printf ("%.3f ", interp2 (Z, 2.2, 1.3, method{1}));
end
printf ("%.4f ", interpft ([1 2 4], 5), griddata ([0 1 0 1], [0 0 1 1], 1:4, 0.2, 0.3));
printf ("\n");
k = convhull ([0 1 1 0 0.5], [0 0 1 1 0.5])'
[in, on] = inpolygon ([0.5 1 2], [0.5 0.5 0], [0 1 1 0], [0 0 1 1])
