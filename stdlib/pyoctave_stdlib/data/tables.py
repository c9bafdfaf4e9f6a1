"""readmatrix and importdata, which detect the dialect of a table, and writematrix."""

import csv
import os
import re
import sys
from collections.abc import Iterable, Sequence
from io import StringIO
from math import nan

lazy import numpy as np

from pyoctave.runtime.arguments import (
    parse_integer_arg,
    parse_numeric_array_arg,
    parse_option_pairs,
    parse_string_arg,
)
from pyoctave.runtime.builtin import MATLAB_PACKAGE, builtin
from pyoctave.syntax.encodings import decode_text
from pyoctave.values.conversion import (
    count_elements,
    encode_octave_string,
    from_ndarray,
    get_char_rows,
    to_ndarray,
    to_octave_string,
)
from pyoctave.values.errors import OctaveError, make_unsupported_error
from pyoctave.values.escapes import expand_template_escapes
from pyoctave.values.predicates import is_array, is_char, is_numeric
from pyoctave.values.types import BuiltinResult, Cell, NDArray, Struct, Value, make_empty_matrix
from pyoctave_stdlib.arrays.constants import NA
from pyoctave_stdlib.data import spreadsheets
from pyoctave_stdlib.data.delimited import Area, dlmwrite
from pyoctave_stdlib.data.dialect_detection import DialectOptions
from pyoctave_stdlib.data.records import SINGLE_COLUMN, WHITE_SPACE, BlockSource
from pyoctave_stdlib.data.table_reading import TextTable, read_table
from pyoctave_stdlib.data.text_files import open_output_file, open_text_stream, split_lines
lazy from pyoctave.runtime.interpreter import Interpreter

_DELIMITER_NAMES = {"comma": ",", "space": " ", "tab": "\t", "semi": ";", "bar": "|"}
_IMAGES = (".bmp", ".gif", ".jpg", ".jpeg", ".pbm", ".pgm", ".png", ".ppm", ".tif", ".tiff")
_SPREADSHEETS = (".xlsx", ".xlsm", ".xls", ".ods")
_TEXT_OPTIONS = ("delimiter", "decimalseparator", "thousandsseparator")
_NUMBER_START = r'"?(?:[-+]|\xe2\x88\x92)?(?:\.?\d|Inf|NaN|NA)'
# importdata reads a table only where a delimiter stands between numbers, or a line is one number.
# Punctuation with a space counts only if no word follows, which excludes sentences.
_NUMERIC_LINE = re.compile(
    rf'(?:\d|Inf|NaN|NA)"?(?:(?:[ \t]++|[,;|:]++){_NUMBER_START}'
    rf"|[ \t,;|:]++{_NUMBER_START}[-+\d.eE]*+ *+(?:[\t,;|]|$))"
    rf'|^[ \t,;|]*+{_NUMBER_START}[-+\d.eEij]*+[ \t,;|"]*+$',
    re.MULTILINE,
)


def _get_extension(name: str) -> str:
    return os.path.splitext(name)[1].lower()


def _parse_options(
    args: Sequence[Value], function_name: str, known: Iterable[str]
) -> dict[str, Value]:
    options, unpaired = {}, "options must come as pairs of a name and a value"
    for name, value in parse_option_pairs(args, function_name, "an option's name", unpaired):
        if name.lower() not in known:
            raise make_unsupported_error(f"the option '{name}' of {function_name}")
        options[name.lower()] = value
    return options


def _parse_character_option(options: dict[str, Value], key: str, function_name: str) -> str | None:
    if key not in options:
        return None
    text = expand_template_escapes(parse_string_arg(options[key], f"{function_name}: {key}"))
    text = _DELIMITER_NAMES.get(text.lower(), text)
    allowed = {"decimalseparator": ".,", "thousandsseparator": "., '"}.get(key, text)
    if len(text) != 1 or text in '"\r\n' or text not in allowed:
        raise OctaveError(f"{function_name}: '{text}' cannot be the {key}")
    return text


