% The curl of vector fields on grids.
[x, y] = meshgrid ([0 1 3], [0 2]); [X, Y, Z] = meshgrid (1:2, [1 3], [0 4]);
show ('curl(-y .* x, x .^ 2)', 2)
show ('curl(x, y, -y .* x, x .^ 2)', 2)
show ('curl(X, Y, Z, Y .* Z, X .^ 2, X .* Y)', 4)
show ('curl(Y, Z + 1, X)')
show ('curl(x)')
