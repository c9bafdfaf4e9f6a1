% Lines, markers, logarithmic scales and error bars.
t = linspace (0, 10, 200);

subplot (2, 2, 1);
plot (t, exp (-t / 4) .* sin (2 * t), t, exp (-t / 4), "r--");
legend ("response", "e^{-t/4}");
xlabel ("t (s)");
ylabel ('\theta (rad)');

subplot (2, 2, 2);
semilogy (1:8, 2 .^ -(1:8), "o-", 1:5, 2 .^ -(2 .^ (0:4)), "s-");
legend ("halving", "Newton", "location", "southeast");
xlim ([0, 12]);
xlabel ("iteration");
ylabel ("error");
grid on;

subplot (2, 2, 3);
errorbar (1:5, [2.1, 3.9, 6.2, 7.8, 10.1], [0.4, 0.5, 0.4, 0.7, 0.6], "o");
xlim ([0, 6]);

subplot (2, 2, 4);
polar (t * pi / 5, 1 + cos (t * pi / 5));
