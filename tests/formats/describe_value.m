function text = describe_value (value)
  % Returns the class, size and exact contents of VALUE as one line.
  text = sprintf ("%s%s", class (value), mat2str (size (value)));
  if (strcmp (class (value), "inline"))
    text = [text, " ", formula(value), sprintf(" %g", value (5, 1))];
  elseif (is_function_handle (value))
    text = [text, " ", func2str(value)];
  elseif (isstruct (value))
    text = [text, " ", strjoin(fieldnames (value)', ","), " ", describe_value(struct2cell (value))];
  elseif (iscell (value))
    parts = cellfun (@describe_value, value(:)', "UniformOutput", false);
    text = [text, " {", strjoin(parts, "; "), "}"];
  elseif (iscomplex (value))
    text = [text, sprintf(" %.17g%+.17gi", [real(value(:)), imag(value(:))]')];
  elseif (isfloat (value))
    text = [text, sprintf(" %.17g", value)];
  elseif (isinteger (value) && intmin (class (value)) == 0)
    text = [text, sprintf(" %u", value)];
  else
    text = [text, sprintf(" %d", value + 0)];
  end
end
