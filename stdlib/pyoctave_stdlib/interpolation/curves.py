"""Interpolation along one dimension."""

lazy import numpy as np

from pyoctave.runtime.arguments import parse_axis_arg, parse_float_array_arg, parse_integer_arg
from pyoctave.runtime.builtin import builtin, make_usage_error
from pyoctave.values.conversion import count_elements, to_octave_string
from pyoctave.values.errors import OctaveError, warn
from pyoctave.values.predicates import is_char, is_numeric, is_vector
from pyoctave.values.types import BuiltinResult, NDArray, Shape, Value, check_element_count
from pyoctave_stdlib.interpolation.grids import fill_outside
from pyoctave_stdlib.linear_algebra.operands import promote_to_common_class
from pyoctave_stdlib.polynomials.piecewise import PiecewisePolynomial
from pyoctave_stdlib.polynomials.splines import fit_cubic_spline, fit_monotone_cubic
from pyoctave_stdlib.signal.fourier import compute_fft


def _fit_linear(x: NDArray, y: NDArray, dim: Shape) -> PiecewisePolynomial:
    widths = x[1:] - x[:-1]
    starts, ends = y[:-1], y[1:]
    slopes = (ends - starts) / widths[:, None]
    coefs = np.stack((slopes, starts), -1)
    if widths.all() or not widths.any():
        return PiecewisePolynomial(x, coefs, dim)
    has_width = widths != 0
    breaks = x[:-1][has_width]
    return PiecewisePolynomial(np.append(breaks, x[-1]), coefs[has_width], dim)


def _fit_nearest(x: NDArray, y: NDArray, dim: Shape) -> PiecewisePolynomial:
    return PiecewisePolynomial(
        np.concatenate((x[:1], (x[:-1] + x[1:]) / 2, x[-1:])), y[:, :, None], dim
    )


def _fit_previous(x: NDArray, y: NDArray, dim: Shape) -> PiecewisePolynomial:
    return PiecewisePolynomial(np.append(x, 2 * x[-1] - x[-2]), y[:, :, None], dim)


_METHODS = {
    "linear": _fit_linear,
    "nearest": _fit_nearest,
    "previous": _fit_previous,
    "next": lambda x, y, dim: _fit_previous(x[::-1], y[::-1], dim),
    "pchip": fit_monotone_cubic,
    "cubic": fit_monotone_cubic,
    "spline": fit_cubic_spline,
}
_FLAGS = ("extrap", "pp", "left", "right", "-left", "-right")


def _order_points(x: NDArray, y: NDArray, method: str, words: list[str]) -> tuple[NDArray, NDArray]:
    """Return the points ordered so that each interval includes its start, which resolves jumps."""
    steps = x[1:] - x[:-1]
    if steps.min() < 0 < steps.max():
        order = x.argsort(kind="stable")
        x, y = x[order], y[order]
        steps = np.diff(x)
    if not steps.all():
        if method not in ("linear", "nearest"):
            raise OctaveError(f"interp1: discontinuities not supported for METHOD '{method}'")
        if ((steps[1:] == 0) & (steps[:-1] == 0)).any():
            warn("interp1: multiple discontinuities at the same X value")
    reversing_side = "left" if x[0] < x[-1] else "right"
    return (
        (x[::-1], y[::-1]) if reversing_side in words or f"-{reversing_side}" in words else (x, y)
    )


