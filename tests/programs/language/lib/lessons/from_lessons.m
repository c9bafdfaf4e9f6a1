function r = from_lessons ()
  r = "found";
end
