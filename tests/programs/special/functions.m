printf ("%.8f\n", besselj (0:1, 2), besselk (1, 2), airy (1), beta (2, 3), betainc (0.3, 2, 3));
printf ("%.8f\n", gammainc (1, 2), gammainc (200, 201, "scaledupper"), gammaincinv (0.5, 2), psi (1));
printf ("%.8f\n", ellipke (0.5), expint (2), sinint (1), legendre (2, 0.5), nthroot (-32, 5));
[g, u, v] = gcd (12, 18)
m = lcm (4, [6 10])
f = factor (360)
p = primes (30)
tf = isprime ([1 2 9 97 2147483647])
printf ("%.10g ", factorial ([0 5 25 171]), nchoosek (40, 17));
printf ("\n");
c = nchoosek (1:4, 2)
try, factorial (-1); catch err, disp (err.message); end
