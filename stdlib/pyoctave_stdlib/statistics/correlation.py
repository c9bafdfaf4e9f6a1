"""Covariance and correlation. Rows are observations and columns are variables."""

from collections.abc import Callable, Sequence
from itertools import product

lazy import numpy as np
lazy from scipy.special import ndtri, stdtr

from pyoctave.runtime.builtin import builtin, make_usage_error
from pyoctave.values.conversion import count_elements, get_shape, to_float_array, to_octave_string
from pyoctave.values.errors import OctaveError
from pyoctave.values.predicates import is_array, is_char, is_numeric, is_numeric_or_logical
from pyoctave.values.types import BuiltinResult, NDArray, Value
from pyoctave_stdlib.arrays.reductions import sum_along
from pyoctave_stdlib.statistics.means import center_samples
from pyoctave_stdlib.statistics.order_statistics import compute_ranks
from pyoctave_stdlib.statistics.samples import (
    parse_binary_option,
    parse_data_arg,
    square_magnitudes,
)


def to_variable_columns(data: NDArray) -> NDArray:
    """Return `data` with one variable in each column. A row vector is one variable."""
    return data.reshape(-1, 1) if len(data) == 1 or data.shape == (0, 0) else data


def _stack_columns(x: NDArray, y: NDArray) -> NDArray:
    pair = np.column_stack([x.ravel("F"), y.ravel("F")])
    return _match_array_precision(pair, x, y)


def _match_array_precision(result: NDArray, *arrays: NDArray) -> NDArray:
    if any(data.dtype.char in "fF" for data in arrays):
        return result.astype("F" if result.dtype.kind == "c" else "f")
    return result


def _drop_nan_rows(data: NDArray) -> NDArray:
    return data[~np.isnan(data).any(1)]


def _compute_pairwise(data: NDArray, statistic: Callable[[NDArray], NDArray]) -> NDArray:
    """Return `statistic` for each pair of columns of `data`, from their rows without NaN."""
    result = np.empty((data.shape[1],) * 2, data.dtype)
    for i, j in product(range(len(result)), repeat=2):
        result[i, j] = statistic(_drop_nan_rows(data[:, [i, j]]))[0, 1]
    return result


def _compute_covariance(data: NDArray, biased: int) -> NDArray:
    offsets, count = center_samples(data), len(data)
    return offsets.conj().T @ offsets / (count - 1 + biased if count > 1 else count)


@builtin
def cov(x: Value, *args: Value) -> BuiltinResult:
    """c = cov (x), cov (x, y), cov (..., opt), cov (..., nanflag)

    The covariance matrix of the columns of X, or of the two variables X and Y. OPT 1 divides by n,
    not n - 1. NANFLAG is "includenan", "omitrows" or "partialrows".

    Example: cov ([1 2 6], [2 3 9])
    """
    rest = list(args)
    flag = to_octave_string(rest.pop()).lower() if rest and is_char(rest[-1]) else "includenan"
    if len(rest) > 2 or any(map(is_char, rest)):
        raise make_usage_error("cov")
    if flag not in ("includenan", "omitrows", "partialrows"):
        raise OctaveError(f"cov: unknown NANFLAG parameter '{flag}'")
    data, biased = parse_data_arg("cov", x), 0
    if len(rest) == 2 or (
        rest and is_array(rest[0]) and to_float_array(rest[0]).tolist() in ([[0]], [[1]])
    ):
        biased = parse_binary_option(
            rest.pop(), 0, "cov: normalization paramter OPT must be 0 or 1"
        )
    if rest:
        if not is_array(rest[0]):
            raise OctaveError("cov: Y must be a numeric vector or matrix")
        if count_elements(rest[0]) != data.size:
            raise OctaveError("cov: X and Y must have the same number of observations")
        data = _stack_columns(data, to_float_array(rest[0]))
    elif data.ndim > 2:
        raise OctaveError("cov: X must be a 2-D matrix or vector")
    else:
        data = to_variable_columns(data)
    if flag == "partialrows":
        return _compute_pairwise(data, lambda pair: _compute_covariance(pair, biased))
    return _compute_covariance(_drop_nan_rows(data) if flag == "omitrows" else data, biased)


