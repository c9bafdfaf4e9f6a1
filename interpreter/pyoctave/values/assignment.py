"""Indexed assignment: the fast paths, and the recursion along a chain such as `s(2).a{3}(4)`.

`shared` is True if anything but the target variable refers to `base`. Each store returns the
variable's new value, which is `base` itself if it was modified in place. An undefined variable is
None. A failed assignment leaves the value unchanged.

A local variable that refers to an item or a buffer raises its reference count, so that the store
copies it. `tests/values/test_amortized_append.py` detects that.
"""

from collections.abc import Sequence
from sys import getrefcount
from typing import Any, TypeGuard

from pyoctave.values.array_assignment import (
    assign_indexed,
    make_handle_assignment_error,
    normalize_array,
    write_elements,
)
from pyoctave.values.conversion import (
    count_elements,
    get_elements,
    get_shape,
    get_type_name,
    saturate_scalar,
)
from pyoctave.values.copy_on_write import (
    UNSHARED_ITEM_REFCOUNT,
    copy_shallow,
    ensure_unique_buffer,
    owns_buffer,
    try_append_element,
)
from pyoctave.values.deletion import DELETE, delete_elements
from pyoctave.values.errors import OctaveError
from pyoctave.values.indexing import get_linear_offset, index, make_index_type_error, to_value_list
from pyoctave.values.predicates import is_array, is_char, is_struct
from pyoctave.values.subscripts import (
    fold_trailing_dimensions,
    make_fast_block_key,
    make_fast_vector_key,
    parse_subscripts,
)
from pyoctave.values.types import (
    COLON,
    Array,
    Cell,
    FunctionHandle,
    IndexOperation,
    NDArrayValue,
    ObjectValue,
    Permutation,
    Range,
    Shape,
    Struct,
    StructArray,
    Value,
    make_default_struct,
    make_empty_matrix,
    make_filled_array,
    make_object_array,
)

_NONSCALAR_TARGET_MESSAGE = (
    "invalid dot name structure assignment because the structure array is empty."
    "  Specify a subscript on the structure array to resolve."
)


def store1(i: Value, value: Value, shared: bool, base: Value | None, name: str) -> Value:
    """Perform `base(i) = value`."""
    if type(base) is Array and type(i) is float and not shared and base.owned_refcount:
        flat = base.flat
        if (
            base.owned_refcount == getrefcount(base.data) + getrefcount(base.buffer)
            and flat
            and type(value) is type(flat[0])
            and i >= 1.0
            and i.is_integer()
        ):
            if i <= len(flat):
                flat[int(i) - 1] = value
                return base
            is_append = i == len(flat) + 1
            del flat
            if is_append and try_append_element(base):
                base.flat[-1] = value
                return base
        flat = None
    if (
        type(base) is Array
        and not shared
        and type(i) is not float
        and _try_store_block(value, make_fast_vector_key(i, base.data.shape), base)
    ):
        return base
    return store((("(", to_value_list(i)),), value, shared, base, name)


def _to_buffer_element(value: Value, base: Array) -> Any:
    """Return the scalar `value` as an element of `base.data`, or None if it needs conversion."""
    dtype = base.data.dtype
    if type(value) is float:
        if dtype.kind == "f":
            return value
        max_value = 2 ** (8 * dtype.itemsize - 1) - 1
        return (
            value if dtype.kind in "iu" and 0 <= value < max_value and value.is_integer() else None
        )
    if isinstance(value, str):
        return value.encode("latin-1") if len(value) == 1 and dtype.kind == "S" else None
    if type(value) is Array:
        return (
            value.data[0, 0]
            if _is_matching_block(value, base, (1, 1)) and dtype.kind in "iuf"
            else None
        )
    if type(value) is complex:
        return value if dtype.char == "D" and value.imag else None
    return value if type(value) is bool and dtype.kind == "b" else None


