s.a = 1; s.b = [1, 2]; s.c.d.e = 1; s.k = {1, 'a'; @sin, {@(t) t + 1}}; s.l = struct ('a', {1, 2})
disp (s.c), format compact; s, format
print_struct_array_contents (true); x = s.l
struct_levels_to_print (0); s
celldisp ({1, {'two', 3}}, 'c'), display (s), display (3)
