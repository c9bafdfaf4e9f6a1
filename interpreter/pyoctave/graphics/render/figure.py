"""A whole figure as a matplotlib figure, made without pyplot."""

from collections.abc import Callable
from typing import Any

import numpy as np
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from pyoctave.graphics import geometry
from pyoctave.graphics.objects import GraphicsObject
from pyoctave.graphics.properties import OBJECT_TYPES
from pyoctave.graphics.render import (
    axis_decorations,
    images_and_contours,
    layout,
    legends,
    lines,
    polygons,
    styles,
    texts,
)
from pyoctave.graphics.render.axes_context import AxesContext
from pyoctave.graphics.render.camera import TopView
lazy from pyoctave.graphics.render.annotations import draw_annotation
lazy from pyoctave.graphics.render.scene import Scene

_FILLED = ("area", "bar", "histogram", "patch", "rectangle", "surface")
_DRAW_FUNCTIONS: dict[str, Callable[[AxesContext, GraphicsObject], Any]] = {
    **dict.fromkeys(_FILLED, polygons.draw_faces),
    "constantline": lines.draw_constant_line,
    "contour": images_and_contours.draw_contour,
    "errorbar": lines.draw_errorbar,
    "image": images_and_contours.draw_image,
    "line": lines.draw_line,
    "quiver": lines.draw_quiver,
    "scatter": lines.draw_scatter,
    "stair": lines.draw_stair,
    "stem": lines.draw_stem,
}
_MAX_SEPARATE_LINES = 200
_PAGE_INCHES = (1.0, 40.0)


def get_size_in_inches(figure: GraphicsObject) -> tuple[float, float]:
    screen = layout.to_points(OBJECT_TYPES["root"]["screensize"].default[2:], "pixels", (0, 0))
    units = figure["units"] if "position" in figure.props else "pixels"
    points = layout.to_points(figure["position"][2:], units, (screen[0], screen[1]))
    width, height = np.clip(np.nan_to_num(points) / 72, *_PAGE_INCHES).tolist()
    return width, height


def _draw_batch(context: AxesContext, objects: list[GraphicsObject]) -> None:
    """Draw one series, or many lines at once."""
    if context.scene:
        context.scene.is_clipping = context.axes.is_on("clipping") and objects[0].is_on("clipping")
    if len(objects) == 1:
        context.artists[objects[0]] = _DRAW_FUNCTIONS[objects[0].object_type](context, objects[0])
        return
    lines.draw_many_lines(context, objects)
    named = (obj for obj in objects if obj["displayname"])
    context.artists |= {obj: Line2D([], [], **lines.get_curve_style(obj)) for obj in named}


def _batch_lines(objects: list[GraphicsObject]) -> list[list[GraphicsObject]]:
    """Return `objects` in batches of one, except that a large number of lines forms one batch."""
    lines = [obj for obj in objects if obj.object_type == "line"]
    if len(lines) <= _MAX_SEPARATE_LINES:
        return [[obj] for obj in objects]
    return [
        lines if obj is lines[-1] else [obj]
        for obj in objects
        if obj.object_type != "line" or obj is lines[-1]
    ]


def _draw_scene(context: AxesContext, objects: list[GraphicsObject]) -> None:
    """Draw `objects` with one depth buffer."""
    projection: Any = context.camera
    if not context.is_3d:
        limits = (
            context.to_axis(axis, context.scales.get_limits(axis))[::step]
            for axis, step in zip("xy", context.directions)
        )
        projection = TopView(context.ax, np.column_stack(list(limits)), context.box_aspect)
    context.scene = Scene(projection, context.axes.figure.is_on("graphicssmoothing"), context.is_3d)
    context.ax.add_artist(context.scene).set_zorder(1)
    for batch in _batch_lines(objects):
        _draw_batch(context, batch)


def _has_z(obj: GraphicsObject) -> bool:
    coordinates = geometry.get_data_extent(obj)
    return len(coordinates) == 3 and coordinates[2].size > 0


