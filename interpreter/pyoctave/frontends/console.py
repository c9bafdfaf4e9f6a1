"""An interpreter on the process's standard streams, with error reporting."""

import os
import sys
from collections.abc import Callable
from contextlib import suppress
lazy import re
lazy from select import select
lazy from typing import TextIO

from pyoctave.graphics.screen import Screen
from pyoctave.runtime.diagnostics import format_error_report
from pyoctave.runtime.interpreter import Interpreter, Writer
from pyoctave.syntax.source import ParseError
from pyoctave.values.conversion import encode_octave_string
from pyoctave.values.errors import OctaveError

FAILURE_STATUS, INTERRUPT_STATUS = 1, 130

_MAX_TRACKED_LINE_LENGTH = 1000
_CONTROL_CODE = r"\x1b\[[\d;?]*[A-Za-z]"


def _open_byte_stream(descriptor: int) -> TextIO:
    """Octave's strings are bytes, so they pass through unchanged."""
    return open(descriptor, "w", 2**16, encoding="latin-1", newline="", closefd=False)


def _redirect_to_null(descriptor: int) -> None:
    os.dup2(os.open(os.devnull, os.O_RDWR), descriptor)


class _TerminalOutput:
    """Unbuffered output that records the text before the cursor in `Console.last_line`."""

    def __init__(self, console: Console, descriptor: int) -> None:
        self._console, self._stream = console, _open_byte_stream(descriptor)

    def write(self, string: str) -> None:
        line = (self._console.last_line + string)[-_MAX_TRACKED_LINE_LENGTH:].rpartition("\n")[2]
        self._console.last_line = re.sub(_CONTROL_CODE, "", line) if "\x1b" in line else line
        self._stream.write(string)
        self._stream.flush()

    def flush(self) -> None:
        self._stream.flush()

    def isatty(self) -> bool:
        return True


class Console:
    """`last_line` is the text before the terminal's cursor."""

    def __init__(self) -> None:
        for descriptor, stream in enumerate((sys.stdin, sys.stdout, sys.stderr)):
            if (
                stream is None
            ):  # it was closed, so the script's first file would reuse its descriptor
                _redirect_to_null(descriptor)
        self.last_line = ""
        self.input_line_count = 0
        self.on_terminal = os.isatty(0) and os.isatty(1)
        self._streams: dict[int, Writer] = {
            number: _TerminalOutput(self, number)
            if os.isatty(number)
            else _open_byte_stream(number)
            for number in (1, 2)
        }
        self.interp = Interpreter(self._streams[1], self._streams[2], self.read_line)
        self.screen = self.interp.get_state(Screen)
        self.interp.sleep = self.screen.wait

    def read_line(self, prompt: str) -> str | None:
        self._streams[1].write(prompt)
        self._streams[1].flush()
        if self.screen.has_windows and os.name == "posix" and os.isatty(0):
            self.screen.wait_until(lambda: bool(select([0], [], [], 0)[0]))
        line = sys.stdin.buffer.readline() if sys.stdin else b""
        self.input_line_count += 1
        if line and self.on_terminal:
            self.last_line = ""
        return line.decode("latin-1").rstrip("\r\n") if line else None

    def end_line(self) -> None:
        """Move the terminal's cursor to the start of a line."""
        if self.last_line:
            self._streams[1].write("\n")

    def flush(self) -> int:
        """Flush both streams and return an exit status. A failing one is redirected to null."""
        status = 0
        for descriptor, stream in self._streams.items():
            try:
                stream.flush()
            except OSError as error:
                _redirect_to_null(descriptor)
                if not isinstance(error, BrokenPipeError):
                    status = FAILURE_STATUS
                    self.print_error(f"error: could not write the output: {error.strerror}\n")
        return status

    def run_reporting_errors(
        self, action: Callable[..., object], *args: object, line_offset: int = 0
    ) -> int:
        """Call `action(*args)`, print any error, and return the exit status."""
        try:
            with self.interp.execution_context():
                action(*args)
        except OctaveError as error:
            if line_offset:
                _offset_error_line(error, line_offset)
            self.print_error(encode_octave_string(format_error_report(error)))
            if os.environ.get("PYOCTAVE_DEBUG") and (cause := error.__cause__):
                sys.excepthook(type(cause), cause, cause.__traceback__)
            return FAILURE_STATUS
        except KeyboardInterrupt:
            self.print_error("\ninterrupted\n")
            return INTERRUPT_STATUS
        return 0

    def print_error(self, message: str) -> None:
        with suppress(OSError, KeyboardInterrupt):
            self.flush()
            self.interp.write_error(message)


def _offset_error_line(error: OctaveError, lines: int) -> None:
    """Add `lines`, the number of input lines before the statement, to the error's line."""
    if error.stack:
        error.stack[-1] = error.stack[-1]._replace(line=error.stack[-1].line + lines)
    elif isinstance(error, ParseError):
        error.location = error.location._replace(line=error.location.line + lines)
