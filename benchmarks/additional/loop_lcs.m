% Edit distance between two strands, by dynamic programming.
bases = 'ACGT';
n = 520;
a = bases(mod((1:n) .^ 2, 7) - 3 * (mod((1:n) .^ 2, 7) > 3) + 1);
b = bases(mod(floor((1:n) * 1.7), 4) + 1);
D = zeros(n + 1, n + 1);
D(:, 1) = 0:n; D(1, :) = 0:n;
for i = 2:n+1
    for j = 2:n+1
        cost = a(i-1) ~= b(j-1);
        D(i,j) = min([D(i-1,j) + 1, D(i,j-1) + 1, D(i-1,j-1) + cost]);
    end
end
disp(['distance: ', num2str(D(end, end))]);
