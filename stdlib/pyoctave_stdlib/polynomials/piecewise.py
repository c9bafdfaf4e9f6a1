"""Piecewise polynomials, which scripts hold as structs made by `mkpp`."""

from math import prod
from typing import NamedTuple

lazy import numpy as np

from pyoctave.runtime.arguments import parse_float_array_arg, parse_integer_arg
from pyoctave.runtime.builtin import builtin
from pyoctave.values.conversion import count_elements, from_ndarray
from pyoctave.values.elementwise import match_precision
from pyoctave.values.errors import OctaveError
from pyoctave.values.indexing import get_field
from pyoctave.values.types import BuiltinResult, NDArray, Shape, Struct, Value, is_vector_shape


def find_interval(breaks: NDArray, x: NDArray) -> NDArray:
    """Return the index of the interval of the monotonic `breaks` that is nearest to each `x`."""
    if breaks[0] > breaks[-1]:
        breaks, x = -breaks, -x
    return breaks[1:-1].searchsorted(x, "right")


class PiecewisePolynomial(NamedTuple):
    """`coefs[piece, component]` is a polynomial in the distance from the start of the piece."""

    breaks: NDArray
    coefs: NDArray
    dim: Shape = (1,)
    points_first: bool = False  # whether results have the points before the components

    def evaluate_components(self, x: NDArray) -> NDArray:
        """Return a row of components for each element of the 1-D `x`."""
        piece = find_interval(self.breaks, x.real)
        coefs, distance = match_precision(self.coefs, (x - self.breaks[piece])[:, None])
        result = coefs[:, :, 0][piece]
        for power in range(1, coefs.shape[2]):
            term = coefs[:, :, power][piece]
            result = result * distance + term
        return result

    def reshape_components(self, rows: NDArray, shape: Shape) -> NDArray:
        """Return `rows` from `evaluate_components` in Octave's layout for points of `shape`."""
        if rows.shape[1] == 1:
            return rows.reshape(shape, order="F")
        if is_vector_shape(shape):
            shape = (len(rows),)
        if self.points_first:
            return rows.reshape(shape + self.dim, order="F")
        return rows.T.reshape(self.dim + shape, order="F")

    def evaluate(self, x: NDArray) -> NDArray:
        return self.reshape_components(self.evaluate_components(x.ravel("F")), x.shape)

    def to_struct(self) -> Struct:
        pieces, _, order = self.coefs.shape
        fields = {
            "form": "pp",
            "breaks": from_ndarray(self.breaks.copy()),
            "coefs": from_ndarray(self.coefs.reshape(-1, order).copy("F")),
            "pieces": float(pieces),
            "order": float(order),
            "dim": from_ndarray(np.array(self.dim, float)),
        }
        return Struct(fields | {"orient": "first"} if self.points_first else fields)


def _parse_components(
    breaks: Value, coefs: Value, dim: Value, function_name: str
) -> PiecewisePolynomial:
    edges, data = (
        parse_float_array_arg(breaks, function_name).ravel("F"),
        parse_float_array_arg(coefs, function_name),
    )
    if len(edges) < 2:
        raise OctaveError(f"{function_name}: BREAKS must have at least one interval")
    sizes = parse_float_array_arg(dim, function_name).ravel().tolist()
    shape = tuple(parse_integer_arg(size, f"{function_name}: D", 1) for size in sizes)
    count = (len(edges) - 1) * prod(shape)
    if not data.size or data.size % count:
        raise OctaveError(f"{function_name}: COEFS must have a row for each piece and component")
    rows = data.reshape((count, -1), order="F")
    return PiecewisePolynomial(edges, rows.reshape(len(edges) - 1, prod(shape), -1), shape)


def _parse_piecewise_arg(
    pp: Value, function_name: str, error_message: str = "PP must be a structure"
) -> PiecewisePolynomial:
    if not isinstance(pp, Struct) or pp.fields.get("form") != "pp":
        raise OctaveError(f"{function_name}: {error_message}")
    polynomial = _parse_components(
        get_field(pp, "breaks"), get_field(pp, "coefs"), get_field(pp, "dim"), function_name
    )
    return polynomial._replace(points_first=pp.fields.get("orient") == "first")


