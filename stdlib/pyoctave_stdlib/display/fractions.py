"""Rational approximations: `rat` and `rats`."""

from copy import copy
from math import copysign, isfinite, isinf

lazy import numpy as np

from pyoctave.runtime.arguments import parse_integer_arg
from pyoctave.runtime.builtin import builtin
from pyoctave.values.conversion import (
    FLOAT_CLASSES,
    count_elements,
    from_ndarray,
    get_class_name,
    make_char_matrix,
    round_scalar,
    to_double_array,
    to_ndarray,
)
from pyoctave.values.display import format_value
from pyoctave.values.display_options import DisplayOptions
from pyoctave.values.errors import OctaveError
from pyoctave.values.predicates import is_complex, is_numeric, is_real_scalar
from pyoctave.values.types import BuiltinResult, NDArray, Value
lazy from pyoctave.runtime.interpreter import Interpreter


def _expand_continued_fraction(number: float, tolerance: float) -> tuple[list[float], float, float]:
    """Return the terms, numerator and denominator that give `number` within `tolerance`."""
    if not isfinite(number):
        return [number], *((copysign(1, number), 0.0) if isinf(number) else (number, 1.0))
    terms = [round_scalar(number)]
    numerator, denominator, last_numerator, last_denominator, rest = (
        terms[0],
        1.0,
        1.0,
        0.0,
        number - terms[0],
    )
    while (
        rest
        and isfinite(1 / rest)
        and abs(number - numerator / denominator) >= max(tolerance, 5e-324)
    ):
        terms.append(round_scalar(1 / rest))
        rest = 1 / rest - terms[-1]
        numerator, last_numerator = numerator * terms[-1] + last_numerator, numerator
        denominator, last_denominator = denominator * terms[-1] + last_denominator, denominator
    return terms, numerator * copysign(1, denominator), abs(denominator)


def _format_terms(terms: list[float]) -> str:
    if not isfinite(terms[0]):
        return {"inf": "Inf", "-inf": "-Inf"}.get(str(terms[0]), "NaN ")
    text = f"{terms[-1]:.0f}"
    if len(terms) == 1:
        return text + " " if terms[0] else "0"
    for term in reversed(terms[:-1]):
        text = f"{term:.0f} + 1/{text if text.isdigit() else f'({text})'}"
    return text


def _format_expansions(data: NDArray, tolerance: float) -> list[str]:
    texts = [
        _format_terms(_expand_continued_fraction(number, tolerance)[0])
        for number in data.ravel("F").tolist()
    ]
    width = max(map(len, texts), default=0)
    return [text.ljust(width) for text in texts]


def _approximate_fractions(data: NDArray, tolerance: float) -> tuple[NDArray, NDArray]:
    pairs = [_expand_continued_fraction(number, tolerance)[1:] for number in data.ravel().tolist()]
    numerators, denominators = np.array(pairs, data.dtype).reshape(-1, 2).T.copy()
    return numerators.reshape(data.shape), denominators.reshape(data.shape)


@builtin
def rat(x: Value, tol: Value | None = None, *, nout: int) -> BuiltinResult:
    """str = rat (x), [n, d] = rat (x), rat (x, tol)

    A fraction N / D that is within TOL of X, by default 1e-6 of its 1-norm. With one output,
    the continued fraction as text.

    Example: [n, d] = rat (pi)
    """
    if get_class_name(x) not in FLOAT_CLASSES:
        raise OctaveError("rat: X must be a single or double array")
    data = to_ndarray(x)
    if tol is None:
        tolerance = 1e-6 * float(np.abs(data[~np.isinf(data)]).sum())
    elif is_real_scalar(tol) and to_double_array(tol) >= 0:
        tolerance = to_double_array(tol).item()
    else:
        raise OctaveError("rat: TOL must be a numeric scalar >= 0")
    if not is_complex(x):
        return (
            _approximate_fractions(data, tolerance)
            if nout > 1
            else make_char_matrix(_format_expansions(data, tolerance))
        )
    if nout < 2:
        parts = zip(
            _format_expansions(data.real, tolerance),
            _format_expansions(data.imag, tolerance),
            strict=True,
        )
        return make_char_matrix([f"complex ({real}, {imaginary})" for real, imaginary in parts])
    (real, real_denominator), (imaginary, imaginary_denominator) = (
        _approximate_fractions(part, tolerance) for part in (data.real, data.imag)
    )
    denominators = [
        np.maximum(denominator, 1) for denominator in (real_denominator, imaginary_denominator)
    ]
    common = np.lcm(*(denominator.astype("int64") for denominator in denominators)).astype(
        real.dtype
    )
    numerator = np.empty(data.shape, data.dtype)
    numerator.real = np.where(real_denominator, real * (common / denominators[0]), data.real)
    numerator.imag = np.where(
        imaginary_denominator, imaginary * (common / denominators[1]), data.imag
    )
    return numerator, common


@builtin
def rats(x: Value, length: Value = 13.0, *, interp: Interpreter) -> BuiltinResult:
    """str = rats (x), rats (x, length)

    Numbers as fractions of at most LENGTH characters, by default 13. One that does not fit is `*`.

    Example: rats (0.75)
    """
    if not is_numeric(x):
        raise OctaveError("rats: X must be numeric")
    if not count_elements(x):
        return ""
    style = copy(interp.get_state(DisplayOptions))
    style.notation, style.rational_length = "rat", parse_integer_arg(length, "rats: LEN")
    if (data := to_ndarray(x)).ndim > 2:
        x = from_ndarray(data.reshape((len(data), -1), order="F"))
    return make_char_matrix(format_value(x, style).splitlines(), "\0")
