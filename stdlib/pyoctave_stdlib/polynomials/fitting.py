"""Least-squares polynomials."""

lazy import numpy as np

from pyoctave.runtime.arguments import parse_float_array_arg, parse_real_arg
from pyoctave.runtime.builtin import builtin
from pyoctave.values.conversion import from_ndarray, get_class_name, to_ndarray
from pyoctave.values.errors import OctaveError, warn
from pyoctave.values.lapack import conjugate_transpose, multiply_matrices
from pyoctave.values.predicates import is_real_scalar, is_vector
from pyoctave.values.solve import invert_with_rcond, solve
from pyoctave.values.types import BuiltinResult, NDArray, Struct, Value
from pyoctave_stdlib.linear_algebra.norms import compute_euclidean_norm
from pyoctave_stdlib.linear_algebra.operands import promote_to_common_class, to_column
from pyoctave_stdlib.linear_algebra.orthogonal import compute_pivot_order, factor_qr

_MAX_DEGREE = 2**20


def _parse_fitted_terms(n: Value, points: int) -> NDArray:
    """Return a mask of the coefficients to fit, from the degree or logical vector `n`."""
    if get_class_name(n) == "logical":
        return to_ndarray(n).ravel("F")
    is_valid = is_real_scalar(n)
    degree = parse_real_arg(n, "polyfit: N") if is_valid else -1.0
    if not (0 <= degree <= _MAX_DEGREE and degree.is_integer()):
        raise OctaveError("polyfit: N must be a non-negative integer")
    if degree >= points:
        warn("polyfit: degree of polynomial N is >= number of data points; solution is not unique")
    return np.arange(degree, -1, -1) < points


def _scatter_columns(part: NDArray, is_fitted: NDArray) -> NDArray:
    """Return the columns of `part` where `is_fitted` is true, with zero columns elsewhere."""
    result = np.zeros((len(part), len(is_fitted)), part.dtype, order="F")
    result[:, is_fitted] = part
    return result


@builtin
def polyfit(x: Value, y: Value, n: Value, *, nout: int) -> BuiltinResult:
    """p = polyfit (x, y, n), [p, S] = polyfit (x, y, n), [p, S, mu] = polyfit (x, y, n)

    The polynomial of degree n that fits the points best, highest power first; a logical n lists
    the terms to fit. S holds the fitted values yf, the Vandermonde matrix X, its factor R, the
    unscaled covariance C, df and normr. With mu = [mean(x), std(x)], x is standardised first.

    Example: polyfit ([1 2 3], [2 4 7], 1)
    """
    xs, ys = promote_to_common_class(
        parse_float_array_arg(x, "polyfit"), parse_float_array_arg(y, "polyfit")
    )
    if xs.shape != ys.shape and not (is_vector(x) and is_vector(y) and xs.size == ys.size):
        raise OctaveError("polyfit: X and Y must have the same number of points")
    is_fitted, points, observed = _parse_fitted_terms(n, xs.size), xs.ravel("F"), to_column(ys)
    mu = np.array([points.mean(), points.std(ddof=int(points.size > 1))]) if nout > 2 else None
    if mu is not None:
        points = (points - mu[0]) / mu[1]
    powers = np.flatnonzero(is_fitted[::-1])[::-1]
    design = np.vander(points, int(powers.max(initial=0)) + 1, True).astype(points.dtype)[:, powers]
    order = compute_pivot_order(design)
    q, r = factor_qr(design[:, order], economy=True)
    fitted = solve(r, np.dot(conjugate_transpose(q), observed))[order.argsort()]
    p = _scatter_columns(fitted.T, is_fitted)
    if nout < 2:
        return p
    values = multiply_matrices(design, fitted)
    square = len(r) == r.shape[1]
    root = (invert_with_rcond(r)[0] if square else solve(r, np.eye(len(r))))[order.argsort()]
    fields = {
        "yf": values.reshape(ys.shape, order="F"),
        "X": _scatter_columns(design, is_fitted),
        "R": _scatter_columns(r, is_fitted),
        "C": _scatter_columns(root @ conjugate_transpose(root), is_fitted),
        "df": np.float64(len(points) - len(powers)),
        "normr": ys.real.dtype.type(compute_euclidean_norm(values - observed)),
    }
    return p, Struct({key: from_ndarray(field) for key, field in fields.items()}), mu
