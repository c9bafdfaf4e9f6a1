fid = fopen ("notes.txt", "w+");
fputs (fid, "one\r\ntwo\n\nlast");
frewind (fid);
while (! feof (fid))
  printf ("[%s] %d\n", fgetl (fid), ftell (fid));
end
disp (fgetl (fid));
disp (fseek (fid, 1, "eof"));
fseek (fid, 5, SEEK_SET);
disp (fgets (fid, 2));
fputs (fid, "X");
frewind (fid);
disp (fskipl (fid));
disp (fgetl (fid));
fclose (fid);
fid = fopen ("notes.txt", "a");
fdisp (fid, [1, 2]);
fclose (fid);
printf ("%s", fileread ("notes.txt")(11:end));
[fid, msg] = fopen ("absent.txt")
