% A gambler's walk, simulated many times.
rand('twister', 42);
trials = 2500; wins = 0; lengths = [];
for t = 1:trials
  money = 10; bets = 0;
  do
    if rand() < 0.49, money += 1; else money -= 1; end
    bets += 1;
  until money == 0 || money == 25
  wins = wins + (money == 25);
  lengths = [lengths bets];
end
printf('%d wins, mean length %.3f\n', wins, mean(lengths));
