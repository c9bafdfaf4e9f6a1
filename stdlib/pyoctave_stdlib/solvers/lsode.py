"""`lsode`, on the ODEPACK solvers that SciPy carries."""

import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Self

lazy import numpy as np
lazy from scipy.integrate import ODEintWarning, ode, odeint

from pyoctave.runtime.builtin import builtin
from pyoctave.runtime.interpreter import Interpreter
from pyoctave.values.conversion import get_char_rows, to_double_array, to_octave_string
from pyoctave.values.errors import OctaveError, make_unsupported_error
from pyoctave.values.predicates import is_char
from pyoctave.values.types import BuiltinResult, Cell, NDArray, Value
from pyoctave_stdlib.solvers.callbacks import (
    make_real_part_filter,
    parse_function_arg,
    to_column,
    to_flat_vector,
)
from pyoctave_stdlib.solvers.options import access_persistent_option

_Derivative = Callable[[NDArray, float], NDArray]

_METHODS = {"stiff": "stiff", "bdf": "stiff", "non-stiff": "non-stiff", "adams": "non-stiff"}
_OVERFLOW_THRESHOLD = 1e140  # LSODA's norms square the scaled derivatives


class _Settings:
    def __init__(self, interp: Interpreter) -> None:
        self.is_running = False
        self.values: dict[str, Value] = {
            "absolute tolerance": 2.0**-26,
            "relative tolerance": 2.0**-26,
            "integration method": "stiff",
            "initial step size": -1.0,
            "maximum order": -1.0,
            "maximum step size": -1.0,
            "minimum step size": 0.0,
            "step limit": 100000.0,
            "jacobian type": "full",
            "lower jacobian subdiagonals": 0.0,
            "upper jacobian subdiagonals": 0.0,
        }

    def get_number(self, name: str) -> float:
        """Return the option `name`, with a negative value as 0, which selects ODEPACK's default."""
        return max(to_flat_vector(self.values[name])[0].real, 0)


@builtin
def lsode_options(
    name: Value | None = None, value: Value | None = None, *, interp: Interpreter
) -> BuiltinResult:
    """value = lsode_options (name), lsode_options (name, value), lsode_options ()

    Reads, sets or lists the options of `lsode`. The words of a name may be cut short. The
    integration method "stiff" suits any problem; "non-stiff" uses Adams formulas alone.

    Example: lsode_options ("relative tolerance")
    """
    if is_char(value) and is_char(name) and to_octave_string(name).lower().startswith("j"):
        if to_octave_string(value) not in ("full", "banded", "diagonal"):
            raise OctaveError('lsode_options: jacobian type must be "full", "banded" or "diagonal"')
    elif is_char(value) and (value := _METHODS.get(to_octave_string(value))) is None:
        raise OctaveError('lsode_options: method must be "stiff", "bdf", "non-stiff", or "adams"')
    return access_persistent_option(
        "lsode_options", interp.get_state(_Settings).values, name, value, interp
    )


def _unwrap_system_error(error: BaseException) -> BaseException:
    """Return the exception that was pending when C code caused the SystemError `error`."""
    cause = error
    while isinstance(cause, SystemError | ValueError) and cause.__cause__ is not None:
        cause = cause.__cause__
    return cause


class _CallbackGuard:
    """A context that carries an exception from `function` past VODE, and raises it on exit.

    SciPy's VODE keeps calling back while an exception is pending, which replaces it with a
    SystemError. NaN derivatives make it stop within a few calls instead.
    """

    def __init__(self, function: _Derivative) -> None:
        self._function = function
        self._error: BaseException | None = None

    def evaluate(self, time: float, x: NDArray) -> NDArray:
        try:
            if self._error is None:
                return self._function(x, time)
        except BaseException as error:
            self._error = error
        return np.full(x.size, np.nan)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, error_type: object, error: BaseException | None, traceback: object) -> None:
        # A signal handler can also raise on entry to `evaluate`, before its `try`.
        if (first_error := self._error or error) is not None:
            raise _unwrap_system_error(first_error)


