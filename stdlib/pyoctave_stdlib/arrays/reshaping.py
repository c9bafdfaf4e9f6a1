"""The same elements in another shape, repeated or joined."""

from collections.abc import Sequence
from math import prod

lazy import numpy as np

from pyoctave.runtime.arguments import (
    ensure_axis,
    is_integer_scalar,
    parse_axis_arg,
    parse_count_arg,
    parse_counts_arg,
    parse_numeric_array_arg,
    parse_real_arg,
    parse_shape_args,
)
from pyoctave.runtime.builtin import builtin, declare
from pyoctave.values.concat import concatenate
from pyoctave.values.conversion import (
    count_elements,
    from_ndarray,
    from_ndarray_like,
    get_elements,
    get_shape,
    to_double_array,
)
from pyoctave.values.errors import OctaveError, format_dimensions
from pyoctave.values.indexing import index
from pyoctave.values.predicates import is_array, is_numeric, is_struct
from pyoctave.values.quote_kind import to_single_quoted
from pyoctave.values.types import (
    EPSILON,
    MAX_DIMENSIONS,
    Array,
    BuiltinResult,
    Diagonal,
    NDArray,
    Value,
    check_element_count,
    is_vector_shape,
    make_default_struct,
    make_empty_matrix,
    make_filled_array,
    normalize_shape,
)


def _parse_shape(sizes: Sequence[Value], count: int) -> list[int]:
    unknown = [
        k for k, size in enumerate(sizes) if type(size) is not float and not count_elements(size)
    ]
    if len(sizes) == 1:
        shape, unknown = parse_counts_arg(sizes[0], exact=False), []
        if len(shape) < 2:
            raise OctaveError("reshape: SIZE must have 2 or more dimensions")
    elif len(unknown) > 1:
        raise OctaveError("reshape: only a single dimension can be unknown")
    else:
        shape = [
            1 if k in unknown else parse_count_arg(n, exact=False) for k, n in enumerate(sizes)
        ]
    if min(shape) < 0:
        raise OctaveError("reshape: SIZE must be non-negative")
    if unknown:
        known = prod(shape)
        if known and count % known:
            error_message = f"SIZE is not divisible by the product of known dimensions (= {known})"
            raise OctaveError(f"reshape: {error_message}")
        shape[unknown[0]] = known and count // known
    return shape


@builtin
def reshape(x: Value, size: Value, *sizes: Value) -> BuiltinResult:
    """y = reshape (x, m, n, ...), reshape (x, [m, n, ...]), reshape (x, m, [])

    The elements of `x`, in column order, in another shape. One size may be `[]`, to be worked out.

    Example: reshape (1:6, 2, [])
    """
    data = get_elements(to_single_quoted(x))
    shape = _parse_shape((size, *sizes), data.size)
    if prod(shape) != data.size:
        change = f"{format_dimensions(data.shape)} array to {format_dimensions(shape)} array"
        raise OctaveError(f"reshape: can't reshape {change}")
    if not data.size:
        check_element_count(shape)
    return from_ndarray_like(x, data.reshape(normalize_shape(shape), order="F"))


def truncate_count(count: float) -> int:
    """Return the number of elements of `1:count`, which tolerates rounding error in `count`."""
    return max(parse_count_arg(count * (1 + 3 * EPSILON) if count % 1 else count, exact=False), 0)


def truncate_sizes(sizes: Sequence[Value]) -> Sequence[Value]:
    """Return `sizes` without their fractional parts, which must not change the element count.

    Octave's `repmat` of a scalar and `randi` reshape `prod (sizes)` elements to such sizes.
    """
    if all(map(is_integer_scalar, sizes)) or not all(map(is_numeric, sizes)):
        return sizes
    requested = [n for size in sizes for n in to_double_array(size).real.ravel("F").tolist()]
    if all(n.is_integer() for n in requested):
        return sizes
    extents = [n if n > 0 else 0.0 for n in requested] * (2 if len(requested) == 1 else 1)
    shape = [parse_count_arg(extent, exact=False) for extent in extents]
    if (element_count := truncate_count(prod(extents))) != prod(shape):
        raise OctaveError(
            f"reshape: can't reshape 1x{element_count} array to {format_dimensions(shape)} array",
            note=f"the sizes must be integers, and are {' by '.join(f'{n:.17g}' for n in extents)}",
        )
    return list(map(float, shape))


