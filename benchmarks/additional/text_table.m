% A table of values printed with disp and without semicolons.
for k = 1:6000
  x = k / 7
  v = [k, x, sqrt(k)]
  disp(['k = ' num2str(k) ', row = ' mat2str(v, 4)])
  fprintf('%5d | %8.3f | %s\n', k, x, dec2bin(k));
end
