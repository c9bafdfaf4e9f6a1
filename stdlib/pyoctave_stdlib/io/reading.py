"""Reading lines from an open file, and its position and state."""

import os
from math import inf, isfinite

from pyoctave.runtime.arguments import parse_real_arg
from pyoctave.runtime.builtin import builtin, declare
from pyoctave.values.conversion import to_octave_string
from pyoctave.values.errors import OctaveError
from pyoctave.values.predicates import is_char
from pyoctave.values.types import BuiltinResult, Value
from pyoctave_stdlib.io.file_table import FileTable
lazy from pyoctave.runtime.interpreter import Interpreter

_MAX_FAST_LINE_LENGTH = 1024
# The values of SEEK_SET, SEEK_CUR and SEEK_END, and their string equivalents.
_ORIGINS = {-1.0: os.SEEK_SET, 0.0: os.SEEK_CUR, 1.0: os.SEEK_END}
_ORIGIN_NAMES = {"bof": os.SEEK_SET, "cof": os.SEEK_CUR, "eof": os.SEEK_END}


def _read_next_line(
    interp: Interpreter, fid: Value, length: Value | None, function_name: str
) -> tuple[Value, float]:
    stream = interp.get_state(FileTable).get(fid, function_name)
    max_length = None
    if length is not None:
        number = parse_real_arg(length, f"{function_name}: LEN")
        if not 0 <= number < 2**31:
            raise OctaveError(f"{function_name}: invalid maximum length specified")
        max_length = int(number)
    line = stream.read_line(max_length) if stream.check_readable(function_name) else None
    if line is None:
        stream.error = stream.error or f"{function_name}: at end of file"
        return -1.0, 0.0
    if function_name == "fgetl":
        line = line.rstrip("\r\n")
    stream.last_line = line
    return line, float(len(line))


@builtin
def fgetl(
    fid: Value, length: Value | None = None, *, interp: Interpreter, nout: int
) -> BuiltinResult:
    """[line, len] = fgetl (fid), fgetl (fid, most)

    The next line of a file without its line end, or -1 if none is left.

    Example: fid = tmpfile (); fputs (fid, "one\\ntwo\\n"); frewind (fid); line = fgetl (fid)
    """
    stream = interp.get_state(FileTable).by_id.get(fid)
    if stream and length is None and nout < 2:
        # Fast path: an LF-terminated line that is not the last in the window.
        text, start = stream.text, stream.offset
        end = text.find("\n", start, start + _MAX_FAST_LINE_LENGTH)
        if 0 <= end < len(text) - 1 and "\r" not in (line := text[start:end]):
            stream.offset, stream.eof, stream.error, stream.last_line = end + 1, False, "", line
            return line
    return _read_next_line(interp, fid, length, "fgetl")


@builtin
def fgets(fid: Value, length: Value | None = None, *, interp: Interpreter) -> BuiltinResult:
    """[line, len] = fgets (fid), fgets (fid, most)

    The next line of a file with its line end, or -1 if none is left.

    Example: fid = tmpfile (); fputs (fid, "one\\ntwo\\n"); frewind (fid); line = fgets (fid)
    """
    return _read_next_line(interp, fid, length, "fgets")


@builtin
def fskipl(fid: Value, count: Value = 1.0, *, interp: Interpreter) -> float:
    """skipped = fskipl (fid), fskipl (fid, count)

    Skip lines of a file, such as a header. With a COUNT of Inf, count the lines that are left.

    Example: fid = tmpfile (); fputs (fid, "x y\\n1 2\\n"); frewind (fid); fskipl (fid)
    """
    stream = interp.get_state(FileTable).get(fid, "fskipl")
    requested_count = parse_real_arg(count, "fskipl: COUNT")
    if not requested_count >= 0:
        raise OctaveError("fskipl: invalid number of lines specified")
    if not stream.check_readable("fskipl"):
        return -1.0
    skipped = 0.0
    while skipped < (requested_count or inf):
        line = stream.read_line()
        stream.eof = line is None or line[-1] not in "\r\n"
        if stream.eof:
            break
        skipped += 1
    return skipped


