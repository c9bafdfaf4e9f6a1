% differs: core Octave lacks these; the values are from the statistics package 1.5.3.
x = [5.1; 4.9; 6.2; 5.8; 6; 5.5]; y = [4.2; 5; 4.8; 5.1; 4.4; 5.3]; X = [ones(6, 1), (1:6)', y];
show ('ttest(x, 5)', 3)
show ('ttest(x, y)', 3)
show ('ttest(x, 5, "tail", "right")', 2)
show ('ttest(x, 5, "alpha", 0.01)', 3)
show ('ttest2(x, y)', 3)
show ('ttest2(x, y, "tail", "left")', 2)
show ('ttest2(x, y(1:4), "vartype", "unequal")', 3)
show ('regress(x, X)', 5)
show ('regress(x, X, 0.1)', 2)
show ('anova1([x, y], [], "off")')
show ('anova1(x, [1 1 2 2 3 3]'', "off")')
