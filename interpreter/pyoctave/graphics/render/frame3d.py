"""The frame of a 3-D axes: back planes, grid, box, ticks and axis labels."""

from collections.abc import Iterator
from itertools import product
from typing import Any, NamedTuple

import numpy as np
from matplotlib.artist import Artist
from matplotlib.backend_bases import MouseButton
from matplotlib.lines import Line2D
from matplotlib.patches import Polygon
from matplotlib.transforms import Bbox

from pyoctave.graphics.autoscale import compute_linear_ticks, compute_log_ticks, format_tick_labels
from pyoctave.graphics.render import styles
from pyoctave.graphics.render.axes_context import AxesContext
from pyoctave.graphics.render.camera import CUBE_CORNERS, normalize_vectors
from pyoctave.graphics.render.labels import CulledText, Label
from pyoctave.values.types import NDArray

_GAP = 3.0  # in points
_MIN_AXIS_LENGTH = 3.0  # in points; a shorter axis is seen end-on and gets no ticks
_DEGREES_PER_PIXEL, _ZOOM_PER_STEP = 0.4, 1.1


class _PositionedLabel(NamedTuple):
    label: Label
    center: NDArray
    keywords: styles.Keywords


class _AxisLayout(NamedTuple):
    """The edge of the box that carries the ticks of one axis. Display values are in points."""

    edge: NDArray  # its two ends, in normalized coordinates
    ticks: NDArray  # normalized values
    minor_ticks: NDArray
    tick_vector: NDArray  # the display vector of a tick that points outward
    labels: list[_PositionedLabel]


def _create_segments(axis: int, other: int, values: Any, fixed: float) -> NDArray:
    """Return segments along `axis`, at `values` of `other`, with the third coordinate `fixed`."""
    segments = np.full((len(values), 2, 3), float(fixed))
    segments[:, :, axis], segments[:, :, other] = (0, 1), np.reshape(values, (-1, 1))
    return segments


def _get_box_edges(axis: int) -> NDArray:
    return np.vstack([_create_segments(axis, (axis + 1) % 3, (0, 1), side) for side in (0, 1)])


def _choose_ticks(context: AxesContext, name: str, vector: NDArray) -> list[tuple[float, Label]]:
    """Return the ticks of the axis `name`, thinned if automatic labels overlap along `vector`."""
    ticks, limits, is_log = (
        context.get_ticks(name),
        context.scales.get_limits(name),
        context.scales.is_log(name),
    )
    for count in () if context.has_manual_ticks(name) else (3, 2, 1):
        if len(ticks) < 3:
            break
        step = (
            np.abs(vector)
            * np.abs(np.diff(context.normalize(name, [tick for tick, _ in ticks]))).min()
        )
        if (
            step[0] > max(label.width for _, label in ticks) + _GAP
            or step[1] > 0.85 * context.font_size
        ):
            break
        values = (
            compute_log_ticks(*limits, count + 1)
            if is_log
            else compute_linear_ticks(*limits, count)
        )
        labels = (
            context.create_tick_label(name, text) for text in format_tick_labels(values, is_log)
        )
        ticks = list(zip(values, labels))
    return ticks


def _get_minor_ticks(context: AxesContext, name: str, ticks: list[float]) -> NDArray:
    if context.scales.is_log(name):
        low, high = np.floor(np.log10(context.scales.get_limits(name)))
        values = np.outer(10 ** np.arange(low, high + 1 if high - low < 8 else low), range(2, 10))
    else:
        subdivisions = [np.linspace(*pair, 6)[1:-1] for pair in zip(ticks, ticks[1:])]
        values = np.array(subdivisions)
    fractions = context.normalize(name, values.ravel())
    return fractions[np.abs(fractions - 0.5) <= 0.5]


def _get_extent(label: Label, angle: float, direction: Any) -> float:
    """Return the length of `label`, rotated by `angle` degrees, along the unit `direction`."""
    cosine, sine = np.cos(np.radians(angle)), np.sin(np.radians(angle))
    return float(
        np.abs(np.array([[cosine, sine], [-sine, cosine]]) @ direction)
        @ (label.width, label.height)
    )


def _are_coincident(label: Label, center: NDArray, other: _PositionedLabel) -> bool:
    extent = np.add((label.width, label.height), (other.label.width, other.label.height)) * 0.42
    return bool((np.abs(center - other.center) < extent).all())


