"""Listeners, linked properties, added properties, and the objects of running callbacks."""

from functools import partial

lazy import numpy as np

from pyoctave.graphics import property_access, property_validators
from pyoctave.graphics.objects import GraphicsObject
from pyoctave.graphics.properties import OBJECT_TYPES, Property
from pyoctave.runtime.arguments import parse_string_arg, parse_string_list_arg
from pyoctave.values.errors import OctaveError
from pyoctave.values.types import BuiltinResult, FunctionHandle, Value
from pyoctave_stdlib.plotting.command_context import CommandContext, handle_command


class _AxesLink:
    """The owner of the listeners from one call of `linkaxes`."""


def _get_node(call: CommandContext, handle: Value) -> GraphicsObject:
    objects = call.resolve_handles(handle)
    if len(objects) != 1:
        raise call.make_error("H must be a scalar graphics handle")
    return objects[0]


@handle_command
def addlistener(
    call: CommandContext, handle: Value, name: Value, callback: Value, lifetime: Value | None = None
) -> None:
    """addlistener (h, name, f), addlistener (h, name, {f, extra, ...})

    Call `f (h, [], extra, ...)` whenever a property of a graphics object changes. A listener on an
    axes ends when a plot replaces its contents, unless a fourth argument is "persistent".

    Example: h = plot (1:3); addlistener (h, "color", @(h, event) disp (get (h, "color")))
    """
    obj = _get_node(call, handle)
    name = property_access.resolve_name(obj, parse_string_arg(name, "addlistener: PROP"), "get")
    if lifetime is not None and call.parse_keyword(lifetime) != "persistent":
        raise call.make_usage_error()
    owner = property_validators.parse_callback(callback, name)
    notify = partial(call.figures.callbacks.run, obj, callback)
    property_access.add_listener(call.figures, obj, name, notify, owner, lifetime is not None)


@handle_command
def dellistener(
    call: CommandContext, handle: Value, name: Value, callback: Value | None = None
) -> None:
    """dellistener (h, name, f), dellistener (h, name)

    Remove one listener, or all listeners, that `addlistener` gave a property.

    Example: h = plot (1:3); addlistener (h, "color", @disp); dellistener (h, "color")
    """
    obj = _get_node(call, handle)
    name = property_access.resolve_name(obj, parse_string_arg(name, "dellistener: PROP"), "get")
    call.figures.listeners.remove(
        lambda listener: (
            (listener.obj, listener.name) == (obj, name)
            and type(listener.owner) is property_validators.OpaqueValue
            and (callback is None or call.interp.call("isequal", listener.owner.value, callback))
        )
    )


@handle_command
def linkprop(call: CommandContext, handles: Value, names: Value) -> BuiltinResult:
    """link = linkprop (handles, name), link = linkprop (handles, {name, ...})

    Give graphics objects the first one's values of some properties, and keep the values equal
    until `link` is cleared.

    Example: h = plot (magic (3)); link = linkprop (h, "color");
    """
    objects, listeners = call.resolve_handles(handles), call.figures.listeners
    if len(objects) < 2:
        raise call.make_error("H must contain at least 2 handles")
    property_names = [
        [property_access.resolve_name(obj, name, "get") for obj in objects][0]
        for name in parse_string_list_arg(names, "linkprop: PROP")
    ]
    unlink = FunctionHandle()
    unlink.name = "unlink"
    unlink.call = lambda nout: listeners.remove(lambda listener: listener.owner is unlink)
    for name in property_names:
        property_access.link_property(call.figures, objects, name, unlink)
    return call.interp.call("onCleanup", unlink)


