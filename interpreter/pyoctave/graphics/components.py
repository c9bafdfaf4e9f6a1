"""The lines and patches that Octave lists as the children of a series such as a bar or a stem.

Here a series is one object. A component is a handle, made on demand, whose style properties are
those of the series and whose data is computed from it. The renderer and the grader ignore it.
"""

lazy import numpy as np

from pyoctave.graphics import geometry
from pyoctave.graphics.objects import GraphicsObject
from pyoctave.values.types import NDArray
lazy from pyoctave.graphics.contours import build_contour_matrix

# The role of each component, in Octave's order of children.
ROLES = {
    "area": ("faces",),
    "bar": ("faces",),
    "contour": ("faces",),
    "errorbar": ("curve", "strokes"),
    "quiver": ("markers", "heads", "strokes"),
    "rectangle": ("faces",),
    "stair": ("curve",),
    "stem": ("markers", "strokes"),
}
DATA_NAMES = ("xdata", "ydata", "zdata")
_OWN_NAMES = ("type", "parent", "children", "tag", "userdata", "handlevisibility", "deletefcn")


def get_series_property(component: GraphicsObject, name: str) -> str | None:
    """Return the property of the series that `name` of `component` aliases, or None."""
    series, role = component.parent, component.role
    if name in _OWN_NAMES or name in DATA_NAMES:
        return None
    if role in ("strokes", "heads") and name.startswith("marker"):
        return None
    if name == "visible" and len(series.components) > 1:
        return "showarrowhead" if role == "heads" else None
    if role == "markers" and name == "linestyle":
        return None
    if series.object_type == "contour" and name == "edgecolor":
        return "linecolor"
    name = "cdata" if name == "facevertexcdata" else name
    return name if series.has(name) else None


def _get_coordinates(component: GraphicsObject) -> tuple[NDArray, ...]:
    series = component.parent
    match series.object_type, component.role:
        case "contour", _:
            lines, index = build_contour_matrix(series).copy(), 0
            while index < lines.shape[1]:
                header, index = index, index + int(lines[1, index]) + 1
                lines[:, header] = np.nan
            return tuple(np.roll(lines, -1, axis=1)[:, :, None])
        case _, "faces":
            return geometry.get_data_extent(series)
        case "stair", _:
            return geometry.compute_stair_vertices(*geometry.get_points(series)[:2])
        case "quiver", "strokes" | "heads":
            tails, lengths = geometry.compute_arrows(series)
            strokes = tuple(map(geometry.join_segments, tails, tails + lengths))
            return strokes[: 3 if np.size(series["wdata"]) else 2]
        case "stem", "strokes":
            *base, top = (
                coordinate for coordinate in geometry.get_points(series) if coordinate.size
            )
            return *map(geometry.join_segments, base, base), geometry.join_segments(
                series["basevalue"], top
            )
        case "errorbar", "strokes":
            x, y, _ = geometry.get_points(series)
            x_ends, y_ends = (geometry.compute_error_bounds(series, axis) for axis in "xy")
            return geometry.join_segments(*(x_ends or (x, x))), geometry.join_segments(
                *(y_ends or (y, y))
            )
    return geometry.get_points(series)


def get_data(component: GraphicsObject, name: str) -> NDArray:
    """Return the "xdata", "ydata" or "zdata" of `component`."""
    data = (*_get_coordinates(component), np.empty(0))[DATA_NAMES.index(name)]
    return np.atleast_2d(data) if data.size else np.empty((0, 0))
