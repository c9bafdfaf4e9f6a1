[step, peek] = counters (10);
[other, ~] = counters (100);
step (2), other (5), step (3), peek ()
functions (step).type
