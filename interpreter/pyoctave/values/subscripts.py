"""Subscripts: conversion from values to zero-based indices, and the errors for invalid ones."""

from collections.abc import Sequence
from math import isfinite, prod
from typing import Any

lazy import numpy as np

from pyoctave.values.conversion import get_class_name, to_ndarray, to_numeric_array
from pyoctave.values.dispatch import find_method
from pyoctave.values.errors import OctaveError, format_dimensions
from pyoctave.values.predicates import is_array
from pyoctave.values.types import COLON, Array, NDArray, Range, Shape, Value, check_dimensions

_FULL_SLICE = slice(None)
_MAX_LIST_KEY_LENGTH = 12  # up to this length, Python validates a list faster than NumPy does
_INVALID_SUBSCRIPT_REASON = "subscripts must be either integers 1 to (2^63)-1 or logicals"


class Subscript:
    """One subscript. `key` is a slice or a 1-D array, and `extent` is its largest one-based index.

    A colon has no `shape`, and takes its `count` from the dimension that it indexes.
    """

    __slots__ = ("count", "extent", "key", "shape")

    is_mask = False

    def __init__(self, key: Any, count: int, extent: int, shape: Shape | None) -> None:
        self.key, self.count, self.extent, self.shape = key, count, extent, shape

    @property
    def is_colon(self) -> bool:
        return self.shape is None

    def to_indices(self) -> NDArray:
        if isinstance(self.key, slice):
            return np.arange(*self.key.indices(self.extent))
        return self.key


class _MaskSubscript(Subscript):
    __slots__ = ()

    is_mask = True


class _InvalidSubscriptError(Exception):
    def __init__(self, text: str, reason: str = _INVALID_SUBSCRIPT_REASON, note: str = "") -> None:
        self.text, self.reason, self.note = text, reason, note


def _make_invalid_number_error(number: float) -> _InvalidSubscriptError:
    if not isfinite(number):
        return _InvalidSubscriptError(str(number))
    if number == int(number) and abs(number) < 2**63:
        return _InvalidSubscriptError(str(int(number)), note="the first element is number 1")
    text = f"{number:g}"
    if "." not in text and "e" not in text:
        text += f"{number - round(number):+g}"
    return _InvalidSubscriptError(
        text, note="a subscript counts elements, so it must be a whole number"
    )


def _parse_subscript(value: Value, size: int) -> Subscript:
    if type(value) is float:
        if not (1 <= value < 2**63 and value.is_integer()):
            raise _make_invalid_number_error(value)
        index = int(value)
        return Subscript(slice(index - 1, index), 1, index, (1, 1))
    if isinstance(value, str) and value == COLON:
        return Subscript(_FULL_SLICE, size, size, None)
    if type(value) is Range and value.start.is_integer() and value.step.is_integer():
        first, last, step = int(value.start), int(value.last), int(value.step)
        if min(first, last) < 1:
            raise _make_invalid_number_error(first if first < 1 else last)
        stop = last if step > 0 else last - 2 if last > 1 else None
        return Subscript(slice(first - 1, stop, step), value.count, max(first, last), value.shape)
    if method := find_method(value, "subsindex"):
        return _parse_indices(to_numeric_array(method.call(1, value)) + 1)
    if not is_array(value):
        raise _InvalidSubscriptError(f"<{get_class_name(value).replace('_', ' ')}>")
    data = to_ndarray(value)
    return _parse_mask(data) if data.dtype.kind == "b" else _parse_indices(to_numeric_array(value))


def make_fast_key(value: Value, size: int) -> slice | list[int] | None:
    """Return a NumPy key for a common small subscript within `size`, or None for any other."""
    if type(value) is float:
        is_in_bounds = 1.0 <= value <= size and value.is_integer()
        return slice(int(value) - 1, int(value)) if is_in_bounds else None
    if value is COLON:
        return _FULL_SLICE
    if type(value) is Range:
        start, step, last = value.start, value.step, value.last
        is_in_bounds = 1.0 <= start < last <= size and start.is_integer() and step.is_integer()
        return slice(int(start) - 1, int(last), int(step)) if is_in_bounds else None
    if (
        type(value) is Array
        and 0 < value.data.size <= _MAX_LIST_KEY_LENGTH
        and value.data.dtype.char == "d"
    ):
        numbers = value.data.ravel("F").tolist()
        key = [int(i) - 1 for i in numbers if 1.0 <= i <= size and i.is_integer()]
        return key if len(key) == len(numbers) else None
    return None


def make_fast_block_key(i: Value, j: Value, shape: Shape) -> tuple[Any, Any] | None:
    """Like `make_fast_key`, for the two subscripts of a matrix of `shape`."""
    if len(shape) != 2:
        return None
    rows, columns = make_fast_key(i, shape[0]), make_fast_key(j, shape[1])
    if rows is None or columns is None or type(rows) is type(columns) is list:
        return None
    return rows, columns


