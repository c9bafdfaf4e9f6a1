% Options are read back from their structures, validated, and change what the solvers do.
show_values (optimget (optimset ("TolX", 1e-3), "tolx"), optimget (optimset (), "MaxIter", 7));
show_values (optimget (struct (), "TolFun"), optimget (optimset ("qp"), "MaxIter"));
show_values (odeget (odeset ("RelTol", 1e-2), "RelTol"), odeget (odeset (), "AbsTol", 3));
equations = @(x) [sumsq(x) - 4; exp(x(1)) + x(2) - 1];
for options = {optimset("TypicalX", [0.01; 30]), optimset("MaxFunEvals", 5)}
  [x, ~, info, output] = fsolve (equations, [1; -1], options{1});
  printf ("%.5f %.5f %d %d\n", x, info, output.funcCount);
end
printf ("%.5f\n", fsolve (equations, [10; -10], optimset ("TypicalX", [100; 300])));
[~, ~, info, output] = fminsearch (@sumsq, [1 2], optimset ("OutputFcn", @(varargin) true, "Display", "off"));
printf ("%d %d\n", info, output.iterations);
for options = {odeset("Stats", "maybe"), odeset("Refine", 1.5)}
  try
    [t, y] = ode45 (@(t, y) -y, [0 1], 1, options{1});
  catch exception
    disp (exception.message);
  end
end
lsode_options ()
% Several critical times lie between two output times.
printf ("%.4f\n", lsode (@(x, t) double (t > 4 && t < 4.25), 0, [0 10], [1 2 4 4.1 4.25]));
show_values (humps (0.3), humps ([0 1; 2 -1]), size (humps ()));
