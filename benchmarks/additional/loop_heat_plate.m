% Heat in a plate, keeping every time level in a 3-D array.
nx = 30; nt = 330;
T = zeros(nx, nx, nt);
T(:, 1, :) = 100;
for k = 1:nt-1
  for i = 2:nx-1
    for j = 2:nx-1
      T(i,j,k+1) = T(i,j,k) + 0.2*(T(i+1,j,k) + T(i-1,j,k) + T(i,j+1,k) + T(i,j-1,k) - 4*T(i,j,k));
    end
  end
end
fprintf('%.6f\n', T(15, 8, end));
