"""The limits of a submission's process, beyond the policy of its interpreter.

An audit hook holds on every system. Linux adds resource limits and Landlock, which the kernel
enforces even if pyoctave has a fault.
"""

import functools
import mimetypes
import os
import signal
import sys
import sysconfig
from collections.abc import Callable
from contextlib import suppress
from typing import Any
lazy import resource

lazy from landlock import FSAccess, LandlockError, Ruleset

import pyoctave.cache as cache
from pyoctave.check.assignment import Limits

_MB = 2**20
_LIBRARY_MB = 128
_KEPT_VARIABLES = ("NPY_DISABLE_CPU_FEATURES", "OPENBLAS_CORETYPE", "SYSTEMROOT")
_STARTS_PROGRAM = ("subprocess.", "os.system", "os.exec", "os.spawn", "os.posix_spawn", "os.fork")
_CHANGES_FILE = ("os.remove", "os.rename", "os.mkdir", "os.rmdir", "os.chmod", "os.truncate")
_WRITE_FLAGS = os.O_WRONLY | os.O_RDWR | os.O_CREAT | os.O_TRUNC


class OutOfTime(BaseException):
    """Raised wherever the program is when its time runs out. `try` cannot catch it."""


def is_inside(path: str, folder: str) -> bool:
    real = os.path.realpath(path)
    return real == folder or real.startswith(folder + os.sep)


def confine(folder: str, limits: Limits, refuse: Callable[[str], Any], is_trusted: bool) -> None:
    """`refuse(what)` raises the error. A trusted run may read anywhere, to fetch its data."""
    os.chdir(folder)
    cache.enabled = False
    kept = {name: os.environ[name] for name in _KEPT_VARIABLES if name in os.environ}
    os.environ.clear()
    os.environ.update(kept | dict.fromkeys(("HOME", "TMPDIR", "TEMP", "TMP"), folder))
    os.environ["OPENBLAS_NUM_THREADS"] = "1"
    sys.dont_write_bytecode = True
    mimetypes.knownfiles.clear()  # openpyxl would read them, and they are out of reach
    if "tempfile" in sys.modules:
        sys.modules["tempfile"].tempdir = folder  # type: ignore[attr-defined]
    _limit_resources(limits)
    if sys.platform == "linux" and not is_trusted and (rules := landlock_rules(folder)):
        rules.apply()

    def audit(event: str, args: tuple[Any, ...]) -> None:
        if event == "open":
            paths = args[:1] if args[2] & _WRITE_FLAGS else ()
        elif event in _CHANGES_FILE:
            paths = args[: 1 + (event == "os.rename")]
        else:
            if event.startswith(_STARTS_PROGRAM):
                refuse("running another program")
            if event in ("os.link", "os.symlink", "os.kill", "socket.__new__"):
                refuse("making links, sending signals or using the network")
            return
        for path in paths:
            if not isinstance(path, int) and not is_inside(os.fsdecode(path), folder):
                refuse("writing outside the submission's own folder")

    sys.addaudithook(audit)


def start_timer(seconds: float) -> None:
    """Processor time, so that a busy machine fails nobody. The parent also keeps a wall clock."""

    def out_of_time(*_: object) -> None:
        raise OutOfTime

    if hasattr(signal, "setitimer"):
        signal.signal(signal.SIGPROF, out_of_time)
        signal.setitimer(signal.ITIMER_PROF, seconds, 0.2 if seconds else 0)


def lift_memory_limit() -> None:
    """A program that has used all its memory must still be reported on."""
    if sys.platform == "linux":
        most = resource.getrlimit(resource.RLIMIT_DATA)[1]
        resource.setrlimit(resource.RLIMIT_DATA, (most, most))


def _limit_resources(limits: Limits) -> None:
    if sys.platform == "win32":
        return

    signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
    bounds = {resource.RLIMIT_FSIZE: limits.file_mb * _MB, resource.RLIMIT_CORE: 0}
    # This ends a child that is stuck in a library, where the timer cannot be heard.
    bounds[resource.RLIMIT_CPU] = 2 * limits.seconds + 5
    if sys.platform == "linux":
        with open("/proc/self/statm") as status:
            inherited = int(status.read().split()[5]) * resource.getpagesize()
        # Libraries that load later reserve address space that they never touch.
        bounds[resource.RLIMIT_DATA] = inherited + (limits.memory_mb + _LIBRARY_MB) * _MB
    for kind, bound in bounds.items():
        with suppress(ValueError):  # the teacher's own limit is lower already
            resource.setrlimit(kind, (int(bound), resource.getrlimit(kind)[1]))


@functools.cache
def readable_folders() -> list[str]:
    """Where Python, its packages and the system's libraries are."""
    ours = [sys.modules[name].__path__[0] for name in ("pyoctave", "pyoctave_stdlib")]
    python = [sysconfig.get_path(name) for name in ("stdlib", "platstdlib")]
    installed = [path for path in sys.path if path.endswith(("-packages", "lib-dynload"))]
    system = ["/lib", "/lib64", "/usr/lib", "/usr/lib64", os.path.join(sys.base_prefix, "lib")]
    return list(filter(os.path.isdir, {*map(os.path.realpath, ours + python + installed + system)}))


def landlock_rules(folder: str) -> Any:
    """None on a kernel without Landlock, where the other layers remain."""
    try:
        rules = Ruleset()
        rules.allow(*readable_folders(), rules=FSAccess.READ_FILE | FSAccess.READ_DIR)
        rules.allow(folder)
    except LandlockError:
        return None
    return rules
