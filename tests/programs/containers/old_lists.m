% differs: Octave 10 dropped the lists of Octave 2.1.
l = append(list(1, 2), 3, list(4, 5));
l = splice(reverse(l), 2, 2, list(9));
printf('%d ', l{:}, nth(l, 2), islist(l), values([3 1 3]));
s.a = 1;
printf('%d %s\n', struct_contains(s, 'a'), struct_elements(s){1});
