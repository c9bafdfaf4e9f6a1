"""Reading and writing workbooks. LibreOffice saved the three files in formats/workbooks."""

import datetime
import re
import zipfile
from pathlib import Path

import openpyxl
import pytest

from pyoctave.values.errors import UNSUPPORTED, OctaveError
from pyoctave_stdlib.data import workbooks
from pyoctave_stdlib.data.sheet_extents import has_sparse_xlsx_sheet
from support.paths import TESTS_DIRECTORY

FIXTURES = TESTS_DIRECTORY / "formats" / "workbooks"
DATE = datetime.date(2026, 3, 1)


@pytest.fixture(params=["calamine", "openpyxl"])
def backend(request, monkeypatch):
    if request.param == "openpyxl":
        monkeypatch.setattr(workbooks, "has_calamine", lambda: False)
    elif not workbooks.has_calamine():
        pytest.skip("python-calamine has no build for this platform")
    return request.param


def write_workbook(rows, **cells):
    book = openpyxl.Workbook()
    for row in rows:
        book.active.append(row)
    for coordinate, value in cells.items():
        book.active[coordinate] = value
    book.active["Z1048576" if cells.get("A9") == "" else "J9"].font = openpyxl.styles.Font(b=True)
    book.save("book.xlsx")


def format_matrix(octave, expression):
    return octave(f"printf ('%s', mat2str ({expression}))")


@pytest.mark.parametrize("extension", ["xlsx", "xls", "ods"])
def test_every_format_has_the_same_cells(octave, backend, extension):
    octave(f"file = '{FIXTURES}/cells.{extension}';")
    if backend == "openpyxl" and extension != "xlsx":
        with pytest.raises(OctaveError, match=f"reading .{extension} files") as raised:
            octave("xlsread (file)")
        assert raised.value.identifier == UNSUPPORTED
        return
    assert format_matrix(octave, "readmatrix (file)") == (
        "[NaN NaN 0 NaN NaN;NaN 7.5 1 NaN 15;NaN 2.5 NaN NaN NaN]"
    )
    octave("[numbers, text, raw, limits] = odsread (file); [~, sheets] = xlsfinfo (file);")
    day = 740042 if extension == "ods" else 46082  # as in the io package
    assert format_matrix(octave, "numbers") == f"[NaN 0 {day} NaN;7.5 1 0.5 15]"
    assert format_matrix(octave, "[limits.numlimits, limits.rawlimits]") == "[3 6 1 6;4 5 1 6]"
    assert octave("printf ('%s|', text{4, 2}, raw{6, 3})") == "JosÃ©|2.5|"
    assert octave("printf ('%s ', sheets'{:})") == "Marks A1:F6 Empty Empty Offset C2:D3 "
    assert format_matrix(octave, "xlsread (file, 'Offset', 'D1:D9')") == "4"
    assert format_matrix(octave, "readmatrix (file, 'Sheet', 3, 'Range', 'B2:D3')") == (
        "[NaN 1 NaN;NaN NaN 4]"
    )
    assert format_matrix(octave, "size (xlsread (file, 'Empty'))") == "[0 0]"


@pytest.mark.parametrize(
    ("rows", "expected"),
    [
        ([["x", "y"], [1, "about 2.5"], [2, " 7.5 "]], "[1 NaN;2 7.5]"),
        ([["x", "y"], ["n/a", "n/a"], [2, 3]], "[NaN NaN;2 3]"),
        ([["x", "y"], ["m", "kg"], [2, 3]], "[2 3]"),
        ([["x"], ["#DIV/0!"], [2], ["1,5"], ["Na"]], "[NaN;2;NaN;NaN]"),
        (
            [["Name", "Score"], ["Ana", "ill"], ["Rui", 7], ["Zoe", "ill"]],
            "[NaN NaN;NaN 7;NaN NaN]",
        ),
        ([["Name", "2024", "2025"], ["Ana", 1, 2]], "[NaN 1 2]"),
        (
            [["Name", "Score"], [None, "-"], ["Ana", "\uff11\uff12"], ["Rui", "10²"]],
            "[NaN 12;NaN NaN]",
        ),
        ([[2026], ["a", "b"], [1, 2]], "[1 2]"),
        ([["1", "2"], ["3", "4"]], "[1 2;3 4]"),
        ([["Rate", 100], [DATE], [], ["t", "v"], [1, 2]], "[1 2]"),
        ([["Day", "v"], [DATE, None], [DATE, 2]], "[NaN NaN;NaN 2]"),
        ([[1, 2], ["to", "do"], [], [3, 4], [], ["Source: lab"]], "[1 2;NaN NaN;NaN NaN;3 4]"),
        ([["Heading"], [], [None, None, "x"], [None, None, 5]], "5"),
    ],
)
def test_readmatrix_keeps_every_data_row_and_column(octave, backend, rows, expected):
    write_workbook(rows)
    assert format_matrix(octave, "readmatrix ('book.xlsx')") == expected


