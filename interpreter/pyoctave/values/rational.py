"""Rational approximation of numbers, for `format rat` and `rats`."""

from collections.abc import Callable, Iterator
from math import copysign, isinf

from pyoctave.values.conversion import round_scalar

_INT_MAX = 2**31 - 1
_MAX_SCALAR_TEXT_LENGTH = 10


def _generate_convergents(
    number: float, round_to_class: Callable[[float], float]
) -> Iterator[tuple[float, float]]:
    """Yield the continued-fraction convergents of the finite `number`, with denominators > 0."""
    numerator, denominator, previous_numerator, previous_denominator = (
        round_scalar(number),
        1.0,
        1.0,
        0.0,
    )
    remainder = number - numerator
    yield numerator, denominator
    while remainder and abs(1 / remainder) <= _INT_MAX:
        term = round_scalar(reciprocal := round_to_class(1 / remainder))
        remainder = reciprocal - term
        numerator, previous_numerator = (
            round_to_class(round_to_class(numerator * term) + previous_numerator),
            numerator,
        )
        denominator, previous_denominator = (
            round_to_class(round_to_class(denominator * term) + previous_denominator),
            denominator,
        )
        if max(abs(numerator), abs(denominator)) >= _INT_MAX:
            return
        yield numerator * copysign(1, denominator), abs(denominator)


def format_fraction(number: float, width: int, round_to_class: Callable[[float], float]) -> str:
    """Return the closest fraction that fits in `width`, or `*`. A `width` of 0 means a scalar.

    `round_to_class` rounds each intermediate result to the precision of the class of `number`.
    """
    if number != number:
        return "0/0"
    if isinf(number):
        return "1/0" if number > 0 else "-1/0"
    best = "*"
    for numerator, denominator in _generate_convergents(number, round_to_class):
        text = f"{numerator:.0f}/{denominator:.0f}"
        if (
            len(text) - (numerator < 0) >= width
            if width
            else len(text) > _MAX_SCALAR_TEXT_LENGTH and denominator != 1
        ):
            break
        best = text.removesuffix("/1") if numerator else "*"
    return best
