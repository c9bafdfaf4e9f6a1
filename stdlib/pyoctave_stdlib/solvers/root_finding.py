"""A zero of a function of one variable, by Alefeld, Potra and Shi's method (ACM TOMS 748)."""

from collections.abc import Callable, Iterator
from math import copysign, isfinite, nan

lazy import numpy as np

from pyoctave.runtime.arguments import parse_numeric_array_arg
from pyoctave.runtime.builtin import builtin, make_usage_error
from pyoctave.runtime.interpreter import Interpreter
from pyoctave.values.conversion import from_ndarray
from pyoctave.values.errors import OctaveError
from pyoctave.values.operators import divide_floats
from pyoctave.values.types import EPSILON, SINGLE_EPSILON, BuiltinResult, Value
from pyoctave_stdlib.solvers.callbacks import (
    call_output_function,
    cast_result,
    has_single_arg,
    make_objective,
    make_struct,
    to_scalar_result,
)
from pyoctave_stdlib.solvers.options import SolverOptions, make_default_options

Point = tuple[float, float]

# Relative offsets from a scalar starting point at which to look for a sign change.
_SEARCH_OFFSETS = (-0.01, 0.025, -0.05, 0.1, -0.25, 0.5, -1, 2.5, -5, 10, -50, 100, -500, 1000)
_EXIT_MESSAGES = {
    1: "Algorithm converged.",
    0: "Maximum number of iterations or function evaluations reached.",
    -1: "Algorithm has been terminated by user.",
    -5: "Algorithm seemingly converged to a singular point.",
}
_HEADING = " Fcn-count    x          f(x)             Procedure\n"
_SEARCH_HEADING = " Fcn-count    a          f(a)             b          f(b)        Procedure\n"


def _has_sign_change(fa: float, fb: float) -> bool:
    return fa <= 0 <= fb or fb <= 0 <= fa


def _interpolate_inverse_cubic(*points: Point) -> float:
    (a, fa), (b, fb), (d, fd), (e, fe) = points
    if len({fa, fb, fd, fe}) < 4:
        return nan
    q11, q21, q31 = (d - e) * fd / (fe - fd), (b - d) * fb / (fd - fb), (a - b) * fa / (fb - fa)
    d21, d31 = (b - d) * fd / (fd - fb), (a - b) * fb / (fb - fa)
    q22, q32 = (d21 - q11) * fb / (fe - fb), (d31 - q21) * fa / (fd - fa)
    d32 = (d31 - q21) * fd / (fd - fa)
    return a + q31 + q32 + (d32 - q22) * fa / (fe - fa)


def _solve_newton_quadratic(low: Point, high: Point, third: Point, steps: int) -> float:
    (a, fa), (b, fb), (d, fd) = low, high, third
    slope = (fb - fa) / (b - a)
    curvature = divide_floats(divide_floats(fd - fb, d - b) - slope, d - a)
    c = secant = a - divide_floats(fa, slope)
    for _ in range(steps if curvature else 0):
        derivative = slope + curvature * (2 * c - a - b)
        if derivative == 0:
            return secant
        c -= (fa + (slope + curvature * (c - b)) * (c - a)) / derivative
    return c


class Bracket:
    """An interval at whose ends a function has opposite signs."""

    def __init__(self, one: Point, other: Point) -> None:
        self.low, self.high = sorted((one, other))
        self._dropped = self._older = self.best

    @property
    def best(self) -> Point:
        return self.low if abs(self.low[1]) < abs(self.high[1]) else self.high

    @property
    def width(self) -> float:
        return self.high[0] - self.low[0]

    @property
    def slope(self) -> float:
        return divide_floats(self.high[1] - self.low[1], self.width)

    def _get_midpoint(self) -> float:
        return 0.5 * (self.low[0] + self.high[0])

    def _compute_secant_point(self, step_factor: int) -> float:
        u, fu = self.best
        return u - step_factor * self.width / (self.high[1] - self.low[1]) * fu

    def _generate_guesses(self) -> Iterator[float]:
        target_width, fa, fb = self.width / 2, abs(self.low[1]), abs(self.high[1])
        yield (
            self._compute_secant_point(1)
            if fa <= 1e3 * fb and fb <= 1e3 * fa
            else self._get_midpoint()
        )
        while True:
            if self.width > target_width:
                yield self._get_midpoint()
            target_width = self.width / 2
            for steps in (2, 3):
                c = _interpolate_inverse_cubic(self.low, self.high, self._dropped, self._older)
                inside = self.low[0] <= c <= self.high[0]
                yield (
                    c
                    if inside
                    else _solve_newton_quadratic(self.low, self.high, self._dropped, steps)
                )
            c = self._compute_secant_point(2)
            yield c if abs(c - self.best[0]) <= self.width / 2 else self._get_midpoint()

    def narrow_bracket(
        self, f: Callable[[float], float], tolerance: float, eps: float = EPSILON
    ) -> Iterator[Point]:
        """Shrink the bracket to `tolerance`, and yield each point at which `f` is called."""
        guesses = self._generate_guesses()
        while self.width > 2 * (margin := 2 * abs(self.best[0]) * eps + tolerance):
            c, margin = next(guesses), 2 * 0.7 * margin
            if self.width <= 2 * margin or c != c:
                c = self._get_midpoint()
            else:
                c = max(self.low[0] + margin, min(self.high[0] - margin, c))
            point = c, f(c)
            self._older = self._dropped
            if point[1] != point[1] or not isfinite(c):
                raise OctaveError("fzero: zero point is not bracketed", "Octave:fzero:bracket")
            if point[1] == 0:
                self.low = self.high = point
            elif _has_sign_change(self.low[1], point[1]):
                self._dropped, self.high = self.high, point
            else:
                self._dropped, self.low = self.low, point
            yield point


