x1 = 1; x2 = 2; y = 3; s.p = 4; s.q = 5;
save some.txt x*
save -append some.txt y
disp (fieldnames (load ("some.txt"))');
disp (fieldnames (load ("some.txt", "?2"))');
save -v7 fields.mat -struct s q
load fields
disp (q);
table = [1, 2; 3, 4];
save -ascii 2nd-try.dat table
load 2nd-try.dat
disp (X2nd_try);
try, load absent.txt; catch err, disp (err.message); end
