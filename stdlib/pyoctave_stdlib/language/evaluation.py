"""Running code that is given as text, as a file, or by a function's name."""

import io
import os
from typing import Any

from pyoctave.runtime.arguments import parse_string_arg
from pyoctave.runtime.builtin import builtin
from pyoctave.values.conversion import decode_octave_string, encode_octave_string, to_octave_string
from pyoctave.values.dispatch import is_callable, to_function_handle
from pyoctave.values.errors import OctaveError
from pyoctave.values.predicates import is_string
from pyoctave.values.types import Value
from pyoctave_stdlib.strings.identifiers import is_name
lazy from pyoctave.runtime.interpreter import Interpreter
lazy from pyoctave.runtime.workspace import Workspace
lazy from pyoctave.syntax.tokens import RESERVED


def _run_code(interp: Interpreter, code: str, nout: int, workspace: Workspace | None) -> Any:
    text = decode_octave_string(code, "surrogateescape")
    if nout:
        return tuple(interp.evaluate(text, nout, workspace))
    interp.eval_returned = interp.execute(text, workspace)
    return None


def _run_with_fallback(
    interp: Interpreter,
    function_name: str,
    code: Value,
    fallback: Value | None,
    nout: int,
    workspace: Workspace | None = None,
) -> Any:
    code = parse_string_arg(code, f"{function_name}: TRY")
    if fallback is None:
        return _run_code(interp, code, nout, workspace)
    fallback = parse_string_arg(fallback, f"{function_name}: CATCH")
    try:
        return _run_code(interp, code, nout, workspace)
    except Exception as exception:
        interp.record_error(exception)
    return _run_code(interp, fallback, nout, workspace)


@builtin
def eval_(code: Value, fallback: Value | None = None, *, interp: Interpreter, nout: int) -> Any:
    """eval (code), eval (code, fallback), value = eval (expression)

    Run the code in a string. If it fails and there is a `fallback`, run that instead.

    Example: eval ("x = 2 + 3")
    """
    return _run_with_fallback(interp, "eval", code, fallback, nout)


@builtin
def evalc(code: Value, fallback: Value | None = None, *, interp: Interpreter, nout: int) -> Any:
    """text = evalc (code), evalc (code, fallback), [text, value] = evalc (expression)

    Run code as `eval` does, and return what it would have printed.

    Example: text = evalc ("x = 1")
    """
    streams, captured = (interp.stdout, interp.stderr), io.StringIO(newline="")
    interp.stdout = interp.stderr = captured
    try:
        values = _run_with_fallback(interp, "eval", code, fallback, max(nout - 1, 0))
    finally:
        interp.stdout, interp.stderr = streams
    return captured.getvalue(), *(values or ())


def _open_context(interp: Interpreter, context: Value, function_name: str) -> Any:
    name = to_octave_string(context) if is_string(context) else ""
    if name not in ("caller", "base"):
        raise OctaveError(f'{function_name}: CONTEXT must be "caller" or "base"')
    return interp.open_workspace(1) if name == "caller" else interp.open_base_workspace()


@builtin
def evalin(
    context: Value, code: Value, fallback: Value | None = None, *, interp: Interpreter, nout: int
) -> Any:
    """evalin (context, code), evalin (context, code, fallback)

    Run code as `eval` does, among the variables of the "caller" or of the "base" level.

    Example: evalin ("base", "x = 1")
    """
    with _open_context(interp, context, "evalin") as workspace:
        return _run_with_fallback(interp, "evalin", code, fallback, nout, workspace)


@builtin
def assignin(context: Value, name: Value, value: Value, *, interp: Interpreter) -> None:
    """assignin (context, name, value)

    Set a variable of the "caller" or of the "base" level.

    Example: assignin ("base", "x", 3)
    """
    with _open_context(interp, context, "assignin") as workspace:
        name = parse_string_arg(name, "assignin: VARNAME")
        if name in RESERVED:
            raise OctaveError(f"assignin: invalid assignment to keyword '{name}'")
        if not is_name(name):
            raise OctaveError(f"assignin: invalid variable name '{name}'")
        workspace.set(name, value)


@builtin
def feval(function: Value, *args: Value, interp: Interpreter, nout: int) -> Any:
    """[y1, y2, ...] = feval (f, x1, x2, ...)

    Call a function that is given by its name or by a handle.

    Example: feval ("max", [3, 9, 4])
    """
    if is_callable(function):
        return to_function_handle(function).call(nout, *args)
    if not is_string(function):
        expected = "a string, inline function, or a function handle"
        raise OctaveError(f"feval: first argument must be {expected}")
    name = to_octave_string(function)
    if (handle := interp.find_dispatching_function(name)) is None:
        error = interp.functions.make_undefined_error(name)
        if error.is_interpreter_error:
            raise error
        raise OctaveError(f"feval: function '{name}' not found", note=error.note)
    return handle.call(nout, *args)


@builtin("builtin")
def builtin_(name: Value, *args: Value, interp: Interpreter, nout: int) -> Any:
    """[y1, y2, ...] = builtin (name, x1, x2, ...)

    Call the builtin function `name`, even if one of your own has the same name.

    Example: builtin ("sin", 0)
    """
    name = parse_string_arg(name, "builtin: function name (F)")
    function = interp.functions.find_builtin(name) or interp.find_function(name)
    if function is None:
        raise OctaveError(f"builtin: lookup for symbol '{name}' failed")
    return function.call(nout, *args)


@builtin
def source(file: Value, context: Value | None = None, *, interp: Interpreter) -> None:
    """source (file), source (file, context)

    Run the script in a file, here or among the variables of the "caller" or the "base" level.

    Example: if (exist ("settings.m", "file")) source ("settings.m"); end
    """
    path = interp.resolve_path(parse_string_arg(file, "source: FILE"))
    if not os.path.isfile(path):
        raise OctaveError(encode_octave_string(f"no such file, '{path}'"))
    if context is None:
        interp.run_file(path)
        return
    with _open_context(interp, context, "source") as workspace:
        interp.run_file(path, workspace)


@builtin
def run(script: Value, *, interp: Interpreter) -> None:
    """run (script)

    Run a script, with its own directory as the current one until it ends.

    Example: if (exist ("settings.m", "file")) run ("settings.m"); end
    """
    name = parse_string_arg(script, "run: SCRIPT")
    path = interp.resolve_path(name)
    found = [file for file in (path, path + ".m") if os.path.isfile(file)]
    file = found[0] if found else interp.functions.find_file(name.removesuffix(".m"))
    if file is None:
        raise OctaveError("run: file SCRIPT must exist and be a valid Octave scriptfile")
    start, directory = interp.cwd, os.path.dirname(file) if found else interp.cwd
    interp.change_directory(directory)
    try:
        interp.run_file(file)
    finally:
        if interp.cwd == directory:
            interp.change_directory(start)
