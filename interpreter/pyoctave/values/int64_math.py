"""Exact arithmetic and comparison for `int64` and `uint64`, whose values a double cannot hold.

`long double` is no help: it has 8 bytes on Windows and on Apple silicon. Elements are computed in
double precision where that is exact, and otherwise as Python integers.
"""

import math
from collections.abc import Callable
from typing import Any

lazy import numpy as np

from pyoctave.values.conversion import saturate
from pyoctave.values.types import NDArray

type Number = int | float

# Below this magnitude, a sum, product or rounded quotient of integers is exact as a double.
_EXACT_LIMIT = 2.0**52
# Octave multiplies by this many leading bits of a double's mantissa.
_MANTISSA_BITS = 52


def _divide_rounded(numerator: int, denominator: int) -> int:
    """Return the nearest integer to the quotient, with halves rounded away from zero."""
    magnitude = (2 * abs(numerator) + abs(denominator)) // (2 * abs(denominator))
    return magnitude if (numerator < 0) == (denominator < 0) else -magnitude


def _round_finite(number: Number) -> Number:
    is_rounded = type(number) is int or not math.isfinite(number)
    return number if is_rounded else _divide_rounded(*number.as_integer_ratio())


def _round_addend(number: Number) -> Number:
    return 0 if number != number else _round_finite(number)


def _is_integer(number: Number) -> bool:
    return number.is_integer() and abs(number) <= 2**64


def _multiply(a: Number, b: Number) -> Number:
    integer, factor = (a, b) if type(a) is int else (b, a)
    if _is_integer(factor):
        return integer * int(factor)
    if not abs(factor) < 2**64:
        return integer * factor
    mantissa, exponent = math.frexp(factor)
    product = int(integer) * int(math.ldexp(mantissa, _MANTISSA_BITS))
    return _divide_rounded(product, 2 ** (_MANTISSA_BITS - exponent))


def _divide(a: Number, b: Number) -> Number:
    if not b:
        return a * math.inf
    if type(a) is float:
        return a / b
    return _divide_rounded(int(a), int(b)) if _is_integer(b) else _multiply(a, 1 / b)


def _exponentiate(base: Number, exponent: Number) -> Number:
    if type(base) is type(exponent) is int and exponent < 0:
        return base ** (-exponent % 2) if abs(base) == 1 else 0
    is_exact = type(exponent) is int or (0 <= exponent < 64 and exponent.is_integer())
    if type(base) is int and is_exact:
        # A larger exponent of the same parity saturates in the same way.
        return base ** int(min(exponent, 64 + exponent % 2))
    return np.power(float(base), float(exponent)).item()


_SCALAR_OPERATIONS: dict[str, Callable[[Number, Number], Number]] = {
    "+": lambda a, b: _round_addend(a) + _round_addend(b),
    "-": lambda a, b: _round_addend(a) - _round_addend(b),
    "*": _multiply,
    "/": _divide,
    "^": _exponentiate,
}


def _is_exact_as_double(data: NDArray) -> NDArray:
    return (np.abs(data) < _EXACT_LIMIT) & (data == np.trunc(data))


def compute_int64(
    symbol: str, function: Callable[..., NDArray], x: NDArray, y: NDArray, dtype: Any
) -> NDArray:
    """Return `x symbol y` as `dtype`. `function` is the same operation on double arrays."""
    operation, limits = _SCALAR_OPERATIONS[symbol[-1]], np.iinfo(dtype)
    low, high = limits.min, limits.max

    def compute_element(a: Number, b: Number) -> Number:
        result = _round_finite(operation(a, b))
        return min(max(result, low), high) if result == result else 0

    if x.size == y.size == 1:
        return np.array(compute_element(x.item(), y.item()), dtype, ndmin=2)
    x_double, y_double = x.astype(float), y.astype(float)
    estimate = function(x_double, y_double)
    is_exact = _is_exact_as_double(x_double) & _is_exact_as_double(y_double)
    is_exact &= (np.abs(estimate) < _EXACT_LIMIT) & (y_double > 0 if symbol[-1] in "/^" else True)
    result = saturate(estimate, dtype)
    remaining = (np.broadcast_to(data, result.shape)[~is_exact].tolist() for data in (x, y))
    result[~is_exact] = np.fromiter(map(compute_element, *remaining), dtype)
    return result


def compare_int64(function: Callable[..., NDArray], x: NDArray, y: NDArray) -> NDArray:
    """Apply the comparison `function` to a 64-bit integer array and a floating-point one."""
    x_double, y_double = x.astype(float), y.astype(float)
    result = function(x_double, y_double)
    # Rounding to double preserves order, so only a tie between large values can be wrong.
    is_tie = (x_double == y_double) & (np.abs(x_double) >= _EXACT_LIMIT)
    if is_tie.any():
        operands = (np.broadcast_to(data, result.shape)[is_tie].astype(object) for data in (x, y))
        result[is_tie] = function(*operands)
    return result


def negate_saturating(data: NDArray) -> NDArray:
    """Return `-data` for an array of any integer class."""
    limits = np.iinfo(data.dtype)
    return np.zeros_like(data) if limits.min == 0 else -np.maximum(data, -limits.max)
