"""Linear regression, partial correlation and the quantile plot."""

lazy import numpy as np

from pyoctave.runtime.arguments import parse_real_arg
from pyoctave.runtime.builtin import builtin
from pyoctave.runtime.interpreter import Interpreter
from pyoctave.values.conversion import from_ndarray, to_double_array, to_ndarray, to_octave_string
from pyoctave.values.errors import OctaveError, warn
from pyoctave.values.predicates import is_char, is_complex, is_numeric_or_logical, is_vector
from pyoctave.values.types import EPSILON, BuiltinResult, NDArray, Value
from pyoctave_stdlib.statistics.correlation import (
    compute_correlation_p_value,
    compute_pearson,
    to_variable_columns,
)
from pyoctave_stdlib.statistics.distribution_formulas import DISTRIBUTIONS
from pyoctave_stdlib.statistics.distributions import LEGACY_DISTRIBUTIONS
from pyoctave_stdlib.statistics.order_statistics import compute_quantiles


def parse_real_matrix_arg(value: Value, label: str) -> NDArray:
    """Return `value` as a real 2-D double array. `label` starts the error message."""
    if not is_numeric_or_logical(value) or is_complex(value) or to_ndarray(value).ndim > 2:
        raise OctaveError(f"{label} must be a real vector or matrix")
    return to_double_array(value)


def parse_alpha_arg(value: Value, function_name: str) -> float:
    """Return the significance level `value`, which must be between 0 and 1."""
    alpha = parse_real_arg(value, f"{function_name}: ALPHA")
    if not 0 < alpha < 1:
        raise OctaveError(f"{function_name}: ALPHA must lie between 0 and 1")
    return alpha


@builtin(package="statistics")
def regress(y: Value, x: Value, alpha: Value = 0.05, *, nout: int) -> BuiltinResult:
    """[b, bint, r, rint, stats] = regress (y, X), regress (y, X, alpha)

    The least-squares fit y = X * b; give X a column of ones for an intercept. BINT and RINT are
    confidence limits of B and of the residuals R. STATS holds R squared, F, its p-value and the
    variance of the errors. Rows with NaN are left out.

    Example: b = regress ([2; 3; 9], [1 1; 1 2; 1 6])
    """
    response, design = (
        parse_real_matrix_arg(y, "regress: y"),
        parse_real_matrix_arg(x, "regress: X"),
    )
    level = 1 - parse_alpha_arg(alpha, "regress") / 2
    if response.shape[1] != 1:
        raise OctaveError("regress: y must be a column vector")
    if len(response) != len(design):
        raise OctaveError("regress: y and X must contain the same number of rows")
    is_complete = ~np.isnan(np.hstack([response, design])).any(1)
    response, design = response[is_complete], design[is_complete]
    if design.size == 0 or np.isinf(design).any():
        raise OctaveError("regress: X must hold finite data")
    # Columns of one size keep a large variable from hiding a small one in the rank.
    sizes = np.linalg.norm(design, axis=0)
    sizes[sizes == 0] = 1
    rank = np.linalg.matrix_rank(design / sizes)
    if rank < design.shape[1]:
        warn("regress: the columns of X are linearly dependent")
    inverse = np.linalg.pinv(design / sizes, max(design.shape) * EPSILON) / sizes[:, None]
    b = inverse @ response
    if nout < 2:
        return b
    errors, degrees_of_freedom = response - design @ b, np.float64(len(design) - rank)
    unexplained = (errors**2).sum()
    variance, total = unexplained / degrees_of_freedom, ((response - response.mean()) ** 2).sum()
    sides = DISTRIBUTIONS["t"].inv(level, degrees_of_freedom) * np.array([-1, 1])
    bint = b + sides * np.sqrt(variance * (inverse**2).sum(1, keepdims=True))
    residual_fraction = 1 - (design * inverse.T).sum(1, keepdims=True)
    variance_without = np.maximum(unexplained - errors**2 / residual_fraction, 0) / (
        degrees_of_freedom - 1
    )
    r, rint = np.full((is_complete.size, 1), np.nan), np.full((is_complete.size, 2), np.nan)
    r[is_complete], rint[is_complete] = (
        errors,
        errors + sides * np.sqrt(residual_fraction * variance_without),
    )
    f = (total - unexplained) / (rank - 1) / variance
    stats = [
        1 - unexplained / total,
        f,
        DISTRIBUTIONS["f"].upper_tail(f, rank - 1, degrees_of_freedom),
        variance,
    ]
    return b, bint, r, rint, np.array(stats)


