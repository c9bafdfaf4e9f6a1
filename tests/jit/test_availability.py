"""Where the JIT cannot start, hot loops run in the baseline compiler."""

import os
import subprocess
import sys

import pytest

HOT_LOOP = "total = 0; for k = 1:1000000, total += mod (k, 7); end, printf ('%d', total)"
# The command, with a clock that advances 1 ms per sample: the loop is hot on any machine.
MAIN = """
import itertools
from pyoctave.frontends.entry import main
from pyoctave.runtime import hotness_counter
hotness_counter.perf_counter = itertools.count(0, 1e-3).__next__
main()
"""


def run_hot_loop(**options):
    command = [sys.executable, "-c", MAIN, "--explain-jit", "--eval", HOT_LOOP]
    return subprocess.run(command, capture_output=True, text=True, check=True, **options)


@pytest.mark.parametrize("exception", ["ModuleNotFoundError", "OSError"])
def test_loop_runs_when_llvmlite_does_not_load(tmp_path, exception):
    (tmp_path / "llvmlite.py").write_text(f"raise {exception}('no llvmlite')")
    result = run_hot_loop(env=os.environ | {"PYTHONPATH": str(tmp_path)})
    assert result.stdout == "2999998"
    assert result.stderr.count("jit: not available") == 1


def test_loop_runs_under_an_address_space_limit():
    resource = pytest.importorskip("resource")
    limit = 500 * 2**20
    result = run_hot_loop(preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_AS, (limit, limit)))
    assert result.stdout == "2999998"
    assert "address space limit is only 500 MB" in result.stderr
