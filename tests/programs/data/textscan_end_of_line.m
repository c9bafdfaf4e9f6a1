% textscan rejects an EndOfLine of several characters, other than CRLF.
try
  textscan ("1", "%f", "EndOfLine", "ab");
catch err
  disp (err.message);
end
