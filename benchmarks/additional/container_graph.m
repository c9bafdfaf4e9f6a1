% Breadth-first search on adjacency lists, with a Map of numeric keys.
n = 9000; adj = cell(1, n);
for v = 1:n
  for s = [1 7 131]
    u = mod(v * s + 3, n) + 1;
    adj{v}(end+1) = u; adj{u} = [adj{u}, v];
  end
end
dist = containers.Map('KeyType', 'double', 'ValueType', 'double');
seen = false(1, n); depth = zeros(1, n); queue = 1; seen(1) = true;
while ~isempty(queue)
  v = queue(1); queue = queue(2:end);
  for u = adj{v}
    if ~seen(u), seen(u) = true; depth(u) = depth(v) + 1; queue(end+1) = u; end
  end
  if isKey(dist, depth(v)), dist(depth(v)) += 1; else dist(depth(v)) = 1; end
end
disp(cell2mat(values(dist)))