def compute_pearson(x: NDArray, y: NDArray | None = None) -> NDArray:
    """Return the correlation of each column of `x` with each column of `y`, or of `x` itself."""
    x = center_samples(x)
    y = x if y is None else center_samples(y)
    # Scaling by powers of two is exact, and keeps the product of the sums of squares in range.
    x, y = (
        matrix / np.ldexp(matrix.real.dtype.type(1), np.frexp(abs(matrix).max(0, initial=0))[1] - 1)
        for matrix in (x, y)
    )
    squares = [sum_along(square_magnitudes(matrix), 0) for matrix in (x, y)]
    result = _match_array_precision(x.conj().T @ y / np.sqrt(squares[0].T * squares[1]), x, y)
    return result if result.dtype.kind == "c" else np.clip(result, -1, 1)


def _take_first_page(data: NDArray) -> NDArray:
    while data.ndim > 2:
        data = data[..., 0]
    return data


@builtin
def corr(x: Value, y: Value | None = None) -> BuiltinResult:
    """r = corr (x), corr (x, y)

    Pearson's correlation between each column of X and each column of Y. Give vectors as columns.

    Example: corr ([1; 2; 6], [2; 3; 9])
    """
    first = parse_data_arg("corr", x)
    if y is None and first.ndim > 2:
        raise OctaveError("cov: X must be a 2-D matrix or vector")
    if y is None:
        return compute_pearson(first.reshape(0, 1) if first.shape == (0, 0) else first)
    if not is_numeric_or_logical(y):
        raise OctaveError("corr: Y must be a numeric vector or matrix")
    second = to_float_array(y)
    if first.ndim > 2 or second.ndim > 2:
        if not any(matrix.ndim == 2 and len(matrix) == 1 for matrix in (first, second)):
            exception = "unless the other input is a scalar or row vector"
            raise OctaveError(f"corr: X and Y must be two dimensional {exception}")
        first, second = _take_first_page(first), _take_first_page(second)
    if len(first) != get_shape(y)[0]:
        raise OctaveError("corr: X and Y must have the same number of rows")
    return compute_pearson(first, second)


def _parse_sample_pair(name: str, x: Value, y: Value | None) -> tuple[NDArray, NDArray]:
    provided = (x, x if y is None else y)
    if not all(map(is_numeric_or_logical, provided)):
        raise OctaveError(f"{name}: X and Y must be numeric matrices or vectors")
    if any(len(get_shape(matrix)) > 2 for matrix in provided):
        raise OctaveError(f"{name}: X and Y must be 2-D matrices or vectors")
    first, second = (to_variable_columns(to_float_array(matrix)) for matrix in provided)
    if len(first) != len(second):
        raise OctaveError(f"{name}: X and Y must have the same number of observations")
    return first, second


@builtin
def cor(x: Value, y: Value | None = None) -> BuiltinResult:
    """r = cor (x), cor (x, y)

    The old name for `corr`. A row vector is one variable.

    Example: cor ([1 2 6], [2 3 9])
    """
    return compute_pearson(*_parse_sample_pair("cor", x, y))


@builtin
def spearman(x: Value, y: Value | None = None) -> BuiltinResult:
    """rho = spearman (x), spearman (x, y)

    The correlation between the ranks of the data.

    Example: spearman ([1 2 6], [2 9 3])
    """
    tables = _parse_sample_pair("spearman", x, y)
    return _match_array_precision(
        compute_pearson(*(compute_ranks(table, 0) for table in tables)), *tables
    )


