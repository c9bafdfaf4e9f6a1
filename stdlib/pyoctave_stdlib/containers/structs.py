"""Making structs, and working with their fields."""

from collections.abc import Iterable, Sequence
from math import prod

lazy import numpy as np

from pyoctave.runtime.arguments import ensure_axis, parse_real_arg
from pyoctave.runtime.builtin import builtin, make_usage_error
from pyoctave.values.assignment import assign
from pyoctave.values.conversion import (
    count_elements,
    get_shape,
    to_cell,
    to_numeric_array,
    to_octave_string,
)
from pyoctave.values.errors import OctaveError, warn
from pyoctave.values.indexing import apply_index_chain, parse_field_name
from pyoctave.values.predicates import is_cellstr, is_char, is_numeric, is_string, is_struct
from pyoctave.values.root_class import get_property
from pyoctave.values.types import (
    MAX_DIMENSIONS,
    BuiltinResult,
    Cell,
    IndexOperation,
    ObjectValue,
    Shape,
    Struct,
    StructArray,
    Value,
    make_object_array,
    make_struct_value,
)
from pyoctave_stdlib.strings.text import make_logical_array, to_string_cell


def build_struct_array(keys: Sequence[str], rows: Iterable[Iterable[Value]], shape: Shape) -> Value:
    """Return a struct array of `shape`. `rows` has each element's values, in column-major order."""
    items = (Struct(dict(zip(keys, row))) for row in rows)
    return make_struct_value(make_object_array(items, shape), dict.fromkeys(keys))


def _properties_to_struct(value: ObjectValue) -> Struct:
    message = "struct: converting a classdef object into a struct overrides the access restrictions"
    warn(f"{message} defined for properties.", "Octave:classdef-to-struct")
    return Struct(
        {name: get_property(value, name) for name in value.octave_class.public_property_names}
    )


@builtin
def struct(*args: Value) -> BuiltinResult:
    """s = struct (), struct (field, value, ...), struct ([], fields)

    Make a struct. A cell array as a value makes a struct array with one element for each cell.

    Example: struct ('name', 'Ana', 'mark', 17)
    """
    keys, values = args[::2], args[1::2]
    if len(args) == 1:
        if is_struct(args[0]):
            return args[0]
        if isinstance(args[0], ObjectValue):
            return _properties_to_struct(args[0])
    if len(args) in (1, 2) and is_numeric(args[0]) and not count_elements(args[0]):
        error_message = "struct: second argument should be a cell array of field names"
        names = to_string_cell(args[1], error_message).items() if values else []
        return build_struct_array(
            list(dict.fromkeys(map(to_octave_string, names))), (), get_shape(args[0])
        )
    if len(args) % 2 or not all(map(is_char, keys)):
        raise OctaveError('struct: additional arguments must occur as "field", VALUE pairs')
    if Cell not in map(type, values):
        return Struct(dict(zip(map(parse_field_name, keys), values)))
    cells = list(map(to_cell, values))
    first = next((k for k, cell in enumerate(cells) if count_elements(cell) != 1), 0)
    shape, count = cells[first].shape, count_elements(cells[first])
    for k, cell in enumerate(cells):
        if count_elements(cell) != 1 and cell.shape != shape:
            raise OctaveError(
                f"struct: dimensions of parameter {2 * first + 2} "
                f"do not match those of parameter {2 * k + 2}"
            )
    columns = [
        cell.items() * count if count_elements(cell) == 1 else cell.items() for cell in cells
    ]
    return build_struct_array(list(map(parse_field_name, keys)), zip(*columns), shape)


@builtin("fieldnames", "struct_elements")
def fieldnames(s: Value) -> BuiltinResult:
    """names = fieldnames (s)

    The names of a struct's fields, as a column of cells.

    Example: fieldnames (struct ('a', 1, 'b', 2))
    """
    if isinstance(s, ObjectValue):
        return Cell.of(s.octave_class.properties, (-1, 1))
    if not is_struct(s):
        raise OctaveError("fieldnames: Invalid input argument")
    return Cell.of(s.keys, (-1, 1))


