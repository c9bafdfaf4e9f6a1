"""Division, calculus and change of variable for polynomials, and their written form."""

from math import comb, perm

lazy import numpy as np

from pyoctave.runtime.arguments import parse_float_array_arg, parse_integer_arg, parse_real_arg
from pyoctave.runtime.builtin import builtin
from pyoctave.values.conversion import count_elements, from_ndarray, get_shape, to_octave_string
from pyoctave.values.errors import OctaveError
from pyoctave.values.predicates import is_char, is_real_scalar, is_vector
from pyoctave.values.types import BuiltinResult, NDArray, Value, make_empty_matrix
from pyoctave_stdlib.linear_algebra.operands import (
    get_machine_epsilon,
    promote_to_common_class,
    to_column,
)
from pyoctave_stdlib.signal.filters import run_filter
lazy from pyoctave.runtime.interpreter import Interpreter

_MAX_PADE_ORDER = 100  # the coefficients overflow soon after


def _parse_coefficients(
    p: Value, function_name: str, error_message: str = "argument must be a vector"
) -> NDArray:
    if not (is_vector(p) and count_elements(p)):
        raise OctaveError(f"{function_name}: {error_message}")
    return parse_float_array_arg(p, function_name).ravel()


def strip_leading_zeros(p: NDArray, tol: float = 0) -> NDArray:
    """Return the coefficients `p` without the leading ones of magnitude `tol` or less."""
    significant = np.flatnonzero(~(abs(p) <= tol))
    return p[significant[0] :].copy() if significant.size else np.zeros(1, p.dtype)


def divide_polynomials(dividend: NDArray, divisor: NDArray) -> tuple[NDArray, NDArray]:
    """Return the quotient, and a remainder with the length of `dividend`."""
    dividend, divisor = promote_to_common_class(dividend, divisor)
    count = len(dividend) - len(divisor) + 1
    if count < 1:
        return np.zeros(1, dividend.dtype), dividend
    quotient, state = run_filter(dividend, divisor, np.eye(1, count, dtype=dividend.dtype)[0])
    remainder = np.zeros_like(dividend)
    remainder[count:] = state[: len(divisor) - 1] * divisor[0]
    return quotient, remainder


def _orient_like(p: NDArray, reference: Value) -> NDArray:
    return p if get_shape(reference)[0] == 1 else to_column(p)


@builtin
def deconv(y: Value, a: Value) -> BuiltinResult:
    """[q, r] = deconv (y, a)

    Divide one polynomial by another, so that y = conv (a, q) + r.

    Example: [q, r] = deconv ([1 3 5], [1 1])
    """
    operands = (_parse_coefficients(p, "deconv", "Y and A must be vectors") for p in (y, a))
    return tuple(_orient_like(part, y) for part in divide_polynomials(*operands))


def _find_common_divisor(b: NDArray, a: NDArray, tol: float) -> NDArray:
    """Return the monic greatest common divisor of `b` and `a`, by Euclid's algorithm."""
    b, a = strip_leading_zeros(b), strip_leading_zeros(a)
    if not a.any():
        return b / (b[0] or 1)
    while len(a) > 1:
        a = a / a[0]
        remainder = strip_leading_zeros(divide_polynomials(b, a)[1], tol)
        if not remainder.any():
            return a
        b, a = a, remainder
    return np.ones(1, a.dtype)


@builtin
def polygcd(b: Value, a: Value, tol: Value | None = None) -> BuiltinResult:
    """q = polygcd (b, a), polygcd (b, a, tol)

    The monic greatest common divisor of two polynomials. Remainders below `tol` count as zero.

    Example: polygcd ([1 -3 2], [1 0 -1])
    """
    first, second = promote_to_common_class(
        _parse_coefficients(b, "polygcd"), _parse_coefficients(a, "polygcd")
    )
    limit = (
        get_machine_epsilon(first) ** 0.5 if tol is None else parse_real_arg(tol, "polygcd: TOL")
    )
    if not limit >= 0:
        raise OctaveError("polygcd: TOL must not be negative")
    return _find_common_divisor(first, second, limit)


def _differentiate_polynomial(p: NDArray) -> NDArray:
    if len(p) == 1:
        return np.zeros_like(p)
    return p[:-1] * np.arange(len(p) - 1, 0, -1, dtype=p.real.dtype)


