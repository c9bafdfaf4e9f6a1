"""The values of a polynomial. Its coefficients run from the highest power down."""

lazy import numpy as np

from pyoctave.runtime.arguments import is_given, parse_float_array_arg
from pyoctave.runtime.builtin import builtin, make_usage_error
from pyoctave.values.conversion import count_elements, get_shape
from pyoctave.values.elementwise import match_precision
from pyoctave.values.errors import OctaveError
from pyoctave.values.predicates import is_vector
from pyoctave.values.solve import solve
from pyoctave.values.types import Array, BuiltinResult, NDArray, Struct, Value
from pyoctave_stdlib.linear_algebra.operands import is_float, make_identity


def _evaluate_horner(coefficients: NDArray, x: NDArray) -> NDArray:
    first, *rest = coefficients.tolist() or [0]
    result = np.full_like(x, first, np.result_type(coefficients, x))
    for coefficient in rest:
        result *= x
        result += coefficient
    return result


def _compute_prediction_error(fit: Value | None, x: NDArray, count: int) -> NDArray:
    if not isinstance(fit, Struct) or not {"R", "normr", "df"} <= fit.fields.keys():
        raise OctaveError("polyval: S input is missing required fields")
    factor, residual, degrees_of_freedom = (
        parse_float_array_arg(fit.fields[key], "polyval") for key in ("R", "normr", "df")
    )
    if factor.shape[1] != count:
        raise OctaveError("polyval: S does not belong to the polynomial P")
    leverage = (abs(solve(factor.T, np.vander(x.ravel(), count).T)) ** 2).sum(0).reshape(x.shape)
    return np.sqrt(1 + leverage) * residual / np.sqrt(degrees_of_freedom)


@builtin
def polyval(
    p: Value, x: Value, fit: Value | None = None, mu: Value | None = None, *, nout: int
) -> BuiltinResult:
    """y = polyval (p, x), polyval (p, x, [], mu), [y, dy] = polyval (p, x, S, mu)

    The polynomial p at each element of x, or of (x - mu(1)) / mu(2). With the S of `polyfit`, dy
    is the standard error of a prediction.

    Example: polyval ([1 0 -2], [1 2 3])
    """
    if type(x) is float and type(p) is Array and fit is None and nout < 2:
        data = p.data
        if data.dtype.char == "d" and data.ndim == 2 and len(data) == 1 and data.size:
            terms = iter(data.tolist()[0])
            total = next(terms)
            for coefficient in terms:
                total = total * x + coefficient
            return total
    if nout > 1 and fit is None:
        raise make_usage_error("polyval")
    if not is_float(p) or (count_elements(p) and not is_vector(p)):
        raise OctaveError("polyval: P must be a numeric floating point vector")
    if not is_float(x):
        raise OctaveError("polyval: X must be numeric floating point")
    coefficients, points = match_precision(
        parse_float_array_arg(p, "polyval").ravel(), parse_float_array_arg(x, "polyval")
    )
    if mu is not None and is_given(mu):
        if not is_float(mu) or count_elements(mu) < 2:
            raise OctaveError("polyval: MU must be numeric floating point with 2 values")
        center, scale = parse_float_array_arg(mu, "polyval").ravel("F")[:2].tolist()
        points = (points - center) / scale
    values = _evaluate_horner(coefficients, points)
    return (
        (values, _compute_prediction_error(fit, points, len(coefficients))) if nout > 1 else values
    )


@builtin
def polyvalm(p: Value, x: Value) -> BuiltinResult:
    """Y = polyvalm (p, X)

    The polynomial p of a square matrix, with matrix powers.

    Example: polyvalm ([1 -5 -2], [1 2; 3 4])
    """
    if count_elements(p) and not is_vector(p):
        raise OctaveError("polyvalm: first argument must be a vector")
    if get_shape(x) != get_shape(x)[:1] * 2:
        raise OctaveError("polyvalm: second argument must be a square matrix")
    coefficients, matrix = match_precision(
        parse_float_array_arg(p, "polyvalm").ravel(), parse_float_array_arg(x, "polyvalm")
    )
    result = np.zeros_like(matrix)
    for coefficient in coefficients:
        result = result @ matrix + coefficient * make_identity(matrix)
    return result