def _search_sign_change(
    f: Callable[[float], float], a: float, trace: Callable[[str], object]
) -> list[Point]:
    """Return the points evaluated in the search for a sign change around `a`."""
    points = [(a, fa := f(a))]
    trace(f"\nSearch for an interval around {a:g} containing a sign change:\n{_SEARCH_HEADING}")
    row = f"  {a:13g} {fa:13g}"
    trace(f"    1{row} {a:13g} {fa:13g}   initial interval\n")
    origin = a if abs(a) >= 0.001 else copysign(0.1, a or 1)
    for factor in _SEARCH_OFFSETS:
        b = origin + origin * factor
        points.append((b, fb := f(b)))
        trace(f"{len(points):5}{row} {b:13g} {fb:13g}   search\n")
        if _has_sign_change(fa, fb):
            break
    return points


def _find_initial_points(
    f: Callable[[float], float], x0: Value, trace: Callable[[str], object]
) -> list[Point]:
    """Return the points evaluated for `x0`. The first and the last bracket a sign change."""
    ends = (
        [x0]
        if type(x0) is float
        else parse_numeric_array_arg(x0, "fzero").real.astype(float).ravel().tolist()
    )
    points = (
        _search_sign_change(f, ends[0], trace) if len(ends) == 1 else [(x, f(x)) for x in ends[:2]]
    )
    if not points or not _has_sign_change(points[0][1], points[-1][1]):
        raise OctaveError("fzero: not a valid initial bracketing", "Octave:fzero:bracket")
    return points


@builtin
def fzero(
    fcn: Value,
    x0: Value | None = None,
    options: Value | None = None,
    *,
    interp: Interpreter,
    nout: int,
) -> BuiltinResult:
    """[x, fval, info, output] = fzero (fcn, [a, b]), fzero (fcn, x0), fzero (..., options)

    A point where FCN changes sign, between A and B or near X0. INFO is 1 on success.

    Example: x = fzero (@(x) x^2 - 2, [0, 2])
    """
    if x0 is None:
        if fcn == "defaults":
            return make_default_options("fzero")
        raise make_usage_error("fzero")
    settings, is_single = SolverOptions("fzero", options), has_single_arg(x0)
    call, display = make_objective(interp, fcn, settings), settings.get_keyword("Display")
    trace = interp.stdout.write if display == "iter" else len

    def f(x: float) -> float:
        value = call(1, x)
        return nan if type(value) is complex else to_scalar_result(value, "fzero")

    points = _find_initial_points(f, x0, trace)
    bracket = Bracket(points[0], points[-1])
    trace(f"\nSearch for a zero in the interval [{bracket.low[0]:g}, {bracket.high[0]:g}]:\n")
    trace(_HEADING)
    (x, fx), first_slope, info, count = bracket.best, bracket.slope, 1, len(points)
    trace(f"{count:5}  {x:13g} {fx:13g}        initial\n")
    if fx == 0:
        bracket.low = bracket.high = x, fx
    tolerance, eps = (
        max(settings.get_number("TolX"), 5e-324),
        SINGLE_EPSILON if is_single else EPSILON,
    )
    limit = min(settings.get_number("MaxIter") + count, settings.get_number("MaxFunEvals"))
    has_output_function = settings.get("OutputFcn") is not None
    for x, fx in bracket.narrow_bracket(f, tolerance, eps):
        count += 1
        if display == "iter":
            trace(f"{count:5}  {x:13g} {fx:13g}        interpolation\n")
        if has_output_function and call_output_function(
            interp, settings, x, "iter", funccount=count, fval=fx, iteration=count - len(points)
        ):
            info = -1
        elif count >= limit:
            info = 0
        if info != 1:
            break
    max_slope_ratio = max(1e6, 0.5 / (eps + tolerance))
    if info == 1 and abs(divide_floats(bracket.slope, first_slope)) > max_slope_ratio:
        info = -5
    if display in ("iter", "final") or (display == "notify" and info != 1):
        interp.stdout.write(f"\n{_EXIT_MESSAGES[info]}\n\n")
    results = cast_result(x, is_single), cast_result(fx, is_single), info
    if nout < 4:
        return results
    xs, ys = map(
        from_ndarray, np.array([bracket.low, bracket.high], "f" if is_single else "d").T.copy()
    )
    steps, method = count - len(points), "bisection, interpolation"
    return *results, make_struct(
        iterations=steps, funcCount=count, algorithm=method, bracketx=xs, brackety=ys
    )
