printf ("%d and %d\n", [1, 3; 2, 4]);
printf ("%d and %d\n", 1, 2, 3); printf ("<\n");
printf ("%s=%d ", "a", 1, "bc", 2); printf ("\n");
printf ("%d ", "AB"); printf ("\n");
printf ("[%s] [%d] [%4s]\n", [], [], "");
printf ("%s\n", [72, 105]);
printf ("no arguments: %d\n"); printf ("<\n");
disp (size (sprintf ("%s", "")));
table = sprintf ("%3d %7.2f\n", [1:600; (-300:299) / 8]);
disp (table([1:36, 3589:3624, end-11:end-1]));
try, sprintf ("%lf", 1); catch err, disp (err.message); end
try, sprintf ("%d", {1}); catch err, disp (err.message); end
