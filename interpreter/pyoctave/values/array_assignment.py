"""`x(...) = v`: the class of the result, its growth, and copying the elements."""

from collections.abc import Sequence
from math import prod

lazy import numpy as np

from pyoctave.values.concat import reorder_fields
from pyoctave.values.conversion import (
    INTEGER_CLASSES,
    cast,
    count_elements,
    from_ndarray,
    from_ndarray_like,
    get_dtype_class,
    get_elements,
    get_type_name,
    to_ndarray,
    to_numeric_array,
)
from pyoctave.values.copy_on_write import copy_shallow, ensure_unique_buffer, grow_array
from pyoctave.values.errors import OctaveError, make_nonconformant_error, warn
from pyoctave.values.predicates import is_array, is_complex, is_struct
from pyoctave.values.subscripts import (
    Subscript,
    fold_trailing_dimensions,
    make_outer_key,
    parse_subscripts,
)
from pyoctave.values.types import (
    COLON,
    Array,
    ArrayValue,
    Cell,
    Diagonal,
    FunctionHandle,
    NDArray,
    ObjectValue,
    Shape,
    Struct,
    StructArray,
    Value,
    make_default_struct,
    make_filled_array,
    normalize_shape,
)


def make_handle_assignment_error() -> OctaveError:
    return OctaveError("can't perform indexed assignment for function handle type")


def assign_indexed(
    shared: bool, value: Value, base: Value | None, key: Sequence[Value], name: str
) -> Value:
    """Perform `base(key) = value`: convert both sides to one class, then copy the elements."""
    if base is None:
        if isinstance(value, FunctionHandle):
            raise make_handle_assignment_error()
        if isinstance(value, ObjectValue) and all(i == 1 for i in key):
            return value
        if type(value) is Struct:  # Octave starts from one default element
            base = make_default_struct(value.keys)
        else:
            base = from_ndarray_like(value, np.empty((0, 0), get_elements(value).dtype))
    if type(base) is Cell:
        data = value.data if type(value) is Cell else make_filled_array((1, 1), value)
        return write_elements(shared, data, base, key, name)
    if is_struct(base):
        return _assign_structs(shared, value, base, key, name)
    if not is_array(value):
        raise _make_conversion_error(base, value)
    old, data = to_ndarray(base), to_ndarray(value)
    if old.dtype != data.dtype:
        if old.size == 1 and not _can_convert_for_scalar(old, value):
            if data.size == 1 and data.dtype.kind in "iu":
                types = f"'{get_type_name(value)}' to indexed '{get_type_name(base)}'"
                raise OctaveError(f"assignment of {types} not implemented")
            raise _make_conversion_error(base, value)
        old, data = _cast_to_common_class(old, data)
    if type(base) is Diagonal and _stays_diagonal(base, key, value):
        return Diagonal(to_ndarray(write_elements(False, data, Array(old), key, name)))
    if not (type(base) is Array and old is base.data):
        base, shared = Array(old), False
    del old
    return write_elements(shared, data, base, key, name)


def _make_conversion_error(base: Value, value: Value) -> OctaveError:
    target = get_type_name(Array(to_numeric_array(base)))
    types = f"'{get_type_name(value)}' to indexed '{target}'"
    note = "a cell array can hold any value: start with x = {}" * (not count_elements(base))
    return OctaveError(f"operator =: no conversion for assignment of {types}", note=note)


def _can_convert_for_scalar(old: NDArray, value: Value) -> bool:
    """Return False if Octave has no conversion for assigning `value` into the scalar `old`."""
    new = to_ndarray(value)
    if old.dtype.char == "F" and new.dtype.char != "f":
        return new.size == 1 and new.dtype.kind in "fbS"
    if new.dtype.kind in "iu":
        return new.size == 1 or old.dtype.kind in "iub"
    return True


def _stays_diagonal(base: Diagonal, key: Sequence[Value], value: Value) -> bool:
    """Return True if `value` is a scalar that needs no wider class and `key` is on the diagonal."""
    if count_elements(value) != 1 or len(key) > 2 or is_complex(value) > is_complex(base):
        return False
    if not all(is_array(i) and count_elements(i) == 1 and i is not COLON for i in key):
        return False
    indices = [to_numeric_array(i).real.item() - 1 for i in key]
    row, column = indices if len(key) == 2 else divmod(indices[0], len(base.data))
    return 0 <= row == column < min(base.shape)


def _cast_to_common_class(old: NDArray, new: NDArray) -> tuple[NDArray, NDArray]:
    """Return `old` and `new` in the class of `old`, or a wider one if that cannot hold `new`."""
    class_name, new_class_name = get_dtype_class(old.dtype), get_dtype_class(new.dtype)
    if new.dtype.kind == "c":
        class_name = "double" if class_name in ("char", "logical") else class_name
        class_name = new_class_name if class_name in INTEGER_CLASSES else class_name
    elif class_name == "char" and new_class_name not in ("double", "logical"):
        class_name = "double"
    elif class_name == "logical":
        if new_class_name == "single":
            class_name = "double"
        elif new_class_name == "char" and old.size != 1:
            method = "octave_base_value::bool_array_value()"
            type_label = get_type_name(from_ndarray(new))
            raise OctaveError(f"{method}: wrong type argument '{type_label}'")
        elif (cast(new, "logical") != cast(new, "double")).any():
            warn("value not equal to 1 or 0 converted to logical 1", "Octave:logical-conversion")
    old, new = cast(old, class_name), cast(new, class_name)
    return (old if class_name == "char" else old.astype(np.result_type(old, new), copy=False)), new


