"""Conversion of arguments to floating-point matrices, and of results to Octave's matrix types."""

from math import prod

lazy import numpy as np

from pyoctave.runtime.arguments import parse_float_array_arg
from pyoctave.values.conversion import from_ndarray, make_type_error
from pyoctave.values.elementwise import match_precision
from pyoctave.values.errors import OctaveError
from pyoctave.values.predicates import is_char, is_numeric
from pyoctave.values.types import (
    EPSILON,
    SINGLE_EPSILON,
    Array,
    Diagonal,
    NDArray,
    Permutation,
    Value,
)


def is_float(value: Value) -> bool:
    """Return True if `value` is of class double or single, real or complex."""
    if isinstance(value, Array):
        return value.data.dtype.kind in "fc"
    return type(value) is float or type(value) is complex


def require_numeric(value: Value, function_name: str) -> None:
    if not (is_float(value) or is_numeric(value)):
        raise make_type_error(function_name, value)


def parse_matrix_arg(value: Value, function_name: str) -> NDArray:
    """Return `value` as a floating-point matrix. The pages of an N-D array become more columns."""
    if is_char(value):
        raise OctaveError("invalid conversion from string to real matrix")
    data = parse_float_array_arg(value, function_name)
    return data if data.ndim == 2 else data.reshape((len(data), prod(data.shape[1:])), order="F")


def parse_square_matrix_arg(value: Value, function_name: str, label: str = "A") -> NDArray:
    """Return `value` as a square matrix. `label` names the argument in the error message."""
    matrix = parse_matrix_arg(value, function_name)
    if len(matrix) != matrix.shape[1]:
        raise OctaveError(f"{function_name}: {label} must be a square matrix")
    return matrix


def promote_to_common_class(*arrays: NDArray) -> list[NDArray]:
    """Return the floating-point `arrays` in one dtype: single if any is, and complex if any is."""
    narrowest = min(arrays, key=lambda data: data.real.itemsize)
    dtype = np.result_type(*(match_precision(data, narrowest)[0] for data in arrays))
    return [data.astype(dtype, copy=False) for data in arrays]


def get_machine_epsilon(reference: NDArray) -> float:
    return SINGLE_EPSILON if reference.dtype.char in "fF" else EPSILON


def make_real_scalar(number: float, reference: NDArray) -> Value:
    """Return `number` as a value with the precision of `reference`."""
    return (
        Array(np.array(number, "float32", ndmin=2))
        if reference.dtype.char in "fF"
        else float(number)
    )


def to_column(values: NDArray) -> NDArray:
    return values.reshape((values.size, 1), order="F")


def make_identity(reference: NDArray) -> NDArray:
    """Return the identity matrix with the row count and dtype of `reference`."""
    return np.eye(len(reference), dtype=reference.dtype, order="F")


def make_diagonal_matrix(values: NDArray, shape: tuple[int, ...] | None = None) -> Value:
    """Return a `Diagonal` with `values` on its diagonal. `shape` is square by default."""
    if values.dtype.kind == "c" and not values.imag.any():
        values = values.real
    data = np.zeros(shape or (len(values), len(values)), values.dtype, order="F")
    np.fill_diagonal(data, values)
    return from_ndarray(data) if data.size == 1 else Diagonal(data)


def make_permutation_matrix(row_order: NDArray) -> Value:
    """Return the matrix P for which P*A has the rows of A in the zero-based `row_order`."""
    data = np.asfortranarray(np.eye(len(row_order))[row_order])
    return Permutation(data) if len(row_order) > 1 else from_ndarray(data)