def _parse_repeat_counts(counts: Sequence[Value]) -> list[int]:
    if len(counts) > 2 and any(count_elements(count) != 1 for count in counts):
        raise OctaveError("repmat: all input arguments must be scalar")
    if not all(is_array(count) or not count_elements(count) for count in counts):
        raise OctaveError("repmat: invalid input arguments")
    times = []
    for count in filter(count_elements, counts):
        # Of a matrix of counts, only the first column is read.
        rows, _, *pages = get_shape(count)
        if pages:
            raise OctaveError("repmat: M has more than 2 dimensions")
        times += [max(n, 0) for n in parse_counts_arg(count)[: rows if rows > 1 else None]]
    if len(counts) == 2 and min(get_shape(counts[0])) > 1 and count_elements(counts[1]):
        # After such a matrix, only the last of the other counts is read.
        return [*times[: get_shape(counts[0])[0]], max(parse_counts_arg(counts[1])[-1], 0)]
    return times * 2 if len(times) == len(counts) == 1 else times


def _tile_array(data: NDArray, times: Sequence[int]) -> NDArray:
    """Return `data` repeated `times[k]` times along each axis k, in column-major order."""
    ndim = max(data.ndim, len(times))
    data_shape, times = (data.shape + (1,) * ndim)[:ndim], (*times, *(1,) * ndim)[:ndim]
    shape = [size * count for size, count in zip(data_shape, times)]
    if not check_element_count(shape):
        return np.empty(shape, data.dtype)
    result = np.empty([n for pair in zip(data_shape, times) for n in pair], data.dtype, "F")
    result[...] = data.reshape([n for size in data_shape for n in (size, 1)])
    return result.reshape(shape, order="F")


@builtin
def repmat(x: Value, count: Value, *counts: Value) -> BuiltinResult:
    """y = repmat (x, n), repmat (x, m, n, ...), repmat (x, [m, n, ...])

    Copies of `x` laid out as tiles: `m` down and `n` across.

    Example: repmat ("-", 1, 20)
    """
    sizes: Sequence[Value] = (count, *counts)
    if not all(map(is_integer_scalar, sizes)) and count_elements(x) == 1:
        sizes = truncate_sizes(sizes)
    times = _parse_repeat_counts(sizes)
    if isinstance(x, str) and x and len(times) == 2 and times[0] == 1 and times[1]:
        check_element_count((len(x), times[1]))
        return x * times[1]
    return from_ndarray_like(
        x, _tile_array(get_elements(to_single_quoted(x)), normalize_shape(times))
    )


@builtin
def cat(dim: Value, *values: Value) -> BuiltinResult:
    """y = cat (dim, a, b, ...)

    The arrays joined along dimension `dim`.

    Example: cat (3, [1, 2], [3, 4])
    """
    if not is_integer_scalar(dim):
        raise OctaveError("cat: DIM must be an integer")
    if not 1 <= parse_count_arg(dim) <= MAX_DIMENSIONS:
        raise OctaveError("cat: DIM must be a valid dimension")
    return concatenate(values, parse_count_arg(dim) - 1, "cat")


@builtin
def horzcat(*values: Value) -> BuiltinResult:
    """y = horzcat (a, b, ...)

    The arrays side by side, like `[a, b, ...]`.

    Example: horzcat ([1; 2], [3; 4])
    """
    return concatenate(values, 1, "horzcat")


@builtin
def vertcat(*values: Value) -> BuiltinResult:
    """y = vertcat (a, b, ...)

    The arrays one above another, like `[a; b; ...]`.

    Example: vertcat ([1, 2], [3, 4])
    """
    return concatenate(values, 0, "vertcat")


