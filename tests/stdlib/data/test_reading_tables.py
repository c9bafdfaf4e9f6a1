"""Tables in Windows, Excel and Portuguese dialects are parsed, or the error names the cause."""

from math import nan
from pathlib import Path

import pytest

from pyoctave.values.errors import OctaveError
from pyoctave_stdlib.data.dialect_detection import DialectOptions
from pyoctave_stdlib.data.table_reading import read_table

CLEAN = "1.5,20\n3,-4.25\n"
EXPECTED_OUTPUT = "2 2 1.5 3 20 -4.25 "
EQUIVALENT_FILES = [
    CLEAN.encode(),
    CLEAN.rstrip().encode(),
    CLEAN.encode("utf-8-sig"),
    CLEAN.encode("utf-16"),
    CLEAN.replace("\n", "\r\n\r\n").encode(),
    CLEAN.replace("\n", "\r").encode(),
]


def read_and_print(octave, reader, data, options=""):
    Path("t.csv").write_bytes(data if isinstance(data, bytes) else data.encode("cp1252"))
    code = f"m = {reader}('t.csv'{options}); if isstruct(m), m = m.data; end"
    return octave(code + "; printf('%g ', size(m), m)")


def get_error_text(octave, reader, data):
    with pytest.raises(OctaveError) as raised:
        read_and_print(octave, reader, data)
    return f"{raised.value.message} {raised.value.note}"


@pytest.mark.parametrize("data", EQUIVALENT_FILES)
@pytest.mark.parametrize("reader", ["load", "csvread", "dlmread", "importdata", "readmatrix"])
def test_encodings_and_line_ends_make_no_difference(octave, reader, data):
    assert read_and_print(octave, reader, data) == EXPECTED_OUTPUT


@pytest.mark.parametrize(
    "data",
    [
        "Medições de 2024\n\npeso;variação\n1,5;20\n3;-4,25\n;\n",
        "sep=;\nx;y\n1.5;20\n3;-4.25\n",
        "x y\n1,5   20\n3     -4,25\n",
        "x\ty\n1,5\t20\n3\t-4,25\n",
        '"x","y"\n"1,5",20\n3,"-4,25"\n',
    ],
)
@pytest.mark.parametrize("reader", ["importdata", "readmatrix"])
def test_titles_semicolons_and_decimal_commas_are_recognised(octave, reader, data):
    assert read_and_print(octave, reader, data) == EXPECTED_OUTPUT


@pytest.mark.parametrize(
    ("reader", "data", "words"),
    [
        ("load", "1,5 20\n3 4,25\n", "line 1|decimal comma"),
        ("load", "1;2\n3;4\n", "line 1|semicolons"),
        ("load", "x y\n1 2\n", "line 1|header row"),
        ("load", "1 2\n% gap\n3\n", "line 3|it has 1"),
        ("load", "", "no numbers"),
        ("csvread", "x;y\n1,5;20\n", "line 2|semicolons"),
        ("csvread", '"1,5",20\n', "line 1|decimal comma"),
        ("dlmread", "1\t2\n3\t4,25\n", "line 2|decimal comma"),
        ("readmatrix", "1\t1,250\n2\t3,500\n", "line 1|decimals or thousands"),
        ("readmatrix", "1;2.5\n2;3,5\n", "line 2|both decimal commas|DecimalSeparator"),
        ("importdata", "peso\n61,5\n70,2\n", "line 2|two columns or a decimal comma"),
    ],
)
def test_a_table_that_would_be_misread_names_the_cause(octave, reader, data, words):
    text = get_error_text(octave, reader, data)
    assert [word for word in ["t.csv", *words.split("|")] if word not in text] == []


def test_an_option_resolves_an_ambiguity(octave):
    assert (
        read_and_print(octave, "readmatrix", "peso\n61,5\n70,2\n", ", 'DecimalSeparator', ','")
        == "2 1 61.5 70.2 "
    )


def test_one_invalid_cell_drops_no_column_and_raises_a_warning(octave):
    assert read_and_print(octave, "importdata", "x,y\n(52),2\n3,4\n") == "2 2 NA 3 2 4 "
    assert "line 2 has '(52)'" in octave.stderr


def test_text_and_gaps_become_nan(octave):
    assert (
        read_and_print(octave, "readmatrix", "name,a,b\nAna,,2\nRui,3,\n")
        == "2 3 NaN NaN NaN 3 2 NaN "
    )