def test_readmatrix_rejects_a_sheet_without_numbers(octave):
    write_workbook([["See the next sheet"]])
    with pytest.raises(OctaveError, match="no rows of numbers"):
        octave("readmatrix ('book.xlsx')")


def test_formatted_empty_cells_do_not_count(octave, backend):
    write_workbook([[1, 2], [3, 4]], A9="")
    assert format_matrix(octave, "xlsread ('book.xlsx')") == "[1 2;3 4]"


def test_a_distant_cell_needs_a_range(octave, backend):
    write_workbook([[1, 2]], XFD5000=5)
    with pytest.raises(OctaveError, match="spans more than"):
        octave("xlsread ('book.xlsx')")
    assert format_matrix(octave, "xlsread ('book.xlsx', 'A:B')") == "[1 2]"
    assert format_matrix(octave, "xlsread ('book.xlsx', '5000:5000')") == "5"


def test_a_distant_cell_is_detected_without_a_declared_dimension(octave):
    write_workbook([[1, 2]], XFD5000=5)
    with zipfile.ZipFile("book.xlsx") as source, zipfile.ZipFile("bare.xlsx", "w") as target:
        for name in source.namelist():
            target.writestr(name, re.sub(rb"<dimension[^>]*>", b"", source.read(name)))
    with zipfile.ZipFile("bare.xlsx") as archive:
        assert has_sparse_xlsx_sheet(archive)
    assert format_matrix(octave, "xlsread ('bare.xlsx', 'A1:B9')") == "[1 2]"


def test_a_distant_cell_of_an_ods_file_is_rejected_before_loading(octave):
    gap = b'<table:table-row table:number-rows-repeated="1000000"></table:table-row>'
    with (
        zipfile.ZipFile(FIXTURES / "cells.ods") as source,
        zipfile.ZipFile("far.ods", "w") as target,
    ):
        for name in source.namelist():
            row_end = b"</table:table-row>"
            target.writestr(name, source.read(name).replace(row_end, row_end + gap, 1))
    with pytest.raises(OctaveError, match="millions of empty cells"):
        octave("xlsread ('far.ods')")


@pytest.mark.parametrize("contents", [b"", b"1,2\n", b"PK\3\4", b"\xd0\xcf\x11\xe0" + bytes(600)])
def test_a_corrupt_workbook_is_an_error(octave, contents):
    Path("book.xls").write_bytes(contents)
    with pytest.raises(OctaveError, match=r"not a readable workbook|python-calamine"):
        octave("xlsread ('book.xls')")


def test_xlswrite_crops_to_the_range_with_a_warning(octave):
    octave("xlswrite ('book.xlsx', [1, 2; 3, 4], 1, 'B1:B2', 'OCT');")
    assert format_matrix(octave, "xlsread ('book', 1, [], 'OCT')") == "[1;3]"
    assert "2x2 DATA is cropped to 2x1" in octave.stderr


def test_xlswrite_replaces_a_date_and_reports_stale_formulas(octave):
    write_workbook([[DATE, "=A1+1"]])
    octave("xlswrite ('book.xlsx', 7);")
    assert format_matrix(octave, "readmatrix ('book.xlsx')") == "7"
    assert "formulas of 'book.xlsx'" in octave.stderr


def test_xlswrite_rejects_a_merged_cell(octave):
    Path("book.xlsx").write_bytes((FIXTURES / "cells.xlsx").read_bytes())
    with pytest.raises(OctaveError, match="B1 is inside a merged range"):
        octave("xlswrite ('book.xlsx', [1, 2])")
