"""Keeping a record of a session."""

from typing import IO

from pyoctave.runtime.arguments import parse_string_arg
from pyoctave.runtime.builtin import builtin
from pyoctave.values.errors import OctaveError
from pyoctave.values.types import Value
lazy from pyoctave.runtime.interpreter import Interpreter, Writer


class Diary:
    """While active, replaces the interpreter's `stdout` and copies the output to `file`."""

    def __init__(self, interp: Interpreter) -> None:
        self.name = "diary"
        self.file: IO[bytes] | None = None
        self._interp = interp
        self._screen: Writer = interp.stdout
        interp.write_transcript = self._copy

    def start(self) -> None:
        self.close()
        try:
            self.file = self._interp.open_file(self._interp.resolve_path(self.name), "a")
        except OSError as error:
            message = f"diary: can't open file {self.name} for writing: {error.strerror}"
            raise OctaveError(message) from None
        if self._interp.stdout is not self:
            self._screen, self._interp.stdout = self._interp.stdout, self

    def write(self, string: str, /) -> None:
        self._screen.write(string)
        self._copy(string)

    def _copy(self, string: str) -> None:
        if self.file and self._interp.stdout is self:  # not while `evalc` takes the output
            self.file.write(string.encode("latin-1"))

    def isatty(self) -> bool:
        return getattr(self._screen, "isatty", bool)()

    def flush(self) -> None:
        self._screen.flush()
        if self.file:
            self.file.flush()

    def close(self) -> None:
        file, self.file = self.file, None
        if self._interp.stdout is self:
            self._interp.stdout = self._screen
        if file:
            file.close()


@builtin
def diary(word: Value | None = None, *, interp: Interpreter, nout: int) -> tuple[bool, str] | None:
    """diary on, diary off, diary file, [is_on, file] = diary ()

    Add all that is typed and printed to a file, by default "diary". With no argument,
    switch on or off.

    Example: diary off
    """
    log = interp.get_state(Diary)
    if word is None and nout:
        return log.file is not None, log.name
    word = ("off" if log.file else "on") if word is None else parse_string_arg(word, "diary: FILE")
    if word == "off":
        log.close()
    else:
        log.name = log.name if word == "on" else word
        log.start()
    return None