def _try_store_element(
    base: Value | None, key: Sequence[Value], value: Value
) -> TypeGuard[Array | StructArray]:
    """Store or append one element of the unshared `base`. Return False if no fast path applies."""
    if type(base) is Array:
        element = _to_buffer_element(value, base)
    elif type(base) is StructArray:
        element = value if type(value) is Struct and tuple(value.fields) == base.keys else None
    else:
        return False
    if element is None or base.data.size < 2 or not owns_buffer(base):
        return False
    offset = _get_fast_offset(base, key)
    if offset is None or offset > base.data.size:
        return False
    if offset == base.data.size and not try_append_element(base):
        return False
    base.data.ravel("F")[offset] = element
    return True


def store2(i: Value, j: Value, value: Value, shared: bool, base: Value | None, name: str) -> Value:
    """Perform `base(i, j) = value`."""
    if (
        type(base) is Array
        and not shared
        and base.owned_refcount
        and base.owned_refcount == getrefcount(base.data) + getrefcount(base.buffer)
        and base.flat
        and base.data.ndim == 2
    ):
        rows, columns = base.data.shape
        if type(i) is float and 1.0 <= i <= rows and i.is_integer():
            if type(j) is float and 1.0 <= j <= columns and j.is_integer():
                if type(value) is type(base.flat[0]):
                    base.flat[int(i + (j - 1.0) * rows) - 1] = value
                    return base
            elif j is COLON and _is_matching_block(value, base, (1, columns)):
                base.data[int(i) - 1] = value.data
                return base
        elif i is COLON and type(j) is float and 1.0 <= j <= columns and j.is_integer():  # noqa: SIM102
            if _is_matching_block(value, base, (rows, 1)):
                base.data[:, int(j) - 1 : int(j)] = value.data
                return base
    if (
        type(base) is Array
        and not shared
        and _try_store_block(value, make_fast_block_key(i, j, base.data.shape), base)
    ):
        return base
    return store((("(", to_value_list(i) + to_value_list(j)),), value, shared, base, name)


def _try_store_block(value: Value, key: tuple[Any, Any] | None, base: Array) -> bool:
    """Store `value` at `key` of the unshared real `base`. Return False if no fast path applies."""
    if key is None or value is base or base.data.dtype.kind not in "fiub":
        return False
    source: Any = value
    if type(value) is Array or type(value) is Range:
        block, shape = value.data, base.data[key].shape
        is_transposed = 1 in shape and block.shape == shape[::-1]
        if block.dtype is not base.data.dtype or not (block.shape == shape or is_transposed):
            return False
        source = block.T if is_transposed else block
    elif type(value) is float and base.data.dtype.kind in "iu":
        source = saturate_scalar(value, base.data.dtype)
    elif type(value) is not (bool if base.data.dtype.kind == "b" else float):
        return False
    ensure_unique_buffer(base)
    base.data[key] = source
    return True


def store(
    steps: Sequence[IndexOperation], value: Value, shared: bool, base: Value | None, name: str
) -> Value:
    """Perform `base<steps> = value`. The parameters are in evaluation order.

    `shared` follows `steps` and `value`, since evaluating them can create an alias of `base`.
    """
    shared = shared or value is base
    if (
        type(base) is StructArray
        and not shared
        and (element := _find_unshared_element(base, steps))
    ):
        if len(steps) == 2:
            element.fields[steps[1][1]] = value
        else:
            assign(False, value, element, steps, name, 1)
        return base
    if not shared and len(steps) == 1:
        if type(base) is Cell and _try_store_cell_item(value, base, *steps):
            return base
        if type(base) is Array and _try_store_nd_element(value, base, *steps):
            return base
    return assign(shared, value, base, steps, name)


def _try_store_nd_element(value: Value, base: Array, step: IndexOperation) -> bool:
    """Perform `base(i, j, k) = value`. Return False if no fast path applies."""
    symbol, key = step
    if symbol != "(" or not (owns_buffer(base) and base.flat and type(value) is type(base.flat[0])):
        return False
    if (offset := get_linear_offset(base, key)) >= 0:
        base.flat[offset] = value
    return offset >= 0


