"""Legends and colorbars."""

from typing import Any

import numpy as np

from pyoctave.graphics import geometry
from pyoctave.graphics.autoscale import (
    MAX_COORDINATE,
    compute_linear_ticks,
    compute_log_ticks,
    format_tick_labels,
)
from pyoctave.graphics.objects import GraphicsObject, get_legend_entries
from pyoctave.graphics.render import axis_decorations, layout, styles
from pyoctave.graphics.render.axes_context import AxesContext
from pyoctave.graphics.render.labels import Label
from pyoctave.graphics.render.layout import BOTTOM, GAP, LEFT, RIGHT, TOP

# The search for the best legend location is too slow with more points than this.
_MAX_POINTS_TO_AVOID = 30_000
_COLORBAR_SAMPLES = 1024
_SIDE_NAMES = ("left", "bottom", "right", "top")


def _get_location_name(x: float, y: float) -> str:
    words = (
        {0.0: "lower", 1.0: "upper"}.get(y, "center"),
        {0.0: "left", 1.0: "right"}.get(x, "center"),
    )
    return " ".join(dict.fromkeys(words))


def _get_outside_coordinate(context: AxesContext, side: int, distance: float) -> float:
    """Return the axes coordinate `distance` points outside the labels on `side`."""
    fraction = (layout.measure_label_depths(context)[side] + distance) / context.box_size[side % 2]
    return -fraction if side in (LEFT, BOTTOM) else 1 + fraction


def _get_manual_position(context: AxesContext, obj: GraphicsObject) -> tuple[float, ...]:
    """Return the `position` of a legend or colorbar, in fractions of the figure."""
    page = tuple(context.ax.figure.get_size_inches() * 72)
    points = np.array(layout.to_points(obj["position"], obj["units"], page))
    points[2:] = np.maximum(points[2:], 1)
    return tuple(points / (page * 2))


def _get_legend_placement(context: AxesContext, legend: GraphicsObject) -> styles.Keywords:
    location = legend["location"]
    if "position" in legend.props:
        return {
            "loc": "center",
            "bbox_to_anchor": _get_manual_position(context, legend),
            "bbox_transform": context.ax.figure.transFigure,
        }
    if location in ("best", "none") or "location" not in legend.props:
        points = sum(
            extent[0].size
            for obj in context.axes.iterate_visible()
            if (extent := geometry.get_data_extent(obj))
        )
        return {
            "loc": "best" if points < _MAX_POINTS_TO_AVOID and not context.is_3d else "upper right"
        }
    point = [
        0.5 + (("east" in location) - ("west" in location)) / 2,
        0.5 + (("north" in location) - ("south" in location)) / 2,
    ]
    if (side := layout.get_outside_side(location)) is None:
        return {"loc": _get_location_name(*point)}
    anchor = list(point)
    anchor[side % 2] = _get_outside_coordinate(
        context, side, layout.measure_colorbar_depth(context, side) + GAP / 2
    )
    point[side % 2] = side in (LEFT, BOTTOM)
    return {"loc": _get_location_name(*point), "bbox_to_anchor": anchor, "borderaxespad": 0}


def draw_legend(
    context: AxesContext, legend: GraphicsObject, artists: dict[GraphicsObject, Any]
) -> None:
    entries = [
        entry for entry in get_legend_entries(legend) if artists.get(entry) and entry["displayname"]
    ]
    if not entries:
        return
    style = layout.get_legend_style(context, legend)
    mpl_legend = context.ax.legend(
        [artists[entry] for entry in entries],
        ["entry"] * len(entries),
        fontsize=style.size,
        ncols=min(layout.get_legend_column_count(legend, len(entries)), len(entries)),
        title=legend.get_decoration_text("title") or None,
        frameon=legend.is_on("box"),
        facecolor=legend["color"],
        edgecolor=legend["edgecolor"],
        markerfirst=legend["textposition"] == "right",
        fancybox=False,
        framealpha=0 if legend["color"] == "none" else 1,
        columnspacing=1,
        **_get_legend_placement(context, legend),
    )
    for entry, text in zip(entries, mpl_legend.get_texts()):
        Label(entry["displayname"], style, legend["interpreter"]).apply_to(text)
    _apply_caption(context, legend, "title", style._replace(weight="bold"), mpl_legend.get_title())
    mpl_legend.get_frame().set_linewidth(styles.get_frame_width(legend))
    mpl_legend.set_zorder(10**6)


def _apply_caption(
    context: AxesContext, owner: GraphicsObject, role: str, default: styles.TextStyle, artist: Any
) -> None:
    if owner.get_decoration_text(role):
        caption = owner.decorations[role]
        angle = artist.get_rotation()
        artist.set(**styles.get_text_keywords(caption, artist.get_ha(), artist.get_va(), angle))
        if artist.get_rotation() != angle:  # aligning the rotated box keeps it clear of the ticks
            artist.set(
                rotation_mode="default",
                ha="left" if angle else "center",
                va="center" if angle else "bottom",
            )
        styles.create_label(
            caption, styles.get_text_style(caption, default, context.box_size[1])
        ).apply_to(artist)


