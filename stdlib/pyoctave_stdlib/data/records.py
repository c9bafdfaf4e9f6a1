"""Splitting the text of a table into records, and a record into fields."""

import csv
import os
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress

from pyoctave_stdlib.data.cells import SPREADSHEET_ERROR
from pyoctave_stdlib.data.text_files import iterate_blocks, split_lines
from pyoctave_stdlib.io.streams import FileStream, TextBuffer

# The delimiters that are not one literal character.
SINGLE_COLUMN = ""
WHITE_SPACE = " "
TAB_RUNS = "\t+"

_RECORD = re.compile(r'((?:(?<![^\n\t;|, ])"(?:[^"]|"")*+"(?![^\n\t;|, ])|[^\n])*+)\n')
_HASH_CELL = re.compile(rf"{SPREADSHEET_ERROR}|#\d")
_DOS_END_OF_FILE = "\x1a"
_TRAILING_COMMENT = re.compile(r'(?<=\d) +[#%] [A-Za-z][^\t;|,"]*$')
# Bounds the text that is buffered after a quotation mark that is never closed.
_MAX_JOINED_BLOCKS = 16


class BlockSource:
    """The rest of a stream as blocks of whole records. It can be iterated more than once."""

    def __init__(self, stream: TextBuffer) -> None:
        self._stream = stream
        self._start_offset = 0
        self._buffered_blocks: list[str] | None = None
        if isinstance(stream, FileStream) and stream.file.seekable() and not stream.encoding:
            self._start_offset = stream.tell()
        else:
            self._buffered_blocks = list(_join_quoted_blocks(iterate_blocks(stream)))
        self._needs_rewind = False

    def __iter__(self) -> Iterator[str]:
        if self._buffered_blocks is not None:
            return iter(self._buffered_blocks)
        if self._needs_rewind and isinstance(self._stream, FileStream):
            self._stream.seek(self._start_offset, os.SEEK_SET)
        self._needs_rewind = True
        return _join_quoted_blocks(iterate_blocks(self._stream))


def _join_quoted_blocks(text_blocks: Iterable[str]) -> Iterator[str]:
    """Join the blocks that a quoted field spans."""
    pending: list[str] = []
    quote_count = 0
    for block in text_blocks:
        pending.append(block)
        quote_count += block.count('"') if '"' in block else 0
        if quote_count % 2 == 0 or len(pending) == _MAX_JOINED_BLOCKS:
            yield "".join(pending)
            pending, quote_count = [], 0
    if pending:
        yield "".join(pending)


def split_records(block: str) -> list[str]:
    """Return an item for each line of `block`. A multi-line record is followed by empty items."""
    lines = split_lines(block)
    if '"' not in block or not any(line.count('"') % 2 for line in lines):
        return lines
    records = []
    for record in _RECORD.findall(block.removesuffix("\n") + "\n"):
        records += [record, *[""] * record.count("\n")]
    return records


def split_fields(record: str, delimiter: str) -> list[str]:
    """Return the fields of `record`, without quotation marks and outer white space."""
    if ("# " in record or "% " in record) and delimiter in (",", WHITE_SPACE, SINGLE_COLUMN):
        record = _TRAILING_COMMENT.sub("", record)
    if record.endswith(";") and delimiter in (",", WHITE_SPACE) and record.count(";") == 1:
        record = record[:-1]  # a row of a matrix literal
    if delimiter == WHITE_SPACE:
        record = record.strip(" \t").replace("\t", " ")
    elif delimiter == TAB_RUNS:
        record, delimiter = re.sub(r"\t[ \t]*", "\t", record.strip(" \t")), "\t"
    cells = None
    if '"' in record:
        with suppress(csv.Error):  # a quotation mark that is not closed is ordinary text
            cells = _split_quoted_fields(record, delimiter)
    if cells is None:
        if delimiter == WHITE_SPACE:
            return list(filter(None, record.split(" ")))
        cells = record.split(delimiter) if delimiter else [record]
    return [cell.strip(" \t") for cell in cells] if " " in record or "\t" in record else cells


def _split_quoted_fields(record: str, delimiter: str) -> list[str]:
    if delimiter != WHITE_SPACE and '" ' in record:  # the strict reader rejects such padding
        record = re.sub(rf'" +(?={re.escape(delimiter) or "$"}|$)', '"', record)
    return next(
        csv.reader([record], delimiter=delimiter or "\0", skipinitialspace=True, strict=True)
    )


def is_empty_row(record: str, cells: list[str]) -> bool:
    """Return True if `record` is blank or only delimiters.

    `""` is how CSV writes one empty cell.
    """
    return (not any(cells) and record != '""') or record == _DOS_END_OF_FILE


def is_quoted(field: str, record: str) -> bool:
    return '"' in record and '"' + field.replace('"', '""') + '"' in record


def is_comment(record: str, delimiter: str) -> bool:
    """Return True if `record` is a comment or a Markdown fence.

    #N/A and `#tag,3` start with a cell.
    """
    record = record.lstrip(" \t")
    if not record.startswith("#"):
        return record.startswith(("%", "```"))
    if _HASH_CELL.match(record):
        return False
    if delimiter in (SINGLE_COLUMN, WHITE_SPACE):
        return True
    return not re.match(rf"#(?!#* ).*{re.escape(delimiter[0])}[-+]?\d", record)
