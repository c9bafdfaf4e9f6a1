"""Backslash sequences, in strings and in patterns."""

from pyoctave.runtime.arguments import parse_string_arg
from pyoctave.runtime.builtin import builtin
from pyoctave.values.conversion import to_octave_string
from pyoctave.values.errors import OctaveError
from pyoctave.values.escapes import CONTROL_ESCAPES, expand_escapes
from pyoctave.values.predicates import is_char
from pyoctave.values.types import BuiltinResult, Value
from pyoctave_stdlib.strings.text import map_strings

_SPELLED = {letter: f"\\{name}" for name, letter in CONTROL_ESCAPES.items()}
_UNDO = str.maketrans({**_SPELLED, "\0": "\\0", "\\": "\\\\", '"': '\\"'})
_TRANSLATIONS = {
    "escape": str.maketrans({special: f"\\{special}" for special in "\\[](){}.*+?^$|"}),
    "wildcard": str.maketrans({".": "\\.", "*": ".*", "?": "."}),
}


@builtin
def do_string_escapes(s: Value) -> str:
    """t = do_string_escapes (s)

    Turn backslash sequences into the characters that they stand for.

    Example: do_string_escapes ('a\\tb')
    """
    if not is_char(s):
        raise OctaveError("do_string_escapes: STRING argument must be of type string")
    return str(expand_escapes(to_octave_string(s)))


@builtin
def undo_string_escapes(s: Value) -> str:
    """t = undo_string_escapes (s)

    Write special characters as backslash sequences.

    Example: undo_string_escapes (newline)
    """
    return parse_string_arg(s, "undo_string_escapes: STRING argument").translate(_UNDO)


@builtin
def regexptranslate(operation: Value, s: Value) -> BuiltinResult:
    """pattern = regexptranslate ("escape", s), regexptranslate ("wildcard", s)

    A regular expression that matches a string literally, or that does what its * and ? do.

    Example: regexptranslate ('wildcard', '*.m')
    """
    table = _TRANSLATIONS.get(parse_string_arg(operation, "regexptranslate: operation OP").lower())
    if table is None:
        raise OctaveError("regexptranslate: invalid operation OP")
    return map_strings(lambda row: row.translate(table), s, "regexptranslate: S must be a string")
