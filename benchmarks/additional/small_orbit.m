% A ball bouncing in a box, with its path stored row by row.
ball.r = [0.1 0.9]; ball.v = [1.3 0]; ball.name = 'ball';
g = [0 -9.8]; dt = 1e-3; path = [];
R = @(a) [cos(a) -sin(a); sin(a) cos(a)];
for k = 1:50000
  ball.v = ball.v + g * dt;
  ball.r = ball.r + ball.v * dt;
  out = ball.r < 0 | ball.r > 1;
  if any(out)
    ball.v(out) = -ball.v(out);
    ball.r = min(max(ball.r, 0), 1);
  end
  if ~mod(k, 10), path = [path; k * dt, (R(0.3) * ball.r')']; end
end
disp(size(path)); disp(path(end, :))
