strcat one 'two three' a(1, 2) % a comment
disp *
try, error ("named"); catch (err), disp (err.message), end
disp ...
  continued
x = 1; %{
x = 2;
%}
y = [x -1, x - 1, ... a note
     x' 3]
a = 2; a += a++, 2 ^ a--, a
parfor (k = 1:2, 4) disp (k), end
do, a--; until a < 2
switch "b", case {"a", "b"}, disp ("letter"), otherwise, disp ("other"), end
for [value, key] = struct ("p", 1, "q", "two"), printf ("%s ", key), value, end
[p, q] = [r, s] = deal (1_000, 2e0_1)
