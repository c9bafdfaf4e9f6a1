"""Formatting of one floating-point number, in a format shared with those printed beside it."""

import struct
from math import copysign, floor, isfinite, log10

from pyoctave.values.display_options import DOUBLE_DIGITS, SINGLE_DIGITS, DisplayOptions
from pyoctave.values.rational import format_fraction


def is_missing(number: float) -> bool:
    """Return True if `number` is NA, the NaN that represents missing data."""
    return number != number and struct.pack(">d", abs(number)).startswith(b"\x7f\xf8\x40\xf4")


def count_integer_digits(magnitude: float) -> int:
    """Return the digit count before the decimal point, or minus the count of zeros after it."""
    return floor(log10(magnitude)) + 1 if magnitude and isfinite(magnitude) else 0


def _count_fixed_digits(digits: int, precision: int) -> tuple[int, int]:
    """Return the digit counts before and after the point for `precision` significant digits."""
    if digits > 0:
        return digits, precision - digits if precision > digits else precision
    return 1, precision - digits if digits else precision - 1


def _round_to_single(number: float) -> float:
    return struct.unpack("f", struct.pack("f", number))[0]


class FloatFormat:
    """The notation and field width that numbers printed together share.

    `max_digits` and `min_digits` are `count_integer_digits` of the largest and smallest magnitudes.
    `margin` is the width reserved for a sign: 0 for a real scalar, 1 for a matrix and 2 for a
    range.
    """

    def __init__(
        self,
        options: DisplayOptions,
        max_digits: int,
        min_digits: int,
        *,
        is_integer: bool,
        is_finite: bool,
        is_single: bool,
        margin: int,
        is_scaled: bool = False,
    ) -> None:
        self.options, self.is_single, self.notation = options, is_single, options.notation
        self.margin, self.is_scaled = margin, is_scaled and self.notation == "fixed"
        limit = SINGLE_DIGITS if is_single else DOUBLE_DIGITS
        self.precision = min(options.precision, limit)
        self.width, self.format_spec = 0, ""  # set if `%` can format finite nonzero numbers
        if self.notation == "fixed":
            self._choose_fixed_layout(max_digits, min_digits, is_integer, is_finite, limit)
        if self.notation != "fixed":
            if is_integer:
                max_digits = min_digits = max(max_digits, min_digits)
            if self.notation == "eng":  # its exponents are rounded down to a multiple of three
                max_digits, min_digits = (
                    (d - 1) // 3 * 3 + 1 if is_integer or d < 0 else d
                    for d in (max_digits, min_digits)
                )
            self._choose_other_layout(max_digits, min_digits, is_finite)

    def _choose_fixed_layout(
        self, max_digits: int, min_digits: int, is_integer: bool, is_finite: bool, limit: int
    ) -> None:
        min_width = 1 if is_finite else 3 + min(self.margin, 1)
        general = "G" if self.options.uppercase else "g"
        if self.is_scaled:
            self.width = max(self.precision + 2, min_width)
            self.format_spec = f".{self.precision - 1}{general if is_integer else 'f'}"
            return
        if is_integer:
            digits = self.width = max(
                max(max_digits, min_digits, 1) + min(self.margin, 1), min_width
            )
            self.format_spec = f".{digits}{general}"
        else:
            before, after = map(
                max,
                _count_fixed_digits(max_digits, self.precision),
                _count_fixed_digits(min_digits, self.precision),
            )
            if self.margin and self.precision == 1:
                after = max(after, 1)
            digits, self.format_spec = before + after, f".{after}f"
            self.width = max(digits + 1 + self.margin, min_width)
        if digits > min(limit, 1.5 * self.precision):
            self.notation = "e"

    def _choose_other_layout(self, max_digits: int, min_digits: int, is_finite: bool) -> None:
        precision, margin = self.precision, self.margin
        long_exponent = max(abs(max_digits), abs(min_digits)) > 100
        match self.notation:
            case "e":
                self.width = precision + 5 + long_exponent + margin
                self.format_spec = f".{precision - 1}{'E' if self.options.uppercase else 'e'}"
            case "g":
                self.width = precision + (6 if margin else 0)
                self.format_spec = f".{precision}{'G' if self.options.uppercase else 'g'}"
            case "eng":
                self.width = precision + 7 + long_exponent + margin if margin else precision + 6
                self.exponent_width = 3 if long_exponent or not margin else 2
            case "bank":
                self.width = max(max_digits, min_digits, 1 if margin == 1 else 0) + 3 + (margin > 0)
                self.format_spec = ".2f"
            case "rat":
                self.width = 9 if margin else 0
            case "hex":
                self.width = 8 if self.is_single else 16
            case "bit":
                self.width = 32 if self.is_single else 64

    def format_real(self, number: float, width: int) -> str:
        """Return `number`, right-aligned in a field of `width`."""
        if self.notation in ("hex", "bit"):
            return format_bit_pattern(
                struct.pack(">f" if self.is_single else ">d", number), self.options
            )
        if self.notation in ("free", "none"):
            return f"{number:g}"
        if number == 0:
            text = "0"
        elif is_missing(number):
            text = "NA"
        elif self.notation == "rat":
            width = self.options.rational_length or width
            text = format_fraction(number, width, _round_to_single if self.is_single else float)
        elif number != number:
            text = "NaN"
        elif not isfinite(number):
            text = "Inf" if number > 0 else "-Inf"
        else:
            text = (
                self._format_engineering(number, width)
                if self.notation == "eng"
                else format(number, self.format_spec)
            )
        return text.rjust(width)

    def _format_engineering(self, number: float, width: int) -> str:
        exponent = (count_integer_digits(abs(number)) - 1) // 3 * 3
        mantissa = number / 10.0**exponent if exponent > -324 else copysign(float("inf"), number)
        if self.is_single:
            mantissa = _round_to_single(mantissa)
        letter = "E" if self.options.uppercase else "e"
        text = f"{mantissa:.{self.precision - 1}f}".rjust(width - self.exponent_width - 2)
        return f"{text}{letter}{exponent:+0{self.exponent_width + 1}d}"

    def format_complex(self, number: complex) -> str:
        real, imaginary = number.real, number.imag
        if self.notation in ("free", "none"):
            return f"({real:g},{imaginary:g})"
        if self.notation in ("hex", "bit"):
            return f"{self.format_real(real, 0)}  {self.format_real(imaginary, 0)}i"
        text = self.format_real(real, self.width)
        if self.notation == "bank":
            return text
        sign = "-" if copysign(1, imaginary) < 0 else "+"
        return f"{text} {sign} {self.format_real(abs(imaginary), self.imaginary_width)}i"

    @property
    def imaginary_width(self) -> int:
        if self.notation in ("g", "rat", "hex", "bit"):
            return self.width
        return self.width - 1 - self.is_scaled


