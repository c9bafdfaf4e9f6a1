% glpk honours its parameters and reports GLPK's error numbers and statuses.
1;
function report_glpk (problem, varargin)
  [x, cost, error_number, extra] = glpk (problem{:}, struct ("msglev", 0, varargin{:}));
  printf ("x =%s, cost = %.6g, errnum = %d, status = %d\n", sprintf (" %.6g", x), cost, error_number, extra.status);
end
diet = {[2; 3], [1 1; 1 3], [4; 6], [0; 0], [], "LL", "CC", 1};
infeasible = {[2; 3], [1 1; 1 1], [4; 2], [0; 0], [], "LU", "CC", 1};
unbounded = {[2; 3], [1 -1; -1 2], [4; 6], [0; 0], [], "LL", "CC", -1};
for setting = {"lpsolver", 2; "presol", 0; "scale", 16; "dual", 2; "price", 17; "rtest", 17;
               "branch", 2; "btrack", 1; "outfrq", 5; "outdly", 5; "tolpiv", 1e-9; "tolbnd", 1e-8;
               "toldj", 1e-8; "tolint", 1e-6; "tolobj", 1e-8; "itlim", 0; "itlim", 50; "tmlim", 0}'
  report_glpk (diet, setting{:});
end
report_glpk (diet, "objul", 5);
report_glpk (diet, "objul", 5, "dual", 3);
report_glpk (infeasible);
report_glpk (unbounded);
for problem = {infeasible, unbounded}
  [~, ~, error_number, extra] = glpk (problem{1}{:}, struct ("msglev", 0, "presol", 0));
  printf ("%d %d\n", error_number, extra.status);
  problem{1}{7} = "II";
  report_glpk (problem{1});
  report_glpk (problem{1}, "presol", 0);
end
report_glpk ({[2; 3], [2 2], 3, [0; 0], [5; 5], "S", "II", 1});
report_glpk ({[2; 3], [1 1], 4, [3; 0], [1; 5], "L", "CC", 1});
report_glpk ({[1; 1], [1 2], 4, [0.5; 0], [], "U", "IC", 1});
report_glpk ({[1; 1], [1 2; 1 0], [4; 1], [-9; -9], [9; 9], "DF", "CC", 1});
report_glpk ({[1; 1], [1 2; 1 0], [4; 1], [-9; -9], [9; 9], "DF", "CC", -1});
[~, ~, ~, extra] = glpk ([2; 3; 9], [1 1 1; 1 3 1], [4; 6], [], [], "LL", "CCC", 1);
show_values (extra.lambda, extra.redcosts);

% The best selections are within 1e-4 of each other.
weights = 1000 + mod ((1:14) * 389, 997);
[~, value] = glpk ((weights * 1000 + (1:14))', weights, 9876, zeros (14, 1), ones (14, 1), "U", repmat ("I", 1, 14), -1);
printf ("%.0f\n", value);

for setting = {"msglev", 4; "lpsolver", 3; "price", 1; "presol", 2}'
  try
    glpk (diet{:}, struct (setting{:}));
  catch exception
    disp (regexp (exception.message, "PARAM.[a-z]+ must be", "match", "once"));
  end
end
