% Convolutions and transforms in several dimensions, and convolution by FFT.
A = reshape (1:18, 3, 3, 2);
B = reshape ([1 -1 2 0 1 3 1 1], 2, 2, 2);
show_values (convn (A, B), convn (A, B, "same"), convn (A, B, "valid"));
show_values (convn ([1 2 3], [1; 1]), convn ([], 1), convn (ones (2), ones (3), "valid"), convn ([1 1i], [1 2], "same"));
show_values (filter2 ([1 2; 3 4], magic (4)), filter2 ([1 0 -1], magic (3), "valid"), filter2 ([1; 1], [1 2; 3 4], "full"));
show_values (fftconv ([1 2 3], [1 1]), fftconv ([1; 2], [3 4]), fftconv (2, 3), fftconv ([1 2 3], [1 1], 8), fftconv ([1 1i], [2 1]));
show_values (fftfilt ([1 2], 1:5), fftfilt ([1 1], [1 2; 3 4; 5 6]), fftfilt ([0.5 0.5], (1:9)', 4), fftfilt ([1 1i], 1:3));
show_values (fftn (reshape (1:8, 2, 2, 2)), fftn ([1 2; 3 4], [3 2]), fftn ([]));
show_values (ifftn ([1 2; 3 5]), ifftn (ones (2, 2, 2), [1 2 2]));
show_values (ifftshift (1:5), ifftshift (magic (3)), ifftshift (magic (3), 2));
disp (ifftshift ("abcde"));
