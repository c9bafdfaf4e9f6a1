"""What the formats of `save` and `load` share: type names, value builders and errors."""

import struct
from collections.abc import Iterator, Sized
from math import inf
from typing import Any, NamedTuple

lazy import numpy as np

from pyoctave.values.conversion import INTEGER_CLASSES, from_ndarray, get_type_name
from pyoctave.values.errors import OctaveError
from pyoctave.values.quote_kind import set_quote_kind
from pyoctave.values.ranges import INFINITE_RANGE_COUNT, make_double_range
from pyoctave.values.types import (
    Cell,
    Diagonal,
    NDArray,
    ObjectValue,
    OctaveClass,
    Permutation,
    Range,
    Shape,
    Struct,
    StructArray,
    Value,
    check_element_count,
    make_object_array,
    make_struct_value,
)

MAX_FIELDLESS_STRUCT_COUNT = 10**6
CELL_ELEMENT = "<cell-element>"
STRING_TYPES = ("string", "sq_string", "null_string", "null_sq_string")
RANGE_TYPES = ("range", "double_range")
# The dtype of the nonzero elements of each sparse type.
SPARSE_TYPES = {
    "sparse matrix": "float64",
    "sparse complex matrix": "complex128",
    "sparse bool matrix": "bool",
}

_PREFIXES = {"": "float64", "complex ": "complex128", "float ": "float32", "bool ": "bool"}
_PREFIXES |= {"float complex ": "complex64"} | {f"{name} ": name for name in INTEGER_CLASSES}
# The layout and dtype of each numeric type.
NUMERIC_TYPES = {
    prefix + layout: (layout, dtype)
    for prefix, dtype in _PREFIXES.items()
    for layout in ("scalar", "matrix", "diagonal matrix")
} | {"bool": ("scalar", "bool"), "null_matrix": ("matrix", "float64")}


class Variable(NamedTuple):
    """A named value as it is stored in a file."""

    name: str
    value: Value
    is_global: bool = False


class UnsupportedValue(ObjectValue):
    """The placeholder for a stored value that a reader skipped. `load` removes every one."""

    __slots__ = ("type_name",)

    def __init__(self, type_name: str) -> None:
        super().__init__(OctaveClass(type_name))
        self.type_name = type_name


class UnsupportedMember(NamedTuple):
    """A placeholder at `container[key]`, which the Octave expression `path` refers to."""

    path: str
    type_name: str
    container: Any
    key: Any


class DamagedFileError(Exception):
    """The contents of a file violate its format."""


# What an invalid number, an invalid size or a truncated file can raise in a reader.
DAMAGE_ERRORS = (
    DamagedFileError,
    ValueError,
    LookupError,
    OverflowError,
    RecursionError,
    struct.error,
)
_SEARCHED_TYPES = frozenset([UnsupportedValue, Cell, Struct, StructArray])


def find_unsupported(
    value: Value, path: str, container: Any = None, key: Any = None
) -> Iterator[UnsupportedMember]:
    """Yield each placeholder in `value`. The elements of a struct array share one path."""
    if type(value) is UnsupportedValue:
        yield UnsupportedMember(path, value.type_name, container, key)
    elif type(value) is Cell:
        for index, item in enumerate(value.items()):
            if type(item) in _SEARCHED_TYPES:
                yield from find_unsupported(
                    item, f"{path}{{{index + 1}}}", value.data.T.flat, index
                )
    elif isinstance(value, Struct | StructArray):
        for element in value.items():
            for field, item in element.fields.items():
                if type(item) in _SEARCHED_TYPES:
                    yield from find_unsupported(item, f"{path}.{field}", element.fields, field)


def make_object_placeholder(class_name: str) -> UnsupportedValue:
    return UnsupportedValue(f"{class_name} object")


def make_damage_error(format_name: str, file_name: str, detail: str = "") -> OctaveError:
    message = f"load: trouble reading {format_name} file '{file_name}'"
    return OctaveError(message, note=f"the file is damaged or truncated{detail}")


def make_unsavable_error(value: Value, format_name: str) -> OctaveError:
    note = "store its contents in a struct or a cell array, and save that"
    message = (
        f"octave_base_value::save_{format_name}(): wrong type argument '{get_type_name(value)}'"
    )
    return OctaveError(message, note=note)


def get_stored_type(value: Value) -> str:
    """Return the type name that Octave's text and binary formats give `value`."""
    if type(value) is float:
        return "scalar"
    return "class" if getattr(value, "class_name", "") == "inline" else get_type_name(value)


def make_string(characters: NDArray | str, stored_type: str) -> Value:
    """Return `characters` as a char value with the quote kind of `stored_type`."""
    value = characters if isinstance(characters, str) else from_ndarray(characters)
    return set_quote_kind(value, "sq" not in stored_type)


def make_range(start: float, limit: float, step: float) -> Value:
    """Return a stored range. If `step` is 0, `limit` holds the element count."""
    if step == 0:
        return from_ndarray(np.full((1, check_element_count((int(limit),))), start))
    value = make_double_range(start, step, limit)
    if type(value) is Range and value.count == INFINITE_RANGE_COUNT:
        return UnsupportedValue("infinite range" if abs(limit - start) == inf else "huge range")
    return value


def make_diagonal(elements: NDArray, shape: Shape) -> Value:
    check_element_count(shape)
    matrix = np.zeros(shape, elements.dtype, order="F")
    np.fill_diagonal(matrix, elements)
    return Diagonal(matrix) if matrix.size > 1 else from_ndarray(matrix)


def make_permutation(indices: NDArray, is_by_columns: bool) -> Value:
    """Return a permutation matrix from zero-based `indices`.

    They are the row of each column's 1 if `is_by_columns`, and otherwise the column of each row's.
    """
    if sorted(indices.tolist()) != list(range(len(indices))):
        raise DamagedFileError("the indices are not a permutation")
    check_element_count((len(indices), len(indices)))
    identity = np.eye(len(indices))
    matrix = identity[:, indices] if is_by_columns else identity[indices]
    return Permutation(matrix) if matrix.size > 1 else from_ndarray(matrix)


def get_field_cells(value: StructArray) -> list[Variable]:
    """Return a struct array as it is stored: one cell array for each field."""
    return [Variable(key, value.get_field_cell(key)) for key in value.keys]


def count_struct_elements(shape: Shape, keys: Sized) -> int:
    """Return the element count of a struct array of `shape` with the fields `keys`.

    Without fields it occupies no bytes in a file, so its size has a separate limit.
    """
    if not keys and check_element_count(shape) > MAX_FIELDLESS_STRUCT_COUNT:
        raise DamagedFileError("a struct array without fields has too many elements")
    return check_element_count(shape)


def make_struct_array(cells: list[Variable], shape: Shape | None) -> Value:
    """Return the struct array for `cells`: the inverse of `get_field_cells`."""
    columns = {}
    for name, cell, _ in cells:
        if not isinstance(cell, Cell):
            raise DamagedFileError("a struct array's field is not a cell array")
        shape = shape or cell.shape
        columns[name] = cell.items()
    shape = shape or (1, 1)
    elements = (
        Struct({key: items[index] for key, items in columns.items()})
        for index in range(count_struct_elements(shape, cells))
    )
    return make_struct_value(make_object_array(elements, shape), columns)
