"""Function handles to and from text, and what they refer to."""

from pyoctave.runtime.arguments import parse_string_arg
from pyoctave.runtime.builtin import builtin
from pyoctave.runtime.functions import AnonymousFunction, NamedHandle, UserFunction
from pyoctave.values.conversion import decode_octave_string, encode_octave_string
from pyoctave.values.errors import OctaveError, warn
from pyoctave.values.operators import BINARY_NAMES, UNARY_NAMES
from pyoctave.values.types import BuiltinResult, Cell, FunctionHandle, Struct, Value
lazy from pyoctave.runtime.interpreter import Interpreter
lazy from pyoctave.runtime.workspace import StatefulFunction

_OPERATOR_NAMES = {"~": "not", "~=": "ne", "**": "mpower", ".**": "power"} | {
    symbol: name.rstrip("_") for symbol, name in (UNARY_NAMES | BINARY_NAMES).items()
}


@builtin
def func2str(function: Value) -> str:
    """text = func2str (f)

    The name of a handle's function, or the code of an anonymous function.

    Example: func2str (@(x) x + 1)
    """
    if not isinstance(function, FunctionHandle):
        raise OctaveError("func2str: FCN_HANDLE argument must be a function handle object")
    return function.text


@builtin
def str2func(text: Value, scope: Value | None = None, *, interp: Interpreter) -> BuiltinResult:
    """f = str2func (text)

    A handle to the function of this name, or the anonymous function that the text spells.

    Example: f = str2func ("@(x) x + 1"); f (2)
    """
    text = parse_string_arg(text, "str2func: FCN_NAME")
    if not text:
        raise OctaveError("str2func: invalid function name")
    if scope is not None:
        warn("str2func: second argument ignored", "Octave:str2func-global-argument")
    if text.lstrip().startswith("@"):
        return interp.evaluate(decode_octave_string(text))[0]
    frame = interp.get_frame()
    unit = frame.unit if frame else interp.load_text("")
    return unit.make_handle(_OPERATOR_NAMES.get(text) or str(text))


@builtin
def is_function_handle(value: Value) -> bool:
    """tf = is_function_handle (x)

    Whether a value is a function handle.

    Example: is_function_handle (@sin)
    """
    return isinstance(value, FunctionHandle)


@builtin
def functions(handle: Value) -> Struct:
    """facts = functions (f)

    A struct that describes a handle: its function, its type, its file, and for an anonymous
    function the variables that it captured.

    Example: a = 2; functions (@(x) a * x)
    """
    if not isinstance(handle, FunctionHandle):
        raise OctaveError("functions: FCN_HANDLE argument must be a function handle object")
    fields: dict[str, Value] = {"function": handle.text, "type": "simple", "file": ""}
    if isinstance(handle, AnonymousFunction):
        captured = Cell.of([Struct(handle.captured)])
        return Struct(fields | {"type": "anonymous", "workspace": captured, "within_file_path": ""})
    function = getattr(handle, "function", None)
    if isinstance(function, UserFunction):
        unit = function.unit
        if unit.compiled.is_function_file:
            fields["file"] = encode_octave_string(unit.source.file)
        if function.definition.parent_symbol:
            fields["type"] = "nested"
        elif unit.subfunctions.get(function.name) is function:
            fields |= {
                "type": "subfunction",
                "parentage": Cell.of([handle.name, unit.name], (2, 1)),
            }
    return Struct(fields)


@builtin
def localfunctions(*, interp: Interpreter) -> Cell:
    """handles = localfunctions ()

    Handles to the subfunctions of the running function's file.

    Example: numel (localfunctions ())
    """
    frame = interp.get_frame()
    found = frame.unit.scope.subfunctions.values() if frame else ()
    handles = [NamedHandle(f.name, f.unit, f) for f in found if not f.definition.parent_symbol]
    return Cell.column(handles)


def _find_function_to_lock(
    interp: Interpreter, function_name: str, name: Value | None
) -> StatefulFunction | None:
    if name is not None:
        function = interp.find_function(parse_string_arg(name, f"{function_name}: FCN argument"))
        return function if isinstance(function, UserFunction) else None
    with interp.open_workspace() as workspace:
        return workspace.function


@builtin
def mlock(*, interp: Interpreter) -> None:
    """mlock ()

    Keep the running function, and its persistent variables, from being removed by `clear`.

    Example: function f (), mlock (); end; f (); mislocked ("f")
    """
    if function := _find_function_to_lock(interp, "mlock", None):
        function.is_locked = True
    else:
        interp.warn("mlock: locking built-in function has no effect")


@builtin
def munlock(name: Value | None = None, *, interp: Interpreter) -> None:
    """munlock (), munlock (name)

    Undo `mlock`, for the running function or the one named.

    Example: function f (), mlock (); end; f (); munlock ("f")
    """
    if function := _find_function_to_lock(interp, "munlock", name):
        function.is_locked = False
    elif name is None:
        interp.warn("munlock: unlocking built-in function has no effect")


@builtin
def mislocked(name: Value | None = None, *, interp: Interpreter) -> bool:
    """tf = mislocked (), mislocked (name)

    Whether `mlock` protects the running function, or the one named.

    Example: mislocked ("sin")
    """
    function = _find_function_to_lock(interp, "mislocked", name)
    return function is not None and function.is_locked
