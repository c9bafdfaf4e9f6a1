"""Cubic interpolants. Each is fixed by its slopes at the points, one row of values to a point."""

from math import prod

lazy import numpy as np

from pyoctave.runtime.arguments import parse_float_array_arg
from pyoctave.runtime.builtin import builtin
from pyoctave.values.errors import OctaveError
from pyoctave.values.lapack import get_lapack_routine
from pyoctave.values.predicates import is_vector
from pyoctave.values.types import BuiltinResult, NDArray, Shape, Value
from pyoctave_stdlib.linear_algebra.operands import promote_to_common_class
from pyoctave_stdlib.polynomials.piecewise import PiecewisePolynomial


def _compute_secants(x: NDArray, y: NDArray) -> tuple[NDArray, NDArray]:
    widths = np.diff(x)[:, None]
    return widths, np.diff(y, axis=0) / widths


def _compute_hermite_coefficients(x: NDArray, y: NDArray, slopes: NDArray) -> NDArray:
    widths, secants = _compute_secants(x, y)
    start, end = (slopes[:-1] - secants) / widths, (slopes[1:] - secants) / widths
    return np.stack(((start + end) / widths, -2 * start - end, slopes[:-1], y[:-1]), -1)


def _compute_three_point_slope(widths: NDArray, secants: NDArray) -> NDArray:
    """Return the slope at the first point of the parabola through the first three."""
    weight = widths[0] / (widths[0] + widths[1])
    return (1 + weight) * secants[0] - weight * secants[1]


def _build_not_a_knot_equation(widths: NDArray, secants: NDArray) -> tuple[float, float, NDArray]:
    """Return the equation in the first two slopes that makes the first two pieces one cubic."""
    near, far = widths[:2, 0]
    right = ((3 * near + 2 * far) * far * secants[0] + near * near * secants[1]) / (near + far)
    return far, near + far, right


def compute_spline_slopes(x: NDArray, y: NDArray, ends: NDArray | None = None) -> NDArray:
    """Return the slopes for continuous curvature. `ends` has the end slopes; None is not-a-knot."""
    if ends is None and len(x) < 4:
        return np.gradient(y, x, axis=0, edge_order=1 if len(x) == 2 else 2)
    widths, secants = _compute_secants(x, y)
    if ends is None:
        first, last = (
            _build_not_a_knot_equation(widths, secants),
            _build_not_a_knot_equation(widths[::-1], secants[::-1]),
        )
    else:
        first, last = (1, 0, ends[0]), (1, 0, ends[1])
    left_terms, right_terms = widths[1:] * secants[:-1], widths[:-1] * secants[1:]
    h, inner = widths[:, 0], 3 * (left_terms + right_terms)
    below, above = np.append(h[1:], last[1]), np.append(first[1], h[:-1])
    spans = h[:-1] + h[1:]
    diagonal = np.concatenate(([first[0]], 2 * spans, [last[0]]))
    right = np.vstack((first[2], inner, last[2]))
    *_, slopes, info = get_lapack_routine("gtsv", right)(below, diagonal, above, right)
    return np.full_like(slopes, np.nan) if info else slopes


def _compute_monotone_end_slope(widths: NDArray, secants: NDArray) -> NDArray:
    slope = _compute_three_point_slope(widths, secants)
    overshoots = (secants[0] * secants[1] < 0) & (abs(slope) > 3 * abs(secants[0]))
    return np.where(slope * secants[0] <= 0, 0, np.where(overshoots, 3 * secants[0], slope))


def compute_monotone_slopes(x: NDArray, y: NDArray) -> NDArray:
    """Return the slopes of Fritsch and Butland, which preserve the monotonicity of `y`."""
    if y.dtype.kind == "c":
        return compute_monotone_slopes(x, y.real) + 1j * compute_monotone_slopes(x, y.imag)
    widths, secants = _compute_secants(x, y)
    if len(x) == 2:
        return secants[[0, 0]]
    before, after = secants[:-1], secants[1:]
    left_widths, right_widths = widths[:-1], widths[1:]
    spans = left_widths + right_widths
    weight = (left_widths + 2 * right_widths) / (3 * spans)
    inner = np.where(np.sign(before) * after > 0, 1 / (weight / before + (1 - weight) / after), 0)
    first, last = (
        _compute_monotone_end_slope(widths, secants),
        _compute_monotone_end_slope(widths[::-1], secants[::-1]),
    )
    return np.vstack((first, inner, last))


