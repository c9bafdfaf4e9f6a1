function show (code, output_count = 1)
  % Print the class, size and elements of each output of an expression, or its error's first line.
  printf ("%s ->", code);
  try
    results = cell (1, output_count);
    [results{:}] = evalin ("caller", code);
    cellfun (@print_value, results);
  catch failure
    printf (" error: %s", strtok (failure.message, "\n"));
  end
  printf ("\n");
end

function print_value (x)
  printf (" %s%s", class (x), mat2str (size (x)));
  if iscell (x)
    cellfun (@print_value, x);
  elseif isstruct (x)
    cellfun (@print_value, struct2cell (x));
  elseif ischar (x)
    printf (" '%s'", x);
  elseif isempty (x)
    return
  elseif isa (x, "uint64")
    printf (" %u", x);
  elseif ! isfloat (x)
    printf (" %d", x);
  else
    print_floats (x);
  end
end

function print_floats (x)
  % Rounding error depends on the CPU, so elements that are negligible beside the largest print as 0.
  parts = [real(x(:)), imag(x(:))]';
  largest = max ([0; abs(parts(isfinite (parts)))]);
  parts(abs (parts) <= 50 * eps (class (x)) * largest) = 0;
  template = merge (isa (x, "single"), ".4g", ".6g");
  if iscomplex (x)
    printf ([" %" template "%+" template "i"], parts);
  else
    printf ([" %" template], parts(1, :));
  end
end
