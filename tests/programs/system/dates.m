d = datenum(2024, 2, 29, 15, 4, 5);
printf('%.5f\n', d, datenum('12/25/2013'), datenum([2023 14 1]));
disp(datestr(d)), disp(datestr(floor(d))), disp(datestr(d, 31))
disp(datestr(d, 'dddd, dd mmmm yy, HH:MM PM'))
disp(datevec(d)), disp(datevec('25/12/2020 07:30', 'dd/mm/yyyy HH:MM'))
[n, name] = weekday(d, 'long')
disp(datestr(addtodate(datenum(2023, 1, 31), [1; 13], 'month')))
disp([eomday([1900 2000], 2), is_leap_year(2024), etime([2020 1 1 0 1 0], [2020 1 1 0 0 0])])
calendar(2024, 2)
try, datevec('soon'); catch err, disp(err.message), end
