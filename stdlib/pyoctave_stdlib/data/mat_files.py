"""MATLAB's MAT files of versions 6 and 7.

SciPy is not used, because non-ASCII text does not survive a round trip: Octave truncates
what SciPy writes, and SciPy garbles the char matrices that Octave writes.
"""

import struct
import time
import zlib
from collections.abc import Iterator

lazy import numpy as np

from pyoctave.values.conversion import (
    DTYPES,
    decode_octave_string,
    encode_octave_string,
    from_ndarray,
    get_class_name,
    get_type_name,
    to_ndarray,
    to_octave_string,
)
from pyoctave.values.errors import make_unsupported_error
from pyoctave.values.predicates import is_array, is_char
from pyoctave.values.types import (
    CHAR,
    Cell,
    NDArray,
    Shape,
    Struct,
    StructArray,
    Value,
    check_element_count,
    make_empty_matrix,
    make_object_array,
    make_struct_value,
)
from pyoctave_stdlib.data import serialized_types as stored
from pyoctave_stdlib.data import stored_handles as handles
from pyoctave_stdlib.data.serialized_types import DamagedFileError, UnsupportedValue, Variable
lazy from pyoctave.runtime.interpreter import Interpreter

HEADER_BYTES = 128
_MAX_NAME_LENGTH = 63
_MAX_ELEMENT_BYTES = 2**31 - 1

# The codes of the format: how an element's bytes are stored, and an array's class and flags.
_STORAGE = {1: "i1", 2: "u1", 3: "i2", 4: "u2", 5: "i4", 6: "u4", 7: "f4", 9: "f8", 12: "i8"}
_STORAGE |= {13: "u8", 16: "u1", 17: "u2", 18: "u4"}
_STORAGE_CODES = {dtype: code for code, dtype in reversed(_STORAGE.items())}
_INT32, _MATRIX, _COMPRESSED, _UTF8, _UTF16 = 5, 14, 15, 16, 17
_CLASSES = {1: "cell", 2: "struct", 4: "char", 6: "double", 7: "single", 8: "int8", 9: "uint8"}
_CLASSES |= {10: "int16", 11: "uint16", 12: "int32", 13: "uint32", 14: "int64", 15: "uint64"}
_CLASS_CODES = {name: code for code, name in _CLASSES.items()}
_OBJECT, _SPARSE, _FUNCTION, _OPAQUE = 3, 5, 16, 17
_LOGICAL, _GLOBAL, _COMPLEX = 0x200, 0x400, 0x800


def is_mat_file(start: bytes) -> bool:
    return start[126:HEADER_BYTES] in (b"IM", b"MI") and b"\0" in start[124:126]


def read_variables(interp: Interpreter, file_name: str, data: bytes) -> Iterator[Variable]:
    if b"7.3" in data[:16]:
        error = make_unsupported_error("MAT files of version 7.3")
        error.note = "in MATLAB, save it again with -v7"
        raise error
    byte_order = "<" if data[126:HEADER_BYTES] == b"IM" else ">"
    reader = _ElementReader(interp, memoryview(data)[HEADER_BYTES:], byte_order)
    try:
        while reader.data:
            # MATLAB stores the contents of all objects in a final, unnamed variable.
            if (variable := reader.read_variable()).name:
                yield variable
    except (*stored.DAMAGE_ERRORS, TypeError, zlib.error):
        raise stored.make_damage_error("binary", file_name) from None


