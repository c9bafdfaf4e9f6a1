% Two variables can move together only because both follow a third.
% These figures are made up: a town's ice-cream sales and swimmers, by temperature.

heat     = [14; 17; 19; 22; 24; 27; 29; 32];
sales    = [33; 36; 47; 49; 60; 61; 72; 74];
swimmers = [10; 27; 34; 41; 52; 69; 73; 82];
printf("Correlation: %.3f\n", corr(sales, swimmers));

% Take out of each what the temperature explains, and correlate what is left.
sales_fit = fit_line(heat, sales);
swimmers_fit = fit_line(heat, swimmers);
printf("At equal temperature: %.3f\n", corr(sales_fit.residuals, swimmers_fit.residuals));
printf("The same by partialcorr: %.3f\n", partialcorr(sales, swimmers, heat));
