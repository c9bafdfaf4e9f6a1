"""How surfaces are shaded and lit."""

from collections.abc import Sequence
from math import atan2, degrees, hypot

lazy import numpy as np

from pyoctave.graphics import geometry
from pyoctave.graphics.autoscale import Scales
from pyoctave.graphics.objects import GraphicsObject
from pyoctave.graphics.properties import WHITE
from pyoctave.values.predicates import is_numeric_or_logical
from pyoctave.values.types import BuiltinResult, Cell, NDArray, Value
from pyoctave_stdlib.plotting.axis_properties import switch_word
from pyoctave_stdlib.plotting.command_context import CommandContext, handle_command, plot_command

MATERIAL_PROPERTIES = (
    "ambientstrength",
    "diffusestrength",
    "specularstrength",
    "specularexponent",
    "specularcolorreflectance",
)
_MATERIALS: dict[str, Sequence[Value]] = {
    "shiny": (0.3, 0.6, 0.9, 20.0, 1.0),
    "dull": (0.3, 0.8, 0.0, 10.0, 1.0),
    "metal": (0.3, 0.3, 1.0, 25.0, 0.5),
    "default": ("default",) * 5,
}


def _shaded(call: CommandContext) -> list[GraphicsObject]:
    return [obj for obj in call.axes.walk() if obj.object_type in ("surface", "patch")]


@plot_command
def shading(call: CommandContext, mode: Value) -> None:
    """shading flat, shading interp, shading faceted

    Colour surfaces cell by cell, smoothly, or cell by cell with black edges.

    Example: surf (magic (5)); shading interp
    """
    word = call.parse_keyword(mode)
    if word not in ("flat", "interp", "faceted"):
        raise call.make_error(f'Invalid MODE "{word}"')
    for obj in _shaded(call):
        if obj["edgecolor"] in ("flat", "interp"):  # a mesh
            obj.update(edgecolor=word.replace("faceted", "flat"))
        elif geometry.get_color_data(obj).size:
            edge = (0.0, 0.0, 0.0) if word == "faceted" else "none"
            obj.update(facecolor=word.replace("faceted", "flat"), edgecolor=edge)


@plot_command
def hidden(call: CommandContext, state: Value | None = None) -> None:
    """hidden on, hidden off, hidden

    Whether a mesh hides what lies behind it.

    Example: mesh (magic (5)); hidden off
    """
    word = "" if state is None else switch_word(call, state)
    if word not in ("", "on", "off"):
        raise call.make_error('MODE must be "on" or "off"')
    for obj in _shaded(call):
        if obj["facecolor"] in (WHITE, "none"):
            hides = word == "on" if word else obj["facecolor"] == "none"
            obj.update(facecolor=WHITE if hides else "none")


@plot_command
def light(call: CommandContext, *options: Value) -> GraphicsObject:
    """h = light ("position", [x, y, z], ...)

    Add a light, which shades surfaces by the way they face.

    Example: surf (magic (5)); light ("position", [1, -1, 2])
    """
    return call.add_object("light", call.parse_pairs(options))


@plot_command
def camlight(call: CommandContext, *args: Value) -> GraphicsObject:
    """h = camlight (), camlight left, camlight headlight, camlight (h, azimuth, elevation, style)

    Add a light near the viewer, or move the light `h` there. The style is "local" or "infinite".

    Example: surf (magic (5)); camlight left
    """
    named = {"right": (30, 30), "left": (-30, 30), "headlight": (0, 0)}
    obj, args = _take_light(call, args)
    positional, flags = call.parse_flags(args, *named, "local", "infinite")
    angles, rest = call.split_numeric_args(positional, 0, 2)
    if rest:
        raise call.make_usage_error()
    offsets = (
        [[call.parse_finite_scalar(angle, "each angle") for angle in angles]] if angles else []
    )
    offset = (*offsets, *(named[flag] for flag in flags if flag in named), named["right"])[0]
    angles_in_degrees = np.add(call.axes["view"], offset)
    obj = _aim_light(call, obj, angles_in_degrees)
    if "infinite" not in flags:  # at the camera's distance from the middle of the box
        limits = np.array([Scales(call.axes).get_limits(axis) for axis in "xyz"])
        reach = get_direction(angles_in_degrees) * np.ptp(limits, axis=1) * 5 * np.sqrt(3)
        obj.update(style="local", position=tuple((limits.mean(axis=1) + reach).tolist()))
    return obj


