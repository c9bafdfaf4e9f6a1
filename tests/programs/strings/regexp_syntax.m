show = @(found) printf('%s\n', strjoin(found, '|'));
show(regexp('Ab aB', '(?i)a(?-i)b', 'match'));
show(regexp('a.b!', '[[:punct:]]', 'match'));
show(regexp('cat concat', '\<cat\>', 'match'));
show(regexp('É é', 'é', 'match', 'ignorecase'));
show(regexp(sprintf('a\nb'), '^.', 'match', 'lineanchors'));
show(regexp('ab', 'a  b  # two letters', 'match', 'freespacing'));
show(regexp('xa b', '(?<=^x|a )\w', 'match'));
try, regexp('a', '(a'); catch err, disp(err.message), end
