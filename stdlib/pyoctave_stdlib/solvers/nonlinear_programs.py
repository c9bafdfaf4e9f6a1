"""`sqp`: sequential quadratic programming with a line search on the l1 merit function.

See Nocedal and Wright, "Numerical Optimization", chapter 18.
"""

from collections.abc import Callable
from math import inf, sqrt
from typing import NamedTuple

lazy import numpy as np

from pyoctave.runtime.arguments import is_given, parse_numeric_array_arg
from pyoctave.runtime.builtin import builtin
from pyoctave.runtime.interpreter import Interpreter
from pyoctave.values.conversion import count_elements, to_cell, to_double_array
from pyoctave.values.errors import OctaveError, warn
from pyoctave.values.types import EPSILON, BuiltinResult, NDArray, Value
from pyoctave_stdlib.solvers.active_set import Constraints, Status, solve_quadratic_program
from pyoctave_stdlib.solvers.callbacks import (
    broadcast_vector_arg,
    to_column,
    to_flat_vector,
    to_scalar_result,
)

_CONVERGED, _FAILED, _ITERATION_LIMIT, _STEP_TOO_SMALL = 101, 102, 103, 104
_DIFFERENCE_STEP = sqrt(EPSILON)
_CENTRAL_DIFFERENCE_STEP = EPSILON ** (1 / 3)
# A point from which the objective falls by more than this is not yet a minimum.
_MIN_SIGNIFICANT_DECREASE = 1e-7
_SUFFICIENT_DECREASE, _BACKTRACKING_FACTOR = 0.25, 0.45
_MAX_BACKTRACK_COUNT = 200
# Relative to the terms of a constraint. A result that violates one by more is a failure.
_MAX_FINAL_VIOLATION = 1e-5


def _estimate_jacobian(
    f: Callable[[NDArray], NDArray], x: NDArray, values: NDArray, is_central: bool
) -> NDArray:
    # The forward step is absolute, as in Octave, until x is so large that rounding would absorb it.
    steps = _DIFFERENCE_STEP * np.maximum(abs(x) / 1e4, 1)
    if is_central:
        steps = _CENTRAL_DIFFERENCE_STEP * np.maximum(abs(x), 1)
    columns = []
    for step, shift in zip(steps, np.diag(steps)):
        slopes = (f(x + shift) - values) / step
        is_defined = np.isfinite(slopes).all()
        if is_central or not is_defined:
            backward = (values - f(x - shift)) / step
            if np.isfinite(backward).all():
                slopes = (slopes + backward) / 2 if is_defined else backward
        columns.append(slopes)
    return np.array(columns).T


class _Function:
    """The objective or a set of constraints, with the derivatives that were supplied."""

    def __init__(
        self, interp: Interpreter, value: Value | None, label: str, max_order: int
    ) -> None:
        handles = to_cell(value).items() if value is not None and is_given(value) else []
        if len(handles) > max_order + 1:
            raise OctaveError(f"sqp: {label} must have at most {max_order + 1} functions")
        self._label, self.order = label, len(handles) - 1
        self._calls = [interp.resolve_function(each, f"sqp: {label}").call for each in handles]

    def evaluate(self, x: NDArray) -> NDArray:
        """Return NaN for a complex value, so that the line search stays inside the domain."""
        values = to_flat_vector(self._calls[0](1, to_column(x))) if self._calls else np.empty(0)
        return np.where(values.imag, np.nan, values.real) if values.dtype.kind == "c" else values

    def evaluate_derivative(self, order: int, x: NDArray, row_count: int) -> NDArray:
        matrix = to_double_array(self._calls[order](1, to_column(x))).real
        is_vector = 1 in (row_count, x.size) and matrix.size == row_count * x.size
        if matrix.shape != (row_count, x.size) and not is_vector:
            raise OctaveError(
                f"sqp: {self._label}{{{order + 1}}} must return a {row_count}x{x.size} matrix"
            )
        return matrix.reshape(row_count, x.size)

    def compute_jacobian(self, x: NDArray, values: NDArray, is_central: bool) -> NDArray:
        if not values.size:
            return np.empty((0, x.size))
        if self.order > 0:
            return self.evaluate_derivative(1, x, values.size)
        return _estimate_jacobian(self.evaluate, x, values, is_central)


