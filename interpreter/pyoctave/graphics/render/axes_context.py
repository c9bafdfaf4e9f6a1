"""The state of one axes during drawing: its scales, fonts, colors and camera."""

from functools import cached_property
from math import radians, sin
from typing import Any

import numpy as np

from pyoctave.graphics.autoscale import MAX_COORDINATE, Scales
from pyoctave.graphics.colormaps import get_colormap
from pyoctave.graphics.objects import GraphicsObject, has_manual_position, is_3d
from pyoctave.graphics.render import styles
from pyoctave.graphics.render.camera import Camera, normalize_vectors
from pyoctave.graphics.render.labels import Label
from pyoctave.values.types import NDArray

# Coordinates are clamped this many axis lengths away, so that transforms keep subpixel precision.
_MAX_OVERSHOOT = 1e9
# matplotlib's transforms overflow or underflow for limits much beyond this or its reciprocal.
_MAX_UNSCALED_LIMIT = 1e100
_MIN_CAPTION_SIZE = 5.0
_ALPHA_LEVELS = 64
_MARGIN_EMS = 6  # the typical sum of the left and right margins of an axes, in font sizes


class _PolarScales(Scales):
    """The x and y limits of a polar axes are symmetric about 0, so they are always linear."""

    polar_limit_factor = 1.0  # the layout reserves the space for the angle labels

    def is_log(self, axis: str) -> bool:
        return axis == "z" and super().is_log(axis)


