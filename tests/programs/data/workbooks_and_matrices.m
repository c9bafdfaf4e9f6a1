% differs: core Octave lacks these. Each value that is read is the one that was written.
xlswrite ("book.xlsx", {"name", "mark"; "ana", 12.5; "rui", 9}, "Marks", "B2");
[numbers, text, raw] = xlsread ("book.xlsx", "Marks");
printf ("%s|%s|%s\n", mat2str (numbers), strjoin (text(:, 1)', ","), mat2str (size (raw)));
disp (mat2str (odsread ("book.xlsx", "Marks", "C4:C4")));
[~, sheets] = xlsfinfo ("book.xlsx"); printf ("%s %s\n", sheets{end, :});
writematrix ([1 2.5; -3 4], "table.csv", "Delimiter", "semi"); printf ("%s", fileread ("table.csv"));
disp (mat2str (readmatrix ("table.csv")));
