"""xlsread, xlswrite and xlsfinfo, with the call forms of Octave's io package."""

import os
import re
import warnings
from io import BytesIO
from math import isfinite, nan
from typing import Any

lazy import numpy as np
lazy import openpyxl
lazy from openpyxl.cell import MergedCell
lazy from openpyxl.utils import get_column_letter

from pyoctave.runtime.arguments import is_given, parse_integer_arg, parse_string_arg
from pyoctave.runtime.builtin import builtin
from pyoctave.values.conversion import (
    count_elements,
    decode_octave_string,
    encode_octave_string,
    from_ndarray,
    get_char_rows,
    to_ndarray,
    to_octave_string,
)
from pyoctave.values.errors import OctaveError, make_unsupported_error, warn
from pyoctave.values.predicates import is_array, is_char, is_complex
from pyoctave.values.types import (
    Cell,
    FunctionHandle,
    NDArray,
    Struct,
    Value,
    make_empty_matrix,
    make_filled_array,
)
from pyoctave_stdlib.data.delimited import Area, parse_cell_range
from pyoctave_stdlib.data.sheet_tables import parse_numbers
from pyoctave_stdlib.data.text_files import open_input_file, open_output_file
from pyoctave_stdlib.data.workbooks import (
    Block,
    ErrorCell,
    SerialDate,
    Workbook,
    has_formulas,
    make_cell_array,
    mask_types,
)
lazy from pyoctave.runtime.interpreter import Interpreter

_MAX_ROW_COUNT, _MAX_COLUMN_COUNT = 1_048_576, 16_384
_MAX_SHEET_NUMBER = 255
_EXTENSIONS = (".xlsx", ".xlsm", ".xls", ".ods")
# The io package's names for its back ends. All of them read and write the same cells.
_INTERFACES = ("oct", "com", "poi", "jxl", "oxs", "uno", "otk", "jod", "basic")
_FILE_TYPES = {
    "xlsx": ("Microsoft Excel Spreadsheet", "xlOpenXMLWorkbook"),
    "xls": ("Microsoft Excel Spreadsheet", "xlWorkbookNormal"),
    "ods": ("OpenOffice.org Calc spreadsheet", "ODSWorkbook"),
}


def parse_range_arg(value: Value, function_name: str) -> Area:
    """Parse "B2:D9", "B:D" or "2:9". "B2" is the corner of an area without bounds."""
    text = parse_string_arg(value, f"{function_name}: RANGE").replace("$", "")
    corners = re.sub(r"^([A-Za-z]+):([A-Za-z]+)$", rf"\g<1>1:\g<2>{_MAX_ROW_COUNT}", text)
    corners = re.sub(r"^(\d+):(\d+)$", r"A\1:XFD\2", corners)
    area = parse_cell_range(corners if ":" in corners else corners + ":")
    if not area or area.top < 0 or area.top > area.bottom or area.left > area.right:
        raise OctaveError(f"{function_name}: '{text}' is not a range like \"A2:C9\"")
    return area


def _read_file(interp: Interpreter, name: str, function_name: str) -> bytes:
    message = f"{function_name}: unable to open file '{name}'"
    with open_input_file(interp, name, function_name, message) as file:
        return file.read()


def _open_workbook(interp: Interpreter, name: str, function_name: str) -> Workbook:
    if not os.path.splitext(name)[1]:
        candidates = (name + extension for extension in _EXTENSIONS)
        name = next(
            (x for x in candidates if os.path.isfile(interp.resolve_path(x))), name + ".xlsx"
        )
    return Workbook(_read_file(interp, name, function_name), name, function_name)


def _find_sheet(names: list[str], sheet: Value | None, function_name: str) -> str | None:
    """Return the element of `names` that `sheet`, a name or a one-based number, selects."""
    if sheet is None or not is_given(sheet):
        return names[0] if names else None
    if is_char(sheet):
        title = decode_octave_string(to_octave_string(sheet)).lower()
        return next((name for name in names if name.lower() == title), None)
    number = parse_integer_arg(sheet, f"{function_name}: SHEET", 1)
    return names[number - 1] if number <= len(names) else None


