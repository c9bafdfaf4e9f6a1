data = load("linear.txt");
X = data(:, 1);
Y = data(:, 2);
n = numel(X);

m = (n * sum(X .* Y) - sum(X) * sum(Y)) / (n * sum(X .^ 2) - sum(X) ^ 2);
b = mean(Y) + m * mean(X);
r = m * std(X) / std(Y);
printf("slope = %.4f\nintercept = %.4f\n", m, b);

E = Y - (m * X + b);
report = fopen("linear_out.txt", "w");
fprintf(report, "%5i %7.2f %7.2f\n", [X, Y, E]');
fclose(report);

ends = [0, 1.1 * max(X)];
plot(X, Y, "o", ends, m * ends + b);
