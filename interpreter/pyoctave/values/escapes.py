"""Backslash escapes in strings that were written in single quotes."""

from pyoctave.values.errors import warn
from pyoctave.values.types import DoubleQuoted

CONTROL_ESCAPES = dict(zip("abfnrtv", "\a\b\f\n\r\t\v"))
_OCTAL = "01234567"
_HEXADECIMAL = "0123456789abcdefABCDEF"


def expand_escapes(string: str, max_hex_digits: int | None = None, literals: str = "\\'\"") -> str:
    """Return `string` with escapes expanded. `literals` may follow a backslash with no warning."""
    if "\\" not in string:
        return string
    pieces: list[str] = []
    start = 0
    while 0 <= (backslash_index := string.find("\\", start)) < len(string) - 1:
        character, end = _parse_escape(
            string, backslash_index + 1, max_hex_digits or len(string), literals
        )
        pieces += string[start:backslash_index], character
        start = end
    return "".join(pieces) + string[start:]


def expand_template_escapes(string: str) -> str:
    """Return `string` with its escapes expanded as by `printf`, unless it is double-quoted."""
    if type(string) is DoubleQuoted or "\\" not in string:
        return string
    return expand_escapes(string, 2, "\\'\"$")


def _parse_escape(string: str, start: int, max_hex_digits: int, literals: str) -> tuple[str, int]:
    letter = string[start]
    if letter in _OCTAL:
        digits = _scan_digits(string, start, _OCTAL, 3)
        return chr(int(digits, 8) % 256), start + len(digits)
    if letter == "x":
        digits = _scan_digits(string, start + 1, _HEXADECIMAL, max_hex_digits)
        if not digits:
            warn("malformed hex escape sequence '\\x' -- converting to '\\0'")
        return chr(int(digits or "0", 16) % 256), start + 1 + len(digits)
    if letter not in CONTROL_ESCAPES and letter not in literals:
        warn(f"unrecognized escape sequence '\\{letter}' -- converting to '{letter}'")
    return CONTROL_ESCAPES.get(letter, letter), start + 1


def _scan_digits(string: str, start: int, digits: str, max_length: int) -> str:
    end, limit = start, min(start + max_length, len(string))
    while end < limit and string[end] in digits:
        end += 1
    return string[start:end]
