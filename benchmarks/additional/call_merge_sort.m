% Merge sort and Euclid's algorithm, both recursive.
1;
function out = merge_sort(v)
  if length(v) <= 1
    out = v;
    return
  end
  half = floor(length(v) / 2);
  a = merge_sort(v(1:half));
  b = merge_sort(v(half+1:end));
  out = [];
  while ~isempty(a) && ~isempty(b)
    if a(1) <= b(1)
      out(end+1) = a(1); a(1) = [];
    else
      out(end+1) = b(1); b = b(2:end);
    end
  end
  out = [out a b];
end
function g = euclid(a, b)
  if b == 0, g = a; else g = euclid(b, mod(a, b)); end
end
v = mod((1:5000) .^ 2 * 7919, 10007);
s = merge_sort(v);
disp(isequal(s, sort(v)))
disp(sum(arrayfun(@(k) euclid(k, 360360), 1:9000)))
