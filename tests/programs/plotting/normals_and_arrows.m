figure ("visible", "off");
[nx, ny, nz] = surfnorm ([1 2 4; 2 5 7; 3 3 9])
[nx, ny, nz] = surfnorm ([1 2 4; 1 2 5; 2 3 6], [1 1 2; 3 4 4; 5 6 8], [1 2 4; 2 5 7; 3 3 9])
lines (1)
printf ("%.8f\n", ind2gray ([1 2 3], eye (3)));
printf ("%.8f\n", get (compass (1, 0), "ydata"));
colormap (gray (4));
colormap ("default");
rows (colormap ())
clf;
spy ([0 1 1; 1 0 0; 1 1 0]);
get (findobj (gca (), "type", "line"), "xdata")
h = lightangle (45, 30);
get (h, "position")
for position = [1 2 2; -1 2 -2; -1 -2 1; 1 -2 0]'
  set (h, "position", position');
  [az, el] = lightangle (h)
end
get (camlight ("headlight"), "style")
get (camlight ("left", "infinite"), "style")
h = mesh ((1:3)', [0 5], ones (2, 3));
get (h, "xdata"), get (h, "ydata")
