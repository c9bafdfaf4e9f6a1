"""The input and output files of `pyoctave check`."""

import csv
import json
import signal
import subprocess
import sys
import zipfile
from contextlib import suppress
from dataclasses import astuple

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pyoctave.check.assignment import CheckError, load
from pyoctave.check.submissions import RefusedError, find_all
from support.grading import (
    find_mismatches,
    grade_scripts,
    make_command,
    read_results,
    run_in_directory,
    write_files,
)
from support.paths import ROOT_DIRECTORY, TESTS_DIRECTORY
from support.processes import wait_until

SAMPLE_DIRECTORY = ROOT_DIRECTORY / "scripts" / "assignment"
FORMAT_1_DIRECTORY = TESTS_DIRECTORY / "formats" / "1"


def write_archive(path, files):
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as file:
        for name, content in files.items():
            file.writestr(name, content)
    return path


def read_csv(path):
    return list(csv.reader(path.read_text("utf-8-sig").splitlines()))


def test_the_sample_class(tmp_path):
    process = run_in_directory(
        SAMPLE_DIRECTORY, "check", "assignment.toml", "class", "--out", tmp_path
    )
    assert "2 pass, 6 fail, 1 error, 1 timeout" in process.stdout
    expected = {
        "right_with_loops": "pass",
        "axes_swapped": "fail x and y swapped",
        "endless_loop": "timeout line 17",
        "hard_coded": "fail hidden data",
        "last_row_missing": "fail line 2: X is missing its last element",
        "sign_flipped": "fail line 11: E has its sign flipped",
        "wrong_intercept": "fail line 7: b ",
    }
    assert not find_mismatches(read_results(tmp_path), expected)
    assert read_csv(tmp_path / "grades.csv")[1][:4] == ["axes_swapped", "8", "10", "fail"]
    feedback = "".join(path.read_text() for path in (tmp_path / "feedback").iterdir())
    assert "32.02" not in feedback and "42.83" not in feedback and "101.75" not in feedback
    report = (tmp_path / "report.html").read_text()
    assert "<mark>E = (m * X + b) - Y;</mark>" in report and "<use href=" in report


def test_students_text_stays_text_and_other_figures_are_drawn(tmp_path):
    scripts = {"=1+1": "bar (2:3) % <script>", "other": 'error ("<b>\\033[2J")'}
    grade_scripts(tmp_path, "bar (1:2)", scripts)
    report = (tmp_path / "out/report.html").read_text()
    assert "<script>" not in report and "&lt;b&gt;" in report and "\x1b" not in report
    assert report.count("data:image/png") == 2
    assert read_csv(tmp_path / "out/grades.csv")[1][0] == "'=1+1"


def test_a_moodle_download_and_its_worksheet(tmp_path):
    sheet = "Id,Nome,Nota,Máximo,Alterado (nota),Comentários\n" + "".join(
        f'Participante {n},Student {n},,"20,00",-,\n' for n in (1, 2)
    )
    write_files(tmp_path, {"solution.m": "disp (7)", "sheet.csv": sheet})
    files = {
        "Student 1_1_assignsubmission_file_/main.m": "disp (seven)",
        "Student 1_1_assignsubmission_file_/seven.m": "function x = seven\nx = 7;\nend",
        "Student 2_2_assignsubmission_file_work.m": "disp (9)",
    }
    write_archive(tmp_path / "a.zip", files)
    run_in_directory(
        tmp_path, "check", "solution.m", "a.zip", "--out", "out", "--moodle", "sheet.csv"
    )
    filled = read_csv(tmp_path / "out/filled-sheet.csv")
    assert [row[2] for row in filled] == ["Nota", "20,00", "0,00"]
    assert filled[1][5] == "All checks passed."


def test_canvas_names_and_rejected_archives(tmp_path):
    files = {"studentone_LATE_12_3456_my_f.m": "1", "studenttwo_13_3457_big.m": " " * 2**26 + "1"}
    (one, two), _ = find_all(write_archive(tmp_path / "a.zip", files), set())
    assert (one.student, one.files()) == ("studentone", {"my_f.m": b"1"})
    with pytest.raises(RefusedError, match="big.m"):
        two.files()
    with pytest.raises(CheckError, match="escape.m"):
        find_all(write_archive(tmp_path / "b.zip", {"../escape.m": "1"}), set())
    link = zipfile.ZipInfo("link.m")
    link.external_attr = 0o120777 << 16
    with pytest.raises(RefusedError, match="'link.m' is a link"):
        find_all(write_archive(tmp_path / "c.zip", {link: "elsewhere"}), set())[0][0].files()


def test_init_then_gradescope(tmp_path):
    write_files(tmp_path, {"solution.m": "r = sqrt (2); disp (7)", "work/any.m": "disp (7)"})
    assert run_in_directory(tmp_path, "check", "--init", "solution.m").returncode == 0
    process = run_in_directory(
        tmp_path, "check", "assignment.toml", "work", "--gradescope", "g/results.json"
    )
    assert "Nothing checks: variable r" in process.stdout
    assert json.loads((tmp_path / "g/results.json").read_text())["score"] == 1


