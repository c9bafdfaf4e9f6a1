"""Reading a text table in its detected dialect: its numbers, its titles and its text cells."""

from collections.abc import Iterable
from dataclasses import dataclass, field

lazy import numpy as np

from pyoctave.values.conversion import encode_octave_string
from pyoctave.values.errors import warn
from pyoctave.values.types import NDArray
from pyoctave_stdlib.data.cells import is_decorated_number, parse_cell
from pyoctave_stdlib.data.dialect_detection import (
    Dialect,
    DialectOptions,
    detect_dialect,
    read_with_dialect,
)
from pyoctave_stdlib.data.records import (
    SINGLE_COLUMN,
    TAB_RUNS,
    WHITE_SPACE,
    is_comment,
    is_empty_row,
    split_fields,
    split_records,
)
from pyoctave_stdlib.data.text_files import (
    format_line_report,
    make_misread_error,
    pad_rows,
    parse_numeric_block,
    split_lines,
    stack_tables,
)


@dataclass
class TextTable:
    """A table as read. Its strings hold the bytes of the file.

    `numbers` has the fill value for each cell that is empty or text. `text_columns[column][row]`
    is the text of such a cell, and `dialect.titles` has the column titles.
    """

    dialect: Dialect
    numbers: NDArray
    header_lines: list[str] = field(default_factory=list)
    text_columns: dict[int, dict[int, str]] = field(default_factory=dict)


def read_table(
    text_blocks: Iterable[str], options: DialectOptions, fill_value: float, keeps_text: bool = True
) -> TextTable:
    """Read `text_blocks`, which must be iterable more than once, and warn of text among numbers."""

    def read(dialect: Dialect) -> tuple[tuple[TextTable, _TableReader], bool]:
        reader = _TableReader(dialect, options, fill_value, keeps_text)
        return (reader.read(text_blocks), reader), reader.is_rectangular

    table, reader = read_with_dialect(text_blocks, lambda text: detect_dialect(text, options), read)
    for column, (line_number, text) in reader.first_texts.items():
        if is_decorated_number(text) or not np.isnan(table.numbers[:, column]).all():
            warn_non_numeric(options.function_name, options.file_name, line_number, text)
    return table


def warn_non_numeric(function_name: str, file_name: str, line_number: int, text: str) -> None:
    """Warn that `text` at `line_number` of `file_name` is read as NaN."""
    report = format_line_report(
        file_name, line_number, text, "that is not a number, so it is read as NaN"
    )
    warn(encode_octave_string(f"{function_name}: {report}"), "pyoctave:not-a-number")


class _TableReader:
    def __init__(
        self, dialect: Dialect, options: DialectOptions, fill_value: float, keeps_text: bool
    ) -> None:
        self.dialect, self.options = dialect, options
        self.fill_value, self.keeps_text = fill_value, keeps_text
        self.text_columns: dict[int, dict[int, str]] = {}
        self.first_texts: dict[int, tuple[int, str]] = {}  # the line number and text, by column
        self.is_rectangular = True  # whether the blocks after the first hold only numbers
        self._row_count = 0

    def read(self, text_blocks: Iterable[str]) -> TextTable:
        header_lines: list[str] = []
        matrices = []
        line_index = 0
        for block in text_blocks:
            records = split_records(block)
            start = max(0, self.dialect.header_line_count - line_index)
            stop = self.options.line_limit - line_index
            data_records = records
            if start or stop < len(records):
                header_lines += split_lines(block)[:start]
                data_records = records[start:stop]
                block = "\n".join(data_records)
            if data_records:
                matrix = self._parse_in_bulk(block, data_records)
                if matrix is None:
                    self.is_rectangular &= line_index == 0
                    matrix = self._parse_records(data_records, line_index + start + 1)
                matrices.append(matrix)
                self._row_count += len(matrix)
            line_index += len(records)
            if line_index >= self.options.line_limit:
                break
        return TextTable(
            self.dialect, stack_tables(matrices, self.fill_value), header_lines, self.text_columns
        )

    def _parse_in_bulk(self, block: str, records: list[str]) -> NDArray | None:
        delimiter = self.dialect.delimiter
        if self.dialect.decimal_mark == ",":
            if "." in block or delimiter == ",":
                return None
            block = block.replace(",", ".")
            records = split_lines(block)
        if self.dialect.thousands_separator == WHITE_SPACE and " " in block:
            return None
        is_blank_delimited = delimiter in (WHITE_SPACE, TAB_RUNS, SINGLE_COLUMN)
        matrix = parse_numeric_block(
            block, records, None if is_blank_delimited else delimiter, True
        )
        is_expected = matrix is not None and matrix.shape[1] == self.dialect.column_count
        return matrix if is_expected else None

    def _parse_records(self, records: list[str], first_line_number: int) -> NDArray:
        delimiter, decimal_mark, thousands_separator, _, column_count, *_ = self.dialect
        rows: list[list[complex]] = []
        for line_number, record in enumerate(records, first_line_number):
            cells = split_fields(record, delimiter)
            if is_empty_row(record, cells) or is_comment(record, delimiter):
                continue
            if "\n" in record:
                self._check_quotation(record, cells, line_number)
            row: list[complex] = []
            for cell in cells[: column_count or None]:
                value = parse_cell(cell, decimal_mark, thousands_separator)
                if value is None and cell:
                    self._store_text(cell, self._row_count + len(rows), len(row), line_number)
                row.append(self.fill_value if value is None else value)
            rows.append(row + [self.fill_value] * (column_count - len(row)))
        return pad_rows(rows, self.fill_value)

    def _check_quotation(self, record: str, cells: list[str], line_number: int) -> None:
        """Reject a record whose line break is not inside a quoted field: it would hide a row."""
        if sum(cell.count('"') for cell in cells) == record.count('"'):
            cause = "a quotation mark inside a field is closed on a later line"
            options = self.options
            raise make_misread_error(
                options.function_name, options.file_name, line_number, record, cause
            )

    def _store_text(self, text: str, row: int, column: int, line_number: int) -> None:
        if self.keeps_text:
            self.text_columns.setdefault(column, {})[row] = text
        if column not in self.first_texts:
            self.first_texts[column] = line_number, text
