"""Titles, axis labels, text, legends and annotations."""

lazy import numpy as np

from pyoctave.graphics import property_validators
from pyoctave.graphics.objects import GraphicsObject, get_legend_entries, get_plotyy_peers
from pyoctave.graphics.properties import LEGEND_LOCATIONS, OBJECT_TYPES
from pyoctave.runtime.arguments import parse_keyword_arg
from pyoctave.runtime.builtin import MATLAB_PACKAGE
from pyoctave.values.conversion import to_octave_string
from pyoctave.values.errors import warn
from pyoctave.values.predicates import is_char, is_numeric_or_logical, is_string
from pyoctave.values.types import Cell, Value
from pyoctave_stdlib.plotting.command_context import (
    CommandContext,
    declare_command,
    handle_command,
    plot_command,
    pop_option,
)


def _label(
    call: CommandContext,
    owner: GraphicsObject,
    role: str,
    string: Value,
    options: tuple[Value, ...],
) -> GraphicsObject:
    if len(options) % 2:
        raise call.make_usage_error()
    return call.set_properties(
        call.figures.ensure_decoration(owner, role), ("string", string, *options)
    )


def _declare_label(role: str, what: str) -> None:
    def label(call: CommandContext, string: Value, *options: Value) -> GraphicsObject:
        on_colorbar = call.target.object_type == "colorbar" and role != "title"
        return _label(call, call.target, "label" if on_colorbar else role, string, options)

    doc = f"Write {what}. TeX such as \\alpha, x_1 and x^{{2}} is understood."
    forms = f"h = {role} (text), {role} (text, name, value, ...)"
    declare_command(role, label, f"{forms}\n\n{doc}\n\nExample: {role} ('\\alpha_1')")


_declare_label("title", "a title above the axes")
for _axis in "xyz":
    _declare_label(f"{_axis}label", f"a label along the {_axis} axis")


def sgtitle(call: CommandContext, string: Value, *options: Value) -> GraphicsObject:
    """h = sgtitle (text), sgtitle (text, name, value, ...)

    Write one title above all the subplots of a figure.

    Example: subplot (1, 2, 1); subplot (1, 2, 2); sgtitle ("Results")
    """
    if type(string) is float and options:
        return _label(
            call, call.resolve_handles(string)[0].figure, "title", options[0], options[1:]
        )
    return _label(call, call.figures.gcf(), "title", string, options)


declare_command("sgtitle", sgtitle, takes_axes=False, package=MATLAB_PACKAGE)


@plot_command
def text(call: CommandContext, *args: Value) -> list[GraphicsObject]:
    """h = text (x, y, string), text (x, y, z, string), text (..., name, value, ...)

    Write at a point of the axes. With vectors of points, a cell array gives each its own text.

    Example: plot (1:3); text (2, 2, "middle")
    """
    coordinates, rest = call.split_numeric_args(args, 0, 2, 3)
    if not coordinates:
        return [call.add_object("text", call.parse_pairs(rest))]
    if not rest or not (is_char(rest[0]) or isinstance(rest[0], Cell)):
        raise call.make_error(
            "STRING must be a character string or cell array of character strings"
        )
    if len({part.size for part in coordinates} - {1}) > 1:
        raise call.make_error("number of X, Y, and Z coordinates must match")
    points = np.column_stack(
        np.broadcast_arrays(*(part.ravel("F") for part in coordinates), 0.0)[:3]
    )
    string = property_validators.parse_label(rest[0], "string")
    strings = [string] * len(points)
    if len(points) > 1 and isinstance(string, list) and len(string) > 1:
        if len(string) != len(points):
            raise call.make_error("invalid combination of points and text strings")
        strings = list(string)
    options = call.parse_pairs(rest[1:])
    objects = [call.add_object("text", options, string=string) for string in strings]
    for obj, point in zip(objects, points.tolist()):  # in the units that the options have set
        obj.props.setdefault("position", tuple(point))
    return objects


_NOT_SERIES = ("text", "image", "light", "rectangle")
_LEGEND_WORDS = {
    "show": {"visible": "on"},
    "on": {"visible": "on"},
    "hide": {"visible": "off"},
    "boxon": {"box": "on"},
    "boxoff": {"box": "off"},
    "left": {"textposition": "left"},
    "right": {"textposition": "right"},
}
_OLD_LOCATIONS = dict(
    enumerate(("eastoutside", "best", "northeast", "northwest", "southwest", "southeast"), -1)
)
# A label may well be "color" or "title", so only these end the labels wherever they stand.
_LEGEND_OPTIONS = {"location", "orientation", "fontsize", "interpreter", "autoupdate", "numcolumns"}


