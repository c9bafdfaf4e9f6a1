warning ('off', 'all');
x = double (['a', 300, -1.5]), x = ['ab'; 'c'], x = [zeros(1, 0); 1], x = [{1}, zeros(2, 0)]
x = fieldnames ([struct('q', {}, 'p', {}), struct('p', 1, 'q', 2)])
try, [[1, 2], ones(1, 2, 2)]
catch err, disp (err.message); end
try, [struct('p', 1), 1]
catch err, disp (err.message); end
try, [struct('p', 1), {1}]
catch err, disp (err.message); end
try, [struct('p', 1), struct('q', 1)]
catch err, disp (err.message); end
try, [int8(1), 2i]
catch err, disp (err.message); end
try, [@sin, @cos]
catch err, disp (err.message); end
try, horzcat (1, [1; 2])
catch err, disp (err.message); end
x = [char(zeros(2, 0)); 'a']