def _integrate_lsoda(
    derivative: _Derivative,
    jacobian: _Derivative | None,
    start: NDArray,
    times: NDArray,
    critical_times: NDArray | None,
    settings: _Settings,
) -> tuple[NDArray, str]:
    """Return the states at `times`, and an error message or "". LSODA detects stiffness itself."""
    order = int(settings.get_number("maximum order"))
    jacobian_type, bandwidths = settings.values["jacobian type"], {}
    if jacobian_type != "full":
        if jacobian is not None:
            raise make_unsupported_error(
                f"a Jacobian function with the {jacobian_type} jacobian type of lsode"
            )
        bandwidths = {
            key: int(settings.get_number(option)) if jacobian_type == "banded" else 0
            for key, option in (
                ("ml", "lower jacobian subdiagonals"),
                ("mu", "upper jacobian subdiagonals"),
            )
        }
    call_count, last_derivative = 0, start

    def record_derivative(x: NDArray, time: float) -> NDArray:
        nonlocal call_count, last_derivative
        call_count += 1
        last_derivative = derivative(x, time)
        return last_derivative

    # odeint has no status code: it reports a failure by a warning.
    with warnings.catch_warnings(record=True, action="ignore") as failures:
        warnings.simplefilter("always", ODEintWarning)
        states, report = odeint(
            record_derivative,
            start,
            times,
            Dfun=jacobian,
            full_output=True,
            rtol=settings.get_number("relative tolerance"),
            atol=to_flat_vector(settings.values["absolute tolerance"]).real.squeeze(),
            tcrit=critical_times,
            h0=settings.get_number("initial step size"),
            hmax=settings.get_number("maximum step size"),
            hmin=settings.get_number("minimum step size"),
            mxstep=int(settings.get_number("step limit")),
            mxordn=order or 12,
            mxords=order or 5,
            **bandwidths,
        )
    if not failures:
        return states, ""
    # LSODA's own message blames an internal error for both an overflow and an invalid option,
    # which stops it before the first step.
    if call_count <= 1 or not (abs(last_derivative) < _OVERFLOW_THRESHOLD).all():
        return states, "the solution overflowed, or a value in lsode_options is not valid"
    return states, report["message"].rstrip(".").lower()


def _integrate_adams(
    derivative: _Derivative, start: NDArray, times: NDArray, settings: _Settings
) -> tuple[NDArray, str]:
    """Return the states at `times` by the Adams formulas, and an error message or ""."""
    guard = _CallbackGuard(derivative)
    solver = ode(guard.evaluate).set_initial_value(start, times[0])
    solver.set_integrator(
        "vode",
        method="adams",
        rtol=settings.get_number("relative tolerance"),
        atol=to_flat_vector(settings.values["absolute tolerance"]).real.squeeze(),
        first_step=settings.get_number("initial step size"),
        max_step=settings.get_number("maximum step size"),
        min_step=settings.get_number("minimum step size"),
        nsteps=int(settings.get_number("step limit")),
        order=int(settings.get_number("maximum order")) or 12,
    )
    states = []
    with guard:
        for time in times.tolist():
            states.append((solver.y if time == solver.t else solver.integrate(time)).copy())
            if not solver.successful():
                return np.array(states), f"the non-stiff method gave up at t = {solver.t:g}"
    return np.array(states), ""


@contextmanager
def _reject_recursion(settings: _Settings) -> Iterator[None]:
    """Raise an error for a call of `lsode` inside another: the solvers are not reentrant."""
    if settings.is_running:
        raise OctaveError("lsode: invalid recursive call")
    settings.is_running = True
    try:
        yield
    finally:
        settings.is_running = False


