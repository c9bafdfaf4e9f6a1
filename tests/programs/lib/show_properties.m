function show_properties (label, handles, varargin)
  % Print the properties named in VARARGIN of each graphics object in HANDLES.
  for handle = handles(:)'
    for name = varargin
      printf ("%s %s = %s\n", label, name{1}, format_value (get (handle, name{1})));
    end
  end
end

function text = format_value (value)
  if (iscell (value))
    text = ["{" strjoin(cellfun (@format_value, value(:)', "UniformOutput", false), ", ") "}"];
  elseif (ischar (value))
    text = ["'" strjoin(cellstr (value)', "|") "'"];
  else
    text = mat2str (round (double (value(:, :)) * 1e6) / 1e6 + 0, 6);
  end
end
