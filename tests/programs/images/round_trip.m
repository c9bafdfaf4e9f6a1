warning ("off", "all");
rgb = uint8 (cat (3, [200, 3], [100, 250], [7, 90]));
imwrite (rgb, "picture.png");
disp (isequal (imread ("picture.png"), rgb));
disp (imfinfo ("picture.png").Width);
grey = rgb2gray (rgb)
im2double (grey)
[indices, map] = rgb2ind (rgb);
disp (isequal (uint8 (255 * ind2rgb (indices, map)), rgb));
printf ("%.4f\n", hsv2rgb (rgb2hsv ([0.1, 0.4, 0.9])));