def _read_block(book: Workbook, sheet: Value | None, area: Area) -> Block:
    sheet_name = _find_sheet(book.sheet_names, sheet, book.function_name)
    if sheet_name is None:
        names = ", ".join(f"'{name}'" for name in book.sheet_names)
        message = f"{book.function_name}: no such sheet in '{book.file_name}'"
        raise OctaveError(message, note=f"its sheets are {names}")
    block = book.read_cells(sheet_name, area)
    if not block.cells.size and not is_given(sheet) and area == Area() and book.sheet_names[1:]:
        warn(
            f"{book.function_name}: the first sheet of '{book.file_name}' is empty; select another"
        )
    return block


def read_sheet(
    interp: Interpreter, name: str, sheet: Value | None, area: Area | None, function_name: str
) -> NDArray:
    """Return cells as in `Block`: from the corner of `area`, or else from the first used ones."""
    block = _read_block(_open_workbook(interp, name, function_name), sheet, area or Area())
    if area is None:
        return block.cells
    if not block.cells.size:
        return block.cells
    row_count, column_count = block.cells.shape
    top, left = block.top - area.top, block.left - area.left
    cells = make_cell_array((top + row_count, left + column_count), function_name)
    cells[top:, left:] = block.cells
    return cells


def extract_numbers(cells: NDArray, trim: bool = True) -> NDArray:
    """Return readmatrix's matrix for `cells`. `trim` removes the header."""
    return parse_numbers(cells, skip_header=trim)


def _check_interface(args: tuple[Value, ...], function_name: str) -> None:
    """Validate the trailing INTERFACE and VERBOSE arguments, which select and report a back end."""
    for arg in filter(is_given, args):
        if isinstance(arg, FunctionHandle):
            raise make_unsupported_error(f"the function argument of {function_name}")
        if is_char(arg) and to_octave_string(arg).lower() not in _INTERFACES:
            raise OctaveError(
                f"{function_name}: unknown spreadsheet interface '{to_octave_string(arg)}'"
            )


def _split_location(
    args: tuple[Value, ...], function_name: str
) -> tuple[Value | None, Value | None]:
    """Return SHEET and RANGE from the arguments ([sheet], [range], [interface])."""
    if args and is_given(args[0]) and is_char(args[0]) and ":" in to_octave_string(args[0]):
        args = (make_empty_matrix(), *args)  # a sheet's name cannot contain a colon
    _check_interface(args[2:], function_name)
    sheet, cell_range = (*args, None, None)[:2]
    return sheet, cell_range if is_given(cell_range) else None


def _get_limits(block: Block) -> Value:
    """Return the one-based [left, right; top, bottom] of `block`."""
    if not block.cells.size:
        return make_empty_matrix()
    row_count, column_count = block.cells.shape
    limits = [[block.left + 1, block.left + column_count], [block.top + 1, block.top + row_count]]
    return from_ndarray(np.array(limits, float))


def _read_outputs(
    interp: Interpreter, function_name: str, file: Value, args: tuple[Value, ...], nout: int
) -> tuple[Value, ...]:
    name = parse_string_arg(file, f"{function_name}: FILE")
    sheet, cell_range = _split_location(args, function_name)
    area = Area() if cell_range is None else parse_range_arg(cell_range, function_name)
    if cell_range is not None and ":" not in to_octave_string(cell_range):
        area = area._replace(bottom=area.top, right=area.left)
    block = _read_block(_open_workbook(interp, name, function_name), sheet, area)
    cells = block.cells
    # An error counts as NaN, so that one at the edge of the numbers does not shift the others.
    cells[mask_types(cells, ErrorCell)] = nan
    is_date = mask_types(cells, SerialDate)
    cells[is_date] = list(map(float, cells[is_date]))
    is_number, is_text = mask_types(cells, float, bool), mask_types(cells, str)
    numbers = block._replace(cells=np.where(is_number, cells, nan).astype(float)).crop(is_number)
    text = block._replace(cells=np.where(is_text, cells, "")).crop(is_text)
    raw = np.where(is_number | is_text, cells, make_filled_array(cells.shape, make_empty_matrix()))
    outputs = from_ndarray(numbers.cells), Cell(text.cells), Cell(np.asfortranarray(raw))
    if nout <= len(outputs):
        return outputs
    blocks = {"numlimits": numbers, "txtlimits": text, "rawlimits": block}
    return *outputs, Struct({key: _get_limits(part) for key, part in blocks.items()})


