"""dlmread, dlmwrite and their comma-separated forms."""

import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import chain, islice
from math import nan
from typing import NamedTuple

lazy import numpy as np

from pyoctave.runtime.arguments import (
    parse_integer_arg,
    parse_numeric_array_arg,
    parse_real_arg,
    parse_string_arg,
)
from pyoctave.runtime.builtin import builtin, make_usage_error
from pyoctave.values.conversion import (
    count_elements,
    from_ndarray,
    make_type_error,
    to_ndarray,
    to_octave_string,
)
from pyoctave.values.errors import OctaveError
from pyoctave.values.escapes import expand_template_escapes
from pyoctave.values.predicates import is_array, is_char
from pyoctave.values.types import (
    BuiltinResult,
    DoubleQuoted,
    NDArray,
    Value,
    check_element_count,
    make_empty_matrix,
)
from pyoctave_stdlib.data import fields
from pyoctave_stdlib.data.cells import JOINED, NUMBER, UNSPLIT, classify_cell, parse_cell
from pyoctave_stdlib.data.dialect_detection import (
    AmbiguousDialectError,
    Dialect,
    DialectError,
    DialectOptions,
    detect_dialect,
    read_with_dialect,
)
from pyoctave_stdlib.data.records import (
    SINGLE_COLUMN,
    TAB_RUNS,
    WHITE_SPACE,
    BlockSource,
    is_quoted,
    split_fields,
    split_records,
)
from pyoctave_stdlib.data.table_reading import warn_non_numeric
from pyoctave_stdlib.data.text_files import (
    iterate_blocks,
    make_misread_error,
    open_output_file,
    open_text_stream,
    pad_rows,
    parse_numeric_block,
    split_lines,
    stack_tables,
)
from pyoctave_stdlib.io import read_diagnostics
from pyoctave_stdlib.io.file_table import FileTable
from pyoctave_stdlib.io.printf_format import compile_formatter
from pyoctave_stdlib.io.streams import Stream
lazy from pyoctave.runtime.interpreter import Interpreter

_NO_LIMIT = 2**62
_BLANKS = " \t"
_BATCH_LINE_COUNT = 4096
_WRITE_OPTIONS = ("delimiter", "roffset", "coffset", "newline", "precision", "append")
_DELIMITER_NAMES = {"\t": "tabs", ";": "semicolons", "|": "bars", ",": "commas", ":": "colons"}
_CELL = r"(?:([A-Za-z]+)([1-9]\d{0,17}))?"
# For each usual separator, a field that is a date, or a word that does not start as Inf and NaN do.
_LABELS = {
    mark: rf"(?:[A-Za-z](?<![^{mark}\n].)(?i:(?!(?<=i)nf|(?<=n)a))[A-Za-z0-9]*+"
    rf"|(?<![^{mark}\n])\d++[-/]\d++[-/]\d++)(?![^{mark}\r\n])"
    for mark in ",;\t"
}
# What Octave ignores after a number, and is not part of its cell: a delimiter or a comment.
_NUMBER_SUFFIX = re.compile(r"(?<=[\d.])(?:[ \t]*[,;]|[ \t]+(?:#|%.).*)$")
_OTHER_DELIMITER = re.compile(r"[\t;|, ]")


class Area(NamedTuple):
    """Zero-based rows and columns; the last of each is included."""

    top: int = 0
    left: int = 0
    bottom: int = _NO_LIMIT
    right: int = _NO_LIMIT


def parse_cell_range(text: str) -> Area | None:
    """Return the area for `text`, such as "B2:D9" or "B2..D9", or None. Corners are optional."""
    if not (match := re.fullmatch(rf"{_CELL}(?::|\.\.){_CELL}", text)):
        return None
    left, top, right, bottom = match.groups()
    first = (int(top) - 1, _parse_column_letters(left)) if top else (0, 0)
    return Area(*first, int(bottom) - 1, _parse_column_letters(right)) if bottom else Area(*first)


def _parse_column_letters(letters: str) -> int:
    number = 0
    for letter in letters.upper()[:12]:
        number = number * 26 + ord(letter) - ord("A") + 1
    return number - 1


