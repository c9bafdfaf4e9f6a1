rows = char('one', '', {'three', 65})
kept = strvcat('one', '', 'three')
cellstr(rows)
joined = strcat('a ', 'b ', 'c')
strcat({'a ', 'b'}, '.txt')
['[' cstrcat('a ', 'b') blanks(2) ']']
char([72 105.4])
upper({'olá', 'b2'})