def _select_critical_times(critical: Value | None, start: float, direction: int) -> NDArray:
    """Return the critical times after `start`, in increasing order."""
    times = np.unique(np.empty(0) if critical is None else to_flat_vector(critical).real)
    times = times[direction * times > direction * start]
    if direction < 0 and times.size:
        raise make_unsupported_error("critical times in lsode when T decreases")
    return times


@builtin
def lsode(
    fcn: Value,
    x0: Value,
    t: Value,
    critical: Value | None = None,
    *,
    interp: Interpreter,
    nout: int,
) -> BuiltinResult:
    """[x, state, message] = lsode (fcn, x0, t), lsode ({fcn, jacobian}, x0, t), lsode (..., tcrit)

    Solves x' = fcn (x, t), stiff or not, and gives a row of X for each time in T. No step passes
    over a time in TCRIT. STATE is 2 on success.

    Example: x = lsode (@(x, t) -x, 1, 0:2)
    """
    functions = (
        fcn.items() if isinstance(fcn, Cell) else get_char_rows(fcn) if is_char(fcn) else [fcn]
    )
    if len(functions) not in (1, 2):
        raise OctaveError("lsode: FCN must be a function, or a function and its Jacobian")
    calls = [
        parse_function_arg(
            interp,
            function.strip() if isinstance(function, str) else function,
            "lsode: FCN",
            "x, t",
        ).call
        for function in functions
    ]
    start, times, settings = (
        to_flat_vector(x0).real,
        to_flat_vector(t).real,
        interp.get_state(_Settings),
    )

    if not (start.size and times.size):
        return np.zeros((times.size, start.size)), 2.0, "successful exit"
    if not ((np.diff(times) >= 0).all() or (np.diff(times) <= 0).all()):
        raise OctaveError("lsode: the output times T must be in order")

    take_real_part, direction = make_real_part_filter("lsode"), 1 if times[-1] >= times[0] else -1

    def evaluate_derivative(x: NDArray, time: float) -> NDArray:
        result = take_real_part(to_flat_vector(calls[0](1, to_column(x), time)))
        if result.size != x.size:
            raise OctaveError("lsode: inconsistent sizes for state and derivative vectors")
        return result

    def evaluate_jacobian(x: NDArray, time: float) -> NDArray:
        matrix = to_double_array(calls[1](1, to_column(x), time)).real
        if matrix.shape != (x.size, x.size):
            raise OctaveError("lsode: inconsistent sizes for state and Jacobian matrices")
        return matrix

    if to_flat_vector(settings.values["absolute tolerance"]).size not in (1, start.size):
        raise OctaveError("lsode: inconsistent sizes for state and absolute tolerance")
    with _reject_recursion(settings), warnings.catch_warnings(action="ignore"):
        if settings.values["integration method"] == "stiff":
            jacobian_function = evaluate_jacobian if len(calls) > 1 else None
            critical_times = _select_critical_times(critical, times[0], direction)
            # odeint passes one critical time for each output time, so each becomes an output time.
            end = times[-1]
            is_inner = critical_times < end
            inner_times = critical_times[is_inner]
            all_times = np.concatenate([times, inner_times])
            order = (direction * all_times).argsort(kind="stable")
            states, error_message = _integrate_lsoda(
                evaluate_derivative,
                jacobian_function,
                start,
                all_times[order],
                critical_times if critical_times.size else None,
                settings,
            )
            is_requested = order < times.size
            states = states[is_requested]
        elif critical is None:
            states, error_message = _integrate_adams(evaluate_derivative, start, times, settings)
        else:
            raise make_unsupported_error("critical times with the non-stiff method of lsode")
    if not error_message and not np.isfinite(states).all():
        error_message = "the solution is not finite; FCN returned Inf or NaN"
    if not error_message or (times == times[0]).all():
        return np.asfortranarray(states), 2, "successful exit"
    if nout < 2:
        raise OctaveError(f"lsode: {error_message}")
    return np.empty((0, 0)), -1, error_message