def _parse_area_args(args: tuple[Value, ...]) -> Area:
    area: Area | None = Area()
    if len(args) == 2:
        area = Area(*(parse_integer_arg(arg, "dlmread: R0 and C0") for arg in args))
    elif args and is_char(args[0]):
        area = parse_cell_range(to_octave_string(args[0]))
    elif args:
        corners = parse_numeric_array_arg(args[0], "dlmread").real.ravel()
        is_valid = len(corners) == 4 and not np.isnan(corners).any()
        area = Area(*map(int, np.clip(corners, -1, _NO_LIMIT))) if is_valid else None
    if area is None:
        raise OctaveError("dlmread: error parsing RANGE")
    if area.top < 0 or area.left < 0:
        raise OctaveError("dlmread: left (R0) and top (C0) must be positive")
    return area


@builtin
def dlmread(file: Value, *args: Value, interp: Interpreter) -> BuiltinResult:
    """m = dlmread (file), dlmread (file, sep, r0, c0), dlmread (file, sep, range)

    Read a table of numbers, skipping R0 rows and C0 columns, or only a RANGE such as "A2:C9". The
    separator is detected unless it is given. An empty field reads as 0 and text as NaN, or both
    as the value after a last argument "emptyvalue".

    Example: dlmwrite ("table.txt", [1, 2; 3, 4], ";"); m = dlmread ("table.txt", ";", 1, 0)
    """
    return _read_delimited(interp, "dlmread", file, args)


@builtin
def csvread(file: Value, *args: Value, interp: Interpreter) -> BuiltinResult:
    """m = csvread (file), csvread (file, r0, c0)

    Read comma-separated numbers, as `dlmread (file, ",", ...)` does.

    Example: csvwrite ("table.csv", [1, 2; 3, 4]); m = csvread ("table.csv")
    """
    return _read_delimited(interp, "csvread", file, (",", *args))


def _read_delimited(
    interp: Interpreter, function_name: str, file: Value, args: tuple[Value, ...]
) -> Value:
    empty_value = None
    if len(args) >= 2 and is_char(args[-2]) and to_octave_string(args[-2]) == "emptyvalue":
        empty_value, args = parse_real_arg(args[-1], "dlmread: EMPTYVAL"), args[:-2]
    if len(args) > 3:
        raise make_usage_error(function_name)
    has_separator = args and (is_char(args[0]) or count_elements(args[0]))
    separators = (
        expand_template_escapes(parse_string_arg(args[0], "dlmread: SEP")) if has_separator else ""
    )
    request = _Request(function_name, separators, _parse_area_args(args[1:]), empty_value)
    if is_char(file):
        message = f"dlmread: unable to open file '{to_octave_string(file)}'"
        with open_text_stream(interp, to_octave_string(file), "dlmread", message) as stream:
            return _read_stream(stream, request)
    if not is_array(file) or count_elements(file) != 1:
        raise OctaveError("dlmread: FILE argument must be a string or file id")
    return _read_stream(interp.get_state(FileTable).get(file, "dlmread"), request)


class _Request(NamedTuple):
    """The arguments of dlmread. `separators` is "" if the delimiter is to be detected."""

    function_name: str
    separators: str
    area: Area
    empty_value: float | None

    @property
    def keeps_blank_lines(self) -> bool:
        return any(blank in self.separators for blank in _BLANKS)


def _read_stream(stream: Stream, request: _Request) -> Value:
    area = request.area
    lines = iter(stream.read_line, None)
    for _ in islice(lines, area.top):
        pass
    options = DialectOptions(
        request.function_name, stream.name, line_offset=area.top, keeps_all_rows=True
    )
    text_blocks: Iterable[str]
    if area.bottom != _NO_LIMIT:  # line by line, which leaves an open file at the end of the range
        text_blocks = list(_take_rows(lines, area.bottom - area.top + 1, request))
    else:
        text_blocks = iterate_blocks(stream) if request.separators else BlockSource(stream)

    def read(dialect: Dialect) -> tuple[tuple[NDArray, _Reader], bool]:
        reader = _Reader(request, options, dialect)
        return (reader.read(text_blocks), reader), reader.is_rectangular

    if request.separators:
        (matrix, reader), _ = read(Dialect(request.separators))
    else:
        matrix, reader = read_with_dialect(
            text_blocks, lambda text: _guess_dialect(text, options), read
        )
    if reader.first_text and request.empty_value is None:
        warn_non_numeric(request.function_name, stream.name, *reader.first_text)
    return from_ndarray(matrix) if matrix.size else make_empty_matrix()