@builtin("isfield", "struct_contains")
def isfield(s: Value, name: Value) -> BuiltinResult:
    """tf = isfield (s, name), isfield (s, names)

    True if S is a struct with a field of this name.

    Example: isfield (struct ('a', 1), {'a', 'b'})
    """
    if type(s) is Struct and isinstance(name, str):
        return name in s.fields
    if not is_struct(s):
        return False
    keys = set(s.keys)
    if isinstance(name, Cell):
        return make_logical_array(
            (is_string(n) and to_octave_string(n) in keys for n in name.items()), name.shape
        )
    return is_string(name) and to_octave_string(name) in keys


@builtin
def numfields(s: Value) -> int:
    """n = numfields (s)

    The number of fields of a struct.

    Example: numfields (struct ('a', 1, 'b', 2))
    """
    if not is_struct(s):
        raise OctaveError("numfields: argument must be a struct")
    return len(s.keys)


@builtin
def struct2cell(s: Value) -> Cell:
    """c = struct2cell (s)

    The values of a struct's fields, as a column of cells for each element.

    Example: struct2cell (struct ('a', 1, 'b', 'two'))
    """
    if not is_struct(s):
        raise OctaveError("struct2cell: argument S must be a structure")
    values = (value for item in s.items() for value in item.fields.values())
    return Cell.of(values, (len(s.keys), *s.shape))


@builtin
def cell2struct(c: Value, fields: Value, dim: Value = 1.0) -> BuiltinResult:
    """s = cell2struct (c, fields), cell2struct (c, fields, dim)

    Make a struct array whose fields run along one dimension of a cell array, by default the first.

    Example: cell2struct ({'Ana'; 17}, {'name', 'mark'})
    """
    if not isinstance(c, Cell):
        raise OctaveError("cell2struct: argument CELL must be of type cell")
    error_message = "cell2struct: FIELDS must be a cell array of strings or a scalar string"
    if not is_string(fields) and not is_cellstr(fields):
        raise OctaveError(error_message)
    keys = list(map(parse_field_name, to_string_cell(fields, error_message).items()))
    if not is_numeric(dim):
        raise OctaveError("cell2struct: DIM must be a real scalar")
    number = parse_real_arg(dim, "cell2struct: DIM")
    if not 1 <= number <= MAX_DIMENSIONS:
        raise OctaveError("cell2struct: DIM must be a valid dimension")
    axis = int(number) - 1
    data = np.moveaxis(ensure_axis(c.data, axis), axis, 0)
    if len(data) != len(keys):
        raise OctaveError("cell2struct: number of FIELDS does not match dimension")
    shape = data.shape[1:]
    return build_struct_array(
        keys, data.reshape((len(keys), prod(shape)), order="F").T.tolist(), shape
    )


def _select_fields(s: Struct | StructArray, keys: Sequence[str]) -> Value:
    if type(s) is Struct:
        return Struct({key: s.fields[key] for key in keys})
    return build_struct_array(
        keys, (map(item.fields.__getitem__, keys) for item in s.items()), s.shape
    )


@builtin
def rmfield(s: Value, names: Value) -> BuiltinResult:
    """t = rmfield (s, name), rmfield (s, names)

    A struct without the named fields.

    Example: rmfield (struct ('a', 1, 'b', 2), 'a')
    """
    if not is_struct(s):
        raise OctaveError("rmfield: first argument must be a struct")
    error_message = "rmfield: second argument must be a cellstr or character string"
    kept = dict.fromkeys(s.keys)
    for name in [names] if isinstance(names, str) else to_string_cell(names, error_message).items():
        if to_octave_string(name) not in kept:
            raise OctaveError(f"rmfield: structure does not contain field {to_octave_string(name)}")
        del kept[to_octave_string(name)]
    return _select_fields(s, list(kept))


