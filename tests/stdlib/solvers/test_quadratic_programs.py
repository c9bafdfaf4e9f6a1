"""The active-set solver's status is certified by optimality conditions or a linear program."""

import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.optimize import linprog

from pyoctave_stdlib.solvers.active_set import Constraints, Status, solve_quadratic_program


@settings(max_examples=150)
@given(st.integers(0, 2**32))
def test_status_is_certified_on_degenerate_convex_programs(seed):
    random = np.random.default_rng(seed)
    size, row_count, rank = random.integers([1, 2, 0], [7, 12, 7])
    count = random.integers(3)
    factor, matrix = (random.integers(-2, 3, (rows, size)) * 1.0 for rows in (rank, row_count))
    linear, bounds = random.integers(-3, 4, size) * 1.0, random.integers(-3, 2, row_count) * 1.0
    hessian, constraints = factor.T @ factor, Constraints(matrix, bounds, count)

    with np.errstate(all="ignore"):
        x, multipliers, status, _ = solve_quadratic_program(
            hessian, linear, constraints, np.zeros(size)
        )

    rows = -matrix[count:], -bounds[count:], matrix[:count], bounds[:count]
    assert linprog(np.zeros(size), *rows, (None, None)).success == (status != Status.INFEASIBLE)
    if status == Status.UNBOUNDED:
        flat = np.vstack([matrix[:count], factor])
        assert linprog(linear, rows[0], 0 * rows[1], flat, np.zeros(len(flat)), (-1, 1)).fun < 0
    elif status != Status.INFEASIBLE:
        assert status == Status.GLOBAL_MINIMUM
        assert np.allclose(hessian @ x + linear, multipliers @ matrix, atol=1e-7)
        assert (constraints.compute_violations(x) < 1e-9).all()
        assert (multipliers[count:] >= 0).all()
        assert np.allclose(multipliers * (matrix @ x - bounds), 0, atol=1e-7)
