"""Compares figures by the data that they draw, wherever and in whatever style they draw it."""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np

from pyoctave.check.assignment import Tolerance
from pyoctave.check.error_patterns import are_close, closeness, usual_mistake

Figure = dict[str, Any]

_COORDINATES = ("xdata", "ydata", "zdata", "udata", "vdata", "wdata", "ldata", "value", "values")
_FAMILIES = {"scatter": "line", "stair": "line"}
_SMOOTH_POINTS, _SAMPLING_ERROR = 20, 0.005


class Series(NamedTuple):
    family: str
    arrays: dict[str, np.ndarray]
    figure: int  # its figure's place in the list
    is_points: bool

    @property
    def name(self) -> str:
        return "set of points" if self.is_points else self.family


def series_of(figures: Sequence[Figure]) -> list[Series]:
    return [one for place, figure in enumerate(figures) for one in _series(figure, place)]


def _series(node: Figure, figure: int) -> Iterator[Series]:
    props, kind = node["props"], node["kind"]
    if props.get("visible") == "off" and kind not in ("figure", "axes"):
        return
    names = (*_COORDINATES, "cdata") if kind == "image" else _COORDINATES
    arrays = {name: data for name in names if (data := _array(props.get(name))).size}
    if kind in ("surface", "contour") and len(arrays) == 3:
        arrays = _on_grid(arrays, props["zdata"])
    if arrays:
        is_points = kind == "scatter" or (kind == "line" and props.get("linestyle") == "none")
        yield Series(_FAMILIES.get(kind) or kind, arrays, figure, is_points)
    for child in node["children"]:
        yield from _series(child, figure)


def _on_grid(arrays: dict[str, np.ndarray], heights: Any) -> dict[str, np.ndarray]:
    """Vectors of coordinates, as `meshgrid` would spread them."""
    x, y = arrays["xdata"], arrays["ydata"]
    if not isinstance(heights, dict) or heights["shape"] != [y.size, x.size]:
        return arrays
    return arrays | {"xdata": np.repeat(x, y.size, axis=1), "ydata": np.tile(y, x.size)}


def _array(data: Any) -> np.ndarray:
    values = data["values"] if isinstance(data, dict) else [] if data is None else data
    return np.array(values, float).reshape(1, -1)


def steady(runs: Sequence[list[Series]]) -> list[Series]:
    """The series that every run drew alike."""
    first, *others = runs
    exact = Tolerance(0, 0)
    kept: dict[Any, Series] = {}  # a figure that was saved is there twice
    for one in first:
        if all(any(_is_same(one, other, exact) for other in run) for run in others):
            kept.setdefault((one.family, *(data.tobytes() for data in one.arrays.values())), one)
    return list(kept.values())


def _in_order(series: Series) -> dict[str, np.ndarray]:
    if len({data.size for data in series.arrays.values()}) > 1:
        return series.arrays
    order = np.lexsort([data[0].round(6) for data in series.arrays.values()][::-1])
    return {name: data[:, order] for name, data in series.arrays.items()}


def _is_same(expected: Series, given: Series, tolerance: Tolerance) -> bool:
    if expected.family != given.family or expected.arrays.keys() != given.arrays.keys():
        return False
    if any(data.shape != given.arrays[name].shape for name, data in expected.arrays.items()):
        return _is_same_curve(expected, given, tolerance)
    reversed_arrays = {name: data[:, ::-1] for name, data in given.arrays.items()}
    ways = [(expected.arrays, given.arrays), (expected.arrays, reversed_arrays)]
    if expected.is_points:
        ways.append((_in_order(expected), _in_order(given)))
    return any(all(are_close(a[name], b[name], tolerance) for name in a) for a, b in ways)


def _is_same_curve(expected: Series, given: Series, tolerance: Tolerance) -> bool:
    """Whether two lines differ only in how finely they sample one function over one range."""
    pair = expected, given
    if any(
        s.family != "line" or s.is_points or s.arrays.keys() != {"xdata", "ydata"} for s in pair
    ):
        return False
    curves = [np.vstack([s.arrays["xdata"], s.arrays["ydata"]]) for s in map(_sorted_by_x, pair)]
    coarse, fine = sorted(curves, key=lambda curve: curve.size)
    if not are_close(coarse[:, [0, -1]], fine[:, [0, -1]], tolerance):
        return False
    if coarse.shape[1] < _SMOOTH_POINTS:  # a straight line, given by its ends or by more
        return are_close(np.interp(fine[0], *coarse), fine[1], tolerance)
    error = np.abs(np.interp(coarse[0], *fine) - coarse[1]).max()
    return bool(error <= _SAMPLING_ERROR * np.ptp(fine[1])) and fine.shape[1] > coarse.shape[1] + 1


def _sorted_by_x(series: Series) -> Series:
    return series._replace(arrays=_in_order(series))


def _merged_points(given: list[Series]) -> list[Series]:
    """Points that were drawn one call at a time, as the one series that they look like."""
    merged = []
    for figure in {series.figure for series in given}:
        singles = [
            s for s in given if s.figure == figure and {a.size for a in s.arrays.values()} == {1}
        ]
        singles = [s for s in singles if s.arrays.keys() == singles[0].arrays.keys()]
        if len(singles) > 1:
            arrays = {k: np.hstack([s.arrays[k] for s in singles]) for k in singles[0].arrays}
            merged.append(Series("line", arrays, figure, True))
    return merged


class Difference(NamedTuple):
    message: str
    expected_figure: int
    given_figure: int | None


def compare(expected: list[Series], given: list[Series], tolerance: Tolerance) -> Difference | None:
    """Each expected series must be drawn somewhere. Further ones cost nothing."""
    drawn = [*given, *_merged_points(given)]
    missing = [s for s in expected if not any(_is_same(s, one, tolerance) for one in drawn)]
    if not missing:
        return None
    series = missing[0]
    unused = [one for one in drawn if not any(_is_same(s, one, tolerance) for s in expected)]
    rivals = [one for one in unused if one.family == series.family]
    if not rivals:
        message = f"a {series.name} is missing" if given else "nothing is drawn"
        return Difference(message, series.figure, given[-1].figure if given else None)
    rival = max(rivals, key=lambda one: _likeness(series, one, tolerance))
    message = f"a {rival.name} {_how_it_differs(series, rival, tolerance)}"
    return Difference(message, series.figure, rival.figure)


def _likeness(expected: Series, given: Series, tolerance: Tolerance) -> float:
    score = float(expected.is_points == given.is_points)
    for name, data in expected.arrays.items():
        if name in given.arrays and data.shape == given.arrays[name].shape:
            score += 1 + closeness(data, given.arrays[name], tolerance).mean()
    return score


def _how_it_differs(expected: Series, given: Series, tolerance: Tolerance) -> str:
    swap = {"xdata": "ydata", "ydata": "xdata"}
    swapped = given._replace(arrays={swap.get(k, k): data for k, data in given.arrays.items()})
    if _is_same(expected, swapped, tolerance):
        return "has x and y swapped"
    for name, data in expected.arrays.items():
        sent = given.arrays.get(name, np.empty((1, 0)))
        if not are_close(data, sent, tolerance):
            mistake = usual_mistake(data, sent, tolerance)
            if not mistake and data.size != sent.size:
                return f"has the wrong number of points, {sent.size}"
            return f"has {name.removesuffix('data')} data that {mistake or 'is wrong'}"
    return "has the wrong number of dimensions"