def _try_store_cell_item(value: Value, base: Cell, step: IndexOperation) -> bool:
    """Perform `base{i} = value`, in bounds or as an append. Return False for any other case."""
    symbol, key = step
    if symbol != "{" or len(key) != 1 or type(i := key[0]) is not float or not owns_buffer(base):
        return False
    size = len(base.flat)
    if not (1.0 <= i <= size + 1 and i.is_integer()) or (i > size and not try_append_element(base)):
        return False
    base.flat[int(i) - 1] = value
    return True


def _is_matching_block(value: Value, base: Array, shape: Shape) -> TypeGuard[Array]:
    return type(value) is Array and value.shape == shape and value.data.dtype is base.data.dtype


def assign(
    shared: bool,
    value: Value,
    base: Value | None,
    steps: Sequence[IndexOperation],
    name: str = "",
    step_index: int = 0,
) -> Value:
    """Perform `base<steps[step_index:]> = value`."""
    symbol, key = steps[step_index]
    is_last = step_index + 1 == len(steps)
    if symbol == "." and type(base) is Struct:
        if shared:
            base = Struct(base.fields.copy())
        if is_last:
            base.fields[key] = value
        elif key in base.fields:
            shared = getrefcount(base.fields[key]) > UNSHARED_ITEM_REFCOUNT
            base.fields[key] = assign(
                shared, value, _null_to_undefined(base.fields[key]), steps, name, step_index + 1
            )
        else:
            base.fields[key] = assign(False, value, None, steps, name, step_index + 1)
        return base
    if type(base) is Array and symbol == "(" and is_last and not shared and type(value) is float:
        i, is_double = key[0] if len(key) == 1 else None, base.data.dtype.char == "d"
        if is_double and type(i) is float and 1.0 <= i <= base.data.size and i.is_integer():
            ensure_unique_buffer(base)
            base.flat[int(i) - 1] = value
            return base
    if symbol == "{" and type(base) is Cell and key:
        return _assign_cell_item(shared, value, base, steps, name, step_index)
    if is_last and symbol == "(" and not shared and _try_store_element(base, key, value):
        return base
    if isinstance(base, ObjectValue):
        octave_class = base.octave_class
        instance = base.copy() if shared and not octave_class.is_handle else base
        return octave_class.methods["subsasgn"].call(
            instance, steps[step_index:] if step_index else steps, value
        )
    if symbol == ".":
        _check_struct_conversion(base, "".join(step[0] for step in steps[step_index:]))
        return assign(False, value, Struct({}), steps, name, step_index)
    if not key:
        raise OctaveError("invalid empty index list")
    if symbol == "{":
        if base is not None and not _is_undefined_or_empty(base):
            raise _make_target_error(base, steps, step_index)
        return _assign_cell_item(False, value, Cell.from_shape((0, 0)), steps, name, step_index)
    if isinstance(base, FunctionHandle):
        raise _make_target_error(base, steps, step_index)
    if is_last:
        if value is DELETE:
            return delete_elements(shared, base, key, name)
        if isinstance(value, ObjectValue) and _converts_target(value, base):
            target = make_empty_matrix() if base is None else base
            return value.octave_class.methods["subsasgn"].call(target, steps[step_index:], value)
        return assign_indexed(shared, value, base, key, name)
    if steps[step_index + 1][0] == "." and (is_struct(base) or _is_undefined_or_empty(base)):
        return _assign_element_field(shared, value, base, steps, name, step_index)
    if type(base) is Cell and steps[step_index + 1][0] != ".":
        inner = assign(True, value, _get_subcell(base, key), steps, name, step_index + 1)
        return assign_indexed(shared, inner, base, key, name)
    raise _make_target_error(make_empty_matrix() if base is None else base, steps, step_index)


def _converts_target(value: ObjectValue, base: Value | None) -> bool:
    """Return True if `base(...) = value` goes to the `subsasgn` of an array-like `value`."""
    octave_class = value.octave_class
    is_array_like = not octave_class.is_handle and {"size", "subsasgn"} <= octave_class.method_names
    return is_array_like and (base is None or is_array(base))


