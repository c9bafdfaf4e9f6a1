% The index of an assignment is evaluated before its value.
1;
function value = trace_value (label, value)
  printf ("%s ", label);
end
function [a, b] = trace_pair ()
  printf ("call ");
  [a, b] = deal (1, 2);
end
x = [1 2 3]; s = struct ("a", [1 2 3]); c = {1, 2};
x(trace_value ("i", 1)) = trace_value ("value", 2); disp ("");
x(trace_value ("i", 1), trace_value ("j", 1)) = trace_value ("value", 2); disp ("");
x(trace_value ("i", 1)) += trace_value ("value", 2); disp ("");
s.(trace_value ("name", "a"))(trace_value ("i", 2)) = trace_value ("value", 2); disp ("");
c{trace_value("i", 1)} = trace_value ("value", 2); disp ("");
[x(trace_value("i", 1)), c{trace_value("j", 2)}] = trace_pair (); disp ("");
x = [1 2 3]; k = 1; [k, x(k)] = deal (3, 7); disp (x)
x = [1 2 3]; [x(end+1), x(end+1)] = deal (3, 7); disp (x)
x = [1 2 3]; k = 1; x(k++) = k; disp (x)
x = [1 2 3]; x(end+1) = numel (x = [1 2]); disp (x)
rand ("twister", 3);
samples = zeros (1, 10);
samples(randi (10)) = rand ();
printf ("%d %.4f\n", find (samples), sum (samples));
