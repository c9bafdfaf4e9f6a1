% The summary that a spreadsheet's regression tool gives, for each table in tables/.

names = {"height-weight", "england-population", "newspapers", ...
         "logistics-cost", "freight-cost", "hydro-index"};
for k = 1:numel(names)
  data = load(["tables/" names{k} ".txt"]);
  fit = fit_line(data(:, 1), data(:, 2));

  printf("== %s: y = %.3f %+.3f x\n\n", names{k}, fit.b);
  printf("r               %.9f\n", fit.r);
  printf("R square        %.9f\n", fit.r2);
  printf("Adjusted        %.9f\n", fit.adjusted_r2);
  printf("Standard error  %.9f\n", sqrt(fit.variance));
  printf("Observations    %d\n\n", fit.n);

  printf("%-10s %4s %15s %15s %9s %13s\n", "ANOVA", "df", "SS", "MS", "F", "Significance");
  printf("Regression %4d %15.2f %15.2f %9.2f %13.6g\n", ...
         1, fit.ss_regression, fit.ss_regression, fit.F, fit.significance);
  printf("Residual   %4d %15.2f %15.2f\n", fit.df, fit.ss_residual, fit.variance);
  printf("Total      %4d %15.2f\n\n", fit.n - 1, fit.ss_total);

  printf("%-10s %11s %11s %8s %9s %11s %11s\n", ...
         "", "Coefficient", "Std. error", "t", "p", "Lower 95%", "Upper 95%");
  figures = [fit.b, fit.se, fit.t, fit.p, fit.limits];
  printf("Intercept  %11.3f %11.3f %8.3f %9.6f %11.3f %11.3f\n", figures(1, :));
  printf("Slope      %11.3f %11.3f %8.3f %9.6f %11.3f %11.3f\n\n", figures(2, :));
end
