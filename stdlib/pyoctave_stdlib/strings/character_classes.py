"""Which characters are letters, digits, spaces and so on."""

from collections.abc import Callable
from functools import cache
from unicodedata import category

lazy import numpy as np

from pyoctave.runtime.arguments import parse_string_arg
from pyoctave.runtime.builtin import builtin, declare, make_usage_error
from pyoctave.values.conversion import (
    count_elements,
    decode_octave_string,
    encode_octave_string,
    from_ndarray,
    get_char_rows,
    get_shape,
    make_not_defined_error,
    to_condition,
    to_numeric_array,
    to_octave_string,
)
from pyoctave.values.errors import OctaveError
from pyoctave.values.predicates import is_array, is_char
from pyoctave.values.types import Array, BuiltinResult, Cell, NDArray, Value
from pyoctave_stdlib.strings.text import WHITESPACE, map_cell, to_byte_array

Test = Callable[[str], bool]
_NO_BREAK_SPACES = "\u00a0\u2007\u202f"


def _is_digit(letter: str) -> bool:
    return "0" <= letter <= "9"


def _is_space(letter: str) -> bool:
    return letter in WHITESPACE or (category(letter)[0] == "Z" and letter not in _NO_BREAK_SPACES)


def _is_printable(letter: str) -> bool:
    return category(letter) not in ("Cc", "Cn", "Zl", "Zp")


def _is_visible(letter: str) -> bool:
    return _is_printable(letter) and not _is_space(letter)


def _is_alphanumeric(letter: str) -> bool:
    return letter.isalpha() or letter.isdecimal()


_CLASSES: dict[str, tuple[Test, str]] = {
    "alnum": (_is_alphanumeric, "a letter or a digit"),
    "alpha": (str.isalpha, "a letter"),
    "ascii": (str.isascii, "in ASCII"),
    "cntrl": (lambda letter: category(letter) == "Cc", "a control character"),
    "digit": (_is_digit, "a decimal digit"),
    "graph": (_is_visible, "printable and not a space"),
    "letter": (str.isalpha, "a letter"),
    "lower": (str.islower, "a small letter"),
    "print": (_is_printable, "printable"),
    "punct": (lambda letter: _is_visible(letter) and not _is_alphanumeric(letter), "punctuation"),
    "space": (_is_space, "white space"),
    "upper": (str.isupper, "a capital letter"),
    "xdigit": (lambda letter: letter in "0123456789abcdefABCDEF", "a hexadecimal digit"),
}
_SYNONYMS = {"alphanum": "alnum", "wspace": "space", "graphic": "graph"}


@cache
def _build_ascii_table(test: Test) -> NDArray:
    """Return the result of `test` for each ASCII code, followed by False for all others."""
    return np.array([*(test(chr(code)) for code in range(128)), False])


def _classify(name: str, test: Test, value: Value) -> Value:
    if isinstance(value, Cell):
        return map_cell(lambda item: _classify(name, test, item), value)
    if not is_array(value):
        raise make_not_defined_error(name, value)
    if not is_char(value):
        codes = to_numeric_array(value).real.astype(float)
        is_ascii: NDArray = (codes >= 0) & (codes < 128)
        indices: NDArray = np.where(is_ascii, codes, -1)
        return from_ndarray(_build_ascii_table(test)[indices.astype(int)])
    string = to_octave_string(value)
    if string.isascii():
        flat: NDArray = _build_ascii_table(test).take(to_byte_array(string))
        return from_ndarray(flat.reshape(get_shape(value), order="F"))
    # Every byte of a character gets that character's answer.
    rows = [decode_octave_string(row, "surrogateescape") for row in get_char_rows(value)]
    flags = [[test(letter) for letter in row for _ in encode_octave_string(letter)] for row in rows]
    return from_ndarray(np.array(flags).reshape(get_shape(value), order="F"))


def _make_predicate(name: str, test: Test) -> Callable[[Value], Value]:
    def function(s: Value) -> Value:
        if isinstance(s, str) and s and s.isascii():
            return (
                test(s)
                if len(s) == 1
                else Array(_build_ascii_table(test).take(to_byte_array(s))[None])
            )
        return _classify(name, test, s)

    return function


for _kind, (_test, _meaning) in _CLASSES.items():
    declare(
        f"is{_kind}",
        _make_predicate(f"is{_kind}", _test),
        f"""tf = is{_kind} (s)

        True for each character that is {_meaning}.

        Example: is{_kind} ('Ab 1!')
        """,
    )


@builtin
def isstrprop(s: Value, kind: Value, *options: Value) -> BuiltinResult:
    """tf = isstrprop (s, kind), isstrprop (s, kind, "ForceCellOutput", true)

    True for each character of a kind: "alpha", "alnum", "digit", "lower", "upper", "space",
    "punct", "cntrl", "graph", "print", "xdigit" or "ascii".

    Example: isstrprop ('a1', 'digit')
    """
    if len(options) not in (0, 2):
        raise make_usage_error("isstrprop")
    if options and parse_string_arg(options[0], "isstrprop: option").lower() != "forcecelloutput":
        raise OctaveError("isstrprop: only accepted option is 'ForceCellOutput'")
    if options and (not is_array(options[1]) or count_elements(options[1]) != 1):
        raise OctaveError("isstrprop: FLAG must be a real scalar")
    name = _SYNONYMS.get(kind, kind) if isinstance(kind, str) else ""
    if name not in _CLASSES:
        raise OctaveError("isstrprop: invalid string property")
    flags = _classify(f"is{name}", _CLASSES[name][0], s)
    return (
        Cell.of([flags]) if options and to_condition(options[1]) and type(s) is not Cell else flags
    )
