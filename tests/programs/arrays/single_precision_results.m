% A result is single if any argument is.
s = single ([1.5 2.5 4]); A = [4 -2 1; 3 6 -4; 2 1 8];
show ('polyarea(s, [1 0 2])')
show ('polyarea([1 0 2], s)')
show ('divergence(single(A), A)')
show ('curl(A, single(A''))', 2)
show ('rotz(single(30))')
show ('rescale([1 2], single(0), 5)')
show ('hilb(single(2))')
show ('gradient([1 4 9], s)')
show ('cross(s, [1 2 3])')
show ('cov(s, [1 2 7])')
show ('linspace(single(0), 1, 3)')
