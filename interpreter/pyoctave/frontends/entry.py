"""The `pyoctave` process. Settings that affect a whole process belong here and nowhere else."""

import gc
import os
import sys
from importlib import import_module
lazy import ctypes
lazy import resource
lazy from importlib.machinery import ModuleSpec
lazy from importlib.util import find_spec
lazy from types import ModuleType
lazy from typing import Any

lazy from pyoctave.frontends import run_command

_M_TRIM_THRESHOLD, _M_MMAP_THRESHOLD = -1, -3
_MAX_MEMORY_FRACTION = 0.75
# Each has a `main(arguments)` that returns the exit status.
_SUBCOMMANDS = {
    "check": "pyoctave.frontends.check_command",
    "lint": "pyoctave.frontends.lint_command",
    "kernel": "pyoctave.frontends.kernel_install",
}


def _configure_numpy(numpy: ModuleType) -> None:
    numpy.seterr(all="ignore")
    if sys.platform == "linux":
        # Keep freed arrays' pages, or each temporary in a large expression faults them in again.
        if mallopt := getattr(ctypes.CDLL(None), "mallopt", None):
            mallopt(_M_MMAP_THRESHOLD, 32 << 20)
            mallopt(_M_TRIM_THRESHOLD, 128 << 20)


class _NumpyImportHook:
    """A `sys.meta_path` entry that calls `_configure_numpy` once NumPy has been imported."""

    def find_spec(self, name: str, path: object, target: object = None) -> ModuleSpec | None:
        if name != "numpy":
            return None
        sys.meta_path.remove(self)
        spec: Any = find_spec(name)
        execute_module = spec.loader.exec_module

        def execute_and_configure(module: ModuleType) -> None:
            execute_module(module)
            _configure_numpy(module)

        spec.loader.exec_module = execute_and_configure
        return spec


def _limit_memory() -> None:
    """Set RLIMIT_DATA, since Linux overcommits and would kill the process instead of failing."""
    limit = int(_MAX_MEMORY_FRACTION * os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE"))
    soft, hard = resource.getrlimit(resource.RLIMIT_DATA)
    if soft == resource.RLIM_INFINITY:
        resource.setrlimit(resource.RLIMIT_DATA, (limit, hard))


def prepare_process() -> None:
    if sys.platform == "linux":
        _limit_memory()
    # NumPy's AVX-512 `exp`, `log` and `power` differ from Octave's in the last digit.
    os.environ.setdefault("NPY_DISABLE_CPU_FEATURES", "X86_V4 AVX512_ICL AVX512_SPR")
    os.environ.setdefault("OPENBLAS_THREAD_TIMEOUT", "4")
    # Imports make many objects and no garbage, so the collection threshold is raised.
    gc.set_threshold(200_000, 20, 50)
    if numpy := sys.modules.get("numpy"):
        _configure_numpy(numpy)
    else:
        sys.meta_path.insert(0, _NumpyImportHook())


def main() -> None:
    prepare_process()
    arguments = sys.argv[1:]
    if arguments and arguments[0] in _SUBCOMMANDS:
        sys.exit(import_module(_SUBCOMMANDS[arguments[0]]).main(arguments[1:]))
    try:
        status = run_command.main(arguments)
    except KeyboardInterrupt:  # before the script had started
        status = 130
    # All output is flushed by now, and tearing NumPy down would only take time.
    os._exit(status)
