"""Finding the table of numbers among the cells of a sheet, for readmatrix."""

import re
from math import nan

lazy import numpy as np

from pyoctave.values.conversion import decode_octave_string, encode_octave_string
from pyoctave.values.errors import OctaveError
from pyoctave.values.types import NDArray
from pyoctave_stdlib.data.cells import EMPTY, PLACEHOLDER, classify_cell, parse_cell
from pyoctave_stdlib.data.workbooks import ErrorCell, SerialDate, mask_types

_MAX_HEADER_ROW_COUNT = 100
# The full-width forms. NFKC would also turn "10²" into "102".
_ASCII_FORMS = {code + 0xFEE0: code for code in range(0x21, 0x7F)}
_SEPARATE_NUMBER = re.compile(r"(?:^|\s)[-+]?\.?\d")


def parse_numbers(cells: NDArray, skip_header: bool) -> NDArray:
    """Return `cells` as a matrix with NaN for text, dates, errors and empty cells.

    With `skip_header`, only the data rows are returned, and only the columns that the table uses.
    """
    is_text = mask_types(cells, str)
    values = cells.copy()
    values[~mask_types(cells, float, bool)] = None
    values[is_text] = list(map(_parse_text_cell, cells[is_text]))
    is_number = mask_types(values, float, bool)
    matrix = np.where(is_number, values, nan).astype(float)
    if skip_header:
        is_value = is_number | mask_types(cells, ErrorCell, SerialDate)
        if not cells.size:
            return np.empty((0, 0))
        if not is_value.any():
            note = 'the option "Sheet" selects another sheet, and xlsread returns text'
            raise OctaveError("readmatrix: found no rows of numbers in the sheet", note=note)
        matrix = matrix[_TableFinder(cells, is_text, is_value).find_region()]
    return np.asfortranarray(matrix)


def _parse_text_cell(text: str) -> float | None:
    text = encode_octave_string(decode_octave_string(text).strip().translate(_ASCII_FORMS))
    number = parse_cell(text)
    return number if isinstance(number, float) else None


class _TableFinder:
    """`is_value` marks numbers, dates and errors; a number stored as text is also `is_text`."""

    def __init__(self, cells: NDArray, is_text: NDArray, is_value: NDArray) -> None:
        self.cells, self.is_text, self.is_value = cells, is_text, is_value
        self.is_filled = is_text | is_value
        self.is_blank_row = ~self.is_filled.any(axis=1)
        self.value_rows: NDArray = np.flatnonzero(is_value.any(axis=1))

    def find_region(self) -> tuple[slice, slice]:
        candidates = range(min(self.value_rows[-1], _MAX_HEADER_ROW_COUNT))
        title_row = next(filter(self._is_title_row, candidates), None)
        start = self._find_untitled_start() if title_row is None else self._skip_titles(title_row)
        stop = self.value_rows[-1] + 1
        while stop < len(self.cells) and not self.is_blank_row[stop]:  # such as `Zoe, absent`
            stop += 1
        used = self.is_filled[start if title_row is None else title_row : stop].any(axis=0)
        columns = np.flatnonzero(used)
        return slice(start, stop), slice(columns[0], columns[-1] + 1)

    def _get_value_columns(self, row: int) -> NDArray:
        return self.is_value[row + 1 :].any(axis=0)

    def _has_only_placeholders(self, row: int, columns: NDArray) -> bool:
        texts = self.cells[row, columns & self.is_text[row]]
        return all(classify_cell(text.strip())[0] in (PLACEHOLDER, EMPTY) for text in texts)

    def _is_title_row(self, row: int) -> bool:
        """A title row has text above the values, and nothing but metadata above itself."""
        if (self.is_value[row] & ~self.is_text[row]).any() or self.is_blank_row[row]:
            return False
        columns = self._get_value_columns(row)
        required = columns.copy()
        if columns.sum() > 2:  # the title of an index column is often empty
            required[columns.argmax()] = False
        if not self.is_text[row, required].all():
            return False
        if self.is_value[row].any():  # "2024" is a title only above numbers that are not text
            is_text_number = (self.is_value & self.is_text)[row + 1 :, self.is_value[row]]
            if is_text_number.any():
                return False
        elif self._has_only_placeholders(row, columns):
            return False
        width = self.is_filled[row].sum()
        return all(
            self._is_metadata(i, columns, width) for i in self.value_rows[self.value_rows < row]
        )

    def _is_metadata(self, row: int, value_columns: NDArray, table_width: int) -> bool:
        """Return True for a row such as `Rate, 100` or a date, which does not fit the table."""
        first, count = int(self.is_filled[row].argmax()), int(self.is_filled[row].sum())
        if self.is_value[row, first]:
            is_date = type(self.cells[row, first]) is SerialDate
            value_column_count = int(value_columns.sum()) + is_date
            return count == 1 < min(table_width, value_column_count)
        is_key = self.cells[row, first].rstrip().endswith((":", "="))
        return is_key or value_columns[first] or count < table_width

    def _skip_titles(self, title_row: int) -> int:
        """Return the first data row, after any rows of units or further titles."""
        start = title_row + 1
        first_value_row = self.value_rows[self.value_rows > title_row][0]
        for row in range(start, first_value_row):
            columns = self._get_value_columns(row)
            texts = self.cells[row, columns & self.is_text[row]]
            has_label = self.is_text[row, ~columns].any()
            label_column = self.is_filled[first_value_row].argmax()
            lacks_label = not columns[label_column] and not has_label
            if self.is_blank_row[row] or lacks_label:
                is_header = True
            elif self._has_only_placeholders(row, columns):
                is_header = False
            elif self.is_blank_row[row - 1] or all(text[0] in "([" for text in texts):
                is_header = True
            else:
                is_full = self.is_text[row, columns].all()
                has_number = any(map(_SEPARATE_NUMBER.search, texts))
                is_header = is_full and not has_label and not has_number
            if not is_header:
                break
            start = row + 1
        return start

    def _find_untitled_start(self) -> int:
        start, columns = self.value_rows[0], self.is_value.any(axis=0)
        while start and self.is_text[start - 1, columns].any():
            if not self._has_only_placeholders(start - 1, columns):
                break
            start -= 1
        return start
