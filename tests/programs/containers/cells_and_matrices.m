num2cell([1 2; 3 4], 1)
blocks = mat2cell([1 2 3; 4 5 6], [1 1], [2 1])
cell2mat(blocks)
cell2mat({'ab', 'c'})
cellslices(10:10:50, [1 4], [2 5])
try, cell2mat({1, 'a'}); catch err, disp(err.message), end
