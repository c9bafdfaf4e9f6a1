"""Type predicates on values."""

lazy from typing import TypeGuard, TypeIs

from pyoctave.values.types import (
    Array,
    ArrayLike,
    Cell,
    DoubleQuoted,
    NDArray,
    Range,
    Struct,
    StructArray,
    Value,
    is_vector_shape,
)


def is_array(value: object) -> TypeIs[ArrayLike]:
    """Return True if `value` is numeric, logical or char, so that `to_ndarray` accepts it."""
    return isinstance(value, (float, str, Array, bool, complex))


def is_numeric(value: object) -> TypeGuard[float | complex | Array]:
    if isinstance(value, Array):
        return type(value) is Range or value.data.dtype.kind not in "Sb"
    return isinstance(value, float | complex)


def is_numeric_or_logical(value: object) -> TypeGuard[float | bool | complex | Array]:
    return is_array(value) and not is_char(value)


def is_char(value: object) -> TypeGuard[str | Array]:
    return isinstance(value, str) or (type(value) is Array and value.data.dtype.kind == "S")


def is_double_quoted(value: object) -> TypeGuard[str | Array]:
    return type(value) is DoubleQuoted or (type(value) is Array and bool(value.data.dtype.metadata))


def is_string(value: object) -> TypeGuard[str | Array]:
    """Return True for a char row or an empty char array, whether a `str` or an `Array`."""
    if isinstance(value, str):
        return True
    if type(value) is not Array or value.data.dtype.kind != "S":
        return False
    return value.data.size == 0 or value.shape == (1, value.data.size)


def is_cellstr(value: object) -> TypeGuard[Cell]:
    return isinstance(value, Cell) and all(map(is_char, value.items()))


def is_struct(value: object) -> TypeIs[Struct | StructArray]:
    return isinstance(value, Struct | StructArray)


def is_complex(value: object) -> TypeGuard[complex | Array]:
    if isinstance(value, Array):
        return type(value) is not Range and value.data.dtype.kind == "c"
    return type(value) is complex


def is_real_scalar(value: object) -> TypeGuard[float | Array]:
    return is_numeric(value) and getattr(value, "shape", (1, 1)) == (1, 1) and not is_complex(value)


def is_vector(value: Value | NDArray) -> bool:
    """Return True if `value` has two dimensions, of which at least one is 1."""
    if isinstance(value, str):
        return bool(value)
    return is_vector_shape(getattr(value, "shape", (1, 1)))
