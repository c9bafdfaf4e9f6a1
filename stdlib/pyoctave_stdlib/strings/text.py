"""Argument conversion and result construction shared by the string functions."""

from collections.abc import Callable, Iterable, Sequence
from math import prod

lazy import numpy as np

from pyoctave.values.conversion import (
    cast,
    count_elements,
    from_ndarray,
    get_char_rows,
    get_first_row,
    get_shape,
    get_type_name,
    make_char_matrix,
    to_ndarray,
    to_octave_string,
)
from pyoctave.values.errors import OctaveError, warn
from pyoctave.values.predicates import is_array, is_cellstr, is_char, is_complex
from pyoctave.values.types import CHAR, Array, Cell, DoubleQuoted, NDArray, Shape, Value

WHITESPACE = " \t\n\v\f\r"
# Where Octave's result is the literal "", it makes any concatenation with it double-quoted.
EMPTY_STRING = DoubleQuoted("")


def to_char_value(value: Value) -> Value:
    """Return the numeric, logical or char array `value` as a char array."""
    if is_char(value):
        return value
    if not is_array(value) or is_complex(value):
        raise OctaveError(
            "octave_base_value::convert_to_str_internal (): "
            f"wrong type argument '{get_type_name(value)}'"
        )
    data = to_ndarray(value)
    # Fast path: integer codes from 0 to 255 need no rounding or range check.
    codes = data.astype("uint8")
    is_exact = codes.astype(data.dtype).tobytes() == data.tobytes()
    return from_ndarray(codes.view(CHAR) if is_exact else cast(data, "char"))


def to_single_string(value: Value) -> str:
    """Return the first row of `value` as a string, with a warning if it is numeric."""
    if isinstance(value, str):
        return value
    converted = to_char_value(value)
    if converted is not value:
        message = f"implicit conversion from {get_type_name(value)} to sq_string"
        warn(message, "Octave:num-to-str")
    return get_first_row(converted)


def to_byte_array(string: str) -> NDArray:
    """Return the bytes of `string` as a read-only uint8 vector."""
    return np.frombuffer(string.encode("latin-1"), "uint8")


def make_char_array(string: str, shape: Shape) -> Value:
    """Return a char array of `shape`, from `string` in column-major order."""
    return from_ndarray(to_byte_array(string).view(CHAR).reshape(shape, order="F"))


def make_char_row(string: str) -> Value:
    """Return `string`, or a 1x0 char array if it is empty, as slicing a row does."""
    return string or make_char_array("", (1, 0))


def transform_chars(value: Value, transform: Callable[[str], str]) -> Value:
    """Apply `transform` to the characters of `value`, keeping its shape if their count is equal."""
    if isinstance(value, str):
        return transform(value)
    original = to_octave_string(value)
    transformed = transform(original)
    return (
        make_char_array(transformed, get_shape(value))
        if len(transformed) == len(original)
        else transformed
    )


def map_cell(function: Callable[[Value], Value], cell: Cell) -> Cell:
    """Return a cell array of `function` applied to each element of `cell`."""
    return Cell.of(map(function, cell.items()), cell.shape)


def map_strings(function: Callable[[str], str], value: Value, error_message: str) -> Value:
    """Apply `function` to a string, to each row of a char matrix, or recursively to a cell array.

    Raise `error_message` if `value` is none of these.
    """
    if isinstance(value, str):
        return function(value)
    if isinstance(value, Cell):
        return map_cell(lambda item: map_strings(function, item, error_message), value)
    if not is_char(value):
        raise OctaveError(error_message)
    return make_char_matrix(list(map(function, get_char_rows(value))))


def to_string_cell(value: Value, error_message: str) -> Cell:
    """Return the cellstr `value`, or the rows of a char array without trailing spaces and NULs.

    Raise `error_message` if `value` is neither.
    """
    if is_char(value):
        return Cell.of([row.rstrip(" \0") for row in get_char_rows(value) or [""]], (-1, 1))
    if not is_cellstr(value):
        raise OctaveError(error_message)
    return value


def zip_cells(
    cells: Sequence[Cell], error_message: str
) -> tuple[Iterable[tuple[Value, ...]], Shape]:
    """Return tuples of the corresponding elements of `cells`, and their common shape.

    A 1x1 cell array is broadcast. Raise `error_message` if the other shapes differ.
    """
    shapes = {cell.shape for cell in cells} - {(1, 1)}
    if len(shapes) > 1:
        raise OctaveError(error_message)
    shape = shapes.pop() if shapes else (1, 1)
    return zip(
        *(cell.items() * (prod(shape) if count_elements(cell) == 1 else 1) for cell in cells)
    ), shape


def make_logical_array(flags: Iterable[bool], shape: Shape) -> Value:
    """Return a logical array of `shape`, from `flags` in column-major order."""
    return from_ndarray(np.fromiter(flags, bool).reshape(shape, order="F"))


def make_double_row(numbers: list[float] | list[int]) -> Value:
    """Return `numbers` as a row vector of doubles, or as a scalar if there is one."""
    return float(numbers[0]) if len(numbers) == 1 else Array(np.array([numbers], float))
