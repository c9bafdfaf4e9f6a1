"""`ode45` and its relatives: their arguments, options and results."""

from collections.abc import Callable
from functools import partial

lazy import numpy as np

from pyoctave.runtime.builtin import declare
from pyoctave.runtime.interpreter import Interpreter
from pyoctave.values.conversion import (
    from_ndarray,
    get_shape,
    to_condition,
    to_double_array,
    to_ndarray,
    to_octave_string,
)
from pyoctave.values.dispatch import is_callable
from pyoctave.values.errors import OctaveError, make_nonconformant_error, make_unsupported_error
from pyoctave.values.predicates import is_numeric, is_string
from pyoctave.values.solve import solve
from pyoctave.values.types import (
    EPSILON,
    Array,
    BuiltinResult,
    FunctionHandle,
    NDArray,
    Struct,
    Value,
    check_element_count,
    make_empty_matrix,
)
from pyoctave_stdlib.solvers.callbacks import (
    call_with_outputs,
    make_struct,
    to_column,
    to_flat_vector,
)
from pyoctave_stdlib.solvers.options import SolverOptions
from pyoctave_stdlib.solvers.step_control import (
    AdaptiveIntegrator,
    EventDetector,
    StepInterpolant,
    Tolerance,
    estimate_initial_step,
)
from pyoctave_stdlib.solvers.steppers import (
    BogackiShampine,
    DormandPrince,
    OdeFunction,
    Rosenbrock,
    Stepper,
)

_INVALID_INPUT_ID = "Octave:invalid-input-arg"
_KEYWORD_OPTIONS = {
    **dict.fromkeys(("JConstant", "NormControl", "Stats", "Vectorized"), ("on", "off")),
    "MStateDependence": ("weak", "strong", "none"),
}


def _make_derivative_function(
    function: FunctionHandle, size: int, extra: tuple[Value, ...]
) -> OdeFunction:
    call = function.call

    def derivative(t: float, y: NDArray) -> NDArray:
        slope = call(1, t, Array(y[:, None].copy()) if size > 1 else y.item(), *extra)
        if type(slope) is float:
            return np.full(size, slope)
        data = (
            slope.data
            if type(slope) is Array and slope.data.dtype.char == "d"
            else to_double_array(slope)
        )
        if data.size != size:
            raise make_nonconformant_error(
                "operator +",
                (size, 1),
                (data.size, 1),
                "give one derivative for each element of the state",
            )
        return data.ravel("F")

    return derivative


def _check_mass(name: str, mass: NDArray, size: int) -> None:
    if mass.shape != (size, size):
        raise OctaveError(f"{name}: Mass must be a {size}x{size} matrix", _INVALID_INPUT_ID)
    # The rows are scaled first, since equations in different units are not singular.
    row_sizes = abs(mass).max(1, keepdims=True)
    if not row_sizes.all() or np.linalg.cond(mass / row_sizes, 1) > 1 / EPSILON:
        raise make_unsupported_error(f"a singular Mass matrix in {name}")


