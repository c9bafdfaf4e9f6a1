"""The frame of an axes: limits, ticks, grid and labels, Cartesian or polar."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.ticker import (
    AutoMinorLocator,
    FixedFormatter,
    Formatter,
    Locator,
    LogLocator,
    NullFormatter,
    NullLocator,
)

from pyoctave.graphics.autoscale import compute_linear_ticks, compute_log_ticks, format_tick_labels
from pyoctave.graphics.render import layout, styles, texts
from pyoctave.graphics.render.axes_context import AxesContext
from pyoctave.graphics.render.fonts import get_font_properties
from pyoctave.graphics.render.labels import Label
lazy from pyoctave.graphics.render import frame3d


class _TickLocator(Locator):
    """Octave's choice of ticks, reduced to `max_count`. It follows zooming."""

    def __init__(self, is_log: bool, max_count: float) -> None:
        self.is_log, self.max_count = is_log, max(max_count, 2)

    def __call__(self) -> Sequence[float]:
        axis: Any = self.axis
        return self.tick_values(*sorted(axis.get_view_interval()))

    def tick_values(self, vmin: float, vmax: float) -> Sequence[float]:
        if self.is_log:
            return compute_log_ticks(vmin, vmax, min(self.max_count, 10))
        choices = [compute_linear_ticks(vmin, vmax, intervals) for intervals in (5, 3, 2, 1)]
        return next((ticks for ticks in choices if len(ticks) <= self.max_count), choices[-1])


class _NumberFormatter(Formatter):
    def __init__(self, is_log: bool) -> None:
        self.is_log = is_log

    def __call__(self, x: float, pos: int | None = None) -> str:
        return f"{x:g}"

    def format_ticks(self, values: list[float]) -> list[str]:
        style = styles.TextStyle(10.0)
        return [Label(text, style).text for text in format_tick_labels(values, self.is_log)]


def set_fixed_ticks(mpl_axis: Any, positions: Any, labels: list[Label]) -> None:
    """Set the ticks of `mpl_axis` to `positions`. Its tick parameters must be set already."""
    mpl_axis.set_ticks(positions)
    strings = []
    for tick, label in zip(mpl_axis.get_major_ticks(len(labels)), labels):
        label.apply_to(tick.label2)
        strings.append(label.apply_to(tick.label1).get_text())
    mpl_axis.set_major_formatter(FixedFormatter(strings))


def _set_ticks(context: AxesContext, axis: str, length: float) -> None:
    mpl_axis, ticks = getattr(context.ax, f"{axis}axis"), context.get_ticks(axis)
    labels, is_log = [label for _, label in ticks], context.scales.is_log(axis)
    if (
        context.has_manual_ticks(axis)
        or context.get_unit(axis) != 1
        or context.axes["ticklabelinterpreter"] == "latex"
    ):
        set_fixed_ticks(mpl_axis, context.to_axis(axis, [value for value, _ in ticks]), labels)
        return
    spacing = layout.measure_labels(labels, context.get_tick_rotation(axis), axis == "x")
    spacing += context.font_size * (0.7 if axis == "x" else 0.3)
    mpl_axis.set_major_locator(_TickLocator(is_log, length / spacing + 1))
    mpl_axis.set_major_formatter(_NumberFormatter(is_log))
    # Further ticks are created as copies of the first.
    for text in (mpl_axis.majorTicks[0].label1, mpl_axis.majorTicks[0].label2):
        text.set_fontproperties(get_font_properties(context.text_style))


def _set_minor_ticks(context: AxesContext, axis: str) -> None:
    axes, mpl_axis = context.axes, getattr(context.ax, f"{axis}axis")
    low, high = context.scales.get_limits(axis)
    locator: Locator = NullLocator()
    if context.scales.is_log(axis):
        locator = LogLocator(subs=range(2, 10), numticks=9) if high / low < 1e7 else locator
    elif axes.is_on(f"{axis}minortick") or axes.is_on(f"{axis}minorgrid"):
        locator = AutoMinorLocator()
    mpl_axis.set_minor_locator(locator)
    mpl_axis.set_minor_formatter(NullFormatter())
    if axes.is_on(f"{axis}minorgrid"):
        mpl_axis.grid(True, "minor", **styles.get_grid_style(axes, "minor"))


def _set_label(context: AxesContext, axis: str) -> None:
    if label := context.get_automatic_caption(f"{axis}label"):
        artist, caption = (
            getattr(context.ax, f"{axis}axis").label,
            context.axes.decorations[f"{axis}label"],
        )
        defaults = "center", artist.get_verticalalignment(), artist.get_rotation()
        if axis == "y" and caption.props.get("rotation", 90) % 180 == 0:
            defaults = "left" if context.axes["yaxislocation"] == "right" else "right", "middle", 0
        elif axis == "y" and caption.props.get("rotation", 90) % 360 == 270:
            defaults = "center", "bottom" if defaults[1] == "top" else "top", 270
        artist.set(**styles.get_text_keywords(caption, *defaults))
        label.apply_to(artist)


def set_limits(context: AxesContext) -> None:
    for axis, direction in zip("" if context.is_3d else "xy", context.directions):
        if context.scales.is_log(axis) and getattr(context.ax, f"get_{axis}scale")() != "log":
            getattr(context.ax, f"set_{axis}scale")("log")
        limits = context.to_axis(axis, context.scales.get_limits(axis))
        getattr(context.ax, f"set_{axis}lim")(*limits[::direction])