@builtin
def squeeze(x: Value) -> BuiltinResult:
    """y = squeeze (x)

    `x` without its dimensions of length 1. A matrix or vector is left as it is.

    Example: squeeze (ones (1, 1, 3))
    """
    x = to_single_quoted(x)
    if len(shape := get_shape(x)) == 2:
        return x
    return from_ndarray_like(
        x, get_elements(x).reshape(normalize_shape([n for n in shape if n != 1]), order="F")
    )


@builtin
def vec(x: Value, dim: Value = 1.0) -> BuiltinResult:
    """v = vec (x), vec (x, dim)

    The elements of `x` as one column, like `x(:)`, or laid along dimension `dim`.

    Example: vec ([1, 2; 3, 4])
    """
    if (number := parse_count_arg(dim, exact=False)) < 1:
        raise OctaveError("vec: DIM must be greater than zero")
    column = ensure_axis(get_elements(x).reshape(-1, 1, order="F"), number - 1)
    return from_ndarray_like(x, column.swapaxes(0, number - 1))


def make_default_array(x: Value, shape: Sequence[int]) -> NDArray:
    """Return an ndarray of `shape` with the default element for `x`: 0, `[]` or an empty struct."""
    check_element_count(shape)
    if is_array(x):
        return np.zeros(shape, get_elements(x).dtype, "F")
    default_element = make_default_struct(x.keys) if is_struct(x) else make_empty_matrix()
    return make_filled_array(shape, default_element).reshape(shape, order="F")


@builtin
def resize(x: Value, size: Value, *sizes: Value) -> BuiltinResult:
    """y = resize (x, n), resize (x, m, n, ...), resize (x, [m, n, ...])

    `x` cut or extended with zeros to another size. Elements keep their subscripts.

    Example: resize ([1, 2; 3, 4], 1, 3)
    """
    extents = [
        from_ndarray(np.trunc(parse_numeric_array_arg(extent, "resize").real))
        for extent in (size, *sizes)
    ]
    shape, data = parse_shape_args(extents, "resize"), get_elements(x)
    if any(min(parse_counts_arg(extent), default=0) < 0 for extent in extents):
        raise OctaveError(
            "Invalid resizing operation or ambiguous assignment to an out-of-bounds array element"
        )
    ndim = max(len(shape), data.ndim)
    result, data = ensure_axis(make_default_array(x, shape), ndim - 1), ensure_axis(data, ndim - 1)
    shared = tuple(slice(min(pair)) for pair in zip(result.shape, data.shape))
    result[shared] = data[shared]
    return (
        Diagonal(result)
        if type(x) is Diagonal and ndim == 2 < result.size
        else from_ndarray_like(x, result)
    )


def _declare_padding(name: str, end: str, length_error: str) -> None:
    def pad_array(x: Value, length: Value, fill: Value = 0.0, dim: Value | None = None) -> Value:
        if count_elements(fill) > 1:
            raise OctaveError(f"{name}: third argument must be empty or a scalar")
        if dim is not None and not (is_integer_scalar(dim) and parse_count_arg(dim) > 0):
            raise OctaveError(f"{name}: DIM must be an integer and a valid dimension")
        if count_elements(length) != 1 or (requested := parse_real_arg(length, f"{name}: L")) < 0:
            raise OctaveError(f"{name}: {length_error}")
        axis = parse_axis_arg(dim, get_shape(x), name)
        data = ensure_axis(get_elements(x), axis)
        count = (
            truncate_count(requested) if requested < data.shape[axis] else parse_count_arg(length)
        )
        if (padding_length := count - data.shape[axis]) <= 0:
            return from_ndarray_like(
                x, data.take(np.arange(count) - padding_length * (end == "start"), axis)
            )
        shape = (*data.shape[:axis], padding_length, *data.shape[axis + 1 :])
        fill = fill if count_elements(fill) else 0.0
        padding = from_ndarray_like(fill, _tile_array(get_elements(fill), shape))
        return concatenate((padding, x) if end == "start" else (x, padding), axis, "cat")

    forms = f"y = {name} (x, n), {name} (x, n, fill), {name} (x, n, fill, dim)"
    summary = f"`x` brought to length `n` by adding zeros, or `fill`, at its {end}, or cut there"
    declare(name, pad_array, f"{forms}\n\n{summary}.\n\nExample: {name} ([1, 2], 4)")