class _Point(NamedTuple):
    x: NDArray
    objective: float
    equalities: NDArray
    inequalities: NDArray
    # The equalities, the inequalities, and the distances from the finite bounds.
    constraints: NDArray

    def compute_violations(self) -> NDArray:
        return np.append(abs(self.equalities), (-self.constraints[self.equalities.size :]).clip(0))


class _Problem:
    def __init__(self, functions: list[_Function], lower: NDArray, upper: NDArray) -> None:
        self.objective, self._equalities, self._inequalities = functions
        bounds, identity = np.append(lower, -upper), np.eye(lower.size)
        self._bound_rows = np.vstack([identity, -identity])[bounds > -inf]
        self._bounds, self.call_count = bounds[bounds > -inf], 0

    def evaluate_point(self, x: NDArray) -> _Point:
        self.call_count += 1
        objective = to_scalar_result(to_column(self.objective.evaluate(x)), "sqp")
        parts = self._equalities.evaluate(x), self._inequalities.evaluate(x)
        constraints = np.concatenate([*parts, self._bound_rows @ x - self._bounds])
        return _Point(x, objective, *parts, constraints)

    def compute_derivatives(self, point: _Point, is_central: bool) -> tuple[NDArray, NDArray]:
        """Return the gradient of the objective and the Jacobian of the constraints."""
        gradient = self.objective.compute_jacobian(
            point.x, np.array([point.objective]), is_central
        )[0]
        equalities = self._equalities.compute_jacobian(point.x, point.equalities, is_central)
        inequalities = self._inequalities.compute_jacobian(point.x, point.inequalities, is_central)
        return gradient, np.vstack([equalities, inequalities, self._bound_rows])


def _update_bfgs(hessian: NDArray, step: NDArray, change: NDArray) -> NDArray:
    """Return the BFGS update with Powell's damping, or the identity if it is undefined."""
    product = hessian @ step
    curvature, actual = step @ product, step @ change
    weight = 0.8 * curvature / (curvature - actual) if actual < 0.2 * curvature else 1
    change = weight * change + (1 - weight) * product
    if not (curvature > 0 and step @ change > 0):
        return np.eye(step.size)
    return (
        hessian
        - np.outer(product, product) / curvature
        + np.outer(change, change) / (step @ change)
    )


def _update_symmetric_rank_one(hessian: NDArray, step: NDArray, change: NDArray) -> NDArray:
    residual = change - hessian @ step
    if not abs(residual @ step) > 1e-4 * np.linalg.norm(residual) * np.linalg.norm(step):
        return hessian
    return hessian + np.outer(residual, residual) / (residual @ step)


def _make_positive_definite(hessian: NDArray) -> NDArray:
    symmetric = (hessian + hessian.T) / 2
    curvatures, axes = np.linalg.eigh(symmetric)
    if curvatures[0] > EPSILON * curvatures[-1]:
        return hessian
    return axes * np.maximum(abs(curvatures), 1e-6 * abs(curvatures).max() or 1) @ axes.T


def _compute_step(
    point: _Point, gradient: NDArray, jacobian: NDArray, hessian: NDArray
) -> tuple[NDArray, NDArray] | None:
    """Return the step and the multipliers from the quadratic subproblem, if it has a solution."""
    size, equality_count = gradient.size, point.equalities.size
    constraints = Constraints(jacobian, -point.constraints, equality_count)
    solution = solve_quadratic_program(hessian, gradient, constraints, np.zeros(size))
    if solution.status == Status.INFEASIBLE:
        # Powell's relaxation: an extra variable is the fraction of each violation that may remain.
        relief = np.where(point.compute_violations() > 0, -point.constraints, 0)
        start = np.append(np.zeros(size), 1)
        rows = np.vstack([np.column_stack([jacobian, relief]), start])
        relaxed = Constraints(rows, np.append(-point.constraints, 0), equality_count)
        penalized = np.pad(hessian, (0, 1))
        penalized[-1, -1] = 1e4 * max(abs(hessian).max(), abs(gradient).max())
        solution = solve_quadratic_program(penalized, np.append(gradient, 0), relaxed, start)
    if solution.status != Status.GLOBAL_MINIMUM:
        return None
    return solution.x[:size], solution.multipliers[: len(jacobian)]


