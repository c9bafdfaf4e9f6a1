% A Kalman filter that tracks a falling body.
dt = 0.1; n = 60000;
A = [1 dt; 0 1]; H = [1 0]; Q = 0.01 * eye(2); R = 4;
x = [0; 0]; P = eye(2);
track = zeros(n, 2);
for k = 1:n
  z = 0.3 * k + 2 * sin(k);
  x = A * x;
  P = A * P * A' + Q;
  K = P * H' * inv(H * P * H' + R);
  x = x + K * (z - H * x);
  P = (eye(2) - K * H) * P;
  track(k, :) = x';
end
fprintf('%.4f %.4f\n', track(end, :));
