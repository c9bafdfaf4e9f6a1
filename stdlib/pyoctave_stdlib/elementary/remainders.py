"""Remainders of division."""

lazy import numpy as np

from pyoctave.runtime.builtin import builtin
from pyoctave.values import scalar_math
from pyoctave.values.conversion import (
    cast,
    from_ndarray,
    make_type_error,
    round_half_away,
    to_ndarray,
)
from pyoctave.values.elementwise import align_shapes, match_precision
from pyoctave.values.errors import OctaveError
from pyoctave.values.predicates import is_complex, is_numeric
from pyoctave.values.types import Array, BuiltinResult, NDArray, Value


def _compute_float_remainder(name: str, x: NDArray, y: NDArray) -> NDArray:
    """Return `scalar_math.mod` or `scalar_math.rem`, as `name` selects, for arrays."""
    quotient = x / y
    result = x - y * (np.floor(quotient) if name == "mod" else np.trunc(quotient))
    if (fractional := y != np.floor(y)).any():
        nearest = round_half_away(quotient)
        is_integer = np.abs((quotient - nearest) / nearest) < np.finfo(result.dtype).eps
        result[fractional & is_integer] = 0
    np.copysign(result, y if name == "mod" else x, out=result, where=x != y)
    return result if y.all() else np.where(y == 0, x if name == "mod" else np.nan, result)


def _compute_remainder(name: str, a: Value, b: Value) -> NDArray:
    for value in (a, b):
        if not is_numeric(value):
            raise make_type_error(name, value)
    if is_complex(a) or is_complex(b):
        raise OctaveError(f"{name}: not defined for complex numbers")
    x, y = to_ndarray(a), to_ndarray(b)
    integers = [z.dtype.name for z in (x, y) if z.dtype.kind in "iu"]
    if not integers:
        return _compute_float_remainder(name, *align_shapes(name, *match_precision(x, y)))
    if integers[0] != integers[-1]:
        raise OctaveError(f"{name}: cannot combine {integers[0]} and {integers[1]}")
    x, y = align_shapes(name, cast(x, integers[0]), cast(y, integers[0]))
    return np.where(y == 0, x, np.mod(x, y)) if name == "mod" else np.fmod(x, y)


@builtin
def mod(x: Value, y: Value) -> Value:
    """r = mod (x, y)

    The remainder of `x ./ y` with the sign of `y`. `mod (x, 0)` is `x`.

    Example: mod (-7, 3)
    """
    if type(y) is float:
        if type(x) is float:
            return scalar_math.mod(x, y)
        if isinstance(x, Array) and x.data.dtype.char == "d" and y > 0 and y.is_integer():
            # Fast path: a positive integer `y` needs no corrections, and one buffer is reused.
            work = x.data / y
            np.floor(work, work)
            work *= y
            return Array(np.absolute(np.subtract(x.data, work, work), work))
    return from_ndarray(_compute_remainder("mod", x, y))


@builtin("rem", "fmod")
def rem(x: Value, y: Value) -> BuiltinResult:
    """r = rem (x, y)

    The remainder of `x ./ y` with the sign of `x`. `fmod` is its old name.

    Example: rem (-7, 3)
    """
    if type(x) is float and type(y) is float:
        return scalar_math.rem(x, y)
    return from_ndarray(_compute_remainder("rem", x, y))
