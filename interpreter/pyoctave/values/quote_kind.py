"""The quote kind of a char value, which decides whether `printf` still expands its escapes.

A double-quoted row is a `DoubleQuoted`, and a double-quoted array has dtype metadata, so indexing
and assignment preserve the kind. Python's string methods return a plain `str`, so a text function
returns a single-quoted result unless it sets the kind here. That is also Octave's default.
"""

from pyoctave.values.predicates import is_double_quoted
from pyoctave.values.types import CHAR, Array, DoubleQuoted, Value, get_double_quoted_dtype


def set_quote_kind(value: Value, double_quoted: bool) -> Value:
    """Return the char `value` with the requested quote kind. Return any other value unchanged."""
    if isinstance(value, str):
        return DoubleQuoted(value) if double_quoted else str(value)
    if type(value) is not Array or value.data.dtype.kind != "S":
        return value
    if is_double_quoted(value) == double_quoted:
        return value
    return Array(value.data.view(get_double_quoted_dtype() if double_quoted else CHAR))


def to_single_quoted(value: Value) -> Value:
    return set_quote_kind(value, False) if is_double_quoted(value) else value


def copy_quote_kind(source: Value, result: Value) -> Value:
    """Return `result`, which was built as single-quoted, with the quote kind of `source`."""
    return set_quote_kind(result, True) if is_double_quoted(source) else result
