% fread on a write-only file returns no value and sets ferror.
name = tempname ();
fid = fopen (name, "w");
fread (fid)
[message, number] = ferror (fid)
try
  values = fread (fid, 3, "int16");
catch err
  disp (err.message);
end
fclose (fid);
delete (name);
