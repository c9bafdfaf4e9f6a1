1;
function inner ()
  y = 1 + error ("course:data", "row %d is %s", 3, "short");
end
function quietly ()
  warning ("error", "course:note", "local");
  try, warning ("course:note", "raised"); catch err, disp (err.identifier), end
end
try
  inner ();
catch err
  printf ("%s|%s|%s %d:%d\n", err.identifier, err.message, err.stack(1).name, ...
          err.stack(1).line, err.stack(1).column);
  try, rethrow (err); catch again, disp (again.stack(1).name), end
end
try, error ("100% literal"); catch err, disp (err.message), end
error ("");
try, x = [1 2 unknown_name]; catch err, disp (err.message), end
quietly ();
warning ("query", "course:note")
old = warning ("off", "course:note")
warning (old);
evalc ("warning ('course:note', 'careful with %d', 7)");
[message, identifier] = lastwarn ()
unwind_protect
  disp ("body");
unwind_protect_cleanup
  disp ("cleanup");
end_unwind_protect