@builtin(package=MATLAB_PACKAGE)
def readmatrix(file: Value, *args: Value, interp: Interpreter) -> BuiltinResult:
    """m = readmatrix (file), readmatrix (file, name, value, ...)

    Read the numbers of a text table or a sheet. The header, the delimiter and the decimal mark
    are detected; text and empty fields become NaN. The options are "NumHeaderLines", "Delimiter",
    "DecimalSeparator", "ThousandsSeparator", "Range" and "Sheet".

    Example: dlmwrite ("table.csv", [1, 2; 3, 4], ";"); m = readmatrix ("table.csv")
    """
    name = parse_string_arg(file, "readmatrix: FILE")
    known = ("numheaderlines", "headerlines", "range", "sheet", *_TEXT_OPTIONS)
    options = _parse_options(args, "readmatrix", known)
    area = _parse_range(options["range"]) if "range" in options else None
    if (header_lines := options.get("numheaderlines", options.get("headerlines"))) is not None:
        area = area or Area()
        top = max(area.top, parse_integer_arg(header_lines, "readmatrix: NumHeaderLines", 0))
        area = area._replace(top=top)
    is_workbook = _get_extension(name) in _SPREADSHEETS
    for key in options.keys() & (_TEXT_OPTIONS if is_workbook else ("sheet",)):
        file_kind = "text files" if is_workbook else "workbooks"
        raise OctaveError(f"readmatrix: the option '{key}' applies only to {file_kind}")
    if is_workbook:
        cells = spreadsheets.read_sheet(interp, name, options.get("sheet"), area, "readmatrix")
        return from_ndarray(spreadsheets.extract_numbers(cells, trim=area is None))
    delimiter, decimal_mark, thousands_separator = (
        _parse_character_option(options, key, "readmatrix") for key in _TEXT_OPTIONS
    )
    if decimal_mark and decimal_mark == thousands_separator:
        raise OctaveError("readmatrix: DecimalSeparator and ThousandsSeparator must differ")
    dialect_options = DialectOptions(
        "readmatrix",
        name,
        delimiter,
        decimal_mark,
        thousands_separator or "",
        header_line_count=area.top if area else None,
        line_limit=area.bottom + 1 if area else sys.maxsize,
    )
    with open_text_stream(
        interp, name, "readmatrix", f"readmatrix: unable to open '{name}'"
    ) as stream:
        table = read_table(BlockSource(stream), dialect_options, nan, keeps_text=False)
    if area:
        return from_ndarray(_select_columns(table.numbers, area.left, area.right + 1))
    if table.numbers.size and not table.dialect.column_count:
        raise OctaveError(f"readmatrix: found no rows of numbers in '{name}'")
    return from_ndarray(table.numbers)


def _select_columns(matrix: NDArray, start: int, stop: int) -> NDArray:
    return matrix if start == 0 and stop >= matrix.shape[1] else matrix[:, start:stop].copy("F")


def _parse_range(value: Value) -> Area:
    if is_char(value):
        return spreadsheets.parse_range_arg(value, "readmatrix")
    corners = parse_numeric_array_arg(value, "readmatrix").real.ravel()
    if len(corners) not in (1, 2, 4) or not ((corners >= 1) & (corners < 2**62)).all():
        raise OctaveError('readmatrix: Range must be like "A2:C9" or [2, 1, 9, 3]')
    return Area(*(int(corner) - 1 for corner in corners))


