"""For any arguments, a builtin returns valid values or raises an Octave error."""

import tempfile
from contextlib import suppress

import pytest

from pyoctave.values.errors import OctaveError
from pyoctave_stdlib.index import MODULES
from support.builtin_calls import BUILTIN_NAMES, EDGE_CASE_ARGUMENTS, BuiltinCaller, generate_calls

PACKAGE_NAMES = sorted({MODULES[name].partition(".")[0] for name in BUILTIN_NAMES})
CALLS_PER_BUILTIN = 20


@pytest.fixture
def caller(tmp_path, monkeypatch):
    """Yield a caller whose files and environment variables are discarded after the test."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("os.environ", {"HOME": str(tmp_path), "TMPDIR": str(tmp_path)})
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    caller = BuiltinCaller()
    yield caller
    with suppress(OctaveError):  # `atexit` has been given names that are no functions
        caller.interp.close()


@pytest.mark.parametrize("package_name", PACKAGE_NAMES)
def test_random_arguments(caller, capfd, package_name):
    failures = [
        f"{name} ({', '.join(argument_texts)}) with {nout} outputs: {failure}"
        for name in BUILTIN_NAMES
        if MODULES[name].startswith(package_name + ".")
        for nout, argument_texts in generate_calls(
            name, CALLS_PER_BUILTIN, seed=0, edge_cases=EDGE_CASE_ARGUMENTS
        )
        if (failure := caller.find_failure(name, nout, argument_texts))
    ]
    assert not failures
    assert capfd.readouterr() == ("", "")  # LAPACK writes its errors to the file descriptors


@pytest.mark.parametrize(
    ("name", "argument_texts"),
    [
        ("isspace", ["uint8(200)"]),
        ("find", ["1", "['ab';'cd']"]),
        ("reshape", ["{}", "0", "intmax('int64')"]),
        ("nchoosek", ["1:4", "intmax('int64')"]),
        ("rats", ["0.75", "1e300"]),
        ("lsode", ["@(x,t) -x", "1", "[0 2 1]"]),
        ("polygcd", ["[1 2 3]", "[3 1 2]", "NaN"]),
        ("fzero", ["@(x) log(x) - 1", "[1 NaN]"]),
        ("datenum", ["3", "[1 2 3;4 6 5]", "1", "[3;1;2]"]),
    ],
)
def test_rare_arguments(caller, name, argument_texts):
    assert caller.find_failure(name, 1, argument_texts) is None
