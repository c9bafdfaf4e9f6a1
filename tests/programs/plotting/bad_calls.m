set (0, "defaultfigurevisible", "off");
warning ("off", "all");
calls = {"plot (1:3, 1:4)", "plot (1:3, 'foo', 1)", "plot (1:3, 'color', [2, 0, 0])", ...
         "get (gca (), 'foo')", "get (42)", "axis ([1, 1, 3, 4])", "subplot (2, 2, 5)", ...
         "surf (1:2, 1:3, ones (2))", "bar (1:3, 1:4)", "hold foo", "print -dfoo a"};
for k = 1:numel (calls)
  try
    eval (calls{k});
  catch err
    disp (err.message);
  end
end
