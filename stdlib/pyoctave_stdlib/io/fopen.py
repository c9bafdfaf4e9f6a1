"""Opening and closing files."""

import os
from contextlib import suppress
from typing import IO
lazy from gzip import GzipFile
lazy from tempfile import gettempdir

lazy import numpy as np

from pyoctave.runtime.arguments import parse_string_arg
from pyoctave.runtime.builtin import builtin
from pyoctave.values.conversion import (
    count_elements,
    encode_octave_string,
    from_ndarray,
    to_numeric_array,
    to_octave_string,
)
from pyoctave.values.errors import OctaveError
from pyoctave.values.predicates import is_char, is_numeric
from pyoctave.values.types import CHAR, BuiltinResult, Value, make_empty_matrix
from pyoctave_stdlib.io.file_table import (
    FIRST_FILE_ID,
    FileTable,
    explain_open_failure,
    resolve_input_path,
)
from pyoctave_stdlib.io.streams import FileStream
lazy from pyoctave.runtime.interpreter import Interpreter

_BYTE_ORDERS = dict.fromkeys(("native", "n", "ieee-le", "l"), "<") | {"ieee-be": ">", "b": ">"}
_ARCHITECTURES = {"<": "ieee-le", ">": "ieee-be"}


def parse_byte_order_arg(architecture: Value, function_name: str) -> str:
    """Return NumPy's byte order character for the name `architecture`."""
    name = parse_string_arg(architecture, f"{function_name}: architecture type")
    if name not in _BYTE_ORDERS:
        raise OctaveError("invalid architecture type specified")
    return _BYTE_ORDERS[name]


def _parse_encoding_arg(encoding: Value) -> str:
    name = parse_string_arg(encoding, "fopen: ENCODING").lower()
    if name in ("utf-8", "system"):
        return ""
    try:
        "".encode(name)
    except LookupError, ValueError:
        raise OctaveError(f"fopen: conversion from codepage '{name}' not supported") from None
    return name


def _parse_mode_arg(mode: Value) -> str:
    """Return `mode` normalized: a letter, an optional "+", then "b" unless it is a text mode."""
    letters = parse_string_arg(mode, "fopen: file mode").replace("W", "w").replace("A", "a")
    letters = letters.replace("R", "r").replace("z", "", 1)
    if letters[:1] not in ("r", "w", "a") or letters[1:] not in (
        *("", "b", "t", "+"),
        *("+b", "+t", "b+", "t+"),
    ):
        raise OctaveError("invalid mode specified")
    return letters[0] + "+" * ("+" in letters) + "b" * ("t" not in letters)


@builtin
def fopen(
    name: Value,
    mode: Value | None = None,
    architecture: Value = "native",
    encoding: Value = "utf-8",
    *,
    interp: Interpreter,
    nout: int,
) -> BuiltinResult:
    """[fid, msg] = fopen (name, mode, arch, encoding), fopen ("all"), [name, mode] = fopen (fid)

    Open a file to read ("r", the default), write ("w") or append ("a"); add "+" to both read and
    write, or "z" for gzip. If that fails, FID is -1 and MSG says why.

    Example: [fid, msg] = fopen ("no such file.txt", "r")
    """
    streams = interp.get_state(FileTable)
    if mode is None and not is_char(name):
        return _describe_stream(streams, name)
    name = parse_string_arg(name, "fopen: filename")
    if mode is None and name == "all" and nout < 2:
        ids = [fid for fid, _ in streams.list_files()]
        return from_ndarray(np.array(ids)) if ids else make_empty_matrix()
    normalized_mode = "rb" if mode is None else _parse_mode_arg(mode)
    byte_order, codec = parse_byte_order_arg(architecture, "fopen"), _parse_encoding_arg(encoding)
    path = (
        resolve_input_path(interp, name, "fopen")
        if normalized_mode[0] == "r"
        else interp.resolve_path(name)
    )
    try:
        if not name:
            raise FileNotFoundError(2, os.strerror(2))
        opened = interp.open_file(path, normalized_mode)
    except OSError as error:
        streams.open_failure_note = "fopen failed and gave -1: " + explain_open_failure(path, error)
        # Opening a directory is a `PermissionError` on Windows.
        return -1.0, "invalid stream object" if name and os.path.isdir(path) else error.strerror
    file = FileStream(name, normalized_mode, opened, codec)
    file.byte_order = byte_order
    if mode is not None and "z" in to_octave_string(mode):
        _enable_gzip(file, opened)
    elif normalized_mode.startswith("a+") and opened.seekable():
        opened.seek(0)
    elif file.is_writable and path.endswith(".m"):
        file.on_close = lambda: interp.functions.refresh(rescan=True)
    return streams.add(file), ""


def _enable_gzip(file: FileStream, opened: IO[bytes]) -> None:
    file.file = GzipFile("", file.mode[0], fileobj=opened)  # type: ignore[assignment]
    file.on_close = opened.close


