% The n queens, by backtracking.
1;
function ok = safe(cols, row, c)
  ok = true;
  for r = 1:row-1
    if cols(r) == c || abs(cols(r) - c) == row - r
      ok = false; return;
    end
  end
end
function total = place(cols, row, n)
  if row > n, total = 1; return; end
  total = 0;
  for c = 1:n
    if safe(cols, row, c)
      cols(row) = c;
      total += place(cols, row + 1, n);
    end
  end
end
printf("%d solutions\n", place(zeros(1, 9), 1, 9));