def _labels_and_options(
    call: CommandContext, args: list[Value]
) -> tuple[list[str], list[tuple[str, Value]]]:
    labels: list[str] = []
    while args:
        word = parse_keyword_arg(args[0])
        is_property = word in OBJECT_TYPES["legend"] and len(args) > 1
        if is_property and (
            word in _LEGEND_OPTIONS or word[:4] == "font" or not is_string(args[1])
        ):
            break
        arg = args.pop(0)
        if type(arg) is float and arg in _OLD_LOCATIONS and not args:
            return labels, [("location", _OLD_LOCATIONS[int(arg)])]
        if not (is_char(arg) or isinstance(arg, Cell)):
            raise call.make_error("expecting label to be a string")
        labels += property_validators.parse_label_lines(arg, "string") or [""]
        if (
            isinstance(arg, Cell)
            and not (args and isinstance(args[0], Cell))
            and len(args) % 2 == 0
        ):
            break
    return labels, call.parse_pairs(args)


def _series(axes: GraphicsObject) -> list[GraphicsObject]:
    found = (obj for one in (axes, *get_plotyy_peers(axes)) for obj in one.children)
    return [
        one
        for one in found
        if one.object_type not in _NOT_SERIES and one["handlevisibility"] == "on"
    ]


def _name_series(key: GraphicsObject, series: list[GraphicsObject], labels: list[str]) -> None:
    if labels:
        if len(labels) > len(series):
            empty = "plot data is empty; setting key labels has no effect"
            warn(f"legend: {'ignoring extra labels' if series else empty}")
        for obj, label in zip(series, labels):
            obj.update(displayname=label)
        series = series[: len(labels)]
    elif any(obj["displayname"] for obj in series):
        series = [obj for obj in series if obj["displayname"]]
    else:
        for number, obj in enumerate(series, 1):
            obj.update(displayname=f"data{number}")
    key.peers = series


def _legend_location(call: CommandContext, location: Value) -> str:
    corners = {"ne": "northeast", "nw": "northwest", "se": "southeast", "sw": "southwest"}
    word = call.parse_keyword(location)
    location_name = corners.get(word, word)
    if location_name not in LEGEND_LOCATIONS:
        raise call.make_error(
            "unrecognized legend location", f"try {', '.join(LEGEND_LOCATIONS[:9])}"
        )
    return location_name


@handle_command
def legend(call: CommandContext, *args: Value) -> GraphicsObject | tuple:
    """h = legend (label, ...), legend (handles, labels), legend (..., "location", name)

    Name the curves, in the order in which they were drawn. A location is a compass point such as
    "northwest", perhaps followed by "outside". Also: legend off, show, hide or boxoff.

    Example: plot (magic (3)); legend ("a", "b", "c", "location", "eastoutside")
    """
    rest, chosen = list(args), None
    while rest and is_numeric_or_logical(rest[0]):
        objects = call.resolve_handles(rest.pop(0))
        call.explicit_parent = call.explicit_parent or next(iter(objects), None)
        objects = [obj.parent if obj.role else obj for obj in objects]
        chosen = [obj for obj in objects if obj.has("displayname")] or chosen
    axes = next(
        (one for one in get_plotyy_peers(call.axes) if "legend" in one.decorations), call.axes
    )
    word = to_octave_string(rest[0]).lower() if len(rest) == 1 and is_string(rest[0]) else ""
    existed = "legend" in axes.decorations
    key = call.figures.ensure_decoration(axes, "legend")
    if word == "off":
        call.figures.delete(key)
        return (np.empty((0, 0)),)
    if word == "toggle":
        word = "hide" if existed and key.is_on("visible") else "show"
        rest = []
    elif len(rest) > 1 and isinstance(rest[-1], str) and rest[-1] in ("boxon", "boxoff"):
        word = to_octave_string(rest.pop())
    elif word in _LEGEND_WORDS:
        rest = []
    labels, options = _labels_and_options(call, rest)
    if labels or chosen or not get_legend_entries(key):
        _name_series(key, chosen or _series(axes), labels)
    if (location := pop_option(options, "location")) is not None:
        key.update(location=_legend_location(call, location))
    key.update(**_LEGEND_WORDS.get(word, {}))
    call.apply_properties(key, options, is_new=not existed)
    return (
        key,
        [],
        key.peers,
        Cell.of(property_validators.to_value(one["displayname"]) for one in key.peers),
    )


@handle_command
def annotation(call: CommandContext, shape: Value, *args: Value) -> GraphicsObject:
    """h = annotation ("arrow", [x1, x2], [y1, y2]), annotation ("textbox", [x, y, w, h], ...)

    Draw on the figure, whose corners are (0, 0) and (1, 1): a line, arrow, doublearrow, textarrow,
    textbox, rectangle or ellipse.

    Example: annotation ("textarrow", [0.3, 0.5], [0.6, 0.5], "string", "here")
    """
    figure = call.resolve_figure(shape) if type(shape) is float and args else call.figures.gcf()
    if type(shape) is float and args:
        shape, args = args[0], args[1:]
    coordinates, rest = call.split_numeric_args(args, 0, 1, 2)
    options = ["shape", shape, *rest]
    if len(coordinates) == 2:
        (x1, x2), (y1, y2) = (
            property_validators.make_vector_parser(2)(arg, "position") for arg in args[:2]
        )
        options += ["position", property_validators.to_value((x1, y1, x2 - x1, y2 - y1))]
    elif coordinates:
        options += ["position", args[0]]
    return call.apply_properties(
        call.figures.add(figure, "annotation", {}), call.parse_pairs(options), is_new=True
    )
