function show_values (varargin)
  % Prints the size and elements of each argument, rounded so that rounding error does not show.
  for index = 1:nargin
    value = varargin{index};
    rounded = round (double (value(:)) * 1e7) / 1e7;
    printf ("%s:%s", mat2str (size (value)), sprintf (" %.7g", real (rounded) + 0));
    if (any (imag (rounded)))
      printf (" imag%s", sprintf (" %.7g", imag (rounded) + 0));
    end
    printf ("\n");
  end
end
