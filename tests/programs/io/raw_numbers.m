fid = fopen ("raw.bin", "w+");
fwrite (fid, [1, 258], "uint16", 0, "ieee-be");
fwrite (fid, [300, -5, 1.6]);
fwrite (fid, "ok");
frewind (fid);
bytes = fread (fid)'
frewind (fid);
[m, count] = fread (fid, [2, Inf], "uint8=>int16")
frewind (fid);
spaced = fread (fid, 3, "uint8", 1)'
fseek (fid, -2, "eof");
text = fread (fid, [1, Inf], "*char")
fclose (fid);
