"""Detecting the dialect of a text table: its delimiter, its number format and its header.

Each delimiter gives a reading of the file, which is consistent or not. The first consistent one
in `_DELIMITERS` is chosen, unless another explains the file better: then the file is ambiguous.
"""

import re
import sys
from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import reduce
from itertools import chain, islice
from operator import and_
from typing import NamedTuple

from pyoctave.values.conversion import encode_octave_string
from pyoctave.values.errors import OctaveError
from pyoctave_stdlib.data.cells import (
    ALL_FORMATS,
    EMPTY,
    JOINED,
    NUMBER,
    PADDED,
    TEXT,
    UNSPLIT,
    NumberFormat,
    classify_cell,
    get_marks,
)
from pyoctave_stdlib.data.header_detection import Header, find_header, find_note_row, is_prose
from pyoctave_stdlib.data.records import (
    SINGLE_COLUMN,
    TAB_RUNS,
    WHITE_SPACE,
    is_quoted,
    split_fields,
)
from pyoctave_stdlib.data.row_patterns import Row, collect_rows
from pyoctave_stdlib.data.text_files import format_line_report

# In order of precedence: a delimiter that is rare in text precedes one that is common in it.
_DELIMITERS = ("\t", TAB_RUNS, ";", "|", ",", WHITE_SPACE, SINGLE_COLUMN)
_EXCEL_DIRECTIVE = re.compile(r'"?sep=([^"\n])"?[;,]*(?:\n|\Z)')
_TIME = re.compile(r"\s*\d\d?:\d\d(?::\d\d(?:\.\d+)?)?\s*")
_TAB_SIZES = (8, 4)
_POINT_FORMATS = NumberFormat.POINT | NumberFormat.GROUPED_POINT


class DialectOptions(NamedTuple):
    """The names for messages, and the parts of the dialect that the caller has specified."""

    function_name: str
    file_name: str
    delimiter: str | None = None
    decimal_mark: str | None = None
    thousands_separator: str = ""
    header_line_count: int | None = None
    line_limit: int = sys.maxsize
    line_offset: int = 0  # the count of lines before the text, for messages
    keeps_all_rows: bool = False  # the caller need not tell header rows and notes from data


class Dialect(NamedTuple):
    """How to read a table. `column_count` is 0 if it has no numbers."""

    delimiter: str
    decimal_mark: str = "."
    thousands_separator: str = ""
    header_line_count: int = 0
    column_count: int = 0
    titles: tuple[str, ...] = ()  # one for each column, or none
    is_padded: bool = False  # all rows have the same empty fields, and those have no title


class DialectError(OctaveError):
    """No reading of the file is consistent."""


class AmbiguousDialectError(DialectError):
    """Several readings are consistent, and they give different numbers."""


def _create_error(
    error_class: type[DialectError], options: DialectOptions, row: Row, cause: str, text: str = ""
) -> DialectError:
    line_number = options.line_offset + row.line_index + 1
    report = format_line_report(options.file_name, line_number, text or row.record, cause)
    return error_class(encode_octave_string(f"{options.function_name}: {report}"))


