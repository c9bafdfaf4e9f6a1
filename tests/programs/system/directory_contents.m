addpath (pwd ()); mkdir ('data'); chdir ('data'); for name = {'b.m', 'a.txt', 'c.mat'}, fclose (fopen (name{1}, 'w')); end
show_call (@() readdir('.'), 3);
show_call (@() nthargout(1:2, @readdir, 'missing'));
show_call (@() nthargout(1:2, @readdir, ''));
show_call (@() nthargout(1:2, @stat, ''));
show_call (@() rename('a.txt', 'd.txt'), 2);
show_call (@() rename('a.txt', 'e.txt'));
show_call (@() cellstr(ls()));
show_call (@() ls('*.m'));
show_call (@() lstat('d.txt').size);
show_call (@() lstat('.').modestr(1));
show_call (@() fieldnames(lstat('d.txt')));
show_call (@() nthargout(1:2, @lstat, 'missing'));
show_call (@() rmfield(what(), 'path'));
show_call (@() what('missing'));
show_call (@() copyfile('b.m', 'e.m', 'f'));
show_call (@() glob('*.m'));
chdir ('..');
