"""Reordering elements: permuting dimensions, flips, rotations and shifts."""

import math

lazy import numpy as np

from pyoctave.runtime.arguments import (
    ensure_axis,
    is_integer_scalar,
    parse_count_arg,
    parse_counts_arg,
    parse_numeric_array_arg,
    parse_unchecked_axis_arg,
)
from pyoctave.runtime.builtin import builtin, make_usage_error
from pyoctave.values.conversion import (
    count_elements,
    from_ndarray_like,
    get_elements,
    get_shape,
    make_not_defined_error,
    to_octave_string,
)
from pyoctave.values.errors import OctaveError
from pyoctave.values.indexing import to_permutation_matrix
from pyoctave.values.predicates import is_array, is_char, is_struct
from pyoctave.values.quote_kind import to_single_quoted
from pyoctave.values.types import (
    BuiltinResult,
    Cell,
    NDArray,
    Value,
    check_element_count,
    get_default_axis,
)
from pyoctave_stdlib.arrays.equality import are_values_equal


def _copy_view(x: Value, view: NDArray) -> Value:
    return from_ndarray_like(x, view.copy("F"))


def _permute_axes(name: str, x: Value, order: Value) -> Value:
    data, axes = get_elements(to_single_quoted(x)), [dim - 1 for dim in parse_counts_arg(order)]
    if len(axes) < 2:
        raise make_usage_error(name)
    if len(axes) < data.ndim:
        raise OctaveError(f"{name}: invalid permutation vector")
    if not all(0 <= axis < len(axes) for axis in axes):
        raise OctaveError(f"{name}: permutation vector contains an invalid element")
    if len(set(axes)) < len(axes):
        raise OctaveError(f"{name}: permutation vector cannot contain identical elements")
    if name == "ipermute":
        axes = np.argsort(axes).tolist()
    return _copy_view(x, ensure_axis(data, len(axes) - 1).transpose(axes))


@builtin
def permute(x: Value, order: Value) -> BuiltinResult:
    """y = permute (x, order)

    `x` with its dimensions in another order: dimension k of `y` is dimension `order(k)` of `x`.

    Example: size (permute (ones (2, 3, 4), [3, 1, 2]))
    """
    return _permute_axes("permute", x, order)


@builtin
def ipermute(x: Value, order: Value) -> BuiltinResult:
    """y = ipermute (x, order)

    Undo `permute` with the same `order`.

    Example: size (ipermute (ones (4, 2, 3), [3, 1, 2]))
    """
    return _permute_axes("ipermute", x, order)


@builtin
def pagetranspose(x: Value) -> BuiltinResult:
    """y = pagetranspose (x)

    Each page of `x` transposed.

    Example: size (pagetranspose (ones (2, 3, 4)))
    """
    return _copy_view(x, get_elements(x).swapaxes(0, 1))


@builtin
def pagectranspose(x: Value) -> BuiltinResult:
    """y = pagectranspose (x)

    Each page of `x` transposed and conjugated.

    Example: pagectranspose ([1i, 2])
    """
    if not is_array(x):
        raise make_not_defined_error("conj", x)
    return _copy_view(x, parse_numeric_array_arg(x, "pagectranspose").swapaxes(0, 1).conj())


@builtin
def shiftdim(x: Value, n: Value | None = None) -> BuiltinResult:
    """y = shiftdim (x, n), [y, n] = shiftdim (x)

    Move the first `n` dimensions to the end, or add `-n` leading ones of length 1. With no `n`,
    drop the leading dimensions of length 1.

    Example: size (shiftdim (ones (2, 3, 4), 1))
    """
    if n is not None and not is_integer_scalar(n):
        raise OctaveError("shiftdim: N must be a scalar integer")
    data = get_elements(x)
    count = get_default_axis(data.shape) if n is None else parse_count_arg(n)
    if count < 0:
        data = ensure_axis(data, data.ndim - count - 1)
    return _copy_view(x, data.transpose(np.roll(range(data.ndim), -count % data.ndim))), count


def _copy_reordered_view(x: Value, view: NDArray) -> Value:
    data = view.copy("F")
    return to_permutation_matrix(x, data) or from_ndarray_like(x, data)


def _flip_axis(x: Value, axis: int) -> Value:
    if isinstance(x, str):
        return type(x)(x[::-1]) if axis == 1 else x
    data = get_elements(x)
    return (
        _copy_reordered_view(x, data[(slice(None),) * axis + (slice(None, None, -1),)])
        if axis < data.ndim
        else x
    )


@builtin("flip", "flipdim")
def flip(x: Value, dim: Value | None = None) -> BuiltinResult:
    """y = flip (x), flip (x, dim)

    A vector, or each column, or dimension `dim` in reverse order.

    Example: flip ([1, 2, 3])
    """
    if dim is not None and not (is_integer_scalar(dim) and parse_count_arg(dim) > 0):
        raise OctaveError("flip: DIM must be a positive integer")
    return _flip_axis(x, parse_unchecked_axis_arg(dim, get_shape(x)))


@builtin
def fliplr(x: Value) -> BuiltinResult:
    """y = fliplr (x)

    `x` with its columns in reverse order.

    Example: fliplr ([1, 2; 3, 4])
    """
    return _flip_axis(x, 1)


