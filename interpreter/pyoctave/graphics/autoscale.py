"""The automatic limits, ticks and tick labels of an axes."""

from collections.abc import Iterable, Sequence
from functools import cached_property
from math import ceil, floor, inf, isfinite, log10

lazy import numpy as np

from pyoctave.graphics import geometry
from pyoctave.graphics.objects import DataBounds, GraphicsObject, is_3d
from pyoctave.graphics.units import get_in_units
from pyoctave.values.types import NDArray

Limits = tuple[float, float]

# Larger coordinates, as from a diverging iteration, would overflow in the renderer.
MAX_COORDINATE = 1e300
_TOLERANCE = 1e-10
# Their extent depends on other objects: on the scales of the axes, or on their own children.
_UNCACHED_TYPES = ("errorbar", "hggroup")
_MAX_EXTENT_COUNT = 4  # more cached extents are merged into one that holds their extreme values
_CAP_FRACTION = 0.01  # half the length of an error bar's cap, as a fraction of the data's range


def compute_tick_step(low: float, high: float, interval_count: float = 5) -> float:
    """Return the step of 1, 2 or 5 times a power of ten that best gives `interval_count` steps."""
    raw_step = (high - low) / interval_count
    power = 10.0 ** floor(log10(raw_step))
    square = (raw_step / power) ** 2
    return power * (1 if square < 2 else 2 if square < 10 else 5 if square < 50 else 10)


def compute_linear_ticks(low: float, high: float, interval_count: float = 5) -> list[float]:
    step = compute_tick_step(low, high, interval_count)
    multiples = range(ceil(low / step - _TOLERANCE), floor(high / step + _TOLERANCE) + 1)
    return [multiple * step for multiple in multiples]


def compute_log_ticks(low: float, high: float, max_count: float = 10) -> list[float]:
    powers = range(ceil(log10(low) - _TOLERANCE), floor(log10(high) + _TOLERANCE) + 1)
    if len(powers) < 2:
        return compute_linear_ticks(low, high)
    stride = ceil(len(powers) / max(max_count, 2))
    return [10.0**power for power in powers if power % stride == 0]


def format_tick_labels(ticks: Sequence[float], logarithmic: bool = False) -> list[str]:
    if logarithmic and all(tick > 0 and round(log10(tick), 9) % 1 == 0 for tick in ticks):
        return [f"10^{{{round(log10(tick))}}}" for tick in ticks]
    for digits in range(5, 18):  # the least precision that makes the labels distinct
        labels = [f"{tick + 0.0:.{digits}g}" for tick in ticks]
        if len(set(labels)) == len(set(ticks)):
            break
    return labels


def _find_finite_range(arrays: Iterable[NDArray], positive: bool = False) -> Limits | None:
    values = np.concatenate([np.empty(0), *(data.ravel() for data in arrays)])
    values = values[(values > (1 / MAX_COORDINATE if positive else -inf)) & (values < inf)]
    if not values.size:
        return None
    low, high = np.clip([values.min(), values.max()], -MAX_COORDINATE, MAX_COORDINATE).tolist()
    return low, high


def _widen_limits(low: float, high: float) -> Limits:
    """Return `low` and `high`, moved apart if they are too close to draw between."""
    magnitude = max(abs(low), abs(high))
    if magnitude < 1 / MAX_COORDINATE:
        return -1.0, 1.0
    return (
        (low - magnitude / 10, high + magnitude / 10)
        if high - low <= magnitude * 1e-13
        else (low, high)
    )


def _align_limits(low: float, high: float) -> Limits:
    # Rounding outwards can increase the step, which requires rounding again.
    for _ in range(2):
        step = compute_tick_step(low, high)
        low, high = floor(low / step + _TOLERANCE) * step, ceil(high / step - _TOLERANCE) * step
    return low, high


