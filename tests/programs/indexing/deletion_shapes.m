a = [1, 2; 3, 4];
b = a; b(1:2) = [], b = a; b([1, 2]) = [], b = a; b(logical ([1, 0; 0, 1])) = []
b = a; b(1, :, []) = [], b = a; b(:, 1) = []
try, a(1, 1, []) = []
catch err, disp (err.message); end
try, a(0) = []
catch err, disp (err.message); end
try, c = {1}; c(0) = []
catch err, disp (err.message); end
try, clear u; u(1) = []
catch err, disp (err.message); end
