"""Products of vectors, matrices and tensors, and the trace."""

from functools import reduce

lazy import numpy as np

from pyoctave.runtime.arguments import (
    ensure_axis,
    parse_axis_arg,
    parse_float_array_arg,
    parse_integer_arg,
    parse_real_arg,
)
from pyoctave.runtime.builtin import builtin, make_usage_error
from pyoctave.values import operators
from pyoctave.values.conversion import (
    count_elements,
    from_ndarray,
    from_ndarray_like,
    get_elements,
    get_shape,
    to_numeric_array,
    to_octave_string,
)
from pyoctave.values.elementwise import match_precision
from pyoctave.values.errors import OctaveError, format_dimensions, warn
from pyoctave.values.predicates import is_numeric, is_string, is_vector
from pyoctave.values.types import (
    Array,
    BuiltinResult,
    Diagonal,
    NDArray,
    Permutation,
    Value,
    check_element_count,
)
from pyoctave_stdlib.linear_algebra.operands import (
    is_float,
    parse_matrix_arg,
    promote_to_common_class,
    to_column,
)


def _are_double_vectors(a: NDArray, b: NDArray) -> bool:
    """Return True if `a` and `b` are double vectors of one shape, which loops usually pass."""
    shape = a.shape
    return a.dtype.char == "d" == b.dtype.char and shape == b.shape and 1 in shape and a.ndim == 2


@builtin
def dot(x: Value, y: Value, dim: Value | None = None) -> BuiltinResult:
    """d = dot (x, y), dot (x, y, dim)

    The dot product of two vectors, or of each pair of columns of two matrices. A complex x is
    conjugated.

    Example: dot ([1 2 3], [4 5 6])
    """
    if (
        dim is None
        and type(x) is Array
        and type(y) is Array
        and _are_double_vectors(x.data, y.data)
    ):
        return float(x.data.ravel().dot(y.data.ravel()))
    if not (is_numeric(x) and is_numeric(y)):
        raise OctaveError("dot: X and Y must be numeric")
    a, b = match_precision(parse_float_array_arg(x, "dot"), parse_float_array_arg(y, "dot"))
    if dim is None and is_vector(x) and is_vector(y):
        a, b = to_column(a), to_column(b)
    if a.shape != b.shape:
        raise OctaveError("dot: sizes of X and Y must match")
    axis = parse_axis_arg(dim, a.shape, "dot")
    if not (is_float(x) and is_float(y)):  # each product saturates, but their sum is a double
        provided = (from_ndarray(to_numeric_array(value).reshape(a.shape)) for value in (x, y))
        return ensure_axis(parse_float_array_arg(operators.times(*provided), "dot"), axis).sum(
            axis, keepdims=True
        )
    a, b = (ensure_axis(data, axis).swapaxes(axis, -1) for data in (a, b))
    return np.vecdot(a, b)[..., None].swapaxes(axis, -1)


def _parse_cross_axis(shape: tuple[int, ...], dim: Value | None) -> int:
    if dim is None:
        if 3 not in shape:
            raise OctaveError("cross: must have at least one dimension with 3 elements")
        return shape.index(3)
    number = (
        parse_real_arg(dim, "cross: DIM") if is_numeric(dim) and count_elements(dim) == 1 else 0.0
    )
    if number < 1 or not number.is_integer():
        raise OctaveError("cross: DIM must be a positive scalar whole number")
    if number > len(shape) or shape[int(number) - 1] != 3:
        raise OctaveError("cross: X and Y must have three elements in dimension DIM")
    return int(number) - 1


@builtin
def cross(x: Value, y: Value, dim: Value | None = None) -> BuiltinResult:
    """z = cross (x, y), cross (x, y, dim)

    The cross product of two 3-vectors, or of those that lie along the first dimension of length 3.

    Example: cross ([1 0 0], [0 1 0])
    """
    if dim is None and type(x) is Array and type(y) is Array:
        a, b = x.data, y.data
        if a.size == 3 and _are_double_vectors(a, b):
            (x1, x2, x3), (y1, y2, y3) = a.ravel().tolist(), b.ravel().tolist()
            result = np.array((x2 * y3 - x3 * y2, x3 * y1 - x1 * y3, x1 * y2 - x2 * y1))
            return Array(result.reshape(x.data.shape))
    a, b = to_numeric_array(x), to_numeric_array(y)
    if dim is None and {a.shape, b.shape} == {(1, 3), (3, 1)}:
        pair = "row by column" if len(a) == 1 else "column by row"
        warn(f"cross: cross product of {pair} produces row output")
        a, b = a.reshape(1, 3), b.reshape(1, 3)
    axis = _parse_cross_axis(a.shape, dim)
    if a.shape != b.shape:
        raise OctaveError("cross: X and Y must have the same dimensions")

    def multiply_components(first: list[int], second: list[int]) -> Value:
        return operators.times(
            from_ndarray(a.take(first, axis)), from_ndarray(b.take(second, axis))
        )

    return operators.minus(
        multiply_components([1, 2, 0], [2, 0, 1]), multiply_components([2, 0, 1], [1, 2, 0])
    )


def _compute_kronecker_product(a: Value, b: Value) -> Value:
    x, y = match_precision(parse_matrix_arg(a, "kron"), parse_matrix_arg(b, "kron"))
    shape = (len(x) * len(y), x.shape[1] * y.shape[1])
    check_element_count(shape)
    result = (x.T[:, None, :, None] * y.T[None, :, None, :]).reshape(shape[::-1]).T
    is_square = len(x) == x.shape[1] and len(y) == y.shape[1]
    if is_square and isinstance(a, Diagonal | Permutation) and type(a) is type(b):
        return type(a)(result)
    return from_ndarray(result)


