% differs: Octave has removed these names. The derivative and integral of 3x^2 + 4x + 5.
printf ("%g %g\n", polyderiv ([3 4 5]));
printf ("%g\n", polyderiv (7));
printf ("%g %g %g %g\n", polyinteg ([3 4 5]), polyinteg ([3 4 5], 9));
