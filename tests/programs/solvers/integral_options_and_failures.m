% Tolerances, singular points and option forms take effect, and failures give Octave's warnings.
[q, estimated_error, point_count] = quadcc (@sqrt, 0, 1, 1e-3);
printf ("%.8f %.3g %d\n", q, estimated_error, point_count);
printf ("%.12f\n", quadcc (@sqrt, 0, 1, [0 1e-12]));
printf ("%.12f\n", integral (@log, 0, 1, "RelTol", 1e-13, "AbsTol", 1e-13));
printf ("%.12f\n", quadcc (@(x) abs (x - 0.7), 0, 3, [], 0.7));
printf ("%.6f\n", quadcc (@(x) exp (-abs (x - 1)), -Inf, Inf, [], 1));
show_values (integral (@(x) exp (1i * x), 0, 1), integral (@sqrt, -1, 1, "RelTol", 1e-10));
show_values (integral (@(z) 1 ./ z, 1, 1, "Waypoints", [1i, -1, -1i]));
show_values (integral (@(x) [x, x ^ 2; 1, 2], 0, 1, "ArrayValued", true));
show_values (integral (@(x) 3, 0, 2), integral (@sin, 1, 1), integral (@exp, 1, 0));
disp (class (integral (@sin, single (0), 1)));
for f = {@(x) 1 ./ x .^ 2, @(x) -x .^ -1.1, @(x) 1 ./ (x - 0.3) .^ 2}
  lastwarn ("");
  printf ("%g %s\n", integral (f{1}, 0, 1), lastwarn ());
end
for limits = [0 1; 1 Inf]'
  lastwarn ("");
  integral (@(x) 1 ./ x, limits(1), limits(2));
  disp (strtok (lastwarn (), "."));
end
try
  quadcc (@(x) 1i * x, 0, 1);
catch exception
  disp (exception.message);
end

square = quad (@(x) x ^ 2, 0, 3)
cube = quad (@(x) x ^ 3, 0, 2)
printf ("%.10f\n", quad (@(x) exp (-x), 0, Inf), quad (@(x) (x < 1) * x + (x >= 1) * (3 - x), 0, 3));
[q, error_code, call_count] = quad (@(x) x ^ 2, 0, 3)
default_tolerance = quad_options ("relative tolerance")
quad_options ("rel", 1e-3);
quad_options ()

% The last bit decides how these are displayed.
full_period = integral (@sin, 0, 2 * pi)
half_period = integral (@sin, 0, pi)
parabola = integral (@(x) x .^ 2, 0, 3)
printf ("%.7f\n", integral2 (@(x, y) exp (-x - y), 0, Inf, 0, 1, "Vectorized", false));
