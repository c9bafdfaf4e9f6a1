"""Pictures of the figures that differ, each made once.

matplotlib takes longer over one figure than marking a submission does. So a plain plot of lines and
points is sketched by the report itself, and only the first few others are drawn in full.
"""

import json
import os
from base64 import b64encode
from collections.abc import Iterator
from importlib import import_module
from multiprocessing.connection import Connection
from typing import Any

import numpy as np

from pyoctave.check.assignment import Limits
from pyoctave.check.compare_figures import Figure, series_of
from pyoctave.check.job import Job
from pyoctave.check.pool import Task, run_tasks
from pyoctave.graphics.snapshot import deserialize_figure
lazy from pyoctave.graphics.render.export import encode_image

Picture = dict[str, Any]

_DOTS_PER_INCH = 70
_LEFT, _RIGHT, _TOP, _BOTTOM = 56, 384, 12, 272  # of the axes, in the report's 400 by 300 box
_MOST_POINTS, _MOST_SERIES = 2000, 50


def _is_plain(figure: Figure) -> bool:
    if len(figure["children"]) != 1:
        return False
    axes = figure["children"][0]
    is_linear = "log" not in (axes["props"].get("xscale"), axes["props"].get("yscale"))
    return is_linear and all(
        node["kind"] in ("line", "scatter", "text") for node in axes["children"]
    )


def _scale(values: np.ndarray, start: int, end: int) -> tuple[np.ndarray, list[tuple[int, str]]]:
    """The values' places between two coordinates, and round ticks with theirs."""
    low, high = values.min(), values.max()
    margin = 0.05 * (high - low) or 0.1 * abs(high) or 1
    low, high = low - margin, high + margin
    decade = 10 ** np.floor(np.log10((high - low) / 6))
    step = decade * next(n for n in (1, 2, 5, 10) if (high - low) / (n * decade) <= 6.5)
    ticks = np.arange(np.ceil(low / step), high / step) * step + 0
    places = np.interp(ticks, (low, high), (start, end))
    labelled = [(round(place), f"{tick:.5g}") for place, tick in zip(places, ticks)]
    return np.interp(values, (low, high), (start, end)), labelled


def sketch(figure: Figure) -> Picture | None:
    """The paths and ticks of a plain plot, or None for any other figure."""
    series = series_of([figure]) if _is_plain(figure) else []
    if any(one.arrays.keys() != {"xdata", "ydata"} for one in series) or len(series) > _MOST_SERIES:
        return None
    curves = []
    for one in series:
        x, y = one.arrays["xdata"][0], one.arrays["ydata"][0]
        points = np.column_stack([x[: len(y)], y[: len(x)]])[:: len(x) // _MOST_POINTS + 1]
        curves.append(points[(np.abs(points) < 1e300).all(axis=1)])
    if not sum(map(len, curves)):
        return None
    x, x_ticks = _scale(np.vstack(curves)[:, 0], _LEFT, _RIGHT)
    y, y_ticks = _scale(np.vstack(curves)[:, 1], _BOTTOM, _TOP)
    places = map("{:.1f} {:.1f}".format, x, y)
    paths = []
    for one, curve in zip(series, curves):
        is_points = one.is_points or len(curve) == 1
        own = [next(places) + "h0" * is_points for _ in curve]
        paths.append((is_points, "M" + ("M" if is_points else "L").join(own)))
    return {"paths": paths, "x_ticks": x_ticks, "y_ticks": y_ticks}


def _draw(job: Job, folder: str, connection: Connection) -> None:
    try:
        png = encode_image(deserialize_figure(json.loads(job.input)), "png", _DOTS_PER_INCH)
        connection.send_bytes(json.dumps({"png": b64encode(png).decode()}).encode())
    finally:
        os._exit(0)


def _drawing(key: str, figure: str) -> Task[Picture]:
    reply = yield Job({}, "", Limits(), input=figure)
    return {"key": key, "png": reply.get("png", "")}


def draw_all(figures: dict[str, str], workers: int) -> Iterator[Picture]:
    """From figures as JSON to PNG, in processes that a bad figure cannot take down."""
    if figures:
        import_module("pyoctave.graphics.render.export")  # once, rather than in each child
    return run_tasks((_drawing(*pair) for pair in figures.items()), workers, _draw)
