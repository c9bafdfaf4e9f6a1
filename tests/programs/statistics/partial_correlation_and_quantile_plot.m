% differs: core Octave lacks these. The partial correlations are from the inverse of the covariance
% matrix, and the p-value and the quantiles from scipy.stats.
X = [1 2 5; 2 1 3; 4 5 4; 7 4 1; 8 9 2; 3 3 9];
show ('partialcorr(X)')
show ('partialcorr(X(:, 1:2), X(:, 3))')
show ('partialcorr(X(:, 1), X(:, 2), X(:, 3))', 2)
show ('qqplot([4 1 3 9])', 2)
show ('qqplot([4 1 3 9], "t", 5)')
