"""The positioning of each axes, so that its labels fit.

Ticks and labels are known beforehand, so measuring them here avoids matplotlib's layout engines,
which draw a figure several times. All lengths are in points.
"""

from collections.abc import Iterable
from math import cos, isfinite, radians, sin

import numpy as np

from pyoctave.graphics.autoscale import compute_linear_ticks, format_tick_labels
from pyoctave.graphics.objects import GraphicsObject, get_legend_entries, has_manual_position
from pyoctave.graphics.render import styles
from pyoctave.graphics.render.axes_context import AxesContext
from pyoctave.graphics.render.labels import Label
lazy from pyoctave.graphics.render.frame3d import measure_overhangs

Rectangle = tuple[float, float, float, float]  # left, bottom, width, height
Size = tuple[float, float]

LEFT, BOTTOM, RIGHT, TOP = range(4)
GAP = 5.0
COLORBAR_WIDTH = 12.0
# Positions are clamped to this many points, which is far outside any figure.
_MAX_LENGTH = 20_000.0


def to_points(lengths: tuple[float, ...], units: str, parent_size: Size) -> tuple[float, ...]:
    factors = parent_size if units == "normalized" else (styles.POINTS_PER_UNIT[units],) * 2
    points = (length * factors[index % 2] for index, length in enumerate(lengths))
    return tuple(max(-_MAX_LENGTH, min(_MAX_LENGTH, length)) for length in points)


def measure_labels(labels: Iterable[Label], angle: float, is_horizontal: bool) -> float:
    """Return the greatest width or height of `labels`, rotated by `angle` degrees."""
    rotation = radians(angle + 90 * is_horizontal) if isfinite(angle) else 0.0
    return max(
        (label.width * abs(sin(rotation)) + label.height * abs(cos(rotation)) for label in labels),
        default=0.0,
    )


def get_cell(axes: GraphicsObject, page: Size, title_height: float) -> Rectangle:
    name = "position" if has_manual_position(axes) else "outerposition"
    is_absolute = max(axes[name]) > 1
    area = page if has_manual_position(axes) else (page[0], page[1] - title_height)
    left, bottom, width, height = to_points(
        axes[name], axes["units"] if is_absolute else "normalized", area
    )
    return left, bottom, max(width, 1), max(height, 1)


def get_outside_side(location: str) -> int | None:
    """Return the side of the axes on which a legend or colorbar takes space, if it does."""
    if not location.endswith("outside"):
        return None
    sides = {"west": LEFT, "east": RIGHT, "south": BOTTOM, "north": TOP, "best": RIGHT}
    return next(side for word, side in sides.items() if word in location)


def get_legend_column_count(legend: GraphicsObject, count: int) -> int:
    return count if legend["orientation"] == "horizontal" else max(1, int(legend["numcolumns"]))


def get_legend_style(context: AxesContext, legend: GraphicsObject) -> styles.TextStyle:
    default = styles.TextStyle(0.9 * context.font_size, font_name=context.text_style.font_name)
    return styles.get_text_style(legend, default, context.outer_size[1], "textcolor")


