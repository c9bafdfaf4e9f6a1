% Stock kept in a struct with dynamic fields, and a queue of orders in a cell array.
names = {'bolt', 'nut', 'screw', 'washer', 'nail', 'rivet'};
for k = 1:numel(names)
  stock.(names{k}) = struct('count', 100, 'sold', 0);
end
queue = {};
for day = 1:40000
  order.item = names{mod(day * 5, 6) + 1};
  order.amount = mod(day, 9) + 1;
  queue{end+1} = order;
  if numel(queue) > 20
    next = queue{1};
    queue(1) = [];
    if isfield(stock, next.item) && stock.(next.item).count >= next.amount
      stock.(next.item).count -= next.amount;
      stock.(next.item).sold += next.amount;
    else
      stock.(next.item).count += 250;
    end
  end
end
for [value, key] = stock
  printf('%-8s %4d %6d\n', key, value.count, value.sold);
end