@builtin(package="io")
def xlsread(file: Value, *args: Value, interp: Interpreter, nout: int = 1) -> tuple[Value, ...]:
    """[numbers, text, raw, limits] = xlsread (file, sheet, range), xlsread (file, range)

    Read a sheet of an .xlsx, .xls or .ods workbook: the smallest block that holds its numbers (NaN
    where a cell has none), the one that holds its text, all of its cells, and the position of each
    block as [left, right; top, bottom].

    Example: xlswrite ("book.xlsx", {"x", "y"; 1, 2}); [m, names] = xlsread ("book.xlsx")
    """
    return _read_outputs(interp, "xlsread", file, args, nout)


@builtin(package="io")
def odsread(file: Value, *args: Value, interp: Interpreter, nout: int) -> tuple[Value, ...]:
    """[numbers, text, raw, limits] = odsread (file, sheet, range)

    The same as `xlsread`.

    Example: xlswrite ("book.xlsx", [1, 2]); odsread ("book.xlsx")
    """
    return _read_outputs(interp, "odsread", file, args, nout)


@builtin(package="io")
def xlsfinfo(file: Value, *args: Value, interp: Interpreter, nout: int) -> tuple[Value, ...]:
    """[type, sheets, format] = xlsfinfo (file)

    Describe a workbook. `sheets` has a row for each sheet, with its name and its used range;
    without that output, they are printed.

    Example: xlswrite ("book.xlsx", [1, 2]); [~, sheets] = xlsfinfo ("book.xlsx")
    """
    _check_interface(args, "xlsfinfo")
    if nout > 3:
        raise make_unsupported_error("the named ranges of xlsfinfo")
    book = _open_workbook(interp, parse_string_arg(file, "xlsfinfo: FILE"), "xlsfinfo")
    rows = [
        (encode_octave_string(name), _format_range(book.read_cells(name, Area())))
        for name in book.sheet_names
    ]
    if nout < 2:
        for number, (name, used) in enumerate(rows, 1):
            description = used if used == "Empty" else f"(Used range ~ {used})"
            interp.stdout.write(f"{number:3}: {name:32} {description}\n")
    file_type, format_name = _FILE_TYPES[book.format]
    return file_type, Cell(np.array(rows, object).reshape(-1, 2)), format_name


def _format_range(block: Block) -> str:
    if not block.cells.size:
        return "Empty"
    (left, right), (top, bottom) = to_ndarray(_get_limits(block)).astype(int).tolist()
    return f"{get_column_letter(left)}{top}:{get_column_letter(right)}{bottom}"


@builtin(package="io")
def xlswrite(
    file: Value, data: Value, *args: Value, interp: Interpreter, nout: int = 0
) -> float | None:
    """xlswrite (file, data), xlswrite (file, data, sheet, range), status = xlswrite (...)

    Write a matrix or a cell array into a sheet of an .xlsx workbook, keeping its other cells. Data
    beyond the range is left out. Text is always stored as text, never as a formula.

    Example: xlswrite ("book.xlsx", [1, 2; 3, 4], "Results", "B2")
    """
    name = parse_string_arg(file, "xlswrite: FILE")
    extension = os.path.splitext(name)[1].lower()
    if extension not in ("", ".xlsx", ".xlsm"):
        error = make_unsupported_error(f"xlswrite for {extension} files")
        error.note = "give the file the extension .xlsx, or use writematrix for text files"
        raise error
    name += "" if extension else ".xlsx"
    sheet, cell_range = _split_location(args, "xlswrite")
    area = Area() if cell_range is None else parse_range_arg(cell_range, "xlswrite")
    rows = _crop_rows(_convert_rows(data), area)
    is_new = not os.path.exists(interp.resolve_path(name))
    book = openpyxl.Workbook() if is_new else _load_for_update(interp, name)
    worksheet = _get_or_create_sheet(book, sheet, is_new)
    for row_number, row in enumerate(rows, area.top + 1):
        for column_number, content in enumerate(row, area.left + 1):
            cell = worksheet.cell(row_number, column_number)
            if type(cell) is MergedCell:
                if content is None:
                    continue
                raise OctaveError(f"xlswrite: cell {cell.coordinate} is inside a merged range")
            cell.value = content
            if isinstance(content, str):
                cell.data_type = "s"
            elif not is_new and cell.is_date:  # the number would read back as a date
                cell.number_format = "General"
    with open_output_file(interp, name, "xlswrite") as opened:
        book.save(opened)
    return 1.0 if nout else None


