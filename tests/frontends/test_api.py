"""The Python API."""

import doctest
import io
import itertools
import pickle
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from threading import Event

import numpy as np
import pytest

from pyoctave import Interpreter, OctaveError
from support.paths import DOCS_DIRECTORY
from support.processes import TIMEOUT_SECONDS


@pytest.fixture
def octave(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with Interpreter() as session:
        yield session


def test_examples_in_the_manual(octave):
    results = doctest.testfile(str(DOCS_DIRECTORY / "python-api.md"), module_relative=False)
    assert results.attempted and not results.failed


@pytest.mark.parametrize(
    ("value", "class_name", "size", "expected"),
    [
        (3, "double", [1, 1], 3.0),
        (True, "logical", [1, 1], True),
        (1j, "double", [1, 1], 1j),
        ("é\\n", "char", [1, 4], "é\\n"),
        (Path("a.m"), "char", [1, 3], "a.m"),
        (None, "double", [0, 0], np.empty((0, 0))),
        ([1, 10**30], "double", [1, 2], np.array([[1, 1e30]])),
        ([True, False], "logical", [1, 2], np.array([[True, False]])),
        ([1, "a", ["b"]], "cell", [1, 3], [1.0, "a", ["b"]]),
        ({"a": {"b": 1}}, "struct", [1, 1], {"a": {"b": 1.0}}),
        (np.arange(2), "double", [1, 2], np.array([[0.0, 1.0]])),
        (np.array([2**60, 1]), "int64", [1, 2], np.array([[2**60, 1]])),
        (np.float32(2), "single", [1, 1], np.float32(2)),
        (np.ones((2, 1, 3), ">i2"), "int16", [2, 1, 3], np.ones((2, 1, 3), np.int16)),
        (np.array(["a", "bc"]), "cell", [1, 2], ["a", "bc"]),
        (np.ma.array([1, 2], mask=[0, 1]), "double", [1, 2], np.array([[1, np.nan]])),
        (abs, "function_handle", [1, 1], abs),
    ],
)
def test_values_convert_both_ways(octave, value, class_name, size, expected):
    octave.push("x", value)
    assert octave.eval("class(x);") == class_name
    assert octave.eval("size(x);").tolist() == [size]
    pulled = octave.pull("x")
    assert type(pulled) is type(expected)
    assert getattr(pulled, "dtype", None) == getattr(expected, "dtype", None)
    np.testing.assert_equal(pulled, expected)


def test_values_that_only_octave_has(octave):
    assert octave.eval("struct('a', {1, 2});") == [{"a": 1.0}, {"a": 2.0}]
    assert octave.eval("{1, 2; 3, 4};") == [[1.0, 2.0], [3.0, 4.0]]
    assert octave.eval("['ab'; 'cd'];") == ["ab", "cd"]
    double = octave.eval("@(x) 2 * x;")
    assert double(4) == octave.feval("feval", double, 4) == 8
    with pytest.raises(OctaveError, match="one interpreter to another"):
        Interpreter().push("f", double)


def test_arrays_are_never_shared(octave):
    host_array = np.asfortranarray([[1.0, 2.0], [3.0, 4.0]])
    octave.push(
        ["x", "get_array", "clear_array"],
        [host_array, lambda: host_array, lambda array: array.fill(0)],
    )
    octave.eval("x(1) = 9; y = get_array(); y(2) = 9; clear_array(x);")
    assert host_array.tolist() == [[1, 2], [3, 4]]
    host_array[1, 1] = octave.pull("x")[0, 1] = -1
    assert octave.pull("x").tolist() == [[9, 2], [3, 4]]


def test_eval_returns_only_a_new_ans(octave):
    assert octave.eval("1 + 1;") == octave.eval("1 + 1;") == 2
    assert octave.eval(["x = ans;", "x += 1;"]) is None
    assert octave.eval("x;") == 3
    assert octave.eval("size([1 2 3])", nout=2) == (1, 3)


def test_edited_files_are_reloaded(octave):
    Path("script.m").write_text("x = scale(2);")
    Path("scale.m").write_text("function y = scale(x)\n y = 2 * x;\nend")
    octave.run("script.m")
    assert octave.pull(["x"]) == [4]
    Path("scale.m").write_text("function y = scale(x)\n y = 30 * x;\nend")
    assert octave.scale(2) == octave.feval(Path("scale.m").absolute(), 2) == 60
    assert octave.script() is None
    assert octave.assert_(True) is octave.pause(0) is None


def test_callables_are_handles(octave):
    octave.push("both", lambda x: (x + 1, "b"))
    octave.eval("[a, b] = both(1);")
    assert octave.pull(["a", "b"]) == [2, "b"]
    assert octave.arrayfun(octave.sqrt, [4, 9]).tolist() == [[2, 3]]
    with pytest.raises(OctaveError, match="ZeroDivisionError") as raised:
        octave.fzero(lambda x: 1 / 0, [0, 1])
    assert isinstance(raised.value.__cause__, ZeroDivisionError)
    with pytest.raises(OctaveError, match="^é$") as raised:
        octave.feval("feval", lambda: octave.error("my:id", "é"))
    assert raised.value.identifier == "my:id"


def test_an_error_has_message_identifier_and_position(octave, tmp_path):
    Path("fail.m").write_text("function fail\n  error('my:id', 'très bad');\nend")
    with pytest.raises(OctaveError) as raised:
        octave.fail()
    error = pickle.loads(pickle.dumps(raised.value))
    assert (str(error), error.message, error.identifier) == ("très bad", "très bad", "my:id")
    assert error.position[:4] == ("fail", str(tmp_path / "fail.m"), 2, 3)
    with pytest.raises(OctaveError) as raised:
        octave.eval("x = 1;\ny = +* 2")
    assert raised.value.position.line == 2


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda octave: octave.no_such_thing(), "undefined"),
        (lambda octave: octave.pull("x"), "undefined"),
        (lambda octave: octave.run("absent.m"), "absent.m"),
        (lambda octave: octave.push("x; y", 1), "not a valid variable name"),
        (lambda octave: octave.push("end", 1), "not a valid variable name"),
        (lambda octave: octave.push(["a", "b"], [1]), "one value for each"),
        (lambda octave: octave.push("x", {1: 2}), "keys are strings"),
        (lambda octave: octave.sin({1}), "set has no Octave value"),
        (lambda octave: octave.sin(10**400), "too large"),
        (lambda octave: octave.sin(1, nout=-1), "nout"),
        (lambda octave: octave.eval("exit(2)"), "status 2"),
    ],
)
def test_every_failure_is_an_octave_error(octave, call, cause):
    with pytest.raises(OctaveError, match=cause):
        call(octave)


