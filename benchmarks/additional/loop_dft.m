% The discrete Fourier transform from its definition.
N = 600; x = sin(2*pi*5*(0:N-1)/N) + 0.5*cos(2*pi*40*(0:N-1)/N);
X = zeros(1, N);
for k = 1:N
  for n = 1:N
    X(k) = X(k) + x(n) * exp(-1j*2*pi*(k-1)*(n-1)/N);
  end
end
[m, at] = max(abs(X(1:N/2)));
fprintf('%.4f at %d\n', m, at);
