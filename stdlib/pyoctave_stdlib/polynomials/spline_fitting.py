"""Least-squares splines. The unknowns are the coefficients of each piece, scaled to unit width."""

from math import perm

lazy import numpy as np

from pyoctave.runtime.arguments import (
    parse_float_array_arg,
    parse_integer_arg,
    parse_option_pairs,
    parse_real_arg,
)
from pyoctave.runtime.builtin import builtin
from pyoctave.values.conversion import count_elements, to_condition
from pyoctave.values.errors import OctaveError
from pyoctave.values.lapack import compute_svd
from pyoctave.values.solve import solve_least_squares
from pyoctave.values.types import (
    EPSILON,
    BuiltinResult,
    NDArray,
    Struct,
    Value,
    check_element_count,
)
from pyoctave_stdlib.polynomials.piecewise import PiecewisePolynomial, find_interval
from pyoctave_stdlib.polynomials.splines import parse_sample_args

_DEFAULTS: dict[str, Value] = {"periodic": False, "robust": False, "order": 3.0}
_REWEIGHTING_COUNT = 3


def _build_derivative_matrix(
    breaks: NDArray, order: int, x: NDArray, piece: NDArray, derivative_order: int
) -> NDArray:
    """Return the matrix that maps the unknowns to a derivative at each `x`, within its `piece`."""
    check_element_count((len(x), len(breaks), order))
    widths = np.diff(breaks)[piece][:, None]
    powers = np.arange(order - 1, -1, -1)
    factors = np.array([perm(power, derivative_order) for power in powers.tolist()], float)
    local = (x - breaks[piece])[:, None] / widths
    matrix = np.zeros((len(x), len(breaks) - 1, order))
    matrix[np.arange(len(x)), piece] = (
        factors * local ** (powers - derivative_order).clip(0) / widths**derivative_order
    )
    return matrix.reshape(len(x), (len(breaks) - 1) * order)


def _build_continuity_equations(breaks: NDArray, order: int, periodic: bool) -> list[NDArray]:
    """Return equations that hold when adjacent pieces agree in all but the last derivative."""
    before = np.arange(len(breaks) - 2 + periodic)
    after = (before + 1) % (len(breaks) - 1)
    return [
        _build_derivative_matrix(breaks, order, breaks[before + 1], before, derivative_order)
        - _build_derivative_matrix(breaks, order, breaks[after], after, derivative_order)
        for derivative_order in range(order - 1)
    ]


def _parse_constraints(
    constraints: Value, breaks: NDArray, order: int, width: int
) -> tuple[NDArray, NDArray]:
    """Return the equations of the option `constraints`, and their right-hand sides."""
    if not isinstance(constraints, Struct) or "xc" not in constraints.fields:
        raise OctaveError("splinefit: constraints must be a struct with a field xc")
    x = parse_float_array_arg(constraints.fields["xc"], "splinefit").ravel()
    y = parse_float_array_arg(constraints.fields.get("yc", 0.0), "splinefit")
    weights = parse_float_array_arg(constraints.fields.get("cc", 1.0), "splinefit")
    if y.size not in (1, len(x) * width) or weights.shape[1] not in (1, len(x)):
        raise OctaveError("splinefit: yc and cc must have a column for each element of xc")
    piece = find_interval(breaks, x)
    equations = np.zeros((len(x), (len(breaks) - 1) * order))
    for derivative_order, row in enumerate(weights):
        derivatives = _build_derivative_matrix(breaks, order, x, piece, derivative_order)
        equations = equations + row[:, None] * derivatives
    return equations, np.resize(y.ravel("F"), (len(x), width))


def _solve_constraints(equations: NDArray, right: NDArray) -> tuple[NDArray, NDArray]:
    """Return a particular solution of `equations`, and a basis of their null space."""
    count = equations.shape[1]
    check_element_count((count, count))
    sizes = abs(equations).max(1, keepdims=True)
    if not sizes.any():
        return np.zeros((count, right.shape[1])), np.eye(count)
    sizes[sizes == 0] = 1
    _, values, directions = compute_svd(equations / sizes, full=True)
    rank = np.count_nonzero(values > values[0] * count * EPSILON)
    return solve_least_squares(equations / sizes, right / sizes), directions[rank:].T


