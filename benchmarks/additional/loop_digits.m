% Digit sums, perfect numbers and integer types.
count = 0; best = [];
for n = 1:4000
  s = 0; m = n;
  while m > 0
    s = s + mod(m, 10)^3; m = idivide(int32(m), int32(10)); m = double(m);
  end
  if s == n, best(end+1) = n; end
end
disp(best)
img = uint8(mod((1:150)' * (1:150), 256));
out = zeros(size(img), 'uint8');
for r = 1:size(img, 1)
  for c = 1:size(img, 2)
    if img(r, c) > 128
      out(r, c) = 255 - img(r, c);
    else
      out(r, c) = img(r, c) * 2;
    end
  end
end
disp(sum(double(out(:))))
