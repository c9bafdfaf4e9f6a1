"""Nonlinear systems and smooth minima, by Powell's dogleg steps within a trust region."""

from math import sqrt

lazy import numpy as np

from pyoctave.runtime.arguments import parse_numeric_array_arg
from pyoctave.runtime.builtin import builtin, make_usage_error
from pyoctave.runtime.interpreter import Interpreter
from pyoctave.values.conversion import from_ndarray, get_shape, to_double_array
from pyoctave.values.errors import OctaveError
from pyoctave.values.types import EPSILON, SINGLE_EPSILON, BuiltinResult, NDArray, Struct, Value
from pyoctave_stdlib.solvers.callbacks import (
    broadcast_vector_arg,
    call_output_function,
    call_with_outputs,
    cast_result,
    has_single_arg,
    make_objective,
    make_struct,
    to_flat_vector,
    to_scalar_result,
    to_shaped_value,
)
from pyoctave_stdlib.solvers.options import SolverOptions, make_default_options

_RADIUS_GROWTH_FACTOR = 1.4142
_MIN_GAIN_RATIO = 1e-4  # of the actual gain to the predicted one, for a step to be taken


def _compute_norm(x: NDArray) -> float:
    return np.sqrt(np.vdot(x, x).real)


def _compute_newton_step(matrix: NDArray, residual: NDArray) -> NDArray:
    if not (np.isfinite(matrix).all() and np.isfinite(residual).all()):
        return np.full(matrix.shape[1], np.nan)
    if len(matrix) == matrix.shape[1] and np.linalg.cond(matrix, 1) < 1 / EPSILON:
        return np.linalg.solve(matrix, residual)
    return np.linalg.lstsq(matrix, residual)[0]


