clear all; close all; clc
% Leitura dos pontos
f = fopen("linear.txt", "r");
k = 0;
[a, c] = fscanf(f, "%i%f", "C");
while !feof(f)
  k = k + 1;
  u(k) = a;
  v(k) = c;
  [a, c] = fscanf(f, "%i%f", "C");
endwhile
fclose(f);
du = u - mean(u);
dv = v - mean(v);
declive = sum(du .* dv) / sum(du .^ 2)
ordenada = mean(v) - declive * mean(u)
r = sum(du .* dv) / (norm(du) * norm(dv))
f = fopen("linear_out.txt", "w");
for j = 1:k
  fprintf(f, "%d\t%.3f\t%.3f\n", u(j), v(j), v(j) - declive * u(j) - ordenada);
endfor
fclose(f);
scatter(u, v);
hold on
t = linspace(0, 1.1 * max(u));
plot(t, declive * t + ordenada, "g");