class _Reading:
    """The file as one delimiter splits it."""

    def __init__(self, delimiter: str, rows: list[Row], options: DialectOptions) -> None:
        self.delimiter, self.options = delimiter, options
        if options.header_line_count is None:
            self.header = find_header(rows, delimiter)
        else:
            skipped = [row for row in rows if row.line_index < options.header_line_count]
            is_title = skipped and not skipped[-1].has_number
            self.header = Header(len(skipped), skipped[-1] if is_title else None)
        self.header_rows, self.rows = rows[: self.header.row_count], rows[self.header.row_count :]
        # A row without numbers, such as a footer, says nothing about the column count.
        self.numeric_rows = [row for row in self.rows if row.has_number]
        self.width = max((row.width for row in self.numeric_rows), default=0)
        self.field_count = max((len(row.kinds) for row in self.numeric_rows), default=0)
        self.short_rows = [row for row in self.numeric_rows if len(row.kinds) < self.width]
        self.formats = reduce(and_, (row.formats for row in self.numeric_rows), ALL_FORMATS)

    @property
    def is_applicable(self) -> bool:
        """Whether there are numbers, in rows that the delimiter splits."""
        return self.field_count > (self.delimiter != SINGLE_COLUMN)

    @property
    def has_matching_title(self) -> bool:
        title = self.header.title_row
        if title is None or not self.numeric_rows or UNSPLIT in title.kinds[self.width > 1 :]:
            return False
        if self.width <= len(title.kinds) and title.width <= self.field_count:
            return True
        # The title row may name trailing columns that are empty in every row.
        return (
            title.width > self.field_count
            and self.delimiter != WHITE_SPACE
            and EMPTY not in title.kinds[: title.width]
            and not is_prose(title, self.numeric_rows[0])
        )

    @property
    def has_title_per_column(self) -> bool:
        """Whether the title row is firm evidence for the delimiter."""
        title = self.header.title_row
        return bool(title and 1 < title.width == self.width and not is_prose(title, self.rows[0]))

    @property
    def has_unmatched_quotes(self) -> bool:
        return any(
            field.startswith('"') and not is_quoted(field, row.record)
            for row in self.numeric_rows
            if '"' in row.record
            for field in split_fields(row.record, self.delimiter)
        )

    @property
    def column_count(self) -> int:
        title = self.header.title_row
        widths = [self.width, title.width if title and self.has_matching_title else 0]
        if self.delimiter not in (WHITE_SPACE, SINGLE_COLUMN):  # keep a trailing column of text
            widths += [min(row.width, self.field_count) for row in self.rows]
        return max(widths)

    def find_inconsistency(self) -> DialectError | None:
        return self._find_wrong_split() or self._find_shifted_row()

    def _find_wrong_split(self) -> DialectError | None:
        is_weak = self.delimiter in (WHITE_SPACE, SINGLE_COLUMN)
        title = self.header.title_row
        is_titled = self.options.header_line_count is not None or (
            title and self.has_matching_title and UNSPLIT not in title.kinds
        )
        for row in chain([] if is_titled else self.header_rows, self.rows):
            is_undivided = len(row.kinds) == 1 or (is_weak and row.line_index >= self._first_line)
            if JOINED in row.kinds or (UNSPLIT in row.kinds and is_undivided):
                column = row.kinds.find(JOINED if JOINED in row.kinds else UNSPLIT)
                cause = (
                    "no delimiter splits every line into the same columns; call readmatrix with "
                    '"Delimiter", or with "ThousandsSeparator" if that is one number'
                )
                text = split_fields(row.record, self.delimiter)[column]
                return _create_error(DialectError, self.options, row, cause, text)
        return None

    @property
    def _first_line(self) -> int:
        return self.rows[0].line_index if self.rows else 0

    def _find_shifted_row(self) -> DialectError | None:
        """Rows may omit trailing cells. Any other difference in length would shift columns."""
        if not self.short_rows:
            return None
        full_rows = [row for row in self.numeric_rows if row.width == self.width]
        last_number = max(row.kinds.rfind(NUMBER) for row in self.numeric_rows)
        label_columns = [
            column
            for column in range(last_number)
            if all(row.kinds[column] == TEXT for row in full_rows)
        ]
        title = self.header.title_row
        for row in self.short_rows:
            exceeds_title = title and 1 < len(title.kinds) == len(row.kinds) <= last_number
            has_shifted_label = any(
                row.kinds.startswith(NUMBER, column) for column in label_columns
            )
            has_gap = self.delimiter == WHITE_SPACE and not _is_aligned(row, full_rows[0])
            if exceeds_title or has_shifted_label or has_gap or self.delimiter == TAB_RUNS:
                offender, other = (full_rows[0], row) if exceeds_title else (row, full_rows[0])
                cause = (
                    f"its field count is {len(offender.kinds)}, but that of line "
                    f"{self.options.line_offset + other.line_index + 1} is {len(other.kinds)}; "
                    "fill empty cells with NaN and quote text that contains the delimiter, or "
                    'call readmatrix with "Delimiter" to pad short rows on the right'
                )
                error_class = AmbiguousDialectError if has_gap else DialectError
                return _create_error(error_class, self.options, offender, cause)
        return None

    def _check_row_roles(self) -> None:
        options = self.options
        if row := self.header.ambiguous_row:
            cause = 'that may be a header row or a data row; call readmatrix with "NumHeaderLines"'
            raise _create_error(AmbiguousDialectError, options, row, cause)
        if not options.delimiter and (row := find_note_row(self.numeric_rows, self.delimiter)):
            cause = (
                'that may be a note or data; start it with %, or call readmatrix with "Range" '
                'to exclude it or with "Delimiter" to include it'
            )
            raise _create_error(AmbiguousDialectError, options, row, cause)

    def create_dialect(self) -> Dialect:
        options, title = self.options, self.header.title_row
        if not options.keeps_all_rows:
            self._check_row_roles()
        column_count = self.column_count
        titles = split_fields(title.record, self.delimiter) if title else []
        if len(titles) == column_count - 1 and all(row.kinds[0] != NUMBER for row in self.rows):
            titles.insert(0, "")  # the label column has no title
        elif self.has_matching_title:
            titles += [""] * (column_count - len(titles))
        else:
            titles = []
        empty_columns = {
            tuple(column for column, kind in enumerate(row.kinds.rstrip(EMPTY)) if kind == EMPTY)
            for row in self.numeric_rows
        }
        is_padded = len(empty_columns) == 1 and any(
            columns and not any(titles and titles[column] for column in columns)
            for columns in empty_columns
        )
        header_line_count = options.header_line_count
        return Dialect(
            self.delimiter,
            *self._choose_marks(),
            self._first_line if header_line_count is None else header_line_count,
            column_count,
            tuple(titles[:column_count]),
            is_padded,
        )

    def _choose_marks(self) -> tuple[str, str]:
        """Return the decimal mark and the thousands separator."""
        decimal_mark, separator = self.options.decimal_mark, self.options.thousands_separator
        if separator in (",", "."):
            return "." if separator == "," else ",", separator
        compatible = [get_marks(each) for each in NumberFormat if each & self.formats]
        if decimal_mark:
            detected = next((marks[1] for marks in compatible if marks[0] == decimal_mark), "")
            return decimal_mark, separator or detected
        if self.formats & NumberFormat.POINT:
            return ".", separator
        if self.formats & NumberFormat.COMMA:
            # Spreadsheets delimit with semicolons where the comma is the decimal mark.
            if not self.formats & NumberFormat.GROUPED_POINT or self.delimiter == ";" or separator:
                return ",", separator
            cause = "its comma may mark decimals or thousands"
        elif compatible and any(row.has_certain_grouping for row in self.numeric_rows):
            return compatible[0]
        else:
            cause = "the file has both decimal commas and decimal points, or thousands separators"
        row = next(row for row in self.numeric_rows if not row.formats & NumberFormat.POINT)
        text = next(
            field
            for field in split_fields(row.record, self.delimiter)
            if not classify_cell(field, separator)[1] & NumberFormat.POINT
        )
        cause += '; call readmatrix with "DecimalSeparator", "," or "DecimalSeparator", "."'
        raise _create_error(AmbiguousDialectError, self.options, row, cause, text)


