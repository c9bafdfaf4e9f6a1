s = 'Zé 4!';
disp([isalpha(s); isupper(s); isdigit(s); isspace(s); ispunct(s); isalnum(s)])
isstrprop({'a1', '2'}, 'digit')
isdigit('7')
