"""Conversion between Octave values and the plain data that a property holds.

Plain data is a string, a float, a tuple of floats, a list of strings, or an ndarray. A parser
takes a value and the property's name, and returns plain data or raises Octave's error.
"""

from collections.abc import Callable
from math import isfinite
from typing import Any, NamedTuple

lazy import numpy as np

from pyoctave.values.conversion import (
    count_elements,
    decode_octave_string,
    encode_octave_string,
    from_ndarray,
    get_char_rows,
    to_double_array,
    to_ndarray,
    to_octave_string,
)
from pyoctave.values.errors import OctaveError
from pyoctave.values.predicates import is_array, is_char, is_numeric_or_logical, is_string
from pyoctave.values.types import Cell, FunctionHandle, NDArray, Value, make_empty_matrix

PropertyParser = Callable[[Value, str], Any]
Color = tuple[float, ...]

COLORS: dict[str, Color] = {
    "blue": (0.0, 0.0, 1.0),
    "black": (0.0, 0.0, 0.0),
    "k": (0.0, 0.0, 0.0),
    "red": (1.0, 0.0, 0.0),
    "green": (0.0, 1.0, 0.0),
    "yellow": (1.0, 1.0, 0.0),
    "magenta": (1.0, 0.0, 1.0),
    "cyan": (0.0, 1.0, 1.0),
    "white": (1.0, 1.0, 1.0),
}


class OpaqueValue(NamedTuple):
    """An Octave value that is stored and returned unchanged, such as `userdata`."""

    value: Value


class PrivateState(dict[str, Any]):
    """An entry of `props` that is not a property, such as application data. No snapshot has it."""


def to_value(data: Any) -> Value:
    if isinstance(data, str):
        return encode_octave_string(data)
    if isinstance(data, float):
        return data
    if isinstance(data, OpaqueValue):
        return data.value
    if isinstance(data, list):
        return Cell.of(map(encode_octave_string, data), (len(data), min(len(data), 1)))
    if isinstance(data, tuple):
        return from_ndarray(np.array(data, float)) if data else make_empty_matrix()
    return from_ndarray(data.copy())


def find_named_color(name: str) -> Color | None:
    name = name.lower()
    if name[:1] == "#" and len(name) in (4, 7) and set(name[1:]) <= set("0123456789abcdef"):
        digits = name[1:] if len(name) == 7 else "".join(digit * 2 for digit in name[1:])
        return tuple(component / 255 for component in bytes.fromhex(digits))
    return next(
        (rgb for candidate, rgb in COLORS.items() if name and candidate.startswith(name)), None
    )


def _match_keyword(keyword: str, keywords: tuple[str, ...]) -> str | None:
    keyword = keyword.lower()
    if keyword in keywords:
        return keyword
    matches = [candidate for candidate in keywords if keyword and candidate.startswith(keyword)]
    return matches[0] if len(matches) == 1 else None


def make_choice_parser(*keywords: str) -> PropertyParser:
    def parse(value: Value, name: str) -> str:
        if not is_string(value):
            raise OctaveError(f'set: invalid value for radio property "{name}"')
        if keyword := _match_keyword(to_octave_string(value), keywords):
            return keyword
        note = f"{name} is one of: {' '.join(keywords)}"
        raise OctaveError(f"invalid value = {to_octave_string(value)}", note=note)

    return parse


_parse_on_off = make_choice_parser("on", "off")


def parse_switch(value: Value, name: str) -> str:
    if type(value) in (bool, float):
        return "on" if value else "off"
    return _parse_on_off(value, name)


def make_color_parser(*keywords: str) -> PropertyParser:
    def parse(value: Value, name: str) -> Color | str:
        message = f'invalid value for color property "{name}"'
        if is_string(value):
            keyword = to_octave_string(value)
            if parsed := find_named_color(keyword) or _match_keyword(keyword, keywords):
                return parsed
            note = "a colour is [red green blue] from 0 to 1, '#rrggbb', or one of r g b c m y k w"
            raise OctaveError(f"{message} (value = {keyword})", note=note)
        if not is_array(value) or count_elements(value) != 3:
            raise OctaveError(message)
        rgb = tuple(to_double_array(value).real.ravel().tolist())
        if not all(0 <= component <= 1 for component in rgb):
            note = "red, green and blue go from 0 to 1: divide by 255"
            raise OctaveError("invalid RGB color specification", note=note)
        return rgb

    return parse


