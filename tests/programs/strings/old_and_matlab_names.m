% differs: Octave 10 has none of these functions.
disp(split('one,three', ','))
disp(str2mat('a', 'bc'))
disp(toascii('AB'))
disp(contains({'banana', 'fig'}, 'nan'))
disp(strlength({'pé', 'three'}))