def _draw_2d_series(context: AxesContext, objects: list[GraphicsObject]) -> None:
    """Draw `objects` in order. If a surface varies in z, all that have z are drawn by depth."""
    ax, spatial = context.ax, []
    if any(map(polygons.has_varying_z, objects)):
        spatial = list(filter(_has_z, objects))
        skipped = set(spatial[1:])
        objects = [obj for obj in objects if obj not in skipped]
    fixed_count = len(ax.get_children())  # the spines and so on, which are listed last
    for index, batch in enumerate(_batch_lines(objects), 1):
        start = len(ax.get_children()) - fixed_count
        if spatial and spatial[0] in batch:
            _draw_scene(context, [*spatial, *(obj for obj in batch if obj is not spatial[0])])
        elif polygons.needs_rasterizer(context, batch[0]):
            _draw_scene(context, batch)
        else:
            _draw_batch(context, batch)
        context.scene = None
        for artist in ax.get_children()[start:-fixed_count]:
            artist.set_zorder(1 + index / (index + 1000))
            if not (batch[0].is_on("clipping") and context.axes.is_on("clipping")):
                artist.set_clip_on(False)
        if batch[0].object_type in (
            "image",
            "contour",
            "surface",
        ):  # matplotlib autoscales for these
            axis_decorations.set_limits(context)


def _draw_series(context: AxesContext) -> None:
    objects = [obj for obj in context.axes.iterate_visible() if obj.object_type in _DRAW_FUNCTIONS]
    (_draw_scene if context.is_3d else _draw_2d_series)(context, objects)
    for obj in context.axes.iterate_visible():
        if obj.object_type == "text":
            texts.draw_text(context, obj)


def _draw_figure_title(figure: GraphicsObject, canvas: Figure, page: layout.Size) -> float:
    """Draw the title above all the axes, and return the height that it takes."""
    if not figure.get_decoration_text("title"):
        return 0.0
    title = figure.decorations["title"]
    style = styles.get_text_style(title, styles.TextStyle(13.0, weight="bold"), page[1])
    label, artist = (
        styles.create_label(title, style),
        canvas.suptitle("", y=1 - layout.GAP / page[1]),
    )
    artist.set(**styles.get_text_keywords(title, "center", "top"))
    label.apply_to(artist)
    return min(label.height + layout.GAP, page[1] / 2)


def draw_figure(figure: GraphicsObject, canvas: Figure) -> None:
    """Draw `figure` on the empty `canvas`, at the size of `canvas`."""
    width, height = page = tuple(canvas.get_size_inches() * 72)
    canvas.set_facecolor(figure["color"])
    title_height = _draw_figure_title(figure, canvas, page)
    cells = [layout.get_cell(axes, page, title_height) for axes in figure.get_axes()]
    contexts = [AxesContext(axes, cell[2:]) for axes, cell in zip(figure.get_axes(), cells)]
    for context, box in zip(contexts, layout.arrange_axes(contexts, cells)):
        context.ax = canvas.add_axes(
            (box[0] / width, box[1] / height, box[2] / width, box[3] / height)
        )
        axis_decorations.set_limits(context)
        _draw_series(context)
        axis_decorations.draw_frame(context)
        axis_decorations.set_limits(context)  # again, since setting ticks can extend them
    artists = {obj: artist for context in contexts for obj, artist in context.artists.items()}
    for context in contexts:
        if (colorbar := context.axes.decorations.get("colorbar")) and colorbar.is_on("visible"):
            legends.draw_colorbar(context, colorbar)
        if (legend := context.axes.decorations.get("legend")) and legend.is_on("visible"):
            # The second axes of a `plotyy` lies on top, and would draw over the legend.
            topmost = [
                other for other in contexts if other.axes["position"] == context.axes["position"]
            ][-1]
            legends.draw_legend(
                topmost if topmost.axes["tag"] == "plotyy" else context, legend, artists
            )
    for obj in figure.iterate_visible():
        if obj.object_type == "annotation":
            draw_annotation(canvas, obj)


def render_figure(figure: GraphicsObject, inches: tuple[float, float] | None = None) -> Figure:
    canvas = Figure(inches or get_size_in_inches(figure), dpi=styles.PIXELS_PER_INCH)
    with np.errstate(all="ignore"):
        draw_figure(figure, canvas)
    return canvas
