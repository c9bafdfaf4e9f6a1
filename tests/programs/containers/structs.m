s = struct('name', {'Ana', 'Rui'}, 'mark', 10);
size(s), fieldnames(s), isfield(s, {'name', 'age'})
size(struct2cell(s))
t = cell2struct({1; 2; 3}, {'c', 'a', 'b'});
[sorted, order] = orderfields(rmfield(t, 'b'))
u = setfield(t, 'a', {2}, 7);
disp([t.a, getfield(u, 'a', {2})])
try, rmfield(t, 'z'); catch err, disp(err.message), end
