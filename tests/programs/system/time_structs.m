tm = gmtime(1e9 + 0.5)
disp(strftime('%Y-%m-%d %H:%M:%S %a %j', tm))
[tm, next] = strptime('3:05 PM sharp', '%I:%M %p');
disp([tm.hour, tm.min, next])
disp(mktime(localtime(1e9)) == 1e9)
