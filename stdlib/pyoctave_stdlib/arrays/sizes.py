"""Queries of the size and shape of any value."""

from collections.abc import Callable
from math import prod

lazy import numpy as np

from pyoctave.runtime.arguments import parse_count_arg, parse_counts_arg
from pyoctave.runtime.builtin import builtin, declare
from pyoctave.values.conversion import count_elements, from_ndarray, get_shape, to_ndarray
from pyoctave.values.errors import OctaveError
from pyoctave.values.predicates import is_array
from pyoctave.values.types import (
    COLON,
    Array,
    BuiltinResult,
    Cell,
    Diagonal,
    ObjectValue,
    Range,
    Shape,
    Struct,
    StructArray,
    Value,
    is_vector_shape,
)


def _get_extent(shape: Shape, dim: int) -> float:
    if dim < 1:
        raise OctaveError(f"size: requested dimension DIM (= {dim}) out of range")
    return float(shape[dim - 1]) if dim <= len(shape) else 1.0


@builtin
def size(x: Value, *dims: Value, nout: int = 1) -> BuiltinResult:
    """sz = size (x), size (x, dim), size (x, [d1, d2, ...]), [rows, columns, ...] = size (x)

    The length of `x` along each dimension, or along those asked for. With several outputs, the
    last one takes the product of all the dimensions that remain.

    Example: [m, n] = size ([1, 2, 3; 4, 5, 6])
    """
    shape = x.data.shape if type(x) is Array else get_shape(x)
    if not dims:
        if nout <= 1:
            return Array(np.array((shape,), float))
        if nout == len(shape):
            return tuple(map(float, shape))
        padded = shape + (1,) * nout
        return (*padded[: nout - 1], prod(shape[nout - 1 :]))
    if len(dims) == 1 and nout <= 1 and type(dims[0]) is float:
        if dims[0] == 1:
            return float(shape[0])
        return float(shape[1]) if dims[0] == 2 else _get_extent(shape, parse_count_arg(dims[0]))
    requested = parse_counts_arg(dims[0]) if len(dims) == 1 else list(map(parse_count_arg, dims))
    if nout > 1 and nout != len(requested):
        raise OctaveError("size: nargout > 1 but does not match number of requested dimensions")
    extents = tuple(_get_extent(shape, dim) for dim in requested)
    return extents if nout > 1 else from_ndarray(np.array(extents, float))


@builtin
def numel_(x: Value, *subscripts: Value) -> float:
    """n = numel (x), numel (x, i, j, ...)

    The number of elements of `x`, or the number that `x(i, j, ...)` would have.

    Example: numel ([1, 2, 3; 4, 5, 6])
    """
    if not subscripts:
        if type(x) is Array:
            return float(x.data.size)
        return float(x.element_count if isinstance(x, ObjectValue) else count_elements(x))
    shape = get_shape(x) + (1,) * len(subscripts)
    extents = (*shape[: len(subscripts) - 1], prod(shape[len(subscripts) - 1 :]))
    pairs = zip(subscripts, extents)
    return float(
        prod(n if isinstance(i, str) and i == COLON else count_elements(i) for i, n in pairs)
    )


@builtin
def length(x: Value) -> float:
    """n = length (x)

    The longest dimension of `x`, or 0 if it is empty.

    Example: length ([4, 5, 6])
    """
    shape = x.data.shape if type(x) is Array else get_shape(x)
    return 0.0 if 0 in shape else float(max(shape))


@builtin
def isempty(x: Value) -> bool:
    """tf = isempty (x)

    Whether `x` has no elements.

    Example: isempty (zeros (0, 3))
    """
    return not x if isinstance(x, str) else 0 in get_shape(x)


@builtin
def size_equal(*values: Value) -> bool:
    """tf = size_equal (a, b, ...)

    Whether all the arguments have the same size.

    Example: size_equal ([1, 2], [3, 4])
    """
    return len(set(map(get_shape, values))) <= 1


@builtin
def sizeof(x: Value) -> int:
    """n = sizeof (x)

    The number of bytes that the elements of `x` take.

    Example: sizeof (int16 ([1, 2, 3]))
    """
    if isinstance(x, Struct):
        return sum(map(sizeof, x.fields.values()))
    if isinstance(x, Cell | StructArray):
        return sum(map(sizeof, x.items()))
    if type(x) is Range:
        return 24  # its start, step and limit
    if type(x) is Diagonal:
        return x.data.diagonal().nbytes
    return to_ndarray(x).nbytes if is_array(x) else 0


@builtin
def sizemax() -> float:
    """n = sizemax ()

    The largest number of elements that an index can count.

    Example: sizemax ()
    """
    return 2.0**63 - 1024


def _is_long_vector(shape: Shape) -> bool:
    return is_vector_shape(shape) and max(shape) > 1


def _get_square_order(shape: Shape) -> float:
    return float(shape[0]) if len(shape) == 2 and shape[0] == shape[1] else 0.0


_SHAPE_QUERIES: dict[str, tuple[Callable[[Shape], float | bool], str]] = {
    "ndims": (lambda shape: float(len(shape)), "The number of dimensions of `x`, at least 2"),
    "rows height": (lambda shape: float(shape[0]), "The number of rows of `x`"),
    "columns width": (lambda shape: float(shape[1]), "The number of columns of `x`"),
    "isscalar is_scalar": (lambda shape: shape == (1, 1), "Whether `x` is 1 by 1"),
    "isvector": (is_vector_shape, "Whether `x` is 1 by N or N by 1"),
    "is_vector": (_is_long_vector, "Whether `x` is a row or a column of several elements"),
    "isrow": (lambda shape: len(shape) == 2 and shape[0] == 1, "Whether `x` is 1 by N"),
    "iscolumn": (lambda shape: shape[1:] == (1,), "Whether `x` is N by 1"),
    "ismatrix is_matrix": (lambda shape: len(shape) == 2, "Whether `x` has just two dimensions"),
    "issquare": (lambda shape: shape == (shape[0], shape[0]), "Whether `x` is N by N"),
    "is_square": (_get_square_order, "The order of `x` if it is square, or else 0"),
}


def _declare_shape_query(name: str, query: Callable[[Shape], float | bool], summary: str) -> None:
    doc = f"y = {name} (x)\n\n{summary}.\n\nExample: {name} ([1, 2, 3])"
    declare(name, lambda x: query(get_shape(x)), doc)


for _names, _query in _SHAPE_QUERIES.items():
    for _name in _names.split():
        _declare_shape_query(_name, *_query)
