"""Reading numbers from strings."""

from functools import cache
from math import isinf, nan
lazy import re

lazy import numpy as np

from pyoctave.runtime.builtin import builtin
from pyoctave.runtime.workspace import Workspace
from pyoctave.values.conversion import (
    count_elements,
    decode_octave_string,
    from_ndarray,
    get_char_rows,
)
from pyoctave.values.errors import OctaveError
from pyoctave.values.predicates import is_char
from pyoctave.values.types import BuiltinResult, Cell, Value, make_empty_matrix
from pyoctave_stdlib.strings.text import make_double_row, to_single_string
lazy from pyoctave.runtime.interpreter import Interpreter

_PLAIN_NUMBER = "0123456789.+-eE \t\r\n"


@cache
def _compile_term_pattern() -> re.Pattern[str]:
    """Return the pattern for one term: signs, then `2`, `2i`, `2*i`, `i*2` or `i`."""
    number = r"(?:(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?|(?i:inf)|NaN|nan|NA)"
    real_first = rf"(?P<number>{number})(?P<unit>\s*(?:\*\s*)?[ij])?"
    unit_first = rf"[ij](?:\s*\*\s*(?P<factor>[-+]?{number}))?"
    return re.compile(
        rf"\s*(?P<signs>(?:[-+]\s*){{0,2}})(?:{real_first}|{unit_first})\s*", re.ASCII
    )


def _parse_number(text: str, interp: Interpreter) -> float | complex:
    if not text.strip(_PLAIN_NUMBER):
        try:
            number = float(text)
        except ValueError:
            pass
        else:
            return nan if isinf(number) else number
    text = text.replace(",", "")
    parts: dict[bool, float] = {}
    offset = 0
    while offset < len(text):
        term = _compile_term_pattern().match(text, offset)
        if term is None or (parts and not term["signs"]):
            return nan
        is_imaginary = not term["number"] or bool(term["unit"])
        digits = term["number"] or term["factor"] or "1"
        number = interp.call("NA") if digits.endswith("NA") else float(digits)
        if is_imaginary in parts or (isinf(number) and digits[-1] not in "fF"):
            return nan
        parts[is_imaginary] = -number if term["signs"].count("-") == 1 else number
        offset = term.end()
    if parts.get(True):
        return complex(parts.get(False, 0.0), parts[True])
    return parts.get(False, 0.0) if parts else nan


@builtin
def str2double(s: Value, *, interp: Interpreter) -> BuiltinResult:
    """x = str2double (s)

    The number that a string spells, or NaN if it spells none. A char matrix or a cell array gives
    one number for each string. Commas are taken to separate thousands.

    Example: str2double ({'3.14', '1e3', 'abc'})
    """
    if isinstance(s, str):
        return _parse_number(s, interp)
    if isinstance(s, Cell):
        found = [
            _parse_number(to_single_string(x), interp) if is_char(x) else nan for x in s.items()
        ]
        return from_ndarray(np.array(found).reshape(s.shape, order="F"))
    if not is_char(s) or not count_elements(s):
        return nan
    return from_ndarray(np.array([[_parse_number(row, interp)] for row in get_char_rows(s)]))


@cache
def _compile_row_pattern() -> re.Pattern[str]:
    """Return the pattern for a row of decimal literals, which `str2num` need not evaluate."""
    number = r"[-+]?(?:\d++\.?+\d*+|\.\d++)(?:[eE][-+]?\d++)?+"
    row = rf"(?P<numbers>{number}(?:(?: *+, *+| ++){number})*+)"
    return re.compile(rf" *+(\[)? *+{row} *+(?(1)\] *+)", re.ASCII)


@builtin
def str2num(s: Value, *, interp: Interpreter) -> BuiltinResult:
    """[x, ok] = str2num (s)

    Run a string as the inside of a matrix, giving [] if that fails. For one number, str2double is
    faster and runs no code.

    Example: str2num ('1 2; 3 4')
    """
    if not is_char(s):
        raise OctaveError("str2num: S must be a string or string array")
    if isinstance(s, str) and (row := _compile_row_pattern().fullmatch(s)):
        return make_double_row(list(map(float, row["numbers"].replace(",", " ").split()))), True
    try:
        code = f"[{decode_octave_string(';'.join(get_char_rows(s)))}]"
        return interp.evaluate(code, 1, Workspace(interp))[0], True
    except OctaveError as error:
        if error.is_interpreter_error:
            raise
        return make_empty_matrix(), False
