disp (rats (pi)), disp (rats ([0.75, -1/3], 5)), disp (rats (123456.789, 4))
disp (rat (pi)), disp (rat ([1.5; -0.3])), [n, d] = rat ([0, Inf, 1.5, -2.7])
format rat; x = [123456.789, -123456.789, 1e6, 1e-8], x = 123456.789
