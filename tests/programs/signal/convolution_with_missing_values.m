% NaN and Inf reach only the elements that they overlap.
conv2 ([1, NaN; 2, 3], [1, 1; 1, 2])
conv2 ([1, 2, 3; 4, 5, 6], [Inf, 1; 1, 1])
large = conv2 (reshape (mod (1:12000, 7), 120, 100), [1, 2; 3, 4; 5, 6]);
printf ("%d\n", sum (large(:) .* (1:numel (large))'))
