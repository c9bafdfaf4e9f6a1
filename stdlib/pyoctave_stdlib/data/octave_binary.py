"""Octave's binary format, which `save -binary` writes."""

import struct
from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import repeat
from typing import Any

lazy import numpy as np

from pyoctave.values.conversion import from_ndarray, to_ndarray
from pyoctave.values.errors import warn
from pyoctave.values.predicates import is_array, is_char
from pyoctave.values.types import (
    CHAR,
    Cell,
    Diagonal,
    FunctionHandle,
    NDArray,
    Permutation,
    Range,
    Shape,
    Struct,
    StructArray,
    Value,
    check_element_count,
)
from pyoctave_stdlib.data import serialized_types as stored
from pyoctave_stdlib.data import stored_handles as handles
from pyoctave_stdlib.data.serialized_types import DamagedFileError, UnsupportedValue, Variable
from pyoctave_stdlib.language.inline_functions import Inline
lazy from pyoctave.runtime.interpreter import Interpreter

MAGIC = b"Octave-1-"
HEADER = MAGIC + b"L\0"
# Floating-point data starts with a byte that is the index of its storage dtype here.
_STORAGE = ("u1", "u2", "u4", "i1", "i2", "i4", "f4", "f8", "u8", "i8")
_DOUBLE = _STORAGE.index("f8")
_NAMED_TYPE = b"\xff"
# What follows a variable's name: an empty docstring, the global flag and `_NAMED_TYPE`.
_AFTER_NAME = (bytes(4) + b"\0\xff", bytes(4) + b"\1\xff")


def _encode_integers(*numbers: int) -> bytes:
    return struct.pack(f"<{len(numbers)}i", *numbers)


def _encode_string(string: str) -> bytes:
    return _encode_integers(len(string)) + string.encode("latin-1")


def _encode_shape(shape: Shape) -> bytes:
    return _encode_integers(-len(shape), *shape)


def _encode_elements(data: NDArray, as_single: bool = False) -> bytes:
    flat = np.ascontiguousarray(data.ravel("F"))
    if flat.dtype.kind not in "fc":
        return flat.astype(flat.dtype.newbyteorder("<")).tobytes()
    parts = flat.view(flat.real.dtype)
    if as_single and (abs(parts[np.isfinite(parts)]) > np.finfo("f4").max).any():
        warn("save: some values too large to save as floats -- save as doubles instead")
        as_single = False
    storage = "f4" if as_single or parts.itemsize == 4 else "f8"
    return bytes([_STORAGE.index(storage)]) + parts.astype("<" + storage).tobytes()


@lru_cache(maxsize=256)
def _encode_header(name: str, is_global: bool, stored_type: str) -> bytes:
    flags = bytes([is_global]) + _NAMED_TYPE
    return _encode_string(name) + _encode_string("") + flags + _encode_string(stored_type)


def _encode_members(members: Iterable[tuple[Any, ...]], as_single: bool) -> Iterator[bytes]:
    """Encode `members`, each a name and a value. Scalars and strings take a fast path."""
    for name, value, *_ in members:
        header = _encode_header(name, False, stored.get_stored_type(value))
        if type(value) is float:
            yield header + struct.pack("<Bd", _DOUBLE, value)
        elif isinstance(value, str) and value:
            yield header + struct.pack("<3i", -2, 1, len(value)) + value.encode("latin-1")
        else:
            yield header
            yield from _encode_value(value, as_single)


def _encode_cell(cell: Cell, as_single: bool) -> Iterator[bytes]:
    yield _encode_shape(cell.shape)
    yield from _encode_members(zip(repeat(stored.CELL_ELEMENT), cell.items()), as_single)


def encode_variable(variable: Variable, as_single: bool = False) -> Iterator[bytes]:
    name, value, is_global = variable
    yield _encode_header(name, is_global, stored.get_stored_type(value))
    yield from _encode_value(value, as_single)