class _OdeProblem:
    """The validated arguments and options of one call of an ODE solver."""

    def __init__(
        self,
        name: str,
        fcn: Value,
        trange: Value,
        init: Value,
        args: tuple[Value, ...],
        interp: Interpreter,
    ) -> None:
        self.name, self.interp = name, interp
        has_options = bool(args) and isinstance(args[0], Struct)
        self.options, self.extra = (
            SolverOptions(name, args[0] if has_options else None),
            args[has_options:],
        )
        self.times, self.start = (
            self._parse_vector(trange, "TRANGE").real,
            self._parse_vector(init, "INIT"),
        )
        if self.times.size < 2:
            raise OctaveError(f"{name}: TRANGE must contain at least 2 elements", _INVALID_INPUT_ID)
        if self.times[0] == self.times[1]:
            raise OctaveError(
                f"{name}: invalid time span, TRANGE(1) == TRANGE(2)", _INVALID_INPUT_ID
            )
        self.direction = np.sign(self.times[-1] - self.times[0])
        if not (self.direction * np.diff(self.times) >= 0).all():
            raise OctaveError(
                f"{name}: TRANGE must only increase or only decrease", _INVALID_INPUT_ID
            )
        if is_string(fcn) and interp.functions.find(to_octave_string(fcn), None) is None:
            raise OctaveError(
                f'{name}: function "{to_octave_string(fcn)}" not found', _INVALID_INPUT_ID
            )
        if not is_string(fcn) and not is_callable(fcn):
            raise OctaveError(f"{name}: FCN must be a valid function handle", _INVALID_INPUT_ID)
        self.function = interp.resolve_function(fcn)
        self.derivative = _make_derivative_function(self.function, self.start.size, self.extra)
        absolute = to_flat_vector(self.options.get("AbsTol") or 1e-6).real
        if absolute.size not in (1, self.start.size) or not (absolute > 0).all():
            raise OctaveError(
                f"{name}: AbsTol must be positive, with one value or one for each equation"
            )
        self.tolerance = Tolerance(
            absolute, self._get_positive_option("RelTol", 1e-3), self.options.is_on("NormControl")
        )
        self.events: EventDetector | None = None
        self._check_options()

    def _check_options(self) -> None:
        for option, allowed in _KEYWORD_OPTIONS.items():
            word = self.options.get_keyword(option)
            if word and word not in allowed:
                choices = ", ".join(map(repr, allowed))
                raise OctaveError(
                    f"{self.name}: '{word}' (variable {option}) does not match any of\n{choices}"
                )
        if self.options.get_number("Refine", 1) % 1:
            raise OctaveError(f"{self.name}: Refine must be integer", "Octave:expected-integer")

    def _parse_vector(self, value: Value, label: str) -> NDArray:
        if (
            not is_numeric(value)
            or to_ndarray(value).size != max(to_ndarray(value).shape)
            or not to_ndarray(value).size
        ):
            raise OctaveError(f"{self.name}: {label} must be a numeric vector", _INVALID_INPUT_ID)
        return to_flat_vector(value)

    def _get_positive_option(self, option: str, default: float) -> float:
        if not (number := self.options.get_number(option, default)) > 0:
            raise OctaveError(f"{self.name}: {option} must be positive", "Octave:expected-positive")
        return number

    def _get_index_option(self, option: str) -> NDArray:
        option_value = self.options.get(option)
        indices = np.empty(0) if option_value is None else to_flat_vector(option_value) - 1
        if option_value is not None and not np.isin(indices, range(self.start.size)).all():
            raise OctaveError(
                f"{self.name}: {option} must hold indices of the state", _INVALID_INPUT_ID
            )
        return indices.astype(int)

    def _get_matrix_option(self, option: str, takes_state: bool = True) -> OdeFunction | None:
        if (option_value := self.options.get(option)) is None:
            return None
        if is_numeric(option_value):
            return lambda t, y: to_double_array(option_value)
        call = self.interp.resolve_function(option_value, f"{self.name}: {option}").call
        return lambda t, y: to_double_array(call(1, t, *[to_column(y)] * takes_state, *self.extra))

    def _estimate_jacobian(self, t: float, y: NDArray) -> NDArray:
        magnitudes = np.where(y == 0, 1, abs(y))
        increments = self.tolerance.relative / 2 * magnitudes
        shifts = np.diag(increments)
        derivative = self.derivative
        return np.array(
            [(derivative(t, y + h) - derivative(t, y - h)) / (2 * h.sum()) for h in shifts]
        ).T

    def _make_stepper(self, method: Callable[..., Stepper]) -> tuple[Stepper, float]:
        """Return an instance of `method` for this problem, and the initial step size."""
        t, y, explicit_derivative = float(self.times[0]), self.start, self.derivative
        mass = self._get_matrix_option(
            "Mass", self.options.get_keyword("MStateDependence") != "none"
        )
        if mass is not None:
            _check_mass(self.name, mass(t, y), y.size)
        derivative = (
            explicit_derivative
            if mass is None or method is Rosenbrock
            else lambda t, y: solve(mass(t, y), explicit_derivative(t, y)[:, None]).ravel()
        )
        slope = derivative(t, y)
        stepper: Stepper
        if method is Rosenbrock:
            identity = np.eye(y.size)
            stepper = method(
                derivative,
                self._get_matrix_option("Jacobian") or self._estimate_jacobian,
                mass or (lambda t, y: identity),
            )
        else:
            stepper = method(derivative, slope)
        if self.options.get("InitialStep") is not None:
            return stepper, self._get_positive_option("InitialStep", 1)
        returns_row = get_shape(self.function.call(1, t, to_column(y), *self.extra))[0] == 1
        return stepper, estimate_initial_step(
            derivative, t, y, slope, stepper.order, self.tolerance, returns_row
        )

    def _evaluate_events(self, events: FunctionHandle, t: float, y: NDArray) -> list[NDArray]:
        return [
            to_flat_vector(each).real
            for each in call_with_outputs(events, 3, t, to_column(y), *self.extra)
        ]

    def _make_output_function(self) -> Callable[[NDArray, NDArray, Value], bool] | None:
        if (option_value := self.options.get("OutputFcn")) is None:
            return None
        call, selected_indices = (
            self.interp.resolve_function(option_value).call,
            self._get_index_option("OutputSel"),
        )

        def call_output(times: NDArray, states: NDArray, flag: Value) -> bool:
            selected_states = (
                states[:, selected_indices] if selected_indices.size and states.size else states
            )
            stop = call(
                int(not is_string(flag)),
                from_ndarray(times.copy()),
                from_ndarray(selected_states.T.copy()),
                flag,
                *self.extra,
            )
            return stop is not None and to_condition(stop)

        return call_output

    def solve(self, method: Callable[..., Stepper], steps_only: bool) -> tuple[NDArray, NDArray]:
        """Return the output times, and the states with one in each row."""
        (stepper, size), times = self._make_stepper(method), self.times
        t, end, y = float(times[0]), float(times[-1]), self.start
        max_step_size = self._get_positive_option("MaxStep", 0.1 * abs(end - t))
        self.integrator = AdaptiveIntegrator(
            stepper, self.tolerance, max_step_size, self._get_index_option("NonNegative")
        )
        check_element_count(
            (refine := int(self._get_positive_option("Refine", stepper.refine)), y.size)
        )
        fractions, ordered, output_count = (
            np.arange(1, refine + 1) / refine,
            self.direction * times,
            1,
        )
        if (option_value := self.options.get("Events")) is not None:
            self.events = EventDetector(
                partial(self._evaluate_events, self.interp.resolve_function(option_value)), t, y
            )
        if call_output := self._make_output_function():
            call_output(times[:, None], y[None], "init")
        has_fixed_times, pieces, self.success_count = times.size > 2, [(times[:1], y[None])], 0
        needs_interpolant = (
            call_output or self.events or (not steps_only and (has_fixed_times or refine > 1))
        )
        no_coefficients = np.empty((0, y.size))
        for next_time, state, dt in self.integrator.generate_steps(t, end, y, size):
            self.success_count += 1
            coefficients = (
                stepper.compute_interpolant(y, state, dt) if needs_interpolant else no_coefficients
            )
            stop, step = False, StepInterpolant(t, dt, coefficients)
            if self.events and (stop := self.events.detect_in_step(step, next_time, state)):
                next_time, state, _ = self.events.occurrences[-1]
            piece = last = np.array([next_time]), state[None]
            if needs_interpolant and has_fixed_times:
                reached = ordered.searchsorted(self.direction * next_time, "right")
                output_times, output_count = times[output_count:reached], reached
                output_times = (
                    np.append(output_times, next_time)
                    if stop and next_time not in output_times
                    else output_times
                )
                piece = output_times, step.interpolate_states(output_times)
            elif needs_interpolant and refine > 1:
                output_times = t + (next_time - t) * fractions
                piece = output_times, step.interpolate_states(output_times)
                output_times[-1], piece[1][-1] = next_time, state
            pieces.append(last if steps_only else piece)
            if (call_output and piece[0].size and call_output(*piece, make_empty_matrix())) or stop:
                break
            t, y = next_time, state
        if call_output:
            call_output(np.empty((0, 0)), np.empty((0, 0)), "done")
        all_times, states = zip(*pieces)
        return np.concatenate(all_times), np.concatenate(states)

    def get_event_outputs(self) -> list[NDArray]:
        """Return the time, state and one-based index of each event, one event in each row."""
        if not self.events or not self.events.occurrences:
            return [np.empty((0, 0))] * 3
        times, states, event_indices = map(np.array, zip(*self.events.occurrences))
        return [times[:, None], states, event_indices[:, None] + 1.0]

    def report_statistics(self) -> Struct:
        success_count, failure_count, implicit = (
            self.success_count,
            self.integrator.failure_count,
            self.name == "ode23s",
        )
        calls = self.integrator.stepper.calls_per_step * (success_count + failure_count) + (
            not implicit
        )
        self.interp.stdout.write(
            f"Number of successful steps: {success_count}\n"
            f"Number of failed attempts:  {failure_count}\n"
            f"Number of function calls:   {calls}\n"
        )
        factorization_count = success_count * implicit
        return make_struct(
            nsteps=success_count,
            nfailed=failure_count,
            nfevals=calls,
            npds=0,
            ndecomps=factorization_count,
            nlinsols=3 * factorization_count,
        )


