file = fopen ("rows.txt", "w"); fputs (file, "name mark\nana 12.5\nrui 9\neva 17\n"); fclose (file);
show_call (@() textread ("rows.txt", "%s %f", "headerlines", 1), 2);
show_call (@() textread ("rows.txt", "%s %f", 2, "headerlines", 1), 2);
dlmwrite ("numbers.txt", [1 2 3; 4 5 6], " ");
show_call (@() textread ("numbers.txt", ""));
show_call (@() textread ("numbers.txt", "%f %*f %d"), 2);
