"""Stable sorting. NaN sorts last."""

import math
from collections.abc import Sequence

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
    make_type_error,
    to_ndarray,
    to_octave_string,
)
from pyoctave.values.errors import OctaveError
from pyoctave.values.predicates import is_array, is_cellstr, is_char, is_numeric
from pyoctave.values.quote_kind import to_single_quoted
from pyoctave.values.types import (
    BuiltinResult,
    Cell,
    NDArray,
    Value,
    get_default_axis,
    is_vector_shape,
)
from pyoctave_stdlib.arrays.min_max import rank_complex_values

# From this many elements, NumPy's unstable sort wins even after a check for ties.
_MIN_UNSTABLE_SORT_SIZE = 1000


def compute_sort_keys(x: Value) -> NDArray:
    """Return real keys that sort like the elements of `x`, an array or a cellstr."""
    if isinstance(x, Cell):
        strings = list(map(to_octave_string, x.items()))
        ranks = {string: rank for rank, string in enumerate(sorted(set(strings)))}
        return np.fromiter(map(ranks.get, strings), int).reshape(x.shape, order="F")
    data = to_ndarray(x)
    if data.dtype.kind in "Sb":
        return data.view("uint8")
    return rank_complex_values(data) if data.dtype.kind == "c" else data


def argsort_stable(keys: NDArray, axis: int = 0, descending: bool = False) -> NDArray:
    """Return the indices that sort `keys` stably along `axis`."""
    if descending:
        return keys.shape[axis] - 1 - np.flip(argsort_stable(np.flip(keys, axis), axis), axis)
    if keys.size == keys.shape[axis] >= _MIN_UNSTABLE_SORT_SIZE and keys.itemsize > 2:
        flat = keys.ravel()
        order = flat.argsort()
        ordered = flat[order]
        if flat[order[-1]] == flat[order[-1]]:
            if (ties := ordered[1:] == ordered[:-1]).any():
                # Sorting by group, then by index, restores the order of equal elements.
                groups = np.concatenate([[0], (~ties).cumsum()]) * len(flat)
                order = np.sort(groups + order) - groups
            return order.reshape(keys.shape)
    return keys.argsort(axis, "stable")


def argsort_rows(keys: NDArray, columns: Sequence[int] | None = None) -> NDArray:
    """Return the indices that sort the rows by the one-based `columns`; negative is descending."""
    if keys.ndim > 2:
        raise OctaveError("__sort_rows_idx__: needs a 2-D object")
    order = np.arange(len(keys))
    for column in reversed(range(1, keys.shape[1] + 1) if columns is None else columns):
        order = order[argsort_stable(keys[order, abs(column) - 1], 0, column < 0)]
    return order


def _parse_sort_options(options: Sequence[Value]) -> tuple[int | None, bool]:
    if len(options) > 2:
        raise make_usage_error("sort")
    if len(options) == 2 and is_char(options[0]):
        raise OctaveError("sort: DIM argument must precede MODE argument")
    axis, mode = None, "ascend"
    if options and not is_char(options[0]):
        if (
            not (is_integer_scalar(options[0]) or options[0] == math.inf)
            or parse_count_arg(options[0]) < 1
        ):
            raise OctaveError("sort: DIM must be a positive scalar integer")
        axis, options = parse_count_arg(options[0]) - 1, options[1:]
    if options:
        if not is_char(options[0]):
            raise OctaveError("sort: MODE must be a string")
        mode = to_octave_string(options[0])
    if mode not in ("ascend", "descend"):
        raise OctaveError('sort: MODE must be either "ascend" or "descend"')
    return axis, mode == "descend"


