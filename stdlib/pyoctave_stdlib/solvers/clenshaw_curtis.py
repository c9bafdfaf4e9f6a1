"""Doubly adaptive Clenshaw-Curtis quadrature with explicit interpolants.

The method is from P. Gonnet, "Increasing the reliability of adaptive quadrature using explicit
interpolants", ACM TOMS 37 (2010). Each interval holds the integrand's interpolant in orthonormal
Legendre polynomials, and its error estimate is the norm of the last change to that interpolant.
The interval with the largest error moves to the next rule, or is bisected.

A call of the integrand costs far more than a point, so intervals are sampled in batches, ahead of
need, for all four nested rules at once. That does not affect which rules make up the result.
"""

from collections.abc import Iterable, Sequence
from functools import cache, lru_cache
from heapq import heappop, heappush
from itertools import count, pairwise, repeat
from math import atan, copysign, cos, dist, inf, isinf, nan, pi, sqrt
from typing import NamedTuple
lazy from decimal import Context, Decimal, localcontext

lazy import numpy as np

from pyoctave.values.types import EPSILON, NDArray
from pyoctave_stdlib.solvers.kronrod import Accuracy, Estimate, Integrand

_DEGREES = (4, 8, 16, 32)
_NODE_COUNT = _DEGREES[-1] + 1
_TOP_LEVEL = len(_DEGREES) - 1
# A relative change of the interpolant above this means that a higher degree will not help.
_MAX_SMOOTH_CHANGE = 0.1
# Bisections at which a half's integral exceeded its parent's, before divergence is reported.
_MAX_GROWTH_COUNT = 20
# Enough to bisect towards a singularity at 0 down to _MIN_WIDTH.
_MAX_BISECTION_COUNT = 1200
# In a narrower interval next to 0, even the samples of 1 / x overflow when they are summed.
_MIN_WIDTH = 1e-290
_CONSTANT_BASIS_VALUE = sqrt(0.5)
# The square of a larger sample may overflow.
_MAX_SQUARABLE = 1e140
# The distance from an end of [-1, 1] to the nearest interior node.
_MIN_NODE_SPACING = 1 - cos(pi / _DEGREES[-1])

_Limits = tuple[float, float]


class _Rules(NamedTuple):
    nodes: NDArray
    # For each level, the weights that give the constant coefficient.
    weights: NDArray
    # Maps a parent's coefficients to those of the same polynomial on its left and right halves.
    restriction: NDArray
    # The Legendre polynomials at the nodes, in extended precision.
    basis: NDArray


def _evaluate_basis(points: NDArray) -> NDArray:
    """Return the orthonormal Legendre polynomials at `points`, one degree in each column."""
    columns = [np.ones_like(points), points]
    for degree in range(2, _NODE_COUNT):
        columns.append(
            ((2 * degree - 1) * points * columns[-1] - (degree - 1) * columns[-2]) / degree
        )
    return np.array(columns).T * np.sqrt(np.arange(_NODE_COUNT, dtype=points.dtype) + 0.5)


