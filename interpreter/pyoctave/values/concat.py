"""Concatenation: `[a, b; c]`, `{a, b; c}` and `cat`."""

from collections.abc import Sequence
from contextvars import ContextVar
from itertools import dropwhile, zip_longest
from typing import Any

lazy import numpy as np

from pyoctave.values.conversion import (
    INTEGER_CLASSES,
    cast,
    count_elements,
    from_ndarray,
    get_dtype_class,
    get_elements,
    get_shape,
    get_type_name,
    to_ndarray,
    to_octave_string,
)
from pyoctave.values.dispatch import call_operator_method, find_dominant_class
from pyoctave.values.errors import DimensionMismatchError, OctaveError, format_dimensions, warn
from pyoctave.values.predicates import is_array, is_char, is_double_quoted, is_struct
from pyoctave.values.quote_kind import set_quote_kind
from pyoctave.values.types import (
    CHAR,
    Array,
    Cell,
    DoubleQuoted,
    FunctionHandle,
    NDArray,
    ObjectValue,
    OctaveClass,
    Range,
    Shape,
    Struct,
    Value,
    check_element_count,
    make_empty_matrix,
    make_filled_array,
    make_object_array,
    make_struct_value,
    normalize_shape,
)

Rows = Sequence[Sequence[Value]]

# The settings of the current interpreter.
session_settings: ContextVar[dict[str, Value]] = ContextVar("settings")

_FLOAT, _STR = {float}, {str}
_DOUBLE_QUOTED, _STRINGS = {DoubleQuoted}, {str, DoubleQuoted}
_ARRAY_TYPES, _CELL_TYPES = {float, bool, complex, str, DoubleQuoted, Array, Range}, {Cell}
_SKIPPABLE_SHAPES = ((1, 0), (0, 1))


def concat_horizontal(*values: Value) -> Value:
    """Return `[a, b, ...]`."""
    # mypy cannot narrow `values` by `types`, and a test of each value would be slower.
    types = set(map(type, values))
    if types == _STR:
        return "".join(values)  # type: ignore[arg-type]
    if types == _FLOAT:
        return Array(np.array([values])) if len(values) > 1 else values[0]
    if types == _STRINGS:
        return "".join(values)  # type: ignore[arg-type]
    if types == _DOUBLE_QUOTED:
        return DoubleQuoted("".join(values))  # type: ignore[arg-type]
    return _try_concatenate_uniform(values, types, 1) or _concatenate_rows([values], 1)


def concat_vertical(*rows: Value) -> Value:
    """Return `[a; b; ...]`."""
    types = set(map(type, rows))
    if types == _FLOAT and len(rows) > 1:
        return Array(np.array(rows).reshape(-1, 1))
    result = _try_concatenate_uniform(rows, types, 0)
    return result or _concatenate_rows([(row,) for row in rows], 1)


def build_matrix_literal(*rows: Sequence[Value]) -> Value:
    """Return `[a, b; c, d]`. The class is that of all the elements together, not of each row."""
    is_rectangular = len(set(map(len, rows))) == 1
    if is_rectangular and {type(value) for row in rows for value in row} == _FLOAT:
        return from_ndarray(np.array(rows, order="F"))
    return _concatenate_rows(rows, 1)


def build_cell_literal(*rows: Sequence[Value]) -> Cell:
    """Return `{a, b; c, d}`."""
    width = len(rows[0]) if rows else 0
    if any(row and len(row) != width for row in rows):
        raise OctaveError("number of columns must match")
    if not width:
        return Cell.from_shape((len(rows) if len(rows) > 1 else 0, 0))
    return Cell(np.fromiter((value for row in rows for value in row), object).reshape(-1, width))


def concatenate(values: Sequence[Value], axis: int, function_name: str = "") -> Value:
    """Join `values` along the zero-based `axis`, by the rules of the builtin `function_name`."""
    if len(values) == 1 and isinstance(values[0], FunctionHandle):
        return values[0]
    result = _try_concatenate_uniform(values, set(map(type, values)), axis)
    return result or _concatenate_rows([values], axis, function_name)


