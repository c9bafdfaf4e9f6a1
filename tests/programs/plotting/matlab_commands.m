% differs: Octave 10 lacks these or needs a window for them. The values follow from the arguments.
figure ("visible", "off");
% Of 1 2 2 3 5, the bins [0, 2), [2, 4) and [4, 6] hold 1, 3 and 1.
show_properties ("counts", histogram ([1 2 2 3 5], [0 2 4 6]), "values");
show_properties ("pdf", histogram ([1 2 2 3 5], [0 2 4 6], "Normalization", "pdf"), "values");
clf; plot (1:3);
show_properties ("xline", xline (2, "r--"), "value", "color", "linestyle");
show_properties ("yline", yline (1.5), "value");
show_properties ("sgtitle", sgtitle ("Results"), "string");
% The border between the regions of (0, 0) and (2, 0) is x = 1. All borders meet at (1, 1).
[x, y] = voronoi ([0 2 0], [0 0 2]);
disp (columns (x)); disp (sum (abs (x(:) - 1) + abs (y(:) - 1) < 1e-9));
h = waitbar (0, "Working"); disp (waitbar (0.5, h) == h); show_properties ("waitbar", h, "tag");
