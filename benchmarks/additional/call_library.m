% The library's solvers called on a student's functions.
total = 0;
for a = 1:150
  f = @(x) x.^3 - a * x - 1;
  total = total + fzero(f, [0 20]) + quad(@(x) exp(-a * x.^2), 0, 1);
end
[t, y] = ode45(@(t, y) [y(2); 3 * (1 - y(1)^2) * y(2) - y(1)], [0 400], [2 0]);
v = arrayfun(@(k) sum(mod(k, 1:k) == 0), 1:4000);
w = cellfun(@(c) numel(c), num2cell(1:20000));
fprintf('%.5f %d %d %d\n', total, numel(t), max(v), sum(w));
