1;
function n = count_calls ()
  persistent calls = 0;
  n = ++calls;
end
function set_shared (value)
  global shared
  shared = value;
end
function guarded ()
  guard = onCleanup (@() disp ("cleaned up"));
  error ("failed");
end
count_calls (); n = count_calls ()
global shared
set_shared (5); shared
clear shared; exist ("shared")
global shared; shared
clear -global shared; global shared; shared
try, guarded (); catch err, disp (err.message), end
clear
alpha = 1; alps = [1 2; 3 4]; beta_ = "text";
who
whos al*
clearvars al* -except alps
who
