m = containers.Map({'b', 'a'}, [2 1])
alias = m;
alias('c') = 3;
m('a') += 10;
printf('%s ', keys(m){:}); printf('%d ', values(m){:}, m.Count, length(m), numel(m)); printf('\n');
isKey(m, {'a', 'z', 1})
remove(m, 'b');
both = [m; containers.Map('z', 'text')];
disp(both.ValueType), disp(both.keys())
numbered = containers.Map('KeyType', 'int32', 'ValueType', 'any');
numbered(10) = {1}; numbered(2) = 'two';
class(keys(numbered){1}), numbered(2)
holder.map = m