_declare_padding("prepad", "start", "length L must be a positive scalar")
_declare_padding("postpad", "end", "second argument must be a positive scaler")


def _repeat_along(data: NDArray, counts: Value, axis: int, error_message: str) -> NDArray:
    times = [max(count, 0) for count in parse_counts_arg(counts)]
    data = ensure_axis(data, axis)
    if len(times) not in (1, data.shape[axis]):
        raise OctaveError(f"repelem: {error_message}")
    check_element_count((data.size // (len(times) or 1), sum(times)))
    return data.repeat(times, axis)


@builtin
def repelem(x: Value, first: Value, *more: Value) -> BuiltinResult:
    """y = repelem (v, n), repelem (x, rows, columns, ...)

    Each element repeated: along a vector, or along each dimension. A count may be a vector.

    Example: repelem ([1, 2, 3], 2)
    """
    data = get_elements(x)
    if not all(is_vector_shape(get_shape(counts)) for counts in (first, *more)):
        raise OctaveError("repelem: R_j must all be scalars or vectors")
    if not more:
        if not is_vector_shape(data.shape):
            error_message = "Array requires 3 or more input arguments, but only 2 given"
            raise OctaveError(f"repelem: {data.ndim}D {error_message}")
        requirement = "have the same number of elements as the vector to be replicated"
        return from_ndarray_like(
            x,
            _repeat_along(
                data, first, int(len(data) == 1), f"R1 must either be scalar or {requirement}"
            ),
        )
    error_message = (
        "R_j vectors must have the same number of elements as the size of dimension j of X"
    )
    for axis, counts in enumerate((first, *more)):
        data = _repeat_along(data, counts, axis, error_message)
    return from_ndarray_like(x, data)


@builtin
def repelems(x: Value, repetitions: Value) -> BuiltinResult:
    """y = repelems (x, [places; counts])

    A row in which `x(places(k))` comes `counts(k)` times.

    Example: repelems ([5, 6], [1, 2; 3, 1])
    """
    table = parse_numeric_array_arg(repetitions, "repelems")
    if table.shape[:-1] != (2,):
        raise OctaveError("repelems: R must be a matrix with two rows")
    if (table != table.round()).any():
        raise OctaveError("repelems: R must be a matrix of integers")
    if (table[1] < 0).any():
        raise OctaveError("repelems: second row must contain non-negative numbers")
    selected = get_elements(index(x, (from_ndarray(table[0].copy()),))).reshape(1, -1)
    return from_ndarray_like(x, _repeat_along(selected, from_ndarray(table[1].copy()), 1, ""))


@builtin
def common_size(*values: Value) -> BuiltinResult:
    """[mismatch, a, b, ...] = common_size (a, b, ...)

    Expand the scalars to the size of the other arguments. `mismatch` is 1 if those sizes differ.

    Example: [mismatch, a, b] = common_size ([1, 2], 5)
    """
    if len(values) < 2:
        raise OctaveError("common_size: only makes sense if nargin >= 2")
    shapes = set(map(get_shape, values)) - {(1, 1)}
    if len(shapes) != 1:
        return (len(shapes) > 1) * 1.0, *values
    (shape,) = shapes
    return 0.0, *(
        from_ndarray_like(x, _tile_array(get_elements(x), shape)) if count_elements(x) == 1 else x
        for x in values
    )


@builtin
def full(x: Value) -> BuiltinResult:
    """y = full (x)

    A diagonal matrix, permutation matrix or range as an ordinary matrix.

    Example: full (eye (2))
    """
    return Array(x.data) if isinstance(x, Array) and type(x) is not Array else x
