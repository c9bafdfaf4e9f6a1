"""Series made of filled polygons: bars, areas, patches and surfaces."""

from typing import Any

import numpy as np
from matplotlib.collections import PolyCollection
from matplotlib.colors import to_rgba
from matplotlib.patches import Patch

from pyoctave.graphics import geometry
from pyoctave.graphics.objects import GraphicsObject
from pyoctave.graphics.render import lines, styles
from pyoctave.graphics.render.axes_context import AxesContext
from pyoctave.values.types import NDArray
lazy from pyoctave.graphics.render import meshes

# The default edges of more bars than this are thinner in proportion, or they would cover the faces.
_FULL_WIDTH_BAR_COUNT = 100
# Agg computes dashes before it clips a filled path, so dashed outlines are kept near the axes.
_MAX_DASHED_OVERSHOOT = 100


def has_varying_z(obj: GraphicsObject) -> bool:
    """Return whether a patch or surface varies in z, so that its faces can hide one another."""
    if (
        obj.object_type not in ("patch", "surface")
        or not (z := geometry.get_data_extent(obj)[2]).size
    ):
        return False
    return bool(np.fmin.reduce(z, None) < np.fmax.reduce(z, None))


def needs_rasterizer(context: AxesContext, obj: GraphicsObject) -> bool:
    """Return True if `obj` is a planar patch or surface that matplotlib cannot draw in 2-D."""
    if obj.object_type not in ("patch", "surface"):
        return False
    x, y = geometry.get_data_extent(obj)[:2]
    modes = obj["edgecolor"], obj["facealpha"], obj["edgealpha"]
    if context.lights or any(isinstance(mode, str) and mode != "none" for mode in modes):
        return True
    if not np.isfinite(context.to_axis("x", x) + context.to_axis("y", y)).all():
        return True
    if obj.object_type == "patch":
        return obj["facecolor"] == "interp" and geometry.get_color_data(obj).size > 1
    has_custom_edges = not obj.props.keys().isdisjoint(("meshstyle", "linestyle", "edgealpha"))
    return obj["facecolor"] != "flat" or has_custom_edges or min(x.shape) < 2


def _get_part_colors(obj: GraphicsObject, part: str, data_colors: NDArray) -> NDArray:
    color = obj[f"{part}color"]
    if color == "none" or (part == "edge" and obj["linestyle"] == "none"):
        return np.zeros(data_colors.shape)
    colors = (
        data_colors
        if isinstance(color, str)
        else np.broadcast_to(to_rgba(color), data_colors.shape)
    )
    return colors * [1, 1, 1, styles.resolve_constant(obj[f"{part}alpha"], 1)]


