"""Reading with `()`, `{}` and `.`.

A read that selects zero or several values returns a tuple: a comma-separated list. `name` is the
variable name for error messages.
"""

from collections.abc import Sequence
from typing import Any, final

lazy import numpy as np

from pyoctave.values.conversion import (
    from_ndarray,
    from_ndarray_like,
    get_elements,
    get_first_row,
    get_shape,
    get_type_name,
)
from pyoctave.values.dispatch import find_method
from pyoctave.values.errors import IndexTypeError, OctaveError, warn
from pyoctave.values.predicates import is_char
from pyoctave.values.subscripts import (
    Subscript,
    check_bounds,
    compute_selection_shape,
    fold_trailing_dimensions,
    make_fast_block_key,
    make_fast_key,
    make_fast_vector_key,
    make_outer_key,
    parse_subscripts,
)
from pyoctave.values.types import (
    COLON,
    Array,
    Cell,
    Diagonal,
    DoubleQuoted,
    FunctionHandle,
    IndexOperation,
    NDArray,
    NDArrayValue,
    ObjectValue,
    Permutation,
    Range,
    Shape,
    Struct,
    StructArray,
    Value,
)

_MAX_COPIED_VECTOR_LENGTH = 1000
# The `nout` of an index operation that is not the last in its chain.
CHAINED = -1


@final
class PartialIndex:
    """An object and a prefix of an index chain, accumulated because `subsref` takes the chain."""

    __slots__ = ("instance", "steps")

    instance: ObjectValue
    steps: tuple[IndexOperation, ...]

    def __init__(self, instance: ObjectValue, steps: tuple[IndexOperation, ...]) -> None:
        self.instance, self.steps = instance, steps


def _index_object(
    base: ObjectValue | PartialIndex, steps: tuple[IndexOperation, ...], nout: int
) -> Any:
    if isinstance(base, PartialIndex):
        steps, base = base.steps + steps, base.instance
    if nout == CHAINED:
        return PartialIndex(base, steps)
    return base.octave_class.methods["subsref"].call(base, steps, nout)


_OBJECT_TYPES = (ObjectValue, PartialIndex)


def cache_flat_view(array: NDArrayValue) -> Any:
    """Set and return `array.flat`: the elements in column-major order as Python values.

    It is `()` for a class whose elements have no such representation.
    """
    data = array.data
    code = data.dtype.char
    if code in "d?" and data.size:
        array.flat = memoryview(data.ravel("F"))
    else:
        array.flat = data.ravel("F") if code == "O" else ()
    return array.flat


def to_value_list(result: Any) -> tuple[Value, ...]:
    """Return `result`, a value or a comma-separated list, as a tuple."""
    return result if type(result) is tuple else (result,)


def index1(base: Any, i: Value, name: str = "", nout: int = 1) -> Value:
    """Return `base(i)`.

    `base` is a `Value` or a `PartialIndex`. It is typed `Any` because mypy cannot narrow it through
    `base_type`, which saves calls of `type` on the fast path.
    """
    if type(i) is float:
        base_type = type(base)
        if (base_type is Array or base_type is StructArray) and i >= 1.0 and i.is_integer():
            flat = base.flat
            try:
                return (flat if flat is not None else cache_flat_view(base))[int(i) - 1]
            except IndexError, OverflowError:
                if base_type is Array and base.data.dtype.char == "D" and i <= base.data.size:
                    number = base.data.T.item(int(i) - 1)
                    return number if number.imag else number.real
        elif base_type is str and 1.0 <= i <= len(base) and i.is_integer():
            return base[int(i) - 1]
        elif base_type is DoubleQuoted and 1.0 <= i <= len(base) and i.is_integer():
            return DoubleQuoted(base[int(i) - 1])
    elif type(i) is tuple:
        return index(base, i, name, nout)
    if type(base) is Array or type(base) is Cell or type(base) is StructArray:
        if key := make_fast_vector_key(i, base.data.shape):
            return from_ndarray_like(base, slice_vector(base.data, key))
    elif type(i) is Range and isinstance(base, str) and (part := make_fast_key(i, len(base))):
        return type(base)(base[part])  # type: ignore[index]
    if isinstance(base, FunctionHandle):
        return base.call(1, i)
    if isinstance(base, _OBJECT_TYPES):
        return _index_object(base, (("(", (i,)),), nout)
    return index(base, (i,), name)


