% The dimension that diff and meansq choose, where the first one is empty or too short.
shapes = {[0 3], [3 0], [0 0], [1 0], [0 1], [0 3 2], [1 0 3], [0 0 2]};
for k = 1:numel (shapes)
  x = zeros (shapes{k});
  printf ("%s: meansq %s, diff", mat2str (size (x)), mat2str (size (meansq (x))));
  for order = 0:3
    printf (" %s", mat2str (size (diff (x, order))));
  end
  printf ("\n");
end
disp (meansq ([], 1))
disp (size (meansq ([], 2)))
disp (meansq (zeros (0, 3), 1))
disp (size (diff (zeros (0, 3), 1, 1)))
for order = 1:5
  disp (mat2str (diff ([1 4 9; 8 27 64], order)))
end
disp (size (diff ([1 2], 3)))