@builtin
def mkpp(breaks: Value, coefs: Value, dim: Value = 1.0) -> BuiltinResult:
    """pp = mkpp (breaks, coefs), mkpp (breaks, coefs, d)

    A piecewise polynomial. Row i of `coefs` is a polynomial in x - breaks(i); for values with d
    components, each piece has d rows.

    Example: ppval (mkpp ([0 1 2], [1 0; -1 1]), 1.5)
    """
    return _parse_components(breaks, coefs, dim if count_elements(dim) else 1.0, "mkpp").to_struct()


@builtin
def unmkpp(pp: Value) -> BuiltinResult:
    """[breaks, coefs, pieces, order, d] = unmkpp (pp)

    The parts of a piecewise polynomial.

    Example: [breaks, coefs] = unmkpp (spline (1:4, [1 3 2 5]))
    """
    if not isinstance(pp, Struct) or pp.fields.get("form") != "pp":
        raise OctaveError("unmkpp: PP must be a piecewise polynomial structure")
    return tuple(get_field(pp, key) for key in ("breaks", "coefs", "pieces", "order", "dim"))


@builtin
def ppval(pp: Value, x: Value) -> BuiltinResult:
    """y = ppval (pp, x)

    A piecewise polynomial at each element of x. The end pieces carry on beyond the breaks.

    Example: ppval (spline (1:4, [1 3 2 5]), 2.5)
    """
    polynomial = _parse_piecewise_arg(pp, "ppval", "first argument must be a pp-form structure")
    return polynomial.evaluate(parse_float_array_arg(x, "ppval"))


@builtin
def ppder(pp: Value, times: Value = 1.0) -> BuiltinResult:
    """ppd = ppder (pp), ppder (pp, m)

    The derivative of a piecewise polynomial, or its m-th derivative.

    Example: ppval (ppder (spline (1:4, [1 4 9 16])), 2)
    """
    breaks, coefs, dim, _ = _parse_piecewise_arg(pp, "ppder")
    count = parse_integer_arg(times, "ppder: M", 0)
    if count >= coefs.shape[2]:
        return PiecewisePolynomial(breaks[[0, -1]], np.zeros((1, prod(dim), 1)), dim).to_struct()
    for _ in range(count):
        coefs = coefs[:, :, :-1] * np.arange(coefs.shape[2] - 1, 0, -1, dtype=coefs.real.dtype)
    return PiecewisePolynomial(breaks, coefs, dim).to_struct()


def _evaluate_piece_ends(breaks: NDArray, coefs: NDArray) -> NDArray:
    """Return the components of each piece at the end of its interval."""
    widths = np.diff(breaks)[:, None]
    return np.polyval(np.moveaxis(coefs, 2, 0), widths)


@builtin
def ppint(pp: Value, constant: Value = 0.0) -> BuiltinResult:
    """ppi = ppint (pp), ppint (pp, constant)

    The integral of a piecewise polynomial, which starts from zero or from the constant.

    Example: ppval (ppint (spline (1:4, [1 4 9 16])), 4)
    """
    breaks, coefs, dim, _ = _parse_piecewise_arg(pp, "ppint")
    start = parse_float_array_arg(constant, "ppint").ravel("F")
    if len(start) not in (1, prod(dim)):
        raise OctaveError("ppint: C must be a scalar or have one element for each component")
    terms = np.pad(coefs / np.arange(coefs.shape[2], 0, -1), ((0, 0), (0, 0), (0, 1)))
    terms = terms.astype(np.result_type(terms, start))
    steps = np.vstack((np.broadcast_to(start, prod(dim)), _evaluate_piece_ends(breaks, terms)[:-1]))
    terms[:, :, -1] = steps.cumsum(0)
    return PiecewisePolynomial(breaks, terms, dim).to_struct()


@builtin
def ppjumps(pp: Value) -> BuiltinResult:
    """jumps = ppjumps (pp)

    How far a piecewise polynomial jumps at each of its inner breaks.

    Example: ppjumps (mkpp ([0 1 2], [1 0; 1 5]))
    """
    breaks, coefs, dim, _ = _parse_piecewise_arg(pp, "ppjumps")
    jumps = coefs[1:, :, -1] - _evaluate_piece_ends(breaks, coefs)[:-1]
    return jumps.T.reshape((*dim, len(jumps)), order="F")
