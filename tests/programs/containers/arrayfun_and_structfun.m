arrayfun(@(n) sum(1:n), [1 2; 3 4])
arrayfun(@(s) s.a, struct('a', {1, 2}))
arrayfun(@(c) upper(c), 'ab')
structfun(@(x) 2 * x, struct('a', 1, 'b', 2))
structfun(@(x) [x x], struct('a', 1), 'UniformOutput', false)
try, arrayfun(@plus, 1:2, 1:3); catch err, disp(err.message), end
