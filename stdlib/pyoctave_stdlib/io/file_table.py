"""A session's table of open streams, and the diagnostics that explain a later error."""

import os
from collections.abc import Callable
from itertools import count
from typing import Any
lazy from difflib import get_close_matches

from pyoctave.values.conversion import (
    count_elements,
    decode_octave_string,
    encode_octave_string,
    to_numeric_array,
    to_octave_string,
)
from pyoctave.values.errors import OctaveError, warn
from pyoctave.values.predicates import is_array, is_char
from pyoctave.values.types import Value
from pyoctave_stdlib.io.streams import FileStream, StandardInput, StandardOutput, Stream
lazy from pyoctave.runtime.interpreter import Interpreter

FIRST_FILE_ID = 3


class FileTable:
    """The open streams by file id. Get it with `interp.get_state (FileTable)`."""

    def __init__(self, interp: Interpreter) -> None:
        self.interp = interp
        # The keys are floats. Any value may be looked up, so that hot callers need no type check.
        self.by_id: dict[Any, Stream] = {
            0.0: StandardInput(interp),
            1.0: StandardOutput("stdout", interp),
            2.0: StandardOutput("stderr", interp),
        }
        self.open_failure_note = ""
        # Describes the last read that stopped on a mismatch, or returns "" once it is stale.
        self.describe_mismatch: Callable[[], str] | None = None
        interp.file_watchers.append(self._flush_before_opening)

    def get(self, fid: Value, function_name: str) -> Stream:
        """Return the open stream for `fid`, or raise an error."""
        return self.by_id.get(fid) or self.by_id[self.resolve_id(fid, function_name)]

    def resolve_id(self, fid: Value, function_name: str) -> float:
        """Return the id of the open stream that `fid`, a number or a file name, refers to."""
        number = self._parse_id(fid)
        if number not in self.by_id:
            note = self.open_failure_note if number == -1 else "no open file has this id"
            raise OctaveError(f"{function_name}: invalid stream number = {number:.0f}", note=note)
        return number

    def _parse_id(self, fid: Value) -> float:
        if is_char(fid):
            return next(
                (key for key, file in self.list_files() if file.name == to_octave_string(fid)), -1.0
            )
        if is_array(fid) and count_elements(fid):
            number = fid if type(fid) is float else float(to_numeric_array(fid).real.flat[0])
            if number.is_integer():
                return number
        raise OctaveError("file id must be a file object, std::string, or integer value")

    def list_files(self) -> list[tuple[float, FileStream]]:
        return sorted(
            (key, file) for key, file in self.by_id.items() if isinstance(file, FileStream)
        )

    def add(self, file: FileStream) -> float:
        """Register `file` under the lowest free id, and return that id."""
        fid = float(next(number for number in count(FIRST_FILE_ID) if number not in self.by_id))
        self.by_id[fid] = file
        return fid

    def close_files(self, ids: list[float]) -> None:
        """Close all of `ids`, and then raise the first error, if any."""
        errors = []
        for fid in ids:
            file = self.by_id.pop(fid)
            assert isinstance(file, FileStream)
            try:
                file.close()
            except OctaveError as error:
                errors.append(error)
        if errors:
            raise errors[0]

    def close(self) -> None:
        self.close_files([fid for fid, _ in self.list_files()])

    def _flush_before_opening(self, path: str, mode: str) -> None:
        """Flush streams that write to `path`, so that it can be loaded without `fclose`."""
        for _, file in self.list_files():
            if file.is_writable and getattr(file.file, "name", None) == path:
                file.flush("")

    def explain(self, error: OctaveError) -> str:
        """Return a note for `error` about the last read that stopped on a mismatch, or ""."""
        if (
            self.describe_mismatch is None
            or error.is_interpreter_error
            or "parse" in error.identifier
        ):
            return ""
        note = self.describe_mismatch()
        if (
            self.interp.get_frame() is None
        ):  # the script has ended; the note does not apply to the next
            self.describe_mismatch = None
        if note and error.note and error.identifier == "Octave:undefined-function":
            return f"{error.note}; also, {note}"
        return note


def resolve_input_path(interp: Interpreter, name: str, function_name: str) -> str:
    """Return the path of `name` in the current directory or, if absent, on the load path."""
    path = interp.resolve_path(name)
    if os.path.exists(path) or name.startswith(("/", "./", "../", "~")):
        return path
    for directory in interp.functions.path:
        candidate = os.path.join(directory, decode_octave_string(name, "surrogateescape"))
        if os.path.isfile(candidate):
            message = (
                f"{function_name}: '{encode_octave_string(candidate)}' found by searching load path"
            )
            warn(message, "Octave:data-file-in-path")
            return candidate
    return path


def explain_open_failure(path: str, error: OSError | None = None) -> str:
    """Return a note on why `path` could not be opened, suggesting a similar file name."""
    directory, name = os.path.split(path)
    if error is not None and not isinstance(error, FileNotFoundError):
        return f"'{name}' in the directory {directory} could not be opened: {error.strerror}"
    try:
        names = os.listdir(directory)
    except OSError:
        return f"'{name}' was looked for in the directory {directory}, which does not exist"

    by_lower_case = {other.lower(): other for other in names if other != name}
    close_matches = get_close_matches(name.lower(), by_lower_case, 1, 0.82)
    hint = f"; did you mean '{by_lower_case[close_matches[0]]}'?" if close_matches else ""
    return f"there is no file '{name}' in the directory {directory}{hint}"
