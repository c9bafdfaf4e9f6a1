1;
function y = twice (x)
  y = 2 * x;
end
echo on
x = twice (1)
% a comment

for k = 1:2
  y = k; z = k;
  disp (y)
end
x -= 2;
if (x)
  disp ("yes")
else
  disp ("no")
end
for k = 1:2, disp (k), end
for k = 1:2
  for m = 1:2
    y = m;
  end
end
A = [1 2
     3 4];
echo off
x = 2
