% An index error names a variable, but not a function whose result was indexed.
held = {1:3};
for code = {"size (1)(3)", "num2cell (1:3){5}", "abs (1:3)(0)", "held{1}(5)"}
  try
    eval (code{1});
  catch err
    disp (err.message);
  end
end
