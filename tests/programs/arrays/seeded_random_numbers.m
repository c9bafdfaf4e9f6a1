rand ("twister", 42);
printf ("%.15f\n", rand, rand (1, 2), rand (1, 2, "single"), rand);
printf ("%d ", randi (6), randi (8), randi ([-5, 5], 1, 4), randperm (6), randperm (1e9, 2));
p = randperm (5000);
printf ("\n%d %d\n", p * (1:5000)', sum (randperm (900, 700) .* (1:700)));
printf ("%.15f\n", rand);

% Numbers are drawn ahead, which a saved state must not show.
rand (1, 70000);
state = rand ("state");
printf ("%d %d\n", state(1), state(end));
first = [rand, rand(1, 3)];
rand ("state", state);
disp (isequal (first, rand (1, 4)))

rng (7);
randn (1, 5);
settings = rng ();
first = [randn(1, 3), rand];
rng (settings);
disp (isequal (first, [randn, randn(1, 2), rand]))

rand ("seed", 1);
rand (1, 2);
seed = rand ("seed");
first = rand (1, 2);
rand ("seed", seed);
disp (isequal (first, rand (1, 2)))

randn ("state", 1); randg ("state", 1); randp ("state", 1); rande ("state", 1);
n = 1e5;
printf ("%.1f\n", sumsq (randn (n, 1)) / n, sum ([randg(3, n, 1), randp(4, n, 1), rande(n, 1)]) / n);
