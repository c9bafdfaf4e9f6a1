try, int8 (1) == 1i
catch err, disp (err.message); end
try, int8 (1) | int16 (1)
catch err, disp (err.message); end
try, int8 (1) .\ int16 (1)
catch err, disp (err.message); end
try, struct () - (1:3)
catch err, disp (err.message); end
try, eye (2) + [1, 2]
catch err, disp (err.message); end
try, (1i * ones (2, 2, 2))'
catch err, disp (err.message); end
x = uint64 (3) - 0.5, x = single (2) * eye (2), x = @sin == @sin
try, eye (2) - ''
catch err, disp (err.message); end
