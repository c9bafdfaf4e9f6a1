"""`qp`: its arguments and results."""

from math import inf

lazy import numpy as np

from pyoctave.runtime.arguments import parse_numeric_array_arg
from pyoctave.runtime.builtin import builtin, make_usage_error
from pyoctave.values.conversion import count_elements, to_double_array
from pyoctave.values.errors import OctaveError
from pyoctave.values.types import EPSILON, BuiltinResult, Struct, Value
from pyoctave_stdlib.solvers.active_set import Constraints, Status, solve_quadratic_program
from pyoctave_stdlib.solvers.callbacks import (
    broadcast_vector_arg,
    make_struct,
    parse_real_matrix_arg,
    to_column,
)
from pyoctave_stdlib.solvers.options import SolverOptions, make_default_options


def _parse_constraints(args: list[Value | None], size: int) -> Constraints:
    """Return the rows in the order of LAMBDA: equalities, then each lower and upper bound."""
    a, b, lb, ub, a_lb, a_in, a_ub = args
    equalities, general = (
        parse_real_matrix_arg("qp: A", a, size),
        parse_real_matrix_arg("qp: A_IN", a_in, size),
    )
    rows = np.vstack([np.eye(size), general])
    lower = np.append(
        broadcast_vector_arg("qp: LB", lb, size, -inf),
        broadcast_vector_arg("qp: A_LB", a_lb, len(general), -inf),
    )
    upper = np.append(
        broadcast_vector_arg("qp: UB", ub, size, inf),
        broadcast_vector_arg("qp: A_UB", a_ub, len(general), inf),
    )
    is_fixed = lower == upper
    bounds = np.column_stack([lower, -upper])[~is_fixed].ravel()
    inequalities = np.hstack([rows, -rows])[~is_fixed].reshape(-1, size)
    right_side = broadcast_vector_arg("qp: B", b, len(equalities), 0)
    return Constraints(
        np.vstack([equalities, rows[is_fixed], inequalities[bounds != -inf]]),
        np.concatenate([right_side, lower[is_fixed], bounds[bounds != -inf]]),
        len(equalities) + int(is_fixed.sum()),
    )


@builtin
def qp(x0: Value, h: Value | None = None, *args: Value) -> BuiltinResult:
    """[x, obj, info, lambda] = qp (x0, H, q, A, b, lb, ub, A_lb, A_in, A_ub), qp (..., options)

    Minimizes x' * H * x / 2 + x' * q where A * x = b, LB <= x <= UB and A_LB <= A_in * x <= A_UB.
    Any argument but H may be empty. INFO.info is 0 for a global minimum, 1 for a local one, 2 if
    the problem is unbounded, 3 at the option "MaxIter", and 6 if no point satisfies the constraints
    to within the option "TolX".

    Example: x = qp ([0; 0], eye (2), [1; 1], [1 1], 1)
    """
    if h is None and x0 == "defaults":
        return make_default_options("qp")
    options = args[-1] if args and isinstance(args[-1], Struct) else None
    args = args[: len(args) - (options is not None)]
    if h is None or len(args) not in (0, 1, 3, 5, 8):
        raise make_usage_error("qp")
    q, *constraint_args = (*args, *[None] * 8)[:8]
    size, settings = len(parse_numeric_array_arg(h, "qp")), SolverOptions("qp", options)
    if not count_elements(h) or to_double_array(h).shape != (size, size):
        raise OctaveError("qp: quadratic penalty matrix must be square")
    hessian, linear = (
        parse_real_matrix_arg("qp: H", h, size),
        broadcast_vector_arg("qp: Q", q, size, 0),
    )
    hessian, start = (hessian + hessian.T) / 2, broadcast_vector_arg("qp: X0", x0, size, 0)
    constraints = _parse_constraints(constraint_args, size)
    if not all(np.isfinite(part).all() for part in (hessian, linear, start, *constraints[:2])):
        raise OctaveError("qp: X0, H, Q and the constraints must not contain Inf or NaN")
    # Unless it is given, the limit grows with the problem: 200 iterations would fail on large ones.
    limit = settings.get_number("MaxIter") if settings.is_set("MaxIter") else None
    x, multipliers, status, iteration_count = solve_quadratic_program(
        hessian, linear, constraints, start, limit, settings.get_number("TolX")
    )
    if status == Status.GLOBAL_MINIMUM:
        curvatures = np.linalg.eigvalsh(hessian)
        if curvatures[0] < -100 * size * EPSILON * abs(curvatures[-1]):
            status = Status.LOCAL_MINIMUM
    has_multipliers = status not in (Status.UNBOUNDED, Status.INFEASIBLE)
    return (
        to_column(x),
        0.5 * x @ hessian @ x + linear @ x,
        make_struct(solveiter=iteration_count, info=int(status)),
        to_column(multipliers) if has_multipliers else np.empty((0, 0)),
    )
