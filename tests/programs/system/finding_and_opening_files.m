marks = [7 9];
save marks.mat marks
clear marks
found = open ("marks.mat")
open ("marks.mat");
marks
strcmp (file_in_path (".", {"none.mat", "marks.mat"}), fullfile (pwd, "marks.mat"))
file_in_path (".", "none.mat", "all")
isempty (file_in_loadpath ("none.mat"))
try, open ("none.mat"), catch err, disp (err.message), end
try, import shapes.area, catch err, disp (err.message), end
[height(marks), width(marks), usejava("jvm"), isjava(marks), double(evalc ("beep"))]
mkdir lab; addpath lab
[strcmp(dir_in_loadpath ("lab"), fullfile (pwd, "lab")), isempty(dir_in_loadpath ("ab"))]
is_same_file ("lab", {"./lab", "."; "none", fullfile(pwd, "lab")})
cellfun (@is_rooted_relative_filename, {"./a", "..", ".a", "a"})
