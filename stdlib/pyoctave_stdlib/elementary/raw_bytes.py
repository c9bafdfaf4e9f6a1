"""The bytes that numbers are stored as."""

import binascii

lazy import numpy as np

from pyoctave.runtime.arguments import parse_string_arg
from pyoctave.runtime.builtin import builtin
from pyoctave.values.conversion import (
    DTYPES,
    count_elements,
    from_ndarray,
    get_class_name,
    get_shape,
    to_ndarray,
    to_octave_string,
)
from pyoctave.values.errors import OctaveError
from pyoctave.values.predicates import is_array, is_char, is_numeric
from pyoctave.values.types import BuiltinResult, NDArray, Value
lazy from pyoctave.runtime.interpreter import Interpreter

_STORED_CLASSES = {name: code for name, code in DTYPES.items() if name != "logical"}
_STORED_CLASSES |= {"double complex": "complex128", "single complex": "complex64"}


def _orient_like(x: Value, vector: NDArray) -> NDArray:
    """Return `vector` as a row if `x` is a row, as 0x0 if `x` is, and otherwise as a column."""
    shape = get_shape(x)
    return vector.reshape(shape if shape == (0, 0) else (1, -1) if shape[:-1] == (1,) else (-1, 1))


def _to_bytes(x: Value) -> NDArray:
    return to_ndarray(x).flatten("F").view("uint8")


def _from_bytes(name: str, x: Value, data: NDArray, class_name: Value, units: str) -> NDArray:
    if (class_name := parse_string_arg(class_name, f"{name}: CLASS")) not in _STORED_CLASSES:
        raise OctaveError(f"{name}: cannot convert to {class_name} class")
    if len(data) % np.dtype(_STORED_CLASSES[class_name]).itemsize:
        raise OctaveError(f"{name}: incorrect number of {units} output value")
    return _orient_like(x, data.view(_STORED_CLASSES[class_name]))


@builtin
def typecast(x: Value, class_name: Value) -> BuiltinResult:
    """y = typecast (x, class)

    The bytes of `x`, read as another class.

    Example: typecast (uint16 (258), "uint8")
    """
    if not is_array(x):
        raise OctaveError(f"typecast: invalid input CLASS: {get_class_name(x)}")
    return _from_bytes("typecast", x, _to_bytes(x), class_name, "input values to make")


@builtin
def bitpack(bits: Value, class_name: Value) -> BuiltinResult:
    """y = bitpack (bits, class)

    The numbers of a class that are stored as these logical bits, lowest first.

    Example: bitpack (logical ([1, 0, 1, 0, 0, 0, 0, 0]), "uint8")
    """
    if get_class_name(bits) != "logical":
        raise OctaveError("bitpack: X must be a logical array")
    if count_elements(bits) % 8:
        raise OctaveError("bitpack: incorrect number of bits to make up output value")
    packed = np.packbits(to_ndarray(bits).ravel("F"), bitorder="little")
    return _from_bytes("bitpack", bits, packed, class_name, "bits to make up")


@builtin
def bitunpack(x: Value) -> BuiltinResult:
    """bits = bitunpack (x)

    The bits that `x` is stored as, lowest first.

    Example: bitunpack (uint8 (5))
    """
    if not (is_numeric(x) or is_char(x)):
        raise OctaveError("bitunpack: argument must be a number or a string")
    return _orient_like(x, np.unpackbits(_to_bytes(x), bitorder="little").view(bool))


@builtin
def swapbytes(x: Value) -> BuiltinResult:
    """y = swapbytes (x)

    Each number with its bytes in reverse order.

    Example: swapbytes (uint16 (1))
    """
    if not is_numeric(x):
        raise OctaveError(f"swapbytes: invalid object of class '{get_class_name(x)}'")
    return to_ndarray(x).byteswap()


@builtin
def base64_encode(x: Value) -> str:
    """text = base64_encode (x)

    The bytes of a numeric array, written in Base64.

    Example: base64_encode (uint8 ("hello"))
    """
    if not is_numeric(x):
        raise OctaveError("base64_encode: encoding is supported only for numeric arrays")
    return binascii.b2a_base64(_to_bytes(x).tobytes(), newline=False).decode()


@builtin
def base64_decode(text: Value, size: Value | None = None, *, interp: Interpreter) -> BuiltinResult:
    """x = base64_decode (text), base64_decode (text, size)

    The doubles whose bytes are written in Base64, as a row or in the size given.

    Example: base64_decode (base64_encode (pi))
    """
    if not is_char(text):
        raise OctaveError("base64_decode: first argument must be a character array")
    try:
        data = binascii.a2b_base64(to_octave_string(text), strict_mode=True)
    except ValueError:
        raise OctaveError("base64_decode: input was not valid base64") from None
    if len(data) % 8:
        raise OctaveError("base64_decode: incorrect input size")
    row = from_ndarray(np.frombuffer(data).copy())
    return row if size is None else interp.call("reshape", row, size)