def fit_cubic_spline(
    x: NDArray, y: NDArray, dim: Shape, ends: NDArray | None = None
) -> PiecewisePolynomial:
    order = x.argsort(kind="stable")
    x, y = x[order], y[order]
    coefs = _compute_hermite_coefficients(x, y, compute_spline_slopes(x, y, ends))
    if ends is None and len(x) < 4:  # a single line or parabola passes through so few points
        return PiecewisePolynomial(x[[0, -1]], coefs[:1, :, -len(x) :], dim)
    return PiecewisePolynomial(x, coefs, dim)


def fit_monotone_cubic(x: NDArray, y: NDArray, dim: Shape) -> PiecewisePolynomial:
    if x[0] > x[-1]:
        x, y = x[::-1], y[::-1]
    if not (np.diff(x) > 0).all():
        raise OctaveError("pchip: X must be strictly monotonic")
    return PiecewisePolynomial(
        x, _compute_hermite_coefficients(x, y, compute_monotone_slopes(x, y)), dim
    )


def parse_sample_args(x: Value, y: Value, function_name: str) -> tuple[NDArray, NDArray, Shape]:
    """Return `x` as a vector, `y` with a row for each point, and the shape of one sample of `y`."""
    points, data = promote_to_common_class(
        parse_float_array_arg(x, function_name).ravel("F"), parse_float_array_arg(y, function_name)
    )
    if len(points) < 2:
        raise OctaveError(f"{function_name}: requires at least 2 points")
    dim = (1,) if is_vector(y) else data.shape[:-1]
    if not data.size:
        raise OctaveError(f"{function_name}: length of X and Y must match")
    return points.real, data.reshape((prod(dim), -1), order="F").T, dim


@builtin
def spline(x: Value, y: Value, xi: Value | None = None) -> BuiltinResult:
    """pp = spline (x, y), yi = spline (x, y, xi)

    The cubic spline through the points, with not-a-knot ends, or its values at xi. If y has two
    more elements than x, its first and last are the slopes at the ends.

    Example: spline (1:4, [1 8 27 64], 2.5)
    """
    points, rows, dim = parse_sample_args(x, y, "spline")
    if len(rows) - len(points) not in (0, 2) and dim in ((len(points),), (len(points) + 2,)):
        rows, dim = rows.T, (len(rows),)
    ends = None
    if len(rows) == len(points) + 2:
        rows, ends = rows[1:-1], rows[[0, -1]]
    if len(rows) != len(points):
        raise OctaveError("spline: length of X and Y must match")
    is_valid = ~np.isnan(rows).any(1)
    if np.count_nonzero(is_valid) < 2:
        raise OctaveError("spline: requires at least 2 points")
    curve = fit_cubic_spline(points[is_valid], rows[is_valid], dim, ends)
    return curve.to_struct() if xi is None else curve.evaluate(parse_float_array_arg(xi, "spline"))


@builtin
def pchip(x: Value, y: Value, xi: Value | None = None) -> BuiltinResult:
    """pp = pchip (x, y), yi = pchip (x, y, xi)

    A piecewise cubic through the points that rises and falls only where they do, or its values
    at xi.

    Example: pchip (1:4, [0 0 1 1], 2.5)
    """
    points, rows, dim = parse_sample_args(x, y, "pchip")
    if len(rows) != len(points):
        label = "Y" if is_vector(y) else "last dimension of Y"
        raise OctaveError(f"pchip: length of X and {label} must match")
    curve = fit_monotone_cubic(points, rows, dim)
    return curve.to_struct() if xi is None else curve.evaluate(parse_float_array_arg(xi, "pchip"))