@cache
def _build_rules() -> _Rules:
    # Nodes and weights are correctly rounded: the last bit decides between `2` and `2.0000`.
    weights, top_degree = np.zeros((len(_DEGREES), _NODE_COUNT)), _DEGREES[-1]
    with localcontext(Context(prec=40)):
        cosine = Decimal(-1)
        for _ in range(top_degree.bit_length() - 1):
            cosine = ((1 + cosine) / 2).sqrt()
        cosines = [Decimal(1), cosine]  # of the multiples of pi / top_degree
        while len(cosines) < 2 * top_degree:
            cosines.append(2 * cosine * cosines[-1] - cosines[-2])
        for level, degree in enumerate(_DEGREES):
            for index in range(0, _NODE_COUNT, top_degree // degree):
                series = sum(
                    cosines[k * index % len(cosines)] * (1 if k == degree else 2) / (k * k - 1)
                    for k in range(2, degree + 1, 2)
                )
                multiplicity = 1 if index in (0, top_degree) else 2
                weights[level, index] = (
                    multiplicity * (Decimal(1) - series) / degree / Decimal(2).sqrt()
                )
        nodes = np.array([float(-round(each, 30)) for each in cosines[:_NODE_COUNT]])
    angles = np.arccos(np.longdouble(-1)) * np.arange(_NODE_COUNT) / top_degree
    basis = _evaluate_basis(-np.cos(angles))
    inverse = np.linalg.inv(basis.astype(float))
    halves = [np.triu(inverse @ _evaluate_basis((nodes + side) / 2)) for side in (-1, 1)]
    return _Rules(nodes, weights, np.array(halves), basis)


@lru_cache(maxsize=64)
def _build_interpolation_matrix(finite_mask: bytes = b"\1" * _NODE_COUNT) -> NDArray:
    """Return the map from samples to the coefficients at each level, and then to their changes.

    Each node that is not in `finite_mask` is dropped, which lowers the degree by one.
    """
    basis, is_finite = _build_rules().basis, np.frombuffer(finite_mask, bool)
    matrix = np.zeros((_NODE_COUNT, len(_DEGREES), _NODE_COUNT), basis.dtype)
    for level, degree in enumerate(_DEGREES):
        indices = np.arange(0, _NODE_COUNT, _DEGREES[-1] // degree)
        indices = indices[is_finite[indices]]
        vandermonde = basis[indices, : indices.size]
        inverse = np.linalg.inv(vandermonde.astype(float))
        # One Newton step in extended precision lowers the error floor, if it converges.
        residual = np.eye(indices.size) - vandermonde @ inverse
        if abs(residual).max(initial=0) < 1e-6:
            inverse = inverse + inverse @ residual
        matrix[indices, level, : indices.size] = inverse.T
    matrix = np.concatenate((matrix, np.diff(matrix, axis=1)), 1)
    return matrix.reshape(_NODE_COUNT, -1).astype(float)


class _Interval:
    """The interpolants of one interval at every level, and the level that is in use."""

    depth, growth_count = 1, 0
    level: int
    error: float
    integral: float

    def __init__(
        self, limits: _Limits, coefficients: NDArray, constants: list[float], norms: list[float]
    ) -> None:
        """`norms` has the norm of the interpolant at each level, then of each change of level."""
        self.limits, self.width = limits, limits[1] - limits[0]
        self.coefficients, self.constants, self.norms = coefficients, constants, norms

    def select_level(self, level: int, change: float) -> bool:
        """Return whether `change`, the norm of the interpolant's last change, is small."""
        self.level, self.error = level, abs(self.width) * change
        # The order of the factors reproduces Octave's rounding.
        if self.depth == 1:
            self.integral = self.width * self.constants[level] * _CONSTANT_BASIS_VALUE
        else:
            self.integral = self.width * _CONSTANT_BASIS_VALUE * self.constants[level]
        return not change > _MAX_SMOOTH_CHANGE * self.norms[level]

    def select_first_level(self, change: float, max_error: float) -> None:
        """Skip the levels with errors above `max_error`, for as long as the changes are small."""
        level, norms, max_change = 0, self.norms, max_error / abs(self.width)
        while level < _TOP_LEVEL and change > max_change:
            next_change = norms[_TOP_LEVEL + level + 1]
            if next_change > _MAX_SMOOTH_CHANGE * norms[level + 1]:
                break
            level, change = level + 1, next_change
        self.select_level(level, change)

    def is_at_precision_limit(self) -> bool:
        (start, end), spacing = self.limits, self.width / 2 * _MIN_NODE_SPACING
        return (
            start + spacing == start
            or end - spacing == end
            or abs(self.width) < _MIN_WIDTH
            or self.error < 10 * EPSILON * abs(self.integral)
        )


def _split_limits(limits: _Limits) -> tuple[_Limits, _Limits]:
    start, end = limits
    return (start, (start + end) / 2), ((start + end) / 2, end)


def _list_descendants(parents: list[_Limits], depth: int) -> list[_Limits]:
    halves = [half for limits in parents for half in _split_limits(limits)]
    return halves + _list_descendants(halves, depth - 1) if depth > 1 else halves


class _Sampler:
    """Builds intervals from the integrand. An infinite range is mapped by x = tan (pi * u / 2)."""

    def __init__(self, integrand: Integrand, is_infinite: bool, is_lazy: bool) -> None:
        self.is_lazy = is_lazy
        self._integrand, self._is_infinite = integrand, is_infinite
        self.prefetched: dict[_Limits, tuple[NDArray, int, list[float], list[float]]] = {}
        self.has_finite_sample = False

    def _sample(self, points: NDArray) -> NDArray:
        if not self._is_infinite:
            return self._integrand(points)
        x = np.tan(pi / 2 * points)
        return self._integrand(x) * ((1 + x * x) * pi / 2)

    def prefetch_intervals(self, batch: list[_Limits], level: int = _TOP_LEVEL) -> None:
        """Sample the rules up to `level`. The entries for higher levels are then not valid."""
        rules = _build_rules()
        geometry = np.array([((a + b) / 2, (b - a) / 2, a, b) for a, b in batch])
        points = geometry[:, :1] + geometry[:, 1:2] * rules.nodes
        points[:, :: _NODE_COUNT - 1] = geometry[:, 2:]  # rounding must not leave the domain
        if level == _TOP_LEVEL:
            samples = self._sample(points.ravel()).reshape(points.shape)
        else:
            samples, stride = np.zeros(points.shape), _DEGREES[-1] // _DEGREES[level]
            samples[:, ::stride] = self._sample(points[:, ::stride].ravel()).reshape(len(batch), -1)
        is_squarable, incomplete = abs(samples).max() < _MAX_SQUARABLE, []
        if not is_squarable:
            is_finite = np.isfinite(samples)
            samples = np.where(is_finite, samples, 0)
            incomplete = np.flatnonzero(~is_finite.all(1)).tolist()
            self.has_finite_sample |= bool(is_finite.any())
            is_squarable = abs(samples).max() < _MAX_SQUARABLE
        else:
            self.has_finite_sample = True
        rows = samples.dot(_build_interpolation_matrix())
        # Summed in order, so that the result does not depend on the BLAS in use.
        terms = samples[:, None] * rules.weights
        constants = np.add.accumulate(terms, 2)[:, :, -1]
        for index in incomplete:
            rows[index] = samples[index].dot(
                _build_interpolation_matrix(is_finite[index].tobytes())
            )
            constants[index] = rows[index, : len(_DEGREES) * _NODE_COUNT : _NODE_COUNT]
        rows = rows.reshape(len(batch), -1, _NODE_COUNT)
        norms = np.sqrt(np.vecdot(rows, rows)) if is_squarable else np.hypot.reduce(rows, 2)
        self.prefetched.update(
            zip(batch, zip(repeat(rows), count(), constants.tolist(), norms.tolist()))
        )

    def build_interval(self, limits: _Limits) -> _Interval:
        rows, index, constants, norms = self.prefetched[limits]
        return _Interval(limits, rows[index], constants, norms)

    def raise_level(self, interval: _Interval) -> bool:
        """Move `interval` to the next rule, and return whether its interpolant changed little."""
        level = interval.level + 1
        if self.is_lazy:
            self.prefetch_intervals([interval.limits], level)
            resampled = self.build_interval(interval.limits)
            interval.coefficients, interval.norms = resampled.coefficients, resampled.norms
            interval.constants = resampled.constants
        return interval.select_level(level, interval.norms[_TOP_LEVEL + level])

    def bisect_interval(
        self, parent: _Interval, tolerance: float, others: Iterable[_Interval]
    ) -> list[_Interval]:
        """Return the halves of `parent`, and prefetch for the `others` that will need bisection."""
        if self.is_lazy:
            self.prefetch_intervals([*_split_limits(parent.limits)], 0)
        elif _split_limits(parent.limits)[0] not in self.prefetched:
            parents = [parent.limits] + [
                each.limits
                for each in others
                if abs(each.width) * each.norms[-1] > tolerance
                and _split_limits(each.limits)[0] not in self.prefetched
            ]
            self.prefetch_intervals(_list_descendants(parents, 1 if len(parents) > 2 else 2))
        # A level with an error far above the tolerance need not wait for its turn in the heap.
        max_error = inf if self.is_lazy else 10 * tolerance
        halves = [*map(self.build_interval, _split_limits(parent.limits))]
        inherited = _build_rules().restriction.dot(parent.coefficients[parent.level]).tolist()
        for half, coefficients in zip(halves, inherited):
            has_grown = parent.constants[0] != 0 and half.constants[0] / parent.constants[0] > 2
            half.depth, half.growth_count = parent.depth + 1, parent.growth_count + has_grown
            half.select_first_level(dist(half.coefficients[0].tolist(), coefficients), max_error)
        return halves


def _refine_intervals(
    sampler: _Sampler, intervals: list[_Interval], accuracy: Accuracy
) -> Estimate:
    heap: list[tuple[float, int, _Interval]] = []
    finished: list[_Interval] = []
    sequence, point_count, bisection_count = count(), _NODE_COUNT * len(intervals), 0
    total = active_error = finished_error = 0.0
    while True:
        for interval in intervals:
            heappush(heap, (-interval.error, next(sequence), interval))
            total, active_error = total + interval.integral, active_error + interval.error
        tolerance = max(accuracy.absolute, accuracy.relative * abs(total))
        error = active_error + finished_error
        if finished_error > tolerance:  # unreachable, so refine only while that changes the result
            error, tolerance = active_error, max(tolerance, 1e-4 * finished_error)
        if not (heap and tolerance < error < inf and bisection_count < _MAX_BISECTION_COUNT):
            break
        worst = heappop(heap)[2]
        total, active_error = total - worst.integral, active_error - worst.error
        if worst.error > 1e6 * active_error:  # the subtraction has cancelled too many digits
            total = sum(each.integral for each in finished) + sum(each[2].integral for each in heap)
            active_error = -sum(each[0] for each in heap)
        needs_bisection, intervals = worst.level == _TOP_LEVEL, [worst]
        if not needs_bisection:
            point_count += _DEGREES[worst.level]
            needs_bisection = not sampler.raise_level(worst)
        if worst.is_at_precision_limit():
            finished.append(intervals.pop())
            total, finished_error = total + worst.integral, finished_error + worst.error
        elif needs_bisection:
            intervals = sampler.bisect_interval(worst, tolerance, (entry[2] for entry in heap))
            bisection_count += 1
            for half in intervals:
                point_count += _DEGREES[half.level] - 1
                if half.growth_count > max(_MAX_GROWTH_COUNT, half.depth / 2):
                    infinity = np.array([copysign(inf, half.integral)])
                    return Estimate(infinity, error, point_count, is_divergent=True)
    finished += [entry[2] for entry in heap]
    total, error = sum(each.integral for each in finished), sum(each.error for each in finished)
    return Estimate(np.array([total]), error, point_count)


def integrate(
    integrand: Integrand, breakpoints: Sequence[float], accuracy: Accuracy, is_lazy: bool = False
) -> Estimate:
    """Integrate a real function from the first of `breakpoints` to the last, through the rest.

    With `is_lazy`, no point is sampled ahead of need, but points repeat from rule to rule. It suits
    an expensive integrand that caches its values.
    """
    is_infinite = any(map(isinf, breakpoints))
    if is_infinite:
        breakpoints = [2 * atan(x) / pi for x in breakpoints]
    limits = [(start, end) for start, end in pairwise(breakpoints) if start != end]
    if not limits:
        return Estimate(np.zeros(1), 0.0, 0)
    sampler = _Sampler(integrand, is_infinite, is_lazy)
    descendants = [] if is_lazy else _list_descendants(limits, 3 if is_infinite else 1)
    sampler.prefetch_intervals(limits + descendants)
    intervals = [*map(sampler.build_interval, limits)]
    for interval in intervals:
        if not interval.select_level(_TOP_LEVEL, interval.norms[-1]):
            interval.error = max(interval.error, abs(interval.width) * interval.norms[_TOP_LEVEL])
    estimate = _refine_intervals(sampler, intervals, accuracy)
    if not sampler.has_finite_sample:
        return estimate._replace(total=np.array([nan]), error=nan)
    return estimate
