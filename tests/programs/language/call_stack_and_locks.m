1;
function names = get_stack_names ()
  names = {dbstack().name}(1);
end
function states = get_lock_states ()
  states = mislocked (); mlock (); states(2) = mislocked (); munlock (); states(3) = mislocked ();
end
disp (__LINE__); [~, name] = fileparts (__FILE__); disp (name)
show_call (@() get_stack_names());
show_call (@() get_lock_states());
show_call (@() mislocked('get_lock_states'));
show_call (@() class(localfunctions()));
