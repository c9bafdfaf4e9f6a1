"""Indexing by subscripts that are described in a struct array."""

from typing import Any

from pyoctave.runtime.builtin import builtin
from pyoctave.values.assignment import DELETE, store
from pyoctave.values.conversion import get_class_name, get_shape, to_octave_string
from pyoctave.values.errors import OctaveError
from pyoctave.values.indexing import apply_index_chain
from pyoctave.values.predicates import is_string, is_struct
from pyoctave.values.types import COLON, BuiltinResult, Cell, IndexOperation, Value

_SYMBOLS = {"()": "(", "{}": "{", ".": "."}


def _parse_index_operation(
    kind: Value, subs: Value, number: int, function_name: str
) -> IndexOperation:
    if not is_string(kind):
        raise OctaveError(f"{function_name}: type({number}) must be a string")
    if to_octave_string(kind) not in _SYMBOLS:
        raise OctaveError(f"{function_name}: invalid indexing type '{to_octave_string(kind)}'")
    if not (is_string(subs) or isinstance(subs, Cell)):
        raise OctaveError(f"{function_name}: subs({number}) must be a string or cell array")
    keys = subs.items() if isinstance(subs, Cell) else [subs]
    if to_octave_string(kind) != ".":
        colons = [COLON if is_string(key) and to_octave_string(key) == ":" else key for key in keys]
        return _SYMBOLS[to_octave_string(kind)], tuple(colons)
    if len(keys) != 1 or not is_string(keys[0]):
        raise OctaveError(f"{function_name}: string argument required for '.' index")
    return ".", str(to_octave_string(keys[0]))


def _parse_index_chain(description: Value, function_name: str) -> list[IndexOperation]:
    if not is_struct(description) or {*description.keys} != {"type", "subs"}:
        expected = "a structure with fields 'type' and 'subs'"
        raise OctaveError(f"{function_name}: second argument must be {expected}")
    return [
        _parse_index_operation(item.fields["type"], item.fields["subs"], number, function_name)
        for number, item in enumerate(description.items(), 1)
    ]


@builtin
def subsref(value: Value, description: Value, *, nout: int) -> Any:
    """y = subsref (x, idx)

    Index `x` by the steps in a struct array with the fields `type` ("()", "{}" or ".") and `subs`.

    Example: subsref (magic (3), struct ("type", "()", "subs", {{2, ":"}}))
    """
    return apply_index_chain(value, _parse_index_chain(description, "subsref"), "", max(nout, 1))


@builtin
def subsasgn(value: Value, description: Value, new: Value) -> BuiltinResult:
    """y = subsasgn (x, idx, new)

    A copy of `x` in which the part that `subsref (x, idx)` reads is `new`. `[]` deletes elements.

    Example: subsasgn (1:3, struct ("type", "()", "subs", {{2}}), 9)
    """
    steps = _parse_index_chain(description, "subsasgn")
    if not steps:
        return new
    deletes = steps[-1][0] == "(" and get_class_name(new) == "double" and get_shape(new) == (0, 0)
    return store(steps, DELETE if deletes else new, True, value, "")
