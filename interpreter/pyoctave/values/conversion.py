"""Conversions between values and ndarrays, and between Octave classes."""

from collections.abc import Sequence
from functools import cache
from math import copysign, floor, prod
from typing import Any

lazy import numpy as np

from pyoctave.values.dispatch import find_method
from pyoctave.values.errors import OctaveError, warn
from pyoctave.values.predicates import (
    is_array,
    is_char,
    is_double_quoted,
)
from pyoctave.values.types import (
    CHAR,
    Array,
    Cell,
    Diagonal,
    DoubleQuoted,
    FunctionHandle,
    NDArray,
    NDArrayValue,
    ObjectValue,
    Permutation,
    Range,
    Shape,
    Struct,
    StructArray,
    Value,
    get_double_quoted_dtype,
    make_filled_array,
    make_struct_value,
    normalize_shape,
)

FLOAT_CLASSES = ("double", "single")
INTEGER_CLASSES = ("int8", "int16", "int32", "int64", "uint8", "uint16", "uint32", "uint64")
DTYPES = {"double": "float64", "single": "float32", "logical": "bool", "char": CHAR} | {
    name: name for name in INTEGER_CLASSES
}
_CLASS_OF_CODE = {"d": "double", "D": "double", "f": "single", "F": "single"}
_CLASS_OF_CODE |= {"?": "logical", "S": "char"}
_SCALAR_CLASSES = {float: "double", complex: "double", bool: "logical"}
_SCALAR_TYPE_NAMES = {float: "scalar", complex: "complex scalar", bool: "bool"}


def encode_octave_string(text: str) -> str:
    """Return the Python `text` as an Octave string: one character for each UTF-8 byte."""
    return text if text.isascii() else text.encode("utf-8", "surrogateescape").decode("latin-1")


def decode_octave_string(string: str, errors: str = "replace") -> str:
    """Return the Octave `string` as Python text. For a file name, `errors` is `surrogateescape`."""
    return str(string) if string.isascii() else string.encode("latin-1").decode("utf-8", errors)


def from_ndarray(data: NDArray, narrow: bool = True) -> Value:
    """Return the value for `data`, an ndarray or NumPy scalar. A 1-D array becomes a row.

    Complex data with no imaginary part becomes real unless `narrow` is false.
    """
    if data.ndim != 2:
        data = data.reshape(normalize_shape(data.shape) if data.ndim > 2 else (1, data.size))
    code = data.dtype.char
    if code in "d?":
        return data.item() if data.size == 1 else Array(data)
    if code == "S":
        if data.ndim == 2 and (data.shape == (0, 0) or (len(data) == 1 and data.size)):
            string = data.tobytes().decode("latin-1")
            return DoubleQuoted(string) if data.dtype.metadata else string
    elif code in "DF":
        if narrow and not data.imag.any():
            return from_ndarray(data.real.copy("K"))
        if code == "D" and data.size == 1:
            return data.item()
    elif code == "O":
        return Cell(data)
    return Array(data)


def to_ndarray(value: Value) -> NDArray:
    """Return the ndarray of a numeric, logical or char `value`. It is shared: never modify it."""
    if isinstance(value, Array):
        return value.data
    if isinstance(value, str):
        dtype = CHAR if type(value) is str else get_double_quoted_dtype()
        if not value:
            return np.empty((0, 0), dtype)
        return np.frombuffer(value.encode("latin-1"), dtype).reshape(1, -1)
    if type(value) in _SCALAR_CLASSES:
        return np.array(value, ndmin=2)
    raise _make_conversion_error(value)


def _make_conversion_error(value: Value) -> OctaveError:
    return OctaveError(f"wrong type argument '{get_type_name(value)}'")


def to_numeric_array(value: Value) -> NDArray:
    """Like `to_ndarray`, with logical and char converted to double, as in arithmetic."""
    data = to_ndarray(value)
    kind = data.dtype.kind
    if kind == "S":
        return data.view("uint8").astype(float)
    return data.astype(float) if kind == "b" else data


def to_float_array(value: Value) -> NDArray:
    """Like `to_ndarray`, in floating point: single stays single, and the rest becomes double."""
    data = to_numeric_array(value)
    return data.astype(float) if data.dtype.kind in "iu" else data


def to_double_array(value: Value) -> NDArray:
    """Like `to_ndarray`, always in double precision, real or complex."""
    data = to_numeric_array(value)
    return data.astype(complex if data.dtype.kind == "c" else float, copy=False)