def _create_legend_handle(obj: GraphicsObject, data_colors: NDArray) -> Patch | None:
    if not len(data_colors):
        return None
    face, edge = (
        _get_part_colors(obj, part, data_colors[len(data_colors) // 2]) for part in ("face", "edge")
    )
    return Patch(facecolor=tuple(face), edgecolor=tuple(edge), linestyle=obj["linestyle"])


def _get_vertex_colors(context: AxesContext, obj: GraphicsObject) -> NDArray:
    """Return RGBA for each point of `geometry.get_data_extent(obj)`, in row-major order."""
    if obj.object_type == "surface":
        data = meshes.get_surface_colors(obj)
        return context.get_colors(obj, data, data.ndim == 3).reshape(-1, 4)
    scaled = meshes.get_corner_colors(context, obj, geometry.get_data_extent(obj)[0].shape)
    return context.map_colors(scaled.swapaxes(0, 1)).reshape(-1, 4)


def draw_vertex_markers(context: AxesContext, obj: GraphicsObject) -> None:
    if obj.has("marker") and obj["marker"] != "none" and geometry.get_data_extent(obj)[0].size:
        edges, faces = lines.get_marker_colors(obj, _get_vertex_colors(context, obj))
        if obj["markeredgecolor"] == "auto" and not isinstance(obj["edgecolor"], str):
            edges = np.array([to_rgba(obj["edgecolor"])])
        style, points = (
            styles.get_marker_style(obj, "black"),
            tuple(map(np.ravel, geometry.get_data_extent(obj))),
        )
        lines.draw_markers(
            context,
            points,
            style["marker"],
            np.array([style["markersize"] ** 2]),
            edges,
            faces,
            style["markeredgewidth"],
        )


def get_legend_handle(context: AxesContext, obj: GraphicsObject) -> Patch | None:
    if obj.object_type == "surface":
        return _create_legend_handle(obj, context.map_colors(np.array([[0.5]])))
    shape = geometry.get_data_extent(obj)[0].shape
    return (
        _create_legend_handle(
            obj, context.map_colors(meshes.get_corner_colors(context, obj, shape)[:, 0])
        )
        if all(shape)
        else None
    )


def _draw_histogram_outline(context: AxesContext, obj: GraphicsObject) -> Any:
    outline = tuple(part.ravel("F") for part in geometry.compute_bar_corners(obj))
    is_kept = np.arange(outline[0].size) % 4 % 3 > 0
    is_kept[:1] = is_kept[-1:] = True
    style = styles.get_stroke_style(obj, "edgecolor" if "edgecolor" in obj.props else "facecolor")
    return lines.draw_polyline(context, tuple(part[is_kept] for part in outline), **style)


def _get_polygons(context: AxesContext, obj: GraphicsObject) -> NDArray:
    """Return the polygons of `obj` in a 2-D axes, as (polygon, corner, coordinate)."""
    coordinates = []
    for axis, data in zip("xy", geometry.get_data_extent(obj)):
        low, high = context.scales.get_limits(axis)
        if context.scales.is_log(axis):  # the base of a bar or an area is usually 0
            data = data if obj.object_type == "patch" else np.maximum(data, low)
        elif obj["linestyle"] not in ("-", "none"):
            overshoot = (high - low) * _MAX_DASHED_OVERSHOOT
            data = np.where(
                np.isfinite(data), np.clip(data, low - overshoot, high + overshoot), np.nan
            )
        coordinates.append(context.to_axis(axis, data).T)
    return np.stack(coordinates, axis=-1)


def _draw_polygons(context: AxesContext, obj: GraphicsObject) -> None:
    polygons = _get_polygons(context, obj)
    if not polygons.size:
        return
    is_finite = np.isfinite(polygons).all(axis=(1, 2))
    colors = context.map_colors(
        meshes.get_corner_colors(context, obj, polygons.shape[1::-1])[is_finite, 0]
    )
    faces, edges = (_get_part_colors(obj, part, colors) for part in ("face", "edge"))
    width = min(obj["linewidth"], styles.MAX_LINE_WIDTH)
    if obj.object_type != "patch" and "linewidth" not in obj.props:
        width *= min(1, _FULL_WIDTH_BAR_COUNT / len(polygons))
    if not edges[:, 3].any():
        # Hairlines in the face color close the seams that antialiasing leaves.
        edges, width = faces * (faces[:, 3:] == 1), min(width, 0.5)
    line_style = obj["linestyle"].replace("none", "-")
    collection = PolyCollection(
        polygons[is_finite],
        facecolors=faces,
        edgecolors=edges,
        linewidths=width,
        linestyles=line_style,
    )
    context.ax.add_collection(collection, autolim=False)


def _draw_color_grid(context: AxesContext, obj: GraphicsObject) -> None:
    """Draw a planar surface with one color per cell, as `pcolor` creates."""
    x, y, z = geometry.get_grid_coordinates(obj)
    is_finite = np.isfinite(z)
    colors = _get_vertex_colors(context, obj).reshape(*z.shape, 4)[:-1, :-1]
    colors[..., 3] *= obj["facealpha"] * (
        is_finite[:-1, :-1] & is_finite[1:, :-1] & is_finite[:-1, 1:] & is_finite[1:, 1:]
    )
    style: styles.Keywords = {"rasterized": True}
    if obj["edgecolor"] != "none" and z.size < 100_000:
        width = obj.props.get("linewidth", min(0.5, 15 / max(z.shape)))
        style = {"edgecolors": [obj["edgecolor"]], "linewidth": min(width, styles.MAX_LINE_WIDTH)}
    context.ax.pcolormesh(
        context.to_axis("x", x), context.to_axis("y", y), colors, shading="flat", **style
    )


def draw_faces(context: AxesContext, obj: GraphicsObject) -> Any:
    if obj.object_type == "histogram" and obj["displaystyle"] == "stairs":
        return _draw_histogram_outline(context, obj)
    if context.scene:
        meshes.add_mesh(context, obj)
    elif obj.object_type == "surface":
        _draw_color_grid(context, obj)
    else:
        _draw_polygons(context, obj)
    if obj.has("showbaseline"):
        lines.draw_baseline(context, obj, "x" if obj.props.get("horizontal") == "on" else "y")
    draw_vertex_markers(context, obj)
    return get_legend_handle(context, obj) if obj["displayname"] else None