@builtin
def kendall(x: Value, y: Value | None = None) -> BuiltinResult:
    """tau = kendall (x), kendall (x, y)

    Kendall's rank correlation: how much oftener pairs are in the same order than in the opposite.

    Example: kendall ([1 2 6], [2 9 3])
    """
    tables = _parse_sample_pair("kendall", x, y)
    ranked, width = compute_ranks(np.hstack(tables), 0), tables[0].shape[1]
    agreement = np.zeros((ranked.shape[1],) * 2)
    for row in range(1, len(ranked)):
        signs = np.sign(ranked[:row] - ranked[row])
        agreement += signs.T @ signs
    untied = agreement.diagonal()
    tau = agreement[:width, width:] / np.sqrt(np.outer(untied[:width], untied[width:]))
    return _match_array_precision(tau, *tables)


def compute_correlation_p_value(r: NDArray, degrees_of_freedom: NDArray | float) -> NDArray:
    """Return the two-sided p-value of the correlation `r` under Student's t distribution."""
    return 2 * stdtr(degrees_of_freedom, -abs(r) * np.sqrt(degrees_of_freedom / (1 - r * r)))


def _parse_corrcoef_options(args: Sequence[Value]) -> tuple[float, str]:
    alpha, rows = 0.05, "all"
    for index in range(0, len(args), 2):
        if not is_char(args[index]):
            raise OctaveError(f"corrcoef: parameter {index + 1} must be a string")
        name = to_octave_string(args[index])
        if index + 1 == len(args):
            raise OctaveError(f'corrcoef: parameter "{name}" missing value')
        value = args[index + 1]
        if name.lower() == "alpha":
            alpha = (
                to_float_array(value).item().real
                if is_numeric(value) and count_elements(value) == 1
                else -1
            )
            if not 0 <= alpha <= 1:
                raise OctaveError('corrcoef: "alpha" must be a scalar between 0 and 1')
        elif name.lower() != "rows":
            raise OctaveError(f'corrcoef: Unknown option "{name}"')
        elif not is_char(value):
            raise OctaveError('corrcoef: "rows" value must be a string')
        elif (rows := to_octave_string(value).lower()) not in ("all", "complete", "pairwise"):
            raise OctaveError('corrcoef: "rows" must be "all", "complete", or "pairwise"')
    return alpha, rows


@builtin
def corrcoef(x: Value, *args: Value, nout: int) -> BuiltinResult:
    """[r, p, low, high] = corrcoef (x), corrcoef (x, y), corrcoef (..., name, value)

    The correlation matrix, with p-values and confidence limits. The options are "alpha", and
    "rows", which is "all", "complete" or "pairwise".

    Example: corrcoef ([1 2 6 7], [2 3 9 8])
    """
    data = parse_data_arg("corrcoef", x)
    is_paired = bool(args) and not is_char(args[0])
    alpha, rows = _parse_corrcoef_options(args[is_paired:])
    if is_paired:
        if count_elements(args[0]) != data.size:
            raise OctaveError("corrcoef: X and Y must be the same size")
        data = _stack_columns(data, parse_data_arg("corrcoef", args[0]))
    elif data.size <= 1:
        return (np.nan,) * 4
    if data.ndim > 2:
        raise OctaveError("corrcoef: X must be a 2-D matrix or vector")
    data = to_variable_columns(
        _drop_nan_rows(to_variable_columns(data)) if rows == "complete" else data
    )
    r = (
        _compute_pairwise(data, compute_pearson) if rows == "pairwise" else compute_pearson(data)
    ).real.astype(float)
    has_nan = np.isnan(data).any(0) & (rows == "all")
    ones = np.where(has_nan, np.nan, 1)
    np.fill_diagonal(r, ones)
    if nout < 2:
        return r

    n = len(data)
    margin = ndtri(1 - alpha / 2) / np.sqrt(n - 3.0)
    fisher = np.arctanh(r)
    extras = (
        compute_correlation_p_value(r, n - 2.0),
        np.tanh(fisher - margin),
        np.tanh(fisher + margin),
    )
    for matrix in extras:
        np.fill_diagonal(matrix, ones)
    return r, *extras
