% In the condition of if and while, | and & short-circuit under any binary operator.
warning off
function value = trace_value (value)
  printf ("evaluated ");
end
if (0 || (1 | trace_value (1))), disp ("or"), end
if ((0 & trace_value (1)) == 0), disp ("comparison"), end
if (! (1 | trace_value (1))), else, disp ("negation"), end
k = 1; while ((1 | trace_value (1)) && k), k = 0; disp ("while"), end
do, disp ("until"), until (1 | trace_value (1))
y = (1 | trace_value (1)) || 0
