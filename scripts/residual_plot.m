% If a line suits the data, its residuals scatter evenly about zero with no pattern.

data = load("tables/height-weight.txt");
x = data(:, 1);
fit = fit_line(x, data(:, 2));
printf("Residuals:%s\n", sprintf(" %.2f", fit.residuals));

plot(x, fit.residuals, "bo", [min(x), max(x)], [0, 0], "k-");
xlabel("Height (cm)");
ylabel("Residual (kg)");