def slice_vector(vector: NDArray, key: tuple[Any, Any]) -> NDArray:
    """Return `vector[key]`: a view if that is most of a long vector, as in `q = q(2:end)`.

    A smaller slice is copied, since a view makes the next store into `vector` copy all of it.
    """
    part = vector[key]
    is_shared = 2 * part.size > vector.size > _MAX_COPIED_VECTOR_LENGTH and part.flags.f_contiguous
    return part if is_shared else part.copy()


def index2(base: Value, i: Value, j: Value, name: str = "", nout: int = 1) -> Value:
    """Return `base(i, j)`."""
    if type(base) is Array:
        data = base.data
        if data.ndim == 2:
            rows, columns = data.shape
            if type(i) is float and 1.0 <= i <= rows and i.is_integer():
                if type(j) is float and 1.0 <= j <= columns and j.is_integer():
                    flat = base.flat
                    if flat if flat is not None else (flat := cache_flat_view(base)):
                        return flat[int(i + (j - 1.0) * rows) - 1]
                elif j is COLON:
                    return from_ndarray(data[int(i) - 1 : int(i)].copy())
            elif i is COLON and type(j) is float and 1.0 <= j <= columns and j.is_integer():
                return from_ndarray(data[:, int(j) - 1 : int(j)].copy())
    if (type(base) is Array or type(base) is Cell) and (
        key := make_fast_block_key(i, j, base.data.shape)
    ):
        return from_ndarray(base.data[key].copy("F"))
    if type(i) is tuple or type(j) is tuple:
        return index(base, to_value_list(i) + to_value_list(j), name, nout)
    if isinstance(base, FunctionHandle):
        return base.call(1, i, j)
    return index(base, (i, j), name, nout)


def index(base: Value, subscripts: Sequence[Value], name: str = "", nout: int = 1) -> Any:
    """Return `base(...)`, an index or a call, with the convention of `FunctionHandle.call`."""
    if isinstance(base, FunctionHandle):
        return base.call(1 if nout == CHAINED else nout, *subscripts)
    if type(base) is Array and len(subscripts) > 2 and nout < 2:
        offset = get_linear_offset(base, subscripts)
        if offset >= 0 and (flat := base.flat or cache_flat_view(base)):
            return flat[offset]
    if isinstance(base, _OBJECT_TYPES):
        return _index_object(base, (("(", tuple(subscripts)),), nout)
    if type(base) is tuple:
        raise make_index_type_error(base, "(")
    result = _select_elements(base, subscripts, name)
    return result if nout < 2 else (result,)


def get_linear_offset(array: NDArrayValue, subscripts: Sequence[Value]) -> int:
    """Return the column-major offset for one in-bounds integer per dimension, or else -1."""
    shape, offset = array.data.shape, 0
    if len(shape) != len(subscripts):
        return -1
    for i, size in zip(reversed(subscripts), reversed(shape)):
        if type(i) is not float or not (1.0 <= i <= size and i.is_integer()):
            return -1
        offset = offset * size + int(i) - 1
    return offset