@builtin
def kron(a: Value, b: Value, *more: Value) -> BuiltinResult:
    """C = kron (A, B, ...)

    The Kronecker product: a block matrix that holds a copy of B scaled by each element of A.

    Example: kron ([1 2], [1; 1])
    """
    return reduce(_compute_kronecker_product, (a, b, *more))


@builtin
def trace(a: Value) -> BuiltinResult:
    """t = trace (A)

    The sum of the diagonal of a matrix.

    Example: trace ([1 2; 3 4])
    """
    if len(get_shape(a)) > 2:
        raise OctaveError("trace: only valid on 2-D objects")
    if count_elements(a) == 1:
        return a
    diagonal = parse_float_array_arg(a, "trace").diagonal()
    return diagonal.cumsum()[-1] if diagonal.size else 0.0


@builtin
def vech(x: Value) -> BuiltinResult:
    """v = vech (X)

    The elements on and below the diagonal of a square matrix, column after column.

    Example: vech ([1 2; 2 3])
    """
    data = get_elements(x)
    if data.shape != (len(data), len(data)):
        raise OctaveError("vech: X must be square")
    return from_ndarray_like(x, to_column(data.T[np.triu_indices(len(data))]))


@builtin
def dmult(a: Value, b: Value) -> BuiltinResult:
    """C = dmult (a, B)

    Each row of B scaled by an element of the vector a: an old spelling of diag (a) * B.

    Example: dmult ([1 2], [1 1; 1 1])
    """
    if not is_vector(a) or count_elements(a) != get_shape(b)[0]:
        raise OctaveError("dmult: A must be a vector of length rows (B)")
    return operators.times(from_ndarray(to_column(to_numeric_array(a))), b)


def _parse_contracted_axes(value: Value) -> list[int]:
    if not is_numeric(value) or (count_elements(value) and not is_vector(value)):
        raise OctaveError("tensorprod: dimensions must be given as numeric vectors")
    numbers = parse_float_array_arg(value, "tensorprod").ravel().tolist()
    return [parse_integer_arg(dim, "tensorprod: each dimension", 1) - 1 for dim in numbers]


@builtin
def tensorprod(a: Value, b: Value, *args: Value) -> BuiltinResult:
    """C = tensorprod (A, B), tensorprod (A, B, dimA, dimB), tensorprod (A, B, "all")

    The outer product of two arrays, summed over the paired dimensions. A final
    "NumDimensionsA", n counts trailing dimensions of length 1 in A.

    Example: tensorprod ([1 2; 3 4], [5 6; 7 8], 2, 1)
    """
    for name, value in (("A", a), ("B", b)):
        if not is_float(value):
            raise OctaveError(f"tensorprod: {name} must be a single or double precision array")
    x, y = match_precision(to_numeric_array(a), to_numeric_array(b))
    words = [to_octave_string(arg).lower() if is_string(arg) else None for arg in args]
    if words == ["all"]:
        if x.shape != y.shape:
            raise OctaveError(
                "tensorprod: size of A and B must be identical when using the 'all' option"
            )
        return (x * y).sum()
    if words[-2:] == ["numdimensionsa", None]:
        count = parse_integer_arg(args[-1], "tensorprod: NumDimensionsA")
        if count < x.ndim:
            raise OctaveError(
                "tensorprod: NumDimensionsA cannot be smaller than the number of dimensions of A"
            )
        x, args = ensure_axis(x, count - 1), args[:-2]
        if args and max(_parse_contracted_axes(args[0]), default=0) >= count:
            raise OctaveError(
                "tensorprod: highest dimension of dimA must be less than or equal to NumDimensionsA"
            )
    if word := next(filter(is_string, args), None):
        raise OctaveError(f"tensorprod: unknown option '{to_octave_string(word)}'")
    if len(args) > 2:
        raise make_usage_error("tensorprod")
    first, second = (_parse_contracted_axes(args[index]) if args else [] for index in (0, -1))
    if len(first) != len(second):
        raise OctaveError("tensorprod: an equal number of dimensions must be matched for A and B")
    x, y = ensure_axis(x, max(first, default=0)), ensure_axis(y, max(second, default=0))
    if [x.shape[axis] for axis in first] != [y.shape[axis] for axis in second]:
        raise OctaveError("tensorprod: matched dimensions of A and B must have the same lengths")
    check_element_count(
        np.delete(x.shape, first).tolist() + np.delete(y.shape, second).tolist() + [1]
    )
    result = np.tensordot(x, y, (first, second))
    return to_column(result) if result.ndim == 1 else result


@builtin
def blkmm(a: Value, b: Value) -> BuiltinResult:
    """C = blkmm (A, B)

    The matrix product of each page of A with the same page of B.

    Example: blkmm (ones (2, 3, 4), ones (3, 1, 4));
    """
    if not (is_numeric(a) and is_numeric(b)):
        raise OctaveError("blkmm: A and B must be numeric")
    left, right = promote_to_common_class(
        parse_float_array_arg(a, "blkmm"), parse_float_array_arg(b, "blkmm")
    )
    if left.shape[1:] != (len(right), *right.shape[2:]):
        sizes = f"({format_dimensions(left.shape)}) and ({format_dimensions(right.shape)})"
        raise OctaveError(f"blkmm: A and B dimensions don't match: {sizes}")
    check_element_count((len(left), *right.shape[1:]))
    return (right.T @ left.T).T
