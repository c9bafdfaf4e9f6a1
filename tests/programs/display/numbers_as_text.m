x = {num2str(pi), num2str(-pi * 1e5), num2str(1e16), num2str(pi, 8), num2str(2.5, '%6.2f'), num2str(true)}
x = num2str ([1, -20; 300, 4]), x = num2str ([pi, NaN]), x = num2str ([1.5 + 2i; 30 - 400i])
x = num2str (int8 ([1, 127]), 3), x = num2str ([1, 2], '%d, '), x = num2str (1 + 2i, '%g ')
x = int2str (single ([1, -99999900000]))
x = int2str ([1.5, -20.2; 3, 4]), x = mat2str ([1, 2; 3, pi], 4), x = mat2str ([true, false])
x = mat2str (int8 ([1, 2]), 'class'), x = mat2str (pi + 1i, [3, 5]), x = mat2str ([])
x = list_in_columns ({'abc', 'def', 'ghijkl', 'mnop', 'qrs'}, 20, '> ')
try, num2str ({})
catch err, disp (err.message); end
try, num2str (1, -1)
catch err, disp (err.message); end
