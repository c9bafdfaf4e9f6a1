M = [8 1 6; 3 5 7; 4 9 2; 1 1 11];
N = reshape(mod((1:24) .^ 2, 11), 2, 3, 4);
w = [1 NaN 4 2 8];
mean(M), mean(N, [1 3]), mean(w, "omitnan"), mean([]), mean(int8([127 126]), "native")
median(M, 2), median(w), median(w, "omitnan"), median(int8([-128 127]))
[m, f, c] = mode([1 2 2 3 3])
var(M, [1 2 3 4]), std(M, 1, "all"), mad(w, 1), skewness(M, 0), kurtosis(M)
quantile(M, [0.3 0.6], 2), iqr(M), ranks([30 10 10 20]), normalize(M, "range")
try, var(M, 2), catch err, disp(err.message), end
try, mean(M, [1 1]), catch err, disp(err.message), end
