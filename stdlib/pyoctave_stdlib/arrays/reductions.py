"""Sums, products and tests along a dimension. Elements are always taken in order."""

from collections.abc import Sequence
from functools import reduce
from operator import add
from typing import TypeGuard

lazy import numpy as np

from pyoctave.runtime.arguments import (
    ensure_axis,
    parse_count_arg,
    parse_float_array_arg,
    parse_numeric_array_arg,
)
from pyoctave.runtime.builtin import builtin, make_usage_error
from pyoctave.values.conversion import (
    cast,
    count_elements,
    make_type_error,
    to_double_array,
    to_ndarray,
    to_octave_string,
)
from pyoctave.values.errors import OctaveError
from pyoctave.values.predicates import is_array, is_char, is_numeric_or_logical
from pyoctave.values.types import Array, BuiltinResult, NDArray, Value, get_default_axis

# Up to this many elements, a Python loop costs less than starting a NumPy reduction.
_MAX_PYTHON_LOOP_SIZE = 32


def sum_along(data: NDArray, axis: int) -> NDArray:
    """Return the sums of floating-point `data` along `axis`, which is kept with length 1.

    NumPy adds pairwise, which changes the last digits, but it subtracts in order.
    """
    return 0 - np.subtract.reduce(ensure_axis(data, axis), axis, keepdims=True, initial=0)


def product_along(data: NDArray, axis: int) -> NDArray:
    return np.multiply.reduce(ensure_axis(data, axis), axis, keepdims=True)


def _cumsum_along(data: NDArray, axis: int) -> NDArray:
    return np.add.accumulate(ensure_axis(data, axis), axis)


def _is_vector_of_dtype(x: Value, code: str) -> TypeGuard[Array]:
    """Return True if `x` is a row or column whose dtype character is `code`."""
    return isinstance(x, Array) and x.data.dtype.char == code and x.data.size in x.data.shape


def _prepare_reduction(data: NDArray, axis: int | None) -> tuple[NDArray, int]:
    """Return the data and axis of a reduction, which treats 0x0 `data` as 0x1."""
    if data.shape == (0, 0):
        data = data.reshape(0, 1)
    return data, get_default_axis(data.shape) if axis is None else min(axis, data.ndim)


def _parse_options(
    name: str, args: Sequence[Value], allowed_words: Sequence[str]
) -> tuple[int | None, set[str]]:
    """Return the axis and the option words in the `args` of `sum`, `prod` or `cumsum`."""
    args, words = list(args), set()
    while args and is_char(args[-1]):
        word = to_octave_string(args.pop())
        if word not in allowed_words:
            label = "string argument" if name == "cumsum" else f"type argument '{word}'"
            raise OctaveError(f"{name}: unrecognized {label}")
        words.add(word)
    if len(args) > 1:
        raise make_usage_error(name)
    if not args:
        return None, words
    if (dim := parse_count_arg(args[0], exact=False)) < 1:
        label = "argument" if name == "cumsum" else "DIM"
        raise OctaveError(f"{name}: invalid dimension {label} = {dim}")
    return dim - 1, words


def _parse_optional_axis(name: str, dim: Value | None) -> int | None:
    """Return the axis for `dim`, or None for the default, which a `dim` of 0 also selects."""
    number = 0 if dim is None else parse_count_arg(dim, exact=False)
    if number < 0:
        raise OctaveError(f"{name}: invalid dimension argument = {number}")
    return number - 1 if number else None


def accumulate_saturating(ufunc: np.ufunc, data: NDArray, axis: int) -> NDArray:
    """Return `ufunc.accumulate` of integer `data`, saturating at each step."""
    data, limits = ensure_axis(data, axis), np.iinfo(data.dtype)
    # Doubles are exact for 32 bits. For 64 bits they only show that no step is near a limit.
    estimates = ufunc.accumulate(data, axis, float)
    if ((max(limits.min, -(2**62)) <= estimates) & (estimates <= min(limits.max, 2**62))).all():
        return ufunc.accumulate(data, axis, data.dtype)
    running = np.moveaxis(data, axis, 0).astype(object if data.itemsize == 8 else float)
    for index in range(1, len(running)):
        running[index] = ufunc(running[index - 1], running[index]).clip(limits.min, limits.max)
    return np.moveaxis(running, 0, axis).astype(data.dtype)


def _sum_compensated(data: NDArray, axis: int) -> NDArray:
    """Return `sum_along` plus the rounding error of each addition, from Knuth's TwoSum."""
    data = ensure_axis(data, axis)
    after = _cumsum_along(data, axis)
    before = np.roll(after, 1, axis)
    np.moveaxis(before, axis, 0)[:1] = 0
    added = after - before
    return sum_along(data, axis) + sum_along((before - (after - added)) + (data - added), axis)


def _reduce_arithmetic(name: str, x: Value, args: Sequence[Value]) -> NDArray:
    is_sum = name == "sum"
    axis, words = _parse_options(name, args, ("native", "double", "extra")[: 3 if is_sum else 2])
    data, axis = _prepare_reduction(
        to_ndarray(x) if is_array(x) else parse_numeric_array_arg(x, name), axis
    )
    kind, reduce_axis = data.dtype.kind, sum_along if is_sum else product_along
    if "native" in words and kind in "iu" and data.size:
        return accumulate_saturating(np.add if is_sum else np.multiply, data, axis).take([-1], axis)
    if "native" in words and kind in "iub":
        return cast(
            reduce_axis(data.astype(float), axis), "logical" if kind == "b" else data.dtype.name
        )
    if kind == "b" and is_sum:
        return np.add.reduce(ensure_axis(data, axis), axis, float, keepdims=True)
    if kind not in "fc" or words & {"double", "extra"}:
        data = cast(data, "double")
    return _sum_compensated(data, axis) if "extra" in words else reduce_axis(data, axis)


