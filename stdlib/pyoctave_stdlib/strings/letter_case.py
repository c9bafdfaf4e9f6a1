"""Upper and lower case."""

from collections.abc import Callable

from pyoctave.runtime.builtin import builtin
from pyoctave.values.conversion import (
    decode_octave_string,
    encode_octave_string,
    from_ndarray,
    get_char_rows,
    get_class_name,
    get_shape,
    make_char_matrix,
    make_not_defined_error,
    to_double_array,
    to_octave_string,
)
from pyoctave.values.predicates import is_array, is_char
from pyoctave.values.types import BuiltinResult, Cell, Value
from pyoctave_stdlib.strings.text import map_cell, transform_chars


def _convert_case(name: str, change: Callable[[str], str], value: Value) -> Value:
    def change_bytes(string: str) -> str:
        changed = encode_octave_string(change(decode_octave_string(string, "surrogateescape")))
        if len(changed) == len(string):
            return changed
        return "".join(change(byte) if byte.isascii() else byte for byte in string)

    if isinstance(value, str) and value.isascii():
        return change(value)
    if is_char(value):
        if len(get_shape(value)) == 2 and not to_octave_string(value).isascii():
            return make_char_matrix(list(map(change_bytes, get_char_rows(value))))
        return transform_chars(value, change_bytes)
    if isinstance(value, Cell):
        return map_cell(lambda item: _convert_case(name, change, item), value)
    if not is_array(value):
        raise make_not_defined_error(name, value)
    return from_ndarray(to_double_array(value)) if get_class_name(value) == "logical" else value


@builtin("upper", "toupper")
def upper(s: Value) -> BuiltinResult:
    """t = upper (s), toupper (s)

    Turn the letters of a string, or of each string in a cell array, into capitals.

    Example: upper ('octave')
    """
    return _convert_case("toupper", str.upper, s)


@builtin("lower", "tolower")
def lower(s: Value) -> BuiltinResult:
    """t = lower (s), tolower (s)

    Turn the letters of a string, or of each string in a cell array, into small letters.

    Example: lower ('OCTAVE')
    """
    return _convert_case("tolower", str.lower, s)
