m = containers.Map('a', 1);
try, m('z'); catch err, disp(err.message), end
try, m(1); catch err, disp(err.message), end
try, m('b') = [1 2]; catch err, disp(err.message), end
try, m('a')(1) = 2; catch err, disp(err.message), end
try, m.Count = 2; catch err, disp(err.message), end
try, containers.Map([1 2], {1}); catch err, disp(err.message), end
