"""Raising errors, and looking at the last one."""

from collections.abc import Sequence

from pyoctave.runtime.arguments import parse_string_args
from pyoctave.runtime.builtin import builtin, make_usage_error
from pyoctave.runtime.codegen_namespace import make_error_struct
from pyoctave.values.conversion import (
    decode_octave_string,
    get_first_row,
    make_type_error,
    to_octave_string,
)
from pyoctave.values.errors import Location, OctaveError
from pyoctave.values.predicates import is_char, is_string, is_struct
from pyoctave.values.types import Struct, Value
lazy from pyoctave.runtime.builtin import Builtin
lazy from pyoctave.runtime.interpreter import Interpreter
lazy from pyoctave_stdlib.io.printf import format_values
lazy from pyoctave_stdlib.language.documentation import get_help_text


def _is_identifier(text: str) -> bool:
    return ":" in text[1:] and text[-1] != ":" and not any(c in text for c in "% \t\n\r\f\v")


def _to_message_text(value: Value) -> str:
    if is_string(value):
        return to_octave_string(value)
    return get_first_row(value) if is_char(value) else ""


def parse_message_args(function_name: str, args: Sequence[Value]) -> tuple[str, str]:
    """Return the message and identifier for `args`, the arguments of `error` or `warning`."""
    template, identifier = _to_message_text(args[0]), ""
    if _is_identifier(template):
        if len(args) == 1:
            return (
                f"call to {function_name} with message identifier '{template}' requires message",
                "",
            )
        identifier, args = template, args[1:]
        template = _to_message_text(args[0])
    elif len(args) == 1:
        return template, ""

    return format_values(template, args[1:], function_name), identifier


def _make_error(message: str, identifier: str) -> OctaveError:
    error = OctaveError(message.removesuffix("\n"), identifier)
    error.has_traceback = not message.endswith("\n")
    return error


def _get_text_field(fields: dict[str, Value], name: str) -> str:
    return _to_message_text(fields.get(name, ""))


def _parse_stack(stack: Value, function_name: str) -> list[Location]:
    if not is_struct(stack):
        raise OctaveError("ERR.STACK must be a struct")
    if not {"file", "name", "line"} <= {*stack.keys}:
        raise OctaveError(
            f"{function_name}: STACK struct must contain the fields 'file', 'name', and 'line'"
        )

    def number(value: Value | None) -> int:
        return int(value) if type(value) is float and value.is_integer() else -1

    return [
        Location(
            decode_octave_string(_get_text_field(level.fields, "name")),
            decode_octave_string(_get_text_field(level.fields, "file")),
            number(level.fields["line"]),
            number(level.fields.get("column")),
            "",
        )
        for level in stack.items()
    ]


def _make_error_from_struct(
    interp: Interpreter, fields: dict[str, Value], function_name: str
) -> OctaveError:
    error = _make_error(_get_text_field(fields, "message"), _get_text_field(fields, "identifier"))
    if "stack" in fields:
        error.stack = _parse_stack(fields["stack"], function_name)
    last = interp.last_error
    # A struct cannot carry the source lines or the note, but the error that it came from has them.
    locations = [
        (*location[:2], *(location.statement or location[2:4]))
        for location in last.stack
        if location.function
    ]
    if last.message == error.message and locations == [location[:4] for location in error.stack]:
        error.stack, error.note = last.stack, last.note
    return error


@builtin
def error(first: Value, *more: Value, interp: Interpreter) -> None:
    """error (message), error (template, ...), error (id, template, ...), error (err)

    Stop with an error, which `try` can catch. A template is filled in as by `sprintf`, and an
    empty message does nothing.

    Example: try, error ("course:input", "%d is too large", 12); catch err, disp (err.message), end
    """
    if isinstance(first, Struct) and not more:
        exception = _make_error_from_struct(interp, first.fields, "error")
    else:
        exception = _make_error(*parse_message_args("error", (first, *more)))
    if exception.message or not exception.has_traceback:
        raise exception


