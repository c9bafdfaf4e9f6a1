"""The limits, ticks, grid, proportions and viewpoint of an axes."""

from math import atan2, degrees, hypot

lazy import numpy as np

from pyoctave.graphics.autoscale import Scales
from pyoctave.graphics.objects import GraphicsObject, get_plotyy_peers, is_3d
from pyoctave.graphics.property_access import get_property, set_property
from pyoctave.values.conversion import count_elements, from_ndarray
from pyoctave.values.errors import warn
from pyoctave.values.predicates import is_numeric_or_logical, is_string
from pyoctave.values.types import BuiltinResult, Value
from pyoctave_stdlib.plotting.command_context import (
    VIEW_3D,
    CommandContext,
    declare_command,
    plot_command,
)

_CUBE = (1.0, 1.0, 1.0)
_AXIS_SETTINGS: dict[str, dict[str, object]] = {
    "square": {"plotboxaspectratio": _CUBE},
    "vis3d": {"plotboxaspectratio": _CUBE},
    "equal": {"dataaspectratio": _CUBE, "widenlimits": "on"},
    "tight": {f"{axis}limitmethod": "tight" for axis in "xyz"},
    "image": {"dataaspectratio": _CUBE},
    "ij": {"ydir": "reverse"},
    "xy": {"ydir": "normal"},
    "on": {"visible": "on"},
    "off": {"visible": "off"},
    "padded": {f"{axis}limitmethod": "padded" for axis in "xyz"},
    "tickaligned": {f"{axis}limitmethod": "tickaligned" for axis in "xyz"},
}


def fit_tightly(axes: GraphicsObject, names: str = "xyz") -> None:
    scales = Scales(axes)
    axes.update(**{f"{axis}lim": ends for axis in names if (ends := scales.get_tight_limits(axis))})


def _axis_word(axes: GraphicsObject, word: str) -> None:
    for prefix, feature, empty in (("tic", "tick", ()), ("label", "ticklabel", [])):
        if word == f"no{prefix}" or (
            word.startswith(prefix) and set(word[len(prefix) :]) <= set("xyz")
        ):
            shown = "" if word[0] == "n" else word[len(prefix) :] or "xyz"
            axes.update(**{axis + feature: empty for axis in "xyz"})
            return axes.unset(*(axis + feature for axis in shown))
    if word in ("normal", "square", "equal", "image"):
        axes.unset("plotboxaspectratio", "dataaspectratio", "widenlimits")
    if word in ("tight", "padded", "tickaligned"):
        axes.unset("xlim", "ylim", "zlim")
    if word == "equal" and any(obj.object_type == "contour" for obj in axes.children):
        fit_tightly(axes, "".join(axis for axis in "xy" if f"{axis}lim" not in axes.props))
    elif word in ("image", "fill"):
        fit_tightly(axes)
    elif word == "manual":
        scales = Scales(axes)
        axes.update(**{f"{axis}lim": scales.get_limits(axis) for axis in "xyz"})
    elif word.startswith("auto"):
        axes.unset(*(f"{axis}lim" for axis in word[4:].strip() or "xyz"))
    elif word != "normal" and word not in _AXIS_SETTINGS:
        warn(f"axis: unknown option '{word}'")
    return axes.update(**_AXIS_SETTINGS.get(word, {}))


def _axis_limits(call: CommandContext, value: Value) -> None:
    ends = call.parse_real_array(value).ravel("F").tolist()
    if len(ends) not in (2, 4, 6, 8):
        raise call.make_error("LIMITS vector must have 2, 4, 6, or 8 elements")
    for index in range(0, len(ends), 2):
        if ends[index] >= ends[index + 1]:
            raise call.make_error(f"LIMITS({index + 1}) must be less than LIMITS({index + 2})")
    for name, low, high in zip("xyzc", ends[::2], ends[1::2]):
        call.axes.update(**{f"{name}lim": (low, high)})


@plot_command
def axis(call: CommandContext, *args: Value) -> BuiltinResult:
    """axis ([xmin, xmax, ymin, ymax, zmin, zmax]), axis option ..., limits = axis ()

    Set or get the limits. The options are equal, square, normal, image, tight, auto, manual, on,
    off, ij, xy, tic, label and nolabel.

    Example: plot (1:3); axis ([0, 4, 0, 4], "square")
    """
    for arg in args:
        if is_string(arg):
            _axis_word(call.axes, call.parse_keyword(arg))
        else:
            _axis_limits(call, arg)
    if args and not call.nout:
        return None
    scales, names = Scales(call.axes), "xyz" if is_3d(call.axes) else "xy"
    return np.concatenate([scales.get_limits(name) for name in names])


def _pad_tick_labels(axes: GraphicsObject, axis: str) -> None:
    """Fix the ticks, and leave those without a label empty rather than repeat the labels."""
    ticks, labels = tuple(Scales(axes).get_ticks(axis)), axes[f"{axis}ticklabel"]
    padding = [""] * (len(ticks) - len(labels))
    axes.update(**{f"{axis}tick": ticks, f"{axis}ticklabel": labels + padding})