@pytest.mark.parametrize("reader", ["load", "csvread", "readmatrix"])
def test_a_large_table_is_read_completely_and_its_lines_are_counted(octave, reader):
    rows = "".join(f"{row},{row / 4}\n" for row in range(30_000))
    Path("t.csv").write_text(rows + "NaN,1\n")
    assert (
        octave(f"m = {reader}('t.csv'); printf('%g ', size(m), m(30000, 2))") == "30001 2 7499.75 "
    )
    assert "line 30001 " in get_error_text(octave, reader, rows + '"1,5",2;3\n')


def evaluate(octave, expression, text):
    """Return `mat2str` of `expression`, in which `file` names a file that contains `text`."""
    Path("t.csv").write_text(text, encoding="utf-8", newline="")
    return octave(f"file = 't.csv'; printf('%s', mat2str({expression}))")


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("week,count\nWeek 1,30\nWeek 2,45\n", "[NaN 30;NaN 45]"),
        ("Week 1\t30\nWeek 2\t45\n", "[NaN 30;NaN 45]"),
        ("Exam 1,Exam 2\n12,15\n14,9\n", "[12 15;14 9]"),
        ("Age (years),Height (cm)\n2,86\n", "[2 86]"),
        ("Trial 1 Trial 2\n0.5 0.75\n1 2\n", "[0.5 0.75;1 2]"),
        ("Ana;1,5\nRui;2,5\n", "[NaN 1.5;NaN 2.5]"),
        ("1,\t2\n3,\t4\n", "[1 2;3 4]"),
        ("1,2;\n3,4;\n", "[1 2;3 4]"),
        ("1:2\n3:4\n", "[1 2;3 4]"),
        ("2024-01-05 10:30,1.5\n", "[NaN 1.5]"),
        ("x,y\n1,about 2.5\n2,7.5\n", "[1 NaN;2 7.5]"),
        ("x,y\n12abc,2\n3,4\n", "[NaN 2;3 4]"),
        ("x\nabout 2.5\n7\n", "[NaN;7]"),
        ("x,y\nN/A,N/A\n1,2\n", "[NaN NaN;1 2]"),
        ("x,y\nerr,2\nerr,err\n3,4\n", "[NaN 2;NaN NaN;3 4]"),
        ("name,score\nAna,ill\nRui,12\n", "[NaN NaN;NaN 12]"),
        ("1,2\nfoo,bar\n3,4\n", "[1 2;NaN NaN;3 4]"),
        ("x,y\n#N/A,2\n3,#DIV/0!\n", "[NaN 2;3 NaN]"),
        ("Name: Ana\nRate: 100\nSamples: 2\n1 2\n", "[1 2]"),
        ("Samples: 2\n1,2\n3,4\n", "[1 2;3 4]"),
        ("Na,K\n1,2\n", "[1 2]"),
        ("t,v\ns,m/s\n1,2\n", "[1 2]"),
        ("a,b\n-----\n1,2\n", "[1 2]"),
        ("Station: Lisbon\nRate,100\nt,v\n1,2\n", "[1 2]"),
        ("Class,7\n\nname,score\nAna,3\n", "[NaN 3]"),
        ("Results, class B\nname,score\nAna,3\n", "[NaN 3]"),
        ('"Country","2023"\n"PT",1.5\n', "[NaN 1.5]"),
        ("# x y\n1 2\n% gap\n3 4 # note\n", "[1 2;3 4]"),
        ("```\n1,2\n```\n", "[1 2]"),
        ("a,b\nx,1,2\ny,3,4\n", "[NaN 1 2;NaN 3 4]"),
        ("x,y,z\n1,2\n3,4\n", "[1 2 NaN;3 4 NaN]"),
        ("1   2   3\n4   5\n", "[1 2 3;4 5 NaN]"),
        ("1\t\t3\n\t5\t6\n", "[1 NaN 3;NaN 5 6]"),
        ("Name\t\tAge\nAna\t\t12\nChristopher\t14\n", "[NaN 12;NaN 14]"),
        ("Ana\t\t12\nChristopher\t14\n", "[NaN 12;NaN 14]"),
        ('note,v\n"one\n2,3",4\n5" pipe,6\n', "[NaN 4;NaN 6]"),
        ('"a, b" "c, d"\n"Silva, 1" 3,5\n', "[NaN 3.5]"),
        ("x;y\n1.250,5;1.000\n", "[1250.5 1000]"),
        ('x,y\n"1,250.5","1,000"\n', "[1250.5 1000]"),
        ("1\t1,250\n2\t0,250\n", "[1 1.25;2 0.25]"),
    ],
)
def test_readmatrix_detects_the_dialect(octave, text, expected):
    assert evaluate(octave, "readmatrix(file)", text) == expected


