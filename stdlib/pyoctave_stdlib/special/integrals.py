"""Elliptic integrals and functions, and the exponential, sine and cosine integrals."""

from math import pi

lazy import numpy as np
lazy import scipy.special
lazy from scipy.special import exp1, expi, sici

from pyoctave.runtime.arguments import parse_real_arg
from pyoctave.runtime.builtin import builtin
from pyoctave.values.conversion import count_elements, to_double_array
from pyoctave.values.errors import OctaveError, warn
from pyoctave.values.predicates import is_complex, is_numeric, is_numeric_or_logical
from pyoctave.values.types import BuiltinResult, NDArray, Value, check_element_count
from pyoctave_stdlib.elementary.elementwise import match_argument_precision
from pyoctave_stdlib.special.operands import require_real


@builtin
def ellipke(m: Value, tol: Value = 1.0) -> BuiltinResult:
    """[K, E] = ellipke (m), ellipke (m, tol)

    The complete elliptic integrals of the first and second kinds, for a parameter m of at most 1.
    They are good to rounding error, whatever the tolerance.

    Example: [K, E] = ellipke (0.5)
    """
    require_real((m,), "ellipke: M must be real")
    if ((parameter := to_double_array(m)) > 1).any():
        raise OctaveError("ellipke: M must be <= 1")
    if count_elements(tol) != 1 or is_complex(tol) or not parse_real_arg(tol, "ellipke: TOL") > 0:
        raise OctaveError("ellipke: TOL must be a real scalar > 0")
    return scipy.special.ellipk(parameter), scipy.special.ellipe(parameter)


@builtin
def ellipj(u: Value, m: Value, tol: Value | None = None) -> BuiltinResult:
    """[sn, cn, dn, err] = ellipj (u, m), ellipj (u, m, tol)

    The Jacobi elliptic functions, for a parameter m from 0 to 1. A column u and a row m give a
    table. They are good to rounding error, whatever the tolerance.

    Example: [sn, cn, dn] = ellipj (0.2, 0.81)
    """
    for name, value in (("U", u), ("M", m)):
        if not is_numeric_or_logical(value):
            raise OctaveError(f"ellipj: {name} must be a scalar or matrix")
    z, parameter = to_double_array(u), to_double_array(m).real
    if z.shape == (z.size, 1) and parameter.shape == (1, parameter.size):
        check_element_count((z.size, parameter.size))
    elif z.shape != parameter.shape and 1 not in (z.size, parameter.size):
        raise OctaveError("ellipj: Invalid size combination for U and M")
    if ((parameter < 0) | (parameter > 1)).any():
        warn("ellipj: invalid M value, required value 0 <= M <= 1", "Octave:ellipj-invalid-m")
    s, c, d, _ = scipy.special.ellipj(z.real, parameter)
    if not is_complex(u):
        return s, c, d, np.zeros(s.shape)
    # The addition theorem, with Jacobi's imaginary transformation for the second term.
    s1, c1, d1, _ = scipy.special.ellipj(z.imag, 1 - parameter)
    sn = s * d1 + 1j * c * d * s1 * c1
    cn = c * c1 - 1j * s * d * s1 * d1
    dn = d * c1 * d1 - 1j * parameter * s * c * s1
    common = c1**2 + parameter * (s * s1) ** 2
    return sn / common, cn / common, dn / common, np.zeros(s.shape)


def _parse_points(x: Value, function_name: str) -> NDArray:
    if not is_numeric(x):
        raise OctaveError(f"{function_name}: X must be numeric")
    return to_double_array(x)


def _apply_branch_cut(z: NDArray, on_axis: NDArray, jump: float, off_axis: NDArray) -> NDArray:
    """Return `off_axis`, or `on_axis` for real `z`, with `jump` signed by the zero on the cut."""
    result = on_axis.astype(complex)
    result.imag = np.where(np.signbit(z.real), np.copysign(1, z.imag) * jump, 0)
    return np.where(z.imag == 0, result, off_axis)


@builtin
def expint(x: Value) -> BuiltinResult:
    """y = expint (x)

    The exponential integral E1: the integral of exp (-t) / t from x to infinity.

    Example: expint ([1 2])
    """
    z = _parse_points(x, "expint") + 0.0
    on_axis = np.where(z.real < 0, -expi(-z.real), exp1(z.real))
    return match_argument_precision(_apply_branch_cut(z, on_axis, -pi, exp1(z)), x)


@builtin
def sinint(x: Value) -> BuiltinResult:
    """y = sinint (x)

    The sine integral: the integral of sin (t) / t from 0 to x.

    Example: sinint ([1 2])
    """
    z = _parse_points(x, "sinint")
    integral = np.where(z.imag == 0, sici(z.real)[0], sici(z)[0])
    return match_argument_precision(np.where(z == 0, z, integral), x)


@builtin
def cosint(x: Value) -> BuiltinResult:
    """y = cosint (x)

    The cosine integral: minus the integral of cos (t) / t from x to infinity.

    Example: cosint ([1 2])
    """
    z = _parse_points(x, "cosint")
    return match_argument_precision(_apply_branch_cut(z, sici(abs(z.real))[1], pi, sici(z)[1]), x)
