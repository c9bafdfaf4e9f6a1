"""Finding the first data row of a text table, and the title row above it."""

import re
from collections.abc import Callable, Sequence
from typing import NamedTuple

from pyoctave_stdlib.data.cells import EMPTY, JOINED, NUMBER, PADDED, TEXT, UNSPLIT, NumberFormat
from pyoctave_stdlib.data.records import SINGLE_COLUMN, WHITE_SPACE, is_quoted, split_fields
from pyoctave_stdlib.data.row_patterns import HEAD_ROW_COUNT, Row

_WORD_KINDS = TEXT + PADDED + UNSPLIT
_BRACKETED_UNIT = re.compile(r"[(\[].*[)\]]")
_KEY_AND_VALUE = re.compile(r"[^\d,;|\t]+[:=][,;|\t ]*[^,;|\t ]")  # Samples: 20
_UNDERLINE = re.compile(r"(?=.*(?:---|===|___))[-=_+|: \t]+")
_QUALIFIED_NUMBER = re.compile(r"(?:[a-z]+\.? )?-?\d[\d.,]* ?[A-Za-z]*")  # about 2.5, 12abc


class Header(NamedTuple):
    """`row_count` rows precede the data. `ambiguous_row` may be a header row or a data row."""

    row_count: int
    title_row: Row | None = None
    ambiguous_row: Row | None = None


def find_header(rows: Sequence[Row], delimiter: str) -> Header:
    """Split `rows` into header and data. Without a number, all of them are header."""
    numeric_indices = [index for index, row in enumerate(rows) if row.has_number]
    if not numeric_indices:
        return Header(len(rows))
    preamble_count = _count_preamble_rows(rows, numeric_indices, delimiter)
    start = next(index for index in numeric_indices if index >= preamble_count)
    body = [row for row in rows[start:] if row.has_number]
    numeric_columns = _find_numeric_columns(body)
    ambiguous_row = None
    while start > preamble_count and _is_data_row(
        rows[start - 1], rows[preamble_count : start - 1], rows[start:], numeric_columns, delimiter
    ):
        start -= 1
        if delimiter == WHITE_SPACE and _has_word(rows[start], numeric_columns):
            ambiguous_row = rows[start]
    # Split at white space, the caption `Experiment 3` looks like a data row with a text cell.
    if (
        delimiter == WHITE_SPACE
        and _starts_with_key(rows[start], body[1:])
        and not _has_title(rows[:start], numeric_columns, body)
    ):
        ambiguous_row = rows[start]
    candidates = [row for row in rows[:start] if not _is_title_annotation(row, delimiter)]
    candidates = candidates or list(rows[:start])
    if (
        candidates
        and len(candidates[-1].kinds) == 1
        and _KEY_AND_VALUE.match(candidates[-1].record)
    ):
        candidates.clear()
    return Header(start, candidates[-1] if candidates else None, ambiguous_row)


def find_note_row(numeric_rows: Sequence[Row], delimiter: str) -> Row | None:
    """Return a row of `numeric_rows` that looks like a sentence, such as `Run 2`."""
    data_rows = [row for row in numeric_rows if row.kinds[0] == NUMBER]
    if not data_rows:
        return None
    min_field_count = min(len(row.kinds) for row in data_rows)
    for row in numeric_rows:
        is_short = delimiter == WHITE_SPACE and len(row.kinds) < min_field_count
        is_sentence = delimiter == "," and '"' not in row.record and is_prose(row, data_rows[0])
        if row.kinds[0] == TEXT and (is_short or is_sentence):
            return row
    return None


def is_prose(row: Row, data_row: Row) -> bool:
    """Return True if every comma of `row` is punctuation, with a space that `data_row` does not
    have.
    """
    return 0 < row.record.count(", ") == row.record.count(",") and ", " not in data_row.record


def _find_numeric_columns(rows: Sequence[Row]) -> set[int]:
    patterns = {row.kinds for row in rows}
    return {column for kinds in patterns for column, kind in enumerate(kinds) if kind == NUMBER}


def _has_word(row: Row, columns: set[int]) -> bool:
    return any(kind in _WORD_KINDS and column in columns for column, kind in enumerate(row.kinds))


def _has_title(rows: Sequence[Row], numeric_columns: set[int], body: Sequence[Row]) -> bool:
    return any(_is_full_title(row, numeric_columns, body) for row in rows)


def _is_full_title(row: Row, numeric_columns: set[int], body: Sequence[Row]) -> bool:
    """Return True if `row` has a word above each numeric column, and is no wider than the data."""
    return (
        max(numeric_columns) < row.width <= max(len(other.kinds) for other in body)
        and all(row.kinds[column] in _WORD_KINDS for column in numeric_columns)
        and not is_prose(row, body[0])
    )


def _starts_with_key(row: Row, body: Sequence[Row]) -> bool:
    """Return True if `row` starts with a word, and the rows of `body` with numbers."""
    first_kinds = {other.kinds[0] for other in body}
    return row.kinds[0] in _WORD_KINDS and NUMBER in first_kinds and TEXT not in first_kinds


def _is_title_annotation(row: Row, delimiter: str) -> bool:
    """Return True if `row` underlines the titles, or has only their units in brackets."""
    cells = filter(None, split_fields(row.record, delimiter))
    return bool(_UNDERLINE.fullmatch(row.record)) or all(map(_BRACKETED_UNIT.fullmatch, cells))


