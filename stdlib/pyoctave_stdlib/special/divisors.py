"""Greatest common divisors and least common multiples."""

import math
from functools import reduce
from typing import Any, TypeGuard

lazy import numpy as np

from pyoctave.runtime.builtin import builtin
from pyoctave.values import operators
from pyoctave.values.conversion import (
    INTEGER_CLASSES,
    cast,
    count_elements,
    from_ndarray,
    get_class_name,
    get_shape,
    to_numeric_array,
)
from pyoctave.values.elementwise import align_shapes
from pyoctave.values.errors import OctaveError, warn
from pyoctave.values.predicates import is_array, is_char
from pyoctave.values.types import BuiltinResult, NDArray, Value
from pyoctave_stdlib.linear_algebra.operands import promote_to_common_class

FLINTMAX = {"double": 2**53, "single": 2**24}


def _is_integer_float(x: Value) -> TypeGuard[float]:
    return type(x) is float and x.is_integer()


def _parse_integer_operands(a: Value, b: Value) -> list[NDArray]:
    """Return `a` and `b` in the class of their result, broadcast to one shape."""
    names = get_class_name(a), get_class_name(b)
    if not (is_array(a) and is_array(b)) or is_char(a) or is_char(b):
        raise OctaveError(f"gcd: invalid class combination for gcd: {names[0]} and {names[1]}")
    x, y = align_shapes("gcd", to_numeric_array(a), to_numeric_array(b))
    if not any(name in INTEGER_CLASSES for name in names):
        x, y = promote_to_common_class(
            x, y
        )  # before the check, since a double may overflow a single
    for data in (x, y):
        if data.dtype.kind in "fc" and not (np.isfinite(data) & (data == data.round())).all():
            label = "complex parts" if data.dtype.kind == "c" else "values"
            raise OctaveError(f"gcd: all {label} must be integers")
    if integers := [name for name in names if name in INTEGER_CLASSES]:
        widest = max(integers, key=lambda name: np.iinfo(name).max)
        return list(np.broadcast_arrays(cast(x, widest), cast(y, widest)))
    return list(np.broadcast_arrays(x, y))


def _run_extended_euclid(a: Any, b: Any) -> tuple[Any, Any, Any]:
    """Return the divisor g, x and y with `g = a*x + b*y`, for integers or Gaussian integers."""
    old: Any
    new: Any
    if type(a) is complex:
        swapped = abs(a) < abs(b)
        old, new = ((b, 0, 1), (a, 1, 0)) if swapped else ((a, 1, 0), (b, 0, 1))
    else:
        old, new = (abs(int(a)), -1 if a < 0 else 1, 0), (abs(int(b)), 0, -1 if b < 0 else 1)
    while new[0]:
        if type(a) is complex:
            ratio = old[0] / new[0]
            quotient = complex(math.floor(ratio.real + 0.5), math.floor(ratio.imag + 0.5))
        else:
            quotient = old[0] // new[0]
        old, new = new, tuple(p - quotient * q for p, q in zip(old, new))
    return old


def _compute_bezout(a: Value, b: Value) -> list[Value]:
    x, y = _parse_integer_operands(a, b)
    rows = list(map(_run_extended_euclid, x.ravel().tolist(), y.ravel().tolist()))
    if x.dtype.kind in "iu":  # unsigned coefficients wrap around, and the divisor saturates
        class_max = np.iinfo(x.dtype).max
        wrapped = [(min(g, class_max), u % 2**64, v % 2**64) for g, u, v in rows]
        table = np.array(wrapped, "uint64").astype(x.dtype)
    else:
        table = np.array(rows, x.dtype)
    return [from_ndarray(part.reshape(x.shape).copy()) for part in table.reshape(-1, 3).T]


def _compute_gcd(a: Value, b: Value) -> Value:
    if _is_integer_float(a) and _is_integer_float(b):
        return float(math.gcd(int(a), int(b)))
    x, y = _parse_integer_operands(a, b)
    if x.dtype.kind == "c" or any((abs(data.astype(float)) >= 2**63).any() for data in (x, y)):
        return _compute_bezout(a, b)[0]
    return from_ndarray(
        cast(np.gcd(x.astype("int64"), y.astype("int64")), get_class_name(from_ndarray(x[:0])))
    )


@builtin
def gcd(a: Value, b: Value, *more: Value, nout: int) -> BuiltinResult:
    """g = gcd (a, b, ...), [g, u, v, ...] = gcd (a, b, ...)

    The greatest common divisor, element by element, and whole numbers with g = u.*a + v.*b + ...

    Example: [g, u, v] = gcd (12, 18)
    """
    if nout < 2:
        return reduce(_compute_gcd, more, _compute_gcd(a, b))
    divisor, *weights = _compute_bezout(a, b)
    for value in more:
        divisor, factor, weight = _compute_bezout(divisor, value)
        weights = [*(operators.times(earlier, factor) for earlier in weights), weight]
    return divisor, *weights


def _compute_lcm(a: Value, b: Value) -> Value:
    if _is_integer_float(a) and _is_integer_float(b) and abs(a * b) <= FLINTMAX["double"]:
        return a * (b / math.gcd(int(a), int(b))) if a and b else 0.0
    if get_shape(a) != get_shape(b) and count_elements(a) != 1 != count_elements(b):
        raise OctaveError("lcm: all args must be the same size or scalar")
    divisor = _compute_gcd(a, b)
    divisor = operators.plus(divisor, from_ndarray(to_numeric_array(divisor) == 0))
    result = operators.times(a, operators.rdivide(b, divisor))
    if (abs(to_numeric_array(result)) > FLINTMAX.get(get_class_name(result), math.inf)).any():
        warn("lcm: possible loss of precision", "Octave:lcm:large-output-float")
    elif (data := to_numeric_array(result)).dtype.kind in "iu" and (
        data == np.iinfo(data.dtype).max
    ).any():
        warn("lcm: result may have saturated at intmax", "Octave:lcm:large-output-integer")
    return result


@builtin
def lcm(a: Value, b: Value, *more: Value) -> BuiltinResult:
    """m = lcm (a, b, ...)

    The least common multiple, element by element.

    Example: lcm (4, [6 10])
    """
    return reduce(_compute_lcm, more, _compute_lcm(a, b))
