"""Bessel, Hankel and Airy functions."""

lazy import numpy as np
lazy import scipy.special

from pyoctave.runtime.arguments import parse_real_arg
from pyoctave.runtime.builtin import builtin, declare
from pyoctave.values.conversion import count_elements, to_double_array
from pyoctave.values.errors import OctaveError
from pyoctave.values.predicates import is_array, is_numeric_or_logical
from pyoctave.values.types import BuiltinResult, NDArray, Value, check_element_count
from pyoctave_stdlib.elementary.elementwise import match_argument_precision

_OVERFLOW, _PARTIAL_PRECISION_LOSS, _TOTAL_PRECISION_LOSS = 2.0, 3.0, 4.0
_PARTIAL_LOSS_THRESHOLD, _TOTAL_LOSS_THRESHOLD = (
    2**15,
    2**30,
)  # arguments from which the digits are lost


def _is_scaled(option: Value, function_name: str) -> bool:
    is_valid = is_numeric_or_logical(option) and count_elements(option) == 1
    if not is_valid or to_double_array(option).item() not in (0, 1):
        raise OctaveError(f"{function_name}: OPT must be 0 (or false) or 1 (or true)")
    return bool(to_double_array(option).item())


def _compute_error_codes(z: NDArray, result: NDArray) -> NDArray:
    reasons = [
        np.isinf(result) & (z != 0),
        abs(z) > _TOTAL_LOSS_THRESHOLD,
        abs(z) > _PARTIAL_LOSS_THRESHOLD,
    ]
    return np.select(reasons, [_OVERFLOW, _TOTAL_PRECISION_LOSS, _PARTIAL_PRECISION_LOSS])


def _evaluate_bessel(
    function_name: str, routine: str, alpha: Value, x: Value, option: Value, nout: int
) -> BuiltinResult:
    compute = getattr(scipy.special, routine + "e" * _is_scaled(option, function_name))
    for name, value in (("ALPHA", alpha), ("X", x)):
        if not is_array(value):
            raise OctaveError(f"{function_name}: {name} must be a scalar or matrix")
    order, z = to_double_array(alpha).real, to_double_array(x)
    is_table = order.shape == (1, order.size) and z.shape == (z.size, 1)
    if not (is_table or order.shape == z.shape or 1 in (order.size, z.size)):
        raise OctaveError(f"{function_name}: the sizes of alpha and x must conform")
    if is_table:
        check_element_count((z.size, order.size))
    result = compute(order, z.real)
    off_axis = (z.real < 0) | (z.imag != 0)
    if off_axis.any():
        result = np.where(off_axis, compute(order, z + 0j), result)
    if routine in ("jv", "yv", "iv", "kv") and not z.all():
        # Scaling changes nothing at zero, where only the unscaled functions return their limits.
        limits = getattr(scipy.special, routine)(order, 0.0)
        if routine == "yv":  # Y of order -a is cos (pi*a) * Y + sin (pi*a) * J, of order a
            cosine = scipy.special.cosdg(180 * order.clip(max=0))
            limits = np.where(cosine == 0, 0, -np.inf * cosine)
        result = np.where(z == 0, limits, result)
    result = match_argument_precision(result, alpha, x)
    return (result, _compute_error_codes(z, result)) if nout > 1 else result


def _declare_bessel(name: str, routine: str, kind: str, scaling: str) -> None:
    def bessel(alpha: Value, x: Value, option: Value = False, *, nout: int) -> BuiltinResult:
        return _evaluate_bessel(name, routine, alpha, x, option, nout)

    doc = f"""y = {name} (alpha, x), [y, ierr] = {name} (alpha, x, scaled)

    The {kind} kind, of order alpha. A row of orders and a column x
    give a table. If `scaled` is true, the result is multiplied by {scaling}.

    Example: {name} (0, [1 2])
    """
    declare(name, bessel, doc)


_declare_bessel("besselj", "jv", "Bessel function of the first", "exp (-abs (imag (x)))")
_declare_bessel("bessely", "yv", "Bessel function of the second", "exp (-abs (imag (x)))")
_declare_bessel("besseli", "iv", "modified Bessel function of the first", "exp (-abs (real (x)))")
_declare_bessel("besselk", "kv", "modified Bessel function of the second", "exp (x)")


@builtin
def besselh(
    alpha: Value, kind: Value, x: Value | None = None, option: Value = False, *, nout: int
) -> BuiltinResult:
    """H = besselh (alpha, x), besselh (alpha, k, x), [H, ierr] = besselh (alpha, k, x, scaled)

    The Hankel function of the first or second kind, J + i*Y or J - i*Y. If `scaled` is true, the
    result is multiplied by exp (-i*x) or exp (i*x).

    Example: besselh (0, 1)
    """
    if x is None:
        kind, x = 1.0, kind
    if (k := parse_real_arg(kind, "besselh: K")) not in (1, 2):
        raise OctaveError("besselh: K must be 1 or 2")
    return _evaluate_bessel("besselh", f"hankel{k:.0f}", alpha, x, option, nout)


@builtin
def airy(
    k: Value, z: Value | None = None, option: Value | None = None, *, nout: int
) -> BuiltinResult:
    """y = airy (z), airy (k, z), [y, ierr] = airy (k, z, scaled)

    The Airy function Ai for k = 0, its derivative for 1, Bi for 2 and its derivative for 3. With a
    third argument, their exponential growth or decay is taken out.

    Example: airy (0, [0 1])
    """
    if z is None:
        k, z = 0.0, k
    if (function_index := parse_real_arg(k, "airy: K")) not in (0, 1, 2, 3):
        raise OctaveError("airy: K must be 0, 1, 2, or 3")
    if not is_array(z):
        raise OctaveError("airy: Z must be a complex matrix")
    points, scaled = to_double_array(z) + 0j, option is not None and _is_scaled(option, "airy")
    result = (scipy.special.airye if scaled else scipy.special.airy)(points)[int(function_index)]
    stays_real = (points.imag == 0) & ((points.real >= 0) | (not scaled) | (function_index >= 2))
    result = match_argument_precision(np.where(stays_real, result.real, result), z)
    return (result, _compute_error_codes(points, result)) if nout > 1 else result
