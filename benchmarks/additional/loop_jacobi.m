% Laplace's equation by Gauss-Seidel sweeps, in a function file's style.
function loop_jacobi()
  n = 36; V = zeros(n); V(1, :) = 100;
  err = Inf; it = 0;
  while err > 1e-3
    old = V;
    for i = 2:n-1
      for j = 2:n-1
        V(i,j) = 0.25 * (V(i-1,j) + V(i+1,j) + V(i,j-1) + V(i,j+1));
      end
    end
    err = max(max(abs(V - old)));
    it = it + 1;
    if mod(it, 100) == 0, fprintf('%d %.4e\n', it, err); end
  end
  fprintf('%d sweeps, centre %.4f\n', it, V(n/2, n/2));
end
