figure ("visible", "off");
x = [1 2 4]; y = [3 5 2]; z = [7 8 6];
show_properties ("loglog", loglog (x, y), "xdata", "ydata");
show_properties ("loglog", gca, "xscale", "yscale");
clf; show_properties ("semilogx", semilogx (x, y, "r:"), "ydata", "color", "linestyle");
show_properties ("semilogx", gca, "xscale", "yscale");
clf; show_properties ("polar", polar (x, y), "xdata", "ydata");
clf; show_properties ("barh", barh (x, [y; z]'), "xdata", "ydata", "horizontal", "barwidth");
clf; show_properties ("area", area (x, [y; z]'), "xdata", "ydata", "basevalue");
% The first two points of an arrow are its shaft.
function show_shafts (arrows)
  for h = arrows(:)', show_values (get (h, "xdata")(1:2), get (h, "ydata")(1:2)); end
end
clf; show_shafts (compass ([1 -1], [2 0]));
clf; show_shafts (feather ([1 -1], [2 0]));
clf; show_properties ("loglogerr", loglogerr (x, y, x / 10), "ydata", "ldata", "udata");
show_properties ("loglogerr", gca, "xscale", "yscale");
clf; show_properties ("semilogxerr", semilogxerr (x, y, x / 10), "xdata", "udata");
show_properties ("semilogxerr", gca, "xscale", "yscale");
clf; show_properties ("semilogyerr", semilogyerr (x, y, x / 10, x / 5), "ldata", "udata");
show_properties ("semilogyerr", gca, "xscale", "yscale");
clf; show_properties ("quiver3", quiver3 (x, y, z, z, x, y), "zdata", "udata", "vdata", "wdata");
clf; show_properties ("scatter", scatter (x, y, 20, z'), "xdata", "ydata", "sizedata", "cdata");
clf; show_properties ("scatter3", scatter3 (x, y, z, 9, [1 0 0]), "zdata", "sizedata", "cdata");
clf; show_properties ("stem3", stem3 (x, y, z), "xdata", "ydata", "zdata", "marker");
clf; spy ([1 0 2; 0 3 0]);
h = findobj (gca, "type", "line"); show_values (sortrows ([get(h, "xdata")(:), get(h, "ydata")(:)]));
show_properties ("spy", gca, "xlim", "ylim", "ydir");
clf; comet (x, y, 0);
show_properties ("comet", findobj (gca, "type", "line")(end), "xdata", "ydata");
clf; comet3 (x, y, z, 0);
show_properties ("comet3", findobj (gca, "type", "line")(end), "xdata", "zdata");
