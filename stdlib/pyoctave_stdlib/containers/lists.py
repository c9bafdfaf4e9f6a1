"""The lists of Octave 2.1, which are rows of cells here."""

lazy import numpy as np

from pyoctave.runtime.arguments import parse_integer_arg
from pyoctave.runtime.builtin import builtin
from pyoctave.values.conversion import to_numeric_array
from pyoctave.values.errors import OctaveError
from pyoctave.values.predicates import is_array
from pyoctave.values.types import BuiltinResult, Cell, Value


def _parse_list_arg(value: Value, name: str) -> list[Value]:
    if not isinstance(value, Cell):
        raise OctaveError(f"{name}: the argument must be a list")
    return value.items()


@builtin
def list_(*items: Value) -> BuiltinResult:
    """l = list (a, b, ...)

    A list of the arguments: the old spelling of {a, b, ...}.

    Example: list (1, 'two')
    """
    return Cell.of(items)


@builtin
def islist(x: Value) -> bool:
    """tf = islist (x)

    True for a list, that is, a cell array.

    Example: islist (list (1, 2))
    """
    return isinstance(x, Cell)


@builtin
def nth(items: Value, n: Value) -> BuiltinResult:
    """x = nth (l, n)

    Item N of a list: the old spelling of l{n}.

    Example: nth (list ('a', 'b'), 2)
    """
    elements, index = _parse_list_arg(items, "nth"), parse_integer_arg(n, "nth: N")
    if not 1 <= index <= len(elements):
        raise OctaveError(f"nth: index = {index} out of range")
    return elements[index - 1]


@builtin
def append(items: Value, *more: Value) -> BuiltinResult:
    """l = append (l, a, b, ...)

    A list with further items at its end. An argument that is a list adds its own items.

    Example: append (list (1), 2, 3)
    """
    added = (item for x in more for item in (x.items() if isinstance(x, Cell) else [x]))
    return Cell.of([*_parse_list_arg(items, "append"), *added])


@builtin
def reverse(items: Value) -> BuiltinResult:
    """r = reverse (l)

    A list in the opposite order.

    Example: reverse (list (1, 2, 3))
    """
    return Cell.of(reversed(_parse_list_arg(items, "reverse")))


@builtin
def splice(
    items: Value, offset: Value, length: Value | None = None, inserted: Value | None = None
) -> BuiltinResult:
    """r = splice (l, offset), splice (l, offset, length), splice (l, offset, length, other)

    Replace LENGTH items from position OFFSET on, by default all the rest, by those of another list.

    Example: splice (list (1, 2, 3), 2, 1, list ('a', 'b'))
    """
    elements = _parse_list_arg(items, "splice")
    start = parse_integer_arg(offset, "splice: OFFSET", 1) - 1
    stop = (
        len(elements) if length is None else start + parse_integer_arg(length, "splice: LENGTH", 0)
    )
    if max(start, stop) > len(elements):
        raise OctaveError("splice: OFFSET and LENGTH reach past the end of the list")
    elements[start:stop] = [] if inserted is None else _parse_list_arg(inserted, "splice")
    return Cell.of(elements)


@builtin
def values(x: Value) -> BuiltinResult:
    """v = values (m), values (m, keys), values (x)

    The values of a map, in the order of its keys or of those in a cell array. For a numeric vector,
    as in Octave 2.1, its distinct values in a sorted column.

    Example: values (containers.Map ({'b', 'a'}, [1 2]))
    """
    if not is_array(x):
        note = "for a struct, use fieldnames, isfield, struct2cell and rmfield"
        message = "values: the first argument must be a containers.Map"
        raise OctaveError(message, "Octave:undefined-function", note)
    return np.unique(to_numeric_array(x)).reshape(-1, 1)
