x = 1:30, x = (1:9) / 7, x = (1:7) * (1000.5 + 1i)
split_long_rows (false); x = (1:9) / 7
split_long_rows (true); terminal_size ([24, 30]); x = [1:10]
