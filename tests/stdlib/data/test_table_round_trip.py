"""A random table, written in any usual dialect, reads back equal or raises the ambiguity error."""

import csv
from dataclasses import dataclass
from io import StringIO
from math import nan
from random import Random
from unittest.mock import patch

import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st

from pyoctave_stdlib.data.dialect_detection import AmbiguousDialectError, DialectOptions
from pyoctave_stdlib.data.records import BlockSource
from pyoctave_stdlib.data.table_reading import read_table
from pyoctave_stdlib.io.streams import TextBuffer

SETTINGS = settings(max_examples=300)
TITLES = ["x{}", "Exam {}", "Length {} (cm)", "mass, kg", 'the "{}" run', "two\nlines", "t/s"]
LABELS = ["Ana", "Week {}", "2024-01-{:02}", "{:02}/03/2024", "10:{:02}", "Silva, {}", "A{}", "#{}"]
CAPTIONS = ["Measurements", "Results of the second experiment", "# exported in 2024", "Lab 3 data"]


@dataclass
class Table:
    text: str
    expected: np.ndarray
    is_unambiguous: bool  # it has no decimal comma, and no caption above space-separated columns


def format_record(cells, delimiter, quoting=csv.QUOTE_MINIMAL):
    buffer = StringIO()
    csv.writer(buffer, delimiter=delimiter, quoting=quoting).writerow(cells)
    return buffer.getvalue().removesuffix("\r\n")


def generate_table(random):
    delimiter, decimal_mark = random.choice("\t;|, "), random.choice("..,")
    row_count, column_count = random.randint(1, 8), random.randint(1, 4)
    title = random.choice([None, *TITLES])
    label = random.choice([None] * len(LABELS) + LABELS)
    digit_counts = [random.choice([0, 0, 1, 2, 3]) for _ in range(column_count)]
    missing_text = random.choice([None, None, "NaN", "N/A", "NaN" if delimiter == " " else ""])
    if column_count == 1 and not label:
        # By the documented rule, a lone column of `1,5` is two columns without a title, or with a
        # title that has a comma.
        title = "Exam {}" if decimal_mark == "," else title
    records, expected = [], []
    for row in range(row_count):
        cells = [f"{random.uniform(-20, 200):.{count}f}" for count in digit_counts]
        values = list(map(float, cells))
        cells = [cell.replace(".", decimal_mark) for cell in cells]
        is_incomplete = missing_text is not None and row < row_count - 1 and random.random() < 0.4
        if is_incomplete:
            column = random.randrange(column_count)
            cells[column], values[column] = missing_text, nan
        if label:
            cells, values = [label.format(row + 1), *cells], [nan, *values]
        records.append(format_record(cells, delimiter))
        expected.append(values)
    has_commas = decimal_mark == "," and any(digit_counts)
    if label and delimiter == " " and has_commas:
        title = title or "x{}"  # by the same rule, `Ana 1,5` alone is comma-separated
    if title:
        names = [title.format(column + 1) for column in range(len(expected[0]))]
        quoting = random.choice([csv.QUOTE_MINIMAL, csv.QUOTE_ALL])
        records.insert(0, format_record(names, delimiter, quoting))
    has_caption = title and random.random() < 0.2
    if has_caption:
        records[:0] = [random.choice(CAPTIONS), *[""] * random.randint(0, 1)]
    if random.random() < 0.3:
        records.insert(random.randint(0, len(records)), "")
    text = "\n".join(records) + random.choice(["", "\n", "\n\n"])
    is_unambiguous = not (has_commas or (has_caption and delimiter == " "))
    return Table(text, np.array(expected), is_unambiguous)


def read_numbers(text):
    """Return the matrix in `text`, or None if its dialect is ambiguous."""
    try:
        with patch("pyoctave_stdlib.data.table_reading.warn"):
            return read_table(
                BlockSource(TextBuffer(text)), DialectOptions("f", "t.txt"), nan
            ).numbers
    except AmbiguousDialectError:
        return None


@SETTINGS
@given(st.randoms(use_true_random=False), st.sampled_from(["\n", "\r\n", "\r"]))
def test_a_table_never_reads_back_different(random, line_end):
    table = generate_table(random)
    numbers = read_numbers(table.text.replace("\n", line_end))
    if numbers is None:
        assert not table.is_unambiguous
    else:
        np.testing.assert_array_equal(numbers, table.expected, strict=True)


def test_the_ambiguity_error_is_rare():
    random = Random(0)
    ambiguous_count = sum(read_numbers(generate_table(random).text) is None for _ in range(500))
    assert ambiguous_count < 50