def _draw_axis(context: AxesContext, axis: str, sides: tuple[str, str]) -> None:
    axes, ax = context.axes, context.ax
    mpl_axis, color = getattr(ax, f"{axis}axis"), axes[f"{axis}color"]
    location = axes[f"{axis}axislocation"]
    label_side, opposite_side = sides[::-1] if location == sides[1] else sides
    is_boxed = axes.is_on("box") and location != "origin"
    mpl_axis.set_tick_params(
        which="both",
        direction=axes["tickdir"].replace("both", "inout"),
        color=color,
        width=styles.get_frame_width(axes),
        labelcolor=color,
        labelsize=context.font_size,
        labelrotation=np.nan_to_num(context.get_tick_rotation(axis) % 360),
        **{
            label_side: True,
            opposite_side: is_boxed,
            f"label{label_side}": True,
            f"label{opposite_side}": False,
        },
    )
    length = styles.get_tick_length(axes, False, max(context.box_size)) * (
        1 + (axes["tickdir"] == "both")
    )
    mpl_axis.set_tick_params(which="major", length=length)
    if context.get_tick_rotation(axis):  # a rotated label ends at its tick
        mpl_axis.set_tick_params(labelrotation_mode=f"{axis}tick")
    mpl_axis.set_tick_params(which="minor", length=length * 0.55)
    mpl_axis.set_label_position(label_side)
    for side in sides:
        ax.spines[side].set(
            color=color,
            linewidth=styles.get_frame_width(axes),
            visible=side == label_side or is_boxed,
        )
    if location == "origin":
        fraction = np.nan_to_num(context.normalize("y" if axis == "x" else "x", 0.0))
        ax.spines[label_side].set_position(("axes", float(np.clip(fraction, 0, 1))))
    if axes.is_on(f"{axis}grid"):
        mpl_axis.grid(True, **styles.get_grid_style(axes))
    _set_minor_ticks(context, axis)
    _set_ticks(context, axis, context.box_size[axis == "y"])
    _set_label(context, axis)


def _draw_polar_grid(context: AxesContext) -> None:
    ax, axes, radii = context.ax, context.axes, context.scales.get_radial_ticks()
    radii = [radius for radius in radii if radius] or [1.0]  # the tick at 0 has no circle
    circle, outer_radius = np.exp(1j * np.linspace(0, 2 * np.pi, 181)), max(radii)
    grid_style = styles.get_grid_style(axes) | {"zorder": 0, "clip_on": False}
    text_style = context.text_style._replace(size=context.font_size * 0.9, color=axes["xcolor"])

    def to_axes(points: Any) -> tuple[Any, Any]:
        return context.to_axis("x", np.real(points)), context.to_axis("y", np.imag(points))

    def add_label(point: complex, text: str, **alignment: str) -> None:
        label = Label(text, text_style)
        texts.add_label(context, label, (point.real, point.imag), **alignment)

    ax.fill(*to_axes(outer_radius * circle), color=axes["color"], linewidth=0, zorder=-1)
    for radius, text in zip(radii, format_tick_labels(radii)):
        outline = {"color": "0.3", "alpha": 1, "linestyle": "-"} if radius == outer_radius else {}
        ax.plot(*to_axes(radius * circle), **grid_style | outline)
        add_label(radius * (0.2 + 0.96j), text, ha="left", va="top")
    for angle in axes["thetatick"]:
        tip = outer_radius * np.exp(1j * np.radians(angle))
        ax.plot(*to_axes([0, tip]), **grid_style)
        add_label(
            tip * (1 + 2.4 * context.font_size / context.box_size[0]),
            f"{angle:g}",
            ha="center",
            va="center",
        )


def _draw_title(context: AxesContext) -> None:
    if label := context.get_automatic_caption("title"):
        padding = layout.measure_label_depths(context)[layout.TOP] - layout.measure_caption_depth(
            context, "title"
        )
        # With y given, matplotlib does not measure every other artist to position the title.
        artist = context.ax.set_title("", y=1.0, pad=padding + layout.GAP - 2)
        artist.set(
            **styles.get_text_keywords(context.axes.decorations["title"], "center", "bottom")
        )
        label.apply_to(artist)


def draw_frame(context: AxesContext) -> None:
    ax, axes = context.ax, context.axes
    if context.is_3d or not context.has_cartesian_axes:
        ax.set_axis_off()
    if context.is_3d:
        ax.set_navigate(False)
        ax.add_artist(frame3d.OrbitControl(context))
        if context.has_cartesian_axes:
            ax.add_artist(frame3d.Frame(context))
        if context.has_cartesian_axes and axes.is_on("box") and axes["boxstyle"] == "full":
            frame3d.add_front_edges(context)
    elif context.has_cartesian_axes:
        ax.set_facecolor(axes["color"])
        ax.set_axisbelow(axes["layer"] == "bottom")
        _draw_axis(context, "x", ("bottom", "top"))
        _draw_axis(context, "y", ("left", "right"))
    elif axes.is_on("visible"):
        _draw_polar_grid(context)
    _draw_title(context)
    texts.draw_positioned_captions(context)
