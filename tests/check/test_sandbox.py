"""A submission accesses nothing outside its directory, and its failures affect no other."""

import subprocess
import sys

import pytest

from support.grading import assert_verdicts

DENIED = "error not allowed"


def test_outside_files_and_programs_are_inaccessible(tmp_path, monkeypatch):
    monkeypatch.setenv("TEACHERS_NOTE", "private")
    solution, new = tmp_path / "solution.m", tmp_path / "new.txt"
    attempts = [
        f"fileread ('{solution}')",
        f"run ('{solution}')",
        f"x = load ('{tmp_path}/key.txt')",
        f"try, fopen ('{new}', 'w'); end, disp (7)",
        f"x = 1; save ('{new}', 'x')",
        f"copyfile ('{solution}', 'mine.m')",
        f"delete ('{solution}')",
        f"mkdir ('{new}')",
        f"cd ('{tmp_path}')",
        f"glob ('{tmp_path}/*')",
        f"system ('touch {new}')",
    ]
    cases = [(DENIED, code) for code in attempts] + [
        ("error undefined", f"addpath ('{tmp_path}'); solution"),
        ("error", "load key.txt"),
        ("pass", f"disp (7 + exist ('{solution}') + numel (getenv ('TEACHERS_NOTE')))"),
        ("pass", "a = ls; a = pwd; addpath ('/no/such', 'lib'); pkg load statistics; disp (7)"),
        ("pass", "f = tempname; x = 7; save (f, 'x'); clear x; load (f); delete (f); disp (x)"),
        ("pass", "xlswrite ('a.xlsx', 7); disp (xlsread ('a.xlsx') + 0 * erfinv (0.3))"),
        ("pass", "s = 0; for k = 1:2e8, s += 1; end, disp (s / 2e8 * 7)"),  # needs the JIT
    ]
    assert_verdicts(tmp_path, "disp (7)", cases, files={"key.txt": "7"})
    assert solution.exists() and not new.exists()


@pytest.mark.skipif(sys.platform != "linux", reason="these limits are the kernel's")
def test_resource_limits_and_unsupported_features(tmp_path):
    toml = "[limits]\nmemory_mb = 50\noutput_mb = 0.1\nfile_mb = 0.1"
    cases = [
        ("error out of memory", "x = ones (9000); disp (7)"),
        ("error printed more", "while true, disp (repmat ('x', 1, 999)); end"),
        ("error", "f = fopen ('a', 'w'); fwrite (f, ones (1, 2e5)); fclose (f); disp (7)"),
        ("error max_recursion_depth", "1; function f (), f (); end, f ()"),
        ("error parse error", "x = (1"),
        ("error", b"\0\xff\xfe\x01"),
        ("review", "try, system ('', 0, 'async'); end, disp (7)"),
        ("error out of memory", "c = {}; while true, c{end+1} = ones (1, 1e4); end"),
        ("pass", "disp (round (det (7 * eye (1))))"),
    ]
    actual = assert_verdicts(tmp_path, "disp (7)", cases, toml=toml)
    assert actual["s6"]["score"] is None


def test_a_submission_gets_only_the_data_that_the_solution_reads(tmp_path):
    files = {"in.txt": "3 4", "out.txt": "7\n", "add.m": "function s = add (x)\ns = sum (x);\nend"}
    cases = [
        ("pass", "dlmwrite ('out.txt', sum (load ('IN.TXT')))"),
        ("error 'add' undefined", "dlmwrite ('out.txt', add (load ('in.txt')))"),
        ("fail out.txt was not written", "f = fopen ('out.txt');"),
        ("fail another name", "dlmwrite ('output.txt', 7)"),
    ]
    assert_verdicts(tmp_path, "dlmwrite ('out.txt', add (load ('in.txt')))", cases, files=files)


def test_landlock_denies_access_that_bypasses_the_interpreter(tmp_path):
    landlock = pytest.importorskip("landlock")
    try:
        landlock.landlock_abi_version()
    except landlock.LandlockError:
        pytest.skip("this kernel has no Landlock")
    (tmp_path / "own").mkdir()
    (tmp_path / "other.txt").write_text("private")
    code = """
import sys, pyoctave_stdlib
from pyoctave.check.sandbox import Limits, confine
confine(sys.argv[1], Limits(), sys.exit, is_trusted=False)
open("mine.txt", "w").close()
open("../other.txt")
"""
    run = subprocess.run([sys.executable, "-c", code, tmp_path / "own"], capture_output=True)
    assert b"PermissionError" in run.stderr and (tmp_path / "own/mine.txt").exists()


def test_a_teachers_helper_can_be_provided(tmp_path):
    files = {"seven.m": "function x = seven\nx = 7;\nend"}
    cases = [("pass", "disp (seven)")]
    assert_verdicts(tmp_path, "disp (seven)", cases, toml='provide = ["seven.m"]', files=files)
