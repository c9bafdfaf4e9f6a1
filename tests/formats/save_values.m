% Saves the variables of make_values.m in every format, into the current directory. Run it with a
% release, with this directory on the path, to make that release's fixtures. Never redo old ones.
make_values;
names = who ()';
for option = {"text", "binary", "float-binary", "zip"}
  save (["-", option{1}], [option{1}, ".dat"], names{:});
end
names = names(cellfun ("isempty", regexp (names, "handle|inline")));
save ("-v6", "v6.dat", names{:});
save ("-v7", "v7.dat", names{:});
save ("-v7", "-zip", "v7-zip.dat", names{:});
save ("-v4", "v4.dat", "real_matrix", "complex_matrix", "char_matrix", "non_ascii", "empty_rows");
save ("-ascii", "ascii.dat", "real_matrix");
save ("-ascii", "-double", "-tabs", "ascii-double.dat", "real_matrix");