def _try_concatenate_uniform(values: Sequence[Value], types: set[type], axis: int) -> Value | None:
    """Join 2-D `values` of one class whose dimensions match exactly. Return None for any others."""
    if len(values) < 2 or axis > 1 or not (types <= _ARRAY_TYPES or types == _CELL_TYPES):
        return None
    # Joining the transposes produces a column-major result.
    parts: list[Any] = [
        ((value,),) if type(value) is float else get_elements(value).T for value in values
    ]
    layouts = {("d", 2) if type(part) is tuple else (part.dtype.char, part.ndim) for part in parts}
    if len(layouts) > 1 or (layout := layouts.pop())[1] > 2:
        return None
    try:
        joined = np.concatenate(parts, 1 - axis).T
    except ValueError:
        return None
    if joined.size <= 1:
        return None
    result = from_ndarray(joined)
    return _apply_common_quote_kind(result, values) if layout[0] == "S" else result


def _apply_common_quote_kind(result: Value, values: Sequence[Value]) -> Value:
    """Return `result`, double-quoted only if all of `values` are."""
    return set_quote_kind(result, all(map(is_double_quoted, values)))


def _concatenate_rows(rows: Rows, axis: int, function_name: str = "") -> Value:
    """Join each row along `axis`, and stack the results."""
    values = [value for row in rows for value in row]
    if not values:
        return make_empty_matrix()
    has_arrays_only = all(map(is_array, values))
    if not has_arrays_only:
        if any(isinstance(value, Cell) for value in values):
            return _concatenate_cells(rows, values, axis, function_name)
        if octave_class := find_dominant_class(values):
            return _concatenate_objects(octave_class, rows, axis)
    shapes = [_compute_result_shape(list(map(get_shape, row)), axis, function_name) for row in rows]
    if len(rows) > 1 and all(map(is_char, values)) and all(len(shape) == 2 for shape in shapes):
        return _apply_common_quote_kind(_concatenate_char_rows(rows, shapes), values)
    shape = _compute_result_shape(shapes, 0, function_name)
    if not has_arrays_only:
        return _concatenate_structs(rows, values, shape, axis)
    result = from_ndarray(_join_blocks(_cast_to_common_class(values, shape), rows, shape, axis))
    return _apply_common_quote_kind(result, values)


def _compute_result_shape(shapes: Sequence[Shape], axis: int, function_name: str) -> Shape:
    """Return the shape of a concatenation along `axis`, skipping some mismatched empty shapes."""
    if not function_name:
        shapes = [shape for shape in shapes if shape != (0, 0)]
    joined = shapes[0] if shapes else (0, 0)
    for shape in shapes[1:]:
        pairs = list(zip_longest(joined + (1,) * (axis + 1 - len(joined)), shape, fillvalue=1))
        if all(m == n or dimension == axis for dimension, (m, n) in enumerate(pairs)):
            joined = normalize_shape(
                [m + n if dimension == axis else m for dimension, (m, n) in enumerate(pairs)]
            )
        elif shape == (0, 0):
            continue
        elif joined[:2] == (0, 0) and (len(joined) == 2 or axis > 1):
            joined = shape
        elif function_name == "cat" or len(pairs) > 2 or not {joined, shape} & {*_SKIPPABLE_SHAPES}:
            raise _make_mismatch_error(joined, shape, axis, function_name)
        elif joined in _SKIPPABLE_SHAPES:
            joined = (0, 0) if shape in _SKIPPABLE_SHAPES else shape
    return joined


def _make_mismatch_error(left: Shape, right: Shape, axis: int, function_name: str) -> OctaveError:
    if function_name:
        return DimensionMismatchError("cat: dimension mismatch")
    direction = "horizontal" if axis else "vertical"
    return OctaveError(
        f"{direction} dimensions mismatch ({format_dimensions(left)} vs {format_dimensions(right)})"
    )


