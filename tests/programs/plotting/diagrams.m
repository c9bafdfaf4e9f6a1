figure ("visible", "off");
h = pareto ([2 9 4 5], {"a", "b", "c", "d"});
show_properties ("pareto", h, "ydata");
clf; [h, grid_axes] = plotmatrix ([1 2; 3 5; 4 9], [7; 8; 6]);
disp (size (h)); disp (size (grid_axes)); show_properties ("plotmatrix", h, "xdata", "ydata");
clf; show_properties ("rgbplot", rgbplot ([0 0.2 1; 0.5 0.4 0]), "ydata", "color");
[nx, ny, nz] = surfnorm ([1 3 5; 4 6 8; 7 9 11]); show_values (nx ./ nz, ny ./ nz, sign (nz));
clf; h = pie ([1 3], [0 1]);
show_properties ("pie", h(2:2:end), "string");
for slice_patch = h(1:2:end)(:)'
  x = get (slice_patch, "xdata"); y = get (slice_patch, "ydata");
  printf ("area %.2f\n", polyarea (x, y));
end
clf; pie3 ([1 3], {"small", "large"});
disp (sort (get (findobj (gca, "type", "text"), "string")));
clf; [levels, h] = contourf ([1 2 3; 2 4 6; 3 6 9], [2.5 5]);
show_properties ("contourf", h, "levellist", "fill", "zdata");
clf; [levels, h] = contour3 ([1 2; 3 4], [1.5 3.5]);
show_values (levels); show_properties ("contour3", h, "levellist");
clf; [levels, h] = contour ([1 2; 3 4], [1.5 3.5]);
disp (unique (get (clabel (levels), "string")));
