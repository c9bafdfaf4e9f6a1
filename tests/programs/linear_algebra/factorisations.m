A = [1 2; 3 4];
[L, U, P] = lu (A)
[Q, R] = qr (A)
[V, D] = eig (A)
[V, D] = eig ([4 1; 1 3])
[U, S, V] = svd (A)
R = chol ([4 1; 1 3])
[R, p] = chol ([1 2; 2 1])
Z = null ([1 2; 2 4])
B = orth ([1 2; 2 4])
[E, pivots] = rref ([1 2 3; 2 4 7])
printf ("%.5f ", norm (A), norm (A, 1), norm (A, "fro"), norm (A, 3), norm (A, "rows"), pinv ([1 2; 2 4]));
printf ("%g ", rank ([1 2; 2 4]), dot (1:3, 4:6), cross (1:3, 4:6), kron (1:2, [1; 3]), trace (A));
printf ("\n");
