figure ("visible", "off");
for name = {"autumn", "bone", "colorcube", "cool", "copper", "cubehelix", "flag", "gray", "hsv", ...
            "pink", "prism", "rainbow", "spring", "summer", "turbo", "white", "winter"}
  for row_count = [0 1 5 9]
    printf ("%s (%d) ", name{1}, row_count);
    show_values (round (feval (name{1}, row_count) * 1e4) / 1e4);
  end
end
show_values (lines (9), ocean (3), ocean (7), ocean (8));
colormap (gray (4)); show_values (colormap (), size (autumn ()));
colormap ("winter"); show_values (colormap ()([1 end], :));
show_values (brighten (gray (3), 0.5), brighten (gray (3), -0.5));
colormap (gray (3)); brighten (0.25); show_values (colormap ());
