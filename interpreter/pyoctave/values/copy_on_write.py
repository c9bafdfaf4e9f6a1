"""Copy on write and growth, for the values that indexed assignment modifies in place.

Two objects must be unshared before a store: the value, which the caller checks by its reference
count, and its buffer. An array that owns its buffer records the sum of the reference counts of
`data` and `buffer` in `owned_refcount`. Any view or other reference raises that sum.
"""

from collections.abc import Callable, Sequence
from math import prod
from sys import getrefcount
from typing import Any, cast

lazy import numpy as np

from pyoctave.values.indexing import cache_flat_view
from pyoctave.values.types import (
    Array,
    NDArray,
    NDArrayValue,
    Shape,
    StructArray,
    Value,
    check_element_count,
    make_default_struct,
    make_empty_matrix,
    normalize_shape,
)


def _measure_unshared_refcounts() -> tuple[int, int]:
    array = NDArrayValue(cast(NDArray, object()))  # a real ndarray would import NumPy
    item = [object()]
    return getrefcount(array.data), getrefcount(item[0])


# `getrefcount(owner.attribute)` and `getrefcount(container[key])` when no other reference exists.
_UNSHARED_ATTRIBUTE_REFCOUNT, UNSHARED_ITEM_REFCOUNT = _measure_unshared_refcounts()


def owns_buffer(array: NDArrayValue) -> bool:
    expected = array.owned_refcount
    return expected != 0 and expected == getrefcount(array.data) + getrefcount(array.buffer)


def _record_ownership(array: NDArrayValue) -> None:
    """Record the reference counts. The caller must hold no reference to the buffer."""
    cache_flat_view(array)
    array.owned_refcount = getrefcount(array.data) + getrefcount(array.buffer)


def ensure_unique_buffer(array: NDArrayValue) -> None:
    """Make the buffer of the unshared `array` safe to write, copying it only if it is shared."""
    if owns_buffer(array):
        return
    # Drop our own references before counting. `buffer` is set again below.
    array.flat = array.buffer = None  # type: ignore[assignment]
    flags = array.data.flags
    is_writable_in_place = flags.owndata and flags.f_contiguous and flags.writeable
    del flags
    if not is_writable_in_place or getrefcount(array.data) > _UNSHARED_ATTRIBUTE_REFCOUNT:
        array.data = np.array(array.data, order="F")
    array.buffer = array.data
    _record_ownership(array)


def copy_shallow[T: NDArrayValue](array: T) -> T:
    """Return a new value that shares `array.data`, for `ensure_unique_buffer` to copy.

    A `Range`, `Diagonal` or `Permutation` becomes a plain `Array`, which `T` does not express.
    """
    if isinstance(array, StructArray):
        return cast(T, StructArray(array.data, array.keys))
    constructor: Callable[[NDArray], Any] = Array if isinstance(array, Array) else type(array)
    return constructor(array.data)


def _allocate_buffer(array: NDArrayValue, count: int) -> NDArray:
    """Return a 1-D buffer of `count` default elements for the type of `array`."""
    if isinstance(array, Array):
        return np.zeros(count, array.data.dtype)
    buffer: NDArray = np.empty(count, object)
    default: Value = (
        make_default_struct(array.keys) if isinstance(array, StructArray) else make_empty_matrix()
    )
    buffer.fill(default)
    return buffer


def _preserves_offsets(old: Shape, new: Shape) -> bool:
    """Return True if growing from shape `old` to `new` changes no column-major offset."""
    old += (1,) * (len(new) - len(old))
    last = max((axis for axis, size in enumerate(old) if size != 1), default=0)
    return 0 in old or old[:last] == new[:last]


def grow_array(array: NDArrayValue, shape: Sequence[int]) -> None:
    """Grow the unshared `array` to `shape` and own its buffer. Appending is amortized O(1)."""
    shape = normalize_shape(shape)
    count = check_element_count(shape)
    size = array.data.size
    if not _preserves_offsets(array.data.shape, shape):
        old = array.data.shape + (1,) * (len(shape) - array.data.ndim)
        array.buffer = _allocate_buffer(array, count)
        array.buffer.reshape(shape, order="F")[tuple(map(slice, old))] = array.data.reshape(old)
    elif not (owns_buffer(array) and array.buffer.ndim == 1 and count <= len(array.buffer)):
        capacity = max(count, min(2 * size, size + MAX_SPARE_CAPACITY) + 4)
        array.buffer = _allocate_buffer(array, capacity)
        array.buffer[:size] = array.data.ravel("F")
    array.data = array.buffer[:count].reshape(shape, order="F")
    _record_ownership(array)


def try_append_element(array: NDArrayValue) -> bool:
    """Lengthen by one a vector that owns its buffer. Return False if it has no spare capacity."""
    shape = array.data.shape
    count = shape[0] * shape[1] + 1
    if (
        len(shape) > 2
        or 1 not in shape
        or array.buffer.ndim != 1
        or not 1 < count <= len(array.buffer)
    ):
        return False
    # Each new view replaces an old one, so `owned_refcount` stays valid.
    used = array.buffer[:count]
    array.data = used[None] if shape[0] == 1 else used[:, None]
    if type(array.flat) is not tuple:
        array.flat = used.data if type(array.flat) is memoryview else used
    return True


def remove_element(array: NDArrayValue, offset: int) -> None:
    """Remove the element at `offset` of the unshared vector `array`, keeping its capacity."""
    ensure_unique_buffer(array)
    rows, columns = array.data.shape
    tail = array.data.ravel("F")[offset:]
    tail[:-1], tail[-1] = tail[1:], _allocate_buffer(array, 1)[0]
    del tail
    reshape_buffer(array, (1, columns - 1) if rows == 1 else (rows - 1, 1))


# Spare capacity is capped, so that growing a huge array by one does not double its memory.
MAX_SPARE_CAPACITY = 2**24


def reserve_capacity(array: NDArrayValue, extra_count: int) -> None:
    """Reallocate the buffer of the unshared `array` to fit `extra_count` more elements."""
    array.buffer = _allocate_buffer(array, array.data.size + min(extra_count, MAX_SPARE_CAPACITY))
    array.buffer[: array.data.size] = array.data.ravel("F")
    reshape_buffer(array, array.data.shape)


def reshape_buffer(array: NDArrayValue, shape: Shape) -> None:
    """Set `array.data` to a view, with `shape`, of the start of the buffer that `array` owns."""
    array.data = array.buffer.ravel("F")[: prod(shape)].reshape(shape, order="F")
    _record_ownership(array)
