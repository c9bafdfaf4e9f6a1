count = count + 1;
if count > 1
  return
end
disp (mfilename ())
