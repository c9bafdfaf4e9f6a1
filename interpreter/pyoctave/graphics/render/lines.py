"""Series made of lines and markers. Each `draw_` function returns the series' legend handle."""

from collections import defaultdict
from typing import Any

import numpy as np
from matplotlib.collections import LineCollection, PathCollection
from matplotlib.colors import to_rgba, to_rgba_array
from matplotlib.lines import Line2D
from matplotlib.markers import MarkerStyle
from matplotlib.transforms import IdentityTransform
from PIL import Image, ImageDraw

from pyoctave.graphics import geometry
from pyoctave.graphics.objects import GraphicsObject
from pyoctave.graphics.render import styles
from pyoctave.graphics.render.axes_context import AxesContext
from pyoctave.graphics.render.labels import CulledText
from pyoctave.values.types import NDArray

# A line with more points than this is reduced to what is visible of it.
_DENSE_POINT_COUNT = 50_000
_ENVELOPE_COLUMNS = 3000
# A line longer than this, in widths of the axes, is drawn as an image of this size.
_MAX_VECTOR_LENGTH, _LINE_IMAGE_SIZE = 20_000, 600
_LABEL_FRACTIONS = {
    "left": 0.01,
    "bottom": 0.01,
    "center": 0.5,
    "middle": 0.5,
    "right": 0.99,
    "top": 0.99,
}


def _compute_envelope(context: AxesContext, x: NDArray, y: NDArray) -> tuple[NDArray, NDArray]:
    """Return the first, lowest, highest and last value of `y` in each narrow range of `x`."""
    if context.scales.is_log("x") or not (np.diff(x) >= 0).all() or np.isnan(y).any():
        return x, y
    left, right = context.to_axis("x", context.scales.get_limits("x"))
    cuts = np.searchsorted(x, np.linspace(left, right, _ENVELOPE_COLUMNS))
    inner_cuts = cuts[cuts < len(x)]
    first = np.unique(np.r_[0, inner_cuts])
    last = np.r_[first[1:], len(x)] - 1
    heights = y[first], np.minimum.reduceat(y, first), np.maximum.reduceat(y, first), y[last]
    return x[np.column_stack([first, first, last, last])].ravel(), np.column_stack(heights).ravel()


def _draw_as_image(context: AxesContext, x: NDArray, y: NDArray, style: styles.Keywords) -> bool:
    """Draw a line as pixels if it crosses the axes so often that Agg would take minutes."""
    if (
        len(x) <= _DENSE_POINT_COUNT
        or style["linestyle"] != "-"
        or any(map(context.scales.is_log, "xy"))
    ):
        return False
    (left, right), (bottom, top) = (
        context.to_axis(axis, context.scales.get_limits(axis)) for axis in "xy"
    )
    fractions = np.column_stack([(x - left) / (right - left), (y - bottom) / (top - bottom)])
    if not (
        np.abs(np.diff(fractions, axis=0)).sum() > _MAX_VECTOR_LENGTH
        and np.abs(fractions).max() < 2
    ):
        return False
    image = Image.new("RGBA", (_LINE_IMAGE_SIZE,) * 2)
    color = tuple(round(255 * part) for part in to_rgba(style["color"]))
    ImageDraw.Draw(image).line((fractions * (_LINE_IMAGE_SIZE - 1)).ravel().tolist(), color)
    context.ax.imshow(image, extent=(left, right, bottom, top), origin="lower", aspect="auto")
    return True


def draw_polyline(context: AxesContext, points: geometry.Points, **style: Any) -> Line2D:
    if context.scene:
        context.scene.add_line(context.normalize_points(*points), style)
        return Line2D([], [], **style)
    x, y = map(context.to_axis, "xy", points)
    has_markers = style.get("marker", "None") != "None"
    if len(x) > _DENSE_POINT_COUNT and not has_markers:
        x, y = _compute_envelope(context, x, y)
        if _draw_as_image(context, x, y, style):
            return Line2D([], [], **style)
    return context.ax.add_line(
        Line2D(x, y, clip_on=context.clips_markers or not has_markers, **style)
    )


def get_curve_style(obj: GraphicsObject) -> styles.Keywords:
    style = styles.get_stroke_style(obj)
    if join := obj.props.get("linejoin"):
        style |= dict.fromkeys(
            ("solid_joinstyle", "dash_joinstyle"), join.replace("chamfer", "bevel")
        )
    return style | styles.get_marker_style(obj, style["color"])


def draw_line(context: AxesContext, obj: GraphicsObject) -> Line2D:
    return draw_polyline(context, geometry.get_points(obj), **get_curve_style(obj))


def draw_stair(context: AxesContext, obj: GraphicsObject) -> Line2D:
    points, style = geometry.get_points(obj), get_curve_style(obj)
    draw_polyline(
        context, geometry.compute_stair_vertices(*points[:2]), **style | {"marker": "None"}
    )
    if obj["marker"] != "none":
        draw_polyline(context, points, **style | {"linestyle": "none"})
    return Line2D([], [], **style)


