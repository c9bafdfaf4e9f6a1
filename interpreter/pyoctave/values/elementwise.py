"""Element-wise operations on arrays: broadcasting and the class of the result."""

from collections.abc import Callable
from itertools import zip_longest
from operator import mul
from typing import Any

lazy import numpy as np

from pyoctave.values.complex_math import divide, multiply
from pyoctave.values.conversion import (
    INTEGER_CLASSES,
    from_ndarray,
    get_class_name,
    get_type_name,
    saturate,
    to_logical,
    to_ndarray,
    to_numeric_array,
)
from pyoctave.values.dispatch import (
    BINARY_FUNCTIONS,
    UNARY_FUNCTIONS,
    call_operator_method,
    find_dominant_class,
)
from pyoctave.values.errors import OctaveError, make_nonconformant_error
from pyoctave.values.predicates import is_array, is_complex
from pyoctave.values.types import FunctionHandle, NDArray, Value, check_element_count
lazy from pyoctave.values.int64_math import compare_int64, compute_int64

_INTEGER_CLASS_SET = frozenset(INTEGER_CLASSES)
_ERROR_LABELS = {
    ".*": "product",
    "./": "quotient",
    "==": "mx_el_eq",
    "!=": "mx_el_ne",
    "<": "mx_el_lt",
    "<=": "mx_el_le",
    ">": "mx_el_gt",
    ">=": "mx_el_ge",
    "&": "mx_el_and",
    "|": "mx_el_or",
}


def _promote_for_error_message(value: Value) -> Value:
    """Return an array `value` as numeric, which is the type that Octave's operator errors name."""
    return from_ndarray(to_numeric_array(value), narrow=False) if is_array(value) else value


def dispatch_operator(symbol: str, *operands: Value) -> Value:
    """Call the overload of the operator `symbol`, or raise an error if no operand is an object."""
    if octave_class := find_dominant_class(operands):
        name = (UNARY_FUNCTIONS if len(operands) == 1 else BINARY_FUNCTIONS)[symbol]
        return call_operator_method(octave_class, name, *operands)
    names = [f"'{get_type_name(_promote_for_error_message(operand))}'" for operand in operands]
    if len(names) == 1:
        raise OctaveError(f"unary operator '{symbol}' not implemented for {names[0]} operands")
    note = "to use what a cell holds, index it with {} rather than ()" * ("'cell'" in names)
    message = f"binary operator '{symbol}' not implemented for {' by '.join(names)} operations"
    raise OctaveError(message, note=note)


def align_shapes(label: str, x: NDArray, y: NDArray) -> tuple[NDArray, NDArray]:
    """Return `x` and `y` padded with trailing dimensions, since NumPy would add leading ones."""
    if x.shape == y.shape:
        return x, y
    pairs = list(zip_longest(x.shape, y.shape, fillvalue=1))
    if any(m != n and m != 1 and n != 1 for m, n in pairs):
        raise make_nonconformant_error(label, x.shape, y.shape)
    check_element_count([n if m == 1 else m for m, n in pairs])
    if x.ndim == y.ndim:
        return x, y
    x_shape, y_shape = zip(*pairs)
    return x.reshape(x_shape), y.reshape(y_shape)


def _align_operands(symbol: str, x: NDArray, y: NDArray) -> tuple[NDArray, NDArray]:
    return align_shapes(_ERROR_LABELS.get(symbol) or f"operator {symbol}", x, y)


def match_precision(x: NDArray, y: NDArray) -> tuple[NDArray, NDArray]:
    """Return the floating-point arrays `x` and `y`, both in single precision if either is."""
    if x.dtype.char in "fF" or y.dtype.char in "fF":
        x, y = (z.astype("F" if z.dtype.kind == "c" else "f", copy=False) for z in (x, y))
    return x, y


def apply_arithmetic(symbol: str, function: Callable[..., NDArray], a: Value, b: Value) -> Value:
    """Apply the floating-point `function` to `a` and `b`, with Octave's class for the result."""
    if not (is_array(a) and is_array(b)):
        return dispatch_operator(symbol, a, b)
    x, y = to_numeric_array(a), to_numeric_array(b)
    kinds = x.dtype.kind + y.dtype.kind
    if "i" not in kinds and "u" not in kinds:
        return from_ndarray(function(*_align_operands(symbol, *match_precision(x, y))))
    if "c" in kinds or ("f" not in kinds and x.dtype != y.dtype):
        return dispatch_operator(symbol, a, b)
    dtype = y.dtype if kinds[0] == "f" else x.dtype
    if "f" not in kinds and symbol in "+-" and dtype.itemsize < 8:
        wide_dtype = f"i{2 * dtype.itemsize}"  # faster than doubles, notably for images
        return from_ndarray(
            saturate(
                function(*_align_operands(symbol, x.astype(wide_dtype), y.astype(wide_dtype))),
                dtype,
            )
        )
    x, y = _align_operands(symbol, x, y)
    if dtype.itemsize == 8:
        return from_ndarray(compute_int64(symbol, function, x, y, dtype))
    # A double holds every 32-bit result that does not saturate.
    result = function(x.astype(float), y.astype(float)).real
    if "^" in symbol and "f" not in kinds:
        result[(y < 0) & (np.abs(result) != 1)] = 0  # an integer power truncates
    return from_ndarray(saturate(result, dtype))


