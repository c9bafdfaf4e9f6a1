% Whole-array statistics.
rand('twister', 1); n = 2e6; s = 0;
for k = 1:6
  x = rand(n, 1); y = rand(n, 1);
  inside = x.^2 + y.^2 <= 1;
  c = histc(x(inside), 0:0.1:1);
  s = s + 4 * sum(inside) / n + std(x) + median(y) + c(1) / n + numel(unique(round(x * 1000)));
end
[X, Y] = meshgrid(linspace(-2, 2, 1000));
Z = X .* exp(-X.^2 - Y.^2); F = abs(fft2(Z));
fprintf('%.5f %.4f %.3f\n', s, max(Z(:)), sum(F(:)));
