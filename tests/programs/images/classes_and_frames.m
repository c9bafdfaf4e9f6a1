% imread returns the class, channels, colormap and alpha that the pixels and the format imply.
1;
function show_round_trip (extension, image, varargin)
  file = [tempname(), ".", extension];
  imwrite (image{:}, file, varargin{:});
  [pixels, map, alpha] = imread (file);
  info = imfinfo (file);
  printf ("%s: %s %s %d, map %d, alpha %s %d, %s %d\n", extension, class (pixels), ...
          mat2str (size (pixels)), sum (double (pixels(:))), round (255 * sum (map(:))), ...
          class (alpha), sum (double (alpha(:))), info.ColorType, info.BitDepth);
  delete (file);
end

warning ("off", "all");
gray = uint8 ([10, 70, 130; 200, 33, 90]);
color = cat (3, gray, 255 - gray, gray / 2);
mask = gray > 80;
map = [1, 0, 0; 0, 1, 0; 0, 0, 1; 0.2, 0.4, 0.6; 0.5, 1, 0];
images = {{gray}, {color}, {cat(3, gray, gray, gray)}, {mask}, {uint8(mask) * 255}, ...
          {double(gray) / 256}, {uint8([0, 1, 2; 3, 4, 1]), map}, {[1, 2, 3; 4, 5, 2], map}};
for extension = {"png", "tif", "bmp", "gif", "ppm"}
  for image = images
    show_round_trip (extension{1}, image{1});
  end
end
for extension = {"png", "tif", "bmp"}
  show_round_trip (extension{1}, {gray}, "Alpha", 255 - gray);
  show_round_trip (extension{1}, {color}, "Alpha", gray * 255);
end
show_round_trip ("pgm", {color});
show_round_trip ("pbm", {mask});
show_round_trip ("tif", {cat(3, color, gray)});
show_round_trip ("tif", {color}, "Compression", "lzw");

file = [tempname(), ".tif"];
imwrite (cat (4, gray, gray + 1), file);
imwrite (gray + 2, file, "WriteMode", "append");
disp (size (imfinfo (file)))
disp (size (imread (file, "Frames", "all")))
disp (squeeze (imread (file, "Index", [3, 1], "PixelRegion", {[2, 2], [1, 2, 3]})))
delete (file);

file = [tempname(), ".gif"];
imwrite (cat (4, gray, gray), file, "DelayTime", [0.1, 0.25], "LoopCount", Inf, ...
         "DisposalMethod", "leaveInPlace");
imwrite (gray + 1, file, "WriteMode", "append", "DelayTime", 1);
info = imfinfo (file);
printf ("%d ", info.DelayTime, info(1).LoopCount);
disp (info(2).DisposalMethod)
disp (fieldnames (info)'([1:12, end]))
delete (file);
