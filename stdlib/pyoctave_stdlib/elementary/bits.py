"""Bitwise operations on integers."""

import operator
from collections.abc import Callable
from typing import Any

lazy import numpy as np

from pyoctave.runtime.arguments import is_integer_scalar, parse_count_arg, parse_numeric_array_arg
from pyoctave.runtime.builtin import builtin, declare
from pyoctave.values.conversion import (
    INTEGER_CLASSES,
    cast,
    get_class_name,
    get_shape,
    saturate,
    to_double_array,
    to_logical,
    to_ndarray,
)
from pyoctave.values.errors import OctaveError
from pyoctave.values.predicates import is_array, is_char, is_numeric
from pyoctave.values.types import BuiltinResult, NDArray, Value

_MANTISSA_BITS = {"double": 53, "single": 24}


def _get_bit_width(name: str, x: Value) -> int:
    """Return the number of bits of the class of `x`, or of its mantissa."""
    if not is_numeric(x):
        raise OctaveError(f"{name}: invalid class {get_class_name(x)}")
    return _MANTISSA_BITS.get(get_class_name(x)) or 8 * to_ndarray(x).itemsize


def _check_sizes(reason: str, *values: Value) -> None:
    if len(set(map(get_shape, values)) - {(1, 1)}) > 1:
        raise OctaveError(reason)


def _to_integer_array(x: Value, class_name: str) -> NDArray:
    return cast(to_ndarray(x), class_name if class_name in INTEGER_CLASSES else "uint64")


def _fits_uint64(x: float) -> bool:
    return 0 <= x < 2.0**64 and x.is_integer()


def _declare_bitwise(name: str, operation: Callable[[Any, Any], Any], summary: str) -> None:
    def apply_bitwise(x: Value, y: Value) -> BuiltinResult:
        if type(x) is float and type(y) is float and _fits_uint64(x) and _fits_uint64(y):
            return float(operation(int(x), int(y)))
        if not (is_array(x) and is_array(y)) or is_char(x) or is_char(y):
            raise OctaveError(f"{name}: invalid operand type")
        class_names = {get_class_name(x), get_class_name(y)}
        if len(class_names.intersection(INTEGER_CLASSES)) > 1:
            raise OctaveError(f"{name}: must have matching operand types")
        _check_sizes(f"{name}: size of X and Y must match, or one operand must be a scalar", x, y)
        class_name = next(
            k for k in (*INTEGER_CLASSES, "single", "double", "logical") if k in class_names
        )
        return cast(
            operation(_to_integer_array(x, class_name), _to_integer_array(y, class_name)),
            class_name,
        )

    doc = f"The bits that are set in {summary}, for whole numbers."
    declare(name, apply_bitwise, f"z = {name} (x, y)\n\n{doc}\n\nExample: {name} (12, 10)")


_declare_bitwise("bitand", operator.and_, "both `x` and `y`")
_declare_bitwise("bitor", operator.or_, "`x` or `y`")
_declare_bitwise("bitxor", operator.xor, "just one of `x` and `y`")


def _make_low_bit_mask(count: int, dtype: Any) -> NDArray:
    return np.array(2 ** max(count, 0) - 1, "uint64").astype(dtype)


@builtin
def bitshift(x: Value, shift: Value, kept_bit_count: Value | None = None) -> BuiltinResult:
    """y = bitshift (x, k), bitshift (x, k, n)

    The bits of `x` moved `k` places to the left, or to the right if `k` is negative. With `n`,
    only the lowest `n` bits are kept.

    Example: bitshift (5, [1, -1])
    """
    if type(x) is float and type(shift) is float and kept_bit_count is None:
        is_small_shift = abs(shift) < 64 and shift.is_integer()
        if is_small_shift and 0 <= x < 2**53:
            return int(x) * 2.0**shift // 1 % 2.0**53
    if not is_numeric(x):
        raise OctaveError(f"bitshift: not defined for {get_class_name(x)} objects")
    if not is_array(shift) or ((steps := to_double_array(shift)) != np.round(steps)).any():
        raise OctaveError("bitshift: K must be a scalar or array of integers")
    if kept_bit_count is not None and not is_integer_scalar(kept_bit_count):
        raise OctaveError("bitshift: N must be a scalar integer")
    _check_sizes("bitshift: size of A and N must match, or one operand must be a scalar", x, shift)
    data, width = to_ndarray(x).real, _get_bit_width("bitshift", x)
    bits = saturate(np.trunc(np.abs(data)), "uint64") if data.dtype.kind == "f" else data
    distance = np.abs(steps).clip(0, 64).astype(bits.dtype)
    left_shifted, right_shifted = bits << distance, bits >> distance
    shifted = np.where(steps > 0, left_shifted, right_shifted)
    mask = _make_low_bit_mask(
        width if kept_bit_count is None else min(width, parse_count_arg(kept_bit_count)), bits.dtype
    )
    if bits.dtype.kind == "i":
        mask = mask | np.iinfo(bits.dtype).min
    result = (shifted & mask).astype(data.dtype)
    return np.where(data < 0, -result, result) if data.dtype.kind == "f" else result


@builtin
def bitcmp(x: Value, kept_bit_count: Value | None = None) -> BuiltinResult:
    """y = bitcmp (x), bitcmp (x, n)

    `x` with every bit flipped, or only its lowest `n` bits, flipped.

    Example: bitcmp (uint8 (5))
    """
    width = _get_bit_width("bitcmp", x)
    bits = _to_integer_array(x, get_class_name(x))
    mask = _make_low_bit_mask(
        width if kept_bit_count is None else min(width, parse_count_arg(kept_bit_count)), bits.dtype
    )
    return cast(~bits & mask, get_class_name(x))


def _make_bit_mask(name: str, n: Value, width: int, dtype: Any) -> NDArray:
    bit_numbers = parse_numeric_array_arg(n, name)
    if bit_numbers.dtype.kind == "c" or not ((bit_numbers >= 1) & (bit_numbers <= width)).all():
        raise OctaveError(f"{name}: N must be in the range [1,{width}]")
    return np.ones(1, dtype) << (bit_numbers - 1).astype(dtype)


@builtin
def bitget(x: Value, n: Value) -> BuiltinResult:
    """b = bitget (x, n)

    Whether bit `n` of `x` is set. The lowest bit is bit 1.

    Example: bitget (5, 3:-1:1)
    """
    width = _get_bit_width("bitget", x)
    _check_sizes("bitand: size of X and Y must match, or one operand must be a scalar", x, n)
    bits = _to_integer_array(x, get_class_name(x))
    return bits & _make_bit_mask("bitget", n, width, bits.dtype) != 0


@builtin
def bitset(x: Value, n: Value, value: Value = True) -> BuiltinResult:
    """y = bitset (x, n), bitset (x, n, value)

    `x` with bit `n` set, or cleared where `value` is 0. The lowest bit is bit 1.

    Example: bitset (8, 1)
    """
    width = _get_bit_width("bitset", x)
    if (to_ndarray(x) < 0).any():
        raise OctaveError("bitset: A must be >= 0")
    _check_sizes("bitset: A, N, and VAL must be the same size or scalar", x, n, value)
    bits = _to_integer_array(x, get_class_name(x))
    bit = _make_bit_mask("bitset", n, width - (bits.dtype.kind == "i"), bits.dtype)
    return cast(np.where(to_logical(to_ndarray(value)), bits | bit, bits & ~bit), get_class_name(x))
