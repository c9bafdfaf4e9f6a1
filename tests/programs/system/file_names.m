[directory, name, extension] = fileparts('data/marks.2024.txt')
fullfile('data/', '', '/marks.txt')
fullfile('data', {'a.txt', 'b.txt'})
