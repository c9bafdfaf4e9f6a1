% Companion matrices, divisors, substitutions and matrix polynomials, with degenerate arguments.
show_values (compan ([2 4 -6 8]), compan ([1 3]), compan (5), compan ([1; 2i; 3]));
show_values (polyaffine ([1 2 3], [1 2]), polyaffine (4, [1 2]), polyaffine ([1; 0; -1], [-3 0.5]));
show_values (polygcd (poly ([1 2 3]), poly ([2 3 5])), polygcd ([1 1], [1 2]), polygcd ([1 -1.001], [1 -1], 0.01));
show_values (polyreduce ([0 0 1 2 0]), polyreduce ([0 0]), polyreduce ([0; 3; 1]), polyreduce (5));
show_values (polyvalm ([1 2 3], [1 2; 3 4]), polyvalm ([], eye (2)), polyvalm (5, [1 2; 3 4]));
show_values (polyvalm ([1 0 0], [1 1; 0 1]), polyvalm ([1 1i], 2));
show_values (sort (polyeig ([1 2; 3 4], eye (2))), sort (polyeig (2, 3, 1)));
show_values (sort (abs (polyeig ([2 0; 1 3], [1 1; 0 1], eye (2)))));
for arguments = {{[2 3 1 1 2]}, {[1 1.0001 5], 1e-2}, {[1 3 1], [], false}, {[0 0 1i -1i 1i]}}
  [multiplicities, order] = mpoles (arguments{1}{:});
  show_values (multiplicities, order);
end
for arguments = {{1}, {0.5, 3}, {0, 2}}
  [numerator, denominator] = padecoef (arguments{1}{:});
  show_values (numerator, denominator);
end
for call = {@() compan([1 2; 3 4]), @() polyvalm([1 2], [1 2 3]), @() polyreduce([]), @() padecoef(-1)}
  try
    call{1} ();
  catch exception
    disp (exception.message);
  end
end
