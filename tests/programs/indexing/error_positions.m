try, a = 1:3; a(1, 1, 1, 1, 1, 2)
catch err, disp (err.message); end
try, a = 1:3; a(0, 1, 1, 1, 1)
catch err, disp (err.message); end
try, max = 1:3; max(4)
catch err, disp (err.message); end
