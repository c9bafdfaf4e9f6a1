"""Formatted input."""

lazy import numpy as np

from pyoctave.runtime.builtin import builtin
from pyoctave.values.conversion import (
    decode_octave_string,
    encode_octave_string,
    from_ndarray,
    to_octave_string,
)
from pyoctave.values.errors import OctaveError
from pyoctave.values.predicates import is_char
from pyoctave.values.types import CHAR, Array, BuiltinResult, Value, make_empty_matrix
from pyoctave_stdlib.io.file_table import FileTable
from pyoctave_stdlib.io.printf import parse_template_arg
from pyoctave_stdlib.io.read_diagnostics import ReadPosition
from pyoctave_stdlib.io.scanf_format import ScanTemplate, parse_scan_template
from pyoctave_stdlib.io.scanner import Scanner, parse_decimal_numbers
from pyoctave_stdlib.io.sizes import Size, parse_size_arg
from pyoctave_stdlib.io.streams import Stream, TextBuffer
lazy from pyoctave.runtime.interpreter import Interpreter


@builtin
def sscanf(
    string: Value, template: Value, size: Value | None = None, *, interp: Interpreter, nout: int
) -> BuiltinResult:
    """[values, count, msg, next] = sscanf (string, template, size), [a, b, ...] = sscanf (..., "C")

    Like `fscanf`, reading from a string. NEXT is the position of the first unread character.

    Example: values = sscanf ("3 1.5 4", "%f")
    """
    if not isinstance(string, str):
        if not is_char(string):
            raise OctaveError("sscanf: argument STRING must be a string")
        string = to_octave_string(string)
    if not isinstance(template, str):
        template = parse_template_arg(template, "sscanf")
    parsed = parse_scan_template(template, "sscanf")
    if size is None and nout < 3:
        numbers = (
            parse_decimal_numbers(string)
            if parsed.is_all_floats
            else _parse_fast_records(parsed, string)
        )
        if numbers:
            column = Array(np.array(numbers)[:, None]) if len(numbers) > 1 else numbers[0]
            return (column, float(len(numbers))) if nout == 2 else column
    scanner = Scanner(TextBuffer(string), parsed)
    if size is not None and is_char(size):
        if parsed.record_pattern and (match := parsed.record_pattern.match(string)):
            return parsed.convert_c_groups(match.groups())
        results, _ = _read_record(scanner, "sscanf")
    else:
        results = (*_read_matrix(scanner, size, "sscanf"), float(scanner.source.offset + 1))
    if scanner.failed_step and not scanner.is_exhausted:
        _record_mismatch_in_line(interp.get_state(FileTable), scanner)
    return results


@builtin
def fscanf(
    fid: Value, template: Value, size: Value | None = None, *, interp: Interpreter
) -> BuiltinResult:
    """[values, count, msg] = fscanf (fid, template, size), [a, b, ..., count] = fscanf (..., "C")

    Read from a file under the control of a template: %d for whole numbers, %f for any number, %s
    for a word and %c for a character. The template is used again and again to fill a matrix of the
    given SIZE; with "C" it is used once, and each value is an output of its own.

    Example: fid = tmpfile (); fputs (fid, "7 2.5"); frewind (fid); pair = fscanf (fid, "%d%f")
    """
    streams = interp.get_state(FileTable)
    stream = streams.by_id.get(fid) or streams.get(fid, "fscanf")
    if not isinstance(template, str):
        template = parse_template_arg(template, "fscanf")
    parsed = parse_scan_template(template, "fscanf")
    is_c_form = isinstance(size, str) or (size is not None and is_char(size))
    stream.is_exhausted = stream.is_mismatch_repeated = False
    if is_c_form and (record := parsed.c_record_pattern):
        match = record.match(text := stream.text, stream.offset)
        if match and (end := match.end()) < len(text):
            stream.offset, stream.eof, stream.error = end, False, ""
            return parsed.convert_c_groups(match.groups())
    if not stream.check_readable("fscanf"):
        if is_c_form:
            raise OctaveError(stream.error)
        return make_empty_matrix(), 0.0, stream.error
    scanner = Scanner(stream, parsed, function_name="fscanf")
    if is_c_form:
        results, stream.error = _read_record(scanner, "fscanf")
    else:
        results = matrix_results = _read_matrix(scanner, size, "fscanf")
        stream.error = matrix_results[-1]
    if is_c_form and scanner.is_exhausted:
        _record_exhaustion(stream, scanner)
    elif scanner.failed_step and not scanner.is_exhausted:
        _record_mismatch(streams, stream, scanner)
    return results


@builtin
def scanf(template: Value, size: Value | None = None, *, interp: Interpreter) -> BuiltinResult:
    """[values, count, msg] = scanf (template, size), [a, b, ..., count] = scanf (template, "C")

    Like `fscanf`, reading from standard input.

    Example: read_number = @() scanf ("%f", 1);
    """
    return fscanf(0.0, template, size, interp=interp)


