% Words split, reversed, capitalised and joined again.
line = 'the rain in spain stays mainly in the plain';
n = 0; longest = '';
for k = 1:1500
  rest = [line ' ' int2str(k)]; out = {};
  while ~isempty(rest)
    [w, rest] = strtok(rest);
    w = [upper(w(1)) w(2:end)];
    if ~isempty(strfind(w, 'ain')), w = fliplr(w); end
    out{end+1} = w;
  end
  s = strjoin(out, '-');
  tok = regexp(s, '(\w+)-(\d+)$', 'tokens');
  n = n + length(s) + str2num(tok{1}{2});
end
disp(s); disp(n)
