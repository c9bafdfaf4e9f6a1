"""The beta function, the incomplete beta and gamma functions with their inverses, and psi."""

lazy import numpy as np
lazy import scipy.special
lazy from scipy import special

from pyoctave.runtime.arguments import parse_integer_arg, parse_keyword_arg
from pyoctave.runtime.builtin import builtin
from pyoctave.values.conversion import count_elements, to_double_array
from pyoctave.values.elementwise import align_shapes
from pyoctave.values.errors import OctaveError
from pyoctave.values.predicates import is_complex, is_numeric
from pyoctave.values.types import BuiltinResult, NDArray, Value
from pyoctave_stdlib.elementary.elementwise import match_argument_precision
from pyoctave_stdlib.linear_algebra.operands import is_float
from pyoctave_stdlib.special.operands import parse_common_size_args, require_real

_MAX_FRACTION_TERMS = 5000


def _parse_tail(tail: Value, function_name: str, *others: str) -> str:
    word = parse_keyword_arg(tail)
    if word not in ("lower", "upper", *others):
        raise OctaveError(f"{function_name}: invalid value for TAIL")
    return word


def _require_probability(p: NDArray, label: str) -> None:
    if ((p < 0) | (p > 1)).any():
        raise OctaveError(f"{label} must be in the range [0, 1]")


def _require_positive(parameter: NDArray, label: str) -> None:
    if (parameter <= 0).any():
        raise OctaveError(f"{label} must be strictly positive")


@builtin
def beta(a: Value, b: Value) -> BuiltinResult:
    """y = beta (a, b)

    The beta function, gamma (a) .* gamma (b) ./ gamma (a + b).

    Example: beta (2, 3)
    """
    require_real((a, b), "beta: A and B must be real")
    operands = parse_common_size_args((a, b), "beta", "A and B must have consistent sizes")
    return match_argument_precision(scipy.special.beta(*operands), a, b)


@builtin
def betaln(a: Value, b: Value) -> BuiltinResult:
    """y = betaln (a, b)

    The logarithm of the beta function, which does not underflow for large arguments.

    Example: betaln (200, 300)
    """
    require_real((a, b), "betaln: A and B must be real")
    x, y = align_shapes("operator +", to_double_array(a), to_double_array(b))
    negative = scipy.special.beta(x, y) < 0
    return match_argument_precision(scipy.special.betaln(x, y) + 1j * np.pi * negative, a, b)


def _compute_incomplete_beta(
    function_name: str, first: str, values: tuple[Value, ...], tail: Value
) -> NDArray:
    x, a, b = parse_common_size_args(
        values, function_name, f"{first}, A, and B must be of common size or scalars"
    )
    _require_probability(x, f"{function_name}: {first}")
    _require_positive(a, f"{function_name}: A")
    _require_positive(b, f"{function_name}: B")
    upper = _parse_tail(tail, function_name) == "upper"
    routine = function_name.replace("betainc", "betaincc") if upper else function_name
    return match_argument_precision(getattr(scipy.special, routine)(a, b, x), *values)


@builtin
def betainc(x: Value, a: Value, b: Value, tail: Value = "lower") -> BuiltinResult:
    """y = betainc (x, a, b), betainc (x, a, b, "upper")

    The regularised incomplete beta function: the share of the beta integral that lies below x, or
    above it.

    Example: betainc (0.5, 2, 3)
    """
    if not all(map(is_numeric, (x, a, b))):
        raise OctaveError("betainc: all inputs must be numeric")
    require_real((x, a, b), "betainc: all inputs must be real")
    return _compute_incomplete_beta("betainc", "X", (x, a, b), tail)


@builtin
def betaincinv(y: Value, a: Value, b: Value, tail: Value = "lower") -> BuiltinResult:
    """x = betaincinv (y, a, b), betaincinv (y, a, b, "upper")

    The x for which betainc (x, a, b) is y.

    Example: betaincinv (0.6875, 2, 3)
    """
    if not all(is_float(value) and not is_complex(value) for value in (y, a, b)):
        raise OctaveError("betaincinv: Y, A, and B must be real, floating point values")
    return _compute_incomplete_beta("betaincinv", "Y", (y, a, b), tail)


@builtin
def betai(a: Value, b: Value, x: Value) -> BuiltinResult:
    """y = betai (a, b, x)

    An old spelling of betainc (x, a, b).

    Example: betai (2, 3, 0.5)
    """
    return betainc(x, a, b)


def _replace_zeros(x: NDArray) -> NDArray:
    return np.where(x == 0, 2.0**-200, x)


def _evaluate_continued_fraction(x: NDArray, a: NDArray) -> NDArray:
    """Return Legendre's continued fraction by Lentz's method. `x` must not be far below `a`."""
    b = x + 1 - a
    c, d = np.full_like(x, np.inf), 1 / _replace_zeros(b)
    result, active = d, np.ones(x.shape, bool)
    for n in range(1, _MAX_FRACTION_TERMS):
        difference = a - n
        numerator = n * difference
        b = b + 2
        c, d = _replace_zeros(b + numerator / c), 1 / _replace_zeros(b + numerator * d)
        result = np.where(active, result * c * d, result)
        active &= abs(c * d - 1) > 2 * np.finfo(x.dtype).eps
        if not active.any():
            break
    return a * result