def _get_colorbar_placement(
    context: AxesContext, colorbar: GraphicsObject
) -> tuple[tuple[float, ...], int]:
    """Return the position of `colorbar` in fractions of the figure, and its label side."""
    location = colorbar["location"]
    side = layout.get_outside_side(location.removesuffix("outside") + "outside") or LEFT
    across, thickness = side % 2, layout.COLORBAR_WIDTH / context.box_size[side % 2]
    if location.endswith("outside"):
        start = _get_outside_coordinate(context, side, GAP / 2) - thickness * (
            side in (LEFT, BOTTOM)
        )
        bounds, label_side = [0.0, 0.0, 1.0, 1.0], side
    else:
        start = 0.97 - thickness if side in (RIGHT, TOP) else 0.03
        bounds, label_side = [0.05, 0.05, 0.9, 0.9], (side + 2) % 4
    bounds[across], bounds[across + 2] = start, thickness
    if (name := colorbar.props.get("xaxislocation" if across else "yaxislocation")) in _SIDE_NAMES:
        label_side = _SIDE_NAMES.index(name)
    if "position" in colorbar.props:
        return _get_manual_position(context, colorbar), label_side
    left, bottom, width, height = context.ax.get_position(original=True).bounds
    return tuple(np.multiply(bounds, (width, height) * 2) + (left, bottom, 0, 0)), label_side


def _get_colorbar_ticks(
    colorbar: GraphicsObject, low: float, high: float, is_log: bool
) -> tuple[Any, list[str]]:
    """Return the ticks as fractions of the way from `low` to `high`, and their labels."""
    ticks = colorbar.props.get("ticks")
    if ticks is None:
        ticks = compute_log_ticks(low, high) if is_log else compute_linear_ticks(low, high)
    labels = colorbar.props.get("ticklabels", format_tick_labels(ticks, is_log)) or [""]
    values = np.array([low, high, *ticks])
    values = np.log(values) if is_log else values
    fractions = (values[2:] - values[0]) / (values[1] - values[0])
    indices = np.flatnonzero(np.abs(fractions - 0.5) <= 0.5 + 1e-9)
    return fractions[indices], [labels[index % len(labels)] for index in indices]


def draw_colorbar(context: AxesContext, colorbar: GraphicsObject) -> None:
    position, label_side = _get_colorbar_placement(context, colorbar)
    ax, axis, side = (
        context.ax.figure.add_axes(position),
        "yx"[label_side % 2],
        _SIDE_NAMES[label_side],
    )
    low, high = np.clip(
        sorted(colorbar["limits"] or context.color_limits), -MAX_COORDINATE, MAX_COORDINATE
    )
    if not high - low > max(abs(low) * 1e-13, 1 / MAX_COORDINATE):
        low, high = context.color_limits
    is_log = context.has_log_colors and low > 0
    fractions = (np.arange(_COLORBAR_SAMPLES) + 0.5) / _COLORBAR_SAMPLES
    values = low ** (1 - fractions) * high**fractions if is_log else low + (high - low) * fractions
    colors = context.map_colors(context.normalize_colors(values)[:, None])
    pixels = colors[:, None] if axis == "y" else colors[None]
    ax.imshow(pixels, extent=(0, 1, 0, 1), origin="lower", aspect="auto", interpolation="nearest")
    ax.set(navigate=False, xticks=[], yticks=[])
    mpl_axis, width = getattr(ax, f"{axis}axis"), styles.get_frame_width(colorbar)
    color = colorbar.props.get(f"{axis}color", colorbar.props.get("color", colorbar["xcolor"]))
    mpl_axis.set_ticks_position(side)
    mpl_axis.set_label_position(side)
    length = styles.get_tick_length(colorbar, False, 350)
    mpl_axis.set_tick_params(
        direction=colorbar["tickdir"].replace("both", "inout"),
        color=color,
        width=width,
        length=length,
    )
    for name, spine in ax.spines.items():
        spine.set(color=color, linewidth=width, visible=colorbar.is_on("box") or name == side)
    style = styles.get_text_style(colorbar, context.text_style, context.box_size[1])._replace(
        color=color
    )
    fractions, texts = _get_colorbar_ticks(colorbar, low, high, is_log)
    interpreter = colorbar["ticklabelinterpreter"]
    axis_decorations.set_fixed_ticks(
        mpl_axis, fractions, [Label(text, style, interpreter) for text in texts]
    )
    mpl_axis.set_inverted("reverse" in (colorbar["direction"], colorbar[f"{axis}dir"]))
    _apply_caption(context, colorbar, "label", style, mpl_axis.label)
    _apply_caption(context, colorbar, "title", style, ax.set_title("", y=1.0))
