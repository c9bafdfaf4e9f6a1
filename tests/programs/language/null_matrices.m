x = [];
[isnull([]), isnull(""), isnull(''), isnull(x), isnull({}), isnull(zeros (0, 3)), isnull(1)]
[is_dq_string("a"), is_dq_string('a'), is_sq_string("a"), is_sq_string('a'), is_sq_string(1)]