def _lay_out_axis(context: AxesContext, axis: int, viewport: Bbox) -> _AxisLayout:
    axes, name, edges = context.axes, "xyz"[axis], _get_box_edges(axis)
    projected = context.camera.project(edges, viewport)[..., :2]
    # The ticks go on the lowest edge of the outline, or on the leftmost for z.
    along = normalize_vectors((projected[:, 1] - projected[:, 0]).mean(axis=0))
    perpendicular = [along[1], -along[0]]
    outward = np.array(perpendicular)
    outward *= -1 if outward @ ((1, 1e-3) if axis == 2 else (1e-3, 1)) > 0 else 1
    midpoints = projected.mean(axis=1)
    index = np.argmax(midpoints @ (outward + (0, 1e-4 if axis == 2 else -1e-4)))
    edge, (start, end) = edges[index], projected[index]
    values, labels = [], []
    tick_vector = np.zeros(2)
    if np.hypot(*(end - start)) > _MIN_AXIS_LENGTH:
        # Ticks continue the grid lines, unless those are seen end-on.
        across = [np.eye(3)[other] * (2 * edge[0, other] - 1) for other in (0, 1) if other != axis]
        vectors = context.camera.project(edge[0] + np.array(across) / 10, viewport)[:, :2] - start
        vector = max(normalize_vectors(vectors), key=lambda vector: vector @ outward)
        length = styles.get_tick_length(axes, True, min(viewport.size) * 0.7)
        vector = vector if vector @ outward > 0.3 else outward
        tick_vector = vector * length
        # Following the ticks halfway separates the labels of two axes that meet at a corner.
        heading = outward if axis == 2 else (vector + outward) / (1 + vector @ outward)
        angle, depth = axes[f"{name}ticklabelrotation"], 0.0

        for value, label in _choose_ticks(context, name, end - start):
            extent = _get_extent(label, angle, outward)
            center = start + (end - start) * context.normalize(name, value)
            center += heading * (tick_vector @ outward + _GAP + extent / 2)
            values.append(value)
            labels.append(_PositionedLabel(label, center, {"rotation": angle}))
            depth = max(depth, extent)
        if caption := context.get_automatic_caption(f"{name}label"):
            slope = 90 - (90 - np.degrees(np.arctan2(*(end - start)[::-1])).round(3)) % 180
            keywords = styles.get_text_keywords(
                axes.decorations[f"{name}label"],
                "center",
                "middle",
                90 if axis == 2 and abs(slope) > 60 else slope,
            )
            distance = (
                tick_vector @ outward
                + depth
                + 2 * _GAP
                + _get_extent(caption, keywords["rotation"], outward) / 2
            )
            labels.append(
                _PositionedLabel(caption, (start + end) / 2 + outward * distance, keywords)
            )
    ticks = context.normalize(name, values)
    return _AxisLayout(edge, ticks, _get_minor_ticks(context, name, values), tick_vector, labels)


def measure_overhangs(context: AxesContext) -> list[float]:
    """Return the labels' extent beyond the left, bottom, right and top of the box, in points."""
    viewport = Bbox.from_bounds(0, 0, 0.8 * context.outer_size[0], 0.8 * context.outer_size[1])
    corners = context.camera.project(CUBE_CORNERS, viewport)[:, :2]
    low, high, overhangs = corners.min(axis=0), corners.max(axis=0), np.zeros(4)
    for axis in range(3):
        for label, center, keywords in _lay_out_axis(context, axis, viewport).labels:
            extents = [_get_extent(label, keywords["rotation"], side) for side in np.eye(2)]
            half = np.array(extents) / 2
            overhangs = np.fmax(overhangs, np.r_[low - center + half, center + half - high])
    return overhangs.tolist()


