"""Distributions given by a list of values: with their probabilities, or as observed."""

from collections.abc import Callable

lazy import numpy as np

from pyoctave.runtime.arguments import parse_numeric_array_arg, parse_shape_args
from pyoctave.runtime.builtin import builtin, declare
from pyoctave.runtime.interpreter import Interpreter
from pyoctave.values.conversion import count_elements, to_double_array, to_float_array, to_ndarray
from pyoctave.values.errors import OctaveError
from pyoctave.values.predicates import is_array, is_vector
from pyoctave.values.types import BuiltinResult, NDArray, Value


def _parse_weighted_values(
    name: str, values: Value, weights: Value | None
) -> tuple[NDArray, NDArray]:
    """Return the distinct `values` in ascending order, and the total weight of each."""
    if not is_array(values) or not is_vector(to_ndarray(values)) or not count_elements(values):
        raise OctaveError(f"{name}: {'DATA' if weights is None else 'V'} must be a vector")
    probabilities = None
    if weights is not None:
        if (
            not is_array(weights)
            or not is_vector(to_ndarray(weights))
            or count_elements(weights) != count_elements(values)
        ):
            raise OctaveError(f"{name}: P must be a vector with length (V) elements")
        probabilities = to_double_array(weights).real.ravel()
        if np.isnan(probabilities).any():
            raise OctaveError(f"{name}: P must not have any NaN elements")
        if (probabilities < 0).any() or not probabilities.any():
            raise OctaveError(f"{name}: P must be a nonzero, non-negative vector")
    distinct, indices = np.unique(to_float_array(values).real.ravel(), return_inverse=True)
    return distinct, np.bincount(indices, probabilities)


def _compute_pdf(x: NDArray, values: NDArray, weights: NDArray) -> NDArray:
    indices = np.minimum(values.searchsorted(x), values.size - 1)
    return np.where(values[indices] == x, weights[indices] / weights.sum(), 0)


def _compute_cdf(x: NDArray, values: NDArray, weights: NDArray) -> NDArray:
    totals = np.append(0, weights.cumsum())
    return totals[values.searchsorted(x, "right")] / totals[-1]


def _compute_quantiles(p: NDArray, values: NDArray, weights: NDArray) -> NDArray:
    totals = weights.cumsum()
    indices = np.minimum((totals / totals[-1]).searchsorted(p), values.size - 1)
    return np.where((p >= 0) & (p <= 1), values[indices], np.nan)


def _evaluate_formula(
    name: str, formula: Callable[..., NDArray], x: Value, v: Value, p: Value | None
) -> NDArray:
    data, (values, weights) = parse_numeric_array_arg(x, name), _parse_weighted_values(name, v, p)
    result = np.where(np.isnan(data), np.nan, formula(data.real, values, weights))
    return result.astype("f") if "f" in (data.dtype.char, values.dtype.char) else result


def _draw_samples(
    name: str, v: Value, p: Value | None, sizes: tuple[Value, ...], interp: Interpreter
) -> NDArray:
    table = _parse_weighted_values(name, v, p)
    shape = parse_shape_args(sizes, name) if sizes else to_ndarray(v).shape
    return _compute_quantiles(to_ndarray(interp.call("rand", *map(float, shape))), *table)


def _declare_formula(kind: str, formula: Callable[..., NDArray], title: str) -> None:
    def evaluate_discrete(x: Value, v: Value, p: Value) -> NDArray:
        return _evaluate_formula(f"discrete_{kind}", formula, x, v, p)

    def evaluate_empirical(x: Value, data: Value) -> NDArray:
        return _evaluate_formula(f"empirical_{kind}", formula, x, data, None)

    name = f"discrete_{kind}"
    summary = f"{title}, where the values V have probabilities in proportion to P."
    declare(
        name,
        evaluate_discrete,
        f"y = {name} (x, v, p)\n\n{summary}\n\nExample: {name} (1, 1:2, [1 3])",
    )
    name = f"empirical_{kind}"
    summary = f"{title}, where each element of DATA is as likely as any other."
    declare(
        name,
        evaluate_empirical,
        f"y = {name} (x, data)\n\n{summary}\n\nExample: {name} (1, [1 1 2])",
    )


_declare_formula("pdf", _compute_pdf, "The probability of X")
_declare_formula("cdf", _compute_cdf, "The probability of X or less")
_declare_formula("inv", _compute_quantiles, "The quantile at probability X")


@builtin
def discrete_rnd(v: Value, p: Value, *sizes: Value, interp: Interpreter) -> BuiltinResult:
    """r = discrete_rnd (v, p), discrete_rnd (v, p, rows, columns, ...)

    Random picks from V, with probabilities in proportion to P.

    Example: discrete_rnd (1:3, [1 1 2], 1, 5)
    """
    return _draw_samples("discrete_rnd", v, p, sizes, interp)


@builtin
def empirical_rnd(data: Value, *sizes: Value, interp: Interpreter) -> BuiltinResult:
    """r = empirical_rnd (data), empirical_rnd (data, rows, columns, ...)

    Random picks from DATA, with replacement.

    Example: empirical_rnd ([1 1 2], 1, 5)
    """
    return _draw_samples("empirical_rnd", data, None, sizes, interp)
