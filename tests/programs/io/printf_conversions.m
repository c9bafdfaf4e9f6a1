printf ("%d|", 7, -7, 2.5, 1e10, 1e20, NaN, -Inf); printf ("\n");
printf ("[%5d] [%-5d] [%05d] [%+d] [%.3d]\n", 42, 42, 42, 42, 42);
printf ("[%8.3f] [%-10.2e] [%g] [%G] [%8.2f]\n", 2.71828, 31415.9, 1e5, 1e-10, Inf);
printf ("%x %X %o %#x %#o %u\n", 255, 255, 8, 255, 8, 3);
printf ("[%s] [%6s] [%-6s] [%.2s] [%c%c]\n", "ana", "rui", "eva", "marta", "o", 107);
printf ("[%*d] [%.*f]\n", 4, 1, 1, 0.75);
printf ("%d %u\n", intmin ("int64"), intmax ("uint64"));
printf ('100%% \t tab\n');
printf ("a double-quoted \\n stays\n");
