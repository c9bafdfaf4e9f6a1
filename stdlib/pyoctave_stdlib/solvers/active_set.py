"""Quadratic programs by the primal null-space active-set method.

See Nocedal and Wright, "Numerical Optimization", chapter 16. The Hessian may be singular or
indefinite, so the same iteration also solves the linear program that finds a feasible point.
"""

from enum import IntEnum
from math import inf, sqrt
from typing import NamedTuple

lazy import numpy as np

from pyoctave.values.types import EPSILON, NDArray

DEFAULT_TOLERANCE = sqrt(EPSILON)
# A quantity this small relative to the terms that it was computed from is rounding error.
_NOISE = 1e3 * EPSILON


class Status(IntEnum):
    """The values of INFO.info from `qp`."""

    GLOBAL_MINIMUM = 0
    LOCAL_MINIMUM = 1
    UNBOUNDED = 2
    ITERATION_LIMIT = 3
    INFEASIBLE = 6


class Constraints(NamedTuple):
    """`matrix @ x == bounds` in the first `equality_count` rows, and `>=` in the others."""

    matrix: NDArray
    bounds: NDArray
    equality_count: int

    def compute_violations(self, x: NDArray) -> NDArray:
        """Return each row's violation relative to the size of its terms."""
        violations = self.bounds - self.matrix @ x
        violations[: self.equality_count] = abs(violations[: self.equality_count])
        return violations / (1 + abs(self.bounds) + abs(self.matrix) @ abs(x))


class Solution(NamedTuple):
    x: NDArray
    multipliers: NDArray
    status: Status
    iteration_count: int


class _Subspace:
    """The null space of the active rows. A bound only fixes a variable, so QR is of the rest."""

    def __init__(self, matrix: NDArray, bounded_variables: NDArray, active: list[int]) -> None:
        rows = np.array(active, int)
        is_bound = bounded_variables[rows] >= 0
        self._matrix, self._bounds, self._general = matrix, rows[is_bound], rows[~is_bound]
        self._fixed = bounded_variables[self._bounds]
        self.free = np.delete(np.arange(matrix.shape[1]), self._fixed)
        orthogonal, triangular = np.linalg.qr(matrix[self._general][:, self.free].T, "complete")
        rank = self._general.size
        self._range, self.basis = orthogonal[:, :rank], orthogonal[:, rank:]
        self._triangular = triangular[:rank]

    def compute_multipliers(self, gradient: NDArray) -> NDArray:
        multipliers = np.zeros(len(self._matrix))
        general = np.linalg.solve(self._triangular, gradient[self.free] @ self._range)
        remainder = (gradient - general @ self._matrix[self._general])[self._fixed]
        multipliers[self._general] = general
        multipliers[self._bounds] = remainder / self._matrix[self._bounds, self._fixed]
        return multipliers


def _find_bounded_variables(matrix: NDArray) -> NDArray:
    """Return for each row the index of its only variable, or -1 if it has several or none."""
    is_nonzero = matrix != 0
    return np.where(is_nonzero.sum(1) == 1, is_nonzero.argmax(1), -1)


def _compute_direction(
    hessian: NDArray, gradient: NDArray, basis: NDArray, gradient_noise: float
) -> tuple[NDArray, float]:
    """Return a descent direction in the span of `basis`, and the step length of its minimum."""
    reduced_gradient = basis.T @ gradient
    if not hessian.any():
        is_sloped = np.linalg.norm(reduced_gradient) > gradient_noise
        return (basis @ -reduced_gradient, inf) if is_sloped else (0 * gradient, 1)
    is_identity = len(basis) == basis.shape[1]
    reduced_hessian = hessian if is_identity else basis.T @ hessian @ basis
    # Each curvature is compared with its own terms, so that a small one is not mistaken for none.
    diagonal, term_sizes = reduced_hessian.diagonal(), abs(hessian).sum(1) @ basis**2
    if (diagonal > _NOISE * term_sizes).all():
        try:
            pivots = np.linalg.cholesky(reduced_hessian).diagonal()
            if (pivots**2 > _NOISE * diagonal).all():
                return basis @ -np.linalg.solve(reduced_hessian, reduced_gradient), 1
        except np.linalg.LinAlgError:
            pass
    curvatures, axes = np.linalg.eigh(reduced_hessian)
    slopes, curvature_noise = axes.T @ reduced_gradient, _NOISE * term_sizes.max()
    if curvatures[0] < -curvature_noise:
        return basis @ axes[:, 0] * (-1 if slopes[0] > 0 else 1), inf
    is_flat = curvatures <= curvature_noise
    if np.linalg.norm(slopes[is_flat]) > gradient_noise:
        return basis @ (axes[:, is_flat] @ -slopes[is_flat]), inf
    return basis @ (axes[:, ~is_flat] @ (-slopes[~is_flat] / curvatures[~is_flat])), 1


def _select_independent_rows(matrix: NDArray, candidates: list[int]) -> list[int]:
    selected: list[int] = []
    basis = np.zeros((matrix.shape[1], matrix.shape[1]))
    for index in candidates:
        spanned = basis[: len(selected)]
        residual = matrix[index] - (spanned @ matrix[index]) @ spanned
        if (size := np.linalg.norm(residual)) > DEFAULT_TOLERANCE * np.linalg.norm(matrix[index]):
            basis[len(selected)] = residual / size
            selected.append(index)
    return selected


