"""Graphics objects through their handles: properties, searching, copying and deleting."""

import re
from collections.abc import Callable, Iterator
from math import inf

lazy import numpy as np
lazy from scipy.spatial.transform import Rotation

from pyoctave.graphics import geometry, property_access, property_validators
from pyoctave.graphics.autoscale import Scales
from pyoctave.graphics.objects import GraphicsObject
from pyoctave.runtime.arguments import parse_real_arg, parse_string_arg, parse_string_list_arg
from pyoctave.values.conversion import (
    count_elements,
    from_ndarray,
    to_double_array,
    to_octave_string,
)
from pyoctave.values.errors import make_unsupported_error
from pyoctave.values.predicates import is_char, is_numeric_or_logical, is_string
from pyoctave.values.types import (
    BuiltinResult,
    Cell,
    NDArray,
    Struct,
    Value,
    make_empty_matrix,
    make_object_array,
    make_struct_value,
)
from pyoctave_stdlib.plotting.command_context import CommandContext, declare_command, handle_command
lazy from pyoctave_stdlib.system.files import delete_files


@handle_command
def get(call: CommandContext, handles: Value, names: Value | None = None) -> BuiltinResult:
    """value = get (h, name), get (h, {name, ...}), s = get (h)

    A property of a graphics object, or all of them in a struct. Several handles give a cell array.

    Example: h = plot (1:3); get (h, "ydata")
    """
    objects, figures = call.resolve_handles(handles), call.figures
    if not objects:
        return make_empty_matrix()
    if names is None:
        keys = property_access.list_property_names(objects[0].table)
        each = (
            {key: property_access.get_property(figures, obj, key) for key in keys}
            for obj in objects
        )
        return make_struct_value(make_object_array(map(Struct, each), (-1, 1)), keys)
    requested = parse_string_list_arg(names, "get: second argument")
    values = [
        property_access.get_property(figures, obj, name) for name in requested for obj in objects
    ]
    return values[0] if len(values) == 1 and is_char(names) else Cell.of(values, (len(objects), -1))


@handle_command
def set_(call: CommandContext, handles: Value, *args: Value) -> None:
    """set (h, name, value, ...), set (h, {names}, {values}), set (h, s)

    Change properties of graphics objects. A name such as "defaultlinelinewidth", set on 0, applies
    to objects that are made later.

    Example: h = plot (1:3); set (h, "color", "r", "linewidth", 2)
    """
    objects = call.resolve_handles(handles)
    if len(args) < 2 and not (args and isinstance(args[0], Struct)):
        raise make_unsupported_error("set without a value, to list the choices")
    if isinstance(args[0], Cell) and isinstance(args[1], Cell):
        names, table = parse_string_list_arg(args[0], "set: NAMES"), args[1].data
        if table.shape[1] != len(names) or len(table) not in (1, len(objects)):
            raise call.make_error("invalid number of graphics handles and value rows")
        for index, obj in enumerate(objects):
            property_access.set_properties(
                call.figures, obj, list(zip(names, table[index % len(table)]))
            )
        args = args[2:]
    if len(args) % 2 and is_string(args[-1]) and not any(type(arg) is Struct for arg in args):
        raise call.make_error("invalid number of arguments")
    for obj in objects:
        call.set_properties(obj, args)


@handle_command
def reset(call: CommandContext, handles: Value) -> None:
    """reset (h)

    Give graphics objects their default properties. Figures and axes stay where they are.

    Example: grid on; reset (gca ())
    """
    for obj in call.resolve_handles(handles):
        obj.defaults.clear()
        if obj.object_type in ("figure", "axes"):
            call.figures.reset(obj)
        elif obj.object_type in ("line", "text", "patch", "surface", "image", "light"):
            obj.unset(*obj.props)
            if obj.object_type == "line":
                obj.update(xdata=np.array([[0.0, 1.0]]), ydata=np.array([[0.0, 1.0]]))
        elif obj.object_type != "root":  # a series keeps its data
            obj.unset(*(name for name in obj.props if re.search("color|line|marker|font", name)))


