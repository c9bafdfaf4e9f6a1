disp (size (repmat (1, [2 3; 4 5], [6 7])))
disp (norm ([3 4; 6 8], [], "rows")')
disp ([isuniform([1 2 3+4e-15]), isuniform([0:0.1:100]), isuniform(1e16 + [0 2 6])])
disp (isnan (imag (linspace (complex (-1, -Inf), complex (2, Inf), 3))))
disp (ismember (["a "; "bc"], {"a"})')
disp (isalpha (["Ä8"; "1ß"]))
disp (size (num2hex ([1 2], "cell")))
disp (gammaincinv (0.25, 1, "upper") == -log (0.25))
disp (gammainc (10, 1, "upper") == exp (-10))
[n, d] = rat (complex (0.5, Inf));
disp ([real(n), imag(n), d])
drawn = gallery ("integerdata", [3 5], [4 6], 1);
disp ([size(drawn), all(ismember (drawn(:), 3:5)), isequal(drawn, gallery ("integerdata", [3 5], [4 6], 1))])
