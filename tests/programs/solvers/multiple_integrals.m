% Double and triple integrals over boxes, curved regions and infinite ranges.
product = @(x, y) x .* y;
printf ("%.7f\n", quad2d (product, 0, 1, 0, @(x) x), quad2d (product, 0, 1, 0, 2, "Singular", false));
printf ("%.7f\n", quad2d (@(x, y) x * y, 0, 1, 0, 1, "Vectorized", false), quad2d (product, 1, 0, 0, 1));
printf ("%.6f\n", integral2 (@(x, y) x .^ 2 .* exp (x) ./ (exp (x) + 1) .^ 2 .* y, 0, Inf, 0, 1));
printf ("%.5f\n", integral2 (@(x, y) x .* y .^ -0.9, 0, 1, 0, 1, "Method", "iterated"));
printf ("%.9f\n", dblquad (@(x, y) abs (x - y), 0, 1, 0, 1));
printf ("%.7f\n", dblquad (@(x, y, k) k * x .* y, 0, 1, 0, 1, 1e-8, @quadgk, 4));
printf ("%.7f\n", integral3 (@(r, t, p) r .^ 2 .* sin (t), 0, 1, 0, pi, 0, 2 * pi));
printf ("%.7f\n", integral3 (@(x, y, z) ones (size (x)), 0, 1, 0, @(x) 1 - x, 0, @(x, y) 1 - x - y));
printf ("%.7f\n", triplequad (@(x, y, z) x .* y .^ 2 .* z .^ 3, 0, 1, 0, 2, 0, 3));
printf ("%.7f\n", triplequad (@(x, y, z) exp (x + y + z), 0, 1, 1, 0, 0, 1));
