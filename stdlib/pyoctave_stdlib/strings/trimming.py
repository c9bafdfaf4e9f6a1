"""Cutting and padding the ends of strings."""

from pyoctave.runtime.arguments import parse_integer_arg, parse_real_arg, parse_string_arg
from pyoctave.runtime.builtin import builtin
from pyoctave.values.conversion import (
    count_elements,
    get_char_rows,
    get_shape,
    make_char_matrix,
    to_condition,
)
from pyoctave.values.errors import OctaveError
from pyoctave.values.predicates import is_array, is_char
from pyoctave.values.quote_kind import copy_quote_kind
from pyoctave.values.types import MAX_ELEMENTS, BuiltinResult, Cell, Value
from pyoctave_stdlib.strings.text import (
    EMPTY_STRING,
    WHITESPACE,
    make_char_array,
    make_char_row,
    map_cell,
    map_strings,
)


def _trim_columns(name: str, value: Value, leading: str, trailing: str) -> Value:
    """Drop the columns at each end that hold only the given characters."""
    if isinstance(value, str):
        return value.lstrip(leading).rstrip(trailing)
    if isinstance(value, Cell):
        return map_cell(lambda item: _trim_columns(name, item, leading, trailing), value)
    if not is_char(value):
        if name == "deblank" and is_array(value) and not count_elements(value):
            return value
        raise OctaveError(f"{name}: S argument must be a string or cellstring")
    rows = get_char_rows(value)
    stop = max((len(row.rstrip(trailing)) for row in rows), default=0)
    if not stop:
        return ""
    start = min(len(row) - len(row.lstrip(leading)) for row in rows)
    return make_char_matrix([row[start:stop] for row in rows])


def _restore_quote_kind(source: Value, trimmed: Value) -> Value:
    is_blank = isinstance(trimmed, str) and not trimmed
    return EMPTY_STRING if is_blank else copy_quote_kind(source, trimmed)


@builtin
def strtrim(s: Value) -> BuiltinResult:
    """t = strtrim (s)

    Remove white space from both ends of a string, or of each string in a cell array.

    Example: strtrim ('  padded  ')
    """
    if type(s) is str:
        return s.strip(WHITESPACE) or EMPTY_STRING
    return _restore_quote_kind(s, _trim_columns("strtrim", s, WHITESPACE, WHITESPACE))


@builtin
def deblank(s: Value) -> BuiltinResult:
    """t = deblank (s)

    Remove white space and null characters from the end of a string.

    Example: deblank ('padded  ')
    """
    trimmed = _trim_columns("deblank", s, "", WHITESPACE + "\0")
    return _restore_quote_kind(s, trimmed) if count_elements(s) else s


@builtin
def strtrunc(s: Value, n: Value) -> BuiltinResult:
    """t = strtrunc (s, n)

    Keep at most the first N characters of each string.

    Example: strtrunc ({'January', 'May'}, 3)
    """
    if not is_array(n) or count_elements(n) != 1 or not parse_real_arg(n, "strtrunc: N") >= 0:
        raise OctaveError("strtrunc: length N must be a positive integer (N >= 0)")
    count = int(min(parse_real_arg(n, "strtrunc: N"), MAX_ELEMENTS))
    error_message = "strtrunc: S must be a character string or a cell array of strings"

    def truncate_text(text: Value) -> Value:
        if isinstance(text, str):
            return text if len(text) <= count else make_char_row(text[:count])
        return map_strings(lambda row: row[:count], text, error_message)

    return (
        map_cell(truncate_text, s) if isinstance(s, Cell) else copy_quote_kind(s, truncate_text(s))
    )


@builtin
def substr(s: Value, offset: Value, length: Value | None = None) -> BuiltinResult:
    """t = substr (s, offset), substr (s, offset, len)

    LEN characters from position OFFSET on. A negative OFFSET or LEN counts from the end.

    Example: substr ('hello', 2, 3)
    """
    if not is_char(s):
        raise OctaveError("substr: S must be a string or string array")
    if count_elements(offset) != 1 or (length is not None and count_elements(length) != 1):
        raise OctaveError("substr: OFFSET and LEN must be scalar integers")
    height, width = get_shape(s)[:2]
    first = parse_integer_arg(offset, "substr: OFFSET")
    if not 1 <= abs(first) <= width:
        raise OctaveError(f"substr: OFFSET = {first} out of range")
    if first < 0:
        first += width + 1
    count = width - first + 1 if length is None else parse_integer_arg(length, "substr: LEN")
    last = width + count if count < 0 else first + count - 1
    if last > width:
        raise OctaveError(f"substr: length LEN = {count} out of range")
    if count == 0:
        return copy_quote_kind(s, make_char_array("", (height, 0)))
    if last < first:
        raise OctaveError("substr: No overlap with chosen values of OFFSET and LEN")
    return copy_quote_kind(s, map_strings(lambda row: row[first - 1 : last], s, ""))


@builtin
def strjust(s: Value, position: Value = "right") -> BuiltinResult:
    """t = strjust (s), strjust (s, position)

    Move the text of each row to the "right", "left" or "center".

    Example: strjust (['a  '; 'bb '])
    """
    if not is_char(s) or len(get_shape(s)) > 2:
        raise OctaveError("strjust: S must be a string or 2-D character matrix")
    halves = {"left": 0, "right": 2}.get(parse_string_arg(position, "strjust: POS").lower(), 1)

    def justified(row: str) -> str:
        text = row.replace("\0", " ").strip(" ")
        return (" " * ((len(row) - len(text)) * halves // 2) + text).ljust(len(row))

    return map_strings(justified, s, "") if count_elements(s) else s


@builtin
def untabify(s: Value, width: Value = 8.0, trim: Value = False) -> BuiltinResult:
    """t = untabify (s), untabify (s, width), untabify (s, width, deblank)

    Replace tabs by the spaces that reach the next tab stop, every WIDTH columns.

    Example: untabify (sprintf ('a\\tb'), 4)
    """
    stop = parse_integer_arg(width, "untabify: TW")
    if abs(stop) >= 2**31:
        raise OctaveError("untabify: TW is out of range")
    error_message = "untabify: T must be a string or cellstring"
    expanded = map_strings(lambda row: row.expandtabs(stop), s, error_message)
    if not count_elements(s):
        return s
    return deblank(expanded) if to_condition(trim) else expanded