class _TrustRegionSearch:
    """The state that `fsolve` and `fminunc` share: the point, its trust region and the counters."""

    def __init__(
        self, name: str, fcn: Value, x0: Value | None, options: Value | None, interp: Interpreter
    ) -> None:
        if x0 is None or parse_numeric_array_arg(x0, name).size == 0:
            raise make_usage_error(name)
        self.interp, self.settings = interp, (settings := SolverOptions(name, options))
        self._call, self._function = (
            make_objective(interp, fcn, settings),
            interp.resolve_function(fcn),
        )
        self.x, self.shape, self.is_single = to_flat_vector(x0), get_shape(x0), has_single_arg(x0)
        self.eps = SINGLE_EPSILON if self.is_single else EPSILON
        self.scale, self.radius, self.step = np.ones(self.x.size), 0.0, np.zeros(self.x.size)
        if (typical := settings.get("TypicalX")) is not None:
            sizes = abs(broadcast_vector_arg(f"{name}: TypicalX", typical, self.x.size, 1))
            self.scale = 1 / np.where(sizes == 0, 1, sizes)
        self.iteration_count, self.success_count, self.call_count, self.info = 1, 0, 0, 0
        self._last_ratio, self._success_run_length, self.shrinkage = 0.0, 0, 0.5
        self.tol_x, self.tol_f = settings.get_number("TolX"), settings.get_number("TolFun")
        self.max_iterations = settings.get_number("MaxIter")
        self.max_call_count = settings.get_number("MaxFunEvals", 100 * self.x.size)

    def evaluate(self, x: NDArray) -> Value:
        self.call_count += 1
        return self._call(1, to_shaped_value(x, self.shape))

    def compute_jacobian(self, values: NDArray, is_supplied: bool) -> NDArray:
        """Return the Jacobian at `x`: the function's second output, or else finite differences."""
        x = self.x
        if is_supplied:
            self.call_count += 1
            matrix = to_double_array(
                call_with_outputs(self._function, 2, to_shaped_value(x, self.shape))[1]
            )
            if matrix.size != values.size * x.size:
                raise OctaveError(f"{self.settings.solver}: the derivatives have the wrong size")
            return matrix.reshape((values.size, x.size), order="F")
        typical = self.settings.get("TypicalX")
        # Octave sizes every difference in a row by its first element, which shows in the digits.
        guide = np.full(x.size, x[0]) if self.shape[0] == 1 else x
        sizes = np.maximum(abs(guide), 1 if typical is None else abs(to_flat_vector(typical)))
        if self.settings.get_keyword("FinDiffType") == "central":
            pairs = [(x + shift, x - shift) for shift in np.diag(self.eps ** (1 / 3) * sizes)]
            columns = [
                (to_flat_vector(self.evaluate(a)) - to_flat_vector(self.evaluate(b)))
                / (a - b).sum()
                for a, b in pairs
            ]
        else:
            points = x + np.diag(sqrt(self.eps) * sizes * np.where(guide.real < 0, -1, 1))
            columns = [
                (to_flat_vector(self.evaluate(point)) - values) / (point - x).sum()
                for point in points
            ]
        return np.array(columns).T

    def rescale(self, model: NDArray, first_radius: float) -> None:
        if self.settings.is_on("AutoScaling"):
            sizes = np.linalg.norm(model, axis=0)
            first = self.iteration_count == 1
            self.scale = (
                np.where(sizes == 0, 1, sizes) if first else np.maximum(0.1 * self.scale, sizes)
            )
        if self.iteration_count == 1:
            self.radius = first_radius * max(self.size, 1)
        self.shrinkage = 0.5

    @property
    def size(self) -> float:
        return _compute_norm(self.scale * self.x)

    def can_continue(self, extra_iterations: int = 0) -> bool:
        return (
            not self.info
            and self.iteration_count < self.max_iterations + extra_iterations
            and self.call_count < self.max_call_count
        )

    def compute_dogleg_step(self, model: NDArray, residual: NDArray) -> NDArray:
        """Return the dogleg step within the region that reduces `residual + model * step`."""
        model, radius = model / self.scale, self.radius
        step = _compute_newton_step(model, residual)
        if _compute_norm(step) > radius:
            descent = model.conj().T @ residual
            slope = _compute_norm(descent)
            descent = descent / slope
            cauchy = slope / _compute_norm(model @ descent) ** 2
            if cauchy < radius:
                leg = step - cauchy * descent
                along, radius_slack = cauchy * np.vdot(descent, leg).real, radius**2 - cauchy**2
                step = (
                    cauchy * descent
                    + radius_slack
                    / (along + np.sqrt(along**2 + _compute_norm(leg) ** 2 * radius_slack))
                    * leg
                )
            else:
                step = radius * descent
        self.step = -step / self.scale
        return self.step

    def update_region(self, gain: float, predicted: float) -> bool:
        """Resize the region, set `info` on convergence, and return True if the step is accepted."""
        ratio, length = (
            gain / predicted if predicted > 0 else 0,
            _compute_norm(self.scale * self.step),
        )
        if self.iteration_count == 1:
            self.radius = min(self.radius, length)
        if ratio < min(max(0.1, 0.8 * self._last_ratio), 0.9):
            self.radius *= self.shrinkage
            self._success_run_length, self.shrinkage = 0, self.shrinkage**_RADIUS_GROWTH_FACTOR
            if self.radius <= 10 * self.eps * self.size:
                self.info = -3
                return False
        else:
            self.shrinkage = 0.5
            if self.settings.solver == "fminunc":  # fsolve keeps no history of steps
                self._last_ratio, self._success_run_length = ratio, self._success_run_length + 1
            if abs(1 - ratio) <= 0.1:
                self.radius = _RADIUS_GROWTH_FACTOR * length
            elif ratio >= 0.5 or self._success_run_length > 1:
                self.radius = max(self.radius, _RADIUS_GROWTH_FACTOR * length)
        self.iteration_count += 1
        if not ratio >= _MIN_GAIN_RATIO:
            return False
        self.x, self.success_count = self.x + self.step, self.success_count + 1
        if length <= self.tol_x * self.size:
            self.info = 2
        elif gain < self.tol_f:
            self.info = 3
        return True

    def report_progress(self, state: str, value: float) -> None:
        if self.settings.get("OutputFcn") is not None and call_output_function(
            self.interp,
            self.settings,
            to_shaped_value(self.x, self.shape),
            state,
            iter=self.iteration_count,
            funccount=self.call_count,
            fval=float(value),
            searchdirection=from_ndarray(self.step[:, None]),
        ):
            self.info = -1

    def get_results(
        self, value: float | NDArray
    ) -> tuple[Value | NDArray, Value | NDArray, int, Struct]:
        output = make_struct(
            iterations=self.iteration_count,
            successful=self.success_count,
            funcCount=self.call_count,
        )
        x = self.x.reshape(self.shape, order="F").copy("F")
        return cast_result(x, self.is_single), cast_result(value, self.is_single), self.info, output


