"""Whether strings are equal."""

from collections.abc import Callable
from typing import Any

from pyoctave.runtime.arguments import parse_integer_arg
from pyoctave.runtime.builtin import builtin
from pyoctave.values.conversion import get_char_rows, get_shape, to_octave_string
from pyoctave.values.errors import OctaveError
from pyoctave.values.predicates import is_char
from pyoctave.values.types import STRING_TYPES, BuiltinResult, Cell, Value
from pyoctave_stdlib.strings.text import make_logical_array, to_single_string, zip_cells

Key = Callable[[str], str | bytes]


def _fold_case(string: str) -> bytes:
    return string.encode("latin-1").lower()


def _get_comparison_keys(cell: Cell, key: Key) -> list[Any]:
    """Return `key` of each element of `cell`, or None for one that is not text."""
    items: list[Any] = cell.items()  # narrowing each item would slow the fast path
    if items and set(map(type, items)) <= STRING_TYPES:
        return items if key is str else list(map(key, items))
    return [key(to_single_string(item)) if is_char(item) else None for item in items]


def _compare(name: str, a: Value, b: Value, key: Key, sized: bool = True) -> Value:
    """Compare by `key`. With `sized`, char arrays must also agree in shape."""
    if not isinstance(a, Cell):
        a, b = b, a
    if not isinstance(a, Cell):
        if not (is_char(a) and is_char(b)) or (sized and get_shape(a) != get_shape(b)):
            return False
        return key(to_octave_string(a)) == key(to_octave_string(b))
    if isinstance(b, Cell):
        return _compare_cells(name, a, b, key)
    if not is_char(b):
        return False
    rows, keys = list(map(key, get_char_rows(b) or [""])), _get_comparison_keys(a, key)
    if len(rows) == 1:
        expected = rows[0]
        return make_logical_array([item == expected for item in keys], a.shape)
    if len(keys) == 1:
        return make_logical_array([row == keys[0] for row in rows], (len(rows), 1))
    if len(keys) != len(rows):
        return False
    return make_logical_array([item == row for item, row in zip(keys, rows)], a.shape)


def _compare_cells(name: str, a: Cell, b: Cell, key: Key) -> Value:
    keys = [Cell.of(_get_comparison_keys(cell, key), cell.shape) for cell in (a, b)]
    pairs, shape = zip_cells(keys, f"{name}: nonconformant cell arrays")
    return make_logical_array([left == right and left is not None for left, right in pairs], shape)


@builtin
def strcmp(a: Value, b: Value) -> BuiltinResult:
    """tf = strcmp (a, b)

    True if two strings are the same. A cell array of strings gives one answer for each.

    Example: strcmp ({'yes', 'no'}, 'yes')
    """
    if isinstance(a, str) and isinstance(b, str):
        return a == b
    return _compare("strcmp", a, b, str)


@builtin
def strcmpi(a: Value, b: Value) -> BuiltinResult:
    """tf = strcmpi (a, b)

    Like strcmp, ignoring the case of letters.

    Example: strcmpi ('Yes', 'YES')
    """
    if isinstance(a, str) and isinstance(b, str):
        return _fold_case(a) == _fold_case(b)
    return _compare("strcmpi", a, b, _fold_case)


def _compare_prefixes(name: str, a: Value, b: Value, n: Value, key: Key) -> Value:
    count = parse_integer_arg(n, f"{name}: N")
    if count < 0:
        raise OctaveError(f"{name}: N must be greater than or equal to 0")
    if isinstance(a, str) and isinstance(b, str):
        return key(a[:count]) == key(b[:count])
    return _compare(name, a, b, lambda string: key(string[:count]), sized=False)


@builtin
def strncmp(a: Value, b: Value, n: Value) -> BuiltinResult:
    """tf = strncmp (a, b, n)

    True if the first N characters of two strings are the same.

    Example: strncmp ('apple', 'apply', 4)
    """
    return _compare_prefixes("strncmp", a, b, n, str)


@builtin
def strncmpi(a: Value, b: Value, n: Value) -> BuiltinResult:
    """tf = strncmpi (a, b, n)

    Like strncmp, ignoring the case of letters.

    Example: strncmpi ('Apple', 'APPLY', 4)
    """
    return _compare_prefixes("strncmpi", a, b, n, _fold_case)
