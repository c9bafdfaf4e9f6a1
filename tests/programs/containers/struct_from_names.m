s = struct ([], {"name", "mark"});
disp (size (s))
disp (fieldnames (s)')
disp (size (struct (zeros (0, 3), "name")))
warning ("off", "all");
disp (struct (containers.Map ("a", 1)).KeyType)
t.(["ab"; "cd"]) = 1
