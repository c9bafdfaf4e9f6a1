"""One step of each ODE method, and its interpolating polynomial."""

from collections.abc import Callable, Sequence

lazy import numpy as np

from pyoctave.values.solve import invert_matrix
from pyoctave.values.types import NDArray

OdeFunction = Callable[[float, NDArray], NDArray]


class Stepper:
    """A one-step method. `attempt_step` returns the next state and its error, and sets `slopes`."""

    order: int
    calls_per_step: int
    refine = 1
    slopes: NDArray

    def attempt_step(self, t: float, y: NDArray, dt: float) -> tuple[NDArray, NDArray]:
        raise NotImplementedError

    def accept_step(self) -> None:
        """Make the last attempted step the start of the next one."""

    def compute_interpolant(self, y: NDArray, end: NDArray, dt: float) -> NDArray:
        """Return the state's polynomial in the fraction of the step, a row for each power."""
        raise NotImplementedError


class _RungeKutta(Stepper):
    """An embedded pair whose last stage is the first of the next step."""

    nodes: Sequence[float]
    stages: Sequence[Sequence[float]]
    lower_order: Sequence[float]

    def __init__(self, function: OdeFunction, slope: NDArray) -> None:
        self._function, self.slopes = (
            function,
            np.zeros((len(self.nodes) + 1, slope.size), slope.dtype),
        )
        self.slopes[0] = slope
        self._rows = [np.array(row) for row in self.stages]
        self._lower = np.array(self.lower_order)

    def attempt_step(self, t: float, y: NDArray, dt: float) -> tuple[NDArray, NDArray]:
        slopes, function = self.slopes, self._function
        for stage, (node, row) in enumerate(zip(self.nodes, self._rows), 1):
            point = y + (dt * row).dot(slopes[:stage])
            slope = function(t + dt * node, point)
            if slope.dtype.kind == "c" and slopes.dtype.kind != "c":
                slopes = self.slopes = slopes.astype(complex)
            slopes[stage] = slope
        return point, point - (y + (dt * self._lower).dot(slopes))

    def accept_step(self) -> None:
        self.slopes[0] = self.slopes[-1]

    def compute_interpolant(self, y: NDArray, end: NDArray, dt: float) -> NDArray:
        first, last, increment = dt * self.slopes[0], dt * self.slopes[-1], end - y
        return np.array([y, first, 3 * increment - 2 * first - last, first + last - 2 * increment])


class BogackiShampine(_RungeKutta):
    order, calls_per_step = 3, 3
    nodes = (1 / 2, 3 / 4, 1)
    stages = ((1 / 2,), (0, 3 / 4), (2 / 9, 1 / 3, 4 / 9))
    lower_order = (7 / 24, 1 / 4, 1 / 3, 1 / 8)


class DormandPrince(_RungeKutta):
    order, calls_per_step, refine = 5, 6, 4
    nodes = (1 / 5, 3 / 10, 4 / 5, 8 / 9, 1, 1)
    stages = (
        (1 / 5,),
        (3 / 40, 9 / 40),
        (44 / 45, -56 / 15, 32 / 9),
        (19372 / 6561, -25360 / 2187, 64448 / 6561, -212 / 729),
        (9017 / 3168, -355 / 33, 46732 / 5247, 49 / 176, -5103 / 18656),
        (35 / 384, 0, 500 / 1113, 125 / 192, -2187 / 6784, 11 / 84),
    )
    lower_order = (5179 / 57600, 0, 7571 / 16695, 393 / 640, -92097 / 339200, 187 / 2100, 1 / 40)
    # Shampine's weights for the state halfway through a step.
    _halfway = (
        6025192743 / 30085553152,
        0,
        51252292925 / 65400821598,
        -2691868925 / 45128329728,
        187940372067 / 1594534317056,
        -1776094331 / 19743644256,
        11237099 / 235043384,
    )

    def compute_interpolant(self, y: NDArray, end: NDArray, dt: float) -> NDArray:
        first, last, increment = dt * self.slopes[0], dt * self.slopes[-1], end - y
        quartic = 8 * dt * np.dot(self._halfway, self.slopes) - 8 * increment - 2 * (first - last)
        square, cube = (
            3 * increment - 2 * first - last + quartic,
            first + last - 2 * (increment + quartic),
        )
        return np.array([y, first, square, cube, quartic])


class Rosenbrock(Stepper):
    """Shampine and Reichelt's linearly implicit pair, for stiff problems."""

    order, calls_per_step = 2, 5

    def __init__(self, function: OdeFunction, jacobian: OdeFunction, mass: OdeFunction) -> None:
        self._function, self._jacobian, self._mass = function, jacobian, mass

    def attempt_step(self, t: float, y: NDArray, dt: float) -> tuple[NDArray, NDArray]:
        function, mass, d = self._function, self._mass(t, y), 1 / (2 + 2**0.5)
        inverse, f0 = invert_matrix(mass - dt * d * self._jacobian(t, y)), function(t, y)
        time_derivative_term = d * (function(t + dt / 10, y) - f0) * 10
        k1 = inverse @ (f0 + time_derivative_term)
        f1 = function(t + dt / 2, y + dt / 2 * k1)
        k2 = inverse @ (f1 - mass @ k1) + k1
        end = y + dt * k2
        k3 = inverse @ (
            function(t + dt, end)
            - (6 + 2**0.5) * (mass @ k2 - f1)
            - 2 * (mass @ k1 - f0)
            + time_derivative_term
        )
        self.slopes = k1[None]
        return end, dt / 6 * (k1 - 2 * k2 + k3)

    def compute_interpolant(self, y: NDArray, end: NDArray, dt: float) -> NDArray:
        return np.array([y, dt * self.slopes[0], end - y - dt * self.slopes[0]])
