"""The evidence for dialect detection: the distinct kinds of row that each delimiter gives."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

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
)
from pyoctave_stdlib.data.records import (
    WHITE_SPACE,
    is_comment,
    is_empty_row,
    is_quoted,
    split_fields,
    split_records,
)

# Up to this many rows are all kept, in order, to find the header among them.
HEAD_ROW_COUNT = 100
# Records that differ only in their digits have one shape, and are classified once. A zero before
# a decimal mark is kept, by way of \x01, because 0,250 has no thousands separator.
_SHAPE_TABLE = str.maketrans("0123456789\x01", "11111111110")
_GROUPED_FORMATS = (NumberFormat.GROUPED_POINT.value, NumberFormat.GROUPED_COMMA.value)


class Row(NamedTuple):
    """A record as one delimiter splits it. `kinds` has a character for each field."""

    line_index: int
    record: str
    kinds: str
    formats: int  # the mask of the number formats that all of its fields are compatible with
    has_certain_grouping: bool  # a field such as 1,250.5 has no ungrouped reading

    @property
    def has_number(self) -> bool:
        return NUMBER in self.kinds

    @property
    def width(self) -> int:
        """The field count without trailing empty fields."""
        return len(self.kinds.rstrip(EMPTY))


class RowCollector:
    """Keeps the head of a file and, after it, the first row of each pattern."""

    def __init__(self, delimiter: str, thousands_separator: str) -> None:
        self.delimiter, self.thousands_separator = delimiter, thousands_separator
        self.rows: list[Row] = []
        self._patterns: set[object] = set()
        self._max_field_count = 0
        self._is_in_head = True

    def add_block(self, first_index: int, records: list[str], shapes: list[str]) -> None:
        offset = 0
        while offset < len(records) and self._is_in_head:
            self._add_record(first_index + offset, records[offset], shapes[offset])
            offset += 1
        # Inserting in reverse leaves the first offset of each shape.
        offsets = dict(zip(reversed(shapes), range(len(shapes) - 1, offset - 1, -1), strict=False))
        for offset in sorted(offsets.values()):
            self._add_record(first_index + offset, records[offset], shapes[offset])

    def _add_record(self, line_index: int, record: str, shape: str) -> None:
        cells = split_fields(shape, self.delimiter)
        if is_empty_row(shape, cells) or is_comment(shape, self.delimiter):
            return
        kinds, formats, has_certain_grouping = "", ALL_FORMATS, False
        for field in cells:
            kind, field_formats = classify_cell(field, self.thousands_separator)
            if field_formats != ALL_FORMATS:
                formats &= field_formats
                has_certain_grouping |= field_formats in _GROUPED_FORMATS
            elif kind in (JOINED, UNSPLIT, PADDED) and is_quoted(field, shape):
                kind = TEXT
            kinds += kind
        # The spacing of a short row shows which of its cells is missing.
        is_short = self.delimiter == WHITE_SPACE and len(kinds) < self._max_field_count
        if NUMBER in kinds:
            self._max_field_count = max(self._max_field_count, len(kinds))
        pattern = kinds, formats, has_certain_grouping, shape if is_short else ""
        if pattern in self._patterns:
            return
        self.rows.append(Row(line_index, record, kinds, formats, has_certain_grouping))
        if not self._is_in_head:
            self._patterns.add(pattern)
        # No header continues below a row of several numbers and nothing else.
        is_data = kinds == JOINED or (
            len(kinds) > 1 and not kinds.strip(NUMBER) and '"' not in shape
        )
        self._is_in_head &= len(self.rows) < HEAD_ROW_COUNT and not is_data


def collect_rows(
    text_blocks: Iterable[str],
    delimiters: Sequence[str],
    thousands_separator: str,
    line_range: range,
) -> dict[str, list[Row]]:
    """Return the rows within `line_range`, for each of `delimiters`.

    Of several delimiters, one that is absent from the first block with a digit is left out: its
    later occurrences count as evidence against the others.
    """
    collectors = [RowCollector(delimiter, thousands_separator) for delimiter in delimiters]
    is_filtered = len(delimiters) == 1
    line_index = 0
    for block in text_blocks:
        records = split_records(block)
        shape_block = block.replace("0,", "\x01,").replace("0.", "\x01.").translate(_SHAPE_TABLE)
        start = max(0, line_range.start - line_index)
        stop = line_range.stop - line_index
        shapes = split_records(shape_block)[start:stop]
        if not is_filtered and len(records) - start > 1 and "1" in shape_block:
            collectors = [each for each in collectors if _occurs_in(each.delimiter, block)]
            is_filtered = True
        for collector in collectors:
            collector.add_block(line_index + start, records[start:stop], shapes)
        line_index += len(records)
        if line_index >= line_range.stop:
            break
    return {collector.delimiter: collector.rows for collector in collectors}


def _occurs_in(delimiter: str, block: str) -> bool:
    if delimiter == WHITE_SPACE:
        return " " in block or "\t" in block
    return delimiter[:1] in block