@handle_command
def delete(call: CommandContext, first: Value, *others: Value) -> None:
    """delete (file, ...), delete (h)

    Delete files, whose names may hold wildcards, or graphics objects.

    Example: h = plot (1:3); delete (h)
    """
    if all(map(is_char, (first, *others))):
        return delete_files(call.interp, *map(to_octave_string, (first, *others)))
    if (
        others
        or not is_numeric_or_logical(first)
        or not _test_handles(call, first, lambda obj: obj.handle != 0).all()
    ):
        raise call.make_error("first argument must be a filename or graphics handle")
    for obj in call.resolve_handles(first):
        call.figures.delete(obj)
    return None


def _test_handles(
    call: CommandContext, handles: Value, test: Callable[[GraphicsObject], bool]
) -> NDArray:
    if not is_numeric_or_logical(handles) or type(handles) is bool:
        return np.array(False)
    numbers = to_double_array(handles)
    found = map(call.figures.objects.get, numbers.ravel().tolist())
    return np.array([bool(obj and test(obj)) for obj in found], bool).reshape(numbers.shape)


def _declare_test(name: str, what: str, object_type: str) -> None:
    def test(call: CommandContext, handles: Value, expected: Value = object_type) -> NDArray:
        return _test_handles(
            call, handles, lambda obj: call.parse_keyword(expected) in ("", obj.octave_type)
        )

    doc = f"tf = {name} (h)\n\nWhich elements are handles of {what}.\n\nExample: {name} (gcf ())"
    declare_command(name, test, doc, takes_axes=False)


for _name in ("ishandle", "ishghandle", "isgraphics"):
    _declare_test(_name, "graphics objects", "")
_declare_test("isfigure", "figures", "figure")
_declare_test("isaxes", "axes", "axes")


def _descendants(
    call: CommandContext, objects: list[GraphicsObject], depth: float, hidden: bool
) -> Iterator[GraphicsObject]:
    while objects and depth >= 0:
        yield from objects
        objects = [
            child
            for obj in objects
            for child in property_access.list_children(call.figures, obj, hidden)
        ]
        depth -= 1


def _has_property(
    call: CommandContext, obj: GraphicsObject, name: str, test: str, expected: Value
) -> bool:
    """Apply `test`, which is "-property", "-regexp" or "" for equality, to the property `name`."""
    if not obj.has(name) and name not in property_access.list_property_names(obj.table):
        return False
    if test == "-property":
        return True
    actual = property_access.get_property(call.figures, obj, name)
    if test == "-regexp":
        return (
            is_string(actual) and count_elements(call.interp.call("regexp", actual, expected)) > 0
        )
    return bool(call.interp.call("isequal", actual, expected))


def _search(call: CommandContext, *args: Value) -> Value:
    rest = list(args)
    tops = (
        call.resolve_handles(rest.pop(0))
        if rest and is_numeric_or_logical(rest[0])
        else [call.figures.root]
    )
    depth, negated, test, is_exclusive = inf, False, "", False
    alternatives: list[list[tuple[bool, str, str, Value]]] = [[]]
    while rest:
        word = call.parse_keyword(rest.pop(0))
        if word == "flat":
            depth = 0
        elif word == "-not":
            negated = True
        elif word in ("-or", "-xor"):
            alternatives.append([])
            is_exclusive = word == "-xor"
        elif word == "-regexp":
            test = word
        elif word != "-and":
            if not rest:
                raise call.make_error("inconsistent number of arguments")
            value = rest.pop(0)
            if word == "-depth":
                depth = parse_real_arg(value, f"{call.name}: DEPTH")
                continue
            name, test = (call.parse_keyword(value), word) if word == "-property" else (word, test)
            alternatives[-1].append((negated, name, test, value))
            negated, test = False, ""

    def matches(obj: GraphicsObject) -> bool:
        count = sum(
            all(_has_property(call, obj, *clause[1:]) != clause[0] for clause in clauses)
            for clauses in alternatives
        )
        return count % 2 == 1 if is_exclusive else count > 0

    found = _descendants(call, tops, depth, call.name == "findall")
    return property_access.make_handle_column(obj for obj in found if matches(obj))


