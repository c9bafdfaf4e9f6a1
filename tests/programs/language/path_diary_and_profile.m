mkdir ('tree/branch'); mkdir ('tree/private'); mkdir ('tree/@class'); addpath ('tree');
show_call (@() strrep(strsplit(genpath('tree'), pathsep()), filesep(), '/'));
show_call (@() genpath('missing'));
show_call (@() any(endsWith(strsplit(path(), pathsep()), 'tree')));
show_call (@() rehash(), 0);
show_call (@() ischar(restoredefaultpath()));
show_call (@() any(endsWith(strsplit(path(), pathsep()), 'tree')));
diary log.txt
disp ('logged')
diary off
show_call (@() fileread('log.txt'));
show_call (@() diary(), 2);
show_call (@() profile('status'));
show_call (@() profile('on'), 0);
show_call (@() profile('status'));
show_call (@() profile('off'), 0);
show_call (@() profile('clear'), 0);
show_call (@() profile('fly'), 0);
show_call (@() profshow(profile('info'), 1), 0);
show_call (@() pause(0), 0);
show_call (@() pause('query'));
show_call (@() atexit('never_called'), 0);
show_call (@() atexit('never_called', false));
show_call (@() atexit('never_called', false));
