[p, S, mu] = polyfit (1:5, [1 4 8 17 24], 2);
printf ("%.5f ", p, S.normr, S.df, mu, polyval (p, 2.5, [], mu));
printf ("%.5f ", roots ([1 -6 11 -6]), poly ([1 2; 3 4]), polyder ([1 2 3]), polyint ([3 2 1]));
printf ("\n%.5g %.5g\n", roots ([1e-200 1 1]));
[q, r] = deconv ([1 3 5], [1 1])
[r, p, k, e] = residue ([1 1 1], [1 -5 8 -4]);
printf ("%.4f ", r, p, e);
printf ("\n");
polyout ([1 -2.5 0 3], "x");
pp = spline (1:4, [1 3 2 5]);
printf ("%.4f ", pp.coefs, ppval (ppder (pp), 2), ppval (ppint (pp), 4), pchip (1:3, [1 3 2], 1.5));
printf ("\n");