def _measure_legend(context: AxesContext, legend: GraphicsObject) -> Size:
    style = get_legend_style(context, legend)
    labels = [
        Label(entry["displayname"], style, legend["interpreter"])
        for entry in get_legend_entries(legend)
    ]
    em, column_count = style.size, get_legend_column_count(legend, len(labels)) or 1
    width, height = measure_labels(labels, 0, True), measure_labels(labels, 0, False)
    row_count = -(-len(labels) // column_count) + bool(legend.get_decoration_text("title"))
    return column_count * (width + 4 * em), row_count * (height + 0.5 * em) + 0.6 * em


def _measure_tick_depth(context: AxesContext, axis: str) -> float:
    """Return the distance that the ticks of `axis` and their labels extend from it."""
    axes, labels = context.axes, (label for _, label in context.get_ticks(axis))
    depth = measure_labels(labels, context.get_tick_rotation(axis), axis == "y")
    tick_length = (
        0
        if axes["tickdir"] == "in"
        else styles.get_tick_length(axes, False, 0.8 * max(context.outer_size))
    )
    return tick_length + (depth and GAP + depth)


def _measure_tick_overhang(context: AxesContext, side: int) -> float:
    """Estimate how far the x tick labels extend beyond `side`, which is LEFT or RIGHT."""
    angle = context.get_tick_rotation("x")
    # A rotated label ends at its tick, so it extends to one side only.
    is_slanted = 0 < (angle if side == LEFT else -angle) < 90
    fraction = cos(radians(angle)) if is_slanted else 0.0 if angle else 0.5
    ticks = context.get_ticks("x")
    overhangs = (
        label.width * fraction
        - abs((side == RIGHT) - float(context.normalize("x", value))) * 0.8 * context.outer_size[0]
        for value, label in ticks
    )
    return max(overhangs, default=0.0)


def measure_caption_depth(context: AxesContext, role: str) -> float:
    if not (label := context.get_caption(role)).text:
        return 0.0
    caption = context.axes.decorations[role]
    angle = caption.props.get("rotation", 90 if role == "ylabel" else 0)
    padding = caption["margin"] if styles.get_box_style(caption) else 0
    return GAP + padding + measure_labels([label], angle, role == "ylabel")


def measure_label_depths(context: AxesContext) -> list[float]:
    """Return the space that ticks, labels and the title take on each side."""
    axes, depths = context.axes, [0.0] * 4
    if context.is_3d and context.has_cartesian_axes:
        depths = measure_overhangs(context)
    elif context.is_polar:
        depths = [2 * context.font_size, 1.5 * context.font_size] * 2
    elif context.has_cartesian_axes:
        depths[RIGHT], depths[TOP] = context.font_size, context.font_size / 3
        x_side = TOP if axes["xaxislocation"] == "top" else BOTTOM
        y_side = RIGHT if axes["yaxislocation"] == "right" else LEFT
        depths[x_side] = _measure_tick_depth(context, "x") + measure_caption_depth(
            context, "xlabel"
        )
        depths[y_side] = _measure_tick_depth(context, "y") + measure_caption_depth(
            context, "ylabel"
        )
        for side in (LEFT, RIGHT):
            depths[side] = max(depths[side], _measure_tick_overhang(context, side))
    if (
        not context.is_3d
        and (colorbar := axes.decorations.get("colorbar"))
        and colorbar.get_decoration_text("title")
    ):
        depths[TOP] = max(
            depths[TOP], 1.5 * context.font_size * (not axes.get_decoration_text("title"))
        )
    depths[TOP] += measure_caption_depth(context, "title")
    return depths


def measure_colorbar_depth(context: AxesContext, side: int) -> float:
    colorbar = context.axes.decorations.get("colorbar")
    if not colorbar or get_outside_side(colorbar["location"]) != side:
        return 0.0
    max_length = max(
        map(
            len,
            colorbar["ticklabels"]
            or format_tick_labels(compute_linear_ticks(*context.color_limits)),
        ),
        default=0,
    )
    ems = (max(3.5, 0.62 * max_length + 0.5) if side in (LEFT, RIGHT) else 1.5) + 1.6 * bool(
        colorbar.get_decoration_text("label")
    )
    size = styles.get_text_style(colorbar, context.text_style, context.outer_size[1]).size
    return GAP + COLORBAR_WIDTH + ems * size


def _measure_margins(context: AxesContext) -> list[float]:
    margins = [
        depth + GAP + measure_colorbar_depth(context, side)
        for side, depth in enumerate(measure_label_depths(context))
    ]
    legend = context.axes.decorations.get("legend")
    if (
        legend
        and legend.is_on("visible")
        and (side := get_outside_side(legend["location"])) is not None
    ):
        margins[side] += _measure_legend(context, legend)[side % 2] + GAP
    return margins


def _get_aspect(context: AxesContext) -> float | None:
    """Return the height over the width that the box must have, if any."""
    props = context.axes.props
    if context.is_3d:
        return None
    if "dataaspectratio" in props:
        x, y = (
            np.ptp(context.scales.get_limits(axis)) / ratio
            for axis, ratio in zip("xy", props["dataaspectratio"])
        )
    elif "plotboxaspectratio" in props:
        x, y, _ = props["plotboxaspectratio"]
    else:
        return None
    return float(np.clip(np.nan_to_num(np.divide(y, x), nan=1.0), 1e-3, 1e3))


def _get_edges(cell: Rectangle) -> tuple[float, ...]:
    left, bottom, width, height = cell
    return tuple(round(edge, 3) for edge in (left, bottom, left + width, bottom + height))


def arrange_axes(contexts: list[AxesContext], cells: list[Rectangle]) -> list[Rectangle]:
    """Return the plot box of each of `contexts`, aligned where their `cells` share an edge."""
    max_margins: dict[tuple[int, float], float] = {}
    for context, cell in zip(contexts, cells):
        if not has_manual_position(context.axes):
            for key, margin in zip(enumerate(_get_edges(cell)), _measure_margins(context)):
                max_margins[key] = max(max_margins.get(key, 0.0), margin)
    boxes = []
    for context, cell in zip(contexts, cells):
        left, bottom, width, height = cell
        if not has_manual_position(context.axes):
            margins = [
                min(max_margins[key], 0.45 * cell[2 + key[0] % 2])
                for key in enumerate(_get_edges(cell))
            ]
            left, width = left + margins[LEFT], width - margins[LEFT] - margins[RIGHT]
            bottom, height = bottom + margins[BOTTOM], height - margins[BOTTOM] - margins[TOP]
        aspect = _get_aspect(context) or height / width
        context.box_size = min(width, height / aspect), min(height, width * aspect)
        boxes.append(
            (
                left + (width - context.box_size[0]) / 2,
                bottom + (height - context.box_size[1]) / 2,
                *context.box_size,
            )
        )
    return boxes
