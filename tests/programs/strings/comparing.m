disp([strcmp('a', 'a'), strcmp('a', 'A'), strcmpi('a', 'A'), strcmp('a', 97), strcmp('', '')])
disp(strcmp({'yes', 1, 'no'}, 'no'))
disp(strcmp(['ab'; 'cd'], {'ab', 'xx'}))
disp([strncmp('apple', 'apply', 4), strncmp('apple', 'apply', 5), strncmpi('AB', 'ab', 3)])
disp([startsWith({'anna', 'bob'}, 'an'), endsWith('marks.TXT', '.txt', 'IgnoreCase', true)])
try, strcmp({'a', 'b'}, {'a'; 'b'}); catch err, disp(err.message), end