def _take_rows(lines: Iterator[str], row_count: int, request: _Request) -> Iterator[str]:
    """Yield the lines of the next `row_count` rows, in blocks."""
    while row_count > 0 and (batch := list(islice(lines, min(row_count, _BATCH_LINE_COUNT)))):
        batch = [line.rstrip("\r\n") for line in batch]
        row_count -= sum(request.keeps_blank_lines or bool(line.strip(_BLANKS)) for line in batch)
        yield "\n".join(batch) + "\n"


def _guess_dialect(text_blocks: Iterable[str], options: DialectOptions) -> Dialect:
    """Return the detected dialect or, like Octave, the first separator in the text."""
    remaining = iter(text_blocks)
    first_block = next(remaining, "")
    try:
        dialect = detect_dialect(chain([first_block], remaining), options)
    except AmbiguousDialectError:
        raise
    except DialectError:
        dialect = Dialect(SINGLE_COLUMN)
    if dialect.is_padded and dialect.delimiter == "\t":
        return dialect._replace(delimiter=TAB_RUNS)
    if dialect.column_count:
        return dialect
    match = re.search("[,:; \t]", first_block.lstrip().partition("\n")[0].rstrip(_BLANKS))
    return Dialect(match[0] if match and match[0] not in _BLANKS else WHITE_SPACE)


