% interp3 and interpn by each method, inside and outside the grid; collocation weights.
V = reshape ((1:27) .^ 1.5, 3, 3, 3);
for method = {"linear", "nearest", "spline"}
  show_values (interp3 (V, 1.4, 2.6, 2.2, method{1}), interpn (V, 1.4, 2.6, 2.2, method{1}));
end
disp (isna (interp3 (V, [1 4], [1 1], [2 2])));
show_values (interp3 (V, 0, 1, 1, "linear", -1), size (interp3 (V)), size (interp3 (V, 2)));
show_values (interp3 ([0 1 3], [1 2 4], [0 5 6], V, [0.5 2], [1.5; 3], 2));
show_values (interpn ([0 1 3], [1 2], [1 2; 3 5; 7 9], [0.5 2], [1.2 1.9]));
show_values (interpn ([1 2; 3 4], 1), interpn ([1 2; 3 4], 3, 1, "linear", 0));
for arguments = {{2}, {1, "left", "right"}, {2, "r"}}
  [nodes, first, second, weights] = colloc (arguments{1}{:});
  show_values (nodes, first, second, weights);
end
