"""Numbers written in other bases, and their bytes in hexadecimal."""

from functools import reduce
from math import isfinite, log, nan

lazy import numpy as np

from pyoctave.runtime.arguments import parse_integer_arg, parse_real_arg, parse_string_arg
from pyoctave.runtime.builtin import builtin
from pyoctave.values.conversion import (
    DTYPES,
    count_elements,
    from_ndarray,
    get_char_rows,
    get_class_name,
    get_shape,
    get_type_name,
    make_char_matrix,
    make_type_error,
    to_ndarray,
    to_octave_string,
)
from pyoctave.values.errors import OctaveError
from pyoctave.values.predicates import (
    is_array,
    is_cellstr,
    is_char,
    is_complex,
    is_numeric_or_logical,
)
from pyoctave.values.quote_kind import set_quote_kind
from pyoctave.values.types import CHAR, BuiltinResult, Cell, DoubleQuoted, Value
from pyoctave_stdlib.strings.text import WHITESPACE, to_byte_array
lazy from pyoctave.runtime.interpreter import Interpreter

_DIGITS = "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ"
_FORMATS = {_DIGITS[:2]: "b", _DIGITS[:8]: "o", _DIGITS[:10]: "d", _DIGITS[:16]: "X"}
# Up to this many numbers are converted faster one by one than as an array.
_MAX_SCALAR_LOOP_COUNT = 16


def _parse_base_arg(name: str, base: Value) -> str:
    """Return the digits of a base that is given by its size or by the digits themselves."""
    if is_char(base):
        symbols = to_octave_string(base)
        if len(set(symbols)) != len(symbols):
            raise OctaveError(f"{name}: symbols representing digits must be unique")
        if not set(symbols).isdisjoint(WHITESPACE):
            raise OctaveError(f"{name}: whitespace characters are not valid symbols")
        if len(symbols) > 1:
            return symbols
    elif count_elements(base) == 1:
        size = parse_real_arg(base, f"{name}: BASE")
        if 2 <= size <= len(_DIGITS) and size.is_integer():
            return _DIGITS[: int(size)]
    elif name == "base2dec":
        raise OctaveError("base2dec: cannot convert from several bases at once")
    kind = "an integer " if name == "dec2base" else ""
    raise OctaveError(f"{name}: BASE must be {kind}between 2 and 36, or a string of symbols")


def _parse_finite_numbers(interp: Interpreter, value: Value) -> list[float]:
    if isinstance(value, Cell):
        value = interp.call("cell2mat", value)
    if not is_numeric_or_logical(value) or is_complex(value):
        raise OctaveError("dec2base: input must be real numbers")
    numbers = [value] if type(value) is float else to_ndarray(value).ravel("F").tolist()
    if not all(map(isfinite, numbers)):
        raise OctaveError("dec2base: input must be finite")
    return numbers


def _format_integer(number: int, symbols: str) -> str:
    if symbols in _FORMATS:
        return format(number, _FORMATS[symbols])
    digits = []
    while number:
        number, digit = divmod(number, len(symbols))
        digits.append(symbols[digit])
    return "".join(reversed(digits)) or symbols[0]


def _format_integers(integers: list[int], symbols: str, width: int) -> list[str]:
    """Return `integers` in a common width of at least `width`, negative ones as complements."""
    width = max(width, len(_format_integer(max(map(abs, integers), default=0), symbols)))
    modulus = len(symbols) ** width
    if len(integers) > _MAX_SCALAR_LOOP_COUNT and modulus < 2**63:
        powers = len(symbols) ** np.arange(width - 1, -1, -1)
        digits = np.array(integers).reshape(-1, 1) % modulus // powers % len(symbols)
        return get_char_rows(from_ndarray(to_byte_array(symbols).view(CHAR)[digits]))
    return [
        _format_integer(number % modulus, symbols).rjust(width, symbols[0]) for number in integers
    ]