@builtin
def fsolve(
    fcn: Value, x0: Value | None = None, options: Value | None = None, *, interp: Interpreter
) -> BuiltinResult:
    """[x, fval, info, output, jacobian] = fsolve (fcn, x0), fsolve (fcn, x0, options)

    Solves the equations fcn (x) = 0, starting from X0. INFO is 1 on success. With the option
    "Updating" on, the Jacobian is corrected after a step rather than worked out afresh.

    Example: x = fsolve (@(x) [x(1)^2 + x(2)^2 - 4; x(1) - x(2)], [1; 2])
    """
    if x0 is None and fcn == "defaults":
        return make_default_options("fsolve")
    search = _TrustRegionSearch("fsolve", fcn, x0, options, interp)
    first = search.evaluate(search.x)
    values, jacobian = to_flat_vector(first), np.empty((0, 0))
    search.report_progress("init", size := _compute_norm(values))
    updating, is_current = search.settings.is_on("Updating"), False
    while search.can_continue():
        if not is_current:
            jacobian = search.compute_jacobian(values, search.settings.is_on("Jacobian"))
        search.rescale(jacobian, 1)
        if not jacobian.any() and size > 0:
            search.info = -2
            break
        if not search.can_continue():
            break
        step = search.compute_dogleg_step(jacobian, values)
        trial = to_flat_vector(search.evaluate(search.x + step))
        gain = 1 - (_compute_norm(trial) / size) ** 2 if _compute_norm(trial) < size else -1
        expected = values + jacobian @ step
        if is_accepted := search.update_region(gain, 1 - (_compute_norm(expected) / size) ** 2):
            values, size = trial, _compute_norm(trial)
        # Broyden's update stands in for differences once the search is under way and going well.
        if is_current := updating and is_accepted and search.iteration_count > 2:
            jacobian = jacobian + np.outer(trial - expected, step.conj()) / _compute_norm(step) ** 2
        if size <= search.tol_f * search.x.size * search.size:
            search.info = 1
        search.report_progress("iter", size)
    return *search.get_results(values.reshape(get_shape(first), order="F").copy("F")), jacobian


def _update_cholesky_factor(factor: NDArray, step: NDArray, change: NDArray) -> NDArray:
    """Return the Cholesky factor of the Hessian after a BFGS update with Powell's damping."""
    hessian = factor.T @ factor
    product = hessian @ step
    curvature = step @ product
    weight = 0.8 / max(1 - change @ step / curvature, 0.8)
    change = weight * change + (1 - weight) * product
    hessian += np.outer(change, change) / (step @ change) - np.outer(product, product) / curvature
    try:
        return np.linalg.cholesky(hessian).T
    except np.linalg.LinAlgError:
        return np.eye(step.size)


@builtin
def fminunc(
    fcn: Value,
    x0: Value | None = None,
    options: Value | None = None,
    *,
    interp: Interpreter,
    nout: int,
) -> BuiltinResult:
    """[x, fval, info, output, gradient, hessian] = fminunc (fcn, x0), fminunc (fcn, x0, options)

    A local minimum of a smooth function near X0. With the option "GradObj" on, FCN gives its
    gradient as a second output. INFO is positive on success.

    Example: x = fminunc (@(x) (x(1) - 5)^2 + (x(2) - 8)^2, [0; 0])
    """
    if x0 is None and fcn == "defaults":
        return make_default_options("fminunc")
    search = _TrustRegionSearch("fminunc", fcn, x0, options, interp)
    value, search.call_count = to_scalar_result(search.evaluate(search.x), "fminunc"), 0
    factor, gradient = np.eye(search.x.size), np.zeros(search.x.size)

    def compute_gradient() -> NDArray:
        return search.compute_jacobian(np.array([value]), search.settings.is_on("GradObj"))[0].real

    search.report_progress("init", value)
    while search.can_continue():
        previous_gradient, gradient = gradient, compute_gradient()
        if search.iteration_count > 1:
            factor = _update_cholesky_factor(factor, search.step, gradient - previous_gradient)
        search.rescale(factor, 0.1)
        if _compute_norm(gradient) <= search.tol_f * search.x.size * search.size:
            search.info = 1
        is_accepted, residual = False, _compute_newton_step(factor.T, gradient)
        while not is_accepted and search.can_continue(extra_iterations=1):
            step = search.compute_dogleg_step(factor, residual)
            trial = to_scalar_result(search.evaluate(search.x + step), "fminunc")
            gain = (value - trial) / (abs(trial) + abs(value)) if trial < value else -1
            change = _compute_norm(factor @ step) ** 2 / 2 + gradient @ step
            if is_accepted := search.update_region(
                gain, -change / (abs(value) + abs(value + change))
            ):
                value = trial
            search.report_progress("iter", value)
    results = search.get_results(value)
    if nout > 4:
        previous_gradient, gradient = gradient, compute_gradient()
        if (gradient != previous_gradient).any():
            factor = _update_cholesky_factor(factor, search.step, gradient - previous_gradient)
    return *results, gradient.reshape(-1, 1).copy(), factor.T @ factor