def _encode_value(value: Value, as_single: bool) -> Iterator[bytes]:
    if type(value) is Range:
        yield _encode_elements(np.array([value.start, value.limit, value.step]))
    elif type(value) is Permutation:
        yield (
            _encode_integers(len(value.data))
            + b"\1"
            + value.data.argmax(axis=0).astype("<i8").tobytes()
        )
    elif type(value) is Diagonal and value.data.size > 1:
        yield _encode_integers(*value.shape) + _encode_elements(value.data.diagonal(), as_single)
    elif is_array(value):
        data = to_ndarray(value)
        is_scalar = data.size == 1 and not is_char(value)
        yield (
            _encode_elements(data)
            if is_scalar
            else _encode_shape(data.shape) + _encode_elements(data, as_single)
        )
    elif isinstance(value, Cell):
        yield from _encode_cell(value, as_single)
    elif isinstance(value, Struct):
        yield _encode_integers(len(value.fields))
        yield from _encode_members(value.fields.items(), as_single)
    elif isinstance(value, StructArray):
        yield _encode_shape(value.shape) + _encode_integers(len(value.keys))
        yield from _encode_members(stored.get_field_cells(value), as_single)
    elif isinstance(value, Inline):
        fields = handles.get_inline_fields(value)
        yield _encode_string("inline") + _encode_integers(len(fields))
        yield from _encode_members(fields, as_single)
    elif isinstance(value, FunctionHandle) and (scope := handles.get_handle_scope(value)):
        yield _encode_string(f"{value.text}@<{handles.SCOPED}>\n\n{scope[0]}")
        yield from _encode_cell(scope[1], as_single)
    elif isinstance(value, FunctionHandle) and value.text.startswith("@"):
        captured = handles.get_captured_variables(value)
        yield _encode_string(handles.ANONYMOUS + f" {len(captured)}" * bool(captured))
        yield _encode_string(value.text)
        yield from _encode_members(captured, as_single)
    elif isinstance(value, FunctionHandle):
        yield _encode_string(f"{value.text}@<simple>\n\n")
    else:
        raise stored.make_unsavable_error(value, "binary")