def _take_light(
    call: CommandContext, args: tuple[Value, ...]
) -> tuple[GraphicsObject | None, tuple[Value, ...]]:
    """Return the light whose handle is the first of `args`, if any, and the other arguments."""
    obj = call.figures.objects.get(args[0]) if args and type(args[0]) is float else None
    if obj is None or obj.object_type != "light":
        return None, args
    call.explicit_parent = obj
    return obj, args[1:]


def get_direction(angles: Sequence[float] | NDArray) -> NDArray:
    """Return the unit vector for an azimuth and an elevation in degrees, as `view` takes them."""
    azimuth, elevation = np.radians(angles)
    horizontal = np.cos(elevation)
    return np.array(
        [np.sin(azimuth) * horizontal, -np.cos(azimuth) * horizontal, np.sin(elevation)]
    )


def _aim_light(call: CommandContext, obj: GraphicsObject | None, angles: NDArray) -> GraphicsObject:
    obj = obj or call.add_object("light")
    position = get_direction(angles) * np.linalg.norm(obj["position"])
    obj.update(position=tuple(position.tolist()), style="infinite")
    return obj


@plot_command
def lighting(call: CommandContext, mode: Value) -> None:
    """lighting flat, lighting gouraud, lighting none

    Whether lights shade the surfaces of an axes.

    Example: surf (magic (5)); light (); lighting flat
    """
    for obj in _shaded(call):
        call.set_properties(obj, ("facelighting", mode))


@plot_command
def lightangle(call: CommandContext, *args: Value) -> GraphicsObject | tuple[float, float]:
    """h = lightangle (az, el), lightangle (h, az, el), [az, el] = lightangle (h)

    Add, move or query a light, by its azimuth and elevation in degrees as for `view`.

    Example: surf (magic (5)); lightangle (45, 30)
    """
    obj, args = _take_light(call, args)
    if obj is not None and not args:
        x, y, z = obj["position"]
        return 90 + degrees(atan2(y, x)), degrees(atan2(z, hypot(x, y)))
    if len(args) != 2:
        raise call.make_usage_error()
    angles = [
        call.parse_finite_scalar(call.parse_real_array(angle), "each angle") for angle in args
    ]
    return _aim_light(call, obj, np.array(angles))


@handle_command
def material(call: CommandContext, first: Value, second: Value | None = None) -> BuiltinResult:
    """material shiny, material dull, material metal, material (h, [ambient, diffuse, specular])

    Set how much light the surfaces of an axes, or the objects `h`, reflect. A fourth and a fifth
    number are the specular exponent and colour reflectance.

    Example: surf (magic (5)); light (); material dull
    """
    finish = first if second is None else second
    strengths: Sequence[Value] | None
    if is_numeric_or_logical(finish):
        strengths = call.parse_real_array(finish).ravel().tolist()
        if not 3 <= len(strengths) <= 5:
            raise call.make_error("incorrect number of elements in material vector")
    elif (strengths := _MATERIALS.get(call.parse_keyword(finish))) is None:
        raise call.make_error(f"unknown material type '{call.parse_keyword(finish)}'")
    if call.nout:
        return Cell.of(strengths)
    roots = [call.axes] if second is None else call.resolve_handles(first)
    for obj in (obj for root in roots for obj in root.walk()):
        if obj.object_type in ("surface", "patch"):
            call.apply_properties(obj, list(zip(MATERIAL_PROPERTIES, strengths)))
    return None
