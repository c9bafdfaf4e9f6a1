printf('%g ', str2double({'1,222.5', ' -1e3 ', '.5', '1 2', '', 'abc', '1_0', '-inf', '1e999', 5}));
printf('\n');
z = str2double('2i - 1')
[x, ok] = str2num('1 2; 3 4')
[x, ok] = str2num('[1 2')