def _describe_stream(streams: FileTable, fid: Value) -> tuple[str, ...]:
    if not is_numeric(fid) or count_elements(fid) != 1:
        raise OctaveError("file id must be a file object or integer value")
    stream = streams.by_id.get(to_numeric_array(fid).item())
    if stream is None:
        return ("",) * 4
    return stream.name, stream.mode, _ARCHITECTURES[stream.byte_order], stream.encoding or "utf-8"


@builtin
def fclose(fid: Value, *, interp: Interpreter) -> float:
    """status = fclose (fid), fclose ("all")

    Close a file. If what was written cannot be stored, as on a full disk, that is an error.

    Example: fclose ("all");
    """
    streams = interp.get_state(FileTable)
    if is_char(fid) and to_octave_string(fid) == "all":
        streams.close()
        return 0.0
    number = streams.resolve_id(fid, "fclose")
    if number < FIRST_FILE_ID:
        raise OctaveError(f"fclose: invalid stream number = {number:.0f}")
    streams.close_files([number])
    return 0.0


@builtin
def freport(*, interp: Interpreter) -> None:
    """freport ()

    List the open files.

    Example: freport ()
    """
    rows = "".join(
        f"  {fid:4.0f}     {file.mode:<3}  {_ARCHITECTURES[file.byte_order]:<9}  {file.name}\n"
        for fid, file in sorted(interp.get_state(FileTable).by_id.items())
    )
    interp.stdout.write("\n  number  mode  arch       name\n  ------  ----  ----       ----\n")
    interp.stdout.write(rows + "\n")


@builtin
def is_valid_file_id(fid: Value, *, interp: Interpreter) -> bool:
    """tf = is_valid_file_id (fid)

    Whether FID is the id of an open file.

    Example: is_valid_file_id (stdout)
    """
    is_number = is_numeric(fid) and count_elements(fid) == 1
    return is_number and to_numeric_array(fid).item() in interp.get_state(FileTable).by_id


@builtin
def mkstemp(
    template: Value, delete: Value = False, *, interp: Interpreter
) -> tuple[float, str, str]:
    """[fid, name, msg] = mkstemp (template), mkstemp (template, delete)

    Make and open a new file, named by replacing the XXXXXX that ends the template. If DELETE is
    true, the file is removed when the session ends.

    Example: [fid, name] = mkstemp ("draft-XXXXXX", true); fclose (fid);
    """
    stem = parse_string_arg(template, "mkstemp: TEMPLATE argument")
    if not stem.endswith("XXXXXX"):
        return -1.0, "", "Invalid argument"
    name = stem[:-6] + os.urandom(3).hex()
    path = interp.resolve_path(name)
    try:
        opened = interp.open_file(path, "x+", permissions=0o600)
    except OSError as error:
        return -1.0, "", error.strerror or str(error)
    if to_numeric_array(delete).any():
        interp.get_state(_TemporaryFiles).files[path] = opened
    return interp.get_state(FileTable).add(FileStream(name, "w+b", opened)), name, ""


@builtin
def tmpfile(*, interp: Interpreter) -> BuiltinResult:
    """[fid, msg] = tmpfile ()

    Open a new scratch file to read and write. It is removed when the session ends.

    Example: fid = tmpfile (); fputs (fid, "draft"); fclose (fid);
    """
    template = encode_octave_string(os.path.join(gettempdir(), "oct-XXXXXX"))
    fid, _, message = mkstemp(template, True, interp=interp)
    return fid, message


class _TemporaryFiles:
    def __init__(self, interp: Interpreter) -> None:
        self.files: dict[str, IO[bytes]] = {}

    def close(self) -> None:
        for path, file in self.files.items():
            file.close()  # Windows cannot remove an open file
            with suppress(FileNotFoundError):
                os.remove(path)


@builtin
def fileread(name: Value, *options: Value, interp: Interpreter) -> BuiltinResult:
    """str = fileread (name), fileread (name, "encoding", encoding)

    The whole of a text file, as one string.

    Example: csvwrite ("pair.csv", [1, 2]); text = fileread ("pair.csv")
    """
    name = parse_string_arg(name, "fileread: FILENAME argument")
    encoding = ""
    for number in range(0, len(options), 2):
        option = parse_string_arg(options[number], "fileread: parameter name")
        if number + 1 == len(options):
            raise OctaveError(f'fileread: parameter "{option}" missing value')
        if option.lower() != "encoding":
            raise OctaveError(f'fileread: Unknown option "{option}"')
        encoding = _parse_encoding_arg(options[number + 1])
    path = resolve_input_path(interp, name, "fopen")
    try:
        opened = interp.open_file(path)
    except OSError as error:
        note = explain_open_failure(path, error)
        raise OctaveError("fileread: cannot open file", note=note) from None
    with opened:
        file = FileStream(name, "r", opened, encoding)
        while file.fill():
            pass
    return file.text or from_ndarray(np.empty((1, 0), CHAR))
