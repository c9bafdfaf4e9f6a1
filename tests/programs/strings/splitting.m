printf('<%s>', strsplit(',a,,b,', ','){:}); printf('\n');
printf('<%s>', strsplit('a,,b', ',', 'CollapseDelimiters', false){:}); printf('\n');
[parts, between] = strsplit('a1b22c', '\d', 'DelimiterType', 'RegularExpression')
ostrsplit('a:b;:c', ':;')
[word, rest] = strtok('  one two')
strjoin({'a', 'b', 'c'}, {'+', '='})
strjoin({'a', 'b'}, '\t')
