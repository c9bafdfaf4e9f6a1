1;
function leave_early ()
  eval ("return");
  disp ("not reached");
end
function double_in_caller (name)
  assignin ("caller", name, 2 * evalin ("caller", name));
end
function r = uses_helper ()
  r = 21;
  double_in_caller ("r");
end
eval ("x = 2 + 3"), y = eval ("x * 2 % a comment")
[rows_, columns_] = eval ("size (ones (2, 3))")
eval ("error ('no luck')", "disp (lasterr ())")
[text, value] = evalc ("x + 1"), evalc ("x")
try, z = eval ("1; 2"), catch err, disp (err.message), end
leave_early ()
uses_helper ()
f = str2func ("@(t) t + x"); f (1)
feval ("max", [3, 9, 4])
