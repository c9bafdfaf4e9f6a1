x = [2 1; 1 3] \ [3; 5]
x = [1 2; 0 4] \ [5; 8]
x = [3 5] / [1 2; 3 5.5]
x = [1 0; 1 1; 1 2] \ [1; 2; 4]
x = [1 2] \ 3
x = [1 2; 2 4] \ [1; 2];
printf ("%.4f %.4f: %s\n", x, lastwarn ());
[x, c] = inv ([1 2; 2 4])
printf ("%.6f\n", det ([1 2; 3 4]), det ([4 1; 1 3]), rcond ([1 2; 3 4]), cond ([1 2; 3 4]));
p = [1 1; 1 0] ^ 10
printf ("%.5f ", [4 1; 1 3] ^ 0.5, 2 ^ [1 2; 3 4], expm ([0 1; -1 0]), logm ([4 1; 1 3]));
printf ("\n");
try, inv ([1 2 3]); catch err, disp (err.message); end