def format_bit_pattern(big_endian: bytes, options: DisplayOptions) -> str:
    """Return the bytes `big_endian` of a number in `format hex` or `format bit`."""
    if options.notation == "bit":
        bits = "".join(f"{byte:08b}" for byte in big_endian)
        return bits[::-1] if options.native_order else bits
    text = (big_endian[::-1] if options.native_order else big_endian).hex()
    return text.upper() if options.uppercase else text


def format_sign(number: float | complex, options: DisplayOptions) -> str:
    """Return the character for `number` in `format +`."""
    if number.real and number.imag:
        return "c"
    if number.imag:
        return "i"
    return options.signs[0 if number.real > 0 else 1 if number.real < 0 else 2]


def format_float_scalar(
    number: float | complex, options: DisplayOptions, is_single: bool = False
) -> str:
    """Return the text for the floating-point `number`, as it follows `x = `."""
    if options.notation == "+":
        return format_sign(number, options)
    if type(number) is complex:
        parts = (number.real, number.imag)
        min_digits, max_digits = sorted(count_integer_digits(abs(part)) for part in parts)
        if options.notation == "bank":
            min_digits = max_digits = count_integer_digits(abs(number.real))
        is_finite = all(map(isfinite, parts))
        is_integer = all(part.is_integer() or not isfinite(part) for part in parts)
        float_format = FloatFormat(
            options,
            max_digits,
            min_digits,
            is_integer=is_integer,
            is_finite=is_finite,
            is_single=is_single,
            margin=1,
        )
        if float_format.notation == "rat":
            float_format.width = 0
        return float_format.format_complex(number)
    real = number.real
    digits, is_finite = count_integer_digits(abs(real)), isfinite(real)
    is_integer = real.is_integer() or not is_finite
    float_format = FloatFormat(
        options,
        digits,
        digits,
        is_integer=is_integer,
        is_finite=is_finite,
        is_single=is_single,
        margin=0,
    )
    return float_format.format_real(
        real, float_format.width if is_finite or float_format.notation not in ("e", "eng") else 3
    )
