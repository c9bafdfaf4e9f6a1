"""Nothing that a script writes is lost without an error."""

import os
from pathlib import Path

import pytest

from pyoctave.values.errors import OctaveError

VALUES = """
m = [1, 0.1; NaN, -Inf]; z = single([1i, 2]); k = intmax("int64"); yes = [true, false];
cube = reshape(1:8, 2, 2, 2); none = zeros(0, 3); word = "correlação"; names = ["José"; "Maria"];
tricky = "\\n# name: x\\n"; c = {1, "two"; {}, int8(3)}; s.inner.x = 1; t = struct("n", {1, "b"});
before = struct(); for name = who()', before.(name{1}) = eval(name{1}); end
"""


@pytest.mark.parametrize("format_option", ["-text", "-binary", "-v6", "-v7", "-zip"])
def test_every_format_round_trips(octave, format_option):
    octave(VALUES + f"save {format_option} kept -struct before; after = load('kept');")
    code = """
    for [value, key] = before
      if !isequaln(value, after.(key)) || !strcmp(class(value), class(after.(key))), disp(key); end
    end"""
    assert octave(code) == ""


@pytest.mark.parametrize("format_option", ["-text", "-binary"])
def test_handles_and_globals_round_trip(octave, format_option):
    octave(f"global g; g = 5; a = 2; f = @(x) a * x; h = @abs; save {format_option} kept f h g")
    assert octave("clear all; load kept; disp([f(4), h(-1), isglobal('g'), g])").split() == [
        *"8115"
    ]


def test_mat_files_pass_to_and_from_scipy(octave):
    from scipy.io import loadmat, savemat

    savemat("from_scipy.mat", {"s": {"word": "ação", "m": [[1.0, 2.0]]}}, do_compression=True)
    assert octave("load from_scipy.mat; disp(s.word); save -v6 saved.mat s") == "aÃ§Ã£o\n"
    assert loadmat("saved.mat", simplify_cells=True)["s"]["word"] == "ação"


def test_loading_runs_no_code_from_the_file(octave):
    Path("kept").write_text("# name: f\n# type: function handle\n@<anonymous>\n@() 1; disp(2)\n")
    with pytest.raises(OctaveError, match="trouble reading"):
        octave("load kept")
    assert octave.interp.stdout.getvalue() == ""


@pytest.mark.parametrize(
    "reloaded", ["save -v7 kept x f", "save -v7 -append kept x f", "save -append kept x"]
)
def test_a_failed_save_leaves_the_existing_file_intact(octave, reloaded):
    octave("x = 1:1000; f = @sin; save -v7 kept x")
    old = Path("kept").read_bytes()
    with pytest.raises(OctaveError):
        octave(reloaded)
    assert Path("kept").read_bytes() == old and os.listdir() == ["kept"]


@pytest.mark.skipif(not os.path.exists("/dev/full"), reason="needs a device that is always full")
@pytest.mark.parametrize(
    "code",
    [
        'f = fopen("/dev/full", "w"); fprintf(f, "%d", 1); fclose(f);',
        'x = 1; save("/dev/full", "x")',
        'csvwrite("/dev/full", 1)',
    ],
)
def test_a_full_disk_is_an_error(octave, code):
    with pytest.raises(OctaveError, match="could not write to '/dev/full'"):
        octave(code)


def test_files_left_open_are_flushed(octave):
    assert octave('f = fopen("open.txt", "w"); fputs(f, "7\\n"); disp(load("open.txt"))') == "7\n"
    octave('fputs(f, "8\\n");')
    octave.interp.close()
    assert Path("open.txt").read_text() == "7\n8\n"


def test_a_function_file_that_a_script_rewrites_is_read_again(octave):
    write = 'f = fopen("made.m", "w"); fputs(f, "function y = made, y = {}; end"); fclose(f);'
    assert octave(f"{write.format(1)} disp(made); {write.format(2)} disp(made)") == "1\n2\n"


def test_watchers_see_every_file(octave):
    observed = []
    octave.interp.file_watchers.append(
        lambda path, mode: observed.append((Path(path).name, mode[0]))
    )
    octave('csvwrite("a", 1); x = load("a"); save("b", "x"); fclose(fopen("a", "a"));')
    assert observed == [("a", "w"), ("a", "r"), ("b", "w"), ("a", "a")]


def test_a_workbook_keeps_other_cells_and_text_stays_text(octave):
    from openpyxl import load_workbook

    octave('xlswrite("b.xlsx", {"=1+1", "y"}); xlswrite("b.xlsx", [1, NaN; 3, 4], 1, "A2");')
    assert load_workbook("b.xlsx").active["A1"].data_type == "s"
    octave('[m, t] = xlsread("b.xlsx"); corner = readmatrix("b.xlsx", "Range", "B3");')
    assert octave('printf("%g ", m, corner); disp(t{1})') == "1 3 NaN 4 4 =1+1\n"
