% differs: Octave saturates an intermediate result or traps on these. The expected values are from
% integer arithmetic on 2^63 - 1 and -2^63.
high = intmax ("int64"); low = intmin ("int64");
show ('idivide(high, int64(2))')
show ('idivide(high, int64([2 -2]), "floor")')
show ('idivide(high, int64([2 -2]), "ceil")')
show ('idivide(high, 4)')
show ('idivide(low, int64(-1))')
show ('mod(low, int64(-1))')
show ('rem(low, int64(-1))')
show ('mean([high high], "native")')
show ('factor(high)')
