% differs: Octave 2.1 gave the order of a symmetric matrix.
disp ([is_symmetric([1 2; 2 1]), is_symmetric([1 2; 3 1]), is_symmetric([1 2; 2.1 1], 0.1)])
