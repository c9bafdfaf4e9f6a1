% A label reads as the empty value, unless it spells a number.
name = [tempname(), ".csv"];
for text = {"ab1,1,2\nzz,3,4\n", "name,x\r\nRui,2e3\r\nInf,4\r\n", "Nancy,2\ninfo,NA\n", "e5,1e5,E\n"}
  file = fopen (name, "w"); fputs (file, text{1}); fclose (file);
  disp (mat2str (dlmread (name, ",", "emptyvalue", -7)))
end
unlink (name);
columns = textscan ("1,2.5,3\n4 ,5,6\n7,8,9\n", "%d,%f,%f");
disp ([columns{2:3}])
