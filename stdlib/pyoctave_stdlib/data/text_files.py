"""Opening data files, and converting their lines to a matrix block by block."""

import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import IO

lazy import numpy as np

from pyoctave.values.conversion import decode_octave_string, encode_octave_string
from pyoctave.values.errors import OctaveError
from pyoctave.values.types import NDArray, check_element_count
from pyoctave_stdlib.io.file_table import explain_open_failure, resolve_input_path
from pyoctave_stdlib.io.streams import FileStream, TextBuffer
lazy from pyoctave.runtime.interpreter import Interpreter
lazy from pyoctave_stdlib.io.read_diagnostics import quote_text

_NUMERIC_CHARACTERS = b"0123456789+-.eE \t\nNaInf"


def open_input_file(
    interp: Interpreter, file_name: str, function_name: str, error_message: str
) -> IO[bytes]:
    """Open `file_name` for reading, searching the load path. Raise `error_message` on failure."""
    path = resolve_input_path(interp, file_name, function_name)
    try:
        return interp.open_file(path)
    except OSError as error:
        raise OctaveError(error_message, note=explain_open_failure(path, error)) from None


def make_text_stream(file_name: str, file: IO[bytes]) -> FileStream:
    """Return a stream over `file`. A byte order mark selects UTF-16, Excel's "Unicode text"."""
    is_utf16 = file.peek(2)[:2] in (b"\xff\xfe", b"\xfe\xff")  # type: ignore[attr-defined]
    return FileStream(file_name, "r", file, "utf-16" if is_utf16 else "")


@contextmanager
def open_text_stream(
    interp: Interpreter, file_name: str, function_name: str, error_message: str
) -> Iterator[FileStream]:
    """Like `open_input_file`, but yield a text stream and close it afterwards."""
    with open_input_file(interp, file_name, function_name, error_message) as file:
        yield make_text_stream(file_name, file)


@contextmanager
def open_output_file(
    interp: Interpreter,
    file_name: str,
    function_name: str,
    append: bool = False,
    error_message: str = "",
) -> Iterator[IO[bytes]]:
    """Yield `file_name` open for writing. An exception restores its previous contents."""
    path = interp.resolve_path(file_name)
    is_open = False
    try:
        with _open_for_append(interp, path) if append else interp.replace_file(path) as file:
            is_open = True
            yield file
    except OSError as error:
        if is_open:
            raise OctaveError(
                f"{function_name}: could not write to '{file_name}': {error.strerror}"
            ) from None
        message = error_message or f"{function_name}: {error.strerror}"
        raise OctaveError(message, note=explain_open_failure(path, error)) from None


@contextmanager
def _open_for_append(interp: Interpreter, path: str) -> Iterator[IO[bytes]]:
    size = os.path.getsize(path) if os.path.isfile(path) else None
    file = interp.open_file(path, "a")
    try:
        with file:
            yield file
    except BaseException:
        if size is not None:
            os.truncate(path, size)
        raise


def iterate_blocks(source: TextBuffer) -> Iterator[str]:
    """Yield the rest of `source` in blocks of complete lines, with line ends normalized to LF."""
    while source.offset < len(source.text) or source.fill():
        block, source.offset = source.text[source.offset :], len(source.text)
        yield block.replace("\r\n", "\n").replace("\r", "\n") if "\r" in block else block
    source.eof = True


def split_lines(block: str) -> list[str]:
    """Return the lines of `block`, ignoring a final LF."""
    return block.removesuffix("\n").split("\n")


def parse_numeric_block(
    block: str, lines: list[str], delimiter: str | None, skips_blank_lines: bool = False
) -> NDArray | None:
    """Return the `lines` of `block` as a matrix, or None unless rectangular and numeric."""
    allowed = _NUMERIC_CHARACTERS + (delimiter or "").encode("latin-1")
    if not block or block.isspace() or block.encode("latin-1").translate(None, allowed):
        return None
    try:
        table = np.loadtxt(lines, delimiter=delimiter, comments=None, ndmin=2)
    except ValueError, TypeError:
        return None
    return table if skips_blank_lines or len(table) == len(lines) else None


def pad_rows(rows: Sequence[Sequence[complex]], fill_value: complex) -> NDArray:
    """Return `rows` as a matrix, with `fill_value` after the end of each short row."""
    width = max(map(len, rows), default=0)
    check_element_count((len(rows), width))
    padded_rows = [[*row, *[fill_value] * (width - len(row))] for row in rows]
    return np.array(padded_rows).reshape(len(rows), width)


def stack_tables(tables: list[NDArray], fill_value: complex = 0.0) -> NDArray:
    """Concatenate `tables` vertically, padding with `fill_value`. Clears the list."""
    shape = sum(map(len, tables)), max((table.shape[1] for table in tables), default=0)
    check_element_count(shape)
    is_complex = any(table.dtype.kind == "c" for table in tables)
    matrix = np.empty(shape, complex if is_complex else float, order="F")
    end = len(matrix)
    while tables:
        table = tables.pop()
        rows = matrix[end - len(table) : end]
        rows[:, : table.shape[1]], rows[:, table.shape[1] :] = table, fill_value
        end -= len(table)
    return matrix


def format_line_report(file_name: str, line_number: int, text: str, cause: str) -> str:
    """Return a Python string that locates `text` in a file and states `cause`."""
    report = (
        f"'{decode_octave_string(file_name)}' line {line_number} has {quote_text(text.strip())}"
    )
    return f"{report}; {cause}" if cause else report


def make_misread_error(
    function_name: str, file_name: str, line_number: int, text: str, cause: str
) -> OctaveError:
    """Return the error for a line that would be read as wrong values."""
    return OctaveError(
        encode_octave_string(
            f"{function_name}: {format_line_report(file_name, line_number, text, cause)}"
        )
    )
