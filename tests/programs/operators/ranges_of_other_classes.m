warning ('off', 'all');
x = Inf:0:Inf, x = Inf:Inf, x = single (1):Inf:Inf, x = int8 (3):Inf:3
try, int8 (1):2i
catch err, disp (err.message); end
try, true:3
catch err, disp (err.message); end
try, single (1):Inf
catch err, disp (err.message); end
try, 1:1e20
catch err, disp (err.message); end
