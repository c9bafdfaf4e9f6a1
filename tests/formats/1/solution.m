disp (7)
