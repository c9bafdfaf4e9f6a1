oscillator = @(t, y) [y(2); (1 - y(1)^2) * y(2) - y(1)];
for solver = {@ode45, @ode23, @ode23s}
  [t, y] = solver{1}(oscillator, [0 5], [2 0]);
  printf("%d: %.6f %.6f %.6f\n", numel(t), t(end - 5), y(end - 5, :));
  [t, y] = solver{1}(oscillator, 0:5, [2 0]);
  printf("%.6f\n", y(:, 1));
end
solution = ode45(oscillator, [0 20], [2 0], odeset("Stats", "on"));
[t, y, when, ~, which] = ode45(oscillator, [0 9], [2 0], odeset("Events", @(t, y) deal(y(1), 1, 0)));
printf("%d %.6f %d\n", numel(t), when, which);
[t, y] = ode45(@(t, y) [y(2), -y(1)], [0 1], [1 0]);
numel(t)
lsode(@(x, t) oscillator(t, x), [2 0], 0:2)
