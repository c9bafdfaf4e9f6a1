"""Making char arrays, and cell arrays of strings, out of other values."""

from typing import Any

from pyoctave.runtime.builtin import builtin
from pyoctave.values.concat import concat_horizontal
from pyoctave.values.conversion import (
    count_elements,
    get_char_rows,
    get_shape,
    make_char_matrix,
    to_numeric_array,
    to_octave_string,
)
from pyoctave.values.errors import OctaveError
from pyoctave.values.predicates import is_array, is_cellstr, is_char
from pyoctave.values.types import (
    STRING_TYPES,
    BuiltinResult,
    Cell,
    DoubleQuoted,
    FunctionHandle,
    Value,
    check_element_count,
)
from pyoctave_stdlib.strings.text import EMPTY_STRING, make_char_row, to_char_value, zip_cells
lazy from pyoctave.runtime.interpreter import Interpreter


def _to_char_rows(value: Value, name: str) -> list[str]:
    """Return the rows that a value adds to a char matrix. An empty value adds one empty row."""
    if isinstance(value, str):
        return [value]
    if isinstance(value, Cell):
        return [row for item in value.items() for row in _to_char_rows(item, name)] or [""]
    if not is_array(value) or len(get_shape(value)) > 2:
        raise OctaveError(f"{name}: unable to convert some args to strings")
    return get_char_rows(to_char_value(value)) or [""]


@builtin("char", "str2mat", "setstr")
def char(x: Value, *more: Value) -> BuiltinResult:
    """s = char (x), char (s1, s2, ...), char (cell_array)

    Turn character codes into text, or stack strings as the rows of a matrix padded with blanks.

    Example: char ('one', 'three')
    """
    if not more:
        if type(x) is float and 0.0 <= x <= 255.0:
            return chr(int(x + 0.5))
        if isinstance(x, FunctionHandle):
            return x.text if x.text.startswith("@") else f"@{x.text}"
        if not isinstance(x, Cell):
            return to_char_value(x)
        if not x.data.size:
            return ""
    return make_char_matrix([row for value in (x, *more) for row in _to_char_rows(value, "char")])


@builtin
def strvcat(*values: Value) -> BuiltinResult:
    """s = strvcat (s1, s2, ...)

    Stack strings as the rows of a padded matrix, leaving out the empty ones.

    Example: strvcat ('one', '', 'three')
    """
    return make_char_matrix(
        [row for value in values for row in _to_char_rows(value, "strvcat") if row]
    )


@builtin
def cellstr(s: Value) -> Cell:
    """c = cellstr (s)

    Put each row of a char matrix in a cell of its own, without its trailing blanks.

    Example: cellstr (['ab '; 'cde'])
    """
    if is_cellstr(s):
        return s
    if not isinstance(s, Cell) and not (is_array(s) and len(get_shape(s)) == 2):
        raise OctaveError("cellstr: argument STRING must be a 2-D character array")
    return Cell.of([row.rstrip(" \0") for row in _to_char_rows(s, "cellstr")], (-1, 1))


@builtin
def iscellstr(x: Value) -> bool:
    """tf = iscellstr (x)

    True for a cell array that holds nothing but text.

    Example: iscellstr ({'a', 'b'})
    """
    return is_cellstr(x)


@builtin
def strcat(*values: Value) -> BuiltinResult:
    """s = strcat (s1, s2, ...)

    Join strings end to end, row by row or cell by cell. Strings lose their trailing blanks; those
    in cell arrays keep them.

    Example: strcat ({'a', 'b'}, '.txt')
    """
    if values and set(map(type, values)) <= STRING_TYPES:
        strings: tuple[Any, ...] = values  # narrowing each value would slow this path
        return make_char_row("".join([string.rstrip(" \0") for string in strings]))
    if not values:
        return EMPTY_STRING
    if not all(is_array(value) or isinstance(value, Cell) for value in values):
        raise OctaveError("strcat: inputs must be strings or cells of strings")
    cells = [value if isinstance(value, Cell) else cellstr(value) for value in values]
    groups, shape = zip_cells(cells, "strcat: arguments must be the same size, or be scalars")
    joined = [concat_horizontal(*group) for group in groups]
    if Cell in map(type, values):
        return Cell.of(joined, shape)
    return make_char_matrix(list(map(to_octave_string, joined)))


@builtin
def cstrcat(*values: Value) -> BuiltinResult:
    """s = cstrcat (s1, s2, ...)

    Join strings end to end, keeping their trailing blanks.

    Example: cstrcat ('one ', 'two')
    """
    if not all(map(is_char, values)):
        raise OctaveError("cstrcat: arguments must be character strings")
    return concat_horizontal(*values) if values else EMPTY_STRING


@builtin
def blanks(n: Value) -> str:
    """s = blanks (n)

    A string of N spaces.

    Example: ['a' blanks(3) 'b']
    """
    if type(n) is not float:
        n = (
            float(to_numeric_array(n).real.item())
            if is_array(n) and count_elements(n) == 1
            else -1.0
        )
    if n < 0 or not n.is_integer():
        raise OctaveError("blanks: N must be a non-negative integer")
    return DoubleQuoted(" " * check_element_count((int(n),)))


@builtin
def newline() -> str:
    """c = newline

    The character that ends a line.

    Example: ['one' newline 'two']
    """
    return "\n"


@builtin
def toascii(s: Value) -> BuiltinResult:
    """codes = toascii (s)

    The seven-bit codes of the characters of a string.

    Example: toascii ('ABC')
    """
    return to_numeric_array(to_char_value(s)) % 128


@builtin
def isstr(x: Value) -> bool:
    """tf = isstr (x)

    True for text: the old spelling of ischar.

    Example: isstr ('abc')
    """
    return is_char(x)


@builtin
def isstring(x: Value) -> bool:
    """tf = isstring (x)

    Always false, since text is held in char arrays and there is no string class.

    Example: isstring ('abc')
    """
    return False


@builtin
def com2str(z: Value, *, interp: Interpreter) -> str:
    """s = com2str (z)

    A complex number as text: an old relative of num2str.

    Example: com2str (1 + 2i)
    """
    if not is_array(z) or count_elements(z) != 1:
        raise OctaveError("com2str: Z must be a scalar")
    return interp.call("num2str", z)