def _crop_rows(rows: list[list[Any]], area: Area) -> list[list[Any]]:
    row_count, column_count = len(rows), len(rows[0]) if rows else 0
    height = min(row_count, area.bottom + 1 - area.top)
    width = min(column_count, area.right + 1 - area.left)
    if area.top + height > _MAX_ROW_COUNT or area.left + width > _MAX_COLUMN_COUNT:
        raise OctaveError("xlswrite: the data does not fit in a sheet")
    if (height, width) != (row_count, column_count):
        warn(f"xlswrite: {row_count}x{column_count} DATA is cropped to {height}x{width} by RANGE")
    return [row[:width] for row in rows[:height]]


def _load_for_update(interp: Interpreter, name: str) -> Any:
    data = _read_file(interp, name, "xlswrite")
    try:
        with warnings.catch_warnings(action="ignore"):
            book = openpyxl.load_workbook(BytesIO(data), keep_vba=name.lower().endswith(".xlsm"))
    except Exception:  # openpyxl has no exception class of its own for a damaged file
        raise OctaveError(f"xlswrite: '{name}' is not a readable .xlsx workbook") from None
    if has_formulas(data):
        warn(
            f"xlswrite: the formulas of '{name}' read as empty until a spreadsheet program saves it"
        )
    return book


def _get_or_create_sheet(book: Any, sheet: Value | None, is_new: bool) -> Any:
    if is_new:
        book.active.title = "Sheet1"
    names = [worksheet.title for worksheet in book.worksheets]
    if (name := _find_sheet(names, sheet, "xlswrite")) is not None:
        return book[name]
    assert sheet is not None  # a workbook has a first sheet
    if not is_char(sheet):
        number = parse_integer_arg(sheet, "xlswrite: SHEET")
        if number > _MAX_SHEET_NUMBER:
            raise OctaveError(
                f"xlswrite: SHEET must be a name, or a number up to {_MAX_SHEET_NUMBER}"
            )
        return [book.create_sheet(f"Sheet{index + 1}") for index in range(len(names), number)][-1]
    title = decode_octave_string(to_octave_string(sheet))
    if len(title) > 31 or set(title) & set("\\/*?:[]"):
        raise OctaveError(
            "xlswrite: a sheet's name has at most 31 characters, and none of \\/*?:[]"
        )
    worksheet = book.active if is_new else book.create_sheet()
    worksheet.title = title
    return worksheet


def _convert_rows(data: Value) -> list[list[Any]]:
    if is_char(data):
        return [[_convert_content(row)] for row in get_char_rows(data)]
    if not isinstance(data, Cell) and not is_array(data):
        raise OctaveError("xlswrite: DATA must be a matrix or a cell array")
    grid = data.data if isinstance(data, Cell) else to_ndarray(data)
    if grid.ndim > 2:
        raise OctaveError("xlswrite: DATA must have two dimensions")
    return [list(map(_convert_content, row)) for row in grid.tolist()]


def _convert_content(value: Value) -> Any:
    if type(value) is int or (type(value) is float and isfinite(value)):
        return value
    if is_char(value):
        text = decode_octave_string("\n".join(get_char_rows(value)))
        if len(text) > 32_767 or any(char < " " and char not in "\t\r\n" for char in text):
            raise OctaveError("xlswrite: text is too long for a cell, or has control characters")
        return text or None
    if not is_array(value) or count_elements(value) > 1 or is_complex(value):
        raise OctaveError("xlswrite: each cell must hold one real number or a string")
    number = to_ndarray(value).item() if count_elements(value) else nan
    return number if isfinite(number) else None if number != number else str(number).title()
