% The angle of a real number depends on its sign bit alone, even for NaN.
disp (arg (NaN))
disp (arg (NA))
disp (angle (-NaN))
disp (arg ([NaN, 1, -1, -0, 0, -Inf]))
disp (arg (single ([NaN, -2])))
disp (class (arg (single (NaN))))
disp (arg ([NaN, 1i]))
disp (arg (complex (NaN, 0)))
