function n = corners (name)
  n = 3 + strcmp (name, "square");
end
