% differs: Octave lacks `__read_ran_out__`. It is true only after a "C" read that found no data.
file = fopen ("two.txt", "w"); fputs (file, "1 2"); fclose (file);
file = fopen ("two.txt");
for k = 1:3
  fscanf (file, "%d", "C"); printf ("%d\n", __read_ran_out__ (file));
end
fclose (file);