def compute_complex_integer_power(base: Any, exponent: int, times: Callable[..., Any] = mul) -> Any:
    """Return `base ^ exponent` for `exponent >= 0`. Repeated squaring keeps `i^2` exactly real."""
    result = base if exponent & 1 else 1 + 0j if type(base) is complex else np.ones_like(base)
    while exponent := exponent >> 1:
        base = times(base, base)
        if exponent & 1:
            result = times(result, base)
    return result


def compute_power(x: NDArray, y: NDArray) -> NDArray:
    if y.dtype.kind == "c":
        return np.power(x, y)
    if x.dtype.kind == "c":
        return _compute_complex_base_power(x, y)
    if y.size == 1 and x.size != 1:
        exponent = y.item()
        if exponent == 2:
            return x * x
        if exponent == 3:
            return x * x * x
        if exponent == -1:
            return 1 / x
    fractional = y != np.round(y)
    if fractional.any() and (fractional & (x < 0)).any():
        return _compute_polar_power(x.astype(np.result_type(x, "F")), y)
    return np.power(x, y)


def _compute_polar_power(z: NDArray, y: NDArray) -> NDArray:
    is_nonnegative_real = (z.imag == 0) & (z.real >= 0)
    logarithm = np.log(z)
    magnitude, angle = np.exp(y * logarithm.real), y * logarithm.imag
    result = np.where(
        is_nonnegative_real, np.power(np.abs(z.real), y), magnitude * np.cos(angle)
    ).astype(z.dtype)
    result.imag = np.where(is_nonnegative_real, 0, magnitude * np.sin(angle))
    return result


def _compute_complex_base_power(z: NDArray, y: NDArray) -> NDArray:
    is_integer = (y == np.round(y)) & (np.abs(y) < 2**31)
    if y.size == 1 and is_integer.all():
        exponent = int(y.item())
        result = compute_complex_integer_power(z, abs(exponent), multiply)
        return divide(np.ones_like(z), result) if exponent < 0 else result
    return np.where(is_integer, np.power(z, y), _compute_polar_power(z, y))


def compute_real_power(x: NDArray, y: NDArray) -> NDArray:
    """Return `x .^ y` for integer classes, with NaN where the result would be complex."""
    return np.power(x, y)


def _compute_angle(z: NDArray) -> NDArray:
    """Return the argument of `z` for comparisons. It is 0 for a real array, whatever the sign."""
    angle = np.angle(z if z.dtype.kind == "c" else np.abs(z))
    return np.where(angle == -np.pi, np.pi, angle)


def are_compatible_operands(a: Value, b: Value, needs_common_class: bool = False) -> bool:
    """Return True if `a` and `b` are arrays of classes that an operator accepts together."""
    if not (is_array(a) and is_array(b)):
        return False
    integers = {get_class_name(a), get_class_name(b)} & _INTEGER_CLASS_SET
    if integers and (is_complex(a) or is_complex(b)):
        return False
    return len(integers) < 2 or not needs_common_class


def apply_comparison(symbol: str, function: Callable[..., NDArray], a: Value, b: Value) -> Value:
    """Compare `a` and `b` with `function`. Complex numbers order by magnitude, then by argument."""
    if not are_compatible_operands(a, b):
        if (
            isinstance(a, FunctionHandle)
            and isinstance(b, FunctionHandle)
            and symbol in ("==", "!=")
        ):
            return (a is b or (a.text == b.text and a.text[0] != "@")) == (symbol == "==")
        return dispatch_operator(symbol, a, b)
    x, y = (z.view("uint8") if z.dtype.kind in "Sb" else z for z in (to_ndarray(a), to_ndarray(b)))
    x, y = _align_operands(symbol, x, y)
    kinds = x.dtype.kind + y.dtype.kind
    if "i" not in kinds and "u" not in kinds:
        x, y = match_precision(x, y)
    elif "f" in kinds and any(z.dtype.kind != "f" and z.dtype.itemsize == 8 for z in (x, y)):
        return from_ndarray(compare_int64(function, x, y))
    if "c" in kinds and symbol not in ("==", "!="):
        is_tie = np.abs(x) == np.abs(y)
        return from_ndarray(
            np.where(
                is_tie, function(_compute_angle(x), _compute_angle(y)), function(abs(x), abs(y))
            )
        )
    return from_ndarray(function(x, y))


def apply_logical(symbol: str, function: Callable[..., NDArray], a: Value, b: Value) -> Value:
    if not are_compatible_operands(a, b, needs_common_class=True):
        return dispatch_operator(symbol, a, b)
    return from_ndarray(
        function(*_align_operands(symbol, to_logical(to_ndarray(a)), to_logical(to_ndarray(b))))
    )