class Frame(Artist):
    """Drawn behind the scene. It is laid out again on every draw, so it follows the camera."""

    def __init__(self, context: AxesContext) -> None:
        super().__init__()
        self._panel = context

    def _create_line(self, segments: NDArray, **style: Any) -> Line2D:
        """Return one artist for `segments`: (segment, end, coordinate) in display units."""
        rows = np.pad(segments[..., :2], ((0, 0), (0, 1), (0, 0)), constant_values=np.nan)
        return Line2D(*rows.reshape(-1, 2).T, **style)

    def _create_artists(self, pixels_per_point: float) -> Iterator[Artist]:
        context, axes = self._panel, self._panel.axes
        viewport = Bbox(context.ax.bbox.get_points() / pixels_per_point)

        def project(points: NDArray) -> NDArray:
            return context.camera.project(points, context.ax.bbox)[..., :2]

        axis_layouts = [_lay_out_axis(context, axis, viewport) for axis in range(3)]
        back = (context.camera.get_basis()[2] < (1e-9, 1e-9, -1e-9)).astype(int)
        for axis in range(3):
            plane = _create_segments((axis + 1) % 3, (axis + 2) % 3, (0, 1), back[axis]).reshape(
                4, 3
            )
            yield Polygon(
                project(plane[[0, 1, 3, 2]]),
                facecolor=axes["color"],
                edgecolor=axes["color"],
                linewidth=0.3,
            )
        for (axis, axis_layout), prefix in product(enumerate(axis_layouts), ("minor", "")):
            if axes.is_on(f"{'xyz'[axis]}{prefix}grid"):
                values = axis_layout.minor_ticks if prefix else axis_layout.ticks
                lines = [
                    _create_segments(along, axis, values, back[3 - along - axis])
                    for along in range(3)
                    if along != axis
                ]
                yield self._create_line(
                    project(np.vstack(lines)), **styles.get_grid_style(axes, prefix)
                )
        for axis, axis_layout in enumerate(axis_layouts):
            style = {
                "color": axes[f"{'xyz'[axis]}color"],
                "linewidth": styles.get_frame_width(axes),
            }
            edges = [axis_layout.edge]
            if axes.is_on("box"):
                edges = [edge for edge in _get_box_edges(axis) if (edge == back).all(axis=0).any()]
            yield self._create_line(project(np.array(edges)), **style)
            extent = {"out": (0, 1), "in": (0, -1), "both": (-1, 1)}[
                axes.props.get("tickdir", "out")
            ]
            minor = (
                axis_layout.minor_ticks if axes.is_on(f"{'xyz'[axis]}minortick") else np.empty(0)
            )
            for values, scale in ((axis_layout.ticks, 1.0), (minor, 0.5)):
                bases = project(axis_layout.edge[0] + np.outer(values, np.eye(3)[axis]))
                offsets = np.outer(extent, axis_layout.tick_vector) * scale * pixels_per_point
                yield self._create_line(bases[:, None] + offsets, **style)
            for label, center, keywords in axis_layout.labels:
                # Where two axes meet, only one of two coincident labels is drawn.
                others = (other for later in axis_layouts[axis + 1 :] for other in later.labels)
                if any(_are_coincident(label, center, other) for other in others):
                    continue
                keywords = {
                    "horizontalalignment": "center",
                    "verticalalignment": "center",
                } | keywords
                yield label.apply_to(CulledText(*center * pixels_per_point, **keywords))

    def draw(self, renderer: Any) -> None:
        with np.errstate(all="ignore"):
            for artist in self._create_artists(renderer.points_to_pixels(1.0)):
                artist.set_figure(self.figure)
                artist.draw(renderer)


def add_front_edges(context: AxesContext) -> None:
    """Add the whole box to the scene, for the `boxstyle` "full"."""
    for axis, name in enumerate("xyz"):
        style = {
            "color": context.axes[f"{name}color"],
            "linewidth": styles.get_frame_width(context.axes),
        }
        for edge in _get_box_edges(axis):
            context.scene.add_line(edge, style)


class OrbitControl(Artist):
    """Rotates the camera when the mouse is dragged over the axes, and zooms with the wheel.

    It draws nothing. Being an artist ties its lifetime, and so its callbacks, to the axes.
    """

    def __init__(self, context: AxesContext) -> None:
        super().__init__()
        self._panel = context
        self._last_position: tuple[int, int] | None = None
        for name in ("button_press", "button_release", "motion_notify", "scroll"):
            context.ax.figure.canvas.mpl_connect(f"{name}_event", self._handle_event)

    def _handle_event(self, event: Any) -> None:
        camera, is_inside = self._panel.camera, self._panel.ax.bbox.contains(event.x, event.y)
        if event.name.startswith("button"):
            is_drag = event.name == "button_press_event" and event.button == MouseButton.LEFT
            self._last_position = (event.x, event.y) if is_drag and is_inside else None
        elif event.name == "scroll_event" and is_inside:
            camera.zoom = min(max(camera.zoom * _ZOOM_PER_STEP**event.step, 0.1), 20.0)
            event.canvas.draw_idle()
        elif self._last_position:
            camera.azimuth -= (event.x - self._last_position[0]) * _DEGREES_PER_PIXEL
            elevation = camera.elevation - (event.y - self._last_position[1]) * _DEGREES_PER_PIXEL
            camera.elevation = min(max(elevation, -90.0), 90.0)
            self._last_position = event.x, event.y
            event.canvas.draw_idle()
