for A = {[1 2; Inf 3], [Inf 2; NaN 3], [1 1 1; 0 Inf NaN], [1 1 1; 0 NaN Inf]}
  disp (mat2str (A{1} \ [1; 1]))
end
