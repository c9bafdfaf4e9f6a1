show_call (@() {and([1 0 2], [1 1 0]), and(1, 1, 0), or([1 0 0], [0 0 3]), or(0, 0, 1), not([0 2])});
show_call (@() {plus([1 2], [10; 20]), plus(1, 2, 3), plus(int8(100), 100)});
show_call (@() {I, j, I(1, 2), inf, inf(1, 2, "single"), nan, nan(2, 1)});
show_call (@() [iscell({}), iscell({1}), iscell(1), iscell("a"), iscell(struct())]);
show_call (@() [columns(ones(2, 3, 4)), columns([]), columns("abcd"), columns({1; 2})]);
show_call (@() {center([1 2 6]), center([1 2; 5 10]), center([1 2; 5 10], 2)});
try, clear ans; x = ans; catch, disp ("ans is unset"); end
3 + 4;
disp (ans);
disp (mfilename ());
