% A multiplication table printed to a file, and a CSV file read line by line.
fid = fopen('marks.csv', 'w');
for i = 1:14000
  fprintf(fid, 'student%d', i);
  for j = 1:5
    fprintf(fid, ',%.1f', mod(i * j, 41) / 2);
  end
  fprintf(fid, '\n');
end
fclose(fid);
fid = fopen('marks.csv');
best = 0;
while ~feof(fid)
  [name, rest] = strtok(fgetl(fid), ',');
  marks = sscanf(rest, ',%f');
  if mean(marks) > best, best = mean(marks); who = name; end
end
fclose(fid);
printf('%s %.2f\n', who, best);