def _join_blocks(parts: Sequence[NDArray], rows: Rows, shape: Shape, axis: int) -> NDArray:
    """Return `parts`, one ndarray of a common class for each value of `rows`, joined as `shape`."""
    dtype = np.result_type(*{part.dtype for part in parts})
    if not check_element_count(shape):
        return np.empty(shape, dtype)
    remaining, ndim = iter(parts), max(len(shape), axis + 1)
    row_blocks = []
    for row in rows:
        nonempty = [part for _, part in zip(row, remaining) if part.size]
        blocks = [part.reshape(part.shape + (1,) * (ndim - part.ndim)).T for part in nonempty]
        if len(blocks) > 1:
            row_blocks.append(np.concatenate(blocks, ndim - 1 - axis))
        elif blocks:
            row_blocks.append(blocks[0])
    joined = np.concatenate(row_blocks, ndim - 1) if len(row_blocks) > 1 else row_blocks[0]
    return joined.T.reshape(shape).astype(dtype, copy=False)


def _concatenate_char_rows(rows: Rows, shapes: Sequence[Shape]) -> Value:
    """Stack char `rows`, padding the short ones. Leading empty rows are dropped."""
    first = next(
        (row_index for row_index, shape in enumerate(shapes) if 0 not in shape), len(shapes) - 1
    )
    rows, shapes = rows[first:], shapes[first:]
    sized_shapes = list(dropwhile(lambda shape: not shape[0], shapes)) or shapes
    height, width = sum(shape[0] for shape in shapes), max(shape[1] for shape in sized_shapes)
    # Octave applies `string_fill_char` only to double-quoted rows.
    is_configurable = all(is_double_quoted(value) for row in rows for value in row)
    settings = session_settings.get({}) if is_configurable else {}
    fill = to_octave_string(settings.get("string_fill_char", " ")).encode("latin-1")
    text: NDArray = np.full((height, width), fill, CHAR)
    row_offset = 0
    for row, shape in zip(rows, shapes):
        if 0 not in shape:
            block = _join_blocks(list(map(to_ndarray, row)), [row], shape, 1)
            text[row_offset : row_offset + shape[0], : shape[1]] = block
        row_offset += shape[0]
    return from_ndarray(text)


def _cast_to_common_class(values: Sequence[Value], shape: Shape) -> list[NDArray]:
    parts = [to_ndarray(value) for value in values]
    dtypes = dict.fromkeys(part.dtype for part in parts)
    if len(dtypes) == 1:
        return parts
    classes = list(map(get_dtype_class, dtypes))
    integer_classes = [name for name in classes if name in INTEGER_CLASSES]
    by_precedence = ["char", *integer_classes, "single", "double"]
    class_name = next(name for name in by_precedence if name in classes)
    if class_name == "char":
        warn("implicit conversion from numeric to char", "Octave:num-to-str")
    if class_name in ("char", *INTEGER_CLASSES) and 0 not in shape:
        for value, part in zip(values, parts):
            if part.dtype.kind == "c":
                are_scalars = (
                    class_name != "char" and shape[0] == 1 and all(part.size == 1 for part in parts)
                )
                getter = f"{class_name}_{'scalar' if are_scalars else 'array'}_value()"
                raise _make_wrong_type_error(getter, value)
    if class_name == "char":
        return list(map(_truncate_to_char, parts))
    return [cast(part, class_name) for part in parts]


def _truncate_to_char(part: NDArray) -> NDArray:
    """Return `part` as char, truncated to bytes. Unlike `char`, do not round or check the range."""
    if part.dtype.kind in "fc":
        part = np.where(np.abs(part.real) < 2**31, part.real, 0).astype("int32")
    return part if part.dtype.kind == "S" else part.astype("uint8").view(CHAR)


def _make_wrong_type_error(getter: str, value: Value, note: str = "") -> OctaveError:
    message = f"octave_base_value::{getter}: wrong type argument '{get_type_name(value)}'"
    return OctaveError(message, note=note)


