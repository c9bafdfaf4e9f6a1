% Only SIZE [rows, Inf] pads a single partial column.
fid = fopen ("samples.bin", "w"); fwrite (fid, 65:69); fclose (fid);
for dimensions = {[8, Inf], [8, 1], [8, 2], [5, Inf], [3, Inf], 8}
  for precision = {"uint8", "*char", "uint16=>int32"}
    fid = fopen ("samples.bin");
    [values, count] = fread (fid, dimensions{1}, precision{1});
    printf ("%s %s %d\n", class (values), mat2str (double (values)), count);
    fclose (fid);
  end
end
