function fit = fit_line(x, y)
  % The least-squares line through the columns x and y, with its statistics.
  % Each pair of figures is the intercept's, then the slope's.
  X = [ones(size(x)), x];
  fit.n = numel(x);
  fit.df = fit.n - 2;
  fit.b = X \ y;
  fit.residuals = y - X * fit.b;

  fit.ss_total = sum((y - mean(y)) .^ 2);
  fit.ss_residual = sum(fit.residuals .^ 2);
  fit.ss_regression = fit.ss_total - fit.ss_residual;
  fit.variance = fit.ss_residual / fit.df;

  fit.r = corr(x, y);
  fit.r2 = fit.r ^ 2;
  fit.adjusted_r2 = 1 - (1 - fit.r2) * (fit.n - 1) / fit.df;
  fit.F = fit.ss_regression / fit.variance;
  fit.significance = fcdf(fit.F, 1, fit.df, "upper");

  sxx = sum((x - mean(x)) .^ 2);
  fit.se = sqrt(fit.variance * [1 / fit.n + mean(x) ^ 2 / sxx; 1 / sxx]);
  fit.t = fit.b ./ fit.se;
  fit.p = 2 * tcdf(-abs(fit.t), fit.df);
  fit.limits = fit.b + tinv(0.975, fit.df) * fit.se * [-1, 1];
end
