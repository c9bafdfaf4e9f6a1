file = fopen ("twice.m", "w"); fputs (file, "function y = twice (x)\n  y = 2 * x;\nend\n"); fclose (file);
rehash ();
disp (strcmp (which ("twice"), fullfile (pwd (), "twice.m")));
disp (isempty (which ("no_such_name")));
total = 1;
which total
disp (type ("-q", "twice"){1});
mkdir ("inner");
warning ("off", "all");
disp ([isdir("inner"), isdir("twice.m"), isdir("absent")]);
disp (dir_encoding ("inner"));
