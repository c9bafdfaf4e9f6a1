function [step, peek] = counters (start)
  total = start;
  function r = add (k)
    total += k;
    r = total;
  end
  function r = current ()
    r = total;
  end
  add (1);
  step = @add;
  peek = @() current ();
end
