% differs: core Octave lacks these, and the statistics package 1.5.3 contradicts their definitions
% here. The expected values are closed forms, such as exp (-x/2) * (1 + x/2) for the upper tail.
show ('chi2cdf([1 3], 4, "upper")')
show ('chi2pdf([-Inf Inf], 4)')
show ('poisscdf([-Inf Inf], 3.5)')
show ('tcdf(1, Inf)')