def _find_unshared_element(base: StructArray, steps: Sequence[IndexOperation]) -> Struct | None:
    """Return the element for `base(i).field = ...` if it has the field and is unshared."""
    if len(steps) < 2 or not owns_buffer(base):
        return None
    (first_symbol, key), (second_symbol, field) = steps[0], steps[1]
    if first_symbol != "(" or second_symbol != "." or len(key) != 1 or field not in base.keys:
        return None
    i, flat = key[0], base.flat
    if type(i) is not float or not (1.0 <= i <= len(flat) and i.is_integer()):
        return None
    offset = int(i) - 1
    return flat[offset] if getrefcount(flat[offset]) <= UNSHARED_ITEM_REFCOUNT else None


def _null_to_undefined(item: Value) -> Value | None:
    """Return None if `item` is 0x0: in a cell array or struct, it has no class to preserve."""
    if isinstance(item, NDArrayValue):
        return None if item.shape == (0, 0) else item
    return None if isinstance(item, str) and not item else item


def _get_subcell(cell: Cell, key: Sequence[Value]) -> Cell:
    """Return `cell(key)`, or a 1x1 default cell array if `key` selects no existing element."""
    try:
        return index(cell, key)
    except OctaveError:
        return Cell.from_shape((1, 1))


def _is_undefined_or_empty(base: Value | None) -> bool:
    """Return True if `base` is undefined or empty, so that assignment may change its type."""
    return base is None or (not is_struct(base) and count_elements(base) == 0)


def _check_struct_conversion(base: Value | None, symbols: str) -> None:
    """Raise an error unless the index chain `symbols` may replace `base` with a struct."""
    if base is None or (
        _is_undefined_or_empty(base) and (symbols != "." or get_shape(base) == (0, 0))
    ):
        return
    is_struct_array = type(base) is StructArray
    if (symbols == "." and count_elements(base) != 1) or (symbols == ".." and is_struct_array):
        raise OctaveError(_NONSCALAR_TARGET_MESSAGE)
    if isinstance(base, FunctionHandle):
        raise make_handle_assignment_error()
    raise make_index_type_error(() if is_struct_array else base, ".")


def _make_target_error(
    base: Value, steps: Sequence[IndexOperation], step_index: int
) -> OctaveError:
    """Return the error for an invalid target. Octave checks its element count before its type."""
    key = steps[step_index][1]
    symbols = "".join(step[0] for step in steps[step_index:])
    if symbols in ("{", "(.") and not all(type(i) is float for i in key):
        _resolve_offset(get_shape(base), key, "", is_last=True)
    return make_assignment_error(base, symbols)


def make_assignment_error(base: Value, symbols: str) -> OctaveError:
    """Return the error for the index chain `symbols`, which the type of `base` does not support."""
    if isinstance(base, FunctionHandle):
        return make_handle_assignment_error()
    if symbols[0] != "(" or type(base) is Cell:
        return make_index_type_error(base, symbols.lstrip("(")[0])
    if is_struct(base):
        return OctaveError("invalid index for structure array assignment")
    if _is_undefined_or_empty(base):
        return OctaveError("invalid assignment expression")
    is_matrix = is_char(base) or count_elements(base) > 1
    side = "lhs" if is_matrix and not isinstance(base, Range | Permutation) else "rhs"
    return OctaveError(
        f"in indexed assignment of {get_type_name(base)}, last {side} index must be ()"
    )


def _resolve_offset(shape: Shape, values: Sequence[Value], name: str, is_last: bool) -> int | None:
    """Return the column-major offset of the one element at `values`, or None if out of bounds."""
    dims = fold_trailing_dimensions(shape, len(values))
    offset: int | None = 0
    for subscript, size in zip(reversed(parse_subscripts(values, dims, name)), reversed(dims)):
        if subscript.count != 1:
            if is_last:
                raise OctaveError(_NONSCALAR_TARGET_MESSAGE)
            raise make_index_type_error((), "(")
        is_in_bounds = offset is not None and subscript.extent <= size
        offset = (offset or 0) * size + subscript.extent - 1 if is_in_bounds else None
    return offset