def _is_aligned(short_row: Row, full_row: Row) -> bool:
    """Return True if the spacing of `short_row` shows that its last cells are the missing ones."""
    if not re.search(r"^[ \t]|[ \t]{2}", short_row.record.rstrip(" \t")):
        return True
    short, full = (
        list(re.finditer(r"([ \t]*)([^ \t]+)", row.record)) for row in (short_row, full_row)
    )
    pairs = list(zip(short, full, strict=False))
    if all(one[1] == other[1] for one, other in pairs):
        return True
    return bool(re.search(r"^ |  ", full_row.record)) and all(
        one.start(2) == other.start(2) or one.end() == other.end() for one, other in pairs
    )


def _has_aligned_tabs(rows: list[Row]) -> bool:
    """Return True if the fields of all `rows` start at the same tab stops."""

    def find_tab_stops(record: str, tab_size: int) -> tuple[int, ...]:
        record = re.sub(r"[\x80-\xbf]", "", record.rstrip())  # UTF-8 continuation bytes
        ends = (match.end() for match in re.finditer(r"\t+", record))
        return tuple(len(record[:end].expandtabs(tab_size)) for end in ends)

    return any(len({find_tab_stops(row.record, size) for row in rows}) == 1 for size in _TAB_SIZES)


def _are_tabs_alignment(single_tabs: _Reading, tab_runs: _Reading) -> bool:
    """Return True if repeated tabs align the columns, rather than enclose empty cells."""
    if tab_runs.has_matching_title and tab_runs.width == tab_runs.column_count:
        return bool(single_tabs.short_rows) or not single_tabs.has_matching_title
    if single_tabs.has_matching_title:
        return False
    return bool(single_tabs.short_rows) and _has_aligned_tabs(tab_runs.numeric_rows)