def _assign_structs(
    shared: bool, value: Value, base: Struct | StructArray, key: Sequence[Value], name: str
) -> Value:
    if not is_struct(value):
        raise OctaveError("invalid structure assignment")
    if isinstance(base, Struct):
        base, shared = StructArray(get_elements(base), base.keys), False
    if not base.keys:
        base = StructArray(
            make_filled_array(base.shape, make_default_struct(value.keys)), value.keys
        )
        shared = False
    elif base.keys != value.keys and set(base.keys) != set(value.keys):
        raise OctaveError("incompatible fields in struct assignment")
    return write_elements(
        shared, reorder_fields(get_elements(value), value.keys, base.keys), base, key, name
    )


def write_elements(
    shared: bool, data: NDArray, array: ArrayValue, key: Sequence[Value], name: str
) -> Value:
    """Copy `data`, which has the class of `array`, to `array(key)`, growing `array` as needed."""
    shape = array.data.shape
    subscripts = parse_subscripts(key, fold_trailing_dimensions(shape, len(key)), name)
    if len(key) == 1:
        if data.size not in (1, subscripts[0].count):
            raise make_nonconformant_error("=", (subscripts[0].count, 1), data.shape)
    else:
        if not any(shape):
            _infer_colon_lengths(subscripts, data.shape)
        if not _check_conformance(subscripts, data):
            return normalize_array(array)
    required_shape = compute_required_shape(shape, subscripts)
    if shared:
        array = copy_shallow(array)
    if required_shape == shape:
        ensure_unique_buffer(array)
    else:
        grow_array(array, required_shape)
    counts = [subscript.count for subscript in subscripts]
    block = data.reshape(counts if data.size != 1 else (1,) * len(counts), order="F")
    dims = fold_trailing_dimensions(required_shape, len(key))
    array.data.reshape(dims, order="F")[make_outer_key(subscripts)] = block
    if data.dtype.kind == "c" and array.data.size > 1 and 0 not in counts and data.flat[-1].imag:
        return array  # still complex, so the other elements need no scan
    return normalize_array(array)


def normalize_array(array: ArrayValue) -> Value:
    """Return the canonical value for `array`. A char row stays an `Array`, for the next store."""
    if isinstance(array, StructArray):
        return array.data.item() if array.data.size == 1 else array
    if isinstance(array, Array):
        data = array.data
        if data.size == 1 or (data.dtype.kind == "c" and not _has_imaginary_part(data)):
            return from_ndarray(data.copy())
    return array


def _has_imaginary_part(data: NDArray) -> bool:
    """Test a prefix of `data` first, so that filling a complex array is not quadratic."""
    imaginary = data.ravel("F").imag
    return bool(imaginary[:8].any() or imaginary.any())


def _make_resize_error() -> OctaveError:
    message = "Invalid resizing operation or ambiguous assignment to an out-of-bounds array element"
    return OctaveError(message, "Octave:invalid-resize")


def compute_required_shape(shape: Shape, subscripts: Sequence[Subscript]) -> Shape:
    """Return the shape that an array of `shape` must grow to for `subscripts` to be in bounds."""
    if len(subscripts) == 1:
        return _compute_linear_shape(shape, subscripts[0])
    return _compute_block_shape(shape, subscripts)


def _compute_linear_shape(shape: Shape, subscript: Subscript) -> Shape:
    if subscript.extent <= prod(shape):
        return shape
    if len(shape) == 2 and shape[0] <= 1:
        return (1, subscript.extent)
    if len(shape) == 2 and shape[1] == 1:
        return (subscript.extent, 1)
    raise _make_resize_error()


def _infer_colon_lengths(subscripts: Sequence[Subscript], source_shape: Shape) -> None:
    """Set the length of each colon from `source_shape`, for a target with all dimensions 0."""
    nonscalar = [s for s in subscripts if s.is_colon or s.is_mask or s.count != 1]
    has_extra_colons = all(s.is_colon for s in subscripts) and len(subscripts) > len(source_shape)
    if has_extra_colons or len(nonscalar) == len(source_shape):
        sizes = list(source_shape)
    else:
        sizes = [size for size in source_shape if size != 1]
        nonscalar = [s for s in nonscalar if s.is_colon or len(subscripts) == 2]
    for subscript, size in zip(nonscalar, sizes + [1] * len(nonscalar)):
        if subscript.is_colon:
            subscript.count = subscript.extent = size


def _check_conformance(subscripts: Sequence[Subscript], data: NDArray) -> bool:
    """Raise an error unless `data` fits `subscripts`. Return False for differing empty shapes."""
    counts = [subscript.count for subscript in subscripts]
    sizes = [size for size in data.shape if size != 1]
    if not sizes or sizes == [count for count in counts if count != 1]:
        return True
    if len(counts) == 2:
        if 0 in counts and 0 in data.shape[:2]:
            return False
        raise make_nonconformant_error("=", counts, data.shape[:2])
    if 0 in counts and data.shape == (0, 0):
        return False
    raise make_nonconformant_error("=", normalize_shape(counts), normalize_shape(sizes))


def _compute_block_shape(shape: Shape, subscripts: Sequence[Subscript]) -> Shape:
    dims = fold_trailing_dimensions(shape, len(subscripts))
    if not any(shape):
        dims = (0,) * len(subscripts)
    required_shape = tuple(max(size, subscript.extent) for size, subscript in zip(dims, subscripts))
    if required_shape == dims and any(shape):
        return shape
    if len(subscripts) < len(shape):
        raise _make_resize_error()
    return normalize_shape(required_shape)
