"""Environment variables, and running other programs."""

import os
import sys
lazy import subprocess

from pyoctave.runtime.arguments import parse_string_arg
from pyoctave.runtime.builtin import builtin
from pyoctave.values.conversion import decode_octave_string, encode_octave_string, to_condition
from pyoctave.values.errors import OctaveError, make_unsupported_error
from pyoctave.values.predicates import is_string
from pyoctave.values.types import BuiltinResult, Value
from pyoctave_stdlib.strings.text import to_single_string
lazy from pyoctave.runtime.interpreter import Interpreter


class Environment:
    """A session's own copy of the environment."""

    def __init__(self, interp: Interpreter) -> None:
        self.variables = dict(os.environ)


def _to_os_string(string: str) -> str:
    return decode_octave_string(string, "surrogateescape")


def _normalize_key(name: str) -> str:
    """Windows ignores the case of variable names, and `os.environ` has them in upper case there."""
    return _to_os_string(name).upper() if sys.platform == "win32" else _to_os_string(name)


@builtin
def getenv(name: Value, *, interp: Interpreter) -> str:
    """value = getenv (name)

    The value of an environment variable, or an empty string.

    Example: home = getenv ('HOME');
    """
    return encode_octave_string(
        interp.get_state(Environment).variables.get(_normalize_key(to_single_string(name)), "")
    )


@builtin
def isenv(name: Value, *, interp: Interpreter) -> bool:
    """tf = isenv (name)

    True if an environment variable is set.

    Example: isenv ('NO_SUCH_VARIABLE')
    """
    return (
        _normalize_key(parse_string_arg(name, "isenv: VAR"))
        in interp.get_state(Environment).variables
    )


@builtin("setenv", "putenv")
def setenv(name: Value, value: Value = "", *, interp: Interpreter) -> None:
    """setenv (name, value), putenv (name, value)

    Set an environment variable for this session and the programs that it starts.

    Example: setenv ('COURSE', 'numerics')
    """
    key, text = parse_string_arg(name, "setenv: VAR"), parse_string_arg(value, "setenv: VALUE")
    if not key or "=" in key or "\0" in key + text:
        raise OctaveError("setenv: invalid name or value for an environment variable")
    interp.get_state(Environment).variables[_normalize_key(key)] = _to_os_string(text)


@builtin
def unsetenv(name: Value, *, interp: Interpreter, nout: int) -> BuiltinResult:
    """unsetenv (name)

    Remove an environment variable.

    Example: unsetenv ('COURSE')
    """
    interp.get_state(Environment).variables.pop(
        _normalize_key(parse_string_arg(name, "unsetenv: VAR")), None
    )
    return 0.0 if nout else None


@builtin
def getpid() -> int:
    """pid = getpid

    The number of this process.

    Example: pid = getpid;
    """
    return os.getpid()


def run_command(interp: Interpreter, command: str, capture: bool) -> tuple[int, str]:
    """Run `command` in a shell. Return its exit status and, if `capture`, its output."""
    environment = interp.get_state(Environment)
    interp.stdout.flush()
    output: list[str] = []
    with subprocess.Popen(
        _to_os_string(command),
        shell=True,
        cwd=interp.cwd,
        env=environment.variables,
        stdout=subprocess.PIPE,
        bufsize=0,
    ) as process:
        while process.stdout and (chunk := process.stdout.read(1 << 16).decode("latin-1")):
            if capture:
                output.append(chunk)
            else:
                interp.stdout.write(chunk)
                interp.stdout.flush()
    text = "".join(output)
    if sys.platform == "win32":
        text = text.replace("\r\n", "\n")
    # A command that a signal ended has the status 127.
    return process.returncode if process.returncode >= 0 else 127, text


@builtin
def system(
    command: Value, capture: Value = False, mode: Value = "sync", *, interp: Interpreter, nout: int
) -> tuple[int, str]:
    """[status, output] = system (command), system (command, capture)

    Run a shell command. Its output is shown, unless it is asked for as the second result.

    Example: [status, output] = system ('echo hello');
    """
    if not is_string(command):
        raise OctaveError("system: first argument must be a string")
    if mode == "async":
        raise make_unsupported_error('system (..., "async")')
    if mode != "sync":
        raise OctaveError('system: TYPE must be "sync" or "async"')
    return run_command(interp, to_single_string(command), nout > 1 or to_condition(capture))


def _run_if_supported(
    is_supported: bool, command: Value, echo: Value | None, interp: Interpreter, nout: int
) -> tuple[float, str]:
    if not is_supported:
        return 1.0, ""
    status, output = system(command, True, interp=interp, nout=2)
    if nout < 2 or echo is not None:
        interp.stdout.write(output + "\n")
    return status, output


@builtin
def unix(
    command: Value, echo: Value | None = None, *, interp: Interpreter, nout: int
) -> BuiltinResult:
    """[status, output] = unix (command), unix (command, "-echo")

    Like system, but does nothing on Windows.

    Example: [status, output] = unix ('echo hello');
    """
    return _run_if_supported(os.name == "posix", command, echo, interp, nout)


@builtin
def dos(
    command: Value, echo: Value | None = None, *, interp: Interpreter, nout: int
) -> BuiltinResult:
    """[status, output] = dos (command), dos (command, "-echo")

    Like system, but does nothing except on Windows.

    Example: [status, output] = dos ('echo hello');
    """
    return _run_if_supported(os.name == "nt", command, echo, interp, nout)
