s.p = []; s.p(1) = 'a'; disp (class (s.p))
s.p = int8 ([]); s.p(1) = 1; disp (class (s.p))
c = {[]}; c{1}(2) = struct ('q', 1); disp (class (c{1}))
s.p = zeros (1, 0); s.p(1) = 'a'; disp (class (s.p))