def _minimize_from_feasible(
    hessian: NDArray, linear: NDArray, constraints: Constraints, x: NDArray, max_iterations: float
) -> Solution:
    matrix, bounds, equality_count = constraints
    row_norms = np.linalg.norm(matrix, axis=1)
    is_active = (np.arange(len(matrix)) < equality_count) | (matrix @ x <= bounds)
    active = _select_independent_rows(matrix, np.flatnonzero(is_active).tolist())
    multipliers, iteration_count, stall_count, is_stationary = np.zeros(len(matrix)), 0, 0, False
    bounded_variables, hessian_sizes, subspace = _find_bounded_variables(matrix), abs(hessian), None
    while iteration_count < max_iterations:
        iteration_count += 1
        gradient = hessian @ x + linear
        gradient_noise = _NOISE * np.linalg.norm(hessian_sizes @ abs(x) + abs(linear))
        subspace, rank = subspace or _Subspace(matrix, bounded_variables, active), len(active)
        if not is_stationary and rank < x.size:
            free, direction = subspace.free, np.zeros(x.size)
            direction[free], length = _compute_direction(
                hessian[free][:, free], gradient[free], subspace.basis, gradient_noise
            )
            is_stationary = length == 1 and bool((abs(direction) <= _NOISE * abs(x)).all())
        if is_stationary or rank == x.size:
            multipliers = subspace.compute_multipliers(gradient)
            scaled = (multipliers * row_norms)[equality_count:]
            negative = np.flatnonzero(scaled < -gradient_noise)
            if not negative.size:
                multipliers[equality_count:] = multipliers[equality_count:].clip(0)
                return Solution(x, multipliers + 0, Status.GLOBAL_MINIMUM, iteration_count)
            # At a degenerate vertex, Bland's rule of the lowest index prevents cycling.
            dropped = negative[0] if stall_count > x.size else scaled.argmin()
            active.remove(equality_count + int(dropped))
            subspace, is_stationary = None, False
            continue
        rates = matrix @ direction
        is_blocking = rates < -_NOISE * row_norms * np.linalg.norm(direction)
        is_blocking[active] = is_blocking[:equality_count] = False
        distances = np.where(is_blocking, (matrix @ x - bounds).clip(0) / -rates, inf)
        is_stationary = not distances.min(initial=inf) < length
        if not is_stationary:
            active.append(int(distances.argmin()))
            length, subspace = distances.min(), None
        elif length == inf:
            return Solution(x, multipliers, Status.UNBOUNDED, iteration_count)
        x, stall_count = x + length * direction, 0 if length else stall_count + 1
    return Solution(x, multipliers, Status.ITERATION_LIMIT, iteration_count)


def _get_iteration_limit(constraints: Constraints) -> int:
    """Return a limit that only cycling reaches: an iteration adds or drops one constraint."""
    return 200 + 10 * sum(constraints.matrix.shape)


def _find_feasible_point(constraints: Constraints, x: NDArray) -> NDArray:
    """Return a point near `x` that satisfies the constraints, if there is one."""
    matrix, bounds, count = constraints
    if count:
        x = x + np.linalg.lstsq(matrix[:count], bounds[:count] - matrix[:count] @ x)[0]
    if (constraints.compute_violations(x) <= _NOISE).all():
        return x
    x = x.copy()
    for index, variable in enumerate(_find_bounded_variables(matrix).tolist()):
        if variable >= 0 and matrix[index, variable] * x[variable] < bounds[index]:
            bound, coefficient = bounds[index], matrix[index, variable]
            x[variable] = bound / coefficient
    # An extra variable, to be minimized, scales all the violations that remain.
    is_violated = constraints.compute_violations(x) > _NOISE
    if not is_violated.any():
        return x
    violations = np.where(is_violated, bounds - matrix @ x, 0)
    distance = (abs(violations) / np.linalg.norm(matrix, axis=1)).max(
        where=matrix.any(1), initial=_NOISE
    )
    cost = np.append(np.zeros(x.size), 1)
    rows = np.vstack([np.column_stack([matrix, violations / distance]), cost])
    relaxed, start = Constraints(rows, np.append(bounds, 0), count), np.append(x, distance)
    hessian, limit = np.zeros((cost.size, cost.size)), _get_iteration_limit(relaxed)
    return _minimize_from_feasible(hessian, cost, relaxed, start, limit).x[:-1]


def solve_quadratic_program(
    hessian: NDArray,
    linear: NDArray,
    constraints: Constraints,
    start: NDArray,
    max_iterations: float | None = None,
    tolerance: float = DEFAULT_TOLERANCE,
) -> Solution:
    """Minimize `x @ hessian @ x / 2 + linear @ x`. `tolerance` is the violation to accept.

    Success is reported as GLOBAL_MINIMUM, which assumes that `hessian` has no negative eigenvalue.
    """
    x = start
    if (constraints.compute_violations(x) > 0).any():
        x = _find_feasible_point(constraints, x)
        if not (constraints.compute_violations(x) <= tolerance).all():
            return Solution(start, np.empty(0), Status.INFEASIBLE, 0)
    limit = _get_iteration_limit(constraints) if max_iterations is None else max_iterations
    return _minimize_from_feasible(hessian, linear, constraints, x, limit)
