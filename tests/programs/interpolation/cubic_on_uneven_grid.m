% differs: Octave's cubic interp2 assumes even spacing. Ours reproduces x and x^2 exactly.
x = [0 1 3 4 7];
y = [0; 2; 3; 6];
printf ("%g\n", interp2 (x, y, x + 0 * y, [0.5 6], 1, "cubic"), interp2 (x, y, x .^ 2 + 0 * y, [0.5 6], 1, "cubic"));
