% differs: Octave 2.1 names. By dialect.md, isstr is ischar, setstr is char, and com2str writes a complex scalar.
printf ("%d", isstr ('a'), isstr (["a"; "b"]), isstr (''), isstr (65), isstr ({'a'}));
printf ("\n%s\n", setstr ([72 105]));
disp (setstr ([65 66; 67 68]))
disp (com2str (1 + 2i))
disp (com2str (-0.5 - 3i))
