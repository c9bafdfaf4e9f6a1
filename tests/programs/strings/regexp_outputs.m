[start, stop, extents, match, tokens, names, between] = regexp('x=12, y=5', '(?<name>\w)=(\d+)')
[tokens, match] = regexp('x=12', '(\w)=(\d+)', 'tokens', 'match', 'once')
regexp('ab', '(x)?(a)', 'tokens'){1}
regexp({'a1', 'b'}, '\d', 'once')
regexp('ação e mão', 'ão')
regexp('ab', 'x*', 'emptymatch')