def _search_line(
    problem: _Problem, point: _Point, step: NDArray, gradient: NDArray, multipliers: NDArray
) -> _Point:
    """Return the first point along `step` that decreases the merit function enough, or `point`."""
    penalty = abs(multipliers).max(initial=0) + _DIFFERENCE_STEP
    violation = penalty * point.compute_violations().sum()
    merit, slope, length = point.objective + violation, gradient @ step - violation, 1.0
    for _ in range(_MAX_BACKTRACK_COUNT):
        trial = problem.evaluate_point(point.x + length * step)
        trial_merit = trial.objective + penalty * trial.compute_violations().sum()
        if trial_merit <= merit + _SUFFICIENT_DECREASE * length * min(slope, 0):
            return trial
        length *= _BACKTRACKING_FACTOR
    return point


class _Result(NamedTuple):
    point: _Point
    info: int
    iteration_count: int
    multipliers: NDArray


def _iterate(
    problem: _Problem, point: _Point, max_iterations: float, tolerance: float, is_central: bool
) -> _Result:
    gradient, jacobian = problem.compute_derivatives(point, is_central)
    multipliers, equality_count = np.zeros(len(jacobian)), point.equalities.size
    # With a Hessian of the objective, only the curvature of the constraints has to be estimated.
    has_hessian = problem.objective.order > 1
    estimate = np.eye(point.x.size) * (not has_hessian)
    iteration_count, info = 1, _ITERATION_LIMIT
    while iteration_count < max_iterations:
        complementarity = (multipliers * point.constraints)[equality_count:]
        residual = [gradient - multipliers @ jacobian, point.compute_violations(), complementarity]
        if np.linalg.norm(np.concatenate(residual)) < tolerance:
            return _Result(point, _CONVERGED, iteration_count, multipliers)
        hessian = estimate
        if has_hessian:
            hessian = estimate + problem.objective.evaluate_derivative(2, point.x, point.x.size)
        if not all(np.isfinite(part).all() for part in (gradient, jacobian, hessian)):
            warn("sqp: a derivative is not finite", "Octave:SQP-QP-subproblem")
            return _Result(point, _FAILED, iteration_count, multipliers)
        hessian = _make_positive_definite(hessian) if has_hessian else hessian
        if (solution := _compute_step(point, gradient, jacobian, hessian)) is None:
            warn("sqp: QP subproblem is unbounded or has no solution", "Octave:SQP-QP-subproblem")
            return _Result(point, _FAILED, iteration_count, multipliers)
        step, multipliers = solution
        trial = _search_line(problem, point, step, gradient, multipliers)
        step = trial.x - point.x
        if np.linalg.norm(step) <= tolerance * np.linalg.norm(point.x):
            info = _STEP_TOO_SMALL
            break
        old_gradient, old_jacobian = gradient, jacobian
        point, (gradient, jacobian) = trial, problem.compute_derivatives(trial, is_central)
        change = multipliers @ (old_jacobian - jacobian)
        if has_hessian:
            estimate = _update_symmetric_rank_one(estimate, step, change)
        else:
            estimate = _update_bfgs(estimate, step, gradient - old_gradient + change)
        iteration_count += 1
    term_sizes = 1 + abs(jacobian) @ abs(point.x)
    is_violated = point.compute_violations() > max(_MAX_FINAL_VIOLATION, tolerance) * term_sizes
    if info == _STEP_TOO_SMALL and is_violated.any():
        warn("sqp: found no point that satisfies the constraints", "Octave:SQP-QP-subproblem")
        info = _FAILED
    return _Result(point, info, iteration_count, multipliers)


