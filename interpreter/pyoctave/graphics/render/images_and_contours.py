"""Images and contours."""

from typing import Any

import numpy as np
from matplotlib.lines import Line2D
from PIL import Image

from pyoctave.graphics import geometry
from pyoctave.graphics.objects import GraphicsObject
from pyoctave.graphics.render import styles, texts
from pyoctave.graphics.render.axes_context import AxesContext
from pyoctave.graphics.render.fonts import MAX_FONT_SIZE
from pyoctave.graphics.render.labels import Label
from pyoctave.values.types import NDArray
lazy from pyoctave.graphics.render import meshes

_MAX_IMAGE_SIZE = 1500  # along a side; a larger image is averaged down
_MAX_LABELS_PER_LINE = 50


def _crop_to_limits(
    context: AxesContext, obj: GraphicsObject, axis: str, count: int
) -> tuple[slice, NDArray]:
    """Return the pixels along `axis` that are within the limits, and the edges of that range."""
    edges = np.linspace(*geometry.get_image_edges(obj, axis), count + 1)
    low, high = context.scales.get_limits(axis) if obj.is_on("clipping") else (-np.inf, np.inf)
    indices = np.flatnonzero(
        (np.maximum(edges[1:], edges[:-1]) > low) & (np.minimum(edges[1:], edges[:-1]) < high)
    )
    start, stop = (int(indices[0]), int(indices[-1]) + 1) if indices.size else (0, 0)
    if context.scales.is_log(axis):
        edges = np.maximum(edges, context.scales.get_limits(axis)[0])
    return slice(start, stop), edges[[start, stop]]


