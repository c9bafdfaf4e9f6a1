"""Runs the `pyoctave` command in a subprocess."""

import os
import subprocess
import sys
import time

COMMAND = [sys.executable, "-m", "pyoctave"]
TIMEOUT_SECONDS = 120  # subprocess timeout; reached only if the process hangs
POLL_INTERVAL_SECONDS = 0.02


def make_environment(**overrides):
    """Return `os.environ` with `overrides`, without `DISPLAY`, and with `pyoctave` on `PATH`."""
    inherited = {name: value for name, value in os.environ.items() if name != "DISPLAY"}
    path = os.path.dirname(sys.executable) + os.pathsep + os.environ["PATH"]
    return inherited | {"PATH": path} | {name: str(value) for name, value in overrides.items()}


def start_pyoctave(*arguments, **options):
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    options = pipes | {"env": make_environment(), "encoding": "utf-8"} | options
    return subprocess.Popen([*COMMAND, *arguments], **options)


def wait_for_exit(process, stdin_text=None):
    """Send `stdin_text` to `process`, and return its exit status, stdout and stderr."""
    try:
        stdout, stderr = process.communicate(stdin_text, timeout=TIMEOUT_SECONDS)
    finally:
        process.kill()
    return process.returncode, stdout, stderr


def run_pyoctave(*arguments, stdin_text="", **options):
    """Return the exit status, stdout and stderr of `pyoctave` with `arguments`."""
    return wait_for_exit(start_pyoctave(*arguments, **options), stdin_text)


def run_shell(command, **environment_overrides):
    """Return the merged stdout and stderr of the shell command `command`."""
    return subprocess.run(
        command,
        shell=True,
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        env=make_environment(**environment_overrides),
        encoding="utf-8",
        timeout=TIMEOUT_SECONDS,
    ).stdout


def wait_until(condition):
    """Poll `condition` until it returns a true value. Fail after `TIMEOUT_SECONDS`."""
    deadline = time.monotonic() + TIMEOUT_SECONDS
    while not condition():
        assert time.monotonic() < deadline, f"condition is false after {TIMEOUT_SECONDS} s"
        time.sleep(POLL_INTERVAL_SECONDS)