def _fit_curve(x: Value | None, y: Value, words: list[str]) -> tuple[PiecewisePolynomial, NDArray]:
    method = next((word for word in reversed(words) if word not in _FLAGS), "linear")
    if method.removeprefix("*") not in _METHODS:
        raise OctaveError(f"interp1: invalid METHOD '{method}'")
    data = parse_float_array_arg(y, "interp1")
    data = data.reshape(-1, 1) if is_vector(y) else data
    points = (
        np.arange(1.0, len(data) + 1)
        if x is None
        else parse_float_array_arg(x, "interp1").ravel("F")
    )
    if len(points) < 2 or len(data) < 2 or not data.size:
        raise OctaveError("interp1: minimum of 2 points required in each dimension")
    if len(points) != len(data):
        raise OctaveError("interp1: X and Y must have the same length", "Octave:nonconformant-args")
    points, rows = promote_to_common_class(points, data.reshape((len(data), -1), order="F"))
    points = points.real
    if method.startswith("*"):  # a promise that the points are evenly spaced
        method = method[1:]
        points = points[0] + (points[1] - points[0]) * np.arange(len(points), dtype=points.dtype)
    curve = _METHODS[method](*_order_points(points, rows, method, words), data.shape[1:])
    return curve._replace(points_first=True), points


@builtin
def interp1(*args: Value) -> BuiltinResult:
    """yi = interp1 (x, y, xi, method, extrap), interp1 (y, xi), pp = interp1 (x, y, method, "pp")

    Values between the points (x, y), for each column of y. The method is "linear", "nearest",
    "previous", "next", "pchip", "cubic" or "spline". Outside x the result is NA, unless `extrap` is
    a number or "extrap". Where an x is repeated, "left" or "right" picks the side that holds there.

    Example: interp1 ([1 2 3], [10 20 40], 2.5)
    """
    words = [to_octave_string(arg).lower() for arg in args if is_char(arg)]
    numeric = [arg for arg in args if not is_char(arg)]
    leading = next((index for index, arg in enumerate(args) if is_char(arg)), len(args))
    x = None if leading == (1 if "pp" in words else 2) or not numeric else numeric.pop(0)
    if not 2 <= len(args) <= 6 or not (1 if "pp" in words else 2) <= len(numeric) <= 3:
        raise make_usage_error("interp1")
    curve, points = _fit_curve(x, numeric[0], words)
    if "pp" in words:
        return curve.to_struct()
    query_points = parse_float_array_arg(numeric[1], "interp1")
    flat = query_points.ravel("F")
    rows = curve.evaluate_components(flat)
    if "extrap" not in words:
        inside = (flat >= points.min()) & (flat <= points.max())
        rows = fill_outside(rows, inside, numeric[2] if len(numeric) > 2 else None, "interp1")
    return curve.reshape_components(rows, query_points.shape)


@builtin
def interpft(x: Value, n: Value, dim: Value | None = None) -> BuiltinResult:
    """y = interpft (x, n), interpft (x, n, dim)

    Resample one period of a periodic signal at n evenly spaced points, through its spectrum.

    Example: interpft ([1 2 4 3], 8)
    """
    if not is_numeric(n) or count_elements(n) != 1:
        raise OctaveError("interpft: N must be a scalar integer")
    data, count = (
        parse_float_array_arg(x, "interpft"),
        check_element_count((parse_integer_arg(n, "interpft: N", 1),)),
    )
    axis = (
        1 if dim is None and data.shape == (1, 1) else parse_axis_arg(dim, data.shape, "interpft")
    )
    if axis >= data.ndim:
        raise OctaveError("interpft: invalid dimension DIM")
    signal = np.moveaxis(data, axis, 0)
    size = len(signal)
    spectrum = compute_fft(signal, {0: size}) / size
    frequencies = np.arange(-(size // 2), size // 2 + 1) if size else np.arange(0)
    terms = spectrum[frequencies]
    if size and size % 2 == 0:
        terms[[0, -1]] /= 2  # the highest frequency is shared between its two signs
    check_element_count((count, *signal.shape[1:]))
    folded = np.zeros((count, *signal.shape[1:]), terms.dtype)
    np.add.at(folded, frequencies % count, terms)
    result = compute_fft(folded, {0: count}, inverse=True) * count
    return np.moveaxis(result if data.dtype.kind == "c" else result.real.copy(), 0, axis)