def _declare_solver(name: str, method: Callable[..., Stepper], purpose: str) -> None:
    def solve_ode(
        fcn: Value, trange: Value, init: Value, *args: Value, interp: Interpreter, nout: int
    ) -> BuiltinResult:
        problem = _OdeProblem(name, fcn, trange, init, args, interp)
        times, states = problem.solve(method, steps_only=nout == 1)
        stats = {"stats": problem.report_statistics()} if problem.options.is_on("Stats") else {}
        if nout > 1:
            return times[:, None], np.asfortranarray(states), *problem.get_event_outputs()
        if nout == 0:
            if problem.options.get("OutputFcn") is None:
                interp.call(
                    "plot", from_ndarray(times[:, None]), from_ndarray(states), "-o", nout=0
                )
            return None
        fields = {"x": from_ndarray(times), "y": from_ndarray(states.T), "solver": name}
        if problem.events:
            fields |= {
                key: from_ndarray(part.T)
                for key, part in zip(("xe", "ye", "ie"), problem.get_event_outputs())
            }
        return Struct(fields | stats)

    forms = f"[t, y, te, ye, ie] = {name} (fcn, trange, init, options), solution = {name} (...)"
    summary = f"Solves y' = fcn (t, y) {purpose}.\n"
    summary += "TRANGE is the span, or the output times. See `odeset` for the options."
    declare(
        name, solve_ode, f"{forms}\n\n{summary}\n\nExample: [t, y] = {name} (@(t, y) -y, [0 1], 1);"
    )


_declare_solver("ode45", DormandPrince, "by the Dormand-Prince pair of orders 4 and 5")
_declare_solver("ode23", BogackiShampine, "by the Bogacki-Shampine pair of orders 2 and 3")
_declare_solver("ode23s", Rosenbrock, "when it is stiff, by a Rosenbrock pair of orders 2 and 3")
