% Logistic regression and the power method.
sigmoid = @(z) 1 ./ (1 + exp(-z));
X = [ones(40, 1), cos(1:40)', sin(2 * (1:40))']; y = X * [0.2; 1; -2] > 0;
theta = zeros(3, 1); J = [];
for it = 1:30000
  h = sigmoid(X * theta);
  theta = theta - 0.1 * X' * (h - y) / 40;
  J(it) = -mean(y .* log(h) + (1 - y) .* log(1 - h));
end
A = [4 1 0; 1 3 1; 0 1 2]; v = ones(3, 1);
for it = 1:60000
  w = A * v; lambda = dot(w, v) / dot(v, v); v = w / norm(w);
end
fprintf('%.4f ', theta, J(end), lambda); fprintf('\n');
