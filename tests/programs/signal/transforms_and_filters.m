printf ("%.4f ", abs (fft ([1 2 4], 4)), ifft (fft ([1 2 4])), ifft2 (fft2 ([1 2; 3 5])));
printf ("\n");
[y, state] = filter ([1 1], [2 1], 1:3)
c = conv ([1 2], [1; 2; 3])
c = conv2 ([1 2; 3 4], [1 1], "same")
s = fftshift (1:5)
printf ("%.4f ", hamming (4), detrend ([1 4 9]), unwrap ([0 7 14]), abs (freqz ([1 1], [1 0.5], 3)));
printf ("\n");
