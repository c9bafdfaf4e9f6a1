"""Ordinary, generalised and weighted least squares."""

lazy import numpy as np

from pyoctave.runtime.arguments import is_given, parse_float_array_arg
from pyoctave.runtime.builtin import builtin
from pyoctave.values.conversion import get_shape
from pyoctave.values.errors import OctaveError
from pyoctave.values.lapack import compute_eigendecomposition, conjugate_transpose
from pyoctave.values.lapack import multiply_matrices as times
from pyoctave.values.predicates import is_numeric, is_vector
from pyoctave.values.solve import solve
from pyoctave.values.types import BuiltinResult, NDArray, Value, check_element_count
from pyoctave_stdlib.linear_algebra.cholesky import compute_upper_cholesky
from pyoctave_stdlib.linear_algebra.operands import promote_to_common_class, to_column
from pyoctave_stdlib.linear_algebra.singular_values import compute_pseudoinverse


def _parse_observations(function_name: str, names: str, *values: Value) -> list[NDArray]:
    if not all(map(is_numeric, values)):
        raise OctaveError(f"{function_name}: {names} must be numeric matrices or vectors")
    if any(len(get_shape(value)) > 2 for value in values):
        raise OctaveError(f"{function_name}: {names} must be 2-D matrices or vectors")
    if get_shape(values[0])[0] != get_shape(values[1])[0]:
        raise OctaveError(f"{function_name}: number of rows of X and Y must be equal")
    return promote_to_common_class(
        *(parse_float_array_arg(value, function_name) for value in values)
    )


def _fit_coefficients(y: NDArray, x: NDArray) -> tuple[NDArray, int]:
    """Return the least-squares coefficients, of minimum norm if not unique, and the rank of `x`."""
    factor, stop = compute_upper_cholesky(conjugate_transpose(x) @ x)
    if stop:
        return times(compute_pseudoinverse(x), y), int(np.linalg.matrix_rank(x))
    return solve(factor, solve(conjugate_transpose(factor), conjugate_transpose(x) @ y)), x.shape[1]


def _compute_whitening_matrix(covariance: NDArray) -> NDArray:
    """Return the inverse square root of `covariance`, which decorrelates the errors."""
    if not covariance.size:
        return covariance
    values, vectors, _ = compute_eigendecomposition(
        (covariance + conjugate_transpose(covariance)) / 2
    )
    return (vectors / np.emath.sqrt(values)) @ conjugate_transpose(vectors)


@builtin
def ols(y: Value, x: Value) -> BuiltinResult:
    """[beta, sigma, r] = ols (y, X)

    Ordinary least squares for y = X*beta + e: the coefficients, the estimated variance of e, and
    the residuals. Each column of y is a separate response.

    Example: ols ([1; 3; 5], [1 0; 1 1; 1 2])
    """
    response, design = _parse_observations("ols", "X and Y", y, x)
    beta, rank = _fit_coefficients(response, design)
    residuals = response - times(design, beta)
    return beta, conjugate_transpose(residuals) @ residuals / (len(design) - rank), residuals


@builtin
def gls(y: Value, x: Value, o: Value) -> BuiltinResult:
    """[beta, v, r] = gls (y, X, O)

    Generalised least squares for y = X*beta + e, where e has covariance v*O: the coefficients, an
    estimate of v, and the residuals.

    Example: gls ([1; 3; 6], [1 0; 1 1; 1 2], diag ([1 2 3]))
    """
    response, design, covariance = _parse_observations("gls", "X, Y, and O", y, x, o)
    if covariance.shape != (response.size, response.size):
        raise OctaveError("gls: matrix O must be square matrix with rows = rows (Y) * cols (Y)")
    whitener, count = _compute_whitening_matrix(covariance), response.shape[1]
    stacked = whitener @ np.kron(np.eye(count, dtype=design.dtype), design)
    beta, rank = _fit_coefficients(whitener @ to_column(response), stacked)
    beta = beta.reshape((design.shape[1], count), order="F")
    residuals = response - design @ beta
    variance = (abs(whitener @ to_column(residuals)) ** 2).sum() / (response.size - rank)
    return beta, variance, residuals


@builtin
def lscov(a: Value, b: Value, v: Value | None = None) -> BuiltinResult:
    """[x, stdx, mse, S] = lscov (A, b), lscov (A, b, w), lscov (A, b, V)

    Least squares for A*x = b with weights w or error covariance V: the solution, its standard
    errors, the mean squared error, and the covariance of x.

    Example: lscov ([1 0; 1 1; 1 2], [1; 3; 6], [1; 2; 1])
    """
    if get_shape(a)[0] != get_shape(b)[0]:
        raise OctaveError("lscov: A and B must have the same number of rows")
    design, response = _parse_observations("lscov", "A and B", a, b)
    rows, columns = design.shape
    if v is not None and is_given(v):
        weights = parse_float_array_arg(v, "lscov")
        if is_vector(v):
            if weights.size != rows:
                raise OctaveError("lscov: vector V must have n (number of row in A) elements ")
            design, response = (np.sqrt(to_column(weights)) * part for part in (design, response))
        elif weights.shape == (rows, rows):
            design, response = (
                _compute_whitening_matrix(weights) @ part for part in (design, response)
            )
        else:
            raise OctaveError("lscov: matrix V must be square with the same number of rows as A")
    solver = compute_pseudoinverse(design)
    x = solver @ response
    mse = (abs(response - design @ x) ** 2).sum(0) / (rows - columns)
    check_element_count((columns, columns, len(mse)))
    unscaled = solver @ conjugate_transpose(solver)
    return x, np.sqrt(to_column(unscaled.diagonal()) * mse), mse, unscaled[:, :, None] * mse
