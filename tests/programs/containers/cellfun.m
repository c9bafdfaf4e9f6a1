cellfun(@length, {'one', [], 1:4})
cellfun('isempty', {1, []})
cellfun(@(a, b) a + b, {1, 2}, {10})
[low, at] = cellfun(@min, {[3 1], [2 5]})
cellfun(@upper, {'a', 'b'}, 'UniformOutput', false)
cellfun(@(x) error('my:id', 'bad'), {1, 2}, 'ErrorHandler', @(problem, x) problem.index * 10)
cellfun(@disp, {1, 'a'});
sum(cellfun(@abs, num2cell(-20:20)))
try, cellfun(@(x) [x x], {1}); catch err, disp(err.message), end
