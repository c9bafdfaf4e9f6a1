"""Estimating a sheet's bounding box from its XML, before a reader allocates it."""

import re
lazy from zipfile import ZipFile

from pyoctave_stdlib.data.delimited import parse_cell_range

XLSX_SHEET_DIRECTORY = "xl/worksheets/"
# calamine allocates up to 64 bytes for each cell of the bounding box, even an empty one.
MAX_EMPTY_CELL_COUNT = 4_000_000
_DIMENSION = re.compile(rb'<(?:\w+:)?dimension ref="([A-Z]+\d+:[A-Z]+\d+)"')
_ODS_VALUE = b"office:value-type="


def has_sparse_xlsx_sheet(archive: ZipFile) -> bool:
    """Return True if a sheet spans far more cells than its XML has bytes."""
    for member in archive.infolist():
        if not member.filename.startswith(XLSX_SHEET_DIRECTORY):
            continue
        match = _DIMENSION.search(archive.open(member).read(4096))
        corners = match[1] if match else b"A1:" + _find_last_xlsx_cell(archive.read(member))
        if area := parse_cell_range(corners.decode()):
            count = (area.bottom - area.top + 1) * (area.right - area.left + 1)
            if count > member.file_size + MAX_EMPTY_CELL_COUNT:
                return True
    return False


def _find_last_xlsx_cell(xml: bytes) -> bytes:
    columns = set(re.findall(rb' r="([A-Z]+)\d', xml))
    last_column = max(columns, key=lambda letters: (len(letters), letters), default=b"A")
    return b"%b%d" % (last_column, max(map(int, re.findall(rb' r="(\d+)"', xml)), default=1))


def has_sparse_ods_sheet(archive: ZipFile) -> bool:
    """Return True if a sheet's values span far more cells than its XML has bytes."""
    for table in archive.read("content.xml").split(b"</table:table>"):
        # Repeated empty rows and cells after the last value cost nothing.
        rows = table[: table.rfind(_ODS_VALUE) + len(_ODS_VALUE)].split(b"<table:table-row")
        row_count = len(rows) + sum(_sum_repeats(row[:200], b"rows") for row in rows)
        used_parts = (row[: row.rfind(_ODS_VALUE)] for row in rows if _ODS_VALUE in row)
        widths = (part.count(b"<table:") + _sum_repeats(part, b"columns") for part in used_parts)
        if row_count * max(widths, default=0) > len(table) + MAX_EMPTY_CELL_COUNT:
            return True
    return False


def _sum_repeats(xml: bytes, axis: bytes) -> int:
    return sum(map(int, re.findall(rb'number-%b-repeated="(\d+)"' % axis, xml)))