def parse_number(value: Value, name: str) -> float:
    if type(value) is float:
        return value
    if not is_numeric_or_logical(value) or count_elements(value) != 1:
        raise OctaveError(f'set: invalid value for double property "{name}"')
    return to_double_array(value).real.item()


def parse_positive(value: Value, name: str) -> float:
    size = parse_number(value, name)
    if not size > 0:
        raise OctaveError(f'set: "{name}" must be greater than 0')
    if not isfinite(size):
        raise OctaveError(f'set: "{name}" must be finite')
    return size


_parse_alpha_mode = make_choice_parser("flat", "interp", "texturemap")


def parse_alpha(value: Value, name: str) -> float | str:
    return _parse_alpha_mode(value, name) if is_string(value) else parse_fraction(value, name)


def parse_fraction(value: Value, name: str) -> float:
    alpha = parse_number(value, name)
    if not 0 <= alpha <= 1:
        raise OctaveError(f'set: "{name}" must be between 0 and 1')
    return alpha


def _make_array_error(name: str) -> OctaveError:
    return OctaveError(f'invalid value for array property "{name}"')


def parse_matrix(value: Value, name: str) -> NDArray:
    if not is_array(value) or (is_char(value) and count_elements(value)):
        raise _make_array_error(name)
    return to_double_array(value).real.copy()


def parse_row(value: Value, name: str) -> NDArray:
    return parse_matrix(value, name).reshape((1, -1), order="F")


def parse_color_data(value: Value, name: str) -> NDArray:
    """Return color data in its original class, which determines how it is scaled."""
    if not is_numeric_or_logical(value):
        raise _make_array_error(name)
    return to_ndarray(value).real.copy()


def parse_color_table(value: Value, name: str) -> NDArray:
    table = parse_matrix(value, name)
    if table.ndim != 2 or table.shape[1] != 3 or not table.size:
        raise _make_array_error(name)
    return table


def make_vector_parser(*lengths: int) -> PropertyParser:
    def parse(value: Value, name: str) -> tuple[float, ...]:
        entries = tuple(parse_row(value, name)[0].tolist())
        if lengths and len(entries) not in lengths:
            raise _make_array_error(name)
        return entries

    return parse


def parse_point(value: Value, name: str) -> tuple[float, ...]:
    return (*make_vector_parser(2, 3)(value, name), 0.0)[:3]


def parse_ratios(value: Value, name: str) -> tuple[float, ...]:
    return tuple(
        parse_positive(component, name) for component in make_vector_parser(3)(value, name)
    )


def parse_limits(value: Value, name: str) -> tuple[float, ...]:
    low, high = make_vector_parser(2)(value, name)
    if low != low or high != high:
        raise OctaveError(f'set: "{name}" must not be nan')
    return low, high


def parse_string(value: Value, name: str) -> str:
    if not is_string(value) and count_elements(value):
        raise OctaveError(f'set: invalid string property value for "{name}"')
    return decode_octave_string(to_octave_string(value)) if count_elements(value) else ""


def parse_label_lines(value: Value, name: str) -> list[str]:
    """Return the strings of a cell array, the rows of a char matrix, or formatted numbers."""
    if isinstance(value, Cell):
        return [line for item in value.items() for line in parse_label_lines(item, name) or [""]]
    if is_char(value):
        return [decode_octave_string(line.rstrip("\0")) for line in get_char_rows(value)]
    if not is_array(value):
        raise OctaveError(f'set: invalid string property value for "{name}"')
    return [f"{entry:.5g}" for entry in parse_row(value, name)[0].tolist()]


def parse_label(value: Value, name: str) -> str | list[str]:
    parsed = parse_label_lines(value, name)
    return parsed if len(parsed) > 1 or isinstance(value, Cell) else "".join(parsed)


def parse_tick_labels(value: Value, name: str) -> list[str]:
    parsed = parse_label_lines(value, name)
    return (
        parsed[0].split("|") if parsed and is_string(value) else [text.strip() for text in parsed]
    )


def parse_callback(value: Value, name: str) -> OpaqueValue:
    """Accept code, a function handle, a cell array that starts with a handle, or an empty value."""
    if count_elements(value) and not is_string(value):
        function = next(iter(value.items())) if isinstance(value, Cell) else value
        if not isinstance(function, FunctionHandle):
            raise OctaveError(f'invalid value for callback property "{name}"')
    return OpaqueValue(value)


def parse_opaque(value: Value, name: str) -> OpaqueValue:
    return OpaqueValue(value)
