I = eye (3);
I(1:3, :), fliplr (I), rot90 (I), circshift (I, 1), I(1:2, 1:2)
fliplr (diag (1:2))
