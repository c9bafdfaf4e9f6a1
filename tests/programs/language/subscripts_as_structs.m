s.rows = {[1 2 3], "text"};
steps = struct ("type", {".", "{}", "()"}, "subs", {"rows", {1}, {2}});
subsref (s, steps)
subsasgn (s, steps, 9).rows{1}
subsasgn (s, steps, []).rows{1}
s.rows{1}