def _draw_line_group(
    context: AxesContext, members: list[tuple[geometry.Points, styles.Keywords]]
) -> None:
    """Draw `members`, whose styles differ only in color."""
    style, counts = members[0][1], [len(points[0]) + 1 for points, _ in members]
    rows, start = np.full((sum(counts), 3), np.nan), 0
    for ((x, y, z), _), count in zip(members, counts):
        rows[start : start + count - 1] = np.column_stack(
            [x, y, z if z.size else np.full(len(x), context.get_default_z())]
        )
        start += count

    def get_colors(name: str) -> NDArray:
        return to_rgba_array([member_style[name] for _, member_style in members])

    if style["linestyle"] != "none" and context.scene:
        colors = np.repeat(get_colors("color"), counts, axis=0)
        context.scene.add_line(
            context.normalize_points(*rows.T), style | {"marker": "None"}, colors
        )
    elif style["linestyle"] != "none":
        points = np.column_stack(list(map(context.to_axis, "xy", rows.T)))
        polylines = np.split(points, np.cumsum(counts)[:-1])
        collection = LineCollection(
            [part[:-1] for part in polylines],
            colors=get_colors("color"),
            linewidths=style["linewidth"],
            linestyles=style["linestyle"],
            capstyle="round",
        )
        context.ax.add_collection(collection, autolim=False)
    if style["marker"] != "None":
        edges, faces = (
            np.repeat(get_colors(f"marker{part}color"), counts, axis=0) for part in ("edge", "face")
        )
        draw_markers(
            context,
            tuple(rows.T),
            style["marker"],
            np.array([style["markersize"] ** 2]),
            edges,
            faces,
            style["markeredgewidth"],
        )


def draw_many_lines(context: AxesContext, objects: list[GraphicsObject]) -> None:
    """Draw `objects` as a few collections, since each `Line2D` costs about a millisecond."""
    groups = defaultdict(list)
    for obj in objects:
        style = get_curve_style(obj)
        key = tuple(style[name] for name in ("linestyle", "linewidth", "marker", "markersize"))
        groups[key].append((geometry.get_points(obj), style))
    for members in groups.values():
        _draw_line_group(context, members)


def draw_markers(
    context: AxesContext,
    points: geometry.Points,
    marker: Any,
    areas: NDArray,
    edges: NDArray,
    faces: NDArray,
    width: float,
) -> None:
    """`areas` and the RGBA `edges` and `faces` have one row, or a row for each point."""
    count = len(points[0])
    if not count or not len(areas):
        return
    areas = np.minimum(np.nan_to_num(np.abs(areas)), styles.MAX_MARKER_SIZE**2)
    areas, edges, faces = (
        part if len(part) == count else part[:1] for part in (areas, edges, faces)
    )
    shape = MarkerStyle(marker)
    paths = [shape.get_path().transformed(shape.get_transform())]
    collection = PathCollection(
        paths,
        areas,
        facecolors=faces,
        edgecolors=edges,
        linewidths=width,
        transform=IdentityTransform(),
    )
    if context.scene:
        context.scene.add_scatter(context.normalize_points(*points), collection)
    else:
        collection.set_offsets(np.column_stack(list(map(context.to_axis, "xy", points))))
        collection.set(offset_transform=context.ax.transData, clip_on=context.clips_markers)
        context.ax.add_collection(collection, autolim=False)


def get_marker_colors(obj: GraphicsObject, data_colors: NDArray) -> tuple[NDArray, NDArray]:
    """Return the RGBA edges and faces of markers, where "flat" and "auto" select `data_colors`."""
    colors = []
    for part in ("edge", "edge" if obj["marker"] == "." else "face"):
        color = styles.resolve_constant(obj[f"marker{part}color"], None)
        alpha = styles.resolve_constant(obj.props.get(f"marker{part}alpha", 1), 1)
        colors.append(
            (data_colors if color is None else np.array([to_rgba(color)])) * [1, 1, 1, alpha]
        )
    return colors[0], colors[1]


def draw_scatter(context: AxesContext, obj: GraphicsObject) -> Line2D:
    data = geometry.get_color_data(obj)
    colors = context.get_colors(
        obj, data if data.size else np.zeros(1), data.ndim == 3 and data.size > 0
    )
    edges, faces = get_marker_colors(obj, colors.reshape(-1, 4))
    marker, width = styles.get_marker(obj), styles.get_line_width(obj)
    draw_markers(
        context,
        geometry.get_points(obj),
        marker,
        obj.get_flat_array("sizedata"),
        edges,
        faces,
        width,
    )
    return Line2D([], [], linestyle="none", marker=marker, mec=edges[0], mfc=faces[0], mew=width)


def draw_baseline(context: AxesContext, obj: GraphicsObject, axis: str = "y") -> None:
    value = float(context.to_axis(axis, obj["basevalue"]))
    if obj.is_on("showbaseline") and not context.scene and value == value:
        (context.ax.axhline if axis == "y" else context.ax.axvline)(
            value, color="black", linewidth=0.6
        )


