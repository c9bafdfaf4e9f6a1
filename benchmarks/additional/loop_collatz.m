% The longest Collatz chain below a limit.
clear all; clc
limite = 9000;
melhor = 0;
n = 1;
while n <= limite
  x = n; passos = 0;
  while x ~= 1
    if rem(x, 2) == 0
      x = x / 2;
    else
      x = 3*x + 1;
    end
    passos++;
  end
  if passos > melhor
    melhor = passos; inicio = n;
    printf("%d tem %d passos\n", n, passos);
  end
  n += 1;
end
