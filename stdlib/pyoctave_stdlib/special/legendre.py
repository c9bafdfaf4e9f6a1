"""Associated Legendre functions."""

lazy import numpy as np

from pyoctave.runtime.arguments import parse_keyword_arg, parse_real_arg
from pyoctave.runtime.builtin import builtin
from pyoctave.values.conversion import to_double_array
from pyoctave.values.errors import OctaveError, warn
from pyoctave.values.predicates import is_complex, is_real_scalar, is_vector
from pyoctave.values.types import BuiltinResult, NDArray, Value, check_element_count


def _compute_all_orders(degree: int, x: NDArray, scaling: str) -> NDArray:
    """Return a row for each order m, from degree m up to `degree` by the three-term recurrence."""
    orders = np.arange(degree + 1.0)[:, None]
    steps = (2 * orders - 1) * np.sqrt(1 - x * x)
    if scaling == "unnorm":
        steps = -steps
    else:  # scaling as the product is built keeps it from overflowing
        steps /= np.sqrt((degree + orders) * (degree - orders + 1))
    steps[0] = 1
    current = steps.cumprod(0)
    previous = np.zeros_like(current)
    for rise in range(1, degree + 1):
        open_rows = slice(degree + 1 - rise)
        m, now = orders[open_rows], current[open_rows].copy()
        n = m + rise
        current[open_rows] = ((2 * n - 1) * x * now - (n + m - 1) * previous[open_rows]) / rise
        previous[open_rows] = now
    if scaling == "sch":
        current[1:] *= 2**0.5
    return current * (degree + 0.5) ** 0.5 if scaling == "norm" else current


@builtin
def legendre(n: Value, x: Value, normalization: Value = "unnorm") -> BuiltinResult:
    """P = legendre (n, x), legendre (n, x, "sch"), legendre (n, x, "norm")

    The associated Legendre functions of degree n, with a row for each order from 0 to n. "sch"
    gives Schmidt's semi-normalised functions, and "norm" the fully normalised ones.

    Example: legendre (2, [0 0.5])
    """
    is_valid = is_real_scalar(n)
    degree = parse_real_arg(n, "legendre: N") if is_valid else -1.0
    if degree < 0 or not degree.is_integer():
        raise OctaveError("legendre: N must be a real non-negative integer")
    if is_complex(x) or (abs(points := to_double_array(x)) > 1).any():
        raise OctaveError("legendre: X must be real-valued vector in the range -1 <= X <= 1")
    scaling = parse_keyword_arg(normalization)
    if scaling not in ("unnorm", "norm", "sch"):
        raise OctaveError('legendre: NORMALIZATION option must be "unnorm", "norm", or "sch"')
    check_element_count((int(degree) + 1, int(degree) + 1, points.size + 1))
    table = _compute_all_orders(int(degree), points.ravel("F"), scaling)
    if np.isinf(table).any():
        warn("legendre: overflow - results may be unstable for high orders")
    return table if is_vector(x) else table.reshape((len(table), *points.shape), order="F")
