strfind('abababa', 'aba')
strfind('abababa', 'aba', 'overlaps', false)
strfind({'banana', 'fig'}, 'an')
strrep('aaa', 'aa', 'b')
strrep({'a cat', 'no pet'}, 'cat', 'dog')
[index('banana', 'an'), rindex('banana', 'an'), index('banana', 'x')]
erase('a-b_c', {'-', '_'})