@pytest.mark.parametrize(("code", "message"), [("input ('n')", "wants input"), ("\nx(0)", "s.m:2")])
def test_nothing_is_graded_if_the_solution_fails(tmp_path, code, message):
    write_files(tmp_path, {"s.m": code})
    process = run_in_directory(tmp_path, "check", "s.m", "s.m", "--out", "out")
    assert process.returncode == 2 and message in process.stderr and not (tmp_path / "out").exists()


@pytest.mark.skipif(sys.platform == "win32", reason="it sends a signal")
def test_a_rerun_or_an_interruption_keeps_other_files(tmp_path, monkeypatch):
    earlier = {
        "results.json": (FORMAT_1_DIRECTORY / "results.json").read_text(),
        "feedback/gone.txt": "old",
    }
    write_files(tmp_path / "out", earlier | {"notes.txt": "mine", "feedback/a.txt": "mine"})
    assert list(grade_scripts(tmp_path, "disp (7)", {"a": "disp (7)"})) == ["a"]

    def read_output_files():
        return {p.name: p.read_text() for p in (tmp_path / "out").rglob("*") if p.is_file()}

    before = read_output_files()
    assert before["notes.txt"] == before["a.txt"] == "mine" and "gone.txt" not in before
    write_files(tmp_path, {"class/b.m": "while true, end", "scratch/keep": ""})
    monkeypatch.setenv("TMPDIR", str(tmp_path / "scratch"))
    arguments = make_command("check", "solution.m", "class", "--out", "out")
    with subprocess.Popen(arguments, cwd=tmp_path, stderr=subprocess.DEVNULL) as process:
        wait_until(lambda: process.poll() is not None or _is_looping(tmp_path / "scratch"))
        process.send_signal(signal.SIGINT)
    assert process.returncode == 130 and read_output_files() == before
    assert [path.name for path in (tmp_path / "scratch").iterdir()] == ["keep"]


def _is_looping(scratch):
    with suppress(OSError):
        return any(path.read_text() == "while true, end" for path in scratch.glob("*/*/*.m"))


def test_every_key_of_assignment_format_1_is_read():
    assignment = load(FORMAT_1_DIRECTORY / "assignment.toml")
    assert assignment.solution == FORMAT_1_DIRECTORY / "solution.m"
    assert (assignment.title, assignment.script, assignment.provided) == ("Every key", "main.m", ())
    assert astuple(assignment.limits) == (2, 100, 1, 1)
    assert astuple(assignment.rules) == (("for",), ("polyfit", "\\"), 1, "Use a loop.")
    assert [(check.kind, check.subject, check.points) for check in assignment.checks] == [
        ("output", "", 1),
        ("figures", "", 2),
        ("file", "out.txt", 3),
        ("variable", "x", 4),
        ("call", "f (1)", 0.5),
    ]
    output, _, file, variable, call = assignment.checks
    assert (astuple(output.tolerance), astuple(variable.tolerance)) == ((1e-3, 1e-6), (0.01, 0))
    assert file.name == "the table"
    assert (call.outputs, call.hint, call.hidden) == (2, "Try a small case.", True)
    default_data, other_data = assignment.data_sets
    assert default_data.input == "3\n"
    assert astuple(other_data) == ("other", {"in.txt": assignment.solution}, "4\n", True)


def test_a_misspelled_assignment_key_gets_a_suggestion(tmp_path):
    text = (FORMAT_1_DIRECTORY / "assignment.toml").read_text()
    write_files(tmp_path, {"solution.m": "", "a.toml": text.replace("points = 2", "pionts = 2")})
    with pytest.raises(CheckError, match="'pionts'; did you mean 'points'"):
        load(tmp_path / "a.toml")


ASSIGNMENT_LINES = (FORMAT_1_DIRECTORY / "assignment.toml").read_text().splitlines()
TOML_VALUES = ["-1", "nan", "1e999", "true", '""', '"\\u0000"', "[]", "[1]", "{}", "9" * 5000, "["]


@settings(max_examples=400)
@given(
    index=st.sampled_from(range(len(ASSIGNMENT_LINES))),
    key=st.sampled_from([line.partition("=")[0] for line in ASSIGNMENT_LINES]),
    value=st.sampled_from(TOML_VALUES),
)
def test_a_corrupt_assignment_file_is_valid_or_raises_check_error(tmp_path, index, key, value):
    lines = ASSIGNMENT_LINES.copy()
    lines[index] = f"{key} = {value}"
    write_files(tmp_path, {"solution.m": "", "a.toml": "\n".join(lines)})
    with suppress(CheckError):
        assert all(check.points >= 0 for check in load(tmp_path / "a.toml").checks)