def _get_enclosed_data(obj: GraphicsObject) -> geometry.Points:
    """Return the coordinates that the limits must enclose, with the caps of error bars."""
    extent = list(geometry.get_data_extent(obj))
    if obj.object_type == "errorbar":
        for index, errors in enumerate(("ldata", "xldata")):
            if np.size(obj[errors]) and (ends := _find_finite_range([extent[index]])):
                margin = _CAP_FRACTION * (ends[1] - ends[0])
                is_log = (obj.find_ancestor("axes") or obj.parent)["xy"[index] + "scale"] == "log"
                caps = () if is_log else (ends[0] - margin, ends[1] + margin)
                extent[index] = np.append(extent[index], caps)
    return tuple(extent)


def _summarize_values(arrays: Iterable[NDArray]) -> NDArray:
    """Return the least, least positive and greatest finite values in `arrays`, where they exist."""
    values = np.concatenate([np.empty(0), *(data.ravel() for data in arrays)])
    values = values[np.isfinite(values)]
    if not values.size:
        return values
    least_positive = values.min(where=values > 1 / MAX_COORDINATE, initial=inf)
    return np.array([values.min(), least_positive, values.max()])


def _update_bounds(axes: GraphicsObject) -> DataBounds:
    """Return the cached bounds of `axes`, extended by the children added since the last call.

    Linked axes read their limits after every plot, which would otherwise take quadratic time.
    """
    bounds, children = axes.data_bounds, axes.children
    if bounds is None:
        bounds = axes.data_bounds = DataBounds([], [])
    added = children[bounds.child_count :]
    bounds.child_count = len(children)
    for child in added:
        child.is_measured = True
        if child.props.get("visible") == "off":
            continue
        if child.object_type in _UNCACHED_TYPES:
            bounds.uncached_children.append(child)
        else:
            bounds.extents.append(geometry.get_data_extent(child))
    if len(bounds.extents) > _MAX_EXTENT_COUNT:
        summaries = (
            _summarize_values(extent[index] for extent in bounds.extents if index < len(extent))
            for index in range(3)
        )
        bounds.extents = [tuple(summaries)]
    return bounds