class _Reader:
    """Reads every line as a row, as Octave does, header lines included."""

    def __init__(self, request: _Request, options: DialectOptions, dialect: Dialect) -> None:
        self.request, self.options, self.dialect = request, options, dialect
        self.empty_value = 0.0 if request.empty_value is None else request.empty_value
        self.text_value = nan if request.empty_value is None else request.empty_value
        self.columns = slice(request.area.left, request.area.right + 1)
        self.first_text: tuple[int, str] | None = None  # its line number, and the text
        self.is_rectangular = True  # whether the blocks after the first hold only numbers
        self._line_count = request.area.top  # before the current block
        self._block = ""
        self._is_delimiter_checked = False

    def read(self, text_blocks: Iterable[str]) -> NDArray:
        matrices: list[NDArray] = []
        for block in text_blocks:
            self._block, records = block, split_records(block)
            matrix = self._parse_in_bulk(block, records)
            if matrices and (matrix is None or matrix.shape[1] != self.dialect.column_count):
                self.is_rectangular = False
            if matrix is None:
                matrix = self._parse_labelled_block()
            if matrix is None:
                matrices.append(pad_rows(list(self._parse_records(records)), self.empty_value))
            else:
                matrices.append(matrix[:, self.columns])
            self._line_count += len(records)
        return stack_tables(matrices, self.empty_value)

    def _parse_in_bulk(self, block: str, records: list[str]) -> NDArray | None:
        delimiter = self.dialect.delimiter
        skips_blank_lines = not self.request.keeps_blank_lines
        if not self.request.separators and delimiter in (WHITE_SPACE, TAB_RUNS, SINGLE_COLUMN):
            matrix = parse_numeric_block(block, records, None, skips_blank_lines)
            is_split_wrongly = matrix is not None and not delimiter and matrix.shape[1] > 1
            return None if is_split_wrongly else matrix
        if len(delimiter) > 1:
            return None
        return parse_numeric_block(block, records, delimiter, skips_blank_lines)

    def _parse_labelled_block(self) -> NDArray | None:
        """Parse in bulk a block whose text cells are all dates or single words."""
        delimiter, block = self.dialect.delimiter, self._block
        if delimiter not in _LABELS:
            return None
        pattern = re.compile(_LABELS[delimiter])
        replacement = "NaN" if self.request.empty_value is None else repr(self.text_value)
        replaced = pattern.sub(replacement, block)
        matrix = self._parse_in_bulk(replaced, split_lines(replaced))
        if matrix is not None and not self.first_text and np.isnan(matrix[:, self.columns]).any():
            for match in pattern.finditer(block):
                line_start = block.rfind("\n", 0, match.start()) + 1
                column = block.count(delimiter, line_start, match.start())
                if self.columns.start <= column < self.columns.stop:
                    line_number = self._line_count + block.count("\n", 0, line_start) + 1
                    self.first_text = line_number, match[0]
                    break
        return matrix

    def _parse_records(self, records: list[str]) -> Iterator[list[complex]]:
        keeps_blank_lines = self.request.keeps_blank_lines
        for line_number, record in enumerate(records, self._line_count + 1):
            if not keeps_blank_lines and not record.strip(_BLANKS):
                continue
            cells = self._split_record(record)
            if self.columns.start or self.columns.stop < len(cells):
                for cell in cells[: self.columns.start] + cells[self.columns.stop :]:
                    self._check_cell(cell, record, line_number, is_selected=False)
            yield [
                self._parse_cell(cell, record, line_number) if value is None else value
                for cell in cells[self.columns]
                for value in [fields.parse_simple_decimal(cell)]
            ]

    def _split_record(self, record: str) -> list[str]:
        delimiter = self.dialect.delimiter
        if separators := self.request.separators:
            delimiter = separators[0]
            for separator in separators[1:]:
                record = record.replace(separator, delimiter)
        if separators and delimiter == WHITE_SPACE:  # each space that is specified ends a field
            cells = [cell.strip(_BLANKS) for cell in record.split(delimiter)]
        else:
            cells = split_fields(record, delimiter)
        is_terminated = not record or (delimiter and record.endswith(delimiter))
        return cells[:-1] if is_terminated and cells and not cells[-1] else cells

    def _parse_cell(self, cell: str, record: str, line_number: int) -> complex:
        if not cell:
            return self.empty_value
        if (value := parse_cell(cell)) is not None:
            return value
        number_text = _NUMBER_SUFFIX.sub("", cell)
        if number_text.endswith(("I", "J")):
            number_text = number_text[:-1] + "i"
        if not cell.isalpha() and (value := fields.parse_number(number_text)) is not None:
            return value
        self._check_cell(cell, record, line_number, is_selected=True)
        self.first_text = self.first_text or (line_number, cell)
        return self.text_value

    def _check_cell(self, cell: str, record: str, line_number: int, is_selected: bool) -> None:
        """Raise an error if `cell` shows that the file has another delimiter or decimal mark."""
        if not _OTHER_DELIMITER.search(cell):
            return
        kind, _ = classify_cell(cell)
        if kind not in (NUMBER, JOINED, UNSPLIT) or (kind != NUMBER and is_quoted(cell, record)):
            return
        is_misread = is_selected and kind != UNSPLIT
        if self._is_delimiter_checked and not is_misread:
            return
        detected = Dialect(SINGLE_COLUMN)
        with suppress(DialectError):
            detected = detect_dialect([self._block], self.options)
        is_header = line_number - self._line_count <= detected.header_line_count
        has_other_delimiter = detected.delimiter[:1] not in self.dialect.delimiter
        if is_header and not has_other_delimiter:
            return
        self._is_delimiter_checked = True
        if has_other_delimiter and detected.delimiter != WHITE_SPACE:
            name = _DELIMITER_NAMES.get(detected.delimiter[0], repr(detected.delimiter))
            cause = f"the columns seem to be separated by {name}"
            cause += ", with decimal commas" * (detected.decimal_mark == ",")
        elif not is_misread:
            return
        elif kind == NUMBER or detected.decimal_mark == ",":
            cause = f"{read_diagnostics.DECIMAL_COMMA}, and no thousands separator"
        else:
            cause = "the file has another delimiter than the one in use, or decimal commas"
        quoted_cell = read_diagnostics.quote_text(cell)
        cause += f", so {quoted_cell} would be misread; readmatrix can read such files"
        options = self.options
        raise make_misread_error(
            options.function_name, options.file_name, line_number, record, cause
        )


