"""MAT files of version 4: a sequence of matrices, each with a header of five integers."""

from collections.abc import Iterator

lazy import numpy as np

from pyoctave.values.conversion import from_ndarray, to_double_array, to_ndarray
from pyoctave.values.predicates import is_array, is_char
from pyoctave.values.types import CHAR
from pyoctave_stdlib.data import serialized_types as stored
from pyoctave_stdlib.data.serialized_types import DamagedFileError, UnsupportedValue, Variable

_HEADER_BYTES = 20
# The decimal digits of the type code are the byte order, the row-major flag, the index of the
# storage dtype here, and the matrix type.
_STORAGE = ("f8", "f4", "i4", "i2", "u2", "u1")
_NUMERIC, _TEXT, _SPARSE = range(3)
_MAX_TYPE_CODE = 1152


def is_mat4_file(start: bytes) -> bool:
    """The format has no signature, so test the type code and the complex flag."""
    code = min(int.from_bytes(start[:4], "little"), int.from_bytes(start[:4], "big"))
    has_flag = start[12:16].strip(b"\0") in (b"", b"\1")
    return len(start) > _HEADER_BYTES and code <= _MAX_TYPE_CODE and has_flag


def read_variables(file_name: str, data: bytes) -> Iterator[Variable]:
    offset = 0
    try:
        while offset < len(data):
            variable, offset = _read_variable(data, offset)
            yield variable
    except stored.DAMAGE_ERRORS:
        raise stored.make_damage_error("binary", file_name) from None


def _read_variable(data: bytes, offset: int) -> tuple[Variable, int]:
    """Return the variable at `offset`, and the offset of the next one."""
    byte_order = "<" if int.from_bytes(data[offset : offset + 4], "little") < 1000 else ">"
    header = np.frombuffer(data, byte_order + "i4", 5, offset).tolist()
    code, row_count, column_count, is_complex, name_length = header
    if min(header) < 0 or code > _MAX_TYPE_CODE or code % 10 > _SPARSE or is_complex > 1:
        raise DamagedFileError("invalid matrix header")
    start = offset + _HEADER_BYTES + name_length
    name = data[offset + _HEADER_BYTES : start].partition(b"\0")[0].decode("latin-1")
    count = row_count * column_count
    dtype = byte_order + _STORAGE[code // 10 % 10]
    parts = np.frombuffer(data, dtype, count * (1 + is_complex), start)
    end = start + parts.nbytes
    if code % 10 == _SPARSE:
        return Variable(name, UnsupportedValue("sparse matrix")), end
    if code % 10 == _TEXT:
        elements = parts[:count].astype("int64").astype("uint8").view(CHAR)
    else:
        elements = parts[:count].astype(complex if is_complex else float)
        if is_complex:
            elements.imag = parts[count:]
    matrix = elements.reshape((row_count, column_count), order="C" if code // 100 % 10 else "F")
    return Variable(name, from_ndarray(np.asfortranarray(matrix))), end


def encode_variable(variable: Variable) -> bytes:
    """Raises ValueError, with the reason, if the format cannot hold `variable`."""
    name, value, _ = variable
    if not is_array(value) or to_ndarray(value).ndim > 2:
        raise ValueError("version 4 holds only matrices and strings")
    matrix = to_double_array(value)
    parts = [matrix.real, matrix.imag] if matrix.dtype.kind == "c" else [matrix]
    code = _TEXT if is_char(value) else _NUMERIC
    header = np.array([code, *matrix.shape, len(parts) - 1, len(name) + 1], "<i4")
    body = (part.astype("<f8", copy=False).tobytes("F") for part in parts)
    return b"".join([header.tobytes(), name.encode("latin-1"), b"\0", *body])