def _count_preamble_rows(rows: Sequence[Row], numeric_indices: list[int], delimiter: str) -> int:
    """Return the count of leading rows that ends with the last header row that has a number."""
    first_index = numeric_indices[0]
    for position, index in enumerate(numeric_indices[:HEAD_ROW_COUNT]):
        if position and index > numeric_indices[position - 1] + 1:  # it follows a row of text
            body = [rows[other] for other in numeric_indices[position:]]
            if _is_metadata(rows[:first_index], rows[first_index:index], body, delimiter):
                return numeric_indices[position - 1] + 1
    numeric_rows = [rows[index] for index in numeric_indices]
    # Several captions may have numbers, if the data starts with one.
    caption_count = next((at for at, row in enumerate(numeric_rows) if row.kinds[0] == NUMBER), 1)
    for count in dict.fromkeys([max(caption_count, 1), 1]):
        captions, body = numeric_rows[:count], numeric_rows[count:]
        if body and all(
            _is_numbered_title(row, rows[:first_index], body, delimiter) for row in captions
        ):
            return numeric_indices[count - 1] + 1
    return 0


def _is_metadata(
    above: Sequence[Row], rows: Sequence[Row], body: Sequence[Row], delimiter: str
) -> bool:
    """Return True if `rows` end in a title row, and the others, such as `Rate,100`, do not fit
    `body`.
    """
    numeric_columns = _find_numeric_columns(body)
    titles = rows[max(index for index, row in enumerate(rows) if row.has_number) + 1 :]
    if not any(row.width >= body[0].width and _has_word(row, numeric_columns) for row in titles):
        return False
    follows_title = _has_title(above, numeric_columns, body)
    if follows_title and _has_repeated_word(rows, delimiter):
        return False  # the word marks missing values
    is_separated = _starts_section(rows[-len(titles) - 1], titles[0], [*titles, *body][1])
    widths = {row.width for row in body}

    def is_metadata_row(row: Row) -> bool:
        if _starts_with_key(row, body) or _KEY_AND_VALUE.match(row.record):
            return True
        if follows_title or (row.kinds[0] == NUMBER and len(row.kinds) > 1):
            return False
        return is_separated or row.width not in widths or _has_word(row, numeric_columns)

    return all(is_metadata_row(row) for row in rows if row.has_number)


def _starts_section(previous: Row, row: Row, following: Row) -> bool:
    """Return True if a blank line precedes `row`, and none follows it."""

    def count_skipped_lines(upper: Row, lower: Row) -> int:
        return lower.line_index - upper.line_index - upper.record.count("\n") - 1

    return count_skipped_lines(previous, row) > 0 == count_skipped_lines(row, following)


def _has_repeated_word(rows: Sequence[Row], delimiter: str) -> bool:
    """Return True if the last of `rows` shares a cell with an earlier one."""
    *earlier, last = (set(split_fields(row.record, delimiter)) - {""} for row in rows)
    return any(last & cells for cells in earlier)


def _is_numbered_title(row: Row, above: Sequence[Row], body: Sequence[Row], delimiter: str) -> bool:
    """Return True if a leading row with a number is a title or a caption nevertheless."""
    if _KEY_AND_VALUE.match(row.record) and _starts_with_key(row, body):
        return True
    if '"' in row.record and _are_numbers_quoted(row, delimiter, all):
        return not any(_are_numbers_quoted(other, delimiter, any) for other in body) and all(
            other.formats & NumberFormat.POINT for other in (row, *body)
        )
    numeric_columns = _find_numeric_columns(body)
    field_counts = {len(other.kinds) for other in body}
    if row.kinds[0] not in _WORD_KINDS or len(row.kinds) in field_counts:
        return False
    if len(row.kinds) < max(field_counts):
        return _starts_with_key(row, body) and not _has_title(above, numeric_columns, body)
    # A row that ends like the others has a label with a delimiter in it.
    has_long_label = body[0].kinds[0] != NUMBER and row.kinds.endswith(body[0].kinds)
    is_caption = delimiter == WHITE_SPACE or is_prose(row, body[0])
    return is_caption and _has_word(row, numeric_columns) and not has_long_label


def _are_numbers_quoted(row: Row, delimiter: str, quantifier: Callable[..., bool]) -> bool:
    cells = zip(split_fields(row.record, delimiter), row.kinds, strict=True)
    return quantifier(is_quoted(cell, row.record) for cell, kind in cells if kind == NUMBER)


def _is_data_row(
    row: Row, above: Sequence[Row], below: Sequence[Row], numeric_columns: set[int], delimiter: str
) -> bool:
    """Return True if a row without numbers, directly above the data, belongs to the data."""
    if JOINED in row.kinds or _UNDERLINE.fullmatch(row.record):
        return JOINED in row.kinds
    body = [other for other in below if other.has_number]
    titles = [other for other in above if _is_full_title(other, numeric_columns, body)]
    if not _has_word(row, numeric_columns):
        if len(row.kinds) > max(numeric_columns):
            return not is_prose(row, body[0])
        return any(_has_word(other, numeric_columns) for other in above)
    if not titles or len(row.kinds) != len(body[0].kinds):
        return False
    cells = split_fields(row.record, delimiter)
    if any(
        _QUALIFIED_NUMBER.fullmatch(cells[column])
        for column in numeric_columns & set(range(len(cells)))
    ):
        return True
    if delimiter == SINGLE_COLUMN:
        return False
    is_separated = _starts_section(above[-1], row, below[0])
    has_key = split_fields(titles[-1].record, delimiter)[0].endswith(":")
    if is_separated or has_key or any(map(_BRACKETED_UNIT.fullmatch, cells)):
        return False
    if 0 in numeric_columns:  # a row of units has a word in each column, and none of the data's
        is_repeated = any(_has_repeated_word([other, row], delimiter) for other in below)
        return is_repeated or not _is_full_title(row, numeric_columns, body)
    label = split_fields(body[0].record, delimiter)[0]
    return row.kinds[0] != EMPTY and _has_digit(cells[0]) == _has_digit(label)


def _has_digit(text: str) -> bool:
    return any(map(str.isdigit, text))
