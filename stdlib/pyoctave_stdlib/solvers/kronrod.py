"""Adaptive Gauss-Kronrod quadrature, vectorized as Shampine describes it."""

from collections.abc import Callable, Sequence
from functools import cache
from typing import NamedTuple

lazy import numpy as np

from pyoctave.values.types import NDArray

# Takes a vector of points, and returns an element, or a row of them, for each.
Integrand = Callable[[NDArray], NDArray]

# The 15-point Kronrod rule and the 7-point Gauss rule inside it, from an end to the middle.
KRONROD_15 = (
    (0.991455371120812639, 0.022935322010529225, 0),
    (0.949107912342758525, 0.063092092629978553, 0.129484966168869693),
    (0.864864423359769073, 0.104790010322250184, 0),
    (0.741531185599394440, 0.140653259715525919, 0.279705391489276668),
    (0.586087235467691130, 0.169004726639267903, 0),
    (0.405845151377397167, 0.190350578064785410, 0.381830050505118945),
    (0.207784955007898468, 0.204432940075298892, 0),
    (0.0, 0.209482141084727828, 0.417959183673469388),
)


class Accuracy(NamedTuple):
    absolute: float = 1e-10
    relative: float = 1e-6
    max_interval_count: int = 650
    initial_interval_count: int = 10

    def compute_tolerance(self, total: NDArray) -> float:
        size = abs(total.item()) if total.size == 1 else float(abs(total).max(initial=0))
        return max(self.absolute, self.relative * size)


class Estimate(NamedTuple):
    total: NDArray
    error: float
    point_count: int
    is_divergent: bool = False


@cache
def _build_rule() -> NDArray:
    return np.vstack([np.array(KRONROD_15) * [-1, 1, 1], KRONROD_15[-2::-1]]).T


def _build_mapping(a: complex, b: complex) -> Callable[[NDArray], tuple[NDArray, NDArray]]:
    """Return a map from (-1, 1) to (`a`, `b`), with its derivative, that weakens singular ends."""

    def map_points(t: NDArray) -> tuple[NDArray, NDArray]:
        if np.isinf(a) and np.isinf(b):
            return t / (1 - t * t) * np.sign(b), (1 + t * t) / (1 - t * t) ** 2 * np.sign(b)
        if np.isinf(a) or np.isinf(b):
            s, (end, far, sign) = (1 + t) / (1 - t), (a, b, 1) if np.isinf(b) else (b, a, -1)
            return end + np.sign(far) * s * s, sign * np.sign(far) * 4 * s / (1 - t) ** 2
        # Measured from the nearer end, so that points close to it keep their digits.
        near = (b - a) / 4 * (1 - abs(t)) ** 2 * (2 + abs(t))
        return np.where(t < 0, a + near, b - near), 0.75 * (b - a) * (1 - t) * (1 + t)

    return map_points


def _clear_overflowed_tails(x: NDArray, values: NDArray, tolerance: float) -> None:
    """Zero the NaN samples, typically Inf / Inf, beyond a tail that is below `tolerance`."""
    order = x.real.argsort()
    for inward in (order, order[::-1]):
        ordered = values[inward]
        sizes = abs(ordered).max(1)
        first_valid = np.isnan(sizes).argmin()
        if sizes[first_valid] < tolerance:
            tail = inward[:first_valid]
            tail_values = values[tail]
            is_nan = np.isnan(tail_values)
            cleared = np.where(is_nan, 0, tail_values)
            values[tail] = cleared


def _integrate_segment(f: Integrand, a: complex, b: complex, accuracy: Accuracy) -> Estimate:
    (nodes, kronrod, gauss), map_points = _build_rule(), _build_mapping(a, b)
    half = 1 / accuracy.initial_interval_count
    middles = (
        np.arange(1 - accuracy.initial_interval_count, accuracy.initial_interval_count, 2) * half
    )
    accepted, accepted_error, point_count = 0, 0.0, 0
    while True:
        x, derivative = map_points((middles[:, None] + half * nodes).ravel())
        samples, weights = f(x).reshape(x.size, -1), half * derivative
        values = samples * weights[:, None]
        # A point that rounds onto a singular end carries no area.
        values[((x == a) | (x == b))[:, None] & ~np.isfinite(values)] = 0
        if np.isinf(b - a) and np.isnan(values).any():
            _clear_overflowed_tails(x, values, accuracy.absolute)
        values, point_count = values.reshape(middles.size, nodes.size, -1), point_count + x.size
        areas = kronrod @ values
        errors = abs(areas - gauss @ values).max(1, initial=0)
        total, error = accepted + areas.sum(0), accepted_error + errors.sum()
        tolerance = accuracy.compute_tolerance(total)
        is_inaccurate = errors > tolerance * half
        is_at_limit = 2 * is_inaccurate.sum() > accuracy.max_interval_count or half < 1e-14
        if not error > tolerance or is_at_limit or not is_inaccurate.any():
            return Estimate(total, float(error), point_count)
        accepted, accepted_error = (
            accepted + areas[~is_inaccurate].sum(0),
            accepted_error + errors[~is_inaccurate].sum(),
        )
        half /= 2
        middles = np.concatenate([middles[is_inaccurate] - half, middles[is_inaccurate] + half])


def integrate(f: Integrand, breakpoints: Sequence[complex], accuracy: Accuracy) -> Estimate:
    """Return the integral of `f` along straight lines through `breakpoints`."""
    segments = [(a, b) for a, b in zip(breakpoints, breakpoints[1:]) if a != b]
    parts = [_integrate_segment(f, a, b, accuracy) for a, b in segments]
    if not parts:
        return Estimate(np.zeros(1), 0.0, 0)
    totals, errors, point_counts, _ = zip(*parts)
    return Estimate(np.asarray(sum(totals)), sum(errors), sum(point_counts))
