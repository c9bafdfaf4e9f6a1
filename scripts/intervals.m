% How well does height predict weight? 95% intervals for the mean weight at a height
% (confidence), and for one person's weight (prediction).

data = load("tables/height-weight.txt");
x = data(:, 1);
y = data(:, 2);
fit = fit_line(x, y);
t = tinv(0.975, fit.df);

estimate = @(x0) fit.b(1) + fit.b(2) * x0;
leverage = @(x0) 1 / fit.n + (x0 - mean(x)) .^ 2 / sum((x - mean(x)) .^ 2);
confidence = @(x0) t * sqrt(fit.variance * leverage(x0));
prediction = @(x0) t * sqrt(fit.variance * (1 + leverage(x0)));

printf("t(0.975, %d) = %.2f\n", fit.df, t);
for x0 = [170, 185]
  printf("At %d cm: %.1f kg, mean +/- %.1f, prediction +/- %.1f\n", ...
         x0, estimate(x0), confidence(x0), prediction(x0));
end

% Both bands are narrowest at the mean height.
h = linspace(min(x), max(x))';
w = estimate(h);
plot(x, y, "bo", h, w, "k-", h, w + confidence(h), "g--", h, w + prediction(h), "r:", ...
     h, w - confidence(h), "g--", h, w - prediction(h), "r:");
legend("data", "line", "confidence", "prediction", "location", "northwest");
xlabel("Height (cm)");
ylabel("Weight (kg)");
