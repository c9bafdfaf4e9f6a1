clear u; u(:, 1) = [1, 2]
clear u; u(:, :) = ones (1, 3, 2)
clear u; u(:) = struct ('p', 1)
try, clear u; u(:, [true, false]) = [1, 2]
catch err, disp (err.message); end
