% datetick chooses ticks and a default format for spans from seconds to centuries.
figure ("visible", "off");
start = datenum (2021, 3, 7, 5, 17, 23);
function show_ticks ()
  printf ("%s | %s\n", strjoin (get (gca, "xticklabel")', " "), datestr (get (gca, "xtick")(1), 31));
end
for span = [[2 10 45]/86400, [3 8 12 45]/1440, [2 8 20 60]/24, 4 12 35 70 100 160 300 500 1200 ...
            1900 7305 36500 300000]
  plot ([start, start + span], [0 1]); datetick (); show_ticks ();
end

plot ([737000.3 737040], [1 2]); xlim ([737005.5 737031]);
datetick ("x", 29, "keeplimits"); show_ticks (); disp (xlim () - 737000);
set (gca, "xtick", [737006 737009]);
datetick ("x", "keepticks"); show_ticks (); disp (xlim () - 737000);
datetick ("dd mmm"); show_ticks (); disp (xlim () - 737000);
plot ([1 2], [737000 737400]); datetick (gca, "y", "mmm"); disp (get (gca, "yticklabel")');
try, datetick ("x", -1); catch err, disp (err.message); end
