"""Converts and formats errors, and keeps the warning states."""

import os

from pyoctave.syntax.source import ParseError
from pyoctave.values.conversion import decode_octave_string, encode_octave_string
from pyoctave.values.errors import INTERNAL, Location, OctaveError, make_out_of_memory_error

_MAX_REPORTED_FRAME_COUNT = 8
_MAX_EXCERPT_LENGTH = 160


def as_octave_error(error: Exception) -> OctaveError:
    if isinstance(error, OctaveError):
        return error
    if isinstance(error, MemoryError):
        return make_out_of_memory_error()
    if isinstance(error, RecursionError):
        return OctaveError("max_recursion_depth exceeded")
    if isinstance(error, OSError):
        return OctaveError(
            encode_octave_string(f"{error.filename or 'input or output'}: {error.strerror}")
        )
    internal_error = OctaveError(
        f"internal error in pyoctave: {type(error).__name__}: {error}", INTERNAL
    )
    internal_error.note = "this is a fault in pyoctave, not in your script"
    internal_error.__cause__ = error
    return internal_error


def _format_location(location: Location) -> str:
    file = location.file
    if file.startswith(os.getcwd() + os.sep):
        file = os.path.relpath(file)
    return f"{file or 'input'}:{location.line}:{location.column}"


def _format_excerpt(location: Location) -> list[str]:
    line, column = location.source_line, location.column
    start = max(0, column - _MAX_EXCERPT_LENGTH // 2) if len(line) > _MAX_EXCERPT_LENGTH else 0
    excerpt = line[start : start + _MAX_EXCERPT_LENGTH].replace("\t", " ")
    caret_line = " " * (column - start + 3) + "^"
    return [f"  at {_format_location(location)}", f"    {excerpt}", caret_line]


def format_error_report(error: OctaveError) -> str:
    """Return Python text for stderr: the message, the source line, the callers and the note."""
    locations = error.stack if error.has_traceback else []
    if isinstance(error, ParseError):
        lines, locations = [f"parse error: {error.reason}"], [error.location, *locations]
    else:
        lines = [f"error: {decode_octave_string(error.message)}"]
    if locations:
        lines += _format_excerpt(locations[0])
    lines += [
        f"  called from {_format_location(location)}"
        for location in locations[1:_MAX_REPORTED_FRAME_COUNT]
    ]
    if len(locations) > _MAX_REPORTED_FRAME_COUNT:
        lines.append(f"  and {len(locations) - _MAX_REPORTED_FRAME_COUNT} more calls")
    if error.note:
        lines.append(f"note: {error.note}")
    return "\n".join(lines) + "\n"


class Warnings:
    """The state ("on", "off" or "error") of each warning identifier, and the last warning."""

    def __init__(self) -> None:
        self.states = {"all": "on"} | dict.fromkeys(_DISABLED_BY_DEFAULT, "off")
        self.modes = {"backtrace": "on", "debug": "off", "quiet": "off", "verbose": "off"}
        self.last_warning = ("", "")  # message, identifier

    def get_state(self, identifier: str) -> str:
        return self.states.get(identifier) or self.modes.get(identifier) or self.states["all"]

    def set_state(self, identifier: str, state: str) -> None:
        if identifier in self.modes:
            self.modes[identifier] = "off" if state == "off" else "on"
        elif identifier == "all":
            if state == "error":
                raise OctaveError('warning: cannot specify "all" warning ID with state "error"')
            self.states = {"all": state}
        elif state == self.states["all"]:
            self.states.pop(identifier, None)
        else:
            self.states[identifier] = state


_DISABLED_BY_DEFAULT = (
    "Octave:array-as-logical",
    "Octave:array-to-scalar",
    "Octave:array-to-vector",
    "Octave:imag-to-real",
    "Octave:language-extension",
    "Octave:missing-semicolon",
    "Octave:neg-dim-as-zero",
    "Octave:separator-insert",
    "Octave:single-quote-string",
    "Octave:str-to-num",
    "Octave:mixed-string-concat",
    "Octave:variable-switch-label",
)
