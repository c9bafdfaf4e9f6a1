"""Octave's line, marker and font properties as matplotlib's keywords."""

from typing import Any

from pyoctave.graphics.objects import GraphicsObject, join_lines
from pyoctave.graphics.render.fonts import MAX_FONT_SIZE, TextStyle
from pyoctave.graphics.render.labels import Label

Keywords = dict[str, Any]

PIXELS_PER_INCH = 96
POINTS_PER_UNIT = {
    "points": 1.0,
    "inches": 72.0,
    "centimeters": 72 / 2.54,
    "pixels": 72 / PIXELS_PER_INCH,
    "characters": 7.0,
}
# In points. Anything larger covers the figure, and overflows Agg's fixed-point coordinates.
MAX_LINE_WIDTH, MAX_MARKER_SIZE = 200.0, 2000.0
_MARKERS = {"none": "None", "square": "s", "diamond": "D", "d": "D", "pentagram": "*", "p": "*"}
_POLYGON_MARKERS = {"*": (8, 2, 0), "hexagram": (6, 1, 0), "h": (6, 1, 0)}


def get_line_width(obj: GraphicsObject) -> float:
    # Octave draws its default of half a point as a whole pixel.
    width = min(obj["linewidth"], MAX_LINE_WIDTH)
    return max(width, 0.9) if width >= 0.5 else max(width, 0.01)


def get_marker(obj: GraphicsObject) -> Any:
    name = obj["marker"]
    return _POLYGON_MARKERS.get(name) or _MARKERS.get(name, name)


def resolve_constant(value: Any, default: Any) -> Any:
    """Return a color or an alpha, or `default` for a mode such as "auto" or "flat"."""
    return default if isinstance(value, str) and value != "none" else value


def get_stroke_style(obj: GraphicsObject, color_property: str = "color") -> Keywords:
    color = resolve_constant(obj[color_property], "black")
    return {"color": color, "linestyle": obj["linestyle"], "linewidth": get_line_width(obj)}


def get_marker_style(obj: GraphicsObject, color: Any) -> Keywords:
    edge = resolve_constant(obj["markeredgecolor"], color)
    is_dot = obj["marker"] == "."
    return {
        "marker": get_marker(obj),
        "markersize": min(obj["markersize"], MAX_MARKER_SIZE) * (0.7 if is_dot else 1),
        "markeredgecolor": edge,
        "markeredgewidth": min(get_line_width(obj), 0.9 if is_dot else 3),
        "markerfacecolor": edge if is_dot else resolve_constant(obj["markerfacecolor"], color),
    }


def get_weight(font_weight: str) -> str:
    return "bold" if font_weight in ("bold", "demi") else "normal"


def get_text_style(
    obj: GraphicsObject, default: TextStyle, parent_height: float, color_property: str = "color"
) -> TextStyle:
    """Return `default` with the font properties that are set on `obj`."""
    props, size = obj.props, default.size
    if "fontsize" in props:
        size = props["fontsize"] * POINTS_PER_UNIT.get(
            props.get("fontunits", "points"), parent_height
        )
    return TextStyle(
        min(max(size, 1.0), MAX_FONT_SIZE),
        props.get(color_property, default.color),
        props.get("fontname", default.font_name),
        get_weight(props.get("fontweight", default.weight)),
        props.get("fontangle", default.slant),
    )


def create_label(obj: GraphicsObject, style: TextStyle, text_property: str = "string") -> Label:
    return Label(join_lines(obj[text_property]), style, obj["interpreter"])


def get_box_style(obj: GraphicsObject) -> Keywords | None:
    if obj["backgroundcolor"] == obj["edgecolor"] == "none":
        return None
    return {
        "facecolor": obj["backgroundcolor"],
        "edgecolor": obj["edgecolor"],
        "pad": min(obj["margin"], MAX_MARKER_SIZE),
        "linewidth": get_line_width(obj),
        "linestyle": obj["linestyle"],
    }


def get_text_keywords(
    obj: GraphicsObject, horizontal: str = "left", vertical: str = "middle", rotation: float = 0.0
) -> Keywords:
    """Return the alignment, rotation and box of a text object. The parameters are its defaults."""
    props = obj.props
    vertical = props.get("verticalalignment", vertical)
    angle = props.get("rotation", rotation) % 360
    return {
        "horizontalalignment": props.get("horizontalalignment", horizontal),
        "verticalalignment": {"middle": "center", "cap": "top"}.get(vertical, vertical),
        "rotation": angle if angle == angle else 0.0,
        "rotation_mode": "anchor",
        "bbox": get_box_style(obj),
    }


def get_grid_style(axes: GraphicsObject, prefix: str = "") -> Keywords:
    """Return the style of the major grid or, with the prefix "minor", the minor grid."""
    color, line_style = axes[f"{prefix}gridcolor"], axes[f"{prefix}gridlinestyle"]
    alpha = 0 if color == "none" else resolve_constant(axes[f"{prefix}gridalpha"], 1)
    if alpha and axes["layer"] == "bottom" and axes["color"] != "none":
        # EPS has no transparency, so the color is blended with the background here.
        color = tuple(alpha * part + (1 - alpha) * back for part, back in zip(color, axes["color"]))
        alpha = 1
    return {
        "color": color,
        "alpha": alpha,
        "linestyle": line_style,
        "linewidth": get_frame_width(axes),
    }


def get_frame_width(obj: GraphicsObject) -> float:
    """Return the width of the box and ticks of an axes, a legend or a colorbar."""
    return min(obj["linewidth"] + 0.1, MAX_LINE_WIDTH)


def get_tick_length(obj: GraphicsObject, is_3d: bool, size: float) -> float:
    """Return the tick length in points, for an axes whose longest side is `size` points."""
    fraction = obj["ticklength"][is_3d]
    return min(fraction, 1) * size if fraction > 0 else 0.0