def _select_elements(base: Value, values: Sequence[Value], name: str) -> Value:
    if not values:
        type_name = "struct" if isinstance(base, Struct) else get_type_name(base)
        warn(f"'{type_name}' object indexed with empty index list", "Octave:empty-index")
        return base
    shape = get_shape(base)
    dims = fold_trailing_dimensions(shape, len(values))
    subscripts = parse_subscripts(values, dims, name)
    is_element = type(base) is Permutation and [s.shape for s in subscripts] == [(1, 1)] * 2
    if is_element and max(subscript.extent for subscript in subscripts) > dims[0]:
        raise OctaveError("index out of range")
    check_bounds(subscripts, dims, shape, name)
    first = subscripts[0]
    if len(subscripts) > 1:
        block = _select_block(get_elements(base), dims, subscripts)
        return _try_preserve_structure(base, block, subscripts) or from_ndarray_like(base, block)
    if first.count and not first.is_colon and isinstance(first.key, slice):
        if isinstance(base, str):
            return type(base)(base[first.key])
        if type(base) is Range and first.count == 1:
            offset = first.extent - 1
            if offset == base.count - 1:
                return base.last
            return base.start + offset * base.step if offset else base.start
    selected = _select_linear(get_elements(base), first)
    if type(base) is Range and first.shape is not None and len(first.shape) > 2:
        selected = selected.reshape(first.shape)
    return from_ndarray_like(base, selected)


def _select_linear(data: NDArray, subscript: Subscript) -> NDArray:
    if subscript.shape is None:
        return data.reshape((data.size, 1), order="F")
    key, shape = subscript.key, subscript.shape
    # A copy, since a view would make the next store into the source copy all of it.
    selected = data.ravel("F")[key].copy() if isinstance(key, slice) else data.ravel("F").take(key)
    return selected.reshape(compute_selection_shape(data.shape, shape), order="F")


def _select_block(data: NDArray, dims: Shape, subscripts: Sequence[Subscript]) -> NDArray:
    return np.array(data.reshape(dims, order="F")[make_outer_key(subscripts)], order="F")


def _try_preserve_structure(
    base: Value, block: NDArray, subscripts: Sequence[Subscript]
) -> Diagonal | Permutation | None:
    """Return `block` as a `Diagonal` or `Permutation`, or None if it is a full matrix.

    A leading block of a diagonal matrix is diagonal, and a reordered identity is a permutation.
    """
    if not isinstance(base, Diagonal | Permutation) or len(subscripts) != 2 or block.size == 1:
        return None
    is_leading = [
        (s.is_mask or isinstance(s.key, slice) or s.count == 1)
        and np.array_equal(s.to_indices(), np.arange(s.count))
        for s in subscripts
    ]
    is_diagonal = type(base) is Diagonal and all(is_leading)
    if is_diagonal and all(s.is_colon for s in subscripts):
        return Diagonal(block)
    return to_permutation_matrix(base, block) or (Diagonal(block) if is_diagonal else None)


def to_permutation_matrix(base: Value, block: NDArray) -> Permutation | None:
    """Return `block` as a permutation matrix if it reorders `base`, an identity or permutation."""
    if type(base) is not Permutation and not (
        type(base) is Diagonal and (base.data.diagonal() == 1).all()
    ):
        return None
    is_complete = block.shape == base.shape == base.shape[::-1] and block.dtype.char == "d"
    if is_complete and (block.sum(0) == 1).all() and (block.sum(1) == 1).all():
        return Permutation(block)
    return None


def make_index_type_error(base: Value | tuple[Value, ...], symbol: str) -> OctaveError:
    if type(base) is tuple:
        return IndexTypeError("a cs-list cannot be further indexed")
    type_name = "struct" if isinstance(base, Struct) else get_type_name(base)
    return IndexTypeError(f"{type_name} cannot be indexed with {symbol}")


def _to_index_result(values: list[Value]) -> Any:
    return values[0] if len(values) == 1 else tuple(values)


def index_braces1(base: Value, i: Value, name: str = "", nout: int = 1) -> Any:
    """Return `base{i}`."""
    if type(base) is Cell and type(i) is float and i >= 1.0 and i.is_integer():
        flat = base.flat
        try:
            return (flat if flat is not None else cache_flat_view(base))[int(i) - 1]
        except IndexError, OverflowError:
            pass
    return index_braces(base, to_value_list(i), name, nout)


