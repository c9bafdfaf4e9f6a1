% Numbers that are palindromes in two bases, and vowels in a long text.
total = 0;
for n = 1:5000
  s = num2str(n);
  if strcmp(s, fliplr(s))
    b = dec2bin(n);
    if all(b == b(end:-1:1)), total = total + n; end
  end
end
text = repmat('the quick brown fox jumps over the lazy dog ', 1, 1200);
vowels = 0; longest = ''; word = '';
for ch = text
  switch ch
    case {'a', 'e', 'i', 'o', 'u'}
      vowels++;
  end
  if isspace(ch)
    if length(word) > length(longest), longest = word; end
    word = '';
  else
    word(end+1) = upper(ch);
  end
end
fprintf('%d %d %s\n', total, vowels, longest);
