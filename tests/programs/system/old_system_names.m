% differs: Octave 2.1 names from dialect.md. tmpnam is tempname, error_text is lasterr, and usage raises "usage: ...".
name = tmpnam ('.', 'ab');
printf ("%d %d %d\n", strncmp (name, ['.' filesep 'ab'], 4), exist (name), strcmp (name, tmpnam ('.', 'ab')));
try, usage ("area (%s)", "radius"); catch failure, disp (failure.message), end
disp (error_text ())
% The tests use a virtual clock, which only a sleep advances.
timer = tic (); sleep (2); disp (toc (timer))
timer = tic (); usleep (3e6); disp (toc (timer))