def _parse_field_order(keys: Sequence[str], order: Value | None) -> Sequence[str]:
    ordered_keys: Sequence[str]
    if order is None:
        return sorted(keys)
    if is_struct(order):
        ordered_keys, error_message = order.keys, "structures S1 and S2 do not have the same fields"
    elif is_cellstr(order):
        ordered_keys = list(map(to_octave_string, order.items()))
        error_message = "CELLSTR list does not match structure fields"
    elif is_numeric(order):
        numbered = dict(enumerate(keys, 1))
        ordered_keys = [
            numbered.get(number, "") for number in to_numeric_array(order).ravel("F").tolist()
        ]
        error_message = "invalid permutation vector P"
    else:
        raise OctaveError(
            "orderfields: second argument must be structure, cellstr, or permutation vector"
        )
    if sorted(ordered_keys) != sorted(keys):
        raise OctaveError(f"orderfields: {error_message}")
    return ordered_keys


@builtin
def orderfields(s: Value, order: Value | None = None) -> BuiltinResult:
    """[t, p] = orderfields (s), orderfields (s, order)

    Sort the fields of a struct by name, or put them in the order of another struct, a list of
    names or a permutation.

    Example: orderfields (struct ('b', 1, 'a', 2))
    """
    if not is_struct(s):
        raise OctaveError("orderfields: S1 must be a struct")
    ordered_keys = _parse_field_order(s.keys, order)
    indices = {key: index for index, key in enumerate(s.keys, 1)}
    return _select_fields(s, ordered_keys), np.array(
        [indices[key] for key in ordered_keys], float
    ).reshape(-1, 1)


def _parse_index_chain(name: str, path: Sequence[Value]) -> list[IndexOperation]:
    if not all(is_string(step) or isinstance(step, Cell) for step in path):
        raise OctaveError(f"{name}: invalid index")
    return [
        ("(", tuple(x.items())) if isinstance(x, Cell) else (".", parse_field_name(x)) for x in path
    ]


@builtin
def getfield(s: Value, step: Value, *more: Value) -> BuiltinResult:
    """x = getfield (s, field), getfield (s, {i}, field, {j}, ...)

    The value of a field. Further names reach nested fields, and cell arrays hold subscripts.

    Example: getfield (struct ('a', [4 5 6]), 'a', {2})
    """
    return apply_index_chain(s, _parse_index_chain("getfield", (step, *more)))


@builtin
def setfield(s: Value, step: Value, last: Value, *more: Value) -> BuiltinResult:
    """t = setfield (s, field, x), setfield (s, {i}, field, {j}, ..., x)

    A copy of a struct with one field set. The path to the field is written as for getfield.

    Example: setfield (struct (), 'a', 'b', 3)
    """
    arguments = (step, last, *more)
    path, value = arguments[:-1], arguments[-1]
    return assign(True, value, s, _parse_index_chain("setfield", path))


@builtin
def substruct(*args: Value) -> BuiltinResult:
    """idx = substruct (type, subs, ...)

    The struct array that describes a chain of indexing to subsref and subsasgn.

    Example: subsref ([4 5 6], substruct ('()', {2}))
    """
    if not args or len(args) % 2:
        raise make_usage_error("substruct")
    pairs = list(zip(args[::2], args[1::2]))
    for kind, subscripts in pairs:
        if kind not in ("()", "{}", "."):
            raise OctaveError('substruct: TYPE must be one of "()", "{}", or ""')
        if kind == "." and not is_string(subscripts):
            raise OctaveError("substruct: for TYPE == ., SUBS must be a character string")
        if kind != "." and not isinstance(subscripts, Cell):
            raise OctaveError("substruct: for TYPE == () or {}, SUBS must be a cell array")
    return build_struct_array(("type", "subs"), pairs, (1, len(pairs)))


@builtin
def namedargs2cell(s: Value) -> BuiltinResult:
    """c = namedargs2cell (s)

    The names and values of a struct's fields, in turn, as a row of cells.

    Example: namedargs2cell (struct ('LineWidth', 2))
    """
    if not isinstance(s, Struct):
        raise OctaveError("namedargs2cell: S must be a scalar structure")
    return Cell.of(part for pair in s.fields.items() for part in pair)