@pytest.mark.parametrize(
    ("text", "line", "options", "expected"),
    [
        ("Marks\n1,5\n2,5\n", 2, '"Delimiter", ","', "[1 5;2 5]"),
        ("1,5\n2\n", 1, '"DecimalSeparator", ","', "[1.5;2]"),
        ("name score\nAna 1,5\n", 2, '"DecimalSeparator", ","', "[NaN 1.5]"),
        ("1\t1,250\n", 1, '"DecimalSeparator", "."', "[1 1250]"),
        ("a;b\n1 250,5;2\n", 2, '"ThousandsSeparator", " "', "[1250.5 2]"),
        ("x,y\n1,2\nMeasured by Ana, 2024\n", 3, '"Range", "A2:B2"', "[1 2]"),
        ("Experiment 3\n1 2\n", 1, '"NumHeaderLines", 1', "[1 2]"),
        ("1   2   3\n4       6\n", 2, '"Delimiter", " "', "[1 2 3;4 6 NaN]"),
        ("x,y\n1,2\n3,4,5\n", 3, '"Delimiter", ","', "[1 2 NaN;3 4 5]"),
        ("Paris 3\nNew York 1\n", 1, '"Delimiter", " "', "[NaN 3 NaN;NaN NaN 1]"),
    ],
)
def test_the_error_names_the_line_and_the_option_that_resolves_it(
    octave, text, line, options, expected
):
    message = get_error_text(octave, "readmatrix", text)
    assert f"'t.csv' line {line} " in message
    assert options.split(",")[0] in message
    assert evaluate(octave, f"readmatrix(file, {options})", text) == expected


def test_range_counts_lines_and_excludes_the_rest_from_detection(octave):
    text = "x,y\n1,2\n\n3,4\n5;6 7\n"
    assert evaluate(octave, "readmatrix(file, 'Range', 'B2:B4')", text) == "[2;4]"


def test_an_option_for_another_kind_of_file_is_an_error(octave):
    with pytest.raises(OctaveError, match="'sheet' applies only to workbooks"):
        evaluate(octave, "readmatrix(file, 'Sheet', 2)", "1,2\n")


@pytest.mark.parametrize(
    ("reader", "row", "last_row", "expected"),
    [
        ("readmatrix", "1;20", "2;3,5", "[1 20;2 3.5]"),
        ("readmatrix", "1\t1,250", "2\t3,5", "[1 1.25;2 3.5]"),
        ("readmatrix", "1,2", "3,4,5", "[1 2 NaN;3 4 5]"),
        ("readmatrix", '"a\nb",2', "c,3", "[NaN 2;NaN 3]"),
        ("dlmread", "1\t2\t3", "4\t\t6", "[1 2 3;4 0 6]"),
    ],
)
def test_evidence_on_the_last_line_of_a_large_file_counts(octave, reader, row, last_row, expected):
    text = f"{row}\n" * 40_000 + last_row
    assert evaluate(octave, f"{reader}(file)([1, 40001:end], :)", text) == expected


def test_importdata_returns_sentences_as_lines(octave):
    text = "Dear Ana,\nwe meet at 10, 11 or 12.\n"
    assert evaluate(octave, "iscellstr(importdata(file))", text) == "true"


def test_a_table_exposes_its_titles_and_text_cells():
    text = 'Class list\nname,"mass, kg"\n(-),(kg)\n\nAna,61\n"Silva, Rui",70\n'
    table = read_table([text], DialectOptions("readtable", "t.csv"), nan)
    assert table.dialect.titles == ("name", "mass, kg")
    assert table.text_columns == {0: {0: "Ana", 1: "Silva, Rui"}}
    assert table.numbers[:, 1].tolist() == [61, 70]


