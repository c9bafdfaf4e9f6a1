try, a = 1; a(1).p = 5
catch err, disp (err.message); end
try, a = [1, 2]; a(1){1} = 5
catch err, disp (err.message); end
try, a = [1, 2]; a.p = 5
catch err, disp (err.message); end
try, a = {1}; a(1).p = 5
catch err, disp (err.message); end
try, a = {1, 2}; a{1:2}(1) = 5
catch err, disp (err.message); end
try, a = struct ('p', 1); a(1){1} = 5
catch err, disp (err.message); end
try, a = struct ('p', {1, 2}); [a.p{1:2}] = deal (4)
catch err, disp (err.message); end
try, a = true (2); a(1) = {1}
catch err, disp (err.message); end
try, a = 2; a(2:3) = int8 ([1, 2])
catch err, disp (err.message); end
try, a = struct ('p', 1); a.q(end+1) = 1
catch err, disp (err.message); end
try, a = {}; a{2}(end+1) = 1
catch err, disp (err.message); end
try, a = ones (2); a(1, :) = ones (2, 1, 2)
catch err, disp (err.message); end
