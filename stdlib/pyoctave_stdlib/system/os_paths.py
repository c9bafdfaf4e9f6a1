"""What the file builtins share in calling the operating system."""

import os

lazy from pyoctave.runtime.interpreter import Interpreter


def resolve_path(interp: Interpreter, name: str) -> str:
    """Like `interp.resolve_path`, but an empty `name` is no file, not the current directory."""
    return name and interp.resolve_path(name)


def describe_os_error(error: OSError) -> str:
    """Return the C library's message for `error`. On Windows, `strerror` has another wording."""
    return os.strerror(error.errno) if error.errno else str(error)