def _choose_reading(readings: list[_Reading], options: DialectOptions) -> _Reading:
    """Return the first of the consistent `readings`, unless the file is ambiguous."""
    # A delimiter that only ends the rows, as in `1,2;`, yields to one that separates numbers.
    readings.sort(key=lambda reading: reading.width == 1 and not reading.has_matching_title)
    readings.sort(key=lambda reading: reading.delimiter == SINGLE_COLUMN)
    if options.decimal_mark == ",":
        readings.sort(key=lambda reading: reading.delimiter == ",")
    readings = [reading for reading in readings if not reading.has_unmatched_quotes] or readings
    preferred, *others = readings
    if others and others[0].delimiter == TAB_RUNS and _are_tabs_alignment(preferred, others[0]):
        return others[0]
    if preferred.has_matching_title:
        return preferred
    for other in others:
        if options.decimal_mark and (other.delimiter == "," or not other.formats & _POINT_FORMATS):
            continue
        if other.delimiter == WHITE_SPACE and preferred.delimiter in ("\t", TAB_RUNS):
            continue
        has_padded_text = any(PADDED in row.kinds for row in preferred.rows)
        if (
            other.has_matching_title
            or (preferred.short_rows and not other.short_rows)
            or (has_padded_text and preferred.delimiter == ",")
        ):
            raise _create_ambiguity_error(preferred, other)
    return preferred


def _create_ambiguity_error(preferred: _Reading, other: _Reading) -> DialectError:
    row = next(row for row in preferred.numeric_rows if len(row.kinds) > 1)
    if preferred.delimiter == "," and not other.formats & NumberFormat.POINT:
        cause = (
            "that may be two columns or a decimal comma; call readmatrix with "
            '"Delimiter", "," or "DecimalSeparator", ","'
        )
    else:
        first, second = (
            '"Delimiter", "{}"'.format(
                " " if each.delimiter in (TAB_RUNS, SINGLE_COLUMN) else each.delimiter
            ).replace("\t", r"\t")
            for each in (preferred, other)
        )
        cause = f"two delimiters fit the file; call readmatrix with {first} or {second}"
    return _create_error(AmbiguousDialectError, preferred.options, row, cause)


def detect_dialect(text_blocks: Iterable[str], options: DialectOptions) -> Dialect:
    """Return the dialect of all of `text_blocks`.

    Raises `DialectError` unless there is exactly one.
    """
    remaining = iter(text_blocks)
    first_block = next(remaining, "")
    start = max(0, (options.header_line_count or 0) - 1)
    if directive := _EXCEL_DIRECTIVE.match(first_block):
        options, start = (
            options._replace(delimiter=options.delimiter or directive[1]),
            max(start, 1),
        )
    delimiters: tuple[str, ...] = _DELIMITERS if options.delimiter is None else (options.delimiter,)
    if options.delimiter is None and re.fullmatch(r"[^\t;|, ]*:[^\t;|, ]*", first_block):
        # A colon delimits only where nothing else can, and never the parts of a time.
        has_time = any(map(_TIME.fullmatch, first_block.split("\n")))
        delimiters = (SINGLE_COLUMN,) if has_time else (":", SINGLE_COLUMN)
    rows = collect_rows(
        chain([first_block], remaining),
        delimiters,
        options.thousands_separator,
        range(start, options.line_limit),
    )
    readings = [_Reading(delimiter, rows[delimiter], options) for delimiter in rows]
    if options.delimiter is not None:
        return readings[0].create_dialect()
    applicable = [reading for reading in readings if reading.is_applicable]
    errors = {reading: error for reading in applicable if (error := reading.find_inconsistency())}
    if consistent := [reading for reading in applicable if reading not in errors]:
        chosen = _choose_reading(consistent, options)
        for reading in applicable[: applicable.index(chosen)]:
            if reading in errors and reading.has_title_per_column and not chosen.has_matching_title:
                raise errors[reading]
        return chosen.create_dialect()
    if errors:
        raise next(iter(errors.values()))
    return Dialect(SINGLE_COLUMN, header_line_count=options.header_line_count or 0)


def read_with_dialect[Result](
    text_blocks: Iterable[str],
    detect: Callable[[Iterable[str]], Dialect],
    read: Callable[[Dialect], tuple[Result, bool]],
) -> Result:
    """Read with the dialect of the whole file, in one pass where the first block determines it.

    `read` also returns whether every later block was a rectangle of numbers in that dialect. Such
    blocks hold no evidence against it.
    """
    head = list(islice(text_blocks, 2))
    if len(head) < 2:
        return read(detect(head))[0]
    provisional, results = None, []
    with suppress(OctaveError):  # the rest of the file may resolve it; if not, it is raised again
        dialect = detect(head[:1])
        if dialect.column_count:
            result, is_confirmed = read(dialect)
            if is_confirmed:
                return result
            provisional, results = dialect, [result]
            del result
    dialect = detect(text_blocks)
    if dialect == provisional:
        return results[0]
    results.clear()
    return read(dialect)[0]
