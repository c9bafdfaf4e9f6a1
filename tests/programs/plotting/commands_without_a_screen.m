% differs: Octave needs a window for these. The expected values are those of docs/plots.md and `help`.
h = plot ([3 1 2]);
drawnow; refresh; shg; pan on; rotate3d on;
show_properties ("unchanged", h, "ydata");
disp (graphics_toolkit ()); disp (ismember ("matplotlib", available_graphics_toolkits ()));
set (gcf, "color", [1 0 0]);
frame = getframe (gcf); printf ("%s %d %d %d\n", class (frame.cdata), frame.cdata(1, 1, :));
print ("-S120,80", "small.png"); disp (size (imread ("small.png")));
saveas (gcf, "figure.pdf"); disp (fileread ("figure.pdf")(1:4));
f = figure (); waitfor (f); disp (isfigure (f));
f = figure (); uiwait (f); disp (isfigure (f));
