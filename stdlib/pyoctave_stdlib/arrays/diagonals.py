"""The diagonals and triangles of matrices."""

lazy import numpy as np

from pyoctave.runtime.arguments import is_integer_scalar, parse_count_arg
from pyoctave.runtime.builtin import builtin, declare, make_usage_error
from pyoctave.values.conversion import (
    from_ndarray,
    from_ndarray_like,
    get_elements,
    to_ndarray,
    to_octave_string,
)
from pyoctave.values.errors import OctaveError
from pyoctave.values.predicates import is_char, is_numeric
from pyoctave.values.quote_kind import to_single_quoted
from pyoctave.values.types import BuiltinResult, Diagonal, NDArray, Value, is_vector_shape
from pyoctave_stdlib.arrays.reshaping import make_default_array


def _build_diagonal_matrix(
    x: Value, diagonal: NDArray, rows: int, columns: int, offset: int
) -> Value:
    matrix = make_default_array(x, (rows, columns))
    indices = np.arange(min(len(diagonal), rows, columns))
    matrix[indices + max(-offset, 0), indices + max(offset, 0)] = diagonal[: len(indices)]
    if not offset and matrix.size > 1 and matrix.dtype.kind in "fc":
        return Diagonal(to_ndarray(from_ndarray(matrix)))
    return from_ndarray_like(x, matrix)


@builtin
def diag(x: Value, k: Value = 0.0, columns: Value | None = None) -> BuiltinResult:
    """D = diag (v), diag (v, k), diag (v, m, n), v = diag (A), diag (A, k)

    A matrix with the vector `v` on its diagonal, or the diagonal of the matrix `A` as a column.
    `k` counts diagonals above the main one.

    Example: diag ([1, 2, 3])
    """
    data = get_elements(x := to_single_quoted(x))
    if columns is not None:
        if not is_vector_shape(data.shape):
            raise OctaveError("diag: V must be a vector")
        for label, size in (("M", k), ("N", columns)):
            if not is_integer_scalar(size):
                raise OctaveError(f"diag: invalid dimension {label}")
        return _build_diagonal_matrix(
            x, data.ravel(), max(parse_count_arg(k), 0), max(parse_count_arg(columns), 0), 0
        )
    if not is_integer_scalar(k):
        raise OctaveError("diag: invalid argument K")
    if data.ndim > 2:
        raise OctaveError("Matrix must be 2-dimensional")
    offset = parse_count_arg(k)
    if 1 in data.shape:
        order = data.size + abs(offset)
        return _build_diagonal_matrix(x, data.ravel(), order, order, offset)
    if data.shape == (0, 0):
        return x
    diagonal = data.diagonal(min(max(offset, -len(data)), data.shape[1]))
    return from_ndarray_like(x, diagonal.reshape(-1, 1).copy())


def _declare_triangle(name: str, side: str) -> None:
    def extract_triangle(x: Value, *options: Value) -> Value:
        is_packed = (
            bool(options) and is_char(options[-1]) and to_octave_string(options[-1]) == "pack"
        )
        if len(options) > 1 + is_packed:
            raise make_usage_error(name)
        offset = parse_count_arg(options[0]) if len(options) > is_packed else 0
        data = get_elements(x := to_single_quoted(x))
        if data.ndim > 2:
            raise OctaveError(f"{name}: need a 2-D matrix")
        rows, columns = data.shape
        diagonals = np.arange(columns) - float(offset), np.arange(rows).reshape(-1, 1)
        is_kept = (np.less_equal if name == "tril" else np.greater_equal)(*diagonals, order="F")
        if is_packed:
            return from_ndarray_like(x, data.T[is_kept.T].reshape(-1, 1))
        result = make_default_array(x, data.shape)
        np.copyto(result, data, where=is_kept)
        return from_ndarray_like(x, result)

    forms = f'T = {name} (A), {name} (A, k), {name} (A, k, "pack")'
    summary = f"The part of `A` on and {side} the main diagonal, or diagonal `k`; the rest is zero"
    declare(name, extract_triangle, f"{forms}\n\n{summary}.\n\nExample: {name} (ones (3))")


_declare_triangle("tril", "below")
_declare_triangle("triu", "above")


@builtin
def blkdiag(first: Value, *more: Value) -> BuiltinResult:
    """M = blkdiag (A, B, ...)

    A matrix with the arguments as blocks along its diagonal.

    Example: blkdiag ([1, 2; 3, 4], 5)
    """
    if not all(map(is_numeric, (first, *more))):
        raise OctaveError("blkdiag: all arguments must be numeric")
    blocks = [to_ndarray(block) for block in (first, *more)]
    if any(block.ndim > 2 for block in blocks):
        raise OctaveError("blkdiag: all arguments must be two-dimensional")
    ends = np.cumsum([block.shape for block in blocks], 0).tolist()
    result = make_default_array(
        1j if any(block.dtype.kind == "c" for block in blocks) else 0.0, ends[-1]
    )
    for block, (bottom, right) in zip(blocks, ends):
        result[bottom - len(block) : bottom, right - block.shape[1] : right] = block
    return result