def _are_ties_indistinguishable(data: NDArray) -> bool:
    """Return True if stability cannot matter: `data` has no -0 and no NaN, which may be NA."""
    if data.dtype.kind != "f" or not data.size:
        return data.dtype.kind in "iuf"
    flat = data.ravel("K")
    bits = flat.view(f"i{flat.itemsize}")
    # The bits of -0 are those of the minimum integer, and `argmin` stops at a NaN.
    minimum = flat.item(flat.argmin())
    return minimum > 0 or (
        minimum == minimum and bits.item(bits.argmin()) != -(256**flat.itemsize // 2)
    )


@builtin
def sort(x: Value, *options: Value, nout: int = 1) -> BuiltinResult:
    """s = sort (x), sort (x, dim), sort (..., "descend"), [s, places] = sort (...)

    A vector, each column, or dimension `dim` in order, and where each element came from. A cell
    array of strings is sorted by character codes.

    Example: [s, places] = sort ([3, 1, 2])
    """
    axis, descending = _parse_sort_options(options)
    if isinstance(x, Cell) and not is_cellstr(x):
        raise OctaveError("sort: only cell arrays of character strings may be sorted")
    if not (is_array(x) or isinstance(x, Cell)):
        raise make_type_error("octave_base_value::sort ()", x)
    data = get_elements(to_single_quoted(x))
    axis = get_default_axis(data.shape) if axis is None else min(axis, data.ndim)
    data = ensure_axis(data, axis)
    if nout < 2 and _are_ties_indistinguishable(data):
        result = data.copy("F")
        result.sort(axis)
        return np.flip(result, axis).copy("F") if descending else result
    order = argsort_stable(ensure_axis(compute_sort_keys(x), axis), axis, descending)
    is_vector = data.size == data.shape[axis]
    result = data.ravel()[order] if is_vector else np.take_along_axis(data, order, axis)
    return from_ndarray_like(x, result), order + 1.0


def _compute_column_keys(table: Cell) -> NDArray:
    """Return sort keys for `table`, each of whose columns holds only strings or only numbers."""
    keys = np.empty(table.shape)
    for k in range(table.shape[1]):
        column = Cell(table.data[:, k : k + 1].copy())
        if is_cellstr(column):
            keys[:, k : k + 1] = compute_sort_keys(column)
        elif all(is_array(item) and count_elements(item) == 1 for item in column.items()):
            keys[:, k] = [
                parse_numeric_array_arg(item, "sortrows").item() for item in column.items()
            ]
        else:
            raise OctaveError("sort: only cell arrays of character strings may be sorted")
    return keys


@builtin
def sortrows(x: Value, columns: Value | None = None) -> BuiltinResult:
    """S = sortrows (A), sortrows (A, columns), [S, places] = sortrows (...)

    The rows of `A` in order of its first column, then its second, or of the columns listed.
    A negative column sorts downwards.

    Example: sortrows ([1, 9; 2, 7; 1, 3], [1, -2])
    """
    data, sort_columns = get_elements(x), None
    if columns is not None:
        if not is_numeric(columns) or not is_vector_shape(get_shape(columns)):
            raise OctaveError("sortrows: C must be a numeric vector")
        sort_columns = parse_counts_arg(columns)
        if not all(1 <= abs(column) <= data.shape[1] for column in sort_columns):
            raise OctaveError("sortrows: all elements of C must be in the range [1, columns (A)]")
    order = argsort_rows(
        _compute_column_keys(x) if isinstance(x, Cell) else compute_sort_keys(x), sort_columns
    )
    return from_ndarray_like(x, data[order]), order.reshape(-1, 1) + 1.0


@builtin
def issorted(x: Value, first: Value = "ascend", second: Value | None = None) -> bool:
    """tf = issorted (v), issorted (v, mode), issorted (A, "rows"), issorted (A, "rows", mode)

    Whether a vector, or the rows of a matrix, are in order: "ascend", "descend" or "either".

    Example: issorted ([1, 2, 2, 5])
    """
    if not is_char(first):
        raise OctaveError("issorted: second argument must be a string")
    if second is not None and not is_char(second):
        raise OctaveError("issorted: MODE must be a string")
    by_rows = to_octave_string(first).lower() == "rows"
    mode = to_octave_string(("ascend" if second is None else second) if by_rows else first).lower()
    signs = {"ascend": [1], "descend": [-1], "either": [1, -1], "monotonic": [1, -1]}.get(mode)
    if not signs:
        raise OctaveError('issorted: MODE must be "ascend", "descend", "monotonic", or "either"')
    if not (is_array(x) or is_cellstr(x)):
        raise OctaveError("issorted: A is not a cell array of strings")
    keys = compute_sort_keys(x)
    if not keys.size:
        return True
    if by_rows and keys.ndim > 2:
        raise OctaveError("issorted: A must be a 2-D object")
    if not by_rows and not is_vector_shape(keys.shape):
        raise OctaveError("issorted: needs a vector")
    # Octave takes the direction from the end rows, and finds none if their columns disagree.
    if by_rows and len(signs) > 1 and (keys[0] < keys[-1]).any() and (keys[0] > keys[-1]).any():
        return False
    keys = keys if by_rows else keys.reshape(-1, 1)
    orders = (argsort_rows(keys, range(sign, sign * (keys.shape[1] + 1), sign)) for sign in signs)
    return any((order[1:] > order[:-1]).all() for order in orders)


@builtin
def nth_element(x: Value, n: Value, dim: Value | None = None) -> BuiltinResult:
    """y = nth_element (x, n), nth_element (x, n, dim)

    The element that would be at place `n` after sorting. `n` may be a run of places.

    Example: nth_element ([9, 2, 7, 4], 2)
    """
    if dim is not None and parse_count_arg(dim) < 1:
        raise OctaveError("nth_element: DIM must be a valid dimension")
    if is_char(x) or not (is_array(x) or is_cellstr(x)):
        raise make_type_error("nth_element", x)
    axis = parse_unchecked_axis_arg(dim, get_shape(x))
    indices = np.array([min(max(index, 0), 2**62) for index in parse_counts_arg(n)], int) - 1
    if len(indices) > 1 and set(np.diff(indices).tolist()) not in ({1}, {-1}):
        raise OctaveError("nth_element: n must be a scalar or a contiguous range")
    data = ensure_axis(get_elements(x), axis)
    if ((indices < 0) | (indices >= data.shape[axis])).any():
        raise OctaveError("nth_element: invalid element index")
    order = ensure_axis(compute_sort_keys(x), axis).argpartition(indices, axis).take(indices, axis)
    return from_ndarray_like(x, np.take_along_axis(data, order, axis))