@builtin
def feof(fid: Value, *, interp: Interpreter) -> float:
    """status = feof (fid)

    1 once reading has met the end of the file, and otherwise 0.

    Example: fid = tmpfile (); fgetl (fid); feof (fid)
    """
    streams = interp.get_state(FileTable)
    stream = streams.by_id.get(fid) or streams.get(fid, "feof")
    return 1.0 if stream.eof is not False and stream.is_at_end() else 0.0


@builtin
def ferror(fid: Value, option: Value = "", *, interp: Interpreter) -> BuiltinResult:
    """[msg, number] = ferror (fid), ferror (fid, "clear")

    Why the last operation on a file failed, and -1; or "" and 0 if it did not.

    Example: msg = ferror (stdout)
    """
    stream = interp.get_state(FileTable).get(fid, "ferror")
    message = stream.error
    if is_char(option) and to_octave_string(option) == "clear":
        stream.error = ""
    return message, -1.0 if message else 0.0


@builtin
def fclear(fid: Value, *, interp: Interpreter) -> None:
    """fclear (fid)

    Reset the end-of-file state of a file. `ferror (fid, "clear")` resets its error message.

    Example: fclear (stdout)
    """
    stream = interp.get_state(FileTable).get(fid, "fclear")
    stream.eof, stream.is_exhausted = False, False


@builtin
def ftell(fid: Value, *, interp: Interpreter) -> int:
    """position = ftell (fid)

    How many bytes of a file lie before the next one to be read or written.

    Example: fid = tmpfile (); fputs (fid, "abc"); ftell (fid)
    """
    stream = interp.get_state(FileTable).get(fid, "ftell")
    stream.error = ""
    return stream.tell()


@builtin
def fseek(fid: Value, offset: Value, origin: Value = -1.0, *, interp: Interpreter) -> float:
    """status = fseek (fid, offset), fseek (fid, offset, origin)

    Move to OFFSET bytes from the start ("bof" or SEEK_SET), the present place ("cof" or SEEK_CUR)
    or the end ("eof" or SEEK_END). The status is -1 if that is outside the file.

    Example: fid = tmpfile (); fputs (fid, "abc"); fseek (fid, -1, "eof"); fgetl (fid)
    """
    stream = interp.get_state(FileTable).get(fid, "fseek")
    distance = parse_real_arg(offset, "fseek: OFFSET")
    if is_char(origin):
        start = _ORIGIN_NAMES.get(to_octave_string(origin))
    else:
        start = _ORIGINS.get(parse_real_arg(origin, "fseek: ORIGIN"))
    if start is None:
        raise OctaveError("fseek: invalid value for origin")
    if isfinite(distance) and stream.seek(round(distance), start):
        return 0.0
    stream.error = "fseek: failed to seek to requested position"
    return -1.0


@builtin
def frewind(fid: Value, *, interp: Interpreter, nout: int) -> float | None:
    """frewind (fid), status = frewind (fid)

    Go back to the start of a file.

    Example: fid = tmpfile (); fputs (fid, "abc"); frewind (fid); fgetl (fid)
    """
    has_moved = interp.get_state(FileTable).get(fid, "frewind").seek(0, os.SEEK_SET)
    return (0.0 if has_moved else -1.0) if nout else None


def _declare_origin(name: str, number: float, description: str) -> None:
    doc = f"origin = {name}\n\nFor `fseek`: count from {description}.\n\nExample: origin = {name}"
    declare(name, lambda: number, doc)


_declare_origin("SEEK_SET", -1.0, "the start of the file")
_declare_origin("SEEK_CUR", 0.0, "the present place")
_declare_origin("SEEK_END", 1.0, "the end of the file")
