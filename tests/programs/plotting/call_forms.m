% The value of a property is never read as a flag or a format, and no argument is dropped.
figure ("visible", "off");
x = 1:4; y = [2 4 3 5]; M = magic (4); triangles = [1 2 3; 2 3 4];
function show (h, varargin)
  printf ("%d %s\n", numel (h), get (h(1), "type"));
  for name = varargin, disp (get (h(1), name{1})); end
end
show (quiver (x, y, x, y, 0.5, "b", "showarrowhead", "off"), "showarrowhead", "autoscale");
show (quiver (x, y, x, y, "ro", "filled"), "markerfacecolor");
show (stem (x, y, "r", "tag", "fill"), "tag", "markerfacecolor");
show (stem (x, y, "linewidth", 2, "r"), "color", "xdata");
show (bar (x, y, "tag", "stacked"), "tag", "barlayout");
show (bar (M, "stacked", 0.5), "barwidth", "barlayout");
show (errorbar (x, y, x / 10, "#~r"), "format", "color");
show (trimesh (triangles, x, y, "r"), "xdata", "color");
show (trisurf (triangles, x, y, x), "cdata");
show (fill (M, M', "g"), "xdata");
show (line (x, y), "color");
show (slice (reshape (1:27, 3, 3, 3), [1 2; 1 2], [1 1; 2 2], [1 2; 2 3]), "cdata");
[~, h] = contour (M, "levelstep", 4); show (h, "levellist");
[~, r] = rose ([1 2 3 4 6], [0.5 2 4]); disp (r(:)');
h = surf (M); material (h, "metal"); show (h, "specularstrength", "specularexponent");
h = colorbar ("location", "west", "tag", "east"); disp (get (h, "location"));

clf; plot (x, y); zoom (2); disp (axis ());
plot (x, y); axis tight; hold on; plot (2 * x, y); disp (xlim ()); hold off;
plot ([0 10], [0 1]); axis equal; disp (axis ());
plot3 ([0 1], [0 7], [0 2]); axis equal; disp (axis ());
errorbar (x, y, x / 10); disp (xlim ());
h = text (0.1, 0.9, "a", "units", "normalized"); show (h, "position");
set (h, "units", "data"); show (h, "position");
plot (x); xlim ([2 Inf]); disp (xlim ());
set (gca, "units", "pixels"); disp (get (gca, "position"));
set (gca, "fontsize", 14); show (ylabel ("y"), "fontsize", "rotation");
clf; set (gca, "linestyleorder", {"-", "--"}, "colororder", [1 0 0; 0 1 0], "nextplot", "add");
h = plot (M); show (h(3), "linestyle", "color");
set (h(2), "tag", "abc"); disp (findobj ("-regexp", "tag", "^a") == h(2));

% The children of a series follow it, and change it.
clf; h = bar (1:3); child = get (h, "children"); show (child, "xdata");
set (h, "ydata", [3 2 1], "facecolor", "g"); show (child, "ydata", "facecolor");
hist (y, 3); h = findobj (gca, "type", "patch"); set (h, "facecolor", "r"); show (h, "facecolor");
h = stem (1:2); children = get (h, "children"); show (children(2), "ydata");
cla; disp (ishandle (children'));
