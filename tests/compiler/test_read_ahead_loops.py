"""Loops that read a data file with `fscanf` and `feof`, on files in common variants."""

from pathlib import Path

import pytest

from pyoctave.values.errors import OctaveError

ROWS = "12 3.5\n40 16.25\n7 1.5\n"
EXPECTED_OUTPUT = "12 3.50|40 16.25|7 1.50|"
STORE_ROW = "n++; X(n) = x; Y(n) = y;"
LOOPS = {
    "read ahead": "{read} while !feof(fid), {keep} {read} end",
    "read ahead, spelled out": "{read} while not(feof(fid)), {keep} {read} end",
    "test then read": "while !feof(fid), {read} if count < 2, break; end; {keep} end",
    "do until": "do {read} if count == 2, {keep} end; until feof(fid)",
}


def read_pairs(octave, data, loop="read ahead", template="%i%f", keep=STORE_ROW):
    if data is not None:
        Path("pairs.txt").write_bytes(data if isinstance(data, bytes) else data.encode())
    call = f'[x, y, count] = fscanf(fid, "{template}", "C");'
    body = LOOPS[loop].format(read=call, keep=keep)
    return octave(
        f'fid = fopen("pairs.txt"); n = 0; X = Y = []; {body}; printf("%d %.2f|", [X; Y])'
    )


def get_error_message(octave, data, **options):
    with pytest.raises(OctaveError) as raised:
        read_pairs(octave, data, **options)
    return f"{raised.value.message} {raised.value.note}"


@pytest.mark.parametrize("ending", ["", "\n", "\n\n"])
@pytest.mark.parametrize("template", ["%i%f", "%i %f", " %d %f", "%d %f\\n"])
@pytest.mark.parametrize("loop", LOOPS)
def test_every_kind_of_loop_reads_every_row(octave, loop, template, ending):
    assert read_pairs(octave, ROWS.rstrip() + ending, loop, template) == EXPECTED_OUTPUT


@pytest.mark.parametrize(
    "data",
    [
        "\ufeff" + ROWS,
        ROWS.replace("\n", "\r\n"),
        ROWS.replace("\n", "\r"),
        ROWS.replace(" ", "\t"),
        "\n" + ROWS.replace("\n", " \n\n"),
    ],
)
def test_line_endings_and_whitespace_do_not_change_the_rows(octave, data):
    assert read_pairs(octave, data) == EXPECTED_OUTPUT


def test_a_final_newline_is_not_a_partial_record(octave):
    keep = "n++; X(n) = str2double(x); Y(n) = y;"
    assert (
        read_pairs(octave, ROWS.replace(" ", ","), template="%[^,],%f", keep=keep)
        == EXPECTED_OUTPUT
    )


def test_a_missing_last_separator_loses_no_row(octave):
    assert read_pairs(octave, "12,3.5;40,16.25;7,1.5", template="%d,%f;") == EXPECTED_OUTPUT


@pytest.mark.parametrize(
    ("data", "substrings"),
    [
        ("Parts Hours\n" + ROWS, ["line 1", "'Parts Hours'", "%i", "header row"]),
        (ROWS.replace(".", ","), ["line 1", "'3,5'", "decimal comma"]),
        (ROWS.replace(" ", ";"), ["line 1", "'12;3.5'", "%f", "semicolons"]),
        (ROWS.replace("40", "40.5"), ["line 2", "'40.5'", "cut a number", "use %f"]),
        (ROWS.replace("40", "040"), ["line 2", "'040'", "octal", "use %d"]),
        (ROWS.replace("40", "08"), ["line 2", "'08'", "octal"]),
        (ROWS.replace(" 16.25", ""), ["missing on line 2"]),
        (ROWS + "9\n", ["middle of a record", "missing on line 4"]),
        (ROWS.replace("16.25", "n/d"), ["line 2", "'n/d'", "text among the numbers"]),
        (ROWS.encode("utf-16"), ["line 1", "UTF-8"]),
        (None, ["no file 'pairs.txt' in the directory"]),
    ],
)
def test_a_malformed_file_reports_the_cause(octave, data, substrings):
    text = get_error_message(octave, data)
    assert [substring for substring in ["pairs.txt", *substrings] if substring not in text] == []


def test_line_numbers_are_correct_in_a_large_file(octave):
    assert "line 30001:" in get_error_message(octave, ROWS * 10_000 + "4.5 1\n")


def test_a_loop_that_cannot_advance_raises_an_error(octave):
    text = get_error_message(octave, "Parts Hours\n" + ROWS, keep="X = [X, x];")
    assert "never end" in text and "header row" in text


def test_a_similar_file_name_is_suggested(octave):
    Path("Pairs.TXT").write_text(ROWS)
    assert "did you mean 'Pairs.TXT'" in get_error_message(octave, None)


def test_a_number_that_the_template_splits_on_purpose_is_read(octave):
    assert read_pairs(octave, "12.5 3.25\n", template="%d.%f") == "12 5.00|3 25.00|"


def test_sscanf_on_a_line_of_a_file_names_that_line(octave):
    Path("log.txt").write_text("1 2\n3;4\n")
    with pytest.raises(OctaveError) as raised:
        octave('f = fopen("log.txt"); while ischar(s = fgetl(f)), v = sscanf(s, "%f"); v(2); end')
    assert "'log.txt' line 2" in raised.value.note and "semicolons" in raised.value.note


def test_an_earlier_scan_failure_is_not_added_to_an_unrelated_error(octave):
    Path("log.txt").write_text("title\n1 2\n")
    with pytest.raises(OctaveError) as raised:
        octave('f = fopen("log.txt"); fscanf(f, "%f"); fgetl(f); error("unrelated")')
    assert raised.value.note == ""


def test_only_fread_sees_a_byte_order_mark(octave):
    Path("marked.txt").write_text("\ufeffab\n", encoding="utf-8")
    code = 'f = fopen("marked.txt"); disp(fgetl(f)); frewind(f); printf("%d ", fread(f, 4))'
    assert octave(code) == "ab\n239 187 191 97 "


def test_scanf_reads_standard_input(octave):
    octave.lines += ["3 4", "5"]
    assert octave('printf("%d,", scanf("%d", 3))') == "3,4,5,"