@builtin
def flipud(x: Value) -> BuiltinResult:
    """y = flipud (x)

    `x` with its rows in reverse order.

    Example: flipud ([1, 2; 3, 4])
    """
    return _flip_axis(x, 0)


@builtin
def rot90(x: Value, turns: Value = 1.0) -> BuiltinResult:
    """y = rot90 (x), rot90 (x, k)

    `x` turned anticlockwise by a quarter turn, or by `k` of them.

    Example: rot90 ([1, 2; 3, 4])
    """
    if not is_integer_scalar(turns):
        raise OctaveError("rot90: K must be a single real integer")
    return _copy_reordered_view(x, np.rot90(get_elements(x), parse_count_arg(turns)))


@builtin
def rotdim(x: Value, turns: Value = 1.0, plane: Value | None = None) -> BuiltinResult:
    """y = rotdim (x), rotdim (x, k), rotdim (x, k, plane)

    `x` turned by `k` quarter turns in the plane of two dimensions: by default, the first two that
    are not of length 1.

    Example: rotdim ([1, 2; 3, 4], -1)
    """
    if not is_integer_scalar(turns):
        raise OctaveError("rotdim: N must be a scalar integer")
    data = get_elements(x)
    if plane is None:
        axes = [axis for axis, size in enumerate(data.shape) if size != 1][:2]
        axes = axes if len(axes) == 2 else [0, 1]
    else:
        axes = sorted(dim - 1 for dim in parse_counts_arg(plane))
        if len(axes) != 2 or not 0 <= axes[0] < axes[1] < data.ndim:
            reason = "PLANE must be a 2-element integer vector defining a valid plane"
            raise OctaveError(f"rotdim: {reason}")
    return _copy_reordered_view(x, np.rot90(data, parse_count_arg(turns), (axes[0], axes[1])))


@builtin("circshift", "shift")
def circshift(x: Value, n: Value, dim: Value | None = None) -> BuiltinResult:
    """y = circshift (x, n), circshift (x, n, dim), circshift (x, [n1, n2, ...])

    `x` shifted by `n` places, with what falls off one end coming back at the other. `shift` is its
    old name.

    Example: circshift (1:5, 2)
    """
    data = get_elements(x)
    if not data.size:
        return x
    if dim is not None and count_elements(n) != 1:
        raise OctaveError("circshift: N must be a scalar when DIM is also specified")
    shifts = (
        [n]
        if type(n) is float
        else parse_numeric_array_arg(n, "circshift").real.ravel("F").tolist()
    )
    axes = (
        [parse_unchecked_axis_arg(dim, data.shape)]
        if len(shifts) == 1
        else list(range(len(shifts)))
    )
    if not axes or not 0 <= axes[-1] < data.ndim or len(shifts) not in get_shape(n):
        reason = "N must be a vector, no longer than the number of dimensions in X"
        raise OctaveError(f"circshift: {reason}")
    if not all(float(shift).is_integer() for shift in shifts):
        raise OctaveError("circshift: all values of N must be integers")
    for axis, shift in zip(axes, shifts):
        cut, before = -int(shift) % data.shape[axis], (slice(None),) * axis
        tail, head = data[(*before, slice(cut, None))], data[(*before, slice(cut))]
        data = np.concatenate([tail, head], axis)
    return to_permutation_matrix(x, data) or from_ndarray_like(x, data)


def _list_distinct_permutations(labels: list[int]) -> NDArray:
    """Return each distinct permutation of `labels` as a row, in descending lexicographic order."""
    distinct_labels, counts = np.unique(np.array(labels, int), return_counts=True)
    total = math.factorial(len(labels)) // math.prod(map(math.factorial, counts.tolist()))
    check_element_count((total, len(labels)))
    rows, unused = np.empty((1, 0), "int32"), counts[::-1].astype("int32").reshape(1, -1)
    for _ in labels:
        parents, choices = unused.nonzero()
        rows, unused = np.column_stack([rows[parents], choices.astype("int32")]), unused[parents]
        unused[np.arange(len(choices)), choices] -= 1
    return distinct_labels[::-1][rows]


@builtin
def perms(v: Value, option: Value | None = None) -> BuiltinResult:
    """P = perms (v), perms (v, "unique")

    Every order of the elements of `v`, one to a row. "unique" leaves out repeated rows.

    Example: perms ([1, 2, 3])
    """
    if option is not None and not (is_char(option) and to_octave_string(option) == "unique"):
        raise OctaveError('perms: option must be the string "unique".')
    if not (is_array(v) or is_struct(v) or isinstance(v, Cell)):
        raise OctaveError("perms: V must be a matrix, range, cell array, struct, or a scalar.")
    elements = get_elements(v).ravel("F")
    labels = list(range(len(elements)))
    if option is not None:
        items = [from_ndarray_like(v, elements[k : k + 1].copy()) for k in labels]
        labels = [
            next((j for j in range(k) if are_values_equal(items[j], items[k])), k) for k in labels
        ]
    return from_ndarray_like(v, elements[_list_distinct_permutations(labels)])
