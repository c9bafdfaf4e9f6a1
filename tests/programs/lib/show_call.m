function show_call (call, output_count)
  % Print CALL, then the type, size and value of each output, or the first line of its error.
  % OUTPUT_COUNT is 1 by default. With 0, CALL runs as a statement.
  printf ("> %s\n", func2str (call)(5:end));
  if (nargin < 2)
    output_count = 1;
  end
  outputs = cell (1, output_count);
  try
    if (output_count == 0)
      call ();
    else
      [outputs{:}] = call ();
    end
  catch failure
    printf ("error: %s\n", regexp (failure.message, '^(Invalid call to \w+|[^\n]*)', "match", "once"));
    return;
  end
  for index = 1:output_count
    printf ("%s\n", describe_value (outputs{index}));
  end
end

function text = describe_value (value)
  kind = class (value);
  if (ischar (value))
    kind = typeinfo (value);
    rows = cellfun (@undo_string_escapes, num2cell (value(:, :), 2), "UniformOutput", false);
    content = ["\"" strjoin(rows', "\"; \"") "\""];
  elseif (iscell (value))
    content = ["{" strjoin(cellfun (@describe_value, value(:)', "UniformOutput", false), ", ") "}"];
  elseif (isstruct (value))
    content = [strjoin(fieldnames (value)', ",") " = " describe_value(struct2cell (value))];
  elseif (is_function_handle (value))
    content = func2str (value);
  else
    content = mat2str (value(:, :), 12);
  end
  text = sprintf ("%s%s %s", kind, mat2str (size (value)), content);
end