@builtin(package=MATLAB_PACKAGE)
def writematrix(matrix: Value, file: Value, *args: Value, interp: Interpreter) -> None:
    """writematrix (m, file), writematrix (m, file, name, value, ...)

    Write a matrix as comma-separated text, or as a sheet if the name ends in .xlsx. The options
    are "Delimiter", "WriteMode" ("overwrite" or "append"), "Sheet" and "Range".

    Example: writematrix ([1, 2; 3, 4], "table.csv", "Delimiter", "semi")
    """
    name = parse_string_arg(file, "writematrix: FILE")
    if not is_array(matrix):
        raise OctaveError("writematrix: M must be a numeric, logical or char array")
    if not is_char(matrix):
        data = to_ndarray(matrix)
        matrix = from_ndarray(data.reshape((len(data), data.size // max(len(data), 1)), order="F"))
    if _get_extension(name) in _SPREADSHEETS:
        options = _parse_options(args, "writematrix", ("sheet", "range"))
        location = (options.get(key, make_empty_matrix()) for key in ("sheet", "range"))
        spreadsheets.xlswrite(name, matrix, *location, interp=interp)
        return
    options = _parse_options(args, "writematrix", ("delimiter", "writemode"))
    delimiter = _parse_character_option(options, "delimiter", "writematrix") or ","
    mode = parse_string_arg(options.get("writemode", "overwrite"), "writematrix: WriteMode").lower()
    if mode not in ("overwrite", "append"):
        raise OctaveError('writematrix: WriteMode must be "overwrite" or "append"')
    name += "" if _get_extension(name) else ".txt"
    if is_char(matrix) or not count_elements(matrix):
        lines = (
            [_format_field(row, delimiter) for row in get_char_rows(matrix)]
            if is_char(matrix)
            else []
        )
        with open_output_file(interp, name, "writematrix", mode == "append") as opened:
            opened.write("".join(line + "\n" for line in lines).encode("latin-1"))
        return
    precision = {"f": "%.7g", "F": "%.7g", "d": "%.15g", "D": "%.15g"}.get(data.dtype.char, "%d")
    append = "on" if mode == "append" else "off"
    dlmwrite(name, matrix, delimiter, "precision", precision, "append", append, interp=interp)


def _format_field(text: str, delimiter: str) -> str:
    line = StringIO()
    csv.writer(line, delimiter=delimiter).writerow([text] if text else [])
    return line.getvalue().removesuffix("\r\n")


@builtin
def importdata(
    file: Value, delimiter: Value = "", header_rows: Value | None = None, *, interp: Interpreter
) -> BuiltinResult:
    """[data, delimiter, header_rows] = importdata (file, delimiter, header_rows)

    Read a text table, a MAT file, a sheet or an image. A table with text gives a struct with the
    fields data, textdata and perhaps colheaders or rowheaders; one without gives a matrix.

    Example: csvwrite ("table.csv", [1, 2; 3, 4]); m = importdata ("table.csv")
    """
    name = parse_string_arg(file, "importdata: FNAME")
    delimiter_text = (
        expand_template_escapes(to_octave_string(delimiter)) if is_char(delimiter) else None
    )
    if delimiter_text is None or len(delimiter_text) > 1:
        raise OctaveError("importdata: DELIMITER must be a single character")
    header_line_count = None
    if header_rows is not None:
        count = (
            to_ndarray(header_rows).item()
            if is_numeric(header_rows) and count_elements(header_rows) == 1
            else -1
        )
        if not (count.real >= 0 and float(count.real).is_integer()):
            raise OctaveError("importdata: HEADER_ROWS must be an integer >= 0")
        header_line_count = int(count.real)
    if (other := _import_other_format(interp, name)) is not None:
        return other, nan, 0.0
    with open_text_stream(interp, name, "fopen", os.strerror(2)) as stream:
        source = BlockSource(stream)
        if delimiter_text not in ("\r", "\n") and (
            delimiter_text or any(map(_NUMERIC_LINE.search, source))
        ):
            options = DialectOptions(
                "importdata", name, delimiter_text or None, header_line_count=header_line_count
            )
            table = read_table(source, options, NA)
            if table.dialect.column_count:
                return _convert_table(table), table.dialect.delimiter[:1], len(table.header_lines)
        lines = [line for block in source for line in split_lines(block)]
    lines[1:] = filter(None, lines[1:])
    return _create_cellstr(lines, (-1, 1) if lines else (1, 0)), "", len(lines)


def _import_other_format(interp: Interpreter, name: str) -> Value | None:
    extension = _get_extension(name)
    if extension in (".avi", ".au", ".snd", ".wav", ".flac", ".ogg"):
        raise OctaveError(f"importdata: not implemented for file format {extension}")
    if extension in _IMAGES:
        return interp.call("imread", name)
    if extension == ".mat":
        loaded = interp.call("load", name)
        has_one_variable = isinstance(loaded, Struct) and len(loaded.fields) == 1
        return next(iter(loaded.fields.values())) if has_one_variable else loaded
    if extension in _SPREADSHEETS:
        data, text, _ = spreadsheets.xlsread(name, interp=interp)
        return Struct({"data": data, "textdata": text}) if count_elements(text) else data
    return None


def _create_cellstr(strings: Iterable[str], shape: tuple[int, int] = (-1, 1)) -> Cell:
    return Cell.of(
        (encode_octave_string(decode_text(string.encode("latin-1"))) for string in strings), shape
    )


def _convert_table(table: TextTable) -> Value:
    """Return the matrix or struct that importdata returns for `table`."""
    matrix, header_lines, text_columns = table.numbers, table.header_lines, table.text_columns
    if not any(header_lines) and not text_columns:
        return from_ndarray(matrix)
    label_count = 0  # of the leading columns that hold only text
    while (
        label_count < matrix.shape[1] - 1
        and label_count in text_columns
        and np.isnan(matrix[:, label_count]).all()
    ):
        label_count += 1
    row_count = len(header_lines) + len(matrix) * bool(label_count)
    labels = np.full((row_count, label_count or 1), "", object)
    labels[: len(header_lines), 0] = header_lines
    other_cells = []
    for column, texts in text_columns.items():
        if column < label_count:
            labels[len(header_lines) :, column][list(texts)] = list(texts.values())
        else:
            other_cells += [(row, column, text) for row, text in texts.items()]
    result = {
        "data": from_ndarray(_select_columns(matrix, label_count, matrix.shape[1])),
        "textdata": _create_cellstr(
            [*labels.ravel("F"), *(text for *_, text in sorted(other_cells))]
        ),
    }
    if label_count == 1:
        result["rowheaders"] = _create_cellstr(labels[len(header_lines) :, 0])
    names = _split_column_headers(table)
    if len(names) == matrix.shape[1] - label_count:
        result["colheaders"] = _create_cellstr(names, (1, -1))
    return Struct(result)


def _split_column_headers(table: TextTable) -> list[str]:
    """Return the last header line as Octave splits it, which keeps quotation marks and spaces."""
    line, delimiter = table.header_lines[-1] if table.header_lines else "", table.dialect.delimiter
    if not line or delimiter == SINGLE_COLUMN:
        return [line] if line else []
    names = line.split(None if delimiter == WHITE_SPACE else delimiter[0])
    titles = table.dialect.titles
    return list(titles) if len(names) > len(titles) > 0 else names
