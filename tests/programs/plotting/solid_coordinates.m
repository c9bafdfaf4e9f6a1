[x, y, z] = sphere (3); show_values (x, y, z);
[x, y, z] = cylinder ([1 2], 4); show_values (x, y, z);
[x, y, z] = ellipsoid (1, 2, 3, 4, 5, 6, 2); show_values (x, y, z);
[x, y, z] = sombrero (4); show_values (x, y, z);
% The triangulation is unspecified, so only the extent of the vertices is compared.
[x, y, z] = meshgrid (-1:1); v = x .^ 2 + 2 * y .^ 2 + 4 * z .^ 2;
[faces, vertices] = isosurface (x, y, z, v, 0.5);
show_values (columns (faces), min (vertices), max (vertices));
[x, y, z] = meshgrid (-2:2); v = x .^ 2 + 2 * y .^ 2 + 4 * z .^ 2;
show_values (isonormals (x, y, z, v, [0.5 0 0; 0 0.25 0.5; 1 1 -0.125]));