def make_fast_vector_key(i: Value, shape: Shape) -> tuple[Any, Any] | None:
    """Like `make_fast_key`, for one subscript of a vector, if the result has its orientation."""
    if i is COLON or shape == (1, 1) or (type(i) is Array and i.data.size not in i.shape[:2]):
        return None
    if shape[0] == 1:
        return make_fast_block_key(COLON, i, shape)
    return make_fast_block_key(i, COLON, shape) if shape[1] == 1 else None


def _parse_mask(mask: NDArray) -> Subscript:
    key = mask.ravel("F").nonzero()[0]
    count = len(key)
    nonsingleton_count = sum(size != 1 for size in mask.shape)
    if nonsingleton_count > 1:
        shape: Shape = (count, 1)
    else:
        shape = tuple(count if size != 1 or not nonsingleton_count else 1 for size in mask.shape)
    return _MaskSubscript(key, count, int(key[-1]) + 1 if count else 0, shape)


def _parse_indices(data: NDArray) -> Subscript:
    flat = data.ravel("F")
    if data.dtype.kind == "c":
        text = f"{flat[0].real:g}{flat[0].imag:+g}i" if flat.size == 1 else "<complex matrix>"
        raise _InvalidSubscriptError(text, "subscripts must be real (forgot to initialize i or j?)")
    key = flat.astype(np.intp)
    if not key.size:
        return Subscript(key, 0, 0, data.shape)
    is_invalid = (key != flat) | (key < 1)
    if is_invalid.any():
        raise _make_invalid_number_error(float(flat[is_invalid.argmax()]))
    extent = int(key.max())
    key -= 1
    return Subscript(key, key.size, extent, data.shape)


def _format_index_expression(name: str, text: object, subscript_index: int, count: int) -> str:
    following_count = count - subscript_index - 1
    left = "_," * subscript_index if subscript_index < 4 else f"...[x{subscript_index}]..."
    right = ",_" * following_count if following_count < 5 else f"...[x{following_count}]..."
    return f"{name or 'index '}({left}{text}{right})"


def _make_subscript_error(name: str, message: str, identifier: str, note: str = "") -> OctaveError:
    error = OctaveError(message, identifier, note)
    error.indexed_name = name
    return error


def fold_trailing_dimensions(shape: Shape, count: int) -> Shape:
    """Return `shape` with `count` dimensions, of which the last spans all the remaining ones."""
    if count > len(shape):
        check_dimensions(count)
    if count >= len(shape):
        return shape + (1,) * (count - len(shape))
    return (*shape[: count - 1], prod(shape[count - 1 :]))


def parse_subscripts(
    values: Sequence[Value], dims: Shape, name: str, shows_context: bool = True
) -> list[Subscript]:
    """Convert `values` to subscripts of an array with the dimensions `dims`.

    With `shows_context`, an error shows which subscript is invalid, as in `x(_,0)`. Octave omits
    that when it deletes elements of a numeric, logical or char array.
    """
    subscripts = []
    for subscript_index, value in enumerate(values):
        try:
            subscripts.append(_parse_subscript(value, dims[subscript_index]))
        except _InvalidSubscriptError as error:
            expression = _format_index_expression(name, error.text, subscript_index, len(values))
            if not shows_context:
                expression = (name or "index ") + error.text
            message = f"{expression}: {error.reason}"
            raise _make_subscript_error(name, message, "Octave:invalid-index", error.note) from None
    return subscripts


def check_bounds(subscripts: Sequence[Subscript], dims: Shape, shape: Shape, name: str) -> None:
    for subscript_index, subscript in enumerate(subscripts):
        if subscript.extent > dims[subscript_index]:
            expression = _format_index_expression(
                name, subscript.extent, subscript_index, len(dims)
            )
            bound = f"{dims[subscript_index]} (dimensions are {format_dimensions(shape)})"
            message = f"{expression}: out of bound {bound}"
            raise _make_subscript_error(name, message, "Octave:index-out-of-bounds")


def _has_one_nonsingleton_dimension(shape: Shape) -> bool:
    return len(shape) - shape.count(1) == 1


def compute_selection_shape(source_shape: Shape, index_shape: Shape) -> Shape:
    """Return the shape of a linear selection. A vector from a vector keeps its orientation."""
    if _has_one_nonsingleton_dimension(source_shape) and _has_one_nonsingleton_dimension(
        index_shape
    ):
        return tuple(1 if size == 1 else prod(index_shape) for size in source_shape)
    return index_shape


def make_outer_key(subscripts: Sequence[Subscript]) -> tuple[Any, ...]:
    """Return the NumPy key that selects the Cartesian product of `subscripts`."""
    if sum(not isinstance(subscript.key, slice) for subscript in subscripts) < 2:
        return tuple(subscript.key for subscript in subscripts)
    return np.ix_(*(subscript.to_indices() for subscript in subscripts))
