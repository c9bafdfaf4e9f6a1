"""Beyond each limit the command reports an Octave error, under memory and CPU rlimits."""

import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest

from pyoctave.syntax.lexer import MAX_NESTING
from pyoctave.syntax.source import MAX_SOURCE_BYTES
from support.processes import wait_until

resource = pytest.importorskip("resource")
pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="needs the rlimits of Linux")

MAX_MEMORY_BYTES, MAX_CPU_SECONDS = 1 << 30, 60
OUT_OF_MEMORY = "out of memory or dimension too large for Octave's index type"


def set_rlimits():
    resource.setrlimit(resource.RLIMIT_DATA, (MAX_MEMORY_BYTES, MAX_MEMORY_BYTES))
    resource.setrlimit(resource.RLIMIT_CPU, (MAX_CPU_SECONDS, MAX_CPU_SECONDS))
    signal.signal(signal.SIGINT, signal.SIG_DFL)


@pytest.fixture
def start_script(tmp_path):
    def start_process(code, preexec_fn=set_rlimits):
        (tmp_path / "script.m").write_text(code)
        return subprocess.Popen(
            [sys.executable, "-m", "pyoctave", "script.m"],
            cwd=tmp_path,
            env=os.environ | {"OPENBLAS_NUM_THREADS": "1"},
            preexec_fn=preexec_fn,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            text=True,
        )

    return start_process


def get_error_messages(start_script, statements):
    """Run `statements` in one script, and map each to the first line of its error."""
    attempts = "".join(
        f'try, {code}; disp ok, catch err, disp (strtok (err.message, "\\n")), end; clear\n'
        for code in statements
    )
    output, errors = start_script(attempts + "disp (sum (1:4))").communicate()
    *messages, last = output.splitlines()
    assert (errors, last) == ("", "10")
    return dict(zip(statements, messages, strict=True))


def test_arrays_past_the_limit(start_script):
    requests = [
        *("zeros (1e5)", "ones (3e4)", "rand (3e4)", "cell (3e4)", "true (6e4)", "magic (3e4)"),
        *("eye (3e4) + 1", "(1:1e10) * 2", "repmat ('a', 1e5, 1e5)", "linspace (0, 1, 1e10)"),
        *("(1:3e4)' * (1:3e4)", "(1:3e4)' + (1:3e4)", "meshgrid (1:3e4)", "blanks (3e9)"),
        *("kron (ones (200), ones (200))", "zeros (0, 1e10, 1e10)", "perms (1:14)"),
    ]
    growth = ["x(1e10) = 1", "x{3e4, 3e4} = 1", "x(1e9).a = 1"]
    doubling = [f"x = {seed}; while true, x = [x, x]; end" for seed in ("1", "'a'")]
    statements = [f"x = {request}" for request in requests] + growth + doubling
    assert get_error_messages(start_script, statements) == dict.fromkeys(statements, OUT_OF_MEMORY)


def test_dimensions_past_the_limit(start_script):
    statements = [
        "x = zeros ([ones(1, 70), 2])",
        "x = cat (70, 1, 2)",
        "i = num2cell ([ones(1, 70), 2]); x(i{:}) = 1",
    ]
    for message in get_error_messages(start_script, statements).values():
        assert "dimension" in message
        assert "pyoctave" not in message


def test_the_command_limits_its_memory_to_less_than_physical_memory(start_script):
    process = start_script('disp (fileread ("/proc/self/limits"))', preexec_fn=None)
    line = next(line for line in process.communicate()[0].splitlines() if "data size" in line)
    assert int(line.split()[3]) < os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE")


def test_language_limits_can_be_caught(start_script):
    expected = {
        f"eval (blanks ({MAX_SOURCE_BYTES + 1}))": "longer than the limit",
        f"eval (['x = ', repmat('(', 1, {MAX_NESTING + 1})])": "nested deeper than the limit",
        "f = @(g) g (g); f (f)": "max_recursion_depth exceeded",
        "f = @(g) cellfun (g, {g}); f (f)": "max_recursion_depth exceeded",
    }
    for code, message in get_error_messages(start_script, list(expected)).items():
        assert expected[code] in message


@pytest.mark.parametrize(
    ("make_source", "message"),
    [
        (lambda: " " * (MAX_SOURCE_BYTES + 1), "longer than the limit"),
        (lambda: "x = " + "[" * 100_000, "nested deeper than the limit"),
        (lambda: "1; function f (), f (); end; f ()", "max_recursion_depth exceeded"),
        (lambda: "ones (3e4);", OUT_OF_MEMORY),
    ],
    ids=["source", "nesting", "recursion", "array"],
)
def test_an_uncaught_limit_is_a_short_error(start_script, make_source, message):
    process = start_script(make_source())
    errors = process.communicate()[1]
    assert process.returncode == 1
    assert message in errors.partition("\n")[0]
    assert len(errors) < 2000


def test_deeply_nested_values_end_in_an_error_or_a_result(start_script):
    nest = "c = {}; for k = 1:1e5, c = {c}; end; "
    statements = [nest + action for action in ("clear c", "isequal (c, c)", "save c.txt c")]
    assert set(get_error_messages(start_script, statements).values()) <= {
        "ok",
        "max_recursion_depth exceeded",
    }


def get_cpu_seconds(process):
    """Return the user-mode CPU time of `process`: field 14 of its `stat` file."""
    fields = Path(f"/proc/{process.pid}/stat").read_text().rpartition(")")[2].split()
    return int(fields[11]) / os.sysconf("SC_CLK_TCK")


# The second pattern needs the larger of the two engines.
@pytest.mark.parametrize("pattern", ["^(a+)+$", r"^(\p{L}|a|aa)+\1$"])
def test_sigint_stops_catastrophic_backtracking(start_script, pattern):
    process = start_script(f"""
        regexp ('a', '{pattern}'); disp ready; fflush (stdout);
        regexp ([repmat('a', 1, 80), '!'], '{pattern}')""")
    assert process.stdout.readline() == "ready\n"
    start_seconds = get_cpu_seconds(process)
    wait_until(lambda: process.poll() is not None or get_cpu_seconds(process) > start_seconds + 0.2)
    process.send_signal(signal.SIGINT)
    assert "Traceback" not in process.communicate()[1]
    assert process.returncode in (130, -signal.SIGINT)
