"""`%d` and `%.3f` for entire columns, digit by digit in integer arithmetic."""

from collections.abc import Sequence

lazy import numpy as np

from pyoctave.values.types import EPSILON, NDArray
from pyoctave_stdlib.io.printf_specifiers import Conversion

_MAX_DECIMAL_COUNT = 12
_MAX_WIDTH = 40
_MAX_SCALED_VALUE = 1e15  # below 2^53, so that every integer is exact
_UNUSED = 0  # fills the columns that a short number does not use


def format_columns(conversions: Sequence[Conversion], suffix: str, records: NDArray) -> str | None:
    """Return the text for finite `records`, or None if they or `conversions` are unsupported."""
    if not all(map(_is_fixed_point, conversions)) or "\0" in suffix:
        return None
    character_columns: list[NDArray | int] = []
    for conversion, column in zip(conversions, records.T, strict=True):
        decimals = _count_decimals(conversion)
        digits = _scale_to_integers(np.abs(column), decimals)
        if digits is None:
            return None
        is_negative = np.signbit(column) if conversion.letter == "f" else column < 0
        character_columns += conversion.prefix.encode("latin-1")
        character_columns += reversed(
            _format_digits(digits, is_negative, decimals, int(conversion.width or 0))
        )
    character_columns += suffix.encode("latin-1")
    buffer = np.empty((len(character_columns), len(records)), "uint8")
    for line, characters in zip(buffer, character_columns, strict=True):
        line[:] = characters
    return buffer.T.tobytes().translate(None, bytes([_UNUSED])).decode("latin-1")


def _count_decimals(conversion: Conversion) -> int:
    if conversion.letter != "f":
        return 0
    return 6 if conversion.precision is None else int(conversion.precision or 0)


def _is_fixed_point(conversion: Conversion) -> bool:
    is_simple = conversion.letter in "diuf" and not conversion.flags
    is_short = (
        _count_decimals(conversion) <= _MAX_DECIMAL_COUNT
        and int(conversion.width or 0) <= _MAX_WIDTH
    )
    return is_simple and is_short and "\0" not in conversion.prefix


def _scale_to_integers(magnitudes: NDArray, decimals: int) -> NDArray | None:
    """Return `magnitudes` times 10^`decimals`, correctly rounded, or None if too large."""
    scaled = magnitudes * 10.0**decimals
    largest = scaled.max()
    if not largest < _MAX_SCALED_VALUE:
        return None
    rounded = np.rint(scaled)
    # Near a tie, rounding error in the product could change the result, so use Python's formatting.
    near_ties = np.flatnonzero(0.5 - np.abs(scaled - rounded) <= scaled * EPSILON)
    rounded[near_ties] = [
        float(f"{size:.{decimals}f}".replace(".", "")) for size in magnitudes[near_ties].tolist()
    ]
    return rounded.astype("uint32" if largest < 4e9 else "uint64")


def _format_digits(
    digits: NDArray, is_negative: NDArray, decimals: int, width: int
) -> list[NDArray | int]:
    """Return the character codes of each output column, from right to left."""
    character_columns: list[NDArray | int] = []
    for digit_index in range(decimals + 1):
        if digit_index and digit_index == decimals:
            character_columns.append(ord("."))
        digits, last = _split_last_digit(digits)
        character_columns.append(last)
    needs_sign = is_negative
    while digits.any() or needs_sign.any() or len(character_columns) < width:
        has_digit = digits > 0
        gets_sign = needs_sign & ~has_digit
        needs_sign = needs_sign & has_digit
        digits, last = _split_last_digit(digits)
        padding = np.uint8(ord(" ") if len(character_columns) < width else _UNUSED)
        is_padding = ~(has_digit | gets_sign)
        codes: NDArray = last * has_digit
        codes += np.uint8(ord("-")) * gets_sign
        codes += padding * is_padding
        character_columns.append(codes)
    return character_columns


def _split_last_digit(digits: NDArray) -> tuple[NDArray, NDArray]:
    rest = digits // 10
    return rest, (digits - rest * 10).astype("uint8") + ord("0")
