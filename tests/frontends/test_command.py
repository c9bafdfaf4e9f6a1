"""The `pyoctave` command, run as editors, graders and shells run it."""

import os
import re
import signal
from pathlib import Path

import pytest

from pyoctave import __version__
from support.doc_examples import find_code_blocks, parse_transcript
from support.paths import DOCS_DIRECTORY
from support.processes import run_pyoctave, run_shell, start_pyoctave, wait_for_exit, wait_until

pytestmark = pytest.mark.usefixtures("octave")

WRITE_OUTPUT = 'f = fopen("log.txt", "w"); fprintf(f, "kept"); printf("printed");\n'


def test_examples_in_the_manual():
    for block in find_code_blocks("command-line.md", "console"):
        for command, printed in parse_transcript(block, "$ "):
            assert run_shell(command) == printed


def test_help_and_the_manual_list_the_same_options():
    status, text, _ = run_pyoctave("--help")
    table = (DOCS_DIRECTORY / "command-line.md").read_text().partition("## Options")[2]
    flag = r"(?<=[ `])--?[A-Za-z][\w-]*"
    assert status == 0
    assert set(re.findall(flag, text.partition("or prompt.")[2])) == set(re.findall(flag, table))


@pytest.mark.parametrize(
    ("arguments", "printed"),
    [
        (["--version"], f"pyoctave {__version__}\n"),
        (["-e", "-1 + 2"], "ans = 1\n"),
        (["--eval=x = 1;", "--eval", "x"], "x = 1\n"),
        (["-qfHW", "--no-gui", "--no-init-file", "--no-site-file", "-e", "1"], "ans = 1\n"),
        (["--silent", "--norc", "--no-line-editing", "--no-jit", "-e", "1"], "ans = 1\n"),
        (["--eval", ""], ""),
    ],
)
def test_options(arguments, printed):
    assert run_pyoctave(*arguments, stdin_text="disp('unread')") == (0, printed, "")


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["--bogus"], "--bogus"),
        (["--eval"], "requires argument"),
        (["-e", "1", "a.m"], "cannot be used together"),
        (["absent.m"], "no such file"),
        (["."], "Is a directory"),
    ],
)
def test_invalid_arguments_report_the_cause(arguments, cause):
    status, out, err = run_pyoctave(*arguments)
    assert (status, out) == (1, "")
    assert err.startswith("error: ") and cause in err


def test_a_script_runs_as_a_program_with_its_arguments():
    code = 'printf("%s|", program_name, program_invocation_name, argv(){:});'
    Path("tool").write_text(f"#!/usr/bin/env pyoctave\n{code}")
    Path("tool").chmod(0o755)
    assert run_shell("./tool -q 'é b' --eval") == "tool|./tool|-q|é b|--eval|"


def test_a_function_file_is_called_and_finds_functions_on_the_path():
    Path("lib").mkdir()
    Path("lib/twice.m").write_text("function y = twice(x)\n y = 2 * x;\nend\n")
    Path("main.m").write_text("function main\n cd lib; cd ..; cd ..; disp(twice(4))\nend\n")
    assert run_pyoctave("-p", f"absent{os.pathsep}lib", "main.m") == (0, "8\n", "")


@pytest.mark.parametrize(("code", "status"), [("3", 3), ("257", 1), ("-1", 255), ("2^40", 0)])
def test_exit_status(code, status):
    assert run_pyoctave("-e", f"try, exit({code}); end; disp(1)") == (status, "", "")


def test_a_script_on_standard_input():
    script = (
        "\ufeff%{\nnot code\n%}\nx = 1 + ... and\n 2\r\ny = 4 % not continued ...\n"
        'function r = next(a)\n r = a + 1;\nend\nm = [1 2\n3 4];\ns = "a\\\nb"\n'
        'n = input("n? ");\n5\ndisp(next(n) + m(2, 2))'
    )
    assert run_pyoctave(stdin_text=script) == (0, "x = 3\ny = 4\ns = ab\nn? 10\n", "")


def test_input_follows_a_long_block_on_standard_input():
    script = "t = 0;\nif true\n" + "t += abs(1);\n" * 3000 + "end\nt + input('')\n7\n"
    assert run_pyoctave(stdin_text=script) == (0, "ans = 3007\n", "")


