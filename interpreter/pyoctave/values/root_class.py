"""The class that every other inherits from: indexing by method and property names."""

from collections.abc import Sequence
from typing import Any

from pyoctave.values.assignment import assign
from pyoctave.values.errors import OctaveError
from pyoctave.values.indexing import apply_index_chain
from pyoctave.values.types import FunctionHandle, IndexOperation, ObjectValue, OctaveClass, Value


def get_property(instance: ObjectValue, name: str) -> Value:
    """Return the property `name`, through its `get.` method if the class has one."""
    getter = instance.octave_class.methods.get(f"get.{name}")
    return instance.fields[name] if getter is None else getter.call(1, instance)


def call_and_index(
    function: FunctionHandle, args: Sequence[Value], steps: Sequence[IndexOperation], nout: int
) -> Any:
    """Call `function` with `args` and any `()` that starts `steps`, and index its result."""
    if steps and steps[0][0] == "(":
        args, steps = (*args, *steps[0][1]), steps[1:]
    return (
        apply_index_chain(function.call(1, *args), steps, "", nout)
        if steps
        else function.call(nout, *args)
    )


def index_object(instance: ObjectValue, steps: Sequence[IndexOperation], nout: int) -> Any:
    """Return `instance.property`, `instance.method (...)` or `instance(1)`: default `subsref`."""
    octave_class, (symbol, key) = instance.octave_class, steps[0]
    if symbol == "{":
        raise OctaveError("object cannot be indexed with '{'")
    if symbol == "(":
        apply_index_chain(1.0, steps[:1])  # checks the subscripts against a size of 1x1
        result: Value = instance
    elif octave_class.has_public_method(key):
        return call_and_index(octave_class.methods[key], (instance,), steps[1:], nout)
    elif key in octave_class.public_property_names:
        result = get_property(instance, key)
    else:
        raise OctaveError(f"subsref: unknown method or property: {key}")
    if len(steps) > 1:
        return apply_index_chain(result, steps[1:], "", nout)
    return result if nout < 2 else (result,)


def assign_property(
    instance: ObjectValue, steps: Sequence[IndexOperation], value: Value
) -> ObjectValue:
    """Perform `instance.property... = value`, as the default `subsasgn`."""
    octave_class, (symbol, name) = instance.octave_class, steps[0]
    if symbol != "." or name not in octave_class.public_property_names:
        raise OctaveError(f"subsasgn: unknown property: {name if symbol == '.' else symbol}")
    if octave_class.properties[name].is_read_only:
        reason = "has protected access and cannot be set in this context"
        raise OctaveError(f"subsasgn: property '{name}' {reason}")
    if len(steps) > 1:
        value = assign(True, value, get_property(instance, name), steps[1:])
    if setter := octave_class.methods.get(f"set.{name}"):
        setter.call(0, instance, value)
    else:
        instance.fields[name] = value
    return instance


def _format_object(instance: ObjectValue) -> str:
    return f"  <object {instance.class_name}>\n"


ROOT_CLASS = OctaveClass(
    "",
    methods={
        "subsref": FunctionHandle.from_callable("subsref", index_object),
        "subsasgn": FunctionHandle.from_callable("subsasgn", assign_property),
        "disp": FunctionHandle.from_callable("disp", _format_object),
    },
)