class _ElementReader:
    """Reads a sequence of elements, each a type code and a body. `data` is the unread part."""

    def __init__(self, interp: Interpreter, data: memoryview, byte_order: str) -> None:
        self.interp, self.data, self.byte_order = interp, data, byte_order
        self._unpack_tag = struct.Struct(byte_order + "II").unpack_from

    def _read_element(self) -> tuple[int, memoryview]:
        code, size = self._unpack_tag(self.data)
        if code >> 16:  # a body of up to four bytes is packed with its code and size
            code, start, size, end = code & 0xFFFF, 4, code >> 16, 8
        elif code == _MATRIX:  # Octave may misstate `size`, so the subelements are read next
            self.data = self.data[8:]
            return code, self.data[:size]
        else:
            start, end = 8, 8 + size + (0 if code == _COMPRESSED else -size % 8)
        body, self.data = self.data[start : start + size], self.data[end:]
        if len(body) < size:
            raise DamagedFileError("an element is truncated")
        return code, body

    def _peek_code(self) -> int:
        return self._unpack_tag(self.data)[0] & 0xFFFF

    def _read_numbers(self) -> NDArray:
        code, body = self._read_element()
        return np.frombuffer(body, self.byte_order + _STORAGE[code])

    def _read_integers(self) -> tuple[int, ...]:
        body = self._read_element()[1]
        return struct.unpack(f"{self.byte_order}{len(body) // 4}i", body)

    def _read_name(self) -> str:
        return str(self._read_element()[1], "latin-1")

    def read_variable(self) -> Variable:
        declared_size = self._unpack_tag(self.data)[1]
        code, body = self._read_element()
        if code == _COMPRESSED:
            contents = memoryview(zlib.decompress(body))
            return _ElementReader(self.interp, contents, self.byte_order).read_variable()
        if code != _MATRIX:
            raise DamagedFileError("an element is not an array")
        if not declared_size:
            return Variable("", make_empty_matrix())
        remainder = self.data[declared_size + -declared_size % 8 :]
        flags = self._read_integers()[0]
        class_code = flags & 0xFF
        shape = (1, 1) if class_code == _OPAQUE else self._read_integers()
        name = self._read_name()
        if len(shape) < 2 or min(shape) < 0:
            raise DamagedFileError("invalid dimensions")
        if class_code not in (_FUNCTION, _OPAQUE):
            return Variable(name, self._read_value(flags, shape), bool(flags & _GLOBAL))
        # Only MATLAB writes these two classes, so `declared_size` is reliable.
        if len(body) < declared_size:
            raise DamagedFileError("an object is truncated")
        if class_code == _FUNCTION:
            value = self._read_handle()
        else:
            _, object_class = self._read_name(), self._read_name()  # the first is "MCOS" or "java"
            value = stored.make_object_placeholder(object_class)
        self.data = remainder
        return Variable(name, value, bool(flags & _GLOBAL))

    def _read_value(self, flags: int, shape: Shape) -> Value:
        # Octave gives a sparse logical matrix the class uint8; only its int32 indices identify it.
        if flags & 0xFF == _SPARSE or (flags & _LOGICAL and self._peek_code() == _INT32):
            for _ in range(4 if flags & _COMPLEX else 3):  # row indices, column offsets, values
                self._read_element()
            return UnsupportedValue("sparse matrix")
        if flags & 0xFF == _OBJECT:
            return handles.make_object(self.interp, self._read_name(), self._read_struct(shape))
        array_class, count = _CLASSES[flags & 0xFF], check_element_count(shape)
        if array_class == "cell":
            return Cell.of([self.read_variable().value for _ in range(count)], shape)
        if array_class == "struct":
            return self._read_struct(shape)
        if array_class == "char":
            return _decode_text(self._read_numbers(), shape)
        numbers = self._read_numbers()
        if count == 1 and array_class == "double" and not flags & (_COMPLEX | _LOGICAL):
            return float(numbers.item())
        data = numbers.astype(bool if flags & _LOGICAL else DTYPES[array_class])
        if flags & _COMPLEX:
            data = data.astype("complex64" if array_class == "single" else complex)
            data.imag = self._read_numbers()
        return from_ndarray(data.reshape(shape, order="F"), narrow=False)

    def _read_struct(self, shape: Shape) -> Value:
        width, names = int(self._read_numbers()[0]), self._read_name()
        keys = [names[i : i + width].partition("\0")[0] for i in range(0, len(names), width or 1)]
        elements = (
            Struct({key: self.read_variable().value for key in keys})
            for _ in range(stored.count_struct_elements(shape, keys))
        )
        return make_struct_value(make_object_array(elements, shape), keys)

    def _read_handle(self) -> Value:
        match self.read_variable().value:
            case Struct(fields={"function_handle": Struct(fields={"type": "simple"} as fields)}):
                return handles.make_named_handle(self.interp, to_octave_string(fields["function"]))
        # The variables that any other handle captures are in MATLAB's undocumented object data.
        return UnsupportedValue("MATLAB function handle")


def _decode_text(units: NDArray, shape: Shape) -> Value:
    """Return the char array for code `units`. `shape` counts bytes, UTF-16 units or code points."""
    count = check_element_count(shape)
    if count and shape == (1, len(units)) and units.itemsize == 2:  # fast path for one row
        return encode_octave_string(units.astype("<u2").tobytes().decode("utf-16-le", "replace"))
    if not len(units):  # MATLAB may omit the data of a blank string
        units = np.full(count, ord(" "), "u1")
    if units.itemsize == 1 and len(units) > count:
        text = units.tobytes().decode()
        dtype, encoding = ("<u4", "utf-32-le") if len(text) == count else ("<u2", "utf-16-le")
        units = np.frombuffer(text.encode(encoding), dtype)
    units = units.reshape(shape, order="F")
    if units.itemsize == 1 or (units < 128).all():
        return from_ndarray(units.astype("uint8").view(CHAR))
    dtype, encoding = f"<u{units.itemsize}", f"utf-{8 * units.itemsize}-le"
    unit_rows = np.moveaxis(units, 1, -1).astype(dtype).reshape(-1, shape[1])
    rows = [row.tobytes().decode(encoding, "replace").encode() for row in unit_rows]
    width = max(map(len, rows))
    data = np.frombuffer(b"".join(row.ljust(width) for row in rows), CHAR)
    return from_ndarray(np.moveaxis(data.reshape(shape[0], *shape[2:], width), -1, 1).copy("F"))