def _get_fast_offset(array: NDArrayValue, key: Sequence[Value]) -> int | None:
    """Return the offset for one positive integer, or two that are in bounds, or else None."""
    if len(key) == 1 and type(i := key[0]) is float and i >= 1.0 and i.is_integer():
        return int(i) - 1
    if len(key) == 2 == array.data.ndim and type(i := key[0]) is type(j := key[1]) is float:
        rows, columns = array.data.shape
        if 1.0 <= i <= rows and 1.0 <= j <= columns and i.is_integer() and j.is_integer():
            return int(i + (j - 1.0) * rows) - 1
    return None


def _find_offset(array: NDArrayValue, key: Sequence[Value], name: str, is_last: bool) -> int | None:
    """Return the column-major offset of the element at `key`, or None if it is out of bounds."""
    offset = _get_fast_offset(array, key)
    if offset is None:
        return _resolve_offset(array.data.shape, key, name, is_last)
    return offset if offset < array.data.size else None


def _add_element(
    shared: bool, item: Value, array: Cell | StructArray, key: Sequence[Value], name: str
) -> Value:
    """Store `item` at the out-of-bounds `key` of a cell or struct array."""
    is_append = _get_fast_offset(array, key) == array.data.size
    if is_append and not shared and owns_buffer(array) and try_append_element(array):
        array.flat[-1] = item
        return array
    return write_elements(shared, make_filled_array((1, 1), item), array, key, name)


def _assign_cell_item(
    shared: bool,
    value: Value,
    base: Cell,
    steps: Sequence[IndexOperation],
    name: str,
    step_index: int,
) -> Value:
    key, is_last = steps[step_index][1], step_index + 1 == len(steps)
    offset = _find_offset(
        base, key, name, is_last or (step_index + 2 == len(steps) and steps[-1][0] == ".")
    )
    if offset is None:
        item = value if is_last else assign(False, value, None, steps, name, step_index + 1)
        return _add_element(shared, item, base, key, name)
    if shared:
        base = copy_shallow(base)
    ensure_unique_buffer(base)
    if not is_last:
        shared = getrefcount(base.flat[offset]) > UNSHARED_ITEM_REFCOUNT
        value = assign(
            shared, value, _null_to_undefined(base.flat[offset]), steps, name, step_index + 1
        )
    base.flat[offset] = value
    return base


def _assign_element_field(
    shared: bool,
    value: Value,
    base: Value | None,
    steps: Sequence[IndexOperation],
    name: str,
    step_index: int,
) -> Value:
    key, field = steps[step_index][1], steps[step_index + 1][1]
    if type(base) is Struct and all(type(i) is float and i == 1 for i in key):
        return assign(shared, value, base, steps, name, step_index + 1)
    if not isinstance(base, StructArray):
        if type(base) is Struct:
            base = StructArray(get_elements(base), base.keys)
        else:
            base = StructArray(make_filled_array((0, 0), None), ())
        shared = False
    offset = _find_offset(base, key, name, step_index + 2 == len(steps))
    if field not in base.keys:
        base, shared = copy_with_field(base, field), False
    if offset is None:
        element = assign(False, value, make_default_struct(base.keys), steps, name, step_index + 1)
        return _add_element(shared, element, base, key, name)
    if shared:
        base = copy_shallow(base)
    ensure_unique_buffer(base)
    shared = getrefcount(base.flat[offset]) > UNSHARED_ITEM_REFCOUNT
    base.flat[offset] = assign(shared, value, base.flat[offset], steps, name, step_index + 1)
    return normalize_array(base)


def copy_with_field(base: StructArray, key: str) -> StructArray:
    """Return a copy of `base` with the new field `key`, which is `[]` in every element."""
    new_field = make_default_struct([key]).fields
    items = (Struct(item.fields | new_field) for item in base.items())
    return StructArray(make_object_array(items, base.shape), (*base.keys, key))
