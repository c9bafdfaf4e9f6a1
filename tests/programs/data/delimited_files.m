dlmwrite ("t.csv", [1, 2.5; 3, 4], "delimiter", ";", "precision", "%.1f", "roffset", 1);
dlmwrite ("t.csv", [5, 6, 7], ";", "-append");
printf ("%s", fileread ("t.csv"));
whole = dlmread ("t.csv")
corner = dlmread ("t.csv", ";", 2, 1)
area = dlmread ("t.csv", ";", "A2:B3")
gaps = dlmread ("t.csv", ";", 1, 0, "emptyvalue", -1)
csvwrite ("z.csv", [1+2i, 3]);
z = csvread ("z.csv")
fid = fopen ("named.csv", "w"); fputs (fid, "Marks\nfirst,second\n12,15\n9,18\n"); fclose (fid);
[imported, delimiter, titles] = importdata ("named.csv")
