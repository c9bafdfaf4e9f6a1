"""The programs under `programs/` print their recorded output, and call every builtin."""

import ast
from contextlib import chdir
from functools import cache

import pytest

from pyoctave_stdlib.index import MODULES
from record import find_identifiers, find_programs
from support.paths import TESTS_DIRECTORY
from support.recorded_programs import (
    get_program_id,
    read_expected_output,
    run_recorded_program,
    trace_builtin_calls,
)
from support.session import Session

PROGRAMS = find_programs()

INTERACTIVE = "stdlib/language/test_interactive_builtins.py"
SESSION = "runtime/test_session.py"
# The Python test of each builtin that needs standard input or ends the session.
PYTHON_TESTS = {
    "exit": f"{INTERACTIVE}::test_quit_ends_the_session_with_its_status",
    "history": "frontends/test_repl.py::test_the_history_command",
    "input": f"{SESSION}::test_input_evaluates_its_line_among_the_callers_variables",
    "kbhit": f"{INTERACTIVE}::test_kbhit_returns_the_first_character_of_a_line",
    "keyboard": f"{SESSION}::test_keyboard_changes_variables_and_survives_an_error",
    "menu": f"{SESSION}::test_menu_and_yes_or_no",
    "quit": f"{INTERACTIVE}::test_quit_ends_the_session_with_its_status",
    "scanf": "compiler/test_read_ahead_loops.py::test_scanf_reads_standard_input",
    "yes_or_no": f"{SESSION}::test_menu_and_yes_or_no",
}


@pytest.fixture(scope="session")
def run_program(tmp_path_factory):
    """Return a function that runs a program, at most once per process.

    It returns the program's stdout and the builtins that it tests. A call counts only if it
    returns, so a test of error messages alone does not. The name must also be in the program's
    text, which excludes the calls that helpers and other builtins make.
    """

    @cache
    def run_with_trace(program):
        directory = tmp_path_factory.mktemp("program")
        with chdir(directory), trace_builtin_calls() as called_names:
            output = run_recorded_program(Session(), program, directory)
        identifiers = find_identifiers(program)
        return output, {name for name in called_names if identifiers.issuperset(name.split("."))}

    return run_with_trace


@pytest.mark.parametrize("program", PROGRAMS, ids=get_program_id)
def test_prints_recorded_output(program, run_program):
    actual, _ = run_program(program)
    assert actual == read_expected_output(program)


def test_every_builtin_has_a_value_test(run_program):
    # This runs only the programs that were deselected or assigned to another xdist worker.
    tested_names = {name for program in PROGRAMS for name in run_program(program)[1]}
    untested_names = sorted(MODULES.keys() - tested_names - PYTHON_TESTS.keys())
    assert not untested_names, "call these in a program under tests/programs, then `make record`"
    redundant_names = sorted(PYTHON_TESTS.keys() - (MODULES.keys() - tested_names))
    assert not redundant_names, "remove these from PYTHON_TESTS"


@pytest.mark.parametrize("name", PYTHON_TESTS)
def test_listed_python_test_exists_and_uses_its_builtin(name):
    path, test_name = PYTHON_TESTS[name].split("::")
    module = ast.parse((TESTS_DIRECTORY / path).read_text(encoding="utf-8"))
    (function,) = [node for node in module.body if getattr(node, "name", None) == test_name]
    strings = [node.value for node in ast.walk(function) if isinstance(node, ast.Constant)]
    assert any(name in str(string) for string in strings)
