"""`format`, and the other settings of how values are shown."""

from copy import copy

lazy import numpy as np

from pyoctave.runtime.builtin import builtin
from pyoctave.runtime.settings import (
    SettingValidator,
    declare_setting,
    make_integer_validator,
    parse_string_setting,
    to_optional_number,
)
from pyoctave.values.conversion import count_elements, to_numeric_array, to_octave_string
from pyoctave.values.display_options import DOUBLE_DIGITS, DisplayOptions
from pyoctave.values.errors import OctaveError, warn
from pyoctave.values.predicates import is_char, is_numeric
from pyoctave.values.types import BuiltinResult, Value
lazy from pyoctave.runtime.interpreter import Interpreter

_PRECISIONS = {"short": 5, "long": DOUBLE_DIGITS}
_VARIANTS = ("e", "g", "eng")
_NOTATIONS = ("hex", "native-hex", "bit", "native-bit", "+", "rat", "bank", "free", "none")
_LAYOUTS = {
    "compact": ("compact", True),
    "loose": ("compact", False),
    "uppercase": ("uppercase", True),
    "lowercase": ("uppercase", False),
}


def _apply_format(words: list[str], style: DisplayOptions) -> None:
    """Remove the first option from `words`, and apply it to `style`."""
    word = words.pop(0).lower()
    length = next((name for name in _PRECISIONS if word.startswith(name)), "")
    if word == "default":
        words[:0] = ["short", "loose", "lowercase"]
    elif word in _LAYOUTS:
        setattr(style, *_LAYOUTS[word])
    elif length and word.removeprefix(length) in ("", *_VARIANTS):
        if word == length and words and words[0] in _VARIANTS:
            word += words.pop(0)
        style.name, style.precision = word, _PRECISIONS[length]
        style.notation = word.removeprefix(length) or "fixed"
    elif word in _NOTATIONS:
        style.name, style.notation = word, word.removeprefix("native-")
        style.native_order = word != style.notation
        if word == "+":
            style.signs = words.pop(0) if words and len(words[0]) == 3 else "+- "
            style.name += style.signs
    else:
        raise OctaveError(f"format: unrecognized format state '{word}'")


@builtin
def format_(*options: Value, interp: Interpreter, nout: int) -> tuple[str, str, str] | None:
    """format, format option ..., [format, spacing, case] = format ()

    Choose how numbers are shown: short (5 digits) or long (16), either of them followed by e, g
    or eng; or bank, rat, hex, bit, +, free or none. The options compact and loose set the blank
    lines, uppercase and lowercase the letters in numbers. With no option, go back to the defaults.

    Example: format long; pi, format
    """
    style = interp.get_state(DisplayOptions)
    spacing = "compact" if style.compact else "loose"
    before = (style.name, spacing, "uppercase" if style.uppercase else "lowercase")
    if not all(map(is_char, options)):
        raise OctaveError("format: all arguments must be strings")
    words = [to_octave_string(option) for option in options] or ([] if nout else ["default"])
    chosen = copy(style)  # a bad option changes nothing
    while words:
        _apply_format(words, chosen)
    vars(style).update(vars(chosen))
    return before if nout else None


class _Pager:
    """Scripts set and restore these. Output is never paged: the terminal scrolls."""

    def __init__(self, _interp: Interpreter) -> None:
        self.is_on = self.is_immediate = False
        self.program, self.flags = "less", ""


def _parse_switch(value: Value, name: str) -> bool:
    number = to_optional_number(value)
    if number is None or number != number:
        raise OctaveError(f"{name}: argument must be a logical value")
    if number not in (0, 1):
        warn("value not equal to 1 or 0 converted to logical 1", "Octave:logical-conversion")
    return number != 0


def _declare_field(
    name: str, owner: type, field: str, check: SettingValidator, meaning: str
) -> None:
    declare_setting(
        name,
        lambda interp: getattr(interp.get_state(owner), field),
        lambda interp, value: setattr(interp.get_state(owner), field, value),
        check,
        f"Query or set {meaning}.",
    )


for _setting in (
    (
        "output_precision", DisplayOptions, "precision", make_integer_validator(0, DOUBLE_DIGITS),
        "the digits that are shown",
    ),
    (
        "fixed_point_format", DisplayOptions, "fixed_point", _parse_switch,
        "whether a matrix is shown with a common scale factor",
    ),
    (
        "print_empty_dimensions", DisplayOptions, "empty_dimensions", _parse_switch,
        "whether an empty array is shown with its size",
    ),
    (
        "split_long_rows", DisplayOptions, "split_rows", _parse_switch,
        "whether a wide matrix is shown a few columns at a time",
    ),
    (
        "struct_levels_to_print", DisplayOptions, "struct_levels",
        make_integer_validator(-1, 2**31 - 1), "how many levels of nested structs are shown",
    ),
    (
        "print_struct_array_contents", DisplayOptions, "struct_array_contents", _parse_switch,
        "whether a struct array is shown with its values",
    ),
    (
        "page_screen_output", _Pager, "is_on", _parse_switch,
        "the paging flag. Output is never paged",
    ),
    (
        "page_output_immediately", _Pager, "is_immediate", _parse_switch,
        "the flag for unbuffered paging. Output is never paged",
    ),
    (
        "PAGER", _Pager, "program", parse_string_setting,
        "the name of the pager. Output is never paged",
    ),
    (
        "PAGER_FLAGS", _Pager, "flags", parse_string_setting,
        "the options of the pager. Output is never paged",
    ),
):  # fmt: skip
    _declare_field(*_setting)


@builtin
def more(state: Value | None = None, *, interp: Interpreter) -> None:
    """more on, more off, more

    Set or toggle the flag of `page_screen_output`. Output is never paged.

    Example: more off
    """
    pager = interp.get_state(_Pager)
    if state is not None and (not is_char(state) or to_octave_string(state) not in ("on", "off")):
        raise OctaveError('more: argument must be "on" or "off"')
    pager.is_on = not pager.is_on if state is None else to_octave_string(state) == "on"


@builtin
def terminal_size(size: Value | None = None, *, interp: Interpreter) -> BuiltinResult:
    """size = terminal_size (), old = terminal_size ([rows, columns])

    Query or set the size of the terminal. Wide matrices are split to fit its columns.

    Example: terminal_size ()
    """
    style = interp.get_state(DisplayOptions)
    old = np.array([style.height, style.width], float)
    if size is not None:
        if not is_numeric(size) or count_elements(size) != 2:
            raise OctaveError("terminal_size: argument must be a 2-element array")
        new = np.round(to_numeric_array(size).real.ravel())
        if not ((new > 0) & np.isfinite(new)).all():
            raise OctaveError("terminal_size: rows and columns must be positive integers")
        style.height, style.width = map(int, new)
    return old
