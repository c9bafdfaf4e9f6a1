printf('[%s]\n', strtrim(sprintf(' \t a b \n')), deblank(' a  '), substr('hello', -4, 2));
block = strtrim(['  a '; ' bb '])
centred = strjust(['a    '; 'bbb  '], 'center')
strtrunc({'January', 'May'}, 3)
size(strtrim('   '))
untabify(sprintf('ab\tc'), 4)
