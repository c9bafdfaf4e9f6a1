"""Least squares with nonnegative unknowns."""

lazy import numpy as np

from pyoctave.runtime.arguments import parse_numeric_array_arg
from pyoctave.runtime.builtin import builtin, make_usage_error
from pyoctave.values.errors import OctaveError, make_nonconformant_error, warn
from pyoctave.values.types import EPSILON, BuiltinResult, Struct, Value
from pyoctave_stdlib.solvers.callbacks import broadcast_vector_arg, make_struct, to_column
from pyoctave_stdlib.solvers.options import SolverOptions, make_default_options


@builtin
def lsqnonneg(
    c: Value, d: Value | None = None, x0: Value | None = None, options: Value | None = None
) -> BuiltinResult:
    """[x, resnorm, residual, info, output, lambda] = lsqnonneg (c, d, x0, options)

    The X with no negative element that makes norm (c * x - d) least, by Lawson and Hanson's method.

    Example: x = lsqnonneg ([1 2; 3 4; 5 7], [1; 2; 2])
    """
    if d is None:
        if c == "defaults":
            return make_default_options("lsqnonneg")
        raise make_usage_error("lsqnonneg")
    if isinstance(x0, Struct):
        x0, options = None, x0
    matrix, target = (
        parse_numeric_array_arg(value, "lsqnonneg").real.astype(float) for value in (c, d)
    )
    if matrix.ndim > 2 or target.shape != (len(matrix), 1):
        raise make_nonconformant_error("lsqnonneg", matrix.shape, target.shape)
    if not (np.isfinite(matrix).all() and np.isfinite(target).all()):
        raise OctaveError("lsqnonneg: C and D must not contain Inf or NaN")
    target, limit = target.ravel(), SolverOptions("lsqnonneg", options).get_number("MaxIter")
    x = np.maximum(broadcast_vector_arg("lsqnonneg: X0", x0, matrix.shape[1], 0), 0)
    free, iteration_count = x > 0, 1
    noise = (
        10 * EPSILON * np.linalg.norm(matrix, 1) * max(matrix.shape) * abs(target).max(initial=0)
    )
    while iteration_count < limit:
        iteration_count += 1
        trial = np.zeros(x.size)
        free_columns = matrix[:, free]
        solution = np.linalg.lstsq(free_columns, target)[0]
        trial[free] = solution
        if (trial < 0).any():
            step_fractions = np.where(trial < 0, x / (x - trial), np.inf)
            x += step_fractions.min() * (trial - x)
            free[step_fractions.argmin()], x[step_fractions.argmin()] = False, 0
            continue
        x, gradient = trial, np.where(free, 0, matrix.T @ (target - matrix @ trial))
        if not (gradient > noise).any():
            break
        if (gradient == gradient.max()).sum() > 1:
            message = "a non-unique solution may be returned due to equal gradients"
            warn(message, "lsqnonneg:nonunique")
        free[gradient.argmax()] = True
    residual, output = (
        target - matrix @ x,
        make_struct(algorithm="nnls", iterations=iteration_count),
    )
    multipliers = to_column(np.where(free, 0, matrix.T @ residual))
    return (
        to_column(x),
        residual @ residual,
        to_column(residual),
        iteration_count * (iteration_count < limit),
        output,
        multipliers,
    )
