% The sample points are unspecified, so each plot is compared with its function over its domain.
figure ("visible", "off");
function show_surface (label, h, f)
  [x, y, z] = deal (get (h, "xdata"), get (h, "ydata"), get (h, "zdata"));
  if (isvector (x)), [x, y] = meshgrid (x, y); end
  printf ("%s %s %g %g %g %g %d\n", label, get (h, "type"), min (x(:)), max (x(:)), ...
          min (y(:)), max (y(:)), max (abs (z - f (x, y))(:)) < 1e-12);
end
f = @(x, y) x .^ 2 - 3 * y; domain = [-1 2 0 3];
clf; show_surface ("ezmesh", ezmesh (f, domain, 5), f);
clf; show_surface ("ezmeshc", ezmeshc (f, domain, 5)(1), f);
clf; show_surface ("ezsurf", ezsurf (f, domain, 5), f);
clf; show_surface ("ezsurfc", ezsurfc (f, domain, 5)(1), f);
clf; h = ezcontour (f, domain, 3); show_properties ("ezcontour", h, "zdata", "fill");
clf; h = ezcontourf (f, domain, 3); show_properties ("ezcontourf", h, "zdata", "fill");
clf; h = ezplot (@(x) x .^ 2, [-1 2]); x = get (h, "xdata");
show_values (x(1), x(end), max (abs (get (h, "ydata") - x .^ 2)));
clf; h = ezplot3 (@(t) t, @(t) 2 * t, @(t) t .^ 2, [0 3], 4);
show_properties ("ezplot3", h, "xdata", "ydata", "zdata");
clf; h = ezpolar (@(t) 1 + t, [0 pi], 3); show_properties ("ezpolar", h, "xdata", "ydata");
[x, y] = fplot (@(x) x .^ 3, [-1 2]); show_values (x(1), x(end), max (abs (y - x .^ 3)), columns (y));