def get_elements(value: Value) -> NDArray:
    """Return the ndarray of any `value`, for rearranging. `from_ndarray_like` is the inverse."""
    if isinstance(value, NDArrayValue):
        return value.data
    if isinstance(value, Struct | FunctionHandle | ObjectValue):
        return make_filled_array((1, 1), value)
    return to_ndarray(value)


def from_ndarray_like(value: Value, data: NDArray) -> Value:
    """Return the value for `data`. For an object ndarray, it has the container type of `value`."""
    if data.dtype.char != "O":
        return from_ndarray(data)
    data = data.reshape(normalize_shape(data.shape) if data.ndim > 1 else (1, data.size))
    if isinstance(value, Cell):
        return Cell(data)
    if isinstance(value, Struct | StructArray):
        return make_struct_value(data, value.keys)
    if data.size != 1:
        raise OctaveError(f"an array cannot hold several values of type '{get_type_name(value)}'")
    return value


def to_cell(value: Value) -> Cell:
    """Return `value` if it is a cell array, or else a 1x1 cell array that contains it."""
    return value if isinstance(value, Cell) else Cell.of([value])


def make_char_matrix(rows: Sequence[str], pad: str = " ") -> Value:
    """Return the char matrix of `rows`, each padded on the right with `pad`."""
    width = max(map(len, rows), default=0)
    joined = "".join(row.ljust(width, pad) for row in rows).encode("latin-1")
    return from_ndarray(np.frombuffer(joined, CHAR).reshape(len(rows), width))


def get_char_rows(value: Value) -> list[str]:
    """Return the rows of a char `value`, with its pages concatenated horizontally."""
    if isinstance(value, str):
        return [value] if value else []
    if not isinstance(value, NDArrayValue):
        raise _make_conversion_error(value)
    data = value.data
    width = prod(data.shape[1:])
    joined = data.reshape((len(data), width), order="F").tobytes().decode("latin-1")
    return [joined[row * width : (row + 1) * width] for row in range(len(data))]


def get_first_row(value: Value) -> str:
    """Return the first row of a char `value`, with a warning if it has more."""
    if isinstance(value, str):
        return value
    rows = get_char_rows(value) or [""]
    if len(rows) > 1:
        message = "multi-row character matrix converted to a string, only the first row is used"
        warn(message, "Octave:charmat-truncated")
    return DoubleQuoted(rows[0]) if is_double_quoted(value) else rows[0]


def get_shape(value: Value) -> Shape:
    if isinstance(value, str):
        return (1, len(value)) if value else (0, 0)
    # The lookup is faster than `isinstance` with three types, but mypy does not narrow by it.
    return (1, 1) if type(value) in _SCALAR_CLASSES else value.shape  # type: ignore[union-attr]


def count_elements(value: Value) -> int:
    return len(value) if isinstance(value, str) else prod(get_shape(value))


@cache  # NumPy takes microseconds to name a dtype
def get_dtype_class(dtype: Any) -> str:
    return _CLASS_OF_CODE.get(dtype.char) or dtype.name


def get_class_name(value: Value) -> str:
    """Return the result of `class (value)`."""
    if name := _SCALAR_CLASSES.get(type(value)):
        return name
    if isinstance(value, str):
        return "char"
    if isinstance(value, Array):
        return "double" if type(value) is Range else get_dtype_class(value.data.dtype)
    if isinstance(value, Cell):
        return "cell"
    if isinstance(value, Struct | StructArray):
        return "struct"
    assert isinstance(value, (FunctionHandle, ObjectValue))
    return value.class_name


def get_type_name(value: Value | tuple[Value, ...]) -> str:
    """Return the name of the representation of `value`, as in error messages and `typeinfo`."""
    if name := _SCALAR_TYPE_NAMES.get(type(value)):
        return name
    if isinstance(value, tuple):
        return "cs-list"
    if is_char(value):
        return "string" if is_double_quoted(value) else "sq_string"
    if isinstance(value, Array):
        return _get_array_type_name(value)
    if isinstance(value, Struct):
        return "scalar struct"
    if isinstance(value, FunctionHandle):
        return "function handle"
    return "object" if isinstance(value, ObjectValue) else get_class_name(value)


def _get_array_type_name(value: Array) -> str:
    if type(value) is Range:
        return "double_range"
    if type(value) is Permutation:
        return "permutation matrix"
    dtype = value.data.dtype
    prefixes = {"d": "", "D": "complex ", "f": "float ", "F": "float complex ", "?": "bool "}
    form = "scalar" if value.data.size == 1 else "matrix"
    prefix = prefixes.get(dtype.char, f"{dtype.name} ")
    return prefix + ("diagonal matrix" if type(value) is Diagonal else form)


