"""Iterative solvers for symmetric systems."""

from collections.abc import Callable

lazy import numpy as np

from pyoctave.runtime.arguments import (
    is_given,
    parse_float_array_arg,
    parse_integer_arg,
    parse_real_arg,
)
from pyoctave.runtime.builtin import builtin
from pyoctave.values import operators
from pyoctave.values.conversion import count_elements, from_ndarray, get_shape
from pyoctave.values.errors import OctaveError, warn
from pyoctave.values.predicates import is_numeric
from pyoctave.values.types import BuiltinResult, NDArray, Value
from pyoctave_stdlib.linear_algebra.norms import compute_euclidean_norm
from pyoctave_stdlib.linear_algebra.operands import get_machine_epsilon, to_column
lazy from pyoctave.runtime.interpreter import Interpreter

_CONVERGED, _ITERATION_LIMIT, _STAGNATED, _NOT_DEFINITE = 0, 1, 3, 4
_BREAKDOWN = 3


class _LinearSystem:
    """The arguments that the solvers share. A matrix or a function may stand for each operator."""

    def __init__(self, name: str, interp: Interpreter, b: Value, extra: tuple[Value, ...]) -> None:
        self.name, self.interp, self.extra = name, interp, extra
        self.right_side = parse_float_array_arg(b, name)
        if self.right_side.shape[1:] != (1,):
            raise OctaveError(f"{name}: B must be a column vector")

    def make_operator(
        self, value: Value | None, apply: Callable[..., Value]
    ) -> Callable[[NDArray], NDArray]:
        if value is None or not is_given(value):
            return lambda x: x
        if is_numeric(value):
            if count_elements(value) != 1 and get_shape(value) != (len(self.right_side),) * 2:
                raise OctaveError(f"{self.name}: each matrix must be square, with the rows of B")
            return lambda x: parse_float_array_arg(apply(value, from_ndarray(x)), self.name)
        function = self.interp.resolve_function(value, f"{self.name}: each operator")
        return lambda x: parse_float_array_arg(
            function.call(1, from_ndarray(x), *self.extra), self.name
        )

    def parse_initial_guess(self, x0: Value | None) -> NDArray:
        if x0 is None or not is_given(x0):
            return np.zeros_like(self.right_side)
        return parse_float_array_arg(x0, self.name)

    def parse_limits(
        self, tol: Value | None, max_iterations: Value | None, default: int
    ) -> tuple[float, int]:
        tolerance = 1e-6
        if tol is not None and is_given(tol):
            tolerance = parse_real_arg(tol, f"{self.name}: TOL")
        if tolerance < 0:
            raise OctaveError(f"{self.name}: TOL must not be negative")
        if max_iterations is None or not is_given(max_iterations):
            return tolerance, default
        return tolerance, parse_integer_arg(max_iterations, f"{self.name}: MAXIT")


def _format_pcg_report(
    flag: int, best_iteration: int, iteration_count: int, relative: float, tolerance: float
) -> str:
    if flag == _CONVERGED:
        return f"pcg converged at iteration {best_iteration} with relative residual {relative:g}\n"
    reason = {
        _ITERATION_LIMIT: "the maximum number of iteration was reached, ",
        _STAGNATED: "of stagnation. ",
        _NOT_DEFINITE: "the (preconditioned) matrix is not positive definite. ",
    }[flag]
    return (
        f"pcg stopped at iteration {iteration_count} without converging to the desired tolerance"
        f" {tolerance:g} because {reason}\n"
        f"The iterated returned (number {best_iteration}) has relative residual {relative:g} \n"
    )