def _fit_robustly(design: NDArray, y: NDArray, beta: float) -> NDArray:
    """Return the least-squares solution, iteratively reweighted unless `beta` is 0."""
    if not design.size:
        return np.zeros((design.shape[1], y.shape[1]))
    solution = solve_least_squares(design, y)
    for _ in range(_REWEIGHTING_COUNT if beta else 0):
        squares = abs(design @ solution - y) ** 2
        relative = (squares / np.where(squares.any(0), squares.mean(0), 1)).mean(1, keepdims=True)
        weights = np.exp(-0.5 * beta / (1 - beta) * relative)
        solution = solve_least_squares(weights * design, weights * y)
    return solution


def _parse_options(options: tuple[Value, ...]) -> dict[str, Value]:
    settings: dict[str, Value] = dict(_DEFAULTS)
    for key, value in parse_option_pairs(options, "splinefit", "each property"):
        if key not in (*_DEFAULTS, "beta", "constraints"):
            raise OctaveError(f"unrecognized property '{key}'", "Octave:splinefit:invalidproperty")
        settings[key] = value
    if "beta" not in settings:
        settings["beta"] = 0.5 * to_condition(settings["robust"])
    elif not 0 < parse_real_arg(settings["beta"], "splinefit: BETA") < 1:
        raise OctaveError("invalid beta parameter (0 < BETA < 1)", "Octave:splinefit:invalidbeta")
    return settings


def _parse_breaks(breaks: Value, points: NDArray) -> NDArray:
    if count_elements(breaks) == 1:
        count = check_element_count((parse_integer_arg(breaks, "splinefit: BREAKS", 1) + 1,))
        ranks = np.linspace(0, len(points) - 1, count)
        edges = np.unique(np.interp(ranks, np.arange(len(points)), np.sort(points)))
    else:
        edges = np.unique(parse_float_array_arg(breaks, "splinefit").real.astype(float))
    if len(edges) < 2:
        raise OctaveError("splinefit: at least two unique breaks are required")
    return edges


@builtin
def splinefit(x: Value, y: Value, breaks: Value, *options: Value) -> BuiltinResult:
    """pp = splinefit (x, y, breaks), splinefit (x, y, pieces, property, value, ...)

    The spline with the given breaks, or number of pieces, that fits the points best. Properties are
    "order" (the degree, 3), "periodic", "robust", "beta" (how robust, from 0 to 1), and
    "constraints": a struct for which the derivatives at xc, weighted by cc, add up to yc.

    Example: ppval (splinefit (0:9, sin (0:9), 3), 4.5)
    """
    settings = _parse_options(options)
    points, rows, dim = parse_sample_args(x, y, "splinefit")
    if len(rows) != len(points):
        raise OctaveError("splinefit: the last dimension of Y must equal the length of X")
    is_valid = ~(np.isnan(rows).any(1) | np.isnan(points))
    points, rows = points[is_valid], rows[is_valid]
    edges, order = (
        _parse_breaks(breaks, points),
        parse_integer_arg(settings["order"], "splinefit: ORDER", 0) + 1,
    )
    check_element_count((len(edges), order, len(edges), order))
    if periodic := to_condition(settings["periodic"]):
        points = (points - edges[0]) % (edges[-1] - edges[0]) + edges[0]
    design = _build_derivative_matrix(edges, order, points, find_interval(edges, points), 0)
    equations = np.vstack([design[:0], *_build_continuity_equations(edges, order, periodic)])
    right = np.zeros((len(equations), rows.shape[1]))
    if "constraints" in settings:
        more, values = _parse_constraints(settings["constraints"], edges, order, rows.shape[1])
        equations, right = np.vstack((equations, more)), np.vstack((right, values))
    base, null_basis = _solve_constraints(equations, right)
    beta = parse_real_arg(settings["beta"], "splinefit: BETA")
    unknowns = base + null_basis @ _fit_robustly(design @ null_basis, rows - design @ base, beta)
    scales = np.diff(edges)[:, None, None] ** np.arange(order - 1, -1, -1)
    coefs = unknowns.reshape(len(edges) - 1, order, -1).swapaxes(1, 2) / scales
    return PiecewisePolynomial(edges, coefs, dim).to_struct()
