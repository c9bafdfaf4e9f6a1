"""Function handles and inline functions in saved files. Rebuilding one never runs code."""

import os
import re

from pyoctave.runtime.code_unit import UserFunction
from pyoctave.runtime.functions import NamedHandle
from pyoctave.runtime.workspace import Workspace
from pyoctave.syntax import nodes
from pyoctave.syntax.source import Source
from pyoctave.values.conversion import (
    decode_octave_string,
    encode_octave_string,
    get_char_rows,
    to_octave_string,
)
from pyoctave.values.errors import OctaveError, warn
from pyoctave.values.predicates import is_char
from pyoctave.values.types import Cell, FunctionHandle, Struct, Value
from pyoctave_stdlib.data.serialized_types import (
    DamagedFileError,
    UnsupportedValue,
    Variable,
    find_unsupported,
    make_object_placeholder,
)
from pyoctave_stdlib.language.inline_functions import Inline, inline
lazy from pyoctave.runtime.interpreter import Interpreter
lazy from pyoctave.syntax.parser import parse

ANONYMOUS = "@<anonymous>"
SCOPED = "scopedfunction"
# Octave writes the type name of such a handle, and no contents.
NESTED_HANDLE = UnsupportedValue("handle to a nested function")
_FUNCTION_NAME = re.compile(r"[A-Za-z_][\w]*(?:\.[A-Za-z_]\w*)*", re.ASCII)


def make_anonymous_handle(interp: Interpreter, text: str, captured: list[Variable]) -> Value:
    """Return the handle for `text`, which must be exactly one handle expression."""
    workspace = Workspace(interp)
    for name, value, _ in captured:
        # With [] in place of a captured value, the function would return wrong results.
        if placeholder := next(find_unsupported(value, name), None):
            return UnsupportedValue(f"function handle that captures {placeholder.type_name}")
        workspace.set(name, value)
    code = decode_octave_string(text).strip()
    try:
        statements = parse(Source(code))
        expression = getattr(statements[0], "expression", None) if len(statements) == 1 else None
        if not isinstance(expression, nodes.Lambda | nodes.NamedHandle):
            raise DamagedFileError("a function handle contains other code")
        return interp.evaluate(code, 1, workspace)[0]
    except OctaveError:
        return UnsupportedValue("function handle that cannot be compiled")


def make_named_handle(interp: Interpreter, name: str) -> Value:
    if _FUNCTION_NAME.fullmatch(name):
        return make_anonymous_handle(interp, "@" + name, [])
    if not name:
        raise DamagedFileError("a function handle has no name")
    # pyoctave 0.1 stored an inline function as a named handle, with the formula for a name.
    warn(f"load: the parameters of inline function '{name}' were not saved; using symvar's order")
    return inline(name, interp=interp)


def make_scoped_handle(interp: Interpreter, name: str, path: str, parentage: Value) -> Value:
    """Return a handle to the subfunction or private function `name`, defined in the file `path`."""
    if not isinstance(parentage, Cell):
        raise DamagedFileError("a function handle has no parent list")
    file = decode_octave_string(path)
    if not (file.endswith(".m") and os.path.isfile(file)):
        # The project may have moved, or come from another operating system.
        file = interp.functions.find_file(re.split(r"[\\/]", file)[-1].removesuffix(".m")) or ""
    try:
        owner = interp.functions.load(file) if file else None
    except OctaveError:
        owner = None
    if isinstance(owner, UserFunction) and (function := owner.unit.find(name)):
        return NamedHandle(name, owner.unit, function)
    return UnsupportedValue(f"handle to '{name}' of a missing function file")


def get_handle_scope(handle: FunctionHandle) -> tuple[str, Cell] | None:
    """Return the file and parent list of a handle to a subfunction or private function."""
    function = getattr(handle, "function", None)
    if not isinstance(function, UserFunction) or function.definition.parent_symbol:
        return None
    unit, path = function.unit, encode_octave_string(function.unit.source.file)
    if unit.subfunctions.get(function.name) is function:
        return path, Cell.column([function.name, encode_octave_string(unit.name)])
    is_private = os.path.basename(os.path.dirname(path)) == "private"
    return (path, Cell.column([function.name])) if is_private else None


def get_captured_variables(handle: FunctionHandle) -> list[Variable]:
    return [Variable(*pair) for pair in sorted(getattr(handle, "captured", {}).items())]


def make_object(interp: Interpreter, class_name: str, fields: Value) -> Value:
    """Return the object of class `class_name` whose fields are the struct `fields`."""
    if class_name != "inline" or not isinstance(fields, Struct):
        return make_object_placeholder(class_name)
    formula, parameters = fields.fields["expr"], fields.fields["args"]
    # Octave stores the parameters as a cell array, and MATLAB as a char matrix.
    names = parameters.items() if isinstance(parameters, Cell) else [parameters]
    if is_char(parameters):
        names[:] = get_char_rows(parameters)
    if not all(map(is_char, [formula, *names])):
        raise DamagedFileError("an inline function has no formula or parameters")
    return Inline(
        interp, to_octave_string(formula), [to_octave_string(name).strip() for name in names]
    )


def get_inline_fields(function: Inline) -> list[Variable]:
    """Return the fields of Octave's `inline` class, each in a 1x1 cell array."""
    handle = FunctionHandle()
    handle.name = f"@({', '.join(function.params)}) {function.formula}"
    inputs = (f"{name} = INLINE_INPUTS_{{{i}}}; " for i, name in enumerate(function.params, 1))
    fields: dict[str, Value] = {
        "args": Cell.column(function.params),
        "expr": function.formula,
        "fh": handle,
        "inputExpr": "".join(inputs),
        "isEmpty": False,
        "nargs": float(len(function.params)),
        "version": 1.0,
    }
    return [Variable(name, Cell.of([value])) for name, value in fields.items()]
