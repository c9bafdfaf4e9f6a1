"""The cells of a text table: which kind a field is, and its value in each number format."""

import re
from enum import IntFlag
from functools import cache, lru_cache

from pyoctave_stdlib.data import fields

# Each kind is one character, so that the kinds of a record form a string.
EMPTY = "e"
NUMBER = "n"
PLACEHOLDER = "p"  # text that stands for a value, and so is no column title: N/A, <5, 12%
TEXT = "t"
JOINED = "j"  # only numbers and delimiters: `5;2`, `5 2`
UNSPLIT = "u"  # text with a delimited number in it: `Ana;12`
PADDED = "d"  # text, then what looks like a column of numbers: `Ana   12`, `2024-01-05 12`

SPREADSHEET_ERROR = r"#(?:N/[AD]|NV|[A-Z/0]+[!?])"
_DIGITS = r"[-+]?(?:\d++(?:[.,]\d++)?|\.\d++)(?:[eE][-+]?\d++)?"
_OPERAND = rf"(?:{_DIGITS}|[-+]?Inf|NaN|NA)"
_JOINED = re.compile(rf"[ \t;|,]*+{_OPERAND}(?=.)(?:[ \t;|,]++{_OPERAND})*+[ \t;|,]*+")
_UNSPLIT = re.compile(rf"[\t;|,]{_DIGITS}(?:[\t;|,]|$)|^{_DIGITS}(?:[\t;|]|,(?! ))")
_PADDED = re.compile(r"(?:  | [-+]|\d[-/.:]\d\d?[-/.:]\d{1,4} |\d:\d\d )\d+$")
_PLACEHOLDER = re.compile(
    rf"{SPREADSHEET_ERROR}|#{{2,}}|[-?.*]+|\xe2\x80[\x93\x94]"
    r"|(?i:n[/.][ad]\.?|null|none|nil|missing|absent|unknown)"
)
_SYMBOLS = r"(?:[ $%<>=~*()]|\xc2[\xa0\xa3\xb0]|\xe2\x82\xac|[\x80\xa0\xa3\xb0])"
_DECORATED_NUMBER = re.compile(rf"-?{_SYMBOLS}*+-?\d[\d.,]*+{_SYMBOLS}*+")
# Digit group separators that cannot be delimiters or decimal marks: ' and the no-break spaces.
_NEUTRAL_SEPARATOR = r"'|\xc2?\xa0|\xe2\x80[\xaf\x89\x99]"
_FORTRAN_NUMBER = re.compile(r"[-+]?\d*\.\d+[dD][-+]\d+")


class NumberFormat(IntFlag):
    """A decimal mark. In a grouped format, the other mark separates thousands."""

    POINT = 1
    COMMA = 2
    GROUPED_POINT = 4
    GROUPED_COMMA = 8


ALL_FORMATS = 15
_MARKS = {
    NumberFormat.POINT: (".", ""),
    NumberFormat.COMMA: (",", ""),
    NumberFormat.GROUPED_POINT: (".", ","),
    NumberFormat.GROUPED_COMMA: (",", "."),
}


def get_marks(number_format: NumberFormat) -> tuple[str, str]:
    """Return the decimal mark and the thousands separator of `number_format`."""
    return _MARKS[number_format]


@cache
def _compile_grouped_number(decimal_mark: str, thousands_separator: str) -> re.Pattern[str]:
    separator = "|".join(filter(None, [_NEUTRAL_SEPARATOR, re.escape(thousands_separator)]))
    ip_address = r"(?:\d+\.){3}\d+$"
    return re.compile(
        rf"(?!{ip_address})[-+]?[1-9]\d{{0,2}}({separator})\d{{3}}(?:\1\d{{3}})*"
        rf"(?:{re.escape(decimal_mark)}\d+)?"
    )


def parse_cell(
    field: str, decimal_mark: str = ".", thousands_separator: str = ""
) -> complex | None:
    """Return the numeric value of the entire `field`, or None if it is empty or text."""
    if decimal_mark == "." and (value := fields.parse_simple_decimal(field)) is not None:
        return value
    if field.isalpha():  # Na is sodium and Nan is a name
        is_keyword = field.lower() == "inf" or field in ("NaN", "nan", "NAN", "NA")
        return fields.parse_number(field) if is_keyword else None
    field = field.replace(fields.MINUS_SIGN, "-")
    if not field or field[0] not in "0123456789+-.,IiNn":
        return None
    if match := _compile_grouped_number(decimal_mark, thousands_separator).fullmatch(field):
        field = field.replace(match[1], "")
    if decimal_mark == ",":
        if "." in field or field.endswith(","):
            return None
        field = field.replace(",", ".")
    if (number := fields.parse_number(field)) is None and _FORTRAN_NUMBER.fullmatch(field):
        return float(field.lower().replace("d", "e"))
    return number


def is_decorated_number(field: str) -> bool:
    """Return True if a text field is a number with symbols, such as 12% or $5."""
    return _DECORATED_NUMBER.fullmatch(field) is not None


@lru_cache(maxsize=4096)
def classify_cell(field: str, thousands_separator: str = "") -> tuple[str, int]:
    """Return the kind of `field`, and the bit mask of its compatible number formats."""
    if not field:
        return EMPTY, ALL_FORMATS
    if field[0] in "0123456789+-.,IiNn\xe2" and (
        formats := sum(
            number_format
            for number_format, (mark, separator) in _MARKS.items()
            if parse_cell(field, mark, thousands_separator or separator) is not None
        )
    ):
        return NUMBER, formats
    if _JOINED.fullmatch(field.replace(fields.MINUS_SIGN, "-")):
        return JOINED, ALL_FORMATS
    if _UNSPLIT.search(field):
        return UNSPLIT, ALL_FORMATS
    if _PLACEHOLDER.fullmatch(field) or (is_decorated_number(field) and field.count(".") < 2):
        return PLACEHOLDER, ALL_FORMATS
    return PADDED if _PADDED.search(field) else TEXT, ALL_FORMATS
