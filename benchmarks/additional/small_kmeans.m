% k-means on points in the plane.
n = 600; K = 4;
X = [cos(1:n)' .* mod(1:n, 7)', sin(3 * (1:n))' + mod(1:n, 4)'];
centres = X(1:K, :);
idx = zeros(n, 1);
for pass = 1:70
  for i = 1:n
    d = zeros(1, K);
    for c = 1:K
      d(c) = sqrt(sum((X(i, :) - centres(c, :)) .^ 2));
    end
    [~, idx(i)] = min(d);
  end
  for c = 1:K
    centres(c, :) = mean(X(idx == c, :));
  end
end
disp(centres)
