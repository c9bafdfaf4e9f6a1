rotx (30), roty (30), rotz (30)
commutation_matrix (2, 3)
duplication_matrix (3)
blkmm (reshape (1:12, 2, 3, 2), reshape (1:6, 3, 1, 2))
[~, S] = ordschur (eye (3), [1 2 3; 0 4 5; 0 0 6], [0 0 1]);
printf ("%.4f\n", diag (S));
rectint ([0 0 1 1; 0 0 2 2], [0.5 0.5 1 1; 5 5 1 1])
try, blkmm (ones (2), ones (3, 1)), catch err, disp (err.message), end
try, null ([1 1], "r"), catch err, disp (err.message), end