class Scales:
    """The limits and ticks of `axes`. Results are cached, so create a new one after any change."""

    polar_limit_factor = 1.1  # the automatic x and y limits, relative to the outermost circle

    def __init__(self, axes: GraphicsObject) -> None:
        self.axes = axes
        self._limits: dict[str, Limits] = {}

    @cached_property
    def _extents(self) -> list[geometry.Points]:
        bounds = _update_bounds(self.axes)
        extents = list(bounds.extents)
        for child in bounds.uncached_children:
            members = child.iterate_visible() if child.object_type == "hggroup" else [child]
            extents += map(_get_enclosed_data, members)
        return extents

    def is_log(self, axis: str) -> bool:
        return self.axes[f"{axis}scale"] == "log"

    def get_data_limits(self, axis: str) -> Limits | None:
        index = "xyz".index(axis)
        arrays = (extent[index] for extent in self._extents if index < len(extent))
        return _find_finite_range(arrays, self.is_log(axis))

    def get_tight_limits(self, axis: str) -> Limits | None:
        data_range = self.get_data_limits(axis)
        return data_range and _widen_limits(*data_range)

    def _get_equal_limits(self, axis: str, tight: Limits) -> Limits:
        """Return the `tight` limits of `axis`, widened so that equal scales fill the box."""
        axes = self.axes
        width, height = get_in_units(axes, "position", "pixels")[2:]
        sides = dict.fromkeys("xyz", 1.0) if is_3d(axes) else {"x": width, "y": height}
        if axis not in sides or not min(sides.values()) > 0 or any(map(self.is_log, sides)):
            return tight
        span = 0.0
        for other in sides.keys() - {axis}:
            start, end = axes[f"{other}lim"] or self.get_tight_limits(other) or (0.0, 0.0)
            span = max(span, abs(end - start) * sides[axis] / sides[other])
        margin = (span - (tight[1] - tight[0])) / 2
        return (tight[0] - margin, tight[1] + margin) if 0 < margin < MAX_COORDINATE else tight

    def _compute_automatic_limits(self, axis: str) -> Limits:
        data_range = self.get_tight_limits(axis)
        if data_range is None:
            return (0.1, 1.0) if self.is_log(axis) else (0.0, 1.0)
        if self.axes.is_on("widenlimits") and "dataaspectratio" in self.axes.props:
            return self._get_equal_limits(axis, data_range)
        low, high = data_range
        method = self.axes[f"{axis}limitmethod"]
        if method == "tight":
            return data_range
        if self.is_log(axis):
            return 10.0 ** floor(log10(low) + _TOLERANCE), 10.0 ** ceil(log10(high) - _TOLERANCE)
        margin = 0.07 * (high - low)
        return (low - margin, high + margin) if method == "padded" else _align_limits(low, high)

    def get_limits(self, axis: str) -> Limits:
        """Return finite, increasing limits. An infinite manual limit follows the data."""
        if axis not in self._limits:
            if (
                axis in "xy"
                and self.axes.is_on("polargrid")
                and f"{axis}lim" not in self.axes.props
            ):
                radius = max(self.get_radial_ticks()) * self.polar_limit_factor
                self._limits[axis] = _widen_limits(-abs(radius), abs(radius))
                return self._limits[axis]
            manual = sorted(self.axes[f"{axis}lim"] or (-inf, inf))
            usable = [isfinite(end) and (end > 0 or not self.is_log(axis)) for end in manual]
            if not all(usable):
                tight = self.axes[f"{axis}lim"] and self.get_tight_limits(axis)
                data_range = tight or self._compute_automatic_limits(axis)
                manual = sorted(
                    end if is_usable else automatic
                    for end, is_usable, automatic in zip(manual, usable, data_range)
                )
            self._limits[axis] = _widen_limits(
                max(manual[0], -MAX_COORDINATE), min(manual[1], MAX_COORDINATE)
            )
        return self._limits[axis]

    def get_ticks(self, axis: str) -> Sequence[float]:
        manual = self.axes[f"{axis}tick"]
        if manual is not None:
            return manual
        return (compute_log_ticks if self.is_log(axis) else compute_linear_ticks)(
            *self.get_limits(axis)
        )

    def get_tick_labels(self, axis: str) -> list[str]:
        manual = self.axes[f"{axis}ticklabel"]
        return (
            format_tick_labels(self.get_ticks(axis), self.is_log(axis))
            if manual is None
            else manual
        )

    def get_radial_ticks(self) -> Sequence[float]:
        """Return the radii of the circles of a polar grid. Automatic ones start at 0."""
        if self.axes["rtick"]:
            return self.axes["rtick"]
        extents = map(_get_enclosed_data, self.axes.iterate_visible())
        curves = (extent for extent in extents if extent and extent[0].shape == extent[1].shape)
        data_range = _find_finite_range((np.hypot(*extent[:2]) for extent in curves), positive=True)
        radius = data_range[1] if data_range else 1.0
        step = compute_tick_step(-radius, radius)
        return [index * step for index in range(ceil(radius / step - _TOLERANCE) + 1)]

    def get_color_limits(self) -> Limits:
        manual = self.axes["clim"]
        if manual and all(map(isfinite, manual)):
            clamped = (min(max(limit, -MAX_COORDINATE), MAX_COORDINATE) for limit in manual)
            return _widen_limits(*sorted(clamped))
        scaled = (
            geometry.get_color_data(obj)
            for obj in self.axes.iterate_visible()
            if not obj.has("cdatamapping") or obj["cdatamapping"] == "scaled"
        )
        low, high = _find_finite_range(data for data in scaled if data.ndim < 3) or (0.0, 1.0)
        return (low - 1, high + 1) if low == high else (low, high)