@builtin
def pcg(
    a: Value,
    b: Value,
    tol: Value | None = None,
    max_iterations: Value | None = None,
    m1: Value | None = None,
    m2: Value | None = None,
    x0: Value | None = None,
    *extra: Value,
    nout: int,
    interp: Interpreter,
) -> BuiltinResult:
    """[x, flag, relres, iter, resvec] = pcg (A, b, tol, maxit, M1, M2, x0, ...)

    Solve A*x = b by conjugate gradients, for a positive definite A and a preconditioner M1*M2.
    `flag` is 0 on convergence, 1 after `maxit` steps, 3 on stagnation and 4 if A is not definite.

    Example: [x, flag] = pcg ([4 1; 1 3], [1; 2])
    """
    system = _LinearSystem("pcg", interp, b, extra)
    tolerance, limit = system.parse_limits(tol, max_iterations, min(len(system.right_side), 20))
    multiply = system.make_operator(a, operators.mtimes)
    first, second = (system.make_operator(m, operators.mldivide) for m in (m1, m2))
    scale = compute_euclidean_norm(system.right_side)
    if not scale:
        return system.right_side, 0.0, 0.0, 0.0, 0.0
    best_x = x = system.parse_initial_guess(x0)
    residual, direction, previous = system.right_side - multiply(x), np.zeros_like(x), 1.0
    norms, best_iteration, flag = [compute_euclidean_norm(residual)], 0, _ITERATION_LIMIT
    while norms[-1] > tolerance * scale and len(norms) <= limit:
        preconditioned = second(first(residual))
        weight = np.vdot(preconditioned, residual).real
        direction, previous = preconditioned + weight / previous * direction, weight
        image = multiply(direction)
        curvature = np.vdot(direction, image).real
        if weight <= 0 or curvature <= 0:
            flag = _NOT_DEFINITE
            break
        step = weight / curvature * direction
        x, residual = x + step, residual - weight / curvature * image
        norms.append(compute_euclidean_norm(residual))
        if norms[-1] <= norms[best_iteration]:
            best_iteration, best_x = len(norms) - 1, x
        if compute_euclidean_norm(step) <= get_machine_epsilon(x) * compute_euclidean_norm(x):
            flag = _STAGNATED
            break
    relative = norms[best_iteration] / scale
    if relative <= tolerance:
        flag = _CONVERGED
    if nout < 2:
        interp.stdout.write(
            _format_pcg_report(flag, best_iteration, len(norms), relative, tolerance)
        )
    return best_x, flag, relative, best_iteration, to_column(np.array(norms))


@builtin
def pcr(
    a: Value,
    b: Value,
    tol: Value | None = None,
    max_iterations: Value | None = None,
    m: Value | None = None,
    x0: Value | None = None,
    *extra: Value,
    nout: int,
    interp: Interpreter,
) -> BuiltinResult:
    """[x, flag, relres, iter, resvec] = pcr (A, b, tol, maxit, M, x0, ...)

    Solve A*x = b by conjugate residuals, for a symmetric A and a preconditioner M. `flag` is 0 on
    convergence, 1 after `maxit` steps and 3 on a breakdown.

    Example: [x, flag] = pcr ([4 1; 1 -3], [1; 2])
    """
    system = _LinearSystem("pcr", interp, b, extra)
    tolerance, limit = system.parse_limits(tol, max_iterations, 20)
    multiply, precondition = (
        system.make_operator(a, operators.mtimes),
        system.make_operator(m, operators.mldivide),
    )
    x = system.parse_initial_guess(x0)
    residual = system.right_side - multiply(x)
    direction, norms, flag = precondition(residual), [compute_euclidean_norm(residual)], _CONVERGED
    earlier: list[tuple[NDArray, NDArray, NDArray]] = []
    while norms[-1] > tolerance * norms[0]:
        if len(norms) > limit:
            flag = _ITERATION_LIMIT
            break
        image = multiply(direction)
        for old_direction, old_image, old_dual in earlier[-2:]:
            overlap = np.vdot(old_dual, image)
            direction, image = direction - overlap * old_direction, image - overlap * old_image
        preconditioned = precondition(image)
        weight = np.vdot(preconditioned, image).real
        if not weight > 0:
            flag = _BREAKDOWN
            break
        earlier = [*earlier[-1:], (direction, image, preconditioned / weight)]
        length = np.vdot(preconditioned, residual) / weight
        x, residual = x + length * direction, residual - length * image
        norms.append(compute_euclidean_norm(residual))
        direction = preconditioned / weight**0.5
    if flag and nout < 2:
        warn(f"pcr: the initial residual norm was reduced {norms[0] / norms[-1]:g} times")
    return x, flag, norms[-1] / (norms[0] or 1), len(norms) - 1, np.array(norms)