def _declare_setting(name: str, prop: str, what: str, example: str) -> None:
    def setting(call: CommandContext, value: Value | None = None) -> Value | None:
        figures, axes = call.figures, call.target
        if value is None:
            return get_property(figures, axes, prop)
        word = call.parse_keyword(value) if is_string(value) else ""
        if word == "mode":
            return get_property(figures, axes, f"{prop}mode")
        if word in ("auto", "manual"):
            set_property(figures, axes, f"{prop}mode", word)
            return None
        if word in ("tight", "padded", "tickaligned") and prop[1:] == "lim":
            axes.unset(prop)
            set_property(figures, axes, f"{prop}itmethod", word)
            return None
        if word and "label" not in prop:
            raise call.make_error(f'unrecognized argument "{word}"')
        if prop[1:] == "lim" and (not is_numeric_or_logical(value) or count_elements(value) != 2):
            raise call.make_error("LIMITS must be a 2-element vector")
        for target in (
            axes,
            *(get_plotyy_peers(axes) if prop[0] == "x" and axes.object_type == "axes" else ()),
        ):
            set_property(figures, target, prop, value)
            if prop[1:] == "ticklabel" and target.object_type == "axes" and target[prop]:
                _pad_tick_labels(target, prop[0])
        return None

    doc = f"{name} (value), value = {name} ()\n\nSet or get {what}.\n\nExample: {name} ({example})"
    declare_command(name, setting, doc)


for _axis in "xyz":
    _declare_setting(f"{_axis}lim", f"{_axis}lim", f"the limits of the {_axis} axis", "[0, 10]")
    _declare_setting(f"{_axis}ticks", f"{_axis}tick", f"where the {_axis} ticks are", "0:0.5:1")
    _declare_setting(f"{_axis}ticklabels", f"{_axis}ticklabel", "the ticks' labels", '{"a", "b"}')
    _declare_setting(f"{_axis}tickangle", f"{_axis}ticklabelrotation", "the labels' angle", "45")
for _name in ("caxis", "clim"):
    _declare_setting(_name, "clim", "the values at the two ends of the colormap", "[0, 10]")
_declare_setting("daspect", "dataaspectratio", "the x, y and z spans that look equal", "[1, 1, 1]")
_declare_setting("pbaspect", "plotboxaspectratio", "the proportions of the box", "[2, 1, 1]")
_declare_setting("rticks", "rtick", "the circles of a polar grid", "1:3")
_declare_setting("thetaticks", "thetatick", "the spokes of a polar grid, in degrees", "0:45:315")


def switch_word(call: CommandContext, value: Value) -> str:
    return ("on" if value else "off") if type(value) in (bool, float) else call.parse_keyword(value)


@plot_command
def grid(call: CommandContext, *args: Value) -> None:
    """grid on, grid off, grid, grid minor

    Show or hide the grid lines. With no "on" or "off", switch them.

    Example: plot (1:3); grid on
    """
    axes = call.axes
    words, is_minor = call.parse_flags([switch_word(call, arg) for arg in args], "minor")
    feature = "minorgrid" if is_minor else "grid"
    words = words or ["off" if axes.is_on(f"x{feature}") else "on"]
    if words not in (["on"], ["off"]):
        raise call.make_usage_error()
    if words == ["on"] and not is_minor:
        axes.update(**{f"{axis}minorgrid": "on" for axis in "xyz" if axes[f"{axis}scale"] == "log"})
    features = {feature, "minorgrid"} if words == ["off"] else {feature}
    axes.update(**{axis + feature: words[0] for axis in "xyz" for feature in features})


@plot_command
def box(call: CommandContext, state: Value | None = None) -> None:
    """box on, box off, box

    Show or hide the frame around an axes.

    Example: plot (1:3); box off
    """
    subject = call.target
    word = switch_word(call, not subject.is_on("box") if state is None else state)
    if word not in ("on", "off"):
        raise call.make_error('argument must be "on" or "off"')
    subject.update(box=word)


@plot_command
def view(
    call: CommandContext, first: Value | None = None, second: Value | None = None
) -> BuiltinResult:
    """view (azimuth, elevation), view ([x, y, z]), view (2), view (3), [az, el] = view ()

    Set the direction from which an axes is seen, in degrees.

    Example: surf (magic (4)); view (30, 45)
    """
    numbers = [
        n
        for arg in (first, second)
        if arg is not None
        for n in call.parse_real_array(arg).ravel().tolist()
    ]
    match numbers:
        case []:
            return call.axes["view"] if call.nout > 1 else np.array(call.axes["view"])
        case [2 | 3 as dimensions]:
            angles = (0.0, 90.0) if dimensions == 2 else VIEW_3D
        case [azimuth, elevation]:
            angles = azimuth, elevation
        case [x, y, z] if second is None:
            angles = degrees(atan2(x, -y + 0.0)), degrees(atan2(z, hypot(x, y)))
        case _:
            raise call.make_usage_error()
    set_property(call.figures, call.axes, "view", from_ndarray(np.array(angles)))
    return None