def _can_improve(problem: _Problem, point: _Point) -> bool:
    """Return whether steepest descent, by central differences, finds a clearly better point."""
    gradient, jacobian = problem.compute_derivatives(point, is_central=True)
    if not (np.isfinite(gradient).all() and np.isfinite(jacobian).all()):
        return False
    if (solution := _compute_step(point, gradient, jacobian, np.eye(gradient.size))) is None:
        return False
    step, multipliers = solution
    threshold = _MIN_SIGNIFICANT_DECREASE + 1e3 * EPSILON * abs(point.objective)
    if -(gradient @ step) < threshold:
        return False
    trial = _search_line(problem, point, step, gradient, multipliers)
    # In the Lagrangian, a decrease that comes from violating a constraint cancels.
    constraint_term = multipliers @ (point.constraints - trial.constraints)
    return point.objective - trial.objective - constraint_term > threshold


def _minimize(
    problem: _Problem, start: NDArray, max_iterations: float, tolerance: float
) -> _Result:
    point = problem.evaluate_point(start)
    if not np.isfinite(np.append(point.constraints, point.objective)).all():
        raise OctaveError("sqp: PHI, G and H must be real and finite at X0")
    result = _iterate(problem, point, max_iterations, tolerance, is_central=False)
    # Forward differences or a poor Hessian estimate can stop the iteration short of a minimum.
    while result.info in (_CONVERGED, _STEP_TOO_SMALL) and tolerance <= _DIFFERENCE_STEP:
        call_count, used = problem.call_count, result.iteration_count
        if not _can_improve(problem, result.point):
            problem.call_count = call_count
            break
        restart = _iterate(problem, result.point, max_iterations - used, tolerance, is_central=True)
        is_stalled = restart.iteration_count == 1
        result = restart._replace(iteration_count=used + restart.iteration_count)
        if is_stalled:
            break
    return result


@builtin
def sqp(
    x0: Value,
    phi: Value,
    g: Value | None = None,
    h: Value | None = None,
    lb: Value | None = None,
    ub: Value | None = None,
    maxiter: Value | None = None,
    tol: Value | None = None,
    *,
    interp: Interpreter,
) -> BuiltinResult:
    """[x, obj, info, iter, calls, lambda] = sqp (x0, phi, g, h, lb, ub, maxiter, tol)

    Minimizes phi (x) where g (x) = 0, h (x) >= 0 and LB <= x <= UB. Any argument after PHI may be
    empty. PHI may be {phi, gradient} or {phi, gradient, hessian}, and G and H may each be
    {function, jacobian}. INFO is 101 if the optimality conditions hold to within TOL, 104 if the
    step has become too small to improve X, 103 at MAXITER, and 102 on failure.

    Example: x = sqp ([0; 0], @(x) sumsq (x), @(x) x(1) + x(2) - 1)
    """
    start = parse_numeric_array_arg(x0, "sqp").real.ravel().astype(float)
    if not start.size:
        raise OctaveError("sqp: X0 must be a vector")
    if not count_elements(phi):
        raise OctaveError("sqp: PHI must be a function")
    lower = broadcast_vector_arg("sqp: LB", lb, start.size, -inf)
    upper = broadcast_vector_arg("sqp: UB", ub, start.size, inf)
    if (lower > upper).any():
        raise OctaveError("sqp: upper bound smaller than lower bound")
    functions = [_Function(interp, *each) for each in ((phi, "PHI", 2), (g, "G", 1), (h, "H", 1))]
    problem = _Problem(functions, lower, upper)
    point, info, iteration_count, multipliers = _minimize(
        problem,
        start,
        broadcast_vector_arg("sqp: MAXITER", maxiter, 1, 100)[0],
        broadcast_vector_arg("sqp: TOL", tol, 1, sqrt(EPSILON))[0],
    )
    x, call_count = to_column(point.x), problem.call_count
    return x, point.objective, info, iteration_count, call_count, to_column(multipliers)
