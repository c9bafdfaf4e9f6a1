"""Deletion of elements: `x(...) = []`."""

from collections.abc import Sequence
from typing import Any

lazy import numpy as np

from pyoctave.values.conversion import from_ndarray_like, get_elements
from pyoctave.values.copy_on_write import remove_element
from pyoctave.values.errors import OctaveError
from pyoctave.values.indexing import slice_vector
from pyoctave.values.predicates import is_array
from pyoctave.values.subscripts import Subscript, compute_selection_shape, parse_subscripts
from pyoctave.values.types import Array, Cell, Range, Shape, StructArray, Value, make_empty_matrix


class Deletion:
    """The right-hand side of `x(...) = []`."""


# `Any`, because it passes through the `value` parameters of a store, and only `assign` tests it.
DELETE: Any = Deletion()
_MAX_SHIFTED_LENGTH = 1000


def _deletes_nothing(subscripts: Sequence[Subscript], dims: Shape) -> bool:
    """Return True if an empty subscript precedes the second one that covers part of a dimension."""
    partial_count = 0
    for subscript, size in zip(subscripts, dims):
        if not subscript.count:
            return True
        partial_count += not (subscript.count == subscript.extent == size)
        if partial_count == 2:
            break
    return False


def _is_contiguous(value: Value, subscript: Subscript) -> bool:
    """Return True for a scalar, a range with step 1 or a mask of leading elements."""
    if type(value) is Range:
        return value.step == 1
    return subscript.count == (subscript.extent if subscript.is_mask else 1)


def _try_delete_element(shared: bool, base: Value | None, i: Value) -> Value | None:
    """Return `base` without element `i`, or None if no fast path applies.

    The fast paths are strings, short vectors, and either end of a vector, which takes O(1) time.
    """
    if type(i) is float and isinstance(base, str) and 1 <= i <= len(base) > 1 and i.is_integer():
        return type(base)(base[: int(i) - 1] + base[int(i) :])
    if type(i) is not float or not (
        type(base) is Array or type(base) is Cell or type(base) is StructArray
    ):
        return None
    size, shape = base.data.size, base.data.shape
    if size < 3 or shape not in ((1, size), (size, 1)) or base.data.dtype.kind == "c":
        return None
    if not shared and (i == size or (1 <= i < size <= _MAX_SHIFTED_LENGTH and i.is_integer())):
        remove_element(base, int(i) - 1)
        return base
    if i == 1:
        rest = np.s_[:, 1:] if shape[0] == 1 else np.s_[1:, :]
        return from_ndarray_like(base, slice_vector(base.data, rest))
    return None


def delete_elements(shared: bool, base: Value | None, key: Sequence[Value], name: str) -> Value:
    """Perform `base(key) = []`."""
    if len(key) == 1 and (result := _try_delete_element(shared, base, key[0])) is not None:
        return result
    if base is None:
        base = make_empty_matrix()
    data = get_elements(base)
    is_linear = len(key) == 1
    dims = (data.size,) if is_linear else data.shape + (1,) * (len(key) - data.ndim)
    subscripts = parse_subscripts(key, dims, name, shows_context=not is_array(base))
    indexed_axes = [axis for axis, subscript in enumerate(subscripts) if not subscript.is_colon]
    if not indexed_axes:
        return from_ndarray_like(
            base, np.empty((0, 0), data.dtype) if is_linear else data[:0].copy()
        )
    if len(indexed_axes) > 1 and not _deletes_nothing(subscripts, dims):
        raise OctaveError("a null assignment can only have one non-colon index")
    axis = indexed_axes[0]
    subscript = subscripts[axis]
    if len(indexed_axes) > 1 or not subscript.count:
        return from_ndarray_like(base, data)
    if subscript.extent > dims[axis]:
        form = "A(I)" if is_linear else "A(..,I,..)"
        bound = f"value {subscript.extent} out of bound {dims[axis]}"
        raise OctaveError(
            f"{form} = []: index out of bounds: {bound}", "Octave:index-out-of-bounds"
        )
    kept = np.delete(data.reshape(dims, order="F"), subscript.key, axis)
    if not is_linear:
        return from_ndarray_like(base, kept)
    if data.ndim == 2 and data.shape[1] == 1 and len(data) != 1:
        return from_ndarray_like(base, kept.reshape(kept.size, 1))
    if _is_contiguous(key[0], subscript):
        return from_ndarray_like(base, kept.reshape(1, kept.size))
    return from_ndarray_like(
        base, kept.reshape(compute_selection_shape(data.shape, (kept.size, 1)))
    )
