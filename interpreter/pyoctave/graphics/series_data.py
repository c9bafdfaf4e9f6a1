"""Properties of a series that are computed from its other properties or from its siblings."""

from collections.abc import Sequence
from math import ceil, floor

lazy import numpy as np

from pyoctave.graphics.objects import GraphicsObject
from pyoctave.values.errors import OctaveError
from pyoctave.values.types import NDArray, check_element_count


def get_contour_levels(z: NDArray, count: float) -> tuple[float, ...]:
    """Return the minimum of `z` and `count` equally spaced levels inside its range."""
    finite = z[np.isfinite(z)]
    if not (finite.size and 1 <= count < np.inf):
        return ()
    levels = np.linspace(finite.min(), finite.max(), check_element_count((int(count) + 2,)))
    return tuple(levels[:-1].tolist())


def get_stepped_levels(contour: GraphicsObject) -> tuple[float, ...]:
    """Return the multiples of `levelstep` in the range of the contour's `zdata`."""
    z, step = contour.get_flat_array("zdata"), contour["levelstep"]
    if not 0 < step < np.inf:
        raise OctaveError('set: "levelstep" must be greater than 0')
    finite = z[np.isfinite(z)]
    if not finite.size:
        return ()
    first, last = ceil(finite.min() / step), floor(finite.max() / step)
    count = check_element_count((max(last - first + 1, 0),))
    return tuple(((float(first) + np.arange(count)) * step).tolist())


def get_group(series: GraphicsObject) -> list[GraphicsObject]:
    """Return the bar or area series that were drawn by the same call as `series`."""
    group: list[GraphicsObject] = []
    for obj in series.parent.children:
        if obj.object_type == series.object_type:
            if group and obj["groupindex"] <= group[-1]["groupindex"]:
                if series in group:
                    break
                group = []
            group.append(obj)
    return group


def arrange_group(group: Sequence[GraphicsObject]) -> None:
    """Stack the series of `group`, or position its bars side by side."""
    if len(group) < 2 or len({np.size(obj["ydata"]) for obj in group}) > 1:
        return
    base = np.zeros(np.size(group[0]["ydata"]))
    for index, obj in enumerate(group):
        obj.unset("basedata", "barslot")
        if obj.object_type == "bar" and obj["barlayout"] == "grouped":
            obj.update(barslot=(float(index), float(len(group))))
        elif index:
            obj.update(basedata=base)
        base = base + np.nan_to_num(obj.get_flat_array("ydata"))
