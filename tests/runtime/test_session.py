"""Behaviour that a recorded program cannot test: prompts, edited files and session exit."""

from pathlib import Path

import pytest

from pyoctave.runtime.diagnostics import format_error_report
from pyoctave.runtime.interpreter import Exit
from pyoctave.syntax.source import ParseError
from pyoctave.values.errors import UNSUPPORTED, OctaveError


def test_input_evaluates_its_line_among_the_callers_variables(octave):
    octave.lines += ["a + 1", " a + 1", ""]
    assert octave("a = 2; x = input ('x? '); s = input ('s? ', 's'); e = input ('');") == "x? s? "
    assert (octave["x"], octave["s"], octave["e"].shape) == (3, " a + 1", (0, 0))


def test_menu_and_yes_or_no(octave):
    octave.lines += ["2", "maybe", "no"]
    output = octave("c = menu ('Pick', 'a', 'b'); tf = yes_or_no ('Sure? ');")
    assert output.startswith("Pick\n  [ 1] a\n  [ 2] b\n\nSelect a number: Sure? (yes or no) ")
    assert (octave["c"], octave["tf"]) == (2, False)


def test_keyboard_changes_variables_and_survives_an_error(octave):
    octave.lines += ["nothing_here", "x = 5;", "dbcont"]
    octave("function x = f (), x = 1; keyboard; end; y = f ();")
    assert octave["y"] == 5
    assert "'nothing_here' undefined" in octave.stderr


@pytest.mark.parametrize("code", ["input ('')", "keyboard", "menu ('t', 'a')", "yes_or_no ()"])
def test_prompting_at_the_end_of_input_is_an_error(octave, code):
    with pytest.raises(OctaveError, match="reading user-input failed"):
        octave(code)


def test_pause_refreshes_windows_and_then_waits(octave):
    events = []

    class Window:
        def __init__(self, interp):
            self.refresh = lambda: events.append("refresh")

    octave.interp.get_state(Window)
    octave.interp.sleep = events.append
    octave("pause (2); pause; pause off; pause (3)")
    assert events == ["refresh", 2, "refresh"]


def test_exit_passes_through_try_and_exit_functions_run_at_the_end(octave):
    with pytest.raises(Exit) as request:
        octave(
            "function bye (), disp ('bye'); end; atexit ('bye');"
            "guard = onCleanup (@() disp ('guard')); try, exit (3); end"
        )
    octave.interp.close()
    assert request.value.status == 3
    assert octave.interp.stdout.getvalue() == "bye\nguard\n"


def test_diary_copies_what_is_printed_while_it_is_on(octave):
    assert octave("disp (1); diary log.txt; disp (2); diary off; disp (3)") == "1\n2\n3\n"
    assert Path("log.txt").read_text() == "2\n"


def test_running_a_function_file_calls_its_first_function(octave):
    Path("main.m").write_text("function main ()\n  helper ();\nfunction helper ()\n  disp (7)\n")
    assert octave.run_file(Path("main.m").resolve()) == "7\n"


def test_an_edited_function_file_is_reloaded(octave):
    Path("f.m").write_text("function r = f ()\n  r = 1;\n")
    assert octave("disp (f ())") == "1\n"
    Path("f.m").write_text("function r = f ()\n  r = 22;\n")
    assert octave("rehash (); disp (f ())") == "22\n"


def test_a_locked_function_keeps_its_persistent_variables(octave):
    Path("f.m").write_text("function r = f ()\n  persistent n = 0; mlock (); r = ++n;\n")
    assert octave("f (); clear all; disp (f ()); munlock f; clear f; disp (f ())") == "2\n1\n"


@pytest.mark.parametrize(
    ("code", "warning"),
    [
        ("if (x = 1) end", "suggest parenthesis around assignment used as truth value"),
        ("if (1 | 0) end", "Matlab-style short-circuit operation performed"),
        ("function f (x)\narguments\n x (1,1) double\nend\nend\nf (1)", "are not supported"),
    ],
)
def test_warnings_that_are_on_by_default(octave, code, warning):
    assert octave(code) == ""
    assert octave.stderr.count(warning) == 1


@pytest.mark.parametrize(
    "code", ["classdef a\nend", "sparse (1)", "pkg load symbolic", "echo on all"]
)
def test_unsupported_features_have_their_own_identifier(octave, code):
    with pytest.raises(OctaveError) as raised:
        octave(code)
    assert raised.value.identifier == UNSUPPORTED


@pytest.mark.parametrize(
    ("code", "hint"),
    [(".for i = 1:n\nend", "stray '.'"), ("y = sqrt (2 * (x + 1);\nz = 1", "no closing ')'")],
)
def test_syntax_errors_have_a_line_a_caret_and_a_hint(octave, code, hint):
    with pytest.raises(ParseError) as raised:
        octave(code)
    *_, line, caret, note = format_error_report(raised.value).splitlines()
    assert (line.strip(), caret.strip()) == (code.partition("\n")[0], "^")
    assert hint in note


def test_help_type_and_lookfor(octave):
    assert "Example: [a, b] = deal (1, 2)" in octave("help deal")
    assert "y = 2 * x; end" in octave("function y = twice (x), y = 2 * x; end; type twice")
    Path("mine.m").write_text("function mine ()\n  % Counts aardvarks. Slowly.\n")
    assert octave("lookfor aardvark").split() == ["mine", "Counts", "aardvarks"]


@pytest.mark.parametrize("name", ["ex-1.m", "1a.m", "lab 2.m", "prática.m"])
def test_a_file_whose_name_is_not_an_identifier_is_a_script(octave, tmp_path, name):
    (tmp_path / name).write_text("function y = twice (x)\n  y = 2 * x;\nend\ndisp (twice (4))\n")
    assert octave.run_file(tmp_path / name) == "8\n"