for _name, _which in {"findobj": "", "findall": ", hidden ones included,"}.items():
    _doc = (
        f"h = {_name} (name, value, ...), {_name} (parents, name, value, ...)\n\n"
        f"The graphics objects{_which} whose properties have these values. Tests may be joined by "
        f'"-or" and "-not".\n\nExample: plot (1:3); {_name} ("type", "line");'
    )
    declare_command(_name, _search, _doc, takes_axes=False)


@handle_command
def allchild(call: CommandContext, handles: Value) -> BuiltinResult:
    """h = allchild (parent)

    The children of a graphics object, hidden ones included.

    Example: plot (1:3); h = allchild (gca ());
    """
    lists = [
        property_access.list_children(call.figures, obj, include_hidden=True)
        for obj in call.resolve_handles(handles)
    ]
    return property_access.make_handle_column(child for children in lists for child in children)


@handle_command
def ancestor(
    call: CommandContext, handles: Value, type_names: Value, level: Value | None = None
) -> BuiltinResult:
    """parent = ancestor (h, type), ancestor (h, {type, ...}, "toplevel")

    The figure or the axes that holds a graphics object.

    Example: h = plot (1:3); ancestor (h, "figure")
    """
    types = [name.lower() for name in parse_string_list_arg(type_names, "ancestor: TYPE")]
    if level is not None and call.parse_keyword(level) != "toplevel":
        raise call.make_error('third argument must be "toplevel"')

    def find_ancestor(obj: GraphicsObject) -> GraphicsObject | None:
        chain = []
        while obj:
            chain += [obj] if obj.octave_type in types else []
            obj = obj.parent
        return chain[0 if level is None else -1] if chain else None

    return property_access.make_handle_column(map(find_ancestor, call.resolve_handles(handles)))


@handle_command
def groot(call: CommandContext) -> float:
    """h = groot ()

    The handle of the root object, 0, which holds the figures and the defaults.

    Example: set (groot (), "defaultlinelinewidth", 2)
    """
    return call.figures.root.handle


@handle_command
def copyobj(call: CommandContext, handles: Value, parent: Value) -> list[GraphicsObject]:
    """h = copyobj (originals, parent)

    Copy axes into a figure, or drawn objects into an axes.

    Example: h = plot (1:3); figure (); copyobj (h, gca ())
    """

    def copy(obj: GraphicsObject, into: GraphicsObject) -> GraphicsObject:
        children = list(obj.children)
        duplicate = call.figures.add(into, obj.object_type, dict(obj.props))
        duplicate.table = obj.table
        for child in children:
            copy(child, duplicate)
        for role, part in obj.decorations.items():
            call.figures.ensure_decoration(duplicate, role).update(**part.props)
        if "legend" in duplicate.decorations:
            duplicate.decorations["legend"].peers = [
                one for one in duplicate.children if one.props.get("displayname")
            ]
        return duplicate

    objects = [obj.parent if obj.role else obj for obj in call.resolve_handles(handles)]
    parents = call.resolve_handles(parent)
    expected = {"figure" if obj.object_type == "axes" else "axes" for obj in objects}
    if (
        count_elements(parent) != 1
        or expected - {parents[0].object_type}
        or any(obj.handle >= 0 for obj in objects)
    ):
        raise call.make_error("HPARENT must be able to hold the objects")
    return [copy(obj, parents[0]) for obj in objects]


