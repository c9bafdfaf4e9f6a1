"""Conversion of positions and sizes when a property such as `units` changes."""

from collections.abc import Callable, Sequence
from typing import Any

lazy import numpy as np

from pyoctave.graphics.objects import GraphicsObject, join_lines
from pyoctave.graphics.properties import OBJECT_TYPES
from pyoctave.values.types import NDArray

type GetLimits = Callable[[str], tuple[float, float]]  # of the axis "x" or "y"

_GLYPH_SIZE = (0.55, 1.2)  # the mean width and the line height, in font sizes
_PIXELS_PER_UNIT = {"pixels": 1.0, "points": 96 / 72, "inches": 96.0, "centimeters": 96 / 2.54}
_CHARACTER_PIXELS = (8.0, 16.0)
# For each property that names a unit, the properties that are measured in it.
MEASURED_PROPERTIES = {
    "units": ("position", "outerposition", "screensize", "monitorpositions"),
    "paperunits": ("paperposition", "papersize"),
}
# The positions of the automatic labels of an axes, as fractions of its box.
_LABEL_POSITIONS = {
    "title": (0.5, 1.02, 0.0),
    "xlabel": (0.5, -0.07, 0.0),
    "ylabel": (-0.07, 0.5, 0.0),
}
UNIT_PROPERTIES = {name: unit for unit, names in MEASURED_PROPERTIES.items() for name in names}


def _get_container_pixels(obj: GraphicsObject, unit_name: str) -> NDArray:
    """Return the width and height of what the normalized position of `obj` is a fraction of."""
    if unit_name == "paperunits":
        return np.array(OBJECT_TYPES["figure"]["papersize"].default) * _PIXELS_PER_UNIT["inches"]
    if obj.object_type in ("root", "figure"):
        return np.array(OBJECT_TYPES["root"]["screensize"].default[2:])
    container = (obj.object_type == "text" and obj.find_ancestor("axes")) or obj.figure
    return np.array(get_in_units(container, "position", "pixels")[2:])


def _get_transform(obj: GraphicsObject, unit_name: str, unit: str) -> tuple[Any, Any]:
    """Return the pixels per `unit` and the coordinates of the origin, along x and y."""
    if unit == "normalized":
        return _get_container_pixels(obj, unit_name), 0.0
    scale = np.array(_PIXELS_PER_UNIT.get(unit, _CHARACTER_PIXELS))
    return scale, float(unit == "pixels" and obj.object_type != "text")


def _convert_data_point(
    obj: GraphicsObject, point: Sequence[float], get_limits: GetLimits, to_data: bool
) -> tuple[float, ...]:
    """Convert x and y from data units to fractions of the axes, or with `to_data` the reverse."""
    axes, converted = obj.find_ancestor("axes"), list(point)
    for index, axis in enumerate("xy" if axes else ""):
        is_log = axes and axes[f"{axis}scale"] == "log"
        ends = get_limits(axis)[:: -1 if axes and axes[f"{axis}dir"] == "reverse" else 1]
        start, end = np.log10(ends) if is_log else ends
        if to_data:
            value = start + point[index] * (end - start)
            converted[index] = float(10**value if is_log else value)
        else:
            value = np.log10(point[index]) if is_log else point[index]
            converted[index] = float((value - start) / (end - start))
    return tuple(converted)


def convert_value(
    obj: GraphicsObject,
    value: Sequence[float],
    old_unit: str,
    unit: str,
    get_limits: GetLimits | None = None,
    unit_name: str = "units",
) -> tuple[float, ...]:
    """Convert a point or a rectangle. Data units need `get_limits`, and a point."""
    if old_unit == unit:
        return tuple(value)
    if get_limits and old_unit == "data":
        fractions = _convert_data_point(obj, value, get_limits, to_data=False)
        return convert_value(obj, fractions, "normalized", unit)
    if get_limits and unit == "data":
        fractions = convert_value(obj, value, old_unit, "normalized")
        return _convert_data_point(obj, fractions, get_limits, to_data=True)
    old_scale, old_origin = _get_transform(obj, unit_name, old_unit)
    scale, origin = _get_transform(obj, unit_name, unit)
    values = np.array(value)
    values[:2] = (values[:2] - old_origin) * old_scale / scale + origin
    if len(values) == 4:
        values[2:] *= old_scale / scale
    return tuple(values.tolist())


def get_in_units(
    obj: GraphicsObject, name: str, unit: str, get_limits: GetLimits | None = None
) -> tuple[float, ...]:
    """Return the property `name` in `unit`. A default value is in the default unit."""
    unit_name, value = UNIT_PROPERTIES[name], obj[name]
    old_unit = obj[unit_name] if name in obj.props else obj.table[unit_name].default
    if obj.object_type == "text" and name not in obj.props:
        for role, fractions in _LABEL_POSITIONS.items():
            if obj.parent.decorations.get(role) is obj:
                value, old_unit = fractions, "normalized"
    return convert_value(obj, value, old_unit, unit, get_limits, unit_name)


def get_text_extent(text: GraphicsObject, get_limits: GetLimits) -> tuple[float, ...]:
    """Estimate the rectangle around `text` from its font size, without loading a font."""
    lines = join_lines(text["string"]).split("\n")
    size = np.multiply(_GLYPH_SIZE, (max(map(len, lines)), len(lines))) * text["fontsize"]
    anchor = (
        {"left": 0, "center": 0.5, "right": 1}[text["horizontalalignment"]],
        {"top": 1, "cap": 1, "middle": 0.5}.get(text["verticalalignment"], 0),
    )
    corner = get_in_units(text, "position", "points", get_limits)[:2] - size * anchor
    first, second = (
        convert_value(text, point.tolist(), "points", text["units"], get_limits)
        for point in (corner, corner + size)
    )
    return *first, second[0] - first[0], second[1] - first[1]
