% Escape counts of the Mandelbrot set, with complex numbers.
n = 170;
xs = linspace(-2, 0.6, n); ys = linspace(-1.2, 1.2, n);
M = zeros(n);
for p = 1:n
  for q = 1:n
    c = xs(q) + 1i * ys(p);
    z = 0; k = 0;
    while abs(z) <= 2 && k < 60
      z = z^2 + c;
      k = k + 1;
    end
    M(p, q) = k;
  end
end
fprintf('%d inside, %d steps\n', nnz(M == 60), sum(sum(M)));
