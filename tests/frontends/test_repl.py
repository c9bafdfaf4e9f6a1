"""The REPL in a pseudo-terminal, and its completion and history components."""

import re
from pathlib import Path

import pexpect
import pytest

from pyoctave.frontends.completion import find_completions
from pyoctave.frontends.history_file import MAX_HISTORY_LENGTH, HistoryFile
from pyoctave.syntax.parser import count_open_levels
from pyoctave.values.errors import OctaveError
from support.doc_examples import find_code_blocks, parse_transcript
from support.processes import COMMAND, TIMEOUT_SECONDS, make_environment

pytestmark = pytest.mark.usefixtures("octave")

# The editor turns bracketed paste on while it reads, and off when it has a command.
READING, ACCEPTED = "\x1b[?2004h", "\x1b[?2004l"
UP, CTRL_C, CTRL_D, CTRL_R = "\x1b[A", "\x03", "\x04", "\x12"


def strip_escapes(text):
    return re.sub(r"\x1b\[[\d;?]*[A-Za-z]|\r", "", text)


class Terminal:
    def __init__(self, *arguments, ready=READING, **variables):
        settings = make_environment(
            TERM="xterm", XDG_STATE_HOME=Path.cwd(), HOME=Path.cwd(), **variables
        )
        command = [*COMMAND, *arguments]
        self.child = pexpect.spawn(
            command[0], command[1:], env=settings, encoding="utf-8", timeout=TIMEOUT_SECONDS
        )
        self.child.delaybeforesend = None
        self.banner = self.read_until(ready)

    def read_until(self, text):
        self.child.expect_exact(text)
        return self.child.before

    def send_command(self, keys):
        """Send `keys` and Enter, and return the output up to the next prompt."""
        self.child.send(keys + "\r")
        self.echo = self.read_until(ACCEPTED)
        return strip_escapes(self.read_until(READING))

    def send_exit(self, keys=CTRL_D):
        self.child.send(keys)
        self.child.expect(pexpect.EOF)
        return self.child.wait()


@pytest.fixture
def terminal():
    terminals = []
    yield lambda *args, **settings: terminals.append(Terminal(*args, **settings)) or terminals[-1]
    for instance in terminals:
        instance.child.close(force=True)


def test_examples_in_the_manual(terminal):
    repl = terminal()
    assert "help NAME" in repl.banner
    for block in find_code_blocks("repl.md", "text"):
        for typed, printed in parse_transcript(block, ">> "):
            assert repl.send_command(re.sub(r"\n *", "\r", typed.strip())) == printed
    assert Path("figure-1.png").read_bytes().startswith(b"\x89PNG")
    assert repl.send_exit() == 0


def test_editing(terminal):
    repl = terminal("-q")
    assert strip_escapes(repl.banner) == ""
    assert repl.send_command("if true\rs.weight = 'é';\relse\r2\rend") == ""
    assert repl.send_command("\x1b[200~a = 1\r\nb = 2\r\n\x1b[201~") == "a = 1\nb = 2\n"
    assert repl.send_command("printf('half')") == "half\n"
    assert re.search(r"\x1b\[0;32m'half'", repl.echo)
    assert repl.send_command("history -q 4").startswith(
        "if true\n  s.weight = 'é';\nelse\n  2\nend\n"
    )
    repl.child.send("s.we\t")
    repl.read_until("ght")
    assert repl.send_command("") == "ans = é\n"
    assert repl.send_command("1 +* 2").startswith("parse error")
    assert repl.send_exit("exit(3)\r") == 3


def test_file_and_workspace_commands(terminal):
    Path("work").mkdir()
    script = Path("work/job.m")
    script.write_text("% Counts sheep.\nsheep = 1;\n")
    repl = terminal()
    assert repl.send_command("cd work") == ""
    assert repl.send_command("ls") == "job.m\n"
    assert "Counts sheep." in repl.send_command("help job")
    assert repl.send_command("job") == ""
    assert "sheep" in repl.send_command("who")
    assert re.search(r"sheep +1x1 +8 +double", repl.send_command("whos"))
    script.write_text("sheep = 22\n")
    assert repl.send_command("job") == "sheep = 22\n"
    repl.child.send("diary on; clc\r")
    repl.read_until("\x1b[2J")
    assert strip_escapes(repl.read_until(READING)) == ""


def test_input_and_keyboard(terminal):
    repl = terminal()
    repl.send_command("function stop(z), keyboard; disp(z); end")
    repl.send_command("printf('Your '); n = input('age? ')")
    assert repl.send_command("40 + 2") == "n = 42\n"
    assert "Your age?" in strip_escapes(repl.echo)
    repl.send_command("stop(1)")
    repl.child.send(CTRL_C)
    repl.read_until(READING)
    assert repl.send_command("z += 4") == "z = 5\n"
    assert repl.send_command("dbcont") == "5\n"


