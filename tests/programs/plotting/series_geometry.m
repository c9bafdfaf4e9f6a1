set (0, "defaultfigurevisible", "off");
warning ("off", "all");

% The left and right edges of grouped bars.
for layout = {"grouped", "hist", "histc"}
  for width = [0.6, 0.8, 1]
    for count = [1, 2, 4]
      [x, y] = bar ([2, 5, 11], ones (3, count), width, layout{1});
      printf ("%.4f ", x([1, 3], 2, :));
      printf ("\n");
    end
  end
end

% The automatic scale of arrows.
function print_scale (h)
  x = get (get (h, "children")(3), "xdata");
  printf ("%.6f\n", (x(2) - x(1)) / get (h, "udata")(1));
end
[x, y] = meshgrid (-2:0.5:2, 1:4);
print_scale (quiver (x, y, -y, x));
print_scale (quiver (-2:0.5:2, 1:4, y, x, 2));
print_scale (quiver (y, x));
print_scale (quiver (1:7, sin (1:7), ones (1, 7), cos (1:7)));
print_scale (quiver ([0, 0], [0, 0], [1, 2], [3, 1]));
print_scale (quiver (1:4, [0, 1, 5, 2], [1, 1, 1, NaN], [0, 0, 0, 0]));
print_scale (quiver3 (x, y, x .* y, y, x, x + y));
[x, y, z] = meshgrid (1:3, 1:5, 1:2);
print_scale (quiver3 (x, y, z, z, x, y));

% The circles and limits of a polar grid.
for radius = [0.25, 1, 1.7, 4, 9, 36, 800]
  clf ();
  polar (0:0.5:6, radius * (0:12) / 12);
  printf ("%g ", get (gca (), "rtick"), xlim ());
  printf ("\n");
end
set (gca (), "rtick", [10, 20]);
disp (ylim ());

% Only axes (h) brings an axes to the front.
clf ();
for index = 1:3
  handles(index) = subplot (3, 1, index);
  set (handles(index), "tag", "abc"(index));
end
print_order = @() disp ([get(get (gcf (), "children"), "tag"){:}]);
axes (handles(2)); print_order ();
subplot (3, 1, 1); print_order ();
set (gcf (), "currentaxes", handles(3)); print_order ();
axes (handles(1)); print_order ();
