set (0, "defaultfigurevisible", "off");
warning ("off", "all");
[counts, centres] = hist ([1, 2, 2, 3, 5, NaN], 4)
[counts, centres] = hist (magic (3), 2)
shares = hist (1:4, [1, 3], 1)
[x, y] = stairs ([4, 5])
[x, y] = bar ([4, 5])
printf ("%.4g ", contourc (magic (5), [8, 12.5]));
printf ("\n");
printf ("%.4f ", jet (6), hot (5), viridis (3));
printf ("\n");
