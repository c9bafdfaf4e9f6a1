"""Parsing the numbers in the fields of a data file."""

import re

from pyoctave_stdlib.io.scanf_format import FLOAT, parse_float

MINUS_SIGN = "\xe2\x88\x92"  # U+2212, as word processors write it
_REAL = re.compile(FLOAT, re.ASCII)
_COMPLEX = re.compile(rf"({FLOAT})(?:([ij])|((?=[-+])(?:{FLOAT}))[ij])", re.ASCII)


def parse_simple_decimal(field: str) -> float | None:
    """Fast path: return the value of a `field` of digits, "." and "-", and otherwise None."""
    if field and not field.strip("0123456789.-"):
        try:
            return float(field)
        except ValueError:
            pass
    return None


def parse_number(field: str) -> complex | None:
    """Return the real or complex value of the entire `field`, or None if it is not a number."""
    if (value := parse_simple_decimal(field)) is not None:
        return value
    if _REAL.fullmatch(field):
        return parse_float(field)
    if not (match := _COMPLEX.fullmatch(field)):
        return None
    first_part, is_imaginary, imaginary_part = match.groups()
    if is_imaginary:
        return complex(0, parse_float(first_part))
    return complex(parse_float(first_part), parse_float(imaginary_part))


def split_leading_number(text: str) -> tuple[float | None, str]:
    """Return the real number at the start of `text`, or None, and the text after it."""
    if (value := parse_simple_decimal(text)) is not None:
        return value, ""
    match = _REAL.match(text)
    return (parse_float(match[0]), text[match.end() :]) if match else (None, text)
