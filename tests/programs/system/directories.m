mkdir('work/inner');
fclose(fopen('work/a.txt', 'w'));
copyfile('work/a.txt', 'work/b.txt');
movefile('work/b.txt', 'work/inner');
cd work
listing = dir();
printf('%s:%d ', [{listing.name}; {listing.isdir}]{:}); printf('\n');
disp(glob('inner/*.txt'){1})
disp([isfile('inner'), isfolder('inner'), stat('inner/b.txt').size])
[ok, message] = rmdir('inner')
cd ..
confirm_recursive_rmdir(false);
rmdir('work', 's');
isfolder('work')