@builtin
def rethrow(err: Value, *, interp: Interpreter) -> None:
    """rethrow (err)

    Raise again an error that `catch` gave, or any struct with a `message` and an `identifier`.

    Example: try, rethrow (struct ("message", "no data", "identifier", "course:data")); end
    """
    if not is_struct(err):
        raise make_type_error("octave_base_value::map_value()", err)
    if not ({"message", "identifier"} <= {*err.keys} and err.items()):
        raise OctaveError("rethrow: ERR struct must contain the fields 'message' and 'identifier'")
    raise _make_error_from_struct(interp, err.items()[0].fields, "rethrow")


@builtin
def usage(template: Value, *values: Value) -> None:
    """usage (template, ...)

    Stop with an error that starts with "usage: ". Newer code calls `print_usage` or `error`.

    Example: try, usage ("area (width, height)"); catch err, disp (err.message), end
    """
    message, identifier = parse_message_args("usage", (template, *values))
    raise _make_error(f"usage: {message}", identifier)


def parse_message_and_id(function_name: str, message: Value, identifier: Value) -> tuple[str, str]:
    """Return `message` and `identifier`, which must be strings."""
    text, name = parse_string_args((message, identifier), function_name)
    return text, name


@builtin("lasterr", "error_text")
def lasterr(
    message: Value | None = None, identifier: Value = "", *, interp: Interpreter, nout: int
) -> tuple[str, str] | None:
    """[message, id] = lasterr (), lasterr (message), lasterr (message, id)

    The message and identifier of the last error. With arguments, replace them.

    Example: try, error ("no data"); end, lasterr ()
    """
    last = interp.last_error
    if message is not None:
        interp.last_error = OctaveError(*parse_message_and_id("lasterr", message, identifier))
        interp.last_error.stack = last.stack
    return (last.message, last.identifier) if nout or message is None else None


@builtin
def lasterror(err: Value | None = None, *, interp: Interpreter, nout: int) -> Struct | None:
    """err = lasterror (), lasterror (err), lasterror ("reset")

    The last error, as a struct with a `message`, an `identifier` and a `stack`. With an argument,
    replace it.

    Example: try, error ("no data"); end, lasterror ().message
    """
    last = interp.last_error
    innermost = OctaveError(last.message, last.identifier)
    innermost.stack = [location for location in last.stack if location.function][:1]
    if isinstance(err, Struct):
        interp.last_error = _make_error_from_struct(interp, err.fields, "lasterror")
    elif err is not None:
        if not is_string(err):
            raise OctaveError("lasterror: argument must be a structure or a string")
        if to_octave_string(err) != "reset":
            raise OctaveError("lasterror: unrecognized string")
        interp.last_error = OctaveError("")
    return make_error_struct(innermost) if nout or err is None else None


@builtin
def print_usage(name: Value | None = None, *, interp: Interpreter) -> None:
    """print_usage (), print_usage (name)

    Stop with an error that shows how to call the running function, or the function `name`.

    Example: try, print_usage ("deal"); catch err, disp (err.message), end
    """
    frame = interp.get_frame()
    if name is None:
        name = frame.location.function if frame else ""
        if not name:
            raise OctaveError("print_usage: only valid inside functions", "Octave:invalid-context")
    elif not is_string(name):
        message = "print_usage: input argument must be a string"
        raise OctaveError(message, "Octave:invalid-input-arg")
    name = to_octave_string(name)
    function = interp.functions.find(name, frame.unit if frame else None)
    if isinstance(function, Builtin):
        raise make_usage_error(name)
    if not (text := get_help_text(function)):
        note = f"'{name}' was called wrongly, and has no comment that says how" if function else ""
        raise OctaveError(f"print_usage: '{name}' not found", note=note)
    usage = text.partition("\n\n")[0][:80]
    message = f"Invalid call to {name}.  Correct usage is:\n\n{usage}"
    raise _make_error(message.rstrip("\n") + "\n", "Octave:invalid-fun-call")