def encode_header() -> bytes:
    text = time.strftime("MATLAB 5.0 MAT-file, written by pyoctave, %Y-%m-%d %H:%M:%S")
    return text.encode().ljust(HEADER_BYTES - 4) + b"\0\1IM"


def encode_variable(variable: Variable, is_compressed: bool) -> bytes:
    """Raises ValueError, with the reason, if the format cannot hold `variable`."""
    element = _encode_array(*variable)
    return _encode_element(_COMPRESSED, zlib.compress(element, 1)) if is_compressed else element


def _encode_element(code: int, body: bytes) -> bytes:
    if len(body) > _MAX_ELEMENT_BYTES:
        raise ValueError("a MAT file cannot hold a value of more than 2 GB")
    if 0 < len(body) <= 4:
        return struct.pack("<HH", code, len(body)) + body.ljust(4, b"\0")
    padding = bytes(0 if code == _COMPRESSED else -len(body) % 8)
    return b"".join([struct.pack("<II", code, len(body)), body, padding])


def _encode_numbers(data: NDArray) -> bytes:
    storage = data.dtype.str[1:].replace("b", "u")
    return _encode_element(
        _STORAGE_CODES[storage], data.astype("<" + storage, copy=False).tobytes("F")
    )


def _encode_name(name: str) -> bytes:
    if len(name) > _MAX_NAME_LENGTH:
        raise ValueError(f"a MAT file cannot hold a name as long as '{decode_octave_string(name)}'")
    return name.encode("latin-1")


def _encode_array(name: str, value: Value, is_global: bool = False) -> bytes:
    array_class, flags = get_class_name(value), _GLOBAL * is_global
    shape: Shape
    if type(value) is float:
        shape, contents = (1, 1), [struct.pack("<IId", _STORAGE_CODES["f8"], 8, value)]
    elif isinstance(value, str) and value:
        shape, contents = _encode_text(value.encode("latin-1"), (1, len(value)))
    elif is_char(value):
        shape, contents = _encode_text(to_ndarray(value).tobytes("F"), to_ndarray(value).shape)
    elif is_array(value):
        data = to_ndarray(value)
        shape, contents = data.shape, [_encode_numbers(data.real)]
        if data.dtype.kind == "c":
            flags |= _COMPLEX
            contents.append(_encode_numbers(data.imag))
        if array_class == "logical":
            array_class, flags = "uint8", flags | _LOGICAL
    elif isinstance(value, Cell):
        shape, contents = value.shape, [_encode_array("", item) for item in value.items()]
    elif isinstance(value, Struct | StructArray):
        names = b"".join(_encode_name(key).ljust(_MAX_NAME_LENGTH + 1, b"\0") for key in value.keys)
        shape, contents = (
            value.shape,
            [_encode_numbers(np.array([_MAX_NAME_LENGTH + 1], "i4")), _encode_element(1, names)],
        )
        contents += [
            _encode_array("", item.fields[key]) for item in value.items() for key in value.keys
        ]
    else:
        raise ValueError(f"a MAT file cannot hold a value of type '{get_type_name(value)}'")
    parts = [
        struct.pack("<4I", _STORAGE_CODES["u4"], 8, flags | _CLASS_CODES[array_class], 0),
        _encode_element(_INT32, struct.pack(f"<{len(shape)}i", *shape)),
        _encode_element(1, _encode_name(name)),
    ]
    return _encode_element(_MATRIX, b"".join(parts + contents))


def _encode_text(raw: bytes, shape: Shape) -> tuple[Shape, list[bytes]]:
    """Encode a row of valid UTF-8 as UTF-16, which MATLAB expects, and any other as bytes."""
    text = raw.decode(errors="ignore")
    if shape != (1, len(raw)) or text.encode() != raw:
        return shape, [_encode_element(_UTF8, raw)]
    units = text.encode("utf-16-le")
    return (1, len(units) // 2), [_encode_element(_UTF16, units)]