def test_output_is_written_to_the_given_streams(capsys):
    out, err = io.StringIO(), io.StringIO()
    octave = Interpreter(stdout=out, stderr=err)
    with octave.capture() as captured:
        octave.eval("for byte = 'é', printf('%s', byte); end")
    octave.eval("disp(1); warning('careful')")
    assert (captured.getvalue(), out.getvalue()) == ("é", "1\n")
    assert err.getvalue() == "warning: careful\n"
    assert capsys.readouterr() == ("", "")


def test_figures_are_returned_as_matplotlib_figures(octave):
    assert octave.figures() == []
    octave.plot([1, 2, 3], [4, 5, 7])
    (figure,) = octave.figures()
    assert list(figure.axes[0].lines[0].get_ydata()) == [4, 5, 7]
    figure.savefig("mine.png")
    assert Path("mine.png").read_bytes().startswith(b"\x89PNG")


def test_two_interpreters_share_nothing(octave):
    Path("inner").mkdir()
    other = Interpreter()
    other.eval("rand('state', 1); first = rand; rand('state', 1);")
    octave.eval("global g; g = 1; format long; cd inner; setenv('MINE', '1'); rand(3); figure;")
    octave.eval("function sin(x), end")
    assert other.eval("global g; isempty(g) && rand == first && isempty(getenv('MINE'));")
    assert (other.disp(np.pi), other.sin(0), other.figures()) == ("3.1416\n", 0, [])
    assert other.pwd() == str(Path.cwd())


def test_interpreters_run_concurrently_in_threads(monkeypatch):
    # With a clock that advances 1 ms per sample, the JIT compiles the first loop in each thread.
    monkeypatch.setattr(
        "pyoctave.runtime.hotness_counter.perf_counter", itertools.count(0, 1e-3).__next__
    )

    def run_interpreter(step):
        octave = Interpreter(stdout=(printed := io.StringIO()))
        octave.push("step", step)
        octave.eval("t = 0; for i = 1:2e6, t += step; end; for i = 1:500, printf('%d', step); end")
        return octave.pull("t"), printed.getvalue()

    with ThreadPoolExecutor() as pool:
        assert list(pool.map(run_interpreter, (1, 2, 3))) == [
            (2e6 * n, str(n) * 500) for n in (1, 2, 3)
        ]


def test_calls_that_overlap_restore_the_recursion_limit():
    limit = sys.getrecursionlimit()
    first_entered, second_entered = Event(), Event()

    def wait_for_first_call():
        second_entered.set()
        first.result(TIMEOUT_SECONDS)
        return sys.getrecursionlimit()

    with ThreadPoolExecutor() as pool:
        wait = lambda: first_entered.set() or second_entered.wait(TIMEOUT_SECONDS)  # noqa: E731
        first = pool.submit(Interpreter().feval, "feval", wait)
        first_entered.wait(TIMEOUT_SECONDS)
        assert Interpreter().feval("feval", wait_for_first_call) > limit
    assert sys.getrecursionlimit() == limit


HOST_SCRIPT = """
import gc, os, random, signal, sys, warnings
import matplotlib, numpy, scipy.linalg, scipy.special

def get_state():
    return (
        dict(os.environ), os.getcwd(), numpy.geterr(), numpy.get_printoptions(), sys.stdout,
        sys.getrecursionlimit(), [signal.getsignal(n) for n in signal.valid_signals()],
        dict(dict.items(matplotlib.rcParams)), gc.get_threshold(), list(warnings.filters),
        random.getstate(), numpy.random.get_state()[1].tolist(), list(sys.path),
        "matplotlib.pyplot" in sys.modules,
    )

numpy.seterr(all="raise")
before = get_state()
from pyoctave import Interpreter
octave = Interpreter()
octave.eval("cd ..; setenv('A', 'b'); rand('seed', 1); x = rand(3) ./ 0; plot(1:3);")
octave.eval("t = 0; for i = 1:3e6, t += i; end")
octave.figures()
print([pair for pair in zip(before, get_state()) if pair[0] != pair[1]])
"""


def test_global_state_of_the_host_is_unchanged():
    command = [sys.executable, "-c", HOST_SCRIPT]
    assert subprocess.check_output(command, text=True, timeout=TIMEOUT_SECONDS) == "[]\n"