def make_type_error(function_name: str, value: Value) -> OctaveError:
    return OctaveError(f"{function_name}: wrong type argument '{get_type_name(value)}'")


def make_not_defined_error(function_name: str, value: Value) -> OctaveError:
    return OctaveError(f"{function_name}: not defined for {get_type_name(value)}")


def to_octave_string(value: Value) -> str:
    """Return all the characters of a char `value`, in column-major order."""
    if isinstance(value, str):
        return value
    if not isinstance(value, NDArrayValue):
        raise _make_conversion_error(value)
    string = value.data.tobytes("F").decode("latin-1")
    return DoubleQuoted(string) if value.data.dtype.metadata else string


def round_scalar(number: float) -> float:
    """Return the integer nearest to `number`, rounding halves away from zero."""
    integer = float(floor(abs(number)))
    return copysign(integer + (abs(number) - integer >= 0.5), number)


def round_half_away(data: NDArray) -> NDArray:
    integer = np.trunc(data)
    return np.where(np.abs(data - integer) >= 0.5, integer + np.copysign(1, data), integer)


def saturate(data: NDArray, dtype: Any) -> NDArray:
    """Return the real `data` as the integer `dtype`: rounded, clipped, and with 0 for NaN."""
    low, high = _get_integer_limits(dtype)
    if data.dtype.kind in "iu":
        source_low, source_high = _get_integer_limits(data.dtype)
        return np.clip(data, max(low, source_low), min(high, source_high)).astype(dtype)
    if data.shape == (1, 1) and data.dtype.char == "d":
        return saturate_scalar(data.item(), dtype)
    rounded = round_half_away(data.astype(float) if data.dtype.char == "f" else data)
    too_large = rounded >= high
    result = np.where(too_large | np.isnan(data), 0, np.maximum(rounded, low)).astype(dtype)
    result[too_large] = high
    return result


def saturate_scalar(number: float, dtype: Any) -> NDArray:
    """Like `saturate` for one `number`, and ten times faster."""
    low, high = _get_integer_limits(dtype)
    if low < number < high:
        integer = int(number)
        integer += int(2 * (number - integer))  # halves round away from zero
    else:
        integer = high if number >= high else low if number <= low else 0
    return np.array(integer, dtype, ndmin=2)


@cache
def _get_integer_limits(dtype: Any) -> tuple[int, int]:
    limits = np.iinfo(dtype)
    return limits.min, limits.max


def to_logical(data: NDArray) -> NDArray:
    kind = data.dtype.kind
    if kind == "b":
        return data
    if kind in "fc" and np.isnan(data).any():
        raise OctaveError("invalid conversion from NaN to logical")
    return (data.view("uint8") if kind == "S" else data) != 0


def to_char(data: NDArray) -> NDArray:
    codes = round_half_away(data.real.astype(float))
    is_out_of_range, is_nan = (codes < 0) | (codes > 255), np.isnan(codes).ravel("F")
    first_nan_offset = is_nan.argmax() if is_nan.any() else None
    if is_out_of_range.ravel("F")[:first_nan_offset].any():
        warn("range error for conversion to character value")
        codes[is_out_of_range] = 0
    if is_nan.any():
        raise OctaveError("invalid conversion from NaN to character")
    return codes.astype("uint8").view(CHAR)


def cast(data: NDArray, class_name: str) -> NDArray:
    """Return `data` converted to `class_name` by Octave's rules. It may be `data` itself."""
    if get_dtype_class(data.dtype) == class_name:
        return data
    if class_name == "logical":
        return to_logical(data)
    if data.dtype.kind in "Sb":
        data = data.view("uint8")
    if class_name == "char":
        return to_char(data)
    if class_name in INTEGER_CLASSES:
        return saturate(data.real, class_name)
    if data.dtype.kind == "c":
        return data.astype("complex64" if class_name == "single" else complex)
    return data.astype(DTYPES[class_name])


def to_condition(value: Value) -> bool:
    """Return the truth value of `value` as the condition of `if`, `while`, `&&` or `||`."""
    if type(value) is bool:
        return value
    if type(value) is float and value == value:
        return value != 0
    if is_array(value):
        data = to_ndarray(value)
        return bool(data.size and to_logical(data).all())
    if isinstance(value, Cell):
        raise OctaveError("invalid conversion from cell array to logical value")
    if isinstance(value, tuple):
        raise OctaveError("wrong type argument 'cs-list'")
    method = find_method(value, "logical")
    return method is not None and to_condition(method.call(1, value))
