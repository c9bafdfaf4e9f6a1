p = inputParser ();
p.FunctionName = "fit";
p.addRequired ("data", @isnumeric);
p.addOptional ("degree", 1, @(d) d > 0);
addParameter (p, "Tolerance", 1e-6);
p.addParameter ("Title", "none", @ischar);
p.addSwitch ("verbose");
p
p.parse (3, "tol", 0.5, "verbose"); p.Results, p.UsingDefaults
p.parse (3, 2, struct ("Title", "line")); p.Results.Title
for args = {{"text"}, {3, -1}, {3, 1, "t", 1}, {3, 1, "colour", 1}, {3, 1, "Title"}, {3, 1, "Title", 4}}
  try, p.parse (args{1}{:}); catch err, disp (err.message), end
end
p.KeepUnmatched = true;
p.parse (3, 1, "colour", "red"); p.Unmatched
[plain, width] = parseparams ({1, "Width", 3}, "width", 1)
