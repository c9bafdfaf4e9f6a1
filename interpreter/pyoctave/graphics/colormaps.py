"""The named colormaps, each a function from a length to an n-by-3 table of RGB."""

import os
from collections.abc import Callable, Sequence
from functools import cache
from typing import Any
lazy from ast import literal_eval
lazy from importlib.util import find_spec

lazy import numpy as np

from pyoctave.graphics.objects import GraphicsObject
from pyoctave.graphics.properties import COLOR_ORDER
from pyoctave.values.types import NDArray

DEFAULT_LENGTH = 256
Colormap = Callable[[int], NDArray]


def _make_ramp(n: int) -> NDArray:
    return np.arange(n) / max(n - 1, 1)


def _make_ramp_colormap(channels: Callable[[NDArray], tuple[Any, ...]]) -> Colormap:
    return lambda n: np.column_stack(np.broadcast_arrays(*channels(_make_ramp(n)), np.empty(n))[:3])


def _make_cyclic_colormap(*colors: Sequence[float]) -> Colormap:
    return lambda n: np.array(colors, float)[np.arange(n) % len(colors)]


@cache
def _load_listed_colors(name: str) -> NDArray:
    """Return the colors of matplotlib's listed colormap `name`, parsed from its source file.

    The public `matplotlib.colormaps` costs 0.2 s of imports, which a script that calls `colormap`
    or `viridis` without drawing would otherwise avoid. A test compares the two.
    """
    package: Any = find_spec("matplotlib")
    path = os.path.join(os.path.dirname(package.origin), "_cm_listed.py")
    with open(path, encoding="utf-8") as file:
        listing = file.read().partition(f"_{name}_data = ")[2]
    return np.array(literal_eval(listing.partition("\n\n")[0]))


def _make_listed_colormap(name: str) -> Colormap:
    def table(n: int) -> NDArray:
        colors = _load_listed_colors(name)
        samples = np.linspace(0, 1, n) if n != 1 else np.ones(1)
        return np.column_stack(
            [np.interp(samples, _make_ramp(len(colors)), part) for part in colors.T]
        )

    return table


def hsv_to_rgb(hue: NDArray, saturation: Any, value: Any) -> NDArray:
    """Return the RGB components of `hue`, `saturation` and `value` along a new last axis."""
    sectors = hue[..., None] * 6
    sixths = (np.array([5, 3, 1]) + sectors) % 6
    attenuation = np.clip(np.minimum(sixths, 4 - sixths), 0, 1)
    return np.asarray(value)[..., None] * (1 - np.asarray(saturation)[..., None] * attenuation)