@pytest.mark.parametrize(
    ("flag", "marker"), [("--no-jit", "running"), ("--explain-jit", "compiled")]
)
def test_ctrl_c_stops_a_loop_and_keeps_the_variables(terminal, flag, marker):
    repl = terminal(flag)
    repl.child.send("n = 0; while true, n += 1; if n == 1, disp('running'); end, end\r")
    repl.read_until(ACCEPTED)
    repl.read_until(marker)
    repl.child.send(CTRL_C)
    assert "interrupted" in repl.read_until(READING)
    assert repl.send_command("n >= 1") == "ans = 1\n"


def test_ctrl_c_while_a_library_loads_does_not_break_it(terminal):
    Path("slow").mkdir()
    Path("slow/sitecustomize.py").write_text(
        "import os, sys\n"
        "def interrupt(event, details):\n"
        "    if event == 'import' and details[0] == 'numpy.linalg': os.kill(os.getpid(), 2)\n"
        "sys.addaudithook(interrupt)\n"
    )
    repl = terminal(PYTHONPATH="slow")
    assert "interrupted" in repl.send_command("zeros(3); while true, end")
    assert repl.send_command("numel(ones(2))") == "ans = 4\n"


def test_history_is_saved_and_searched_unless_disabled(terminal):
    first = terminal()
    first.send_command("apples = 3;")
    first.send_command("pears = 4")
    first.send_exit()
    no_history = terminal("--no-history")
    assert no_history.send_command("history") == "    1 history\n"
    no_history.send_exit()
    later = terminal()
    later.child.send(CTRL_R + "pear")
    later.read_until("4")
    assert later.send_command("\r") == "pears = 4\n"
    assert later.send_command("history -q") == "apples = 3;\npears = 4\npears = 4\nhistory -q\n"


def test_prompt_without_line_editing_after_a_script(terminal):
    repl = terminal("--no-line-editing", "--persist", "-q", "-e", "x = 5;", ready=">> ")
    repl.child.send("printf('%d', x)\r")
    assert repl.read_until(">> ") == "printf('%d', x)\r\n5\r\n"
    assert repl.send_exit() == 0


def test_the_history_file_is_private_and_stays_small(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_STATE_HOME", str(tmp_path))
    monkeypatch.setenv("HOME", str(tmp_path))
    history = HistoryFile()
    commands = [f"if x\n# {number}\nend" for number in range(2 * MAX_HISTORY_LENGTH + 1)]
    for command in commands:
        history.store_string(command)
    assert list(HistoryFile().load_history_strings()) == commands[::-1][:MAX_HISTORY_LENGTH]
    file = Path(history.filename)
    assert file.read_text().count("+if x") == MAX_HISTORY_LENGTH
    assert file.stat().st_mode & 0o077 == 0
    file.unlink()
    file.mkdir()
    HistoryFile().store_string("1")
    assert list(HistoryFile().load_history_strings()) == []


def test_the_history_command(octave):
    octave.interp.history += ["a = 1;", "b = 'é';"]
    assert octave("history 1") == "    2 b = 'Ã©';\n"
    assert octave("history -w h.m; history -c; disp(size(history)); history -r h.m") == "   0   0\n"
    assert octave("c = history; disp(size(c)); h; disp(a)") == "   2   1\n1\n"
    assert octave("history -w saved; type saved").startswith("a = 1;\n")
    with pytest.raises(OctaveError, match="unrecognized option '-z'"):
        octave("history -z")


@pytest.mark.parametrize(
    ("before", "typed", "completions"),
    [
        ("x = a' + tria", "tria", ["trial"]),
        ("trial.", "", ["mass", "runs"]),
        ("trial.runs(2).ti", "ti", ["time"]),
        ("linspa", "linspa", ["linspace"]),
        ("my_s", "my_s", ["my_script"]),
        ("endwh", "endwh", ["endwhile"]),
        ("load('da", "da", ["data/"]),
        ("load -ascii data/", "data/", ["data/a [1].txt"]),
        ("nothing.", "", []),
        ("load('absent/", "absent/", []),
    ],
)
def test_completion(octave, before, typed, completions):
    octave("trial.mass = 1; trial.runs(2).time = 2;")
    Path("data").mkdir()
    Path("data/a [1].txt").touch()
    Path("my_script.m").touch()
    assert find_completions(octave.interp, before) == (typed, completions)


@pytest.mark.parametrize(
    ("code", "level_count"),
    [
        ("if x, y, end", 0),
        ("for i = 1:2\nif x", 2),
        ("function f", 1),
        ("x = [1 2", 1),
        ("x = 1 + ... more", 1),
        ("x = 1 % and so on ...", 0),
        ("%{\nend", 1),
        ("%{\nif\n%}", 0),
        ("if x\n'unclosed", 0),
    ],
)
def test_incomplete_code_is_detected(code, level_count):
    assert count_open_levels(code) == level_count