def _concatenate_cells(rows: Rows, values: Sequence[Value], axis: int, function_name: str) -> Cell:
    """Join cell arrays. Any other value becomes an item, unless it is empty."""
    first = next((value for value in values if get_shape(value) != (0, 0)), None)
    if is_struct(first):
        raise _make_wrong_type_error("cell_value()", first, "put the struct in braces: [{s}, c]")
    parts = [[_to_cell_items(value) for value in row] for row in rows]
    shapes = []
    for row, items in zip(rows, parts):
        # A row with no cell array or object is first sized as an array, and stays so if empty.
        has_items = any(isinstance(value, Cell | ObjectValue) for value in row)
        if not has_items:
            shape = _compute_result_shape(list(map(get_shape, row)), axis, function_name)
        if has_items or 0 not in shape:
            shape = _compute_result_shape([part.shape for part in items], axis, function_name)
        shapes.append(shape)
    shape = _compute_result_shape(shapes, 0, function_name)
    return Cell(_join_blocks([part for row in parts for part in row], rows, shape, axis))


def _to_cell_items(value: Value) -> NDArray:
    if isinstance(value, Cell):
        return value.data
    return make_filled_array(
        (1, 1) if isinstance(value, ObjectValue) or count_elements(value) else (0, 0), value
    )


def _concatenate_objects(octave_class: OctaveClass, rows: Rows, axis: int) -> Value:
    """Join `rows` along `axis` with the methods of the dominant `octave_class`."""
    if len(rows) > 1:
        joined = [row[0] if len(row) == 1 else concat_horizontal(*row) for row in rows if row]
        return call_operator_method(octave_class, "vertcat", *joined)
    if len(rows[0]) == 1:
        return rows[0][0]
    if axis > 1:
        return call_operator_method(octave_class, "cat", axis + 1.0, *rows[0])
    return call_operator_method(octave_class, "horzcat" if axis else "vertcat", *rows[0])


def reorder_fields(
    data: NDArray, source_keys: Sequence[str], target_keys: Sequence[str]
) -> NDArray:
    """Return the structs in `data`, whose fields are `source_keys`, in `target_keys` order."""
    if tuple(source_keys) == tuple(target_keys):
        return data
    items = data.ravel("F").tolist()
    return make_object_array(
        (Struct({k: item.fields[k] for k in target_keys}) for item in items), data.shape
    )


def _concatenate_structs(rows: Rows, values: Sequence[Value], shape: Shape, axis: int) -> Value:
    """Join structs. Empty arrays among structs, and empty structs among arrays, are skipped."""
    nonempty = [value for value in values if count_elements(value)]
    first = (nonempty or [value for value in values if get_shape(value) != (0, 0)] or values)[0]
    if not (is_array(first) or is_struct(first)):
        note = "keep such values in a cell array: {f, g}"
        raise _make_wrong_type_error("resize ()", first, note)
    for value in nonempty:
        if not (is_array(value) if is_array(first) else is_struct(value)):
            raise _make_struct_operand_error(first, value)
    if is_array(first):
        return _concatenate_rows([list(filter(is_array, row)) for row in rows], axis)
    structs = [value for value in values if is_struct(value)]
    has_structs_only = len(structs) == len(values)
    if has_structs_only and not nonempty:
        return make_struct_value(make_filled_array(shape, None), ())
    compared = [
        value for value in structs if count_elements(value) or (has_structs_only and value.keys)
    ]
    keys = (compared or [first])[0].keys
    if any(set(value.keys) != set(keys) for value in compared):
        if has_structs_only:
            raise OctaveError("cat: field names mismatch in concatenating structs")
        raise OctaveError("field name mismatch in structure concatenation")
    parts = [
        reorder_fields(get_elements(value), value.keys, keys)
        if is_struct(value) and count_elements(value)
        else _to_cell_items(value)
        for value in values
    ]
    return make_struct_value(_join_blocks(parts, rows, shape, axis), keys)


def _make_struct_operand_error(first: Value, other: Value) -> OctaveError:
    if count_elements(other) > 1:
        return OctaveError("invalid concatenation of structure with matrix")
    left = "struct"
    if is_array(first):
        dtype = to_ndarray(first).dtype
        left = "matrix" if dtype.kind in "Sb" else get_type_name(Array(np.empty((0, 0), dtype)))
    right = "scalar" if type(other) is bool or is_char(other) else get_type_name(other)
    return OctaveError(
        f"concatenation operator not implemented for '{left}' by '{right}' operations"
    )
