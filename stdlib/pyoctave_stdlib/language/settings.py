"""Settings of the interpreter, each read and changed by a function of its name."""

import os

from pyoctave.runtime.settings import (
    SettingValidator,
    declare_setting,
    make_integer_validator,
    parse_string_setting,
)
from pyoctave.values.conversion import count_elements, to_condition, to_octave_string
from pyoctave.values.errors import OctaveError, warn
from pyoctave.values.predicates import is_numeric_or_logical, is_string
from pyoctave.values.types import Value


def _parse_switch(value: Value, name: str) -> bool:
    if not is_numeric_or_logical(value) or count_elements(value) != 1:
        raise OctaveError(f"{name}: argument must be a logical value")
    return to_condition(value)


def _parse_character(value: Value, name: str) -> str:
    if not is_string(value) or count_elements(value) > 1:
        raise OctaveError(f"{name}: argument must be a single character")
    return to_octave_string(value) or "\0"


def _make_double_integer_validator(minimum: int, maximum: int) -> SettingValidator:
    check = make_integer_validator(minimum, maximum)
    return lambda value, name: float(check(value, name))


def _declare_entry(name: str, default: Value, check: SettingValidator, meaning: str) -> None:
    declare_setting(
        name,
        lambda interp: interp.settings.get(name, default),
        lambda interp, value: interp.change_setting(name, value),
        check,
        meaning,
    )


_declare_entry(
    "max_recursion_depth",
    256.0,
    _make_double_integer_validator(0, 2**31 - 1),
    "How deeply calls may nest, up to `max_stack_depth`.",
)
_declare_entry(
    "max_stack_depth",
    1024.0,
    _make_double_integer_validator(10, 1024),
    "The most that `max_recursion_depth` can allow.",
)
_declare_entry(
    "silent_functions",
    False,
    _parse_switch,
    "Whether statements in functions print nothing even without a semicolon.",
)
_declare_entry(
    "string_fill_char",
    " ",
    _parse_character,
    "What pads the short rows of a char matrix in brackets.",
)
for _name, _prompt, _when in (
    ("PS1", "octave:\\#> ", "for a command"),
    ("PS2", "> ", "for the rest of a command"),
):
    _declare_entry(_name, _prompt, parse_string_setting, f"Octave's prompt {_when}.")


def _parse_debugger_switch(value: Value, name: str) -> bool:
    """Warn at a terminal, the only case in which Octave would enter its debugger."""
    is_enabled = _parse_switch(value, name)
    if is_enabled and os.isatty(0):
        message = f"{name}: pyoctave has no debugger, so this setting has no effect"
        warn(message, "pyoctave:unsupported")
    return is_enabled


for _name, _event in (
    ("debug_on_error", "an error"),
    ("debug_on_warning", "a warning"),
    ("debug_on_interrupt", "Ctrl-C"),
):
    _meaning = f"Whether Octave enters its debugger on {_event}. pyoctave has no debugger."
    _declare_entry(_name, False, _parse_debugger_switch, _meaning)

# Start-up files set these. They control parts of Octave that cannot change a script's results.
for _name, _default, _what in (
    ("beep_on_error", False, "rings the bell on an error"),
    ("crash_dumps_octave_core", True, "saves the variables when it crashes"),
    ("sighup_dumps_octave_core", True, "saves the variables on a hang-up signal"),
    ("sigquit_dumps_octave_core", True, "saves the variables on a quit signal"),
    ("sigterm_dumps_octave_core", True, "saves the variables on a terminate signal"),
    ("suppress_verbose_help_message", False, "leaves the footer out of `help`"),
    ("optimize_subsasgn_calls", True, "spares a copy in an overloaded `subsasgn`"),
):
    _meaning = f"Whether Octave {_what}. pyoctave only remembers the value."
    _declare_entry(_name, _default, _parse_switch, _meaning)

SAVE_DEFAULTS: dict[str, Value] = {
    "save_precision": 17.0,
    "save_default_options": "-text",
    "save_header_format_string": "# Created by pyoctave, %a %b %d %H:%M:%S %Y %Z",
}
for _name, _check, _meaning in (
    (
        "save_precision",
        _make_double_integer_validator(-1, 2**10),
        "The digits that `save` writes in text.",
    ),
    ("save_default_options", parse_string_setting, "The options that `save` starts from."),
    (
        "save_header_format_string",
        parse_string_setting,
        "The first line of saved text, as `strftime` takes it.",
    ),
):
    _declare_entry(_name, SAVE_DEFAULTS[_name], _check, _meaning)