class AxesContext:
    """`outer_size` is the width and height, in points, of `axes` together with its labels."""

    def __init__(self, axes: GraphicsObject, outer_size: tuple[float, float]) -> None:
        self.axes, self.outer_size = axes, outer_size
        self.scales = (_PolarScales if axes.is_on("polargrid") else Scales)(axes)
        self.is_3d = is_3d(axes) or "cameraposition" in axes.props
        self.is_polar = axes.is_on("polargrid") and not self.is_3d
        self.has_cartesian_axes = axes.is_on("visible") and not self.is_polar
        # Small subplots get a smaller font.
        default_size = min(10.0, max(5.0, 3.5 + min(outer_size[0] / 1.3, outer_size[1]) / 30))
        self.text_style = styles.get_text_style(axes, styles.TextStyle(default_size), outer_size[1])
        self.font_size = self.text_style.size
        self.directions = np.array([-1 if axes[f"{axis}dir"] == "reverse" else 1 for axis in "xyz"])
        self.box_size = outer_size  # the width and height of the plot box, once it is laid out
        self.artists: dict[GraphicsObject, Any] = {}  # the legend handle of each series
        self.ax: Any = None
        self.scene: Any = None  # the `Scene` that series are being added to, if any
        self._captions: dict[str, Label] = {}

    def _create_caption(self, role: str) -> Label:
        axes, caption = self.axes, self.axes.decorations.get(role)
        if not caption or not axes.get_decoration_text(role):
            return Label("", self.text_style)
        if role == "title":
            size, weight, color = axes["titlefontsizemultiplier"], axes["titlefontweight"], "black"
        else:
            size, weight, color = (
                axes["labelfontsizemultiplier"],
                axes["fontweight"],
                axes[f"{role[0]}color"],
            )
        default = self.text_style._replace(
            size=self.font_size * size, weight=styles.get_weight(weight), color=color
        )
        style = styles.get_text_style(caption, default, self.outer_size[1])
        label = styles.create_label(caption, style)
        excess = label.width / (self.outer_size[role in ("ylabel", "zlabel")] * 0.86)
        if excess > 1 and style.size > _MIN_CAPTION_SIZE:
            return styles.create_label(
                caption, style._replace(size=max(style.size / excess, _MIN_CAPTION_SIZE))
            )
        return label

    def get_caption(self, role: str) -> Label:
        """Return the title or axis label `role`, reduced in size if it is longer than the axes."""
        if role not in self._captions:
            self._captions[role] = self._create_caption(role)
        return self._captions[role]

    def get_automatic_caption(self, role: str) -> Label | None:
        """Return the title or axis label `role`, or None if it is empty or has a `position`."""
        label = self.get_caption(role)
        return label if label.text and "position" not in self.axes.decorations[role].props else None

    def create_tick_label(self, axis: str, text: str) -> Label:
        interpreter = self.axes["ticklabelinterpreter"]
        if f"{axis}ticklabel" not in self.axes.props:
            text = f"${text}$" if interpreter == "latex" else text
            interpreter = interpreter.replace("none", "tex")
        return Label(text, self.text_style._replace(color=self.axes[f"{axis}color"]), interpreter)

    def has_manual_ticks(self, axis: str) -> bool:
        return f"{axis}tick" in self.axes.props or f"{axis}ticklabel" in self.axes.props

    def get_ticks(self, axis: str) -> list[tuple[float, Label]]:
        """Return the visible ticks of `axis` with their labels, which repeat if too few."""
        ticks, labels = self.scales.get_ticks(axis), self.scales.get_tick_labels(axis) or [""]
        is_inside = np.abs(self.normalize(axis, ticks) - 0.5) <= 0.5 + 1e-9
        return [
            (ticks[index], self.create_tick_label(axis, labels[index % len(labels)]))
            for index in np.flatnonzero(is_inside).tolist()
        ]

    def get_tick_rotation(self, axis: str) -> float:
        """Return the angle of the tick labels of a 2-D `axis`, in degrees."""
        name = f"{axis}ticklabelrotation"
        if axis == "x" and "xticklabel" in self.axes.props and name not in self.axes.props:
            return self._automatic_rotation
        return self.axes[name]

    @cached_property
    def _automatic_rotation(self) -> float:
        """The least angle at which manual x tick labels, such as dates, do not overlap."""
        # The layout depends on the angle, so the length of the axis is an estimate.
        margin = 0 if has_manual_position(self.axes) else _MARGIN_EMS * self.font_size
        length = self.outer_size[0] - margin
        ticks = [(value, label) for value, label in self.get_ticks("x") if label.text]
        offsets = self.normalize("x", [value for value, _ in ticks]) * length
        gaps = np.abs(np.diff(offsets))
        widths = np.array([label.width for _, label in ticks])
        if (gaps >= (widths[:-1] + widths[1:]) / 2).all():
            return 0.0
        height = max(label.height for _, label in ticks)
        return next((angle for angle in (30, 45) if gaps.min() * sin(radians(angle)) >= height), 90)

    def get_unit(self, axis: str) -> float:
        """Return the data value that is 1 in the coordinates of the matplotlib axes."""
        magnitude = max(map(abs, self.scales.get_limits(axis)))
        is_ordinary = 1 / _MAX_UNSCALED_LIMIT < magnitude < _MAX_UNSCALED_LIMIT
        return 1.0 if is_ordinary or self.scales.is_log(axis) else magnitude

    def to_axis(self, axis: str, values: Any) -> NDArray:
        """Return `values` in the coordinates of a 2-D matplotlib axes, with NaN for gaps."""
        data, (low, high) = np.asarray(values, float), self.scales.get_limits(axis)
        if self.scales.is_log(axis):
            return np.where(
                (data > 0) & (data < np.inf),
                np.clip(data, 1 / MAX_COORDINATE, MAX_COORDINATE),
                np.nan,
            )
        unit = self.get_unit(axis)
        low, high = low / unit, high / unit
        overshoot = (high - low) * _MAX_OVERSHOOT
        return np.where(
            np.isinf(data), np.nan, np.clip(data / unit, low - overshoot, high + overshoot)
        )

    def normalize(self, axis: str, values: Any) -> NDArray:
        """Return `values` as fractions of the length of `axis`, in its displayed direction."""
        data, limits = self.to_axis(axis, values), self.to_axis(axis, self.scales.get_limits(axis))
        if self.scales.is_log(axis):
            data, limits = np.log(data), np.log(limits)
        start, end = limits[:: self.directions["xyz".index(axis)]]
        return (data - start) / (end - start)

    def get_default_z(self) -> float:
        """Return the z of series that have no `zdata`."""
        return self.scales.get_limits("z")[0] if self.scales.is_log("z") else 0.0

    def normalize_points(self, x: Any, y: Any, z: Any = ()) -> NDArray:
        """Return the normalized coordinates of `x`, `y` and `z` along a new last axis."""
        z = z if np.size(z) else np.full(np.shape(x), self.get_default_z())
        return np.stack(list(map(self.normalize, "xyz", (x, y, z))), axis=-1)

    @property
    def clips_markers(self) -> bool:
        """Automatic limits hold all the data, so a marker on the frame can be drawn whole."""
        return not self.axes.props.keys().isdisjoint(("xlim", "ylim", "rtick"))

    @cached_property
    def spans(self) -> NDArray:
        """The length of each axis in data units or decades, relative to the longest."""
        limits = np.array(
            [
                (np.log10 if self.scales.is_log(axis) else np.array)(self.scales.get_limits(axis))
                for axis in "xyz"
            ]
        )
        lengths = np.diff(limits / 2).ravel()
        return lengths / lengths.max()

    @cached_property
    def box_aspect(self) -> NDArray:
        props = self.axes.props
        aspect = np.array(props.get("plotboxaspectratio", (1.0, 1.0, 1.0)))
        if "dataaspectratio" in props:
            aspect = self.spans / props["dataaspectratio"]
        return np.clip(np.nan_to_num(aspect / aspect.max(), nan=1.0), 1e-4, 1)

    @cached_property
    def camera(self) -> Camera:
        props = self.axes.props
        azimuth, elevation = np.nan_to_num(self.axes["view"], posinf=0, neginf=0).tolist()
        camera = Camera(azimuth, elevation, self.box_aspect)
        camera.is_perspective = self.axes["projection"] == "perspective"
        rigid = ("dataaspectratio", "plotboxaspectratio", "cameraviewangle", "cameraupvector")
        camera.is_stretched = props.keys().isdisjoint(rigid)
        if 0 < props.get("cameraviewangle", 0) < 180:
            camera.view_angle = props["cameraviewangle"]
        if props.get("cameratarget"):
            camera.target = np.nan_to_num(self.normalize_points(*props["cameratarget"]), nan=0.5)
        if props.get("cameraupvector"):
            up = props["cameraupvector"] / self.spans * self.directions * self.box_aspect
            camera.up = np.nan_to_num(normalize_vectors(up))
        if props.get("cameraposition"):
            target = 0.5 if camera.target is None else camera.target
            x, y, z = offset = (
                self.normalize_points(*props["cameraposition"]) - target
            ) * self.box_aspect
            if (distance := np.linalg.norm(offset)) > 0:
                camera.azimuth = np.degrees(np.arctan2(x, 0.0 - y))
                camera.elevation = np.degrees(np.arctan2(z, np.hypot(x, y)))
                camera.distance = float(2 * distance / np.linalg.norm(self.box_aspect))
        return camera

    @cached_property
    def lights(self) -> list[GraphicsObject]:
        return [obj for obj in self.axes.iterate_visible() if obj.object_type == "light"]

    @cached_property
    def colormap(self) -> NDArray:
        """RGBA rows, followed by a transparent row for NaN."""
        rgb = np.clip(np.nan_to_num(get_colormap(self.axes)), 0, 1)
        return np.vstack([np.column_stack([rgb, np.ones(len(rgb))]), np.zeros(4)])

    @cached_property
    def color_limits(self) -> tuple[float, float]:
        low, high = self.scales.get_color_limits()
        margin = 0.0 if high > low else abs(low) / 10 or 1.0
        return low - margin, high + margin

    @property
    def has_log_colors(self) -> bool:
        return self.axes["colorscale"] == "log" and self.color_limits[0] > 0

    def normalize_colors(self, data: NDArray) -> NDArray:
        """Return `data` as fractions of the color limits."""
        data, limits = data.astype(float), np.array(self.color_limits)
        if self.has_log_colors:
            data, limits = np.log(data), np.log(limits)
        fractions = (data - limits[0]) / (limits[1] - limits[0])
        return np.clip(fractions, -1e6, 1e6)

    def scale_colors(self, obj: GraphicsObject, data: NDArray, is_rgb: bool) -> NDArray:
        """Return `data` with a last axis of RGB from 0 to 1, or of one fraction of the colormap."""
        if is_rgb:
            maximum = np.iinfo(data.dtype).max if data.dtype.kind in "iu" else 1
            rgb = data[..., :3] if data.shape[-1] >= 3 else data[..., [0, 0, 0]]
            return np.clip(np.nan_to_num(rgb / maximum), 0, 1)
        if obj.has("cdatamapping") and obj["cdatamapping"] == "direct":
            indices = np.clip(np.nan_to_num(data.astype(float)), -1, 1e9) - (data.dtype.kind == "f")
            return (np.floor(indices)[..., None] + 0.5) / (len(self.colormap) - 1)
        return self.normalize_colors(data)[..., None]

    def map_colors(self, scaled: NDArray) -> NDArray:
        """Return `scaled`, a result of `scale_colors`, as RGBA."""
        if scaled.shape[-1] == 3:
            return np.concatenate([scaled, np.ones_like(scaled[..., :1])], axis=-1)
        count = len(self.colormap) - 1
        indices = np.clip(scaled[..., 0] * count, 0, count - 1)
        return self.colormap.take(np.fmin(indices, count).astype(int), axis=0)

    def get_colors(self, obj: GraphicsObject, data: NDArray, is_rgb: bool = False) -> NDArray:
        return self.map_colors(self.scale_colors(obj, data, is_rgb))

    def map_pixels(self, obj: GraphicsObject, data: NDArray) -> NDArray:
        """Return the color matrix `data` as 8-bit RGBA, converted in strips to bound memory use."""
        data = data.reshape(*data.shape[:2], -1) if data.ndim > 3 else data
        strips = np.array_split(data, min(len(data), data.size // 200_000 + 1))
        colors = (self.get_colors(obj, strip, data.ndim == 3) for strip in strips)
        return np.concatenate([(strip * 255 + 0.5).astype(np.uint8) for strip in colors])

    @cached_property
    def _alpha_limits(self) -> tuple[float, float]:
        if "alim" in self.axes.props:
            return self.axes["alim"]
        arrays = [
            obj.get_flat_array("alphadata" if obj.has("alphadata") else "facevertexalphadata")
            for obj in self.axes.iterate_visible()
            if obj.has("alphadatamapping") and obj["alphadatamapping"] == "scaled"
        ]
        values = np.concatenate([np.empty(0), *(data for data in arrays if data.size > 1)])
        values = values[np.isfinite(values)]
        return (values.min(), values.max()) if values.size and np.ptp(values) else (0.0, 1.0)

    def scale_alphas(self, obj: GraphicsObject, data: NDArray) -> NDArray:
        """Return the alpha `data` of `obj` as opacities from 0 to 1, through a linear alphamap."""
        low, high = {"none": (0, 1), "direct": (1, _ALPHA_LEVELS)}.get(
            obj["alphadatamapping"]
        ) or self._alpha_limits
        fractions = (data - low) / (high - low)
        return np.clip(np.nan_to_num(fractions), 0, 1)
