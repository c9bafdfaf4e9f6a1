x = 4;
x++;
disp (ans)
--x;
disp (ans)
disp ([x++ x++ -x])