@builtin
def dlmwrite(file: Value, matrix: Value, *args: Value, interp: Interpreter) -> None:
    """dlmwrite (file, m), dlmwrite (file, m, sep, r, c), dlmwrite (file, m, key, value, ...)

    Write a matrix as lines of separated numbers, after R empty rows and C empty columns. The keys
    are "delimiter", "precision" (digits or a template), "newline", "roffset", "coffset" and
    "append"; "-append" alone adds to the file.

    Example: dlmwrite ("table.txt", [1, pi; 3, 4], "delimiter", "\\t", "precision", 4)
    """
    settings = _parse_write_options(args)
    append = parse_string_arg(settings["append"], "dlmwrite: append").lower()
    if append not in ("on", "off"):
        raise OctaveError('dlmwrite: append must be "on" or "off"')
    if not is_char(file) and not (is_array(file) and count_elements(file) == 1):
        raise OctaveError("dlmwrite: FILE must be a filename string or numeric FID")
    text = _format_delimited(matrix, settings)
    if is_char(file):
        with open_output_file(interp, to_octave_string(file), "dlmwrite", append == "on") as opened:
            opened.write(text.encode("latin-1"))
    elif not (stream := interp.get_state(FileTable).get(file, "dlmwrite")).write(text, "dlmwrite"):
        raise OctaveError(stream.error)


@builtin
def csvwrite(file: Value, matrix: Value, *args: Value, interp: Interpreter) -> None:
    """csvwrite (file, m), csvwrite (file, m, r, c)

    Write comma-separated numbers, as `dlmwrite (file, m, ",", ...)` does.

    Example: csvwrite ("table.csv", [1, 2; 3, 4])
    """
    dlmwrite(file, matrix, ",", *args, interp=interp)


def _parse_write_options(args: tuple[Value, ...]) -> dict[str, Value]:
    settings: dict[str, Value] = {"delimiter": ",", "roffset": 0.0, "coffset": 0.0}
    by_position = list(settings)
    settings |= {"newline": "\n", "append": "off"}
    remaining = list(args)
    while remaining:
        arg = remaining.pop(0)
        key = to_octave_string(arg).lower() if is_char(arg) else ""
        if key == "-append":
            settings["append"] = "on"
        elif key in _WRITE_OPTIONS and remaining:
            settings[key] = remaining.pop(0)
        elif by_position and key not in _WRITE_OPTIONS:
            settings[by_position.pop(0)] = arg
        else:
            raise make_usage_error("dlmwrite")
    return settings


def _format_delimited(matrix: Value, settings: dict[str, Value]) -> str:
    if not is_array(matrix):
        raise make_type_error("fprintf", matrix)
    data = to_ndarray(matrix)
    if data.ndim > 2:
        raise OctaveError("transpose not defined for N-D objects")
    delimiter = expand_template_escapes(
        parse_string_arg(settings["delimiter"], "dlmwrite: delimiter")
    )
    newline = expand_template_escapes(parse_string_arg(settings["newline"], "dlmwrite: newline"))
    newline = {"unix": "\n", "pc": "\r\n", "mac": "\r"}.get(newline.lower(), newline)
    row_offset, column_offset = (
        parse_integer_arg(settings[key], f"dlmwrite: {key}", 0) for key in ("roffset", "coffset")
    )
    check_element_count((row_offset + 1, column_offset + data.shape[1]))
    conversion = _get_conversion(settings.get("precision"), is_char(matrix))
    conversions, items = [conversion] * data.shape[1], data
    if data.dtype.kind == "c":
        conversions = [conversion + conversion.replace("%", "%+", 1) + "i"] * data.shape[1]
        items = np.stack([data.real, data.imag], axis=2).reshape(len(data), -1)
    escaped_delimiter = delimiter.replace("%", "%%")
    template = (
        escaped_delimiter * column_offset
        + escaped_delimiter.join(conversions)
        + newline.replace("%", "%%")
    )
    empty_rows = (delimiter * (column_offset + data.shape[1] - 1) + newline) * row_offset
    return empty_rows + compile_formatter(DoubleQuoted(template), "fprintf")(
        [from_ndarray(items.T)]
    )


def _get_conversion(precision: Value | None, is_text: bool) -> str:
    if precision is None:
        return "%c" if is_text else "%.16g"
    if is_char(precision):
        return expand_template_escapes(to_octave_string(precision))
    return f"%.{parse_integer_arg(precision, 'dlmwrite: precision', 0)}g"
