[x, ~, info, out] = fzero(@(x) x^3 - 2*x - 5, [0 3]);
printf("%.10f %d %d\n", x, info, out.funcCount);
fzero(@(x) log(x) - 1, 0.1)
try, fzero(@cos, [0 1]), catch err, disp(err.message), end
fminbnd(@cos, 0, 5, optimset("Display", "iter"))
[x, ~, info, out] = fminsearch(@(x) 100*(x(2) - x(1)^2)^2 + (1 - x(1))^2, [-1.2 1]);
printf("%.6f %.6f %d %d\n", x, info, out.funcCount);
[x, ~, info, out] = fsolve(@(x) [x(1)^2 + x(2)^2 - 4; exp(x(1)) + x(2) - 1], [1; -1])
[x, ~, info, out] = fminunc(@(x) (x - 3)^2, 0)
lsqnonneg([8 1 6; 3 5 7; 4 9 2; 1 1 11], [1; 2; 3; -4])
[x, f] = glpk([10; 6; 4], [1 1 1; 10 4 5; 2 2 6], [100; 600; 300], [0; 0; 0], [], "UUU", "CCC", -1);
printf("%.4f\n", x, f, qp([0; 0], eye(2), [1; 1], [1 1], 1), sqp([0; 0], @sumsq, @(x) sum(x) - 1));
