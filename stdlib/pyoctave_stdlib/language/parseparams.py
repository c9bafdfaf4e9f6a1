"""`parseparams`: splitting arguments into positional ones and name-value options."""

from pyoctave.runtime.builtin import builtin
from pyoctave.values.conversion import to_octave_string
from pyoctave.values.errors import OctaveError
from pyoctave.values.predicates import is_char, is_string
from pyoctave.values.types import Cell, Value
lazy from pyoctave.runtime.interpreter import Interpreter


@builtin
def parseparams(args: Value, *defaults: Value, interp: Interpreter) -> tuple[Value, ...]:
    """[plain, options] = parseparams (args), [plain, a, b] = parseparams (args, "a", 1, "b", 2)

    Split a cell array of arguments at its first string. With names and defaults, give the value of
    each option.

    Example: [plain, width] = parseparams ({1, 2, "width", 3}, "width", 1)
    """
    if not isinstance(args, Cell):
        raise OctaveError("parseparams: ARGS must be a cell array")
    items = args.items()
    split_index = next((i for i, item in enumerate(items) if is_char(item)), len(items))
    positional, options = Cell.of(items[:split_index]), items[split_index:]
    if not defaults:
        return positional, Cell.of(options)
    if len(defaults) % 2 or not all(map(is_string, defaults[::2])):
        raise OctaveError("parseparams: needs odd number of arguments")
    frame = interp.get_frame()
    function_name = (frame and frame.location.function) or "parseparams"
    values = {
        to_octave_string(name).lower(): value for name, value in zip(defaults[::2], defaults[1::2])
    }
    if len(options) % 2 or not all(map(is_string, options[::2])):
        raise OctaveError(f"{function_name}: options must be given as name-value pairs")
    for name, value in zip(map(to_octave_string, options[::2]), options[1::2]):
        if name.lower() not in values:
            raise OctaveError(f"{function_name}: unrecognized option: {name}")
        values[name.lower()] = value
    return positional, *values.values()
