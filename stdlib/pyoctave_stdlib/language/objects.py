"""Asking about objects, and about how a value is stored."""

from collections.abc import Callable

lazy import numpy as np

from pyoctave.runtime.arguments import parse_string_arg
from pyoctave.runtime.builtin import builtin, declare
from pyoctave.runtime.classes import find_builtin_class
from pyoctave.values.conversion import get_shape, get_type_name, to_double_array, to_octave_string
from pyoctave.values.errors import OctaveError
from pyoctave.values.predicates import is_numeric, is_string
from pyoctave.values.types import BuiltinResult, Cell, ObjectValue, OctaveClass, Value
from pyoctave_stdlib.language.variable_lists import format_columns
lazy from pyoctave.runtime.interpreter import Interpreter


@builtin
def typeinfo(value: Value) -> str:
    """name = typeinfo (x)

    The name of the way in which a value is stored, as error messages give it.

    Example: typeinfo (1:3)
    """
    return get_type_name(value)


@builtin
def isobject(value: Value) -> bool:
    """tf = isobject (x)

    Whether a value is an object, such as a `containers.Map`.

    Example: isobject (inputParser ())
    """
    return isinstance(value, ObjectValue)


def _find_class(interp: Interpreter, value: Value) -> OctaveClass | None:
    """Return the class of an object, or the class that a string names."""
    if is_string(value):
        return find_builtin_class(interp, to_octave_string(value))
    return value.octave_class if isinstance(value, ObjectValue) else None


@builtin
def ismethod(value: Value, name: Value, *, interp: Interpreter) -> bool:
    """tf = ismethod (object, name), ismethod (class_name, name)

    Whether an object or class has a method of this name.

    Example: ismethod (inputParser (), "parse")
    """
    if not (is_string(value) or isinstance(value, ObjectValue)):
        raise OctaveError("ismethod: first argument must be object or class name")
    name, octave_class = parse_string_arg(name, "ismethod: METHOD"), _find_class(interp, value)
    return octave_class is not None and name in octave_class.method_names


@builtin
def isprop(value: Value, name: Value, *, interp: Interpreter) -> BuiltinResult:
    """tf = isprop (object, name)

    Whether an object, or each of some graphics handles, has a property of this name.

    Example: isprop (inputParser (), "Results")
    """
    name = parse_string_arg(name, "isprop: PROP name")
    if isinstance(value, ObjectValue):
        return name in value.octave_class.public_property_names
    if not is_numeric(value):
        return np.zeros(get_shape(value), bool)

    def has_property(handle: float) -> bool:
        try:
            return interp.call("get", handle, name) is not None
        except OctaveError:
            return False

    handles = to_double_array(value).real
    return np.array(list(map(has_property, handles.ravel().tolist())), bool).reshape(handles.shape)


def _declare_listing(function_name: str, get_names: Callable[[OctaveClass], list[str]]) -> None:
    def listing(value: Value, *, interp: Interpreter, nout: int) -> Cell | None:
        octave_class = _find_class(interp, value)
        if octave_class is None:
            raise OctaveError(f"{function_name}: invalid input argument")
        names = get_names(octave_class)
        if nout:
            return Cell.of(names, (-1, 1))
        if function_name == "methods":
            text = f"Methods for class {octave_class.name}:\n" + format_columns(names or [""])
        else:
            text = f"properties for class {octave_class.name}:\n\n"
            text += "".join(f"  {name}\n" for name in names)
        interp.stdout.write(text + "\n")
        return None

    forms = f"{function_name} (object), names = {function_name} (class_name)"
    meaning = f"List the {function_name} of an object or class."
    declare(
        function_name, listing, f'{forms}\n\n{meaning}\n\nExample: {function_name} ("inputParser")'
    )


_declare_listing("methods", lambda octave_class: sorted(octave_class.method_names))
_declare_listing("properties", lambda octave_class: octave_class.public_property_names)