@handle_command
def linkaxes(call: CommandContext, handles: Value, option: Value = "xy") -> None:
    """linkaxes (handles), linkaxes (handles, "x"), linkaxes (handles, "off")

    Give several axes the limits of the first, and keep their limits equal, in "x", "y" or "xy".

    Example: a = subplot (2, 1, 1); plot (1:9); b = subplot (2, 1, 2); plot (1:3); linkaxes ([a, b])
    """
    objects, word, listeners = (
        call.resolve_handles(handles),
        call.parse_keyword(option),
        call.figures.listeners,
    )
    if len(objects) < 2:
        raise call.make_error("HAX must contain at least 2 handles")
    if any(obj.object_type != "axes" for obj in objects):
        raise call.make_error("invalid axes handle in input HAX")
    if word not in ("x", "y", "xy", "off"):
        raise call.make_error(f"unrecognized OPTSTR '{word}'")
    listeners.remove(lambda listener: type(listener.owner) is _AxesLink and listener.obj in objects)
    for axis in word if word != "off" else "":
        property_access.link_property(call.figures, objects, f"{axis}lim", _AxesLink())


def _declare_property(type_name: str, name: str, args: list[Value]) -> Property:
    """Return the declaration for an `addproperty` type, removing any choices from `args`."""
    simple_types = {
        "any": Property(property_validators.parse_opaque, ()),
        "boolean": Property(property_validators.parse_switch, "off"),
        "data": Property(property_validators.parse_matrix, ()),
        "double": Property(property_validators.parse_number, 0.0),
        "handle": Property(property_validators.make_vector_parser(0, 1), ()),
        "string": Property(property_validators.parse_string, ""),
    }
    if type_name in simple_types:
        return simple_types[type_name]
    if type_name in ("radio", "color"):
        index = int(type_name == "color")
        if not (args or index):
            raise OctaveError("addproperty: missing possible values for radio property")
        choices = (
            property_validators.parse_string(args.pop(index), name).split("|")
            if args[index:]
            else []
        )
        words = [choice.strip("{}").lower() for choice in choices]
        marked = [word for word, choice in zip(words, choices) if choice.startswith("{")]
        read = (
            property_validators.make_color_parser
            if index
            else property_validators.make_choice_parser
        )(*words)
        return Property(read, (*marked, *words, (0.0, 0.0, 0.0))[0])
    for object_type, table in OBJECT_TYPES.items():
        if type_name.startswith(object_type) and (
            entry := table.get(type_name.removeprefix(object_type))
        ):
            return Property(entry.parse, () if entry.default is None else entry.default)
    raise OctaveError(f"addproperty: unsupported type for dynamic property (= {type_name})")


@handle_command
def addproperty(
    call: CommandContext, name: Value, handle: Value, type_name: Value, *args: Value
) -> None:
    """addproperty (name, h, type, default), addproperty (name, h, "radio", "a|{b}|c")

    Give a graphics object a new property. The type is "any", "string", "double", "boolean",
    "data", "handle", "radio", "color", or that of an existing property, such as "linelinestyle".

    Example: addproperty ("count", gcf (), "double", 0)
    """
    obj, name, rest = (
        _get_node(call, handle),
        parse_string_arg(name, "addproperty: NAME"),
        list(args),
    )
    if name.lower() in property_access.list_property_names(obj.table):
        raise call.make_error(f"a '{name}' property already exists in the graphics object")
    name = name.lower()
    entry = _declare_property(call.parse_keyword(type_name), name, rest)
    if len(rest) > 1:
        raise call.make_usage_error()
    obj.props[name] = entry.parse(rest[0], name) if rest and entry.parse else entry.default
    obj.table = obj.table | {name: entry._replace(default=obj.props[name])}


@handle_command
def gcbo(call: CommandContext) -> BuiltinResult:
    """h = gcbo (), [h, figure] = gcbo ()

    The object whose callback is running, and its figure, or [] outside a callback.

    Example: h = line ("deletefcn", "disp (get (gcbo (), 'type'))"); delete (h)
    """
    stack = call.figures.callbacks.stack
    handles = (stack[-1].handle, stack[-1].figure.handle) if stack else (np.empty((0, 0)),) * 2
    return handles if call.nout > 1 else handles[0]


@handle_command
def gcbf(call: CommandContext) -> BuiltinResult:
    """h = gcbf ()

    The figure of the object whose callback is running, or [] outside a callback.

    Example: h = line ("deletefcn", "disp (gcbf ())"); delete (h)
    """
    return property_access.make_handle_column(
        obj.figure for obj in call.figures.callbacks.stack[-1:]
    )
