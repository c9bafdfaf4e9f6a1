"""Strings as bytes: other encodings, and digests."""

lazy import hashlib

lazy import numpy as np

from pyoctave.runtime.arguments import parse_string_arg
from pyoctave.runtime.builtin import builtin
from pyoctave.values.conversion import (
    cast,
    decode_octave_string,
    encode_octave_string,
    get_char_rows,
    get_shape,
    to_ndarray,
    to_octave_string,
)
from pyoctave.values.errors import OctaveError, make_unsupported_error
from pyoctave.values.predicates import is_array, is_char, is_numeric
from pyoctave.values.types import BuiltinResult, Value
from pyoctave_stdlib.strings.text import make_char_array, to_char_value, to_single_string

_DIGESTS = ("md5", "sha1", "sha224", "sha256", "sha384", "sha512")


def _is_vector(value: Value) -> bool:
    return len(get_shape(value)) == 2 and min(get_shape(value)) <= 1


def _get_vector_shape(value: Value, count: int) -> tuple[int, int]:
    return (count, 1) if get_shape(value)[0] > 1 else (min(count, 1), count)


@builtin
def unicode2native(s: Value, codepage: Value = "") -> BuiltinResult:
    """bytes = unicode2native (s), unicode2native (s, codepage)

    The bytes of a string in another encoding. A character that it lacks becomes a question mark.

    Example: unicode2native ('abc', 'utf-16le')
    """
    if not is_char(s) or not _is_vector(s):
        raise OctaveError("unicode2native: UTF8_STR must be a character vector")
    name = parse_string_arg(codepage, "unicode2native: CODEPAGE") or "utf-8"
    try:
        encoded = decode_octave_string(to_octave_string(s)).encode(name, "replace")
    except LookupError:
        message = f"converting from UTF-8 to codepage '{name}': Invalid argument"
        raise OctaveError(f"unicode2native: {message}") from None
    return np.frombuffer(encoded, "uint8").reshape(_get_vector_shape(s, len(encoded))).copy()


@builtin
def native2unicode(codes: Value, codepage: Value = "") -> BuiltinResult:
    """s = native2unicode (bytes), native2unicode (bytes, codepage)

    The string that bytes in another encoding stand for.

    Example: native2unicode ([99 97 102 233], 'latin1')
    """
    if is_char(codes):
        return codes
    if not is_numeric(codes) or not _is_vector(codes):
        raise OctaveError("native2unicode: NATIVE_BYTES must be a numeric vector")
    name = parse_string_arg(codepage, "native2unicode: CODEPAGE") or "utf-8"
    try:
        string = encode_octave_string(
            cast(to_ndarray(codes), "uint8").tobytes().decode(name, "replace")
        )
    except LookupError:
        message = f"converting from codepage '{name}' to UTF-8: Invalid argument"
        raise OctaveError(f"native2unicode: {message}") from None
    return make_char_array(string, _get_vector_shape(codes, len(string)))


@builtin
def unicode_idx(s: Value) -> BuiltinResult:
    """idx = unicode_idx (s)

    For each byte of a string, the number of the character that it belongs to.

    Example: unicode_idx (native2unicode ([97 233], 'latin1'))
    """
    if not is_array(s):
        raise OctaveError("STR must be a string")
    letters = decode_octave_string("".join(get_char_rows(to_char_value(s))), "surrogateescape")
    indices = [k for k, letter in enumerate(letters, 1) for _ in encode_octave_string(letter)]
    return np.array(indices, float).reshape(get_shape(s))


@builtin
def hash_(algorithm: Value, s: Value) -> str:
    """digest = hash (algorithm, s)

    The digest of a string in hexadecimal, by "md5", "sha1", "sha224", "sha256", "sha384" or
    "sha512".

    Example: hash ('md5', 'abc')
    """
    name = parse_string_arg(algorithm, "hash: HFUN").lower()
    if name in ("md2", "md4"):
        raise make_unsupported_error(f"the hash function '{name}'")
    if name not in _DIGESTS:
        raise OctaveError(f"hash function '{name}' not supported")
    return hashlib.new(
        name, to_single_string(s).encode("latin-1"), usedforsecurity=False
    ).hexdigest()