@handle_command
def rotate(
    call: CommandContext,
    handles: Value,
    direction: Value,
    degrees: Value,
    origin: Value | None = None,
) -> None:
    """rotate (h, [x, y, z], degrees), rotate (h, [azimuth, elevation], degrees, origin)

    Turn the data of lines, patches or surfaces about an axis through the middle of the plot.

    Example: h = plot (1:3); rotate (h, [0, 0, 1], 90)
    """
    axis = np.array(property_validators.make_vector_parser(2, 3)(direction, "direction"))
    if len(axis) == 2:
        turn, rise = np.radians(axis)
        axis = np.array([np.cos(turn) * np.cos(rise), np.sin(turn) * np.cos(rise), np.sin(rise)])
    angle = parse_real_arg(degrees, "rotate: ALPHA")
    matrix = Rotation.from_rotvec(axis / np.linalg.norm(axis) * angle, degrees=True).as_matrix()
    objects = call.resolve_handles(handles)
    if not objects or any(obj.object_type not in ("line", "patch", "surface") for obj in objects):
        raise call.make_error("H must be an array of handles to lines, patches or surfaces")
    scales = Scales(objects[0].find_ancestor("axes") or call.axes)
    middle = [np.mean(scales.get_limits(name)) for name in "xyz"]
    centre = np.array(
        middle if origin is None else property_validators.make_vector_parser(3)(origin, "origin")
    )
    for obj in objects:
        x, y, z = geometry.get_data_extent(obj)
        points = np.stack([x, y, z if z.size else np.zeros(x.shape)], axis=-1)
        turned = np.moveaxis((points - centre) @ matrix.T + centre, -1, 0)
        names = "xyz" if z.size or axis[:2].any() else "xy"
        call.set_properties(
            obj,
            [
                one
                for pair in zip(names, turned)
                for one in (f"{pair[0]}data", from_ndarray(pair[1]))
            ],
        )


@handle_command
def refreshdata(
    call: CommandContext, handles: Value | None = None, workspace: Value = "base"
) -> None:
    """refreshdata (), refreshdata (h, "caller")

    Evaluate properties such as "ydatasource" again, and give the results to the data.

    Example: y = 1:3; plot (y, "ydatasource", "y"); y = 3:-1:1; refreshdata ()
    """
    scope = call.interp.base if call.parse_keyword(workspace) == "base" else None
    for top in [call.figures.gcf()] if handles is None else call.resolve_handles(handles):
        for obj in top.walk():
            for name, source in list(obj.props.items()):
                if name.endswith("datasource") and source:
                    value = call.interp.evaluate(source, 1, scope)[0]
                    call.set_properties(obj, (name.removesuffix("source"), value))


def _get_application_data(call: CommandContext, handle: Value) -> dict[str, Value]:
    objects = call.resolve_handles(handle)
    if len(objects) != 1:
        raise call.make_error("H must be a scalar graphics handle")
    return objects[0].props.setdefault("appdata", property_validators.PrivateState())


@handle_command
def setappdata(call: CommandContext, handle: Value, name: Value, value: Value) -> None:
    """setappdata (h, name, value)

    Keep a value with a graphics object, under a name.

    Example: setappdata (gcf (), "count", 3)
    """
    _get_application_data(call, handle)[parse_string_arg(name, "setappdata: NAME")] = value


@handle_command
def isappdata(call: CommandContext, handle: Value, name: Value) -> bool:
    """tf = isappdata (h, name)

    Whether `setappdata` has stored a value under a name.

    Example: isappdata (gcf (), "count")
    """
    return parse_string_arg(name, "isappdata: NAME") in _get_application_data(call, handle)


@handle_command
def rmappdata(call: CommandContext, handle: Value, name: Value) -> None:
    """rmappdata (h, name)

    Remove a value that `setappdata` has stored.

    Example: setappdata (gcf (), "count", 3); rmappdata (gcf (), "count")
    """
    if (
        _get_application_data(call, handle).pop(parse_string_arg(name, "rmappdata: NAME"), None)
        is None
    ):
        raise call.make_error(f"appdata '{to_octave_string(name)}' is not present")


@handle_command
def getappdata(call: CommandContext, handle: Value, name: Value | None = None) -> BuiltinResult:
    """value = getappdata (h, name), s = getappdata (h)

    What `setappdata` kept, or [] if it kept nothing under that name.

    Example: getappdata (gcf (), "count")
    """
    kept = _get_application_data(call, handle)
    if name is None:
        return Struct(dict(kept))
    return kept.get(parse_string_arg(name, "getappdata: NAME"), make_empty_matrix())
