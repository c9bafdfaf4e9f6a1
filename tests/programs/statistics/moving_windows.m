v = [3 1 4 1 5 9 2 6];
movmean(v, 3), movmedian(v, 4), movmax(v, [2 0]), movstd(v, 3, 1)
for ends = {"fill", "same", "periodic", "discard", 0}
  disp(movsum(v, 3, "Endpoints", ends{1}))
end
movfun(@(x) [min(x); max(x)]', v', 3)
