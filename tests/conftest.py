import os
import signal
import tempfile

import pytest
from hypothesis import HealthCheck, configuration, settings

# Select the same SIMD kernels, and so the same digits, as the command: see `frontends.entry`.
os.environ.setdefault("NPY_DISABLE_CPU_FEATURES", "X86_V4 AVX512_ICL AVX512_SPR")


import numpy  # noqa: F401  `Interpreter.execution_context` sets its error state only if it is loaded

from support.session import Session

# A shell's background job ignores SIGINT, and subprocesses would inherit that.
signal.signal(signal.SIGINT, signal.default_int_handler)

settings.register_profile(
    "pyoctave",
    derandomize=True,
    database=None,
    deadline=None,
    # `too_slow` reads the wall clock. Examples share a fixture's interpreter on purpose.
    suppress_health_check=[HealthCheck.too_slow, HealthCheck.function_scoped_fixture],
)
settings.load_profile("pyoctave")


def pytest_configure(config):
    # Even without a database, Hypothesis writes caches, by default into the current directory.
    directory = tempfile.TemporaryDirectory(prefix="hypothesis-")
    config.add_cleanup(directory.cleanup)
    configuration.set_hypothesis_home_dir(directory.name)


@pytest.fixture(scope="session", autouse=True)
def isolate_cache(tmp_path_factory):
    os.environ["PYOCTAVE_CACHE"] = str(tmp_path_factory.mktemp("cache"))


@pytest.fixture(autouse=True)
def freeze_hotness_clock(monkeypatch):
    """Stop the clock that detects hot loops, so that the JIT runs only where a test enables it."""
    monkeypatch.setattr("pyoctave.runtime.hotness_counter.perf_counter", lambda: 0.0)


@pytest.fixture
def octave(tmp_path, monkeypatch):
    """Return a `Session` whose current directory is `tmp_path`."""
    monkeypatch.chdir(tmp_path)
    return Session()