# Beyond this, the powers of a base that the conversion needs take long to work out.
MAX_DIGITS = 4000


def _parse_digit_count(value: Value, argument_label: str) -> int:
    count = (
        parse_integer_arg(value, argument_label)
        if is_array(value) and count_elements(value) == 1
        else -1
    )
    if count < 0:
        raise OctaveError(f"{argument_label} must be a non-negative integer")
    if count > MAX_DIGITS:
        raise OctaveError(f"{argument_label} must be at most {MAX_DIGITS}")
    return count


def _stack_rows(rows: list[str]) -> Value:
    return rows[0] if len(rows) == 1 else make_char_matrix(rows)


@builtin
def dec2base(
    d: Value, base: Value, length: Value = 0.0, decimals: Value = 0.0, *, interp: Interpreter
) -> BuiltinResult:
    """s = dec2base (d, base), dec2base (d, base, len), dec2base (d, base, len, decimals)

    Write numbers in a base, one in each row, with at least LEN digits before the point. BASE may
    be a string of the digits to use.

    Example: dec2base (100, 3)
    """
    numbers, symbols = _parse_finite_numbers(interp, d), _parse_base_arg("dec2base", base)
    decimal_count = _parse_digit_count(decimals, "dec2base: DECIMALS")
    scale = len(symbols) ** decimal_count
    ratios = (number.as_integer_ratio() for number in numbers)
    scaled = (
        abs(numerator) * scale // denominator * (-1 if numerator < 0 else 1)
        for numerator, denominator in ratios
    )
    integers = list(scaled if decimal_count else map(int, numbers))
    width = max(_parse_digit_count(length, "dec2base: LEN"), 1) + decimal_count
    if (lowest := min(integers, default=0)) < 0:
        # Rounding the logarithm is how Octave makes room for a sign.
        width = max(width, round(log(-lowest, len(symbols))) + 1)
    rows = _format_integers(integers, symbols, width)
    return _stack_rows(
        [f"{row[:-decimal_count]}.{row[-decimal_count:]}" for row in rows]
        if decimal_count
        else rows
    )