def _compute_incomplete_gamma(x: NDArray, a: NDArray, upper: bool, scaled: bool) -> NDArray:
    unscaled = (special.gammaincc if upper else special.gammainc)(a, x)
    unscaled[a == 0] = not upper
    if not scaled and not (x < 0).any():
        return unscaled
    log_scale = special.gammaln(a + 1) + x - special.xlogy(a, abs(x))
    # The direct form keeps more digits than the logarithm, as long as it stays in range.
    direct = special.gamma(a + 1) * np.exp(x) / abs(x) ** a
    scale = np.where((direct > 1e-300) & (direct < np.inf), direct, np.exp(log_scale))
    if (x < 0).any():
        complex_phase, sign = np.exp(-1j * np.pi * a), (-1) ** (a // 1)
        phase = np.where(a % 1, complex_phase, sign)
        scale = scale * np.where(x >= 0, 1, phase)
    far = x > a + 1
    series = special.hyp1f1(1, a + 1, np.where(far, 0, x))
    if not scaled:
        return np.where(x < 0, 1 - series / scale if upper else series / scale, unscaled)
    if upper:
        result = np.where(x < 0, scale - series, unscaled * scale)
        near = far | ((x > 1) & (x > a - np.sqrt(a)))
        result[near] = _evaluate_continued_fraction(x[near], a[near])
    else:
        result = np.where(far, unscaled * scale, series)
    result[np.isinf(x)] = 0 if upper else np.inf
    result[np.isinf(a)] = np.inf if upper else 1
    result[np.isinf(a) & ~np.isfinite(x)] = np.nan
    return result


def _compute_exponential_tail(x: NDArray, tail: str) -> NDArray:
    """Return the closed form of `gammainc` for A = 1, which has no loss of precision."""
    if tail.startswith("scaled"):
        return (np.expm1(x) if tail == "scaledlower" else 1) / x
    return np.exp(-x) if tail == "upper" else -np.expm1(-x)


@builtin
def gammainc(x: Value, a: Value, tail: Value = "lower") -> BuiltinResult:
    """y = gammainc (x, a), gammainc (x, a, tail)

    The regularised incomplete gamma function: the share of the gamma integral that lies below x,
    or above it for "upper". "scaledlower" and "scaledupper" multiply it by
    gamma (a + 1) * exp (x) / x^a.

    Example: gammainc (1, 2)
    """
    require_real((x, a), "gammainc: all inputs must be real")
    points, shapes = parse_common_size_args(
        (x, a), "gammainc", "X and A must be of common size or scalars"
    )
    if (shapes < 0).any():
        raise OctaveError("gammainc: A must be non-negative")
    word = _parse_tail(tail, "gammainc", "scaledlower", "scaledupper")
    result = _compute_incomplete_gamma(
        points, shapes, word.endswith("upper"), word.startswith("scaled")
    )
    if (is_exponential := (shapes == 1) & (points > 0) & (points < 700)).any():
        result[is_exponential] = _compute_exponential_tail(points[is_exponential], word)
    return match_argument_precision(result, x, a)


@builtin
def gammai(a: Value, x: Value) -> BuiltinResult:
    """y = gammai (a, x)

    An old spelling of gammainc (x, a).

    Example: gammai (2, 1)
    """
    return gammainc(x, a)


@builtin
def gammaincinv(y: Value, a: Value, tail: Value = "lower") -> BuiltinResult:
    """x = gammaincinv (y, a), gammaincinv (y, a, "upper")

    The x for which gammainc (x, a) is y.

    Example: gammaincinv (0.5, 2)
    """
    require_real((y, a), "gammaincinv: all inputs must be real")
    probabilities, shapes = parse_common_size_args(
        (y, a), "gammaincinv", "Y and A must be of common size or scalars"
    )
    _require_probability(probabilities, "gammaincinv: Y")
    _require_positive(shapes, "gammaincinv: A")
    upper = _parse_tail(tail, "gammaincinv") == "upper"
    general = (special.gammainccinv if upper else special.gammaincinv)(shapes, probabilities)
    exponential = abs(np.log(probabilities) if upper else np.log1p(-probabilities))
    return match_argument_precision(np.where(shapes == 1, exponential, general), y, a)


@builtin
def psi(k: Value, z: Value | None = None) -> BuiltinResult:
    """y = psi (z), psi (k, z)

    The digamma function, which is the derivative of log (gamma (z)), or its k-th derivative.

    Example: psi (1)
    """
    if z is None:
        k, z = 0.0, k
    if not is_numeric(k) or count_elements(k) != 1:
        raise OctaveError("psi: K must be an integer")
    if (order := parse_integer_arg(k, "psi: K")) < 0:
        raise OctaveError("psi: K must be non-negative")
    if not is_float(z):
        raise OctaveError("psi: Z must be a floating point")
    points = to_double_array(z)
    if not order:
        poles = (points.real <= 0) & (points == points.real.round())
        return match_argument_precision(np.where(poles, -np.inf, scipy.special.psi(points)), z)
    require_real((z,), "psi: Z must be real value for polygamma (K > 0)")
    if (points < 0).any():
        raise OctaveError("psi: Z must be non-negative for polygamma (K > 0)")
    return match_argument_precision(scipy.special.polygamma(float(order), points), z)
