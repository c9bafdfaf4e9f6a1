"""Roots, powers and logarithms that stay real, or else fail."""

import math

lazy import numpy as np

from pyoctave.runtime.arguments import parse_float_array_arg, parse_real_arg
from pyoctave.runtime.builtin import builtin
from pyoctave.values import operators
from pyoctave.values.errors import OctaveError
from pyoctave.values.predicates import is_char, is_complex, is_real_scalar
from pyoctave.values.types import BuiltinResult, NDArray, Value


def _parse_nonnegative_arg(x: Value, function_name: str) -> NDArray:
    if is_char(x):
        raise OctaveError(f"{function_name.removeprefix('real')}: argument must be numeric")
    data = parse_float_array_arg(x, function_name)
    if is_complex(x) or (data < 0).any():
        raise OctaveError(f"{function_name}: produced complex result")
    return data


@builtin
def reallog(x: Value) -> BuiltinResult:
    """y = reallog (x)

    The natural logarithm, with an error where it would be complex.

    Example: reallog ([1 10])
    """
    return np.log(_parse_nonnegative_arg(x, "reallog"))


@builtin
def realsqrt(x: Value) -> BuiltinResult:
    """y = realsqrt (x)

    The square root, with an error where it would be complex.

    Example: realsqrt ([4 9])
    """
    return np.sqrt(_parse_nonnegative_arg(x, "realsqrt"))


@builtin
def realpow(x: Value, y: Value) -> BuiltinResult:
    """z = realpow (x, y)

    x .^ y, with an error where it would be complex.

    Example: realpow ([2 3], 2)
    """
    if is_complex(result := operators.power(x, y)):
        raise OctaveError("realpow: produced complex result")
    return result


def _refine_root[Number: (float, NDArray)](root: Number, x: Number, n: float) -> Number:
    """Return `root` after one step of Newton's method, which makes integer roots exact."""
    return ((n - 1) * root + x / root ** (n - 1)) / n


def _compute_real_root(x: NDArray, n: float) -> NDArray:
    if n < 0:
        return 1 / _compute_real_root(x, -n)
    if n == 3:
        return np.cbrt(x)
    if n % 2 != 1 and (x < 0).any():
        raise OctaveError("nthroot: N must be an odd integer if X contains negative values")
    root = np.sign(x) * abs(x) ** (1 / n)
    if not n.is_integer():
        return root
    refined = _refine_root(root, x, n)
    return np.where(np.isfinite(refined), refined, root)


@builtin
def nthroot(x: Value, n: Value) -> BuiltinResult:
    """y = nthroot (x, n)

    The real n-th root. For a negative x, n must be odd, and the root is negative.

    Example: nthroot (-32, 5)
    """
    if type(x) is float and type(n) is float and 1e-300 < x < 1e300 and n >= 1 and n.is_integer():
        return math.cbrt(x) if n == 3 else _refine_root(x ** (1 / n), x, n)
    if is_complex(x):
        raise OctaveError("nthroot: X must not contain complex values")
    if not is_real_scalar(n) or not parse_real_arg(n, "nthroot: N"):
        raise OctaveError("nthroot: N must be a real nonzero scalar")
    return _compute_real_root(parse_float_array_arg(x, "nthroot"), parse_real_arg(n, "nthroot: N"))
