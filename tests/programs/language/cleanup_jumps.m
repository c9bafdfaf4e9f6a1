% differs: Octave keeps the error too, but its pending return also ends the handler early
1;
function leaves_early ()
  unwind_protect
    error ("from the body");
  unwind_protect_cleanup
    for k = 1:3
      break;
    end
    disp ("cleaned");
    return;
  end
end
try
  leaves_early ();
catch err
  disp (err.message);
end
for k = 1:3
  unwind_protect
    disp (k);
  unwind_protect_cleanup
    break;
  end
end