def draw_image(context: AxesContext, obj: GraphicsObject) -> None:
    data = np.atleast_2d(obj["cdata"])
    if not data.size:
        return
    (rows, y), (columns, x) = (
        _crop_to_limits(context, obj, axis, count) for axis, count in zip("yx", data.shape)
    )
    if not data[rows, columns].size:
        return
    pixels, alphas = context.map_pixels(obj, data[rows, columns]), np.asarray(obj["alphadata"])
    if "alphadata" in obj.props and (alphas.size == 1 or alphas.shape == data.shape[:2]):
        alphas = np.broadcast_to(
            context.scale_alphas(obj, alphas.squeeze() if alphas.size == 1 else alphas),
            data.shape[:2],
        )
        visible_alphas = alphas[rows, columns]
        opacities = pixels[..., 3] * visible_alphas
        pixels[..., 3] = opacities + 0.5
    row_factor, column_factor = (-(-size // _MAX_IMAGE_SIZE) for size in pixels.shape[:2])
    pixels = np.asarray(
        Image.fromarray(np.ascontiguousarray(pixels)).reduce((column_factor, row_factor))
    )
    if context.scene:
        meshes.add_image(
            context, context.normalize_points(x[[0, 1, 1, 0]], y[[0, 0, 1, 1]]), pixels
        )
    else:
        extent = *context.to_axis("x", x), *context.to_axis("y", y)
        context.ax.imshow(pixels, extent=extent, origin="lower", aspect="auto")


def _get_labeled_levels(obj: GraphicsObject, levels: NDArray) -> NDArray:
    if not obj.is_on("showtext"):
        return levels[:0]
    if "textlist" in obj.props:
        return levels[np.isin(levels, obj["textlist"])]
    if (step := obj.props.get("textstep", 0)) > 0:
        return levels[np.isclose(levels / step, np.round(levels / step))]
    return levels


def _find_label_points(context: AxesContext, obj: GraphicsObject, line: NDArray) -> NDArray:
    """Return points of the (x, y) `line` that are `labelspacing` points apart."""
    points = context.normalize_points(*line.T)[:, :2]
    distances = np.r_[0, np.cumsum(np.hypot(*(np.diff(points, axis=0) * context.box_size).T))]
    count = int(np.fmin(distances[-1] / obj["labelspacing"] + 0.75, _MAX_LABELS_PER_LINE))
    indices = np.searchsorted(distances, (np.arange(count) + 0.5) / max(count, 1) * distances[-1])
    return line[
        [
            index
            for index in np.unique(indices)
            if index < len(line) and np.abs(points[index] - 0.5).max() <= 0.5
        ]
    ]


def _get_level_height(context: AxesContext, obj: GraphicsObject, level: float) -> float:
    if obj["zlevelmode"] == "auto":
        return level
    low, high = context.scales.get_limits("z")
    return obj.props.get(
        "zlevel", low if obj["zlevelmode"] == "manual" else min(max(0.0, low), high)
    )


def _normalize_contour_line(
    context: AxesContext, obj: GraphicsObject, line: NDArray, level: float
) -> NDArray:
    """Return the (x, y) `line` of a contour `level` in normalized coordinates."""
    return context.normalize_points(
        line[:, 0], line[:, 1], np.full(len(line), _get_level_height(context, obj, level))
    )


def _draw_filled_contours(
    context: AxesContext, obj: GraphicsObject, field: tuple[Any, ...], levels: NDArray
) -> None:
    colors = context.get_colors(obj, levels)
    if not isinstance(obj["facecolor"], str):
        colors[:, :3] = obj["facecolor"]
    top = np.nextafter(max(field[2].max(), levels[-1]), np.inf)
    regions = context.ax.contourf(*field, np.r_[levels, top], colors=colors)
    if context.scene:
        regions.remove()
        units = [context.get_unit(axis) for axis in "xy"]
        for level, color, loops in zip(levels, colors, regions.allsegs):
            lifted = [
                _normalize_contour_line(context, obj, loop * units, level)
                for loop in loops
                if len(loop)
            ]
            if lifted and np.isfinite(np.vstack(lifted)).all():
                meshes.add_region(context, lifted, color)


def _label_contours(
    context: AxesContext, obj: GraphicsObject, contours: Any, lines: dict[float, list[NDArray]]
) -> None:
    levels, size = _get_labeled_levels(obj, contours.levels), min(obj["fontsize"], MAX_FONT_SIZE)
    if context.is_3d or "labelspacing" in obj.props:
        for level in levels:
            label, z = (
                Label(f"{level:.4g}", styles.TextStyle(size)),
                _get_level_height(context, obj, level),
            )
            for line in lines[level]:
                for x, y in _find_label_points(context, obj, line):
                    texts.add_label(context, label, (x, y, z), ha="center", va="center")
    elif levels.size:
        for text in context.ax.clabel(contours, levels, fmt="%.4g", fontsize=size, colors="black"):
            if not context.ax.bbox.contains(*context.ax.transData.transform(text.get_position())):
                text.set_visible(False)


def draw_contour(context: AxesContext, obj: GraphicsObject) -> Line2D | None:
    x, y, z = geometry.get_grid_coordinates(obj)
    levels = np.unique(obj.get_flat_array("levellist"))
    levels = levels[np.isfinite(levels)]
    x, y = context.to_axis("x", x), context.to_axis("y", y)
    is_missing = ~np.isfinite(x + y + z)
    if min(z.shape) < 2 or not levels.size or is_missing.all():
        return None
    field, color = (x, y, np.ma.array(z, mask=is_missing)), obj["linecolor"]
    is_filled = obj.is_on("fill") or obj["facecolor"] != "none"
    if is_filled:
        _draw_filled_contours(context, obj, field, levels)
        color = (0.0, 0.0, 0.0) if color == "auto" else color
    levels = levels[levels > field[2].min()]
    if color == "none" or obj["linestyle"] == "none" or not levels.size:
        return None
    colors = context.get_colors(obj, levels) if isinstance(color, str) else [color] * len(levels)
    width = (
        min(obj["linewidth"], styles.MAX_LINE_WIDTH) if is_filled else styles.get_line_width(obj)
    )
    style = {"linestyle": obj["linestyle"], "linewidth": width}
    contours = context.ax.contour(
        *field, levels, colors=colors, linewidths=width, linestyles=obj["linestyle"]
    )
    lines = {}
    if context.scene or "labelspacing" in obj.props:
        units = [context.get_unit(axis) for axis in "xy"]
        lines = {
            level: [part * units for part in parts if len(part)]
            for level, parts in zip(levels, contours.allsegs)
        }
    _label_contours(context, obj, contours, lines)
    if context.scene:
        contours.remove()
        for (level, parts), level_color in zip(lines.items(), colors):
            points = np.vstack(
                [np.empty((0, 2)), *(np.vstack([part, (np.nan, np.nan)]) for part in parts)]
            )
            context.scene.add_line(
                _normalize_contour_line(context, obj, points, level), style | {"color": level_color}
            )
    return Line2D([], [], color=colors[len(colors) // 2], **style)
