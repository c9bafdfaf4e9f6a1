"""Step-size control, events and output for the solvers of differential equations."""

from collections.abc import Callable, Iterator
from math import copysign, ulp
from typing import NamedTuple

lazy import numpy as np

from pyoctave.values.errors import OctaveError, warn
from pyoctave.values.types import EPSILON, NDArray
from pyoctave_stdlib.solvers.root_finding import Bracket
from pyoctave_stdlib.solvers.steppers import OdeFunction, Stepper

_MAX_CONSECUTIVE_REJECTIONS = 5000


class Tolerance(NamedTuple):
    absolute: NDArray
    relative: float
    uses_norm: bool

    def compute_error_ratio(self, error: NDArray, state: NDArray, other_state: NDArray) -> float:
        """Return `error` divided by the tolerance for the larger of `state` and `other_state`."""
        if self.uses_norm:
            error, state, other_state = (
                np.asarray(np.linalg.norm(x)) for x in (error, state, other_state)
            )
        allowed = np.maximum(
            self.absolute, self.relative * np.maximum(abs(state), abs(other_state))
        )
        return float((abs(error) / allowed).max())


class StepInterpolant(NamedTuple):
    """A polynomial in the fraction of one step. `coefficients` has a row for each power, from 0."""

    start: float
    length: float
    coefficients: NDArray

    def interpolate_states(self, times: NDArray) -> NDArray:
        """Return the states at `times` within the step, one in each row."""
        fractions = (times - self.start) / self.length
        return (fractions[:, None] ** np.arange(len(self.coefficients))).dot(self.coefficients)


def estimate_initial_step(
    function: OdeFunction,
    t: float,
    y: NDArray,
    slope: NDArray,
    order: int,
    tolerance: Tolerance,
    returns_row: bool,
) -> float:
    """Return the initial step size by the method of Hairer, Norsett and Wanner."""
    state_norm, slope_norm = (
        tolerance.compute_error_ratio(y, y, y),
        tolerance.compute_error_ratio(slope, slope, slope),
    )
    trial_step = (
        0.01 * state_norm / slope_norm
        if min(state_norm, slope_norm) >= 1e-5 and slope_norm > 0
        else 1e-6
    )
    # Given a row of derivatives, Octave probes along the first alone, and scripts print its steps.
    direction = slope[0] if returns_row else slope
    probe = y + trial_step * direction
    change = function(t + trial_step, probe) - slope
    max_derivative_norm = max(
        slope_norm, tolerance.compute_error_ratio(change, change, change) / trial_step
    )
    step = (
        (0.01 / max_derivative_norm) ** (1 / (order + 1))
        if max_derivative_norm > 1e-15
        else max(1e-6, trial_step * 1e-3)
    )
    return min(100 * trial_step, step)


class AdaptiveIntegrator:
    """Runs `stepper` with a step size that keeps the local error within `tolerance`."""

    def __init__(
        self,
        stepper: Stepper,
        tolerance: Tolerance,
        max_step_size: float,
        nonnegative_indices: NDArray,
    ) -> None:
        self.stepper, self._tolerance, self._max_step_size = stepper, tolerance, max_step_size
        self._nonnegative_indices, self.failure_count = nonnegative_indices, 0

    def generate_steps(
        self, t: float, end: float, y: NDArray, step_size: float
    ) -> Iterator[tuple[float, NDArray, float]]:
        """Yield the end time, end state and length of each accepted step from `t` to `end`."""
        stepper, exponent = self.stepper, 1 / (self.stepper.order + 1)
        safety, direction, compensation, rejection_count = (
            0.38**exponent,
            copysign(1, end - t),
            0.0,
            0,
        )
        while direction * (end - t) > 0:
            step_size = min(step_size, self._max_step_size)
            if not step_size > ulp(t):
                warn(
                    " Solving was not successful.  The iterative integration loop exited at time "
                    f"t = {t:f} before the endpoint at tend = {end:f} was reached.",
                    "integrate_adaptive:unexpected_termination",
                )
                return
            dt = direction * min(step_size, abs(end - t))
            # Kahan's summation keeps the times from drifting.
            next_time = t + (dt - compensation)
            compensation = (next_time - t) - (dt - compensation)
            state, error = stepper.attempt_step(t, y, dt)
            if self._nonnegative_indices.size:
                state[self._nonnegative_indices] = abs(state[self._nonnegative_indices])
            error_ratio = self._tolerance.compute_error_ratio(error, state, y)
            if error_ratio <= 1:
                yield next_time, state, dt
                stepper.accept_step()
                t, y, rejection_count = next_time, state, 0
            else:
                self.failure_count, rejection_count = self.failure_count + 1, rejection_count + 1
                if rejection_count >= _MAX_CONSECUTIVE_REJECTIONS:
                    raise OctaveError(
                        f"integrate_adaptive: Solving was not successful at t = {t:f}"
                    )
            step_size = max(abs(dt), step_size * (error_ratio <= 1 and abs(dt) < step_size))
            step_size *= min(1.5, max(0.8, safety * (1 / (error_ratio + EPSILON)) ** exponent))


class EventDetector:
    """Finds zero crossings of an Events function. `occurrences` has (time, state, event index)."""

    def __init__(
        self, function: Callable[[float, NDArray], list[NDArray]], t: float, y: NDArray
    ) -> None:
        self._function, self._values, self._start = function, function(t, y)[0], t
        self.occurrences: list[tuple[float, NDArray, int]] = []

    def _locate_event(
        self, step: StepInterpolant, t: float, value: float, event_index: int
    ) -> tuple[float, NDArray, int]:
        def evaluate_event(time: float) -> float:
            return float(
                self._function(time, step.interpolate_states(np.array([time]))[0])[0][event_index]
            )

        bracket = Bracket((step.start, float(self._values[event_index])), (t, value))
        if bracket.best[1]:
            list(bracket.narrow_bracket(evaluate_event, EPSILON))
        return bracket.best[0], step.interpolate_states(np.array([bracket.best[0]]))[0], event_index

    def detect_in_step(self, step: StepInterpolant, t: float, y: NDArray) -> bool:
        """Record the events in `step` up to the first terminal one. Return True if there is one."""
        values, terminal, direction = np.broadcast_arrays(*self._function(t, y))
        crossing_direction = np.sign(np.sign(values) - np.sign(self._values))
        can_cross = (self._values != 0) | (step.start == self._start)
        crossed_indices = np.flatnonzero(
            (abs(crossing_direction) == 1) & can_cross & (direction * crossing_direction >= 0)
        ).tolist()
        events = [
            self._locate_event(step, t, float(values[event_index]), event_index)
            for event_index in crossed_indices
        ]
        self._values = values
        for event in sorted(events, key=lambda event: abs(event[0] - step.start)):
            self.occurrences.append(event)
            if terminal[event[2]] and event[0] != self._start:
                return True
        return False
