"""Reading the cells of .xlsx, .xlsm, .xls and .ods workbooks."""

import re
import warnings
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from datetime import date, datetime, time, timedelta
from functools import cached_property
from importlib.util import find_spec
from io import BytesIO
from itertools import islice
from typing import Any, NamedTuple
lazy from zipfile import ZipFile

lazy import numpy as np
lazy from openpyxl import load_workbook
lazy from python_calamine import CalamineWorkbook, SheetTypeEnum

from pyoctave.values.conversion import encode_octave_string
from pyoctave.values.errors import OctaveError, make_unsupported_error
from pyoctave.values.types import NDArray
from pyoctave_stdlib.data.delimited import Area
from pyoctave_stdlib.data.sheet_extents import (
    XLSX_SHEET_DIRECTORY,
    has_sparse_ods_sheet,
    has_sparse_xlsx_sheet,
)

# A file of a few bytes can have a cell at the far corner of a sheet.
MAX_CELL_COUNT = 20_000_000
# The io package returns the dates of an .ods file as `datenum` does, not as Excel's day counts.
_ODS_DAY_OFFSET = 693_960
_DAY = timedelta(days=1)


class SerialDate(float):
    """A cell with a date or time format, as a count of days."""

    __slots__ = ()


class ErrorCell:
    """A cell whose formula failed, as with #DIV/0!. It is neither a number nor text."""

    __slots__ = ()


class Block(NamedTuple):
    """`cells` is an object array whose first element is at zero-based `top` and `left`.

    A cell is a float, `SerialDate`, bool, str or `ErrorCell`, or None if it is empty.
    """

    cells: NDArray
    top: int = 0
    left: int = 0

    def crop(self, mask: NDArray) -> Block:
        """Return the smallest block that has all the cells for which `mask` is true."""
        rows, columns = np.flatnonzero(mask.any(axis=1)), np.flatnonzero(mask.any(axis=0))
        if not len(rows):
            return Block(self.cells[:0, :0])
        cells = self.cells[rows[0] : rows[-1] + 1, columns[0] : columns[-1] + 1].copy("F")
        return Block(cells, self.top + int(rows[0]), self.left + int(columns[0]))


def mask_types(cells: NDArray, *types: type) -> NDArray:
    """Return where `cells` has one of exactly `types`."""
    flags = map(frozenset(types).__contains__, map(type, cells.flat))
    return np.fromiter(flags, bool, cells.size).reshape(cells.shape)


def has_calamine() -> bool:
    """python-calamine has no build for Windows on ARM."""
    return find_spec("python_calamine") is not None


def has_formulas(xlsx_data: bytes) -> bool:
    archive = ZipFile(BytesIO(xlsx_data))
    sheets = (name for name in archive.namelist() if name.startswith(XLSX_SHEET_DIRECTORY))
    return any(re.search(rb"<f[ >]", archive.read(name)) for name in sheets)


def make_cell_array(shape: tuple[int, int], function_name: str) -> NDArray:
    if shape[0] * shape[1] > MAX_CELL_COUNT:
        raise _make_size_error(function_name)
    return np.full(shape, None, object, order="F")


def _make_size_error(function_name: str) -> OctaveError:
    note = "give a range, or delete the cells that are far from the data"
    return OctaveError(
        f"{function_name}: the sheet spans more than {MAX_CELL_COUNT} cells", note=note
    )


