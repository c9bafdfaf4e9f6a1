% differs: core Octave lacks these. The expected means and variances are the closed forms of each
% distribution; a sample passes if both of its moments are within 5% of them.
1;
function check_moments (name, sample, expected_mean, expected_variance)
  mean_matches = abs (mean (sample(:)) - expected_mean) < 0.05 * sqrt (expected_variance);
  variance_matches = abs (var (sample(:)) / expected_variance - 1) < 0.05;
  printf ("%s %s %d %d\n", name, mat2str (size (sample)), mean_matches, variance_matches);
end

rand ("state", 1);
randn ("state", 1);
check_moments ("normrnd", normrnd (3, 2, 100, 300), 3, 4);
check_moments ("normal_rnd", normal_rnd (3, 2, 100, 300), 3, 2);
check_moments ("stdnormal_rnd", stdnormal_rnd (100, 300), 0, 1);
check_moments ("trnd", trnd (12, 100, 300), 0, 12 / 10);
check_moments ("t_rnd", t_rnd (12, 100, 300), 0, 12 / 10);
check_moments ("frnd", frnd (5, 30, 100, 300), 30 / 28, 2 * 30^2 * 33 / (5 * 28^2 * 26));
check_moments ("f_rnd", f_rnd (5, 30, 100, 300), 30 / 28, 2 * 30^2 * 33 / (5 * 28^2 * 26));
check_moments ("chi2rnd", chi2rnd (4, 100, 300), 4, 8);
check_moments ("chisquare_rnd", chisquare_rnd (4, 100, 300), 4, 8);
check_moments ("unifrnd", unifrnd (-1, 5, 100, 300), 2, 3);
check_moments ("uniform_rnd", uniform_rnd (-1, 5, 100, 300), 2, 3);
check_moments ("binornd", binornd (10, 0.3, 100, 300), 3, 2.1);
check_moments ("binomial_rnd", binomial_rnd (10, 0.3, 100, 300), 3, 2.1);
check_moments ("poissrnd", poissrnd (4, 100, 300), 4, 4);
check_moments ("poisson_rnd", poisson_rnd (4, 100, 300), 4, 4);
check_moments ("exprnd", exprnd (2, 100, 300), 2, 4);
check_moments ("exponential_rnd", exponential_rnd (2, 100, 300), 0.5, 0.25);
disp (size (normrnd ([1 2 3], 1)))
disp (size (poissrnd (2, 3)))
disp (size (unifrnd (0, 1, [2 3 4])))
disp (exprnd (-1))
