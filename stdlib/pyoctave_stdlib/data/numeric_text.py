"""A plain table of numbers, as `load` reads it and `save -ascii` writes it."""

import re

lazy import numpy as np

from pyoctave.values.conversion import from_ndarray, to_double_array
from pyoctave.values.errors import OctaveError, warn
from pyoctave.values.predicates import is_array
from pyoctave.values.types import NDArray, Value
from pyoctave_stdlib.data import fields
from pyoctave_stdlib.data.cells import SPREADSHEET_ERROR
from pyoctave_stdlib.data.dialect_detection import (
    AmbiguousDialectError,
    DialectError,
    DialectOptions,
    detect_dialect,
)
from pyoctave_stdlib.data.records import split_fields
from pyoctave_stdlib.data.text_files import (
    format_line_report,
    iterate_blocks,
    make_misread_error,
    parse_numeric_block,
    split_lines,
    stack_tables,
)
from pyoctave_stdlib.io import read_diagnostics
from pyoctave_stdlib.io.printf_format import compile_formatter
from pyoctave_stdlib.io.streams import TextBuffer

_SPREADSHEET_ERROR = re.compile(
    rf"[^%#]*(?:{SPREADSHEET_ERROR}[ \t,;]+[-+]?\d|(?<![^\t,;]){SPREADSHEET_ERROR}$)"
)
_WORD = re.compile(r"[^ \t,]+")
_DIGITS_TO_ZERO = str.maketrans("123456789", "0" * 9)
_HEADER_ADVICE = "put a % before it, or use readmatrix"


def read_numeric_text(source: TextBuffer) -> Value:
    """Return the matrix in `source`, a table of numbers with optional comments."""
    reader = _Reader(source.name)
    tables = [reader.parse_block(block) for block in iterate_blocks(source)]
    if not reader.column_count:
        raise reader.create_format_error("the file holds no numbers")
    return from_ndarray(stack_tables(tables))


def _strip_comment(line: str) -> str:
    """Return `line` without its comment, a final semicolon and the DOS end-of-file character."""
    return line.partition("%")[0].partition("#")[0].rstrip("; \t\x1a")


def _has_uneven_tabs(block: str) -> bool:
    """Return True if tabs enclose empty cells, in other columns on some lines than on others."""
    if "\t" not in block:
        return False
    if not block.startswith("\t") and "\n\t" not in block:
        pair_count = block.count("\t\t")
        if not pair_count or (2 * pair_count == block.count("\t") and "\t\t\t" not in block):
            return False
    shapes = set(split_lines(block.translate(_DIGITS_TO_ZERO)))
    return len({_WORD.sub("0", shape) for shape in shapes}) > 1


class _Reader:
    def __init__(self, name: str) -> None:
        self.name = name
        self.line_number = 0  # of the last line read
        self.column_count = 0

    def parse_block(self, block: str) -> NDArray:
        lines = split_lines(block)
        table = parse_numeric_block(block, lines, "," if "," in lines[0] else None, True)
        if _has_uneven_tabs(block) or (table is None and "," in block):
            self._check_dialect(lines)
        if table is not None and self.column_count in (0, table.shape[1]):
            self.line_number += len(lines)
            self.column_count = table.shape[1]
            return table
        rows = [row for row in map(self._parse_line, lines) if row]
        return np.array(rows).reshape(len(rows), self.column_count)

    def _check_dialect(self, lines: list[str]) -> None:
        """Raise an error if splitting at commas and white space would cut or shift numbers."""
        lines = list(map(_strip_comment, lines))
        block = "\n".join(lines)
        if ";" in block:
            return  # `_parse_line` reports the semicolon
        try:
            dialect = detect_dialect(
                [block],
                DialectOptions(
                    "load",
                    self.name,
                    header_line_count=0,
                    keeps_all_rows=True,
                    line_offset=self.line_number,
                ),
            )
        except AmbiguousDialectError:
            if "," in block:
                raise
            return
        except DialectError:
            return
        # Rows of different lengths get Octave's error instead.
        is_rectangular = len({len(_WORD.findall(line)) for line in lines} - {0}) == 1
        may_shift = is_rectangular and dialect.delimiter in ("\t", ",") and not dialect.is_padded
        has_commas_in_numbers = "," in (dialect.decimal_mark, dialect.thousands_separator)
        for line_number, line in enumerate(lines, self.line_number + 1):
            if has_commas_in_numbers and "," in line:
                cause = read_diagnostics.DECIMAL_COMMA
                if dialect.decimal_mark == ".":
                    cause = "the file has thousands separators"
            elif may_shift and "" in split_fields(line.rstrip(" \t,") or "0", dialect.delimiter):
                cause = "an empty cell would shift the later columns"
            else:
                continue
            raise make_misread_error(
                "load", self.name, line_number, line, f"{cause}; readmatrix can read it"
            )

    def _parse_line(self, line: str) -> list[float]:
        self.line_number += 1
        if "#" in line and _SPREADSHEET_ERROR.match(line):
            cause = (
                "a spreadsheet's error value would hide the rest of the line, as # starts a comment"
            )
            raise make_misread_error("load", self.name, self.line_number, line, cause)
        line = _strip_comment(line).lstrip(" \t")
        row = []
        for word in _WORD.finditer(line):
            value, rest = fields.split_leading_number(word[0])
            if value is None or rest:
                raise self._create_parse_error(line, word.end() - len(rest))
            row.append(value)
        if row and self.column_count not in (0, len(row)):
            cause = (
                f"the lines before it have {self.column_count} values each, and it has {len(row)}"
            )
            raise self.create_format_error(
                format_line_report(self.name, self.line_number, line, cause)
            )
        self.column_count = self.column_count or len(row)
        return row

    def _create_parse_error(self, line: str, column: int) -> OctaveError:
        cause = read_diagnostics.diagnose_read_failure(
            line, column, self.column_count > 0, _HEADER_ADVICE
        )
        if line[column] == ";":
            return make_misread_error(
                "load", self.name, self.line_number, line, f"{cause}; use readmatrix"
            )
        note = format_line_report(self.name, self.line_number, line, cause)
        if column == 0 or self.column_count not in (0, len(_WORD.findall(line))):
            return self.create_format_error(note)
        return OctaveError(f"load: failed to read matrix from file '{self.name}'", note=note)

    def create_format_error(self, note: str) -> OctaveError:
        return OctaveError(f"load: unable to determine file format of '{self.name}'", note=note)


def format_rows(matrix: NDArray, conversion: str, separator: str, prefix: str = "") -> str:
    """Return a line for each row of the real `matrix`, formatted with `conversion`."""
    if not matrix.size:
        return "\n" * len(matrix)
    template = prefix + separator.join([conversion] * matrix.shape[1]) + "\n"
    return compile_formatter(template, "save")([from_ndarray(matrix.T)])


def format_numeric_text(name: str, value: Value, is_double: bool, has_tabs: bool) -> str:
    """Return `value` as `save -ascii` writes it, or "" with a warning if it cannot."""
    if not is_array(value):
        warn(f"save: unable to save {name} in ASCII format")
        return ""
    matrix = to_double_array(value)
    if matrix.ndim > 2:
        warn("save: skipping variable which is not a 2-D matrix")
        return ""
    if matrix.dtype.kind == "c":
        warn("save: omitting imaginary part for ASCII file")
    conversion = "%.16e" if is_double else "%.8e"
    return format_rows(matrix.real, conversion, *(("\t", "") if has_tabs else (" ", " ")))
