printf("%.8f\n", quad(@sin, 0, pi), quad(@log, 0, 1), quadcc(@sqrt, 0, 1), quadgk(@log, 0, 1));
printf("%.8f\n", quadl(@sqrt, 0, 1), quadv(@sqrt, 0, 1), integral(@(x) exp(-x .^ 2), -Inf, Inf));
integral(@(x) [1, x], 0, 1, "ArrayValued", true)
printf("%.6f\n", integral2(@(x, y) x .* y, 0, 1, 0, @(x) x), dblquad(@(x, y) x .* y .^ 2, 0, 1, 0, 2));
trapz([0 1 3], [0 1 9]), cumtrapz([8 1; 3 5; 4 9])
