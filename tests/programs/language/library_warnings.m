% Each of these goes on after a warning.
calls = {'interp2 (magic (3), 1, "*linear")', 'str2func ("sin", "global")', ...
         'containers.Map ({int32(1), 2}, [1 2])', 'quad (@(x) x * i, 0, 1)', ...
         'lsode (@(x, t) i, 0, [0 1])', 'lcm (int8 (100), 3)', 'lsqnonneg (eye (2), [1; 1])'};
for call = calls
  disp (strtok (evalc ([call{1} ";"]), "\n"))
end
