"""`exit` and `atexit`: ending the session."""

from functools import partial

from pyoctave.runtime.arguments import parse_integer_arg, parse_string_arg
from pyoctave.runtime.builtin import builtin
from pyoctave.runtime.interpreter import Exit, Interpreter
from pyoctave.values.conversion import to_condition, to_octave_string
from pyoctave.values.errors import OctaveError
from pyoctave.values.predicates import is_string
from pyoctave.values.types import Value


@builtin("exit", "quit")
def exit_(status: Value = 0.0, force: Value | None = None, *, interp: Interpreter) -> None:
    """exit, exit (status), exit (status, "force")

    End the session with an exit status, by default 0. "force" skips the `atexit` functions.

    Example: if (false) exit (1); end
    """
    if is_string(status):
        if to_octave_string(status) == "cancel":
            return
        if to_octave_string(status) != "force":
            raise OctaveError('quit: option must be string "cancel" or "force"')
        status, force = 0.0, status
    if force is not None:
        if not is_string(force) or to_octave_string(force) != "force":
            raise OctaveError('quit: second argument must be string "force"')
        interp.exit_callbacks.clear()
    raise Exit(parse_integer_arg(status, "quit: STATUS"))


def _call_by_name(interp: Interpreter, name: str) -> None:
    interp.resolve_function(name).call(0)


@builtin
def atexit(
    name: Value, should_register: Value = True, *, interp: Interpreter, nout: int
) -> bool | None:
    """atexit (name), removed = atexit (name, false)

    Call the function of this name when the session ends. `false` takes the request back.

    Example: atexit ("version"); atexit ("version", false);
    """
    name = parse_string_arg(name, "atexit: FCN argument")
    if to_condition(should_register):
        interp.exit_callbacks.append(partial(_call_by_name, interp, name))
        return None
    callbacks = [
        call for call in interp.exit_callbacks if getattr(call, "args", ()) == (interp, name)
    ]
    if callbacks:
        interp.exit_callbacks.remove(callbacks[-1])
    return bool(callbacks) if nout else None
