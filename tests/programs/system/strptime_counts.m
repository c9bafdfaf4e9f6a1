for pair = {"2004 61", "%Y %j"; "21 10 3", "%y %U %w"; "21 10 7", "%y %W %u"; "19 99 2 3", "%C %y %m %d"}'
  [tm, next] = strptime (pair{:});
  printf ("%d-%d-%d %d %d\n", tm.year, tm.mon, tm.mday, tm.wday, next);
end
disp (strptime ("-03:30", "%z").gmtoff)
disp (mktime (strptime ("86400", "%s")))