def index_braces(base: Value, subscripts: Sequence[Value], name: str = "", nout: int = 1) -> Any:
    """Return `base{...}`."""
    if type(base) is not Cell:
        if isinstance(base, _OBJECT_TYPES):
            return _index_object(base, (("{", tuple(subscripts)),), nout)
        raise make_index_type_error(base, "{")
    if len(subscripts) == 2 and base.data.ndim == 2:
        i, j = subscripts
        rows, columns = base.data.shape
        if type(i) is type(j) is float and 1 <= i <= rows and 1 <= j <= columns:  # noqa: SIM102
            if i.is_integer() and j.is_integer():
                return base.data[int(i) - 1, int(j) - 1]
    if not subscripts:
        raise OctaveError("invalid empty index expression {}, use {:} instead")
    if len(subscripts) == 1 and subscripts[0] is COLON:
        return _to_index_result(base.items())
    return _to_index_result(
        get_elements(_select_elements(base, subscripts, name)).ravel("F").tolist()
    )


def get_field(base: Value, key: str, nout: int = 1) -> Any:
    """Return `base.key`."""
    if type(base) is Struct:
        try:
            return base.fields[key]
        except KeyError:
            raise _make_missing_field_error(base, key) from None
    if type(base) is StructArray:
        if key not in base.keys:
            raise _make_missing_field_error(base, key)
        return tuple(item.fields[key] for item in base.items())
    if isinstance(base, _OBJECT_TYPES):
        return _index_object(base, ((".", key),), nout)
    raise make_index_type_error(base, ".")


def _make_missing_field_error(base: Struct | StructArray, key: str) -> OctaveError:
    note = f"its fields are: {', '.join(base.keys[:20])}" if base.keys else ""
    return OctaveError(f"structure has no member '{key}'", "Octave:invalid-indexing", note)


def parse_field_name(value: Value) -> str:
    """Return the field name in `base.(value)`."""
    if not is_char(value):
        raise OctaveError("dynamic structure field names must be strings")
    return str(get_first_row(value))


def apply_index_chain(
    base: Value, steps: Sequence[IndexOperation], name: str = "", nout: int = 1
) -> Any:
    """Return `base` indexed by all of `steps`, with the convention of `FunctionHandle.call`."""
    for step_index, (symbol, key) in enumerate(steps):
        if isinstance(base, ObjectValue):
            return _index_object(base, tuple(steps[step_index:]), nout)
        if symbol == ".":
            base = get_field(base, key)
        elif symbol == "{":
            base = index_braces(base, key, name)
        elif nout != 1 and step_index + 1 == len(steps):
            return index(base, key, name, nout)
        else:
            base = index1(base, key[0], name) if len(key) == 1 else index(base, key, name)
    return base if nout < 2 else to_value_list(base)


def has_own_end(base: Value | PartialIndex | None) -> bool:
    """Return True if `end` in `base(...)` refers to `base`, rather than to an enclosing index."""
    if type(base) is PartialIndex:
        return not base.instance.is_call(base.steps)
    return base is not None


def resolve_end(base: Value | PartialIndex, subscript_index: int, count: int) -> float:
    """Return the value of `end` in the zero-based `subscript_index` of `count` subscripts."""
    if count == 1 and type(base) is Array:
        return float(base.data.size)
    if count == 1 and isinstance(base, str):
        return float(len(base))
    if count == 1 and (type(base) is Cell or type(base) is StructArray):
        return float(base.data.size)
    if type(base) is tuple:
        raise make_index_type_error(base, "(")
    if type(base) is PartialIndex:
        return resolve_end(_index_object(base, (), 1), subscript_index, count)
    if method := find_method(base, "end"):
        return float(method.call(base, subscript_index, count))
    if count == 1 and isinstance(base, ObjectValue):
        return float(base.element_count)
    return float(fold_trailing_dimensions(get_shape(base), count)[subscript_index])