@builtin("polyder", "polyderiv")
def polyder(p: Value, a: Value | None = None, *, nout: int) -> BuiltinResult:
    """d = polyder (p), d = polyder (p, a), [n, d] = polyder (p, a)

    The derivative of a polynomial, of the product p*a, or of the quotient p/a.
    As in Octave, it is the product only when exactly one output is asked for.

    Example: polyder ([1 2 3])
    """
    p_coefficients = _parse_coefficients(p, "polyder")
    if a is None:
        return _differentiate_polynomial(p_coefficients)
    p_coefficients, a_coefficients = promote_to_common_class(
        p_coefficients, _parse_coefficients(a, "polyder")
    )
    if nout == 1:
        return _differentiate_polynomial(np.convolve(p_coefficients, a_coefficients))
    terms = (
        np.convolve(_differentiate_polynomial(p_coefficients), a_coefficients),
        np.convolve(p_coefficients, _differentiate_polynomial(a_coefficients)),
    )
    numerator, denominator = (
        strip_leading_zeros(np.polysub(*terms)),
        strip_leading_zeros(np.convolve(a_coefficients, a_coefficients)),
    )
    factor = _find_common_divisor(
        numerator, denominator, get_machine_epsilon(p_coefficients) ** 0.5
    )
    numerator, denominator = (
        divide_polynomials(part, factor)[0] for part in (numerator, denominator)
    )
    return numerator / denominator[0], denominator / denominator[0]


@builtin("polyint", "polyinteg")
def polyint(p: Value, constant: Value = 0.0) -> BuiltinResult:
    """q = polyint (p), polyint (p, constant)

    The integral of a polynomial, with a constant term of zero unless one is given.

    Example: polyint ([3 2 1])
    """
    if count_elements(constant) != 1:
        raise OctaveError("polyint: the constant of integration must be a scalar")
    if not count_elements(p):
        return make_empty_matrix()
    terms, last = promote_to_common_class(
        _parse_coefficients(p, "polyint"), parse_float_array_arg(constant, "polyint")
    )
    return np.append(terms / np.arange(len(terms), 0, -1, dtype=terms.real.dtype), last)


@builtin
def polyreduce(p: Value) -> BuiltinResult:
    """q = polyreduce (p)

    A polynomial without its leading zeros.

    Example: polyreduce ([0 0 1 2])
    """
    return _orient_like(
        strip_leading_zeros(_parse_coefficients(p, "polyreduce", "C must be a non-empty vector")), p
    )


@builtin
def polyaffine(f: Value, mu: Value) -> BuiltinResult:
    """g = polyaffine (f, mu)

    The polynomial g(x) = f((x - mu(1)) / mu(2)), which undoes the scaling of `polyfit`.

    Example: polyaffine ([1 2 3], [1 2])
    """
    terms = _parse_coefficients(f, "polyaffine", "F must be a vector")
    if count_elements(mu) != 2:
        raise OctaveError("polyaffine: MU must be a two-element vector")
    terms, (center, scale) = promote_to_common_class(
        terms, parse_float_array_arg(mu, "polyaffine").ravel()
    )
    result, inner = terms[:1], np.array([1 / scale, -center / scale])
    for term in terms[1:]:
        result = np.convolve(result, inner)
        result[-1] += term
    return result


@builtin
def padecoef(delay: Value, order: Value = 1.0) -> BuiltinResult:
    """[num, den] = padecoef (T, n)

    The Pade approximation of order n to exp (-s*T), the transfer function of a delay.

    Example: [num, den] = padecoef (1, 2)
    """
    for name, value in (("T", delay), ("N", order)):
        is_valid = is_real_scalar(value)
        if not (is_valid and parse_real_arg(value, "padecoef") >= 0):
            raise OctaveError(f"padecoef: {name} must be a non-negative scalar")
    n = parse_integer_arg(np.floor(parse_real_arg(order, "padecoef") + 0.5).item(), "padecoef: N")
    if n > _MAX_PADE_ORDER:
        raise OctaveError(f"padecoef: N must be at most {_MAX_PADE_ORDER}")
    powers = range(n, -1, -1)
    weights = np.array([comb(n, k) * perm(2 * n - k, n - k) for k in powers], float)
    delay_powers = parse_real_arg(delay, "padecoef") ** np.array(powers)
    denominator = weights * delay_powers
    return denominator * (-1.0) ** np.array(powers), denominator


@builtin
def polyout(p: Value, variable: Value = "s", *, nout: int, interp: Interpreter) -> BuiltinResult:
    """polyout (p), polyout (p, variable), text = polyout (...)

    Print a polynomial as a sum of powers of s, or of another variable.

    Example: polyout ([1 -2 3], "x")
    """
    terms = _parse_coefficients(p, "polyout", "first argument must be a vector")
    if not is_char(variable):
        raise OctaveError("polyout: second argument must be a string")
    text = ""
    for power, term in zip(range(len(terms) - 1, -1, -1), terms):
        if text:
            text, term = (text + " - ", -term) if term.real < 0 else (text + " + ", term)
        digits = to_octave_string(interp.call("num2str", from_ndarray(term), 5.0))
        text += f"({digits})" if term.imag else digits
        text += f"*{to_octave_string(variable)}^{power}" if power else ""
    if nout:
        return text
    interp.stdout.write(text + "\n")
    return None
