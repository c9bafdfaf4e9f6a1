% Bars, a histogram, stems and a pie.
rand ("twister", 1);

subplot (2, 2, 1);
bar ([12, 9; 15, 14; 8, 13]);
xticklabels ({"Mon", "Tue", "Wed"});

subplot (2, 2, 2);
hist (sum (rand (6, 2000)), 20);
title ("Sums of six");

subplot (2, 2, 3);
stem (0:12, 0.8 .^ (0:12) .* cos (0:12), "filled");

subplot (2, 2, 4);
pie ([5, 3, 2], {"coal", "wind", "sun"});