def _compute_jet(n: int) -> NDArray:
    if n < 3:
        return np.array([[0.0, 0, 1], [0, 1, 1]])[2 - n :]
    quarter = -(-n // 4)
    pulse = np.r_[1 : quarter + 1, [quarter] * (quarter - 1), quarter:0:-1] / quarter
    green = (quarter + 1) // 2 - (n % 4 == 1)
    samples = np.arange(n)[:, None] - green - np.array([quarter, 0, -quarter])
    return np.interp(samples, np.arange(len(pulse)), pulse, left=0, right=0)


def _compute_hot(n: int) -> NDArray:
    if n < 3:
        return np.array([[1.0, 1, 0.5], [1, 1, 1]])[2 - n :]
    part = 3 * n // 8
    channels = (np.arange(1, n + 1)[:, None] - [0, part, 2 * part]) / [part, part, n - 2 * part]
    return np.clip(channels, 0, 1)


def _compute_gray(n: int) -> NDArray:
    return np.repeat(_make_ramp(n)[:, None], 3, axis=1)


def _compute_bone(n: int) -> NDArray:
    gray, tint = 7 * _compute_gray(n), _compute_hot(n)[:, ::-1]
    return (gray + tint) / 8


def _compute_pink(n: int) -> NDArray:
    total = 2 * _compute_gray(n) + _compute_hot(n)
    return np.sqrt(total / 3)


def _compute_lines(count: int) -> NDArray:
    colors = [(0.0, 0.0, 1.0)] if count == 1 else COLOR_ORDER  # Octave's `lines (1)` is pure blue
    return _make_cyclic_colormap(*colors)(count)


def _compute_ocean(n: int) -> NDArray:
    starts = np.array([n - 1 - n // 3, n - 1 - 2 * (n // 3), 0])
    return np.clip((np.arange(n)[:, None] - starts) / np.maximum(n - 1 - starts, 1), 0, 1)


def _compute_rainbow(x: NDArray) -> tuple[NDArray, ...]:
    stops = (0, 0.4, 0.6, 0.8, 1)
    channels = (1, 1, 0, 0, 2 / 3), (0, 1, 1, 0, 0), (0, 0, 0, 1, 1)
    return tuple(np.interp(x, stops, channel) for channel in channels)


def _compute_cubehelix(x: NDArray) -> tuple[NDArray, ...]:
    turns = 0.5 / 3 + 1 - 1.5 * x
    angle, amplitude = 2 * np.pi * (turns), x * (1 - x) / 2
    weights = (-0.14861, 1.78277), (-0.29227, -0.90649), (1.97294, 0.0)
    return tuple(
        np.clip(x + amplitude * (a * np.cos(angle) + b * np.sin(angle)), 0, 1) for a, b in weights
    )


def _compute_colorcube(n: int) -> NDArray:
    """Return `n` colors: mixtures from a regular cube, then red, green, blue and gray ramps."""
    if n <= 8:
        return _compute_gray(n)
    side = int(round(n ** (1 / 3), 9))
    blues = side - (side**3 == n and side > 2)
    cube = np.array(
        [(r, g, b) for b in _make_ramp(blues) for r in _make_ramp(side) for g in _make_ramp(side)]
    )
    cube = cube[(np.ptp(cube, axis=1) > 0) & ((cube == 0).sum(axis=1) < 2)]
    length = (n - len(cube) - 1) // 4
    ramps = np.kron(np.eye(3), _make_ramp(length + 1)[1:, None])
    return np.vstack([cube, ramps, _compute_gray(n - len(cube) - len(ramps))])


COLORMAPS: dict[str, Colormap] = {
    "autumn": _make_ramp_colormap(lambda x: (1.0, x, 0.0)),
    "bone": _compute_bone,
    "colorcube": _compute_colorcube,
    "cool": _make_ramp_colormap(lambda x: (x, 1 - x, 1.0)),
    "copper": _make_ramp_colormap(lambda x: (np.minimum(1.25 * x, 1), 0.7812 * x, 0.4975 * x)),
    "cubehelix": _make_ramp_colormap(_compute_cubehelix),
    "flag": _make_cyclic_colormap((1, 0, 0), (1, 1, 1), (0, 0, 1), (0, 0, 0)),
    "gray": _compute_gray,
    "hot": _compute_hot,
    "hsv": lambda n: hsv_to_rgb(np.arange(n) / max(n, 1), 1.0, 1.0),
    "jet": _compute_jet,
    "lines": _compute_lines,
    "ocean": _compute_ocean,
    "pink": _compute_pink,
    "prism": _make_cyclic_colormap(
        (1, 0, 0), (1, 0.5, 0), (1, 1, 0), (0, 1, 0), (0, 0, 1), (2 / 3, 0, 1)
    ),
    "rainbow": _make_ramp_colormap(_compute_rainbow),
    "spring": _make_ramp_colormap(lambda x: (1.0, x, 1 - x)),
    "summer": _make_ramp_colormap(lambda x: (x, 0.5 + x / 2, 0.4)),
    "turbo": _make_listed_colormap("turbo"),
    "viridis": _make_listed_colormap("viridis"),
    "white": _make_cyclic_colormap((1, 1, 1)),
    "winter": _make_ramp_colormap(lambda x: (0.0, x, 1 - x / 2)),
}


def get_colormap(obj: GraphicsObject) -> NDArray:
    """Return the colormap of `obj`, or else that of its figure, or else the default."""
    table = obj.props.get("colormap", obj.figure.props.get("colormap"))
    return _load_listed_colors("viridis") if table is None else table
