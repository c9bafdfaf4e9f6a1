% addlistener, dellistener, addproperty, linkprop and linkaxes.
figure ("visible", "off");
h = plot (magic (3));
addlistener (h(1), "linewidth", @(h, event) printf ("width %d\n", get (h, "linewidth")));
set (h(1), "linewidth", 2); set (h(1), "linewidth", 2); set (h(1), "linewidth", 3);
dellistener (h(1), "linewidth");
set (h(1), "linewidth", 1);
try, addlistener (h(1), "foo", @disp); catch err, disp (err.message); end

addproperty ("level", h(1), "radio", "low|{middle}|high");
addproperty ("count", h(1), "double", 4);
addproperty ("dash", h(1), "linelinestyle", "--");
addlistener (h(1), "count", {@(h, event, label) disp (label), "counted"});
set (h(1), "Count", 5);
printf ("%s %d %s %d\n", get (h(1), {"level", "count", "dash"}){:}, isprop (h(2), "count"));
try, set (h(1), "level", "z"); catch err, disp (err.message); end
try, addproperty ("count", h(1), "any"); catch err, disp (err.message); end

link = linkprop (h, {"color", "linewidth"});
disp (get (h(2), "color"));
set (h(3), "linewidth", 3); disp (get (h(1), "linewidth"));
clear link
set (h(3), "linewidth", 4); disp (get (h(1), "linewidth"));

clf;
a = subplot (3, 1, 1); plot (1:10);
b = subplot (3, 1, 2); plot (5:50, 5:50);
c = subplot (3, 1, 3); plot (1:2);
linkaxes ([a, b, c], "x"); disp (axis (b));
hold (a, "on"); plot (a, 1:200); disp (xlim (c));
xlim (b, [1 2]); disp (xlim (a));
axis (c, [3 4 5 6]); disp (axis (b));
set (a, "xlim", [7 8]); disp (xlim (c));
linkaxes ([a, b, c], "off");
xlim (a, [0 9]); disp (xlim (b));
try, linkaxes (a); catch err, disp (err.message); end

clf;
ax = plotyy (1:10, 1:10, 1:10, 10:-1:1);
set (ax(1), "xlim", [2 8]); disp (get (ax(2), "xlim"));
plot (1:4); disp (ishandle (ax(2)));
