"""The errors and warnings that scripts see."""

import sys
from collections.abc import Callable, Sequence
from contextvars import ContextVar
from typing import NamedTuple

UNSUPPORTED = "pyoctave:unsupported"
INTERNAL = "pyoctave:internal-error"


class Location(NamedTuple):
    """One frame of the call stack. `file` is empty for code that is not from a file."""

    function: str
    file: str
    line: int
    column: int
    source_line: str
    statement: tuple[int, ...] = ()  # the line and column at which the statement starts


class OctaveError(Exception):
    """An error that `try` can catch. `note` explains the likely cause to a beginner."""

    def __init__(self, message: str, identifier: str = "", note: str = "") -> None:
        super().__init__(message)
        self.message = message
        self.identifier = identifier
        self.note = note
        self.indexed_name = ""  # the variable name, if one of its subscripts is invalid
        self.stack: list[Location] = []
        self.has_traceback = True  # False if the message ended in a newline

    @property
    def position(self) -> Location | None:
        """The location that raised the error, or None if that was not in Octave code."""
        return self.stack[0] if self.stack else None

    @property
    def is_interpreter_error(self) -> bool:
        """True if the cause is an unsupported feature or an internal error, not the script."""
        return self.identifier in (UNSUPPORTED, INTERNAL)


class IndexTypeError(OctaveError):
    """A value's type does not support an index operation."""


class DimensionMismatchError(OctaveError):
    """The operands of a concatenation have incompatible dimensions."""


class EndOfInputError(OctaveError):
    """A prompt was reached after the end of standard input."""


class MissingResultError(OctaveError):
    """A function returned no value where one is needed."""


class UsageError(OctaveError):
    """A call matches none of the forms of the builtin `function_name`."""

    def __init__(self, function_name: str, usage: str) -> None:
        message = f"Invalid call to {function_name}.  Correct usage is:\n\n -- {usage}"
        super().__init__(message, "Octave:invalid-fun-call")
        self.function_name, self.usage = function_name, usage


def make_unsupported_error(feature: str) -> OctaveError:
    """Return the error for a `feature` that Octave has and pyoctave lacks."""
    return OctaveError(f"pyoctave does not have this: {feature}", UNSUPPORTED)


def make_out_of_memory_error() -> OctaveError:
    message = "out of memory or dimension too large for Octave's index type"
    return OctaveError(message, "Octave:bad-alloc")


def format_dimensions(shape: Sequence[int]) -> str:
    return "x".join(map(str, shape))


def make_nonconformant_error(
    label: str, left: Sequence[int], right: Sequence[int], note: str = ""
) -> OctaveError:
    sizes = f"op1 is {format_dimensions(left)}, op2 is {format_dimensions(right)}"
    message = f"{label}: nonconformant arguments ({sizes})"
    return OctaveError(message, "Octave:nonconformant-args", note)


def _print_warning(message: str, identifier: str) -> None:
    print(f"warning: {message}", file=sys.stderr)


warning_sink: ContextVar[Callable[[str, str], None]] = ContextVar("sink", default=_print_warning)


def warn(message: str, identifier: str = "") -> None:
    """Issue a warning through the current interpreter."""
    warning_sink.get()(message, identifier)
