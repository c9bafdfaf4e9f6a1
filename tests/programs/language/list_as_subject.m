% switch and for never use only the first element of a comma-separated list.
items = struct ("kind", {"circle", "square"});
switch (items.kind), case "circle", disp ("first"), otherwise, disp ("otherwise"), end
switch ("circle"), case items.kind, disp ("first"), otherwise, disp ("otherwise"), end
switch ("square"), case {items.kind}, disp ("member"), end
try, for kind = items.kind, disp (kind), end, catch failure, disp (failure.message), end
for values = {@sin, containers.Map(), containers.Map({"a", "b"}, {1, 2})}
  try
    for item = values{1}, disp (class (item)), end
  catch failure
    disp (failure.message)
  end
end
