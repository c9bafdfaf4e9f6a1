show_call (@() disp(nargchk(1, 2, 0)), 0);
show_call (@() disp(nargchk(1, 2, 3, 'struct')), 0);
show_call (@() disp(nargoutchk(1, 2, 0)), 0);
show_call (@() disp(nargoutchk(1, 2, 3, 'struct')), 0);
show_call (@() isempty(nargoutchk(1, 2, 2)));
show_call (@() nargchk(1, 2, 1, 'struct'));
show_call (@() nargchk(2, 1, 1));
function [first, second] = get_pair ()
  nargoutchk (0, 1); first = 1; second = 2;
end
show_call (@() get_pair());
show_call (@() get_pair(), 2);
parser = inputParser (); parser.addParamValue ('size', 3); parser.parse ('size', 5); disp (parser.Results)
try, error ('course:topic', 'bad %d', 3); end
show_call (@() lasterror().message);
show_call (@() lasterror().identifier);
show_call (@() lasterror('reset'), 0);
show_call (@() lasterror().message);
try, print_usage (); catch failure, disp (failure.message); end
function require_argument (x)
  print_usage ();
end
try, require_argument (); catch failure, disp (failure.identifier); end
