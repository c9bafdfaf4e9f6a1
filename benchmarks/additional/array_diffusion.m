% Diffusion on a grid by whole-array operations.
n = 300;
U = zeros(n); U(120:180, 120:180) = 1;
for step = 1:2500
  U(2:end-1, 2:end-1) = U(2:end-1, 2:end-1) + 0.2 * (U(1:end-2, 2:end-1) + U(3:end, 2:end-1) ...
      + U(2:end-1, 1:end-2) + U(2:end-1, 3:end) - 4 * U(2:end-1, 2:end-1));
end
fprintf('%.6f %.6f\n', max(U(:)), sum(U(:)));
