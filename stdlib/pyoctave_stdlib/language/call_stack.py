"""Where the running code is: its file, its line and its callers."""

import os

from pyoctave.runtime import stack
from pyoctave.runtime.arguments import parse_integer_arg, parse_string_arg
from pyoctave.runtime.builtin import builtin
from pyoctave.runtime.codegen_namespace import make_stack_struct
from pyoctave.values.conversion import encode_octave_string, to_octave_string
from pyoctave.values.predicates import is_string
from pyoctave.values.types import BuiltinResult, Value
lazy from pyoctave.runtime.interpreter import Interpreter


@builtin
def mfilename(option: Value = "", *, interp: Interpreter) -> str:
    """name = mfilename (), mfilename ("fullpath"), mfilename ("fullpathext")

    The name of the file that is running: alone, with its directory, or with its extension too.

    Example: mfilename ()
    """
    option = parse_string_arg(option, "mfilename: option argument")
    frame = interp.get_frame()
    file = frame.unit.scope.source.file if frame else ""
    if option != "fullpathext":
        file = os.path.splitext(file if option == "fullpath" else os.path.basename(file))[0]
    return encode_octave_string(file)


@builtin
def dbstack(*args: Value, interp: Interpreter, nout: int) -> BuiltinResult:
    """dbstack, [calls, index] = dbstack (), dbstack (n)

    The functions that are running, innermost first, less the first `n`.

    Example: calls = dbstack ();
    """
    counts = [
        arg for arg in args if not (is_string(arg) and to_octave_string(arg) == "-completenames")
    ]
    skipped = 0
    for count in counts:
        is_word = is_string(count) and to_octave_string(count).isdigit()
        skipped = (
            int(to_octave_string(count)) if is_word else parse_integer_arg(count, "dbstack: N", 0)
        )
    levels = [at for at in stack.get_stack_locations(interp) if at.function][skipped:]
    if nout:
        return make_stack_struct(levels), 1.0
    if not levels:
        interp.stdout.write("at top level\n")
        return None
    width = max(len(at.function) for at in levels)
    lines = [f"{at.function:>{width}} at line {at.line} [{at.file}]\n" for at in levels]
    interp.stdout.write(encode_octave_string("stopped in:\n\n  --> " + "      ".join(lines)))
    return None


@builtin("__FILE__")
def running_file(*, interp: Interpreter) -> str:
    """__FILE__

    The full name of the file that is running.

    Example: __FILE__
    """
    frame = interp.get_frame()
    return encode_octave_string(frame.unit.source.file if frame else "") or "stdin"


@builtin("__LINE__")
def running_line(*, interp: Interpreter) -> int:
    """__LINE__

    The number of the line that is running.

    Example: __LINE__
    """
    frame = interp.get_frame()
    return frame.location.line if frame else 1
