"""Assignment targets that are read before they are assigned: for `end`, and in `[...] = ...`."""

from collections.abc import Sequence
from math import prod
from typing import Any

from pyoctave.values.array_assignment import compute_required_shape, write_elements
from pyoctave.values.assignment import assign, copy_with_field, make_assignment_error
from pyoctave.values.conversion import count_elements, get_elements, get_shape
from pyoctave.values.copy_on_write import grow_array
from pyoctave.values.errors import IndexTypeError, OctaveError
from pyoctave.values.indexing import apply_index_chain, make_index_type_error
from pyoctave.values.predicates import is_struct
from pyoctave.values.subscripts import fold_trailing_dimensions, parse_subscripts
from pyoctave.values.types import (
    COLON,
    Cell,
    IndexOperation,
    ObjectValue,
    Struct,
    StructArray,
    Value,
    make_filled_array,
    make_object_array,
)


def read_lvalue(base: Value | None, *steps: IndexOperation) -> Value:
    """Return the current value of `base<steps>`, for `end`. An undefined variable is empty."""
    if base is None:
        return ""
    try:
        return apply_index_chain(base, steps) if steps else base
    except OctaveError as error:
        if error.identifier not in ("Octave:index-out-of-bounds", "Octave:invalid-index"):
            raise
        raise OctaveError(
            "error evaluating partial expression for END", note=error.message
        ) from None


def _read_container(base: Value | None, path: Sequence[IndexOperation]) -> Value:
    """Return the value of `base<path>`, or an empty value if the assignment will create it."""
    if base is not None and not is_struct(base) and not count_elements(base):
        return ""
    try:
        container = read_lvalue(base, *path)
    except IndexTypeError:
        raise
    except OctaveError:
        return ""
    if type(container) is tuple:
        raise make_index_type_error(container, "(")
    return container


def _count_subscripts(container: Value, key: Sequence[Value], name: str) -> list[int]:
    dims = fold_trailing_dimensions(get_shape(container), len(key))
    return [subscript.count for subscript in parse_subscripts(key, dims, name)]


def count_target_values(base: Value | None, steps: Sequence[IndexOperation], name: str) -> int:
    """Return how many values a target such as `c{1:2}` or `s.field` takes in `[...] = ...`."""
    symbol, key = steps[-1]
    if symbol == "(" or isinstance(base, ObjectValue):
        return 1
    if symbol == "." and len(steps) > 1 and steps[-2][0] == "(":
        steps, key = steps[:-1], steps[-2][1]
    elif symbol == ".":
        container = _read_container(base, steps[:-1])
        if isinstance(container, ObjectValue):
            return 1
        count = count_elements(container)
        return count if count or is_struct(container) else 1
    container = _read_container(base, steps[:-1])
    return (
        1 if isinstance(container, ObjectValue) else prod(_count_subscripts(container, key, name))
    )


def assign_list(
    base: Value | None, steps: Sequence[IndexOperation], values: Sequence[Value], name: str
) -> Any:
    """Assign `values` to `base<steps>`, for which `count_target_values` returned their count."""
    symbol, key = steps[-1]
    is_indexed = symbol == "." and len(steps) > 1 and steps[-2][0] == "("
    path = steps[: -2 if is_indexed else -1]
    subscripts = key if symbol == "{" else steps[-2][1] if is_indexed else (COLON,)
    container = _read_container(base, path)
    counts = _count_subscripts(container, subscripts, name)
    has_expected_type = type(container) is Cell if symbol == "{" else is_struct(container)
    if not has_expected_type and (count_elements(container) or is_struct(container)):
        raise make_assignment_error(container, "(." if is_indexed else symbol)
    if symbol == "{":
        cell = container if type(container) is Cell else Cell.from_shape((0, 0))
        updated = write_elements(True, make_object_array(values, counts), cell, subscripts, name)
    else:
        updated = _assign_field_values(container, subscripts, counts, key, values)
    return assign(True, updated, base, path, name) if path else updated


def _assign_field_values(
    container: Value,
    subscripts: Sequence[Value],
    counts: list[int],
    key: str,
    values: Sequence[Value],
) -> Value:
    """Return `container` with the field `key` of the elements at `subscripts` set to `values`."""
    keys = container.keys if is_struct(container) else ()
    array = StructArray(
        get_elements(container) if is_struct(container) else make_filled_array((0, 0), None), keys
    )
    if key not in keys:
        array = copy_with_field(array, key)
    dims = fold_trailing_dimensions(array.shape, len(subscripts))
    grow_array(array, compute_required_shape(array.shape, parse_subscripts(subscripts, dims, "")))
    old = apply_index_chain(array, [("(", subscripts)]).items()
    new = (Struct(item.fields | {key: value}) for item, value in zip(old, values))
    return write_elements(False, make_object_array(new, counts), array, subscripts, "")