class BinaryReader:
    def __init__(self, interp: Interpreter, file_name: str, data: bytes) -> None:
        self.interp, self.file_name, self.data = interp, file_name, data
        self.byte_order = ">" if data.startswith(MAGIC + b"B") else "<"
        self.offset = len(HEADER)
        self._unpack_integer = struct.Struct(self.byte_order + "i").unpack_from
        self._unpack_double = struct.Struct(self.byte_order + "d").unpack_from
        self._element_header = (
            struct.pack(self.byte_order + "i14s", 14, stored.CELL_ELEMENT.encode()) + _AFTER_NAME[0]
        )

    def read_variables(self) -> Iterator[Variable]:
        try:
            while self.offset < len(self.data):
                yield self._read_variable()
        except stored.DAMAGE_ERRORS:
            raise stored.make_damage_error("binary", self.file_name) from None

    def _read_array(self, dtype: str, count: int) -> NDArray:
        if count < 0:
            raise DamagedFileError("a negative size")
        items = np.frombuffer(
            self.data, self.byte_order + np.dtype(dtype).str[1:], count, self.offset
        )
        self.offset += items.nbytes
        return items.astype(dtype)

    def _read_integer(self) -> int:
        self.offset += 4
        return self._unpack_integer(self.data, self.offset - 4)[0]

    def _read_byte(self) -> int:
        self.offset += 1
        return self.data[self.offset - 1]

    def _read_text(self, length: int) -> str:
        start, self.offset = self.offset, self.offset + length
        if length < 0 or self.offset > len(self.data):
            raise DamagedFileError("a string is truncated")
        return self.data[start : self.offset].decode("latin-1")

    def _read_string(self) -> str:
        return self._read_text(self._read_integer())

    def _read_shape(self) -> Shape:
        first = self._read_integer()
        if first == -2:
            first = self._read_integer()
        if first < 0:
            shape = tuple(self._read_array("i4", -first).tolist())
        else:
            shape = first, self._read_integer()
        if len(shape) < 2 or min(shape) < 0:
            raise DamagedFileError("invalid dimensions")
        return shape

    def _read_elements(self, dtype: str, count: int) -> NDArray:
        if dtype == "bool":
            return self._read_array("u1", count) != 0
        if "int" in dtype:
            return self._read_array(dtype, count)
        storage = _STORAGE[self._read_byte()]
        if "complex" in dtype:
            return self._read_array(storage, 2 * count).astype(float).view(complex).astype(dtype)
        return self._read_array(storage, count).astype(dtype, copy=False)

    def _read_members(self, count: int) -> list[Variable]:
        return [self._read_variable() for _ in range(count)]

    def _read_variable(self) -> Variable:
        name, _, is_global = self._read_string(), self._read_string(), self._read_byte()
        if self._read_byte() != _NAMED_TYPE[0]:
            raise DamagedFileError("no type name")
        return Variable(name, self._read_value(self._read_string()), bool(is_global))

    def _read_value(self, stored_type: str) -> Value:
        if stored_type == "scalar" and self.data[self.offset] == _DOUBLE:
            self.offset += 9
            return self._unpack_double(self.data, self.offset - 8)[0]
        if stored_type in stored.NUMERIC_TYPES:
            layout, dtype = stored.NUMERIC_TYPES[stored_type]
            shape = (1, 1) if layout == "scalar" else self._read_shape()
            if layout == "diagonal matrix":
                return stored.make_diagonal(self._read_elements(dtype, min(shape)), shape)
            data = self._read_elements(dtype, check_element_count(shape)).reshape(shape, order="F")
            return from_ndarray(data, narrow=False)
        if stored_type in stored.STRING_TYPES:
            shape = self._read_shape()
            if len(shape) == 2 and shape[0] == 1 and shape[1]:
                return stored.make_string(self._read_text(shape[1]), stored_type)
            characters = self._read_array(CHAR, check_element_count(shape)).reshape(
                shape, order="F"
            )
            return stored.make_string(characters, stored_type)
        if stored_type in stored.RANGE_TYPES:
            return stored.make_range(*self._read_elements("float64", 3).tolist())
        if stored_type == "permutation matrix":
            size, is_by_columns = self._read_integer(), self._read_byte()
            return stored.make_permutation(self._read_array("i8", size), bool(is_by_columns))
        if stored_type == "cell":
            return self._read_cell()
        if stored_type == "scalar struct":
            return Struct(
                {field.name: field.value for field in self._read_members(self._read_integer())}
            )
        if stored_type == "struct":
            shape = self._read_shape()
            return stored.make_struct_array(self._read_members(self._read_integer()), shape)
        if stored_type == "function handle":
            return self._read_handle()
        if stored_type == "lazy_index":
            return self._read_variable().value
        if stored_type == "class":
            class_name, fields = self._read_string(), self._read_members(self._read_integer())
            return handles.make_object(
                self.interp, class_name, stored.make_struct_array(fields, None)
            )
        if stored_type in stored.SPARSE_TYPES:
            self._skip_sparse(stored.SPARSE_TYPES[stored_type])
        elif stored_type != "onCleanup":
            raise DamagedFileError(f"unknown type {stored_type[:40]!r}")
        return UnsupportedValue(stored_type)

    def _skip_sparse(self, dtype: str) -> None:
        (_, column_count), nonzero_count = self._read_shape(), self._read_integer()
        self._read_array("i4", column_count + 1 + nonzero_count)  # column offsets and row indices
        self._read_elements(dtype, nonzero_count)

    def _read_cell(self) -> Cell:
        shape = self._read_shape()
        return Cell.of(
            [self._read_cell_element() for _ in range(check_element_count(shape))], shape
        )

    def _read_cell_element(self) -> Value:
        if not self.data.startswith(self._element_header, self.offset):
            return self._read_variable().value
        self.offset += len(self._element_header)
        return self._read_value(self._read_string())

    def _read_handle(self) -> Value:
        start = self.offset
        header = self._read_string() if start < len(self.data) else None
        if header is None or self.data.startswith(_AFTER_NAME, self.offset):
            self.offset = start  # `header` is the name of the next variable
            return handles.NESTED_HANDLE
        if header.startswith(handles.ANONYMOUS):
            code, count = self._read_string(), int(header.removeprefix(handles.ANONYMOUS) or 0)
            return handles.make_anonymous_handle(self.interp, code, self._read_members(count))
        lines = header.split("\n")  # name@<subtype>, Octave's root directory, the function's file
        name, _, subtype = lines[0].partition("@<")
        if subtype == handles.SCOPED + ">":
            return handles.make_scoped_handle(self.interp, name, lines[-1], self._read_cell())
        return handles.make_named_handle(self.interp, name)
