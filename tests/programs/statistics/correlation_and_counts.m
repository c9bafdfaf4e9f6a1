M = [8 1 6; 3 5 7; 4 9 2; 1 1 11];
v = [3 1 4 1 5 9 2 6];
cov(M), cov(v, v .^ 2), corr(M), spearman(v, 1:8), kendall(M)
[r, p] = corrcoef(v, 1:8)
[n, bin] = histc(v, 1:2:9)
empirical_cdf([1 4], v), discrete_inv([0.25 0.3], 1:3, [1 1 2])