@builtin("__read_ran_out__")
def read_ran_out(fid: Value, *, interp: Interpreter) -> float:
    """status = __read_ran_out__ (fid)

    What `feof` means in a loop that reads ahead: whether the last read found no data left.

    Example: __read_ran_out__ (stdin)
    """
    streams = interp.get_state(FileTable)
    stream = streams.get(fid, "feof")
    if stream.is_mismatch_repeated and streams.describe_mismatch:
        message = (
            f"fscanf: the loop would never end, as nothing more of '{stream.name}' can be read"
        )
        raise OctaveError(message, note=streams.describe_mismatch())
    if stream.is_exhausted and stream.truncation_message:
        raise OctaveError(encode_octave_string(f"fscanf: {stream.truncation_message}"))
    return 1.0 if stream.is_exhausted else 0.0


def _parse_fast_records(template: ScanTemplate, string: str) -> list[float] | None:
    """Return the numbers of `string`, or None unless all of it matches `record_pattern`."""
    if not template.is_numeric or (record := template.record_pattern) is None:
        return None
    tokens: list[str] = []
    end = 0
    while match := record.match(string, end):
        tokens += match.groups()
        end = match.end()
    return None if string[end:].strip(" \t\r\n") else [*map(float, tokens)]


def _read_record(scanner: Scanner, function_name: str) -> tuple[tuple[Value, ...], str]:
    """Return the outputs of the "C" form, and the error message that is the last of them."""
    scanner.read_record()
    message = _get_failure_message(scanner, function_name, f"%s: read error: {function_name}")
    return (
        *scanner.values,
        *scanner.template.make_trailing_outputs(len(scanner.values), message),
    ), message


def _get_failure_message(scanner: Scanner, function_name: str, default_message: str) -> str:
    if scanner.failed_step is None:
        return ""
    return (
        f"{function_name}: unsupported format specifier"
        if scanner.failed_step.letter == "p"
        else default_message
    )


def _read_matrix(
    scanner: Scanner, size_value: Value | None, function_name: str
) -> tuple[Value, float, str]:
    size = Size() if size_value is None else parse_size_arg(size_value, function_name)
    template = scanner.template
    if not template.steps:
        return make_empty_matrix(), 0.0, f"{function_name}: internal format error"
    if size.total == 0:
        shape = (0, 0) if size.is_count else (size.rows or 0, size.columns or 0)
        return from_ndarray(np.empty(shape)), 0.0, ""
    scanner.read_records(size.total)
    message = _get_failure_message(
        scanner, function_name, f"{function_name}: format failed to match"
    )
    return _build_matrix(scanner.values, template, size), float(len(scanner.values)), message


def _build_matrix(values: list[float | str], template: ScanTemplate, size: Size) -> Value:
    if template.is_all_text:
        text = "".join(map(str, values))
        if size.is_count and text:
            return text
        letters = np.frombuffer(text.encode("latin-1"), CHAR).copy()
        return from_ndarray(letters if size.is_count else size.arrange(letters))
    if not template.is_numeric:
        groups = (map(ord, value) if isinstance(value, str) else (value,) for value in values)
        values = [float(number) for group in groups for number in group]
    return values[0] if len(values) == 1 else from_ndarray(size.arrange(np.array(values, float)))


def _record_exhaustion(stream: Stream, scanner: Scanner) -> None:
    assert scanner.failed_step is not None
    stream.eof = stream.is_exhausted = True
    stream.truncation_message = ""
    value_count, expected_count = len(scanner.values), len(scanner.template.assigned_steps)
    if (
        0 < value_count == expected_count
    ):  # only a closing separator is missing, so the record is whole
        stream.is_exhausted = False
    elif any(str(value).strip() for value in scanner.values):  # %c may take a last line end
        cause = ReadPosition(stream, scanner.failed_step.source_text).describe_uneven_row()
        stream.truncation_message = (
            f"'{decode_octave_string(stream.name)}' ends in the middle of a record, "
            f"after {value_count} of its {expected_count} values{cause and '; '}{cause}"
        )


def _record_mismatch(streams: FileTable, stream: Stream, scanner: Scanner) -> None:
    assert scanner.failed_step is not None
    position = ReadPosition(stream, scanner.failed_step.source_text)
    location = stream.line_offset or 0, stream.offset
    stream.is_mismatch_repeated, stream.mismatch_location = (
        stream.mismatch_location == location,
        location,
    )
    streams.describe_mismatch = lambda: position.describe_if_current(stream, "fscanf")


def _record_mismatch_in_line(streams: FileTable, scanner: Scanner) -> None:
    """If the scanned string is a file's last line read, let a later error name that line."""
    assert scanner.failed_step is not None
    line = scanner.source.text
    stream = next((other for other in streams.by_id.values() if other.last_line is line), None)
    if stream is None:
        return
    position = ReadPosition(stream, scanner.failed_step.source_text)
    column, end = scanner.source.offset, stream.offset

    def describe() -> str:
        start = position.text.rfind(line, 0, end)
        if stream.last_line is not line or start < 0:
            return ""
        position.offset = start + column
        return f"sscanf stopped at {position.describe()}"

    streams.describe_mismatch = describe
