% Triangles and hulls are listed in Octave's order.
x = [0.1 0.9 0.5 0.3 0.8 0.45 0.05];
y = [0.2 0.1 0.95 0.5 0.6 0.3 0.7];
z = [0.3 0.2 0.6 0.9 0.1 0.75 0.5];
triangles = delaunay (x, y)
tetrahedra = delaunay ([x; y; z]')
[corners, area] = convhull (x, y)
facets = convhull (x, y, z)
show_values (convhull ([0 0 2 2 1], [2 0 0 2 1], {"Qt"}), delaunay ([0 0 1], [0 1 0]));
show_values (delaunay ([0 1 2], [0 1 2]), rows (delaunay ([0 1 1 0], [0 0 1 1], "Qt Qbb Qc Qz")));
[x, y] = meshgrid (0:4);
show_values (griddata (x, y, x .* y .^ 2, [0.3 1.6 2.2 3.7], [0.4; 1.3; 2.9; 3.5]));
