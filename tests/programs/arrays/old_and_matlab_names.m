% differs: Octave 10 has dropped these names, and its round takes one argument
printf ("%g ", round (pi, 2), round (1250, -2), round (1e300, 20), fmod (-7, 3), shift (1:3, 1));
printf ("\n");
printf ("%g ", create_set ([3, 1; 3, 2]), intersection ([1, 2], [2, 3]), complement (1:2, 2:4));
printf ("\n");
printf ("%g ", is_bool (true), is_vector (1), is_square (eye (3)), finite ([1, Inf]));
printf ("\n");
