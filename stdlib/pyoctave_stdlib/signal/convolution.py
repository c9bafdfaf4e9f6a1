"""Convolution in one, two or more dimensions."""

lazy import numpy as np

from pyoctave.runtime.arguments import (
    ensure_axis,
    parse_float_array_arg,
    parse_keyword_arg,
    parse_string_arg,
)
from pyoctave.runtime.builtin import builtin, make_usage_error
from pyoctave.values.conversion import count_elements, from_ndarray, get_shape
from pyoctave.values.errors import OctaveError
from pyoctave.values.lapack import get_blas_routine
from pyoctave.values.predicates import is_string, is_vector
from pyoctave.values.types import BuiltinResult, NDArray, Value, check_element_count
from pyoctave_stdlib.linear_algebra.operands import promote_to_common_class, to_column

_CHUNK_SIZE = 8192  # elements of the result summed at a time: in the cache, and in one thread
_OUTPUT_SHAPES = ("full", "same", "valid")


def _convolve_full(a: NDArray, b: NDArray) -> NDArray:
    shape = [m + n - 1 for m, n in zip(a.shape, b.shape)]
    if check_element_count(shape) == max(shape):
        return np.convolve(a.ravel(), b.ravel()).reshape(shape)
    large, small = (a, b) if a.size >= b.size else (b, a)
    # Padded to the size of the result, each shifted copy is one run of memory, which BLAS adds.
    padded, result = np.zeros(shape, a.dtype, "F"), np.zeros(shape, a.dtype, "F")
    padded[tuple(map(slice, large.shape))] = large
    source, total, add = padded.ravel("F"), result.ravel("F"), get_blas_routine("axpy", a)
    is_finite = np.isfinite(small)
    shifts = np.ravel_multi_index(is_finite.nonzero(), shape, order="F").tolist()
    terms = list(zip(shifts, small[is_finite].tolist()))
    terms.sort(key=lambda term: (-(term[0] // shape[0]), term[0]))  # gives Octave's roundings
    for start in range(0, total.size, _CHUNK_SIZE):
        stop = min(start + _CHUNK_SIZE, total.size)
        for shift, weight in terms:
            if (first := max(start, shift)) < stop:
                add(source, total, stop - first, weight, first - shift, 1, first)
    for corner in zip(*(~is_finite).nonzero()):  # these would turn the padding to NaN
        covered = tuple(slice(at, at + size) for at, size in zip(corner, large.shape))
        result[covered] += small[corner] * large
    return result


def convolve(a: NDArray, b: NDArray, part: str = "full") -> NDArray:
    last = max(a.ndim, b.ndim) - 1
    a, b = promote_to_common_class(ensure_axis(a, last), ensure_axis(b, last))
    if not (a.size and b.size):
        return np.empty((0, 0), a.dtype)
    if part == "full":
        return _convolve_full(a, b)
    sizes = zip(a.shape, b.shape)
    kept = [slice(n // 2, n // 2 + m) if part == "same" else slice(n - 1, m) for m, n in sizes]
    return _convolve_full(a, b)[tuple(kept)].copy("F")


def _parse_output_shape(shape: Value, function_name: str) -> str:
    if (word := parse_string_arg(shape, f"{function_name}: SHAPE")) not in _OUTPUT_SHAPES:
        raise OctaveError(f"{function_name}: SHAPE type not valid")
    return word


def _is_column_oriented(value: Value) -> bool:
    return get_shape(value)[0] != 1


@builtin
def conv(a: Value, b: Value, shape: Value = "full") -> BuiltinResult:
    """c = conv (a, b), conv (a, b, shape)

    The convolution of two vectors, which is the product of the polynomials that they stand for.
    "same" keeps the middle, as long as a, and "valid" the part that needs no padding.

    Example: conv ([1 1], [1 -1])
    """
    if not (is_vector(a) and is_vector(b)):
        raise OctaveError("conv: both arguments A and B must be vectors")
    part = parse_keyword_arg(shape)
    if part not in _OUTPUT_SHAPES:
        raise OctaveError('conv: SHAPE argument must be "full", "same", or "valid"')
    result = convolve(
        to_column(parse_float_array_arg(a, "conv")),
        to_column(parse_float_array_arg(b, "conv")),
        part,
    )
    leader = b if part == "full" and count_elements(b) >= count_elements(a) else a
    return result if _is_column_oriented(leader) else result.T


@builtin
def conv2(a: Value, b: Value, *rest: Value) -> BuiltinResult:
    """C = conv2 (A, B), conv2 (u, v, A), conv2 (..., shape)

    The 2-D convolution of two matrices, or of A with u down its columns and v along its rows.
    `shape` is "full", "same" or "valid".

    Example: conv2 ([1 2; 3 4], [1 1])
    """
    if len(rest) > 2:
        raise make_usage_error("conv2")
    if any(len(get_shape(operand)) > 2 for operand in (a, b, *rest)):
        raise OctaveError("conv2: A and B must be 1-D vectors or 2-D matrices")
    separable = len(rest) == 2 or bool(rest and not is_string(rest[0]))
    part = _parse_output_shape(rest[-1], "conv2") if len(rest) > separable else "full"
    x, y = parse_float_array_arg(a, "conv2"), parse_float_array_arg(b, "conv2")
    if not separable:
        return convolve(x, y, part)
    if not (is_vector(a) and is_vector(b)):
        raise OctaveError("conv2: arguments must be vectors for separable option")
    return convolve(
        convolve(parse_float_array_arg(rest[0], "conv2"), to_column(x), part), to_column(y).T, part
    )


@builtin
def convn(a: Value, b: Value, shape: Value = "full") -> BuiltinResult:
    """C = convn (A, B), convn (A, B, shape)

    The convolution of two arrays of any dimension. `shape` is "full", "same" or "valid".

    Example: convn (ones (2, 2, 2), [1 1])
    """
    return convolve(
        parse_float_array_arg(a, "convn"),
        parse_float_array_arg(b, "convn"),
        _parse_output_shape(shape, "convn"),
    )


@builtin
def filter2(kernel: Value, x: Value, shape: Value = "same") -> BuiltinResult:
    """Y = filter2 (B, X), filter2 (B, X, shape)

    Slide the weights B over the matrix X. `shape` is "same", "full" or "valid".

    Example: filter2 (ones (2) / 4, magic (4))
    """
    return conv2(x, from_ndarray(parse_float_array_arg(kernel, "filter2")[::-1, ::-1]), shape)
