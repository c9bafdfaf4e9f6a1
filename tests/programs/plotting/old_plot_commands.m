% differs: Octave 2.1 commands. The values follow from the table in docs/differences.md.
automatic_replot;
data = [1 4; 2 6; 3 5];
gplot data title "rain" with points
show_properties ("gplot", findobj (gca, "type", "line"), "xdata", "ydata", "linestyle");
gset xrange [0:10]
gset title "Rain"
replot; purge_tmp_files;
show_properties ("gset", gca, "xlim"); show_properties ("gset", get (gca, "title"), "string");
clearplot; disp (numel (findobj (gcf, "type", "line")));
plot (1:2); clg; disp (numel (findobj (gcf, "type", "line")));
subplot (1, 2, 1); subplot (1, 2, 2); oneplot; plot (1:2); disp (numel (findobj (gcf, "type", "axes")));
closeplot; disp (numel (findobj ("type", "figure")));