def draw_stem(context: AxesContext, obj: GraphicsObject) -> Line2D:
    x, y, z = geometry.get_points(obj)
    *position, tips = (x, y, z) if z.size else (x, y)
    axis, base, style = "xyz"[len(position)], obj["basevalue"], get_curve_style(obj)
    if context.scales.is_log(axis):
        base = max(base, context.scales.get_limits(axis)[0])
    if not z.size:
        draw_baseline(context, obj)
    stems = *map(geometry.join_segments, position, position), geometry.join_segments(base, tips)
    draw_polyline(context, stems, **styles.get_stroke_style(obj))
    draw_polyline(context, (x, y, z), **style | {"linestyle": "none"})
    return Line2D([], [], **style)


def draw_errorbar(context: AxesContext, obj: GraphicsObject) -> Line2D:
    x, y, _ = geometry.get_points(obj)
    style = styles.get_stroke_style(obj) | {
        "linestyle": "-",
        "markeredgewidth": styles.get_line_width(obj),
    }
    x_ends, y_ends = (
        tuple(
            np.maximum(end, context.scales.get_limits(axis)[0])
            if context.scales.is_log(axis)
            else end
            for end in geometry.compute_error_bounds(obj, axis)
        )
        for axis in "xy"
    )
    if obj["format"].startswith("box"):
        (left, right), (bottom, top) = x_ends or (x, x), y_ends or (y, y)
        outline = (
            geometry.join_segments(left, right, right, left, left),
            geometry.join_segments(bottom, bottom, top, top, bottom),
        )
        draw_polyline(context, outline, **style)
    else:
        if y_ends:
            draw_polyline(
                context,
                (geometry.join_segments(x, x), geometry.join_segments(*y_ends)),
                marker="_",
                **style,
            )
        if x_ends:
            draw_polyline(
                context,
                (geometry.join_segments(*x_ends), geometry.join_segments(y, y)),
                marker="|",
                **style,
            )
    return draw_line(context, obj)


def draw_quiver(context: AxesContext, obj: GraphicsObject) -> Line2D:
    tails, vectors = geometry.compute_arrows(obj)
    tips = tails + vectors
    outline = [tails, tips]
    if obj.is_on("showarrowhead"):
        # The barbs are perpendicular to the shaft on the display, whatever the scales.
        spans = np.array([[np.ptp(context.scales.get_limits(axis))] for axis in "xyz"])
        spans[:2, 0] /= (
            (1, 1) if context.is_3d else np.array(context.box_size) / max(context.box_size)
        )
        scaled = vectors / spans
        length, planar = np.linalg.norm(scaled, axis=0), np.hypot(*scaled[:2])
        sideways = np.where(
            planar > 0, [-scaled[1], scaled[0], 0 * planar] / planar, [[1], [0], [0]]
        )
        head = np.minimum(1.5 * obj["maxheadsize"], 0.2 * obj["maxheadsize"] / length)
        back, barb = tips - vectors * head, 0.35 * sideways * length * head * spans
        outline += [back + barb, tips, back - barb]
    if obj["marker"] != "none":
        draw_polyline(context, tuple(tails), **get_curve_style(obj) | {"linestyle": "none"})
    points = tuple(geometry.join_segments(*(stop[axis] for stop in outline)) for axis in range(3))
    return draw_polyline(context, points, **styles.get_stroke_style(obj))


def _draw_constant_line_label(context: AxesContext, obj: GraphicsObject, value: float) -> None:
    ax, side, level = context.ax, obj["labelhorizontalalignment"], obj["labelverticalalignment"]
    style = styles.get_text_style(
        obj, styles.TextStyle(context.font_size, obj["color"]), context.box_size[1]
    )
    if obj["interceptaxis"] == "x":
        alignment = {
            "ha": {"right": "left", "left": "right"}.get(side, side),
            "va": level.replace("middle", "center"),
        }
        text = CulledText(
            value,
            _LABEL_FRACTIONS[level],
            transform=ax.get_xaxis_transform(),
            rotation=90,
            **alignment,
        )
    else:
        alignment = {"ha": side, "va": {"top": "bottom", "bottom": "top"}.get(level, "center")}
        text = CulledText(
            _LABEL_FRACTIONS[side], value, transform=ax.get_yaxis_transform(), **alignment
        )
    ax.add_artist(styles.create_label(obj, style, "label").apply_to(text))


def draw_constant_line(context: AxesContext, obj: GraphicsObject) -> Line2D:
    style = styles.get_stroke_style(obj) | {"alpha": styles.resolve_constant(obj["alpha"], 1)}
    is_vertical = obj["interceptaxis"] == "x"
    if context.is_3d:
        ends = (
            np.full(2, obj["value"]),
            np.array(context.scales.get_limits("y" if is_vertical else "x")),
        )
        return draw_polyline(context, ends if is_vertical else ends[::-1], **style)
    value = float(context.to_axis(obj["interceptaxis"], obj["value"]))
    if obj["label"]:
        _draw_constant_line_label(context, obj, value)
    return (context.ax.axvline if is_vertical else context.ax.axhline)(value, **style)