class Workbook:
    """A workbook in memory. Its format is detected from `data`, whatever `file_name` says."""

    def __init__(self, data: bytes, file_name: str, function_name: str) -> None:
        self.data, self.file_name, self.function_name = data, file_name, function_name
        with self._translate_errors():
            self.format = self._detect_format()
            # calamine loads every sheet of an .ods file when it opens it.
            if self.format == "ods" and has_sparse_ods_sheet(self._archive):
                message = (
                    f"{function_name}: '{file_name}' has millions of empty cells between values"
                )
                raise OctaveError(message, note="delete the distant cells, or save it as .xlsx")
            if has_calamine():
                self._calamine_book = CalamineWorkbook.from_filelike(BytesIO(data))
                sheets = self._calamine_book.sheets_metadata
                self.sheet_names = [s.name for s in sheets if s.typ == SheetTypeEnum.WorkSheet]
            elif self.format == "xlsx":
                self.sheet_names = [sheet.title for sheet in self._openpyxl_book.worksheets]
            else:
                error = make_unsupported_error(
                    f"reading .{self.format} files without python-calamine"
                )
                error.note = "it has no build for this platform; save the workbook as .xlsx"
                raise error

    def _detect_format(self) -> str:
        if self.data.startswith(b"\xd0\xcf\x11\xe0"):
            return "xls"
        return "ods" if "content.xml" in self._archive.namelist() else "xlsx"

    @contextmanager
    def _translate_errors(self) -> Iterator[None]:
        try:
            with warnings.catch_warnings(action="ignore"):
                yield
        except OctaveError, KeyboardInterrupt, MemoryError:
            raise
        except BaseException as error:
            # openpyxl has no exception class of its own, and a Rust panic is not an `Exception`.
            if not isinstance(error, Exception) and type(error).__name__ != "PanicException":
                raise
            if _is_size_error(error):
                raise _make_size_error(self.function_name) from None
            message = f"{self.function_name}: '{self.file_name}' is not a readable workbook"
            note = "it is damaged, protected by a password, or a text file with another extension"
            raise OctaveError(message, note=note) from None

    @cached_property
    def _archive(self) -> ZipFile:
        return ZipFile(BytesIO(self.data))

    @cached_property
    def _openpyxl_book(self) -> Any:
        return load_workbook(BytesIO(self.data), read_only=True, data_only=True)

    def read_cells(self, sheet_name: str, area: Area) -> Block:
        """Return the smallest block that has every nonempty cell of `area`."""
        with self._translate_errors():
            if has_calamine() and not (
                self.format == "xlsx" and has_sparse_xlsx_sheet(self._archive)
            ):
                try:
                    return self._read_with_calamine(sheet_name, area)
                except Exception as error:
                    if self.format != "xlsx" or not _is_size_error(error):
                        raise
            return self._read_with_openpyxl(sheet_name, area)

    def _read_with_calamine(self, sheet_name: str, area: Area) -> Block:
        sheet = self._calamine_book.get_sheet_by_name(sheet_name, load_merged_cells=False)
        if sheet.start is None or sheet.end is None:
            return Block(np.empty((0, 0), object))
        rows = sheet.iter_rows(preserve_errors=True, empty_as_none=True)
        # Each row ends at the last used column, so its length gives its first column.
        end_column = sheet.end[1] + 1
        return self._collect_cells(((end_column - len(row), row) for row in rows), area)

    def _read_with_openpyxl(self, sheet_name: str, area: Area) -> Block:
        sheet = self._openpyxl_book[sheet_name]
        sheet.reset_dimensions()  # stream the stored cells, not the declared bounding box
        rows = (
            (0, [ErrorCell() if cell.data_type == "e" else cell.value for cell in row])
            for row in sheet.iter_rows()
        )
        return self._collect_cells(rows, area)

    def _collect_cells(self, rows: Iterable[tuple[int, Sequence[Any]]], area: Area) -> Block:
        """`rows` has the first column and the contents of each row, from the sheet's first."""
        spans, offset = [], _ODS_DAY_OFFSET if self.format == "ods" else 0
        for row_index, (start, row) in enumerate(islice(rows, area.top, area.bottom + 1), area.top):
            left = max(start, area.left)
            contents = row[left - start : max(area.right + 1 - start, 0)]
            if contents.count(None) == len(contents):
                continue
            cells = [
                x if x is None or type(x) is float else _convert_cell(x, offset) for x in contents
            ]
            while cells and cells[-1] is None:
                cells.pop()
            if cells:
                first = next(index for index, cell in enumerate(cells) if cell is not None)
                spans.append((row_index, left + first, cells[first:]))
        if not spans:
            return Block(np.empty((0, 0), object))
        top, left = spans[0][0], min(column for _, column, _ in spans)
        end_column = max(column + len(cells) for _, column, cells in spans)
        grid = make_cell_array((spans[-1][0] + 1 - top, end_column - left), self.function_name)
        for row_index, column, cells in spans:
            grid[row_index - top, column - left : column - left + len(cells)] = cells
        return Block(grid, top, left)


def _is_size_error(error: BaseException) -> bool:
    # calamine raises one exception class, with no code, so only its message identifies this error.
    return "limit exceeded" in str(error).lower()


def _convert_cell(content: Any, day_offset: int) -> float | str | ErrorCell | None:
    if isinstance(content, str):
        return encode_octave_string(content) or None
    if isinstance(content, int | float):
        return content if isinstance(content, bool) else float(content)
    if not isinstance(content, date | time | timedelta):
        return ErrorCell()
    return SerialDate(_count_days(content) + day_offset * isinstance(content, date))


def _count_days(content: date | time | timedelta) -> float:
    if isinstance(content, timedelta):
        return content / _DAY
    if isinstance(content, time):
        return (datetime.combine(date.min, content, None) - datetime.min) / _DAY
    moment = content if isinstance(content, datetime) else datetime.combine(content, time())
    days = (moment.replace(tzinfo=None) - datetime(1899, 12, 30)) / _DAY
    return days - 1 if 1 < days < 61 else days  # Excel counts 29 February 1900
