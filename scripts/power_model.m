% The newspapers' scatter grows with x, which a straight line does not allow for.
% Logarithms even it out, and turn y = a x^k into the line log y = log a + k log x.

data = load("tables/newspapers.txt");
x = data(:, 1);
y = data(:, 2);
fit = fit_line(log(x), log(y));
printf("All rows: y = %.2f x^%.2f, r = %.3f\n", exp(fit.b(1)), fit.b(2), fit.r);

usual = !ismember(y, [79180, 76964, 12048]);
trimmed = fit_line(log(x(usual)), log(y(usual)));
printf("Without three outliers: y = %.2f x^%.2f, r = %.3f\n", ...
       exp(trimmed.b(1)), trimmed.b(2), trimmed.r);

ends = [min(x), max(x)];
loglog(x, y, "bo", ends, exp(fit.b(1)) * ends .^ fit.b(2), "g-");
xlabel("x");
ylabel("y");
