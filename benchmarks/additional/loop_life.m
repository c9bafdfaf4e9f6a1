% Conway's game of life on a torus.
N = 30;
G = mod((1:N)' * (1:N) + (1:N)'.^2, 7) < 3;
for gen = 1:30
  H = false(N);
  for r = 1:N
    for c = 1:N
      alive = 0;
      for dr = [-1 0 1]
        for dc = -1:1
          if dr == 0 & dc == 0, continue; end
          alive = alive + G(mod(r+dr-1, N)+1, mod(c+dc-1, N)+1);
        end
      end
      H(r, c) = alive == 3 || (G(r, c) && alive == 2);
    end
  end
  G = H;
end
disp(sum(G(:)))