def _compute_partial_correlation(
    x: NDArray, y: NDArray, controls: NDArray
) -> tuple[NDArray, NDArray]:
    if not np.isfinite(controls).all():
        nan_matrix = np.full((x.shape[1], y.shape[1]), np.nan)
        return nan_matrix, nan_matrix
    design = controls - controls.mean(0)
    inverse = np.linalg.pinv(design)
    rho = compute_pearson(*(matrix - design @ (inverse @ matrix) for matrix in (x, y)))
    rank = np.linalg.matrix_rank(design) if design.size else 0
    return rho, compute_correlation_p_value(rho, len(x) - 2.0 - rank)


@builtin(package="statistics")
def partialcorr(x: Value, y: Value | None = None, z: Value | None = None) -> BuiltinResult:
    """[rho, p] = partialcorr (x), partialcorr (x, z), partialcorr (x, y, z)

    The correlation between columns once the linear effect of Z is removed from both, and its
    p-value. With X alone, each pair is controlled for all the other columns.

    Example: partialcorr ([1; 2; 6; 7], [2; 3; 9; 7], [1; 3; 2; 5])
    """
    provided = [matrix for matrix in (x, y, z) if matrix is not None]
    tables = [
        to_variable_columns(parse_real_matrix_arg(matrix, "partialcorr: each argument"))
        for matrix in provided
    ]
    if len({len(table) for table in tables}) > 1 or len(tables[0]) == 0:
        raise OctaveError("partialcorr: the arguments must have the same number of rows")
    data = tables[0]
    if len(tables) == 3:
        return _compute_partial_correlation(*tables)
    if len(tables) == 2:
        rho, p = map(np.copy, _compute_partial_correlation(data, *tables))
    else:
        rho, p = np.empty((2, data.shape[1], data.shape[1]))
        for i, j in zip(*np.triu_indices(len(rho), 1)):
            pair = _compute_partial_correlation(
                data[:, [i]], data[:, [j]], np.delete(data, [i, j], 1)
            )
            rho[i, j], p[i, j] = rho[j, i], p[j, i] = pair[0].item(), pair[1].item()
    np.fill_diagonal(rho, 1)
    np.fill_diagonal(p, 0)
    return rho.copy(), p.copy()


def _parse_sorted_sample(value: Value) -> NDArray:
    data = parse_real_matrix_arg(value, "qqplot: X")
    if not is_vector(data):
        raise OctaveError("qqplot: X must be a numeric vector")
    return np.sort(data[data == data])


@builtin(package="statistics")
def qqplot(
    x: Value, reference: Value = "norm", *parameters: Value, interp: Interpreter, nout: int
) -> BuiltinResult:
    """qqplot (x), qqplot (x, y), qqplot (x, dist, parameters), [q, s] = qqplot (...)

    Plots the sorted sample S against the quantiles Q of the standard normal distribution, of one
    named such as "t", or of another sample. With outputs, nothing is drawn.

    Example: [q, s] = qqplot ([2 3 9 7])
    """
    sample = _parse_sorted_sample(x)
    probabilities = (np.arange(sample.size) + 0.5) / sample.size
    if is_char(reference):
        name = to_octave_string(reference)
        inverse = f"{name}_inv" if name in LEGACY_DISTRIBUTIONS else f"{name}inv"
        quantiles = to_ndarray(
            interp.resolve_function(inverse).call(1, from_ndarray(probabilities), *parameters)
        ).ravel()
    else:
        name, quantiles = "Y", compute_quantiles(_parse_sorted_sample(reference), 0, probabilities)
    if nout:
        return quantiles.reshape(-1, 1).copy(), sample.reshape(-1, 1)
    interp.call("plot", from_ndarray(quantiles), from_ndarray(sample), "-x", nout=0)
    interp.call("xlabel", f"{name} quantiles", nout=0)
    interp.call("ylabel", "sample quantiles", nout=0)
    return None