@pytest.mark.parametrize("invalid_code", ["error('no')", "1 +* 2", "if true"])
def test_an_error_on_standard_input_stops_the_script_and_reports_its_line(invalid_code):
    status, out, err = run_pyoctave(stdin_text=f"x = 1\n\n{invalid_code}\ny = 2\n")
    assert (status, out) == (1, "x = 1\n")
    assert "at input:3:" in err


def test_persist_keeps_the_variables_even_after_an_error():
    assert run_pyoctave("--persist", "-e", "x = 1; error('no')", stdin_text="x\n")[:2] == (
        0,
        "x = 1\n",
    )


def test_interactive_prompts_and_survives_errors():
    status, out, err = run_pyoctave(
        "-i", stdin_text="error('no')\nif true\n1\nend\nPS1('\\#> ');\n"
    )
    assert (status, out) == (0, ">> >> .. .. ans = 1\n>> 4> \n")
    assert err.startswith("error: no\n")


def test_diary_has_commands_answers_and_errors():
    run_pyoctave(
        "-i", stdin_text="diary d.txt\nx = input('x? ')\n3\nerror(\"no\\n\")\ndiary off\n1\n"
    )
    expected = ">> x = input('x? ')\nx? 3\nx = 3\n>> error(\"no\\n\")\nerror: no\n>> diary off\n"
    assert Path("d.txt").read_text() == expected


@pytest.mark.parametrize(("last_statement", "status"), [("error('no')", 1), ("exit(4)", 4)])
def test_output_and_files_survive_an_early_end(last_statement, status):
    assert run_pyoctave("-e", WRITE_OUTPUT + last_statement)[:2] == (status, "printed")
    assert Path("log.txt").read_text() == "kept"


@pytest.mark.parametrize("flags", [[], ["--no-jit"]])
@pytest.mark.parametrize("signal_number", [signal.SIGINT, signal.SIGTERM, signal.SIGHUP])
def test_output_and_files_survive_a_signal(signal_number, flags):
    # `mkdir` reports that the loop is running without flushing any stream.
    loop = "x = 0; while true, try, x += 1; if x == 2e6, mkdir ready; end, end, end"
    code = WRITE_OUTPUT + loop
    process = start_pyoctave(
        *flags, "-e", code, preexec_fn=lambda: signal.signal(signal_number, signal.SIG_DFL)
    )
    wait_until(lambda: Path("ready").exists() or process.poll() is not None)
    process.send_signal(signal_number)
    status, out, err = wait_for_exit(process)
    assert (status, out) == (128 + signal_number, "printed")
    assert "Traceback" not in err
    assert Path("log.txt").read_text() == "kept"


def test_a_closed_pipe_ends_the_run_quietly_and_keeps_files():
    Path("long.m").write_text(WRITE_OUTPUT + "while true, try, disp(1); end, end")
    assert run_shell("(pyoctave long.m; echo $? > status) | head -n 1") == "printed1\n"
    assert Path("status").read_text() == "0\n"
    assert Path("log.txt").read_text() == "kept"


@pytest.mark.skipif(not os.path.exists("/dev/full"), reason="needs a device that is always full")
def test_output_that_cannot_be_written_is_an_error():
    Path("short.m").write_text(WRITE_OUTPUT)
    printed = run_shell("pyoctave short.m > /dev/full; echo $?")
    assert printed == "error: could not write the output: No space left on device\n1\n"
    assert Path("log.txt").read_text() == "kept"


def test_closed_standard_streams_do_not_mix_output_into_files():
    Path("short.m").write_text(WRITE_OUTPUT)
    assert run_shell("pyoctave short.m <&- >&- 2>&-; echo $?") == "0\n"
    assert Path("log.txt").read_text() == "kept"


def test_a_cached_scalar_script_imports_no_slow_module():
    Path("hello.m").write_text("fprintf('%d\\n', 6 * 7);")
    assert run_pyoctave("hello.m") == (0, "42\n", "")
    imports = run_shell("pyoctave -q hello.m", PYTHONPROFILEIMPORTTIME=1)
    assert "pyoctave.runtime.interpreter" in imports
    assert not re.findall(r"numpy|lark|argparse|prompt_toolkit|pyoctave.syntax.parser", imports)
