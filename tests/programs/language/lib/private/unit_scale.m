function s = unit_scale ()
  s = 1;
end
