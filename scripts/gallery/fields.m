% A function of two variables, seen from above.
[x, y] = meshgrid (-2:0.2:2);
z = x .* exp (-x .^ 2 - y .^ 2);
[dx, dy] = gradient (z, 0.2);

subplot (1, 2, 1);
contour (x, y, z);
hold on;
every = 1:2:rows (x);
quiver (x(every, every), y(every, every), dx(every, every), dy(every, every), "k");
axis ([-2, 2, -2, 2], "square");

subplot (1, 2, 2);
contourf (x, y, z);
axis square;
colorbar southoutside;