@builtin
def sum_(x: Value, *args: Value) -> BuiltinResult:
    """s = sum (x), sum (x, dim), sum (..., "native"), sum (..., "double"), sum (..., "extra")

    The sum of a vector, or of each column of a matrix, or the sums along dimension `dim`.
    "native" keeps an integer or logical class; "double" and "extra" add more precisely.

    Example: sum ([1, 2; 3, 4], 2)
    """
    if not args:
        if _is_vector_of_dtype(x, "d") and x.data.size > 0:
            if x.data.size <= _MAX_PYTHON_LOOP_SIZE:
                return reduce(add, x.data.ravel().tolist(), 0.0)
            return 0.0 - float(np.subtract.reduce(x.data.ravel(), initial=0))
        if type(x) is float or type(x) is bool:
            return x + 0.0
        if _is_vector_of_dtype(x, "?") and x.data.size > 0:
            return float(np.count_nonzero(x.data))
    return _reduce_arithmetic("sum", x, args)


@builtin
def prod(x: Value, *args: Value) -> BuiltinResult:
    """p = prod (x), prod (x, dim), prod (..., "native"), prod (..., "double")

    The product of a vector, or of each column of a matrix, or the products along dimension `dim`.

    Example: prod (1:5)
    """
    return x if type(x) is float and not args else _reduce_arithmetic("prod", x, args)


@builtin
def sumsq(x: Value, dim: Value | None = None) -> BuiltinResult:
    """s = sumsq (x), sumsq (x, dim)

    The sum of the squared magnitudes of a vector, of each column, or along dimension `dim`.

    Example: sumsq ([3, 4])
    """
    data, axis = _prepare_reduction(
        parse_float_array_arg(x, "sumsq"), _parse_optional_axis("sumsq", dim)
    )
    is_real = data.dtype.kind == "f"
    return sum_along(data * data if is_real else data.real**2 + data.imag**2, axis)


def _get_cumulative_axis(data: NDArray, axis: int | None) -> int:
    return get_default_axis(data.shape) if axis is None else min(axis, data.ndim)


@builtin
def cumsum(x: Value, *args: Value) -> BuiltinResult:
    """s = cumsum (x), cumsum (x, dim), cumsum (..., "native"), cumsum (..., "double")

    The running sums of a vector, of each column, or along dimension `dim`.

    Example: cumsum (1:5)
    """
    axis, words = _parse_options("cumsum", args, ("native", "double"))
    if not is_numeric_or_logical(x):
        raise make_type_error("cumsum", x)
    data = to_ndarray(x)
    axis = _get_cumulative_axis(data, axis)
    if "native" in words and data.dtype.kind in "iu":
        return accumulate_saturating(np.add, data, axis)
    if "native" in words and data.dtype.kind == "b":
        return np.logical_or.accumulate(ensure_axis(data, axis), axis)
    return _cumsum_along(
        cast(data, "double") if "double" in words else parse_float_array_arg(x, ""), axis
    )


@builtin
def cumprod(x: Value, dim: Value | None = None) -> BuiltinResult:
    """p = cumprod (x), cumprod (x, dim)

    The running products of a vector, of each column, or along dimension `dim`.

    Example: cumprod (1:5)
    """
    if is_char(x):
        raise OctaveError("invalid conversion from string to real N-D array")
    data = parse_float_array_arg(x, "cumprod")
    axis = _get_cumulative_axis(data, _parse_optional_axis("cumprod", dim))
    return np.multiply.accumulate(ensure_axis(data, axis), axis)


def _starts_with_integer(dim: Value) -> bool:
    """Return True if the first element of `dim`, the only one that is read, is an integer."""
    if type(dim) is float:
        return not dim % 1 > 0
    is_number = is_numeric_or_logical(dim) and count_elements(dim) > 0
    return is_number and not to_double_array(dim).real.item(0) % 1 > 0


def _reduce_logical(name: str, x: Value, dim: Value | None) -> NDArray:
    if dim is not None and not _starts_with_integer(dim):
        raise OctaveError(f"{name}: DIM must be an integer")
    data = to_ndarray(x) if is_array(x) else parse_numeric_array_arg(x, name)
    if data.dtype.kind != "b":
        codes = data.view("uint8") if data.dtype.kind == "S" else data
        # NaN is neither true nor false, so it decides nothing.
        data = (codes != 0) & (codes == codes) if name == "any" else codes != 0
    data, axis = _prepare_reduction(data, _parse_optional_axis(name, dim))
    ufunc = np.logical_or if name == "any" else np.logical_and
    return ufunc.reduce(ensure_axis(data, axis), axis, keepdims=True)


@builtin
def any_(x: Value, dim: Value | None = None) -> BuiltinResult:
    """tf = any (x), any (x, dim)

    Whether some element is not zero: in a vector, in each column, or along dimension `dim`.

    Example: any ([0, 0, 3])
    """
    if dim is None:
        if _is_vector_of_dtype(x, "?") and x.data.size:
            return bool(np.count_nonzero(x.data))
        if type(x) is bool or type(x) is float:
            return x != 0 and x == x
    return _reduce_logical("any", x, dim)


@builtin
def all_(x: Value, dim: Value | None = None) -> BuiltinResult:
    """tf = all (x), all (x, dim)

    Whether no element is zero: in a vector, in each column, or along dimension `dim`.

    Example: all ([1, 2, 3] > 0)
    """
    if dim is None:
        if _is_vector_of_dtype(x, "?") and x.data.size:
            return bool(np.count_nonzero(x.data) == x.data.size)
        if type(x) is bool or type(x) is float:
            return x != 0
    return _reduce_logical("all", x, dim)