@pytest.mark.parametrize(
    ("expression", "text", "expected", "warning"),
    [
        ("csvread(file)", "h,w\n170,65\n", "[NaN NaN;170 65]", "line 1 has 'h'"),
        ("csvread(file)", "1,\n2,N/A\n", "[1 0;2 NaN]", "line 2 has 'N/A'"),
        ("csvread(file)", "2024-01-05,3\n", "[NaN 3]", "line 1 has '2024-01-05'"),
        ("csvread(file)", '"a,b",12abc,3\n', "[NaN NaN 3]", "line 1 has 'a,b'"),
        ("csvread(file, 1, 1)", "n,v\nAna,1\nRui,x\n", "[1;NaN]", "line 3 has 'x'"),
        ("csvread(file, 1, 1)", "n,v\nAna,1\nRui,2\n", "[1;2]", ""),
        ("csvread(file, 'emptyvalue', 0)", "h,w\n10:30,65\n", "[0 0;0 65]", ""),
        ("csvread(file)", '"1","2"\n', "[1 2]", ""),
        ("csvread(file)", "1,2; \n3,4 # note\n", "[1 2;3 4]", ""),
        ("dlmread(file)", "1\t\t3\n4\t5\t6\n", "[1 0 3;4 5 6]", ""),
        ("dlmread(file)", "1\t\t3\n4\t\t6\n", "[1 3;4 6]", ""),
        ("dlmread(file)", "Run 1;b\n10:30;2\n", "[NaN NaN;NaN 2]", "line 1 has 'Run 1'"),
        ("dlmread(file)", "Run 3\n1 2\n", "[NaN 3;1 2]", "line 1 has 'Run'"),
        ("dlmread(fopen(file), '', [1, 0, 1, 1])", "x\n1;2\n3;4\n", "[1 2]", ""),
    ],
)
def test_dlmread_keeps_columns_and_reports_text_once(octave, expression, text, expected, warning):
    assert evaluate(octave, expression, text) == expected
    assert warning in octave.stderr
    assert octave.stderr.count("\n") == bool(warning)


@pytest.mark.parametrize(
    ("expression", "text", "cause"),
    [
        ("csvread(file, 0, 1)", "Ana;1,5\nRui;2,5\n", "semicolons"),
        ("dlmread(file)", "1   2   3\n4       6\n", "line 2"),
        ("load(file)", "1\t\t3\n\t5\t6\n", "empty cell"),
        ("load(file)", "1,,3\n4,5,\n", "empty cell"),
        ("load(file)", "1,250 2,500\n", "decimals or thousands"),
        ("load(file)", "1,#DIV/0!\n2,#DIV/0!\n", "error value"),
        ("load(file)", "1 2\n3 12abc\n", "failed to read"),
        (
            "nthargout(1, 2, @textread, file, '%f%f', 'delimiter', ',')",
            "1,2\n3,4,5\n6,7\n",
            "3 fields",
        ),
    ],
)
def test_a_truncated_or_shifted_number_is_an_error(octave, expression, text, cause):
    with pytest.raises(OctaveError, match=cause):
        evaluate(octave, expression, text)


@pytest.mark.parametrize(
    ("text", "arguments", "expected"),
    [
        ("\n1,2,3\n \n4,5,6\n\n", "'%f%f%f', 'delimiter', ','", "[1 2 3;4 5 6]"),
        ("1 2 3\r\n\r\n4 5 6\r\n", "'%f%f%f'", "[1 2 3;4 5 6]"),
        ("1,2,\n4,5,6\n", "'%f%f%f', 'delimiter', ','", "[1 2 NaN;4 5 6]"),
        ("1,2\n4,5,6\n", "'%f%f%f', 'delimiter', ','", "[1 2 NaN;4 5 6]"),
        ("1,2,3,,\n4,5,6,\n", "'%f%f%f', 'delimiter', ','", "[1 2 3;4 5 6]"),
        ("1\t\t3\n4\t5\t6\n", "'%f%f%f'", "[1 NaN 3;4 5 6]"),
        ("1\t2\t3\n\t5\t6\n", "'%f%f%f'", "[1 2 3;NaN 5 6]"),
        ("1,,3\n4,5,6\n", "'%f,%f,%f'", "[1 NaN 3;4 5 6]"),
        ("1 2\n\n3 4\n5 6\n", "'%f%f%f'", "[1 2 3;4 5 6]"),
    ],
)
@pytest.mark.parametrize(
    "call",
    [
        "textscan(fopen(file), {})",
        "nthargout(1:3, @textread, file, {})",
        "nthargout(1:3, @strread, fileread(file), {})",
    ],
)
def test_blank_lines_and_empty_cells_shift_no_column(octave, call, text, arguments, expected):
    assert evaluate(octave, f"cell2mat({call.format(arguments)})", text) == expected


def test_textscan_stops_at_a_date_instead_of_splitting_it(octave):
    call = "cell2mat(textscan(fopen(file), '%f%f', 'Delimiter', ','))"
    assert evaluate(octave, call, "1,2\n2024-01-05,3\n") == "[1 2]"