def _format_twos_complement(
    interp: Interpreter, d: Value, bits_per_digit: int, length: Value
) -> Value:
    """Like `dec2base`, with negative numbers filling a word of 8, 16, 32 or 64 bits."""
    integers = list(map(int, _parse_finite_numbers(interp, d)))
    width = _parse_digit_count(length, "dec2base: LEN")
    if min(integers, default=0) < 0:
        needed = max((~number if number < 0 else number).bit_length() for number in integers) + 1
        word = next((bits for bits in (8, 16, 32, 64) if bits >= needed), 0)
        width = max(width, word // bits_per_digit)
    return _stack_rows(_format_integers(integers, _DIGITS[: 2**bits_per_digit], width))


@builtin
def dec2bin(d: Value, length: Value = 0.0, *, interp: Interpreter) -> BuiltinResult:
    """s = dec2bin (d), dec2bin (d, len)

    Write whole numbers in binary, with at least LEN digits. Negative ones are in two's complement.

    Example: dec2bin (10, 8)
    """
    if type(d) is type(length) is float and 0 <= d < 2**64 and 0 <= length <= MAX_DIGITS:
        return f"{int(d):b}".zfill(int(length))
    return _format_twos_complement(interp, d, 1, length)


@builtin
def dec2hex(d: Value, length: Value = 0.0, *, interp: Interpreter) -> BuiltinResult:
    """s = dec2hex (d), dec2hex (d, len)

    Write whole numbers in hexadecimal, with at least LEN digits.

    Example: dec2hex (255)
    """
    if type(d) is type(length) is float and 0 <= d < 2**64 and length == 0:
        return DoubleQuoted(f"{int(d):X}")
    return set_quote_kind(_format_twos_complement(interp, d, 4, length), True)


def _parse_digits(text: str, symbols: str) -> float:
    digits = text.replace(" ", "").replace("\0", "")
    if not digits or digits.strip(symbols):
        return nan
    if len(digits) <= 64 and _DIGITS.startswith(symbols):
        return float(int(digits, len(symbols)))
    return reduce(lambda total, digit: total * len(symbols) + symbols.index(digit), digits, 0.0)


@builtin
def base2dec(s: Value, base: Value) -> BuiltinResult:
    """d = base2dec (s, base)

    Read numbers written in a base, one from each row or cell. A bad digit gives NaN.

    Example: base2dec ('10201', 3)
    """
    if not is_char(s) and not is_cellstr(s):
        raise OctaveError("base2dec: STR must be a string or cellstring")
    symbols = _parse_base_arg("base2dec", base)
    rows = list(map(to_octave_string, s.items())) if isinstance(s, Cell) else get_char_rows(s)
    numbers = [_parse_digits(row if is_char(base) else row.upper(), symbols) for row in rows]
    return numbers[0] if len(numbers) == 1 else np.array(numbers).reshape(-1, 1)


@builtin
def bin2dec(s: Value) -> BuiltinResult:
    """d = bin2dec (s)

    Read binary numbers, one from each row or cell.

    Example: bin2dec ('1010')
    """
    return base2dec(s, 2.0)


@builtin
def hex2dec(s: Value) -> BuiltinResult:
    """d = hex2dec (s)

    Read hexadecimal numbers, one from each row or cell.

    Example: hex2dec ('ff')
    """
    return base2dec(s, 16.0)


@builtin
def hex2num(s: Value, kind: Value = "double") -> BuiltinResult:
    """x = hex2num (s), hex2num (s, class)

    The number whose bytes are given in hexadecimal. Missing digits at the end are zeros.

    Example: hex2num ('400921fb54442d18')
    """
    name = parse_string_arg(kind, "hex2num: CLASS")
    if not is_char(s) and not is_cellstr(s):
        detail = f"wrong type argument '{get_type_name(s)}'"
        raise OctaveError(f"octave_base_value::cellstr_value(): {detail}")
    if name not in DTYPES or name == "logical":
        raise OctaveError(f"hex2num: unrecognized CLASS '{name}'")
    dtype = np.dtype(DTYPES[name])
    rows = (
        list(map(to_octave_string, s.items()))
        if isinstance(s, Cell)
        else [row.rstrip() for row in get_char_rows(s)]
    )
    width = 2 * dtype.itemsize
    if any(len(row) > width for row in rows):
        raise OctaveError(f"hex2num: S must be no more than {width} characters")
    digits = "".join(row.ljust(width, "0") for row in rows)
    if rest := digits.lstrip("0123456789abcdefABCDEF"):
        raise OctaveError(f"hex2num: invalid character '{rest[0]}' found in string S")
    data = np.frombuffer(bytes.fromhex(digits), dtype.newbyteorder(">")).astype(dtype)
    return from_ndarray(data.reshape(s.shape if isinstance(s, Cell) else (-1, 1), order="F"))


@builtin
def num2hex(x: Value, form: Value | None = None) -> BuiltinResult:
    """s = num2hex (x), num2hex (x, "cell")

    The bytes of each number in hexadecimal, as the rows of a char matrix or as cells.

    Example: num2hex (1)
    """
    if form is not None and (option := parse_string_arg(form, "num2hex: option")) != "cell":
        raise OctaveError(f"num2hex: unrecognized option '{option}'")
    if is_complex(x):
        raise OctaveError("num2hex: N must be real")
    if not is_array(x) or get_class_name(x) == "logical":
        raise make_type_error("num2hex", x)
    data = to_ndarray(x)
    rows = data.astype(data.dtype.newbyteorder(">")).tobytes("F").hex(" ", data.itemsize).split()
    return make_char_matrix(rows) if form is None else Cell.of(rows, get_shape(x))
