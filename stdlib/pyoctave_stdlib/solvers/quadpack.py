"""The integrator behind `quad`: QUADPACK, with a fast path for smooth integrands.

Importing SciPy's QUADPACK takes longer than most scripts run. The fast path applies the same rules
and error estimate (Piessens and others, "QUADPACK", 1983), so it prints the same digits.
"""

from collections.abc import Callable, Sequence
from functools import partial
from math import isinf
from typing import NamedTuple

lazy from scipy.integrate import quad

from pyoctave.values.types import EPSILON
from pyoctave_stdlib.solvers.kronrod import KRONROD_15, Accuracy

ScalarFunction = Callable[[float], float]
_Rule = Sequence[tuple[float, float, float]]

# Node, Kronrod weight and Gauss weight of the 21-point rule, in the order of summation.
_KRONROD_21 = (
    (0.973906528517171720078, 0.032558162307964727479, 0.066671344308688137594),
    (0.865063366688984510732, 0.075039674810919952767, 0.149451349150580593146),
    (0.679409568299024406234, 0.109387158802297641899, 0.219086362515982043996),
    (0.433395394129247190799, 0.134709217311473325928, 0.269266719309996355091),
    (0.148874338981631210885, 0.147739104901338491375, 0.295524224714752870174),
    (0.995657163025808080736, 0.011694638867371874278, 0),
    (0.930157491355708226001, 0.054755896574351996031, 0),
    (0.780817726586416897064, 0.093125454583697605535, 0),
    (0.562757134668604683339, 0.123491976262065851078, 0),
    (0.294392862701460198131, 0.142775938577060080797, 0),
    (0.0, 0.149445554002916905665, 0),
)
_MAX_FAST_INTERVAL_COUNT = 8
_MAX_INTERVAL_COUNT = 200
# SciPy reports QUADPACK's error codes 1 to 5 only as messages.
_ERROR_PHRASES = (
    "maximum number",
    "occurrence of roundoff",
    "bad integrand",
    "not converge",
    "divergent",
)


class Result(NamedTuple):
    total: float
    error_code: int
    call_count: int
    error: float


def _apply_rule(rule: _Rule, f: ScalarFunction, start: float, end: float) -> tuple[float, float]:
    """Return the error estimate and the integral over one interval."""
    middle, radius = (start + end) / 2, (end - start) / 2
    center = f(middle)
    kronrod, gauss = rule[-1][1] * center, rule[-1][2] * center
    samples = [(rule[-1][1], center)]
    for node, kronrod_weight, gauss_weight in rule[:-1]:
        left, right = f(middle - radius * node), f(middle + radius * node)
        kronrod += kronrod_weight * (left + right)
        gauss += gauss_weight * (left + right)
        samples += (kronrod_weight, left), (kronrod_weight, right)
    error = abs((kronrod - gauss) * radius)
    deviation = abs(radius) * sum(weight * abs(y - kronrod / 2) for weight, y in samples)
    if deviation:
        error = deviation * min(200 * error / deviation, 1) ** 1.5
    magnitude = abs(radius) * sum(weight * abs(y) for weight, y in samples)
    return max(error, 50 * EPSILON * magnitude), kronrod * radius


def _map_to_unit_interval(f: ScalarFunction, start: float, end: float) -> ScalarFunction:
    """Return an integrand on (0, 1] for the infinite range from `start` to `end`."""
    sign = 1 if start < end else -1
    if isinf(start) and isinf(end):
        return lambda t: sign * (f((1 - t) / t) + f((t - 1) / t)) / t / t
    origin, direction = (start, sign) if isinf(end) else (end, -sign)
    return lambda t: sign * f(origin + direction * (1 - t) / t) / t / t


def integrate_smooth(
    f: ScalarFunction, start: float, end: float, accuracy: Accuracy
) -> float | None:
    """Return the integral, or None if a few bisections do not reach `accuracy`."""
    apply_rule = partial(_apply_rule, _KRONROD_21, f)
    if start != end and (isinf(start) or isinf(end)):
        apply_rule = partial(_apply_rule, KRONROD_15, _map_to_unit_interval(f, start, end))
        start, end = 0.0, 1.0
    intervals = [(*apply_rule(start, end), start, end)]
    while True:
        total = error = 0.0
        for interval in intervals:
            error, total = error + interval[0], total + interval[1]
        if error <= max(accuracy.absolute, accuracy.relative * abs(total)) and not isinf(total):
            return total
        if len(intervals) == _MAX_FAST_INTERVAL_COUNT:
            return None
        index = intervals.index(max(intervals))
        start, end = intervals[index][2:]
        halves = (start, (start + end) / 2), ((start + end) / 2, end)
        smaller, intervals[index] = sorted((*apply_rule(*half), *half) for half in halves)
        intervals.append(smaller)


def integrate(f: ScalarFunction, breakpoints: Sequence[float], accuracy: Accuracy) -> Result:
    start, *singularities, end = breakpoints
    # A list of points, even an empty one, selects the same QUADPACK routine as Octave does.
    points = None if isinf(start) or isinf(end) else singularities
    total, error, report, *messages = quad(
        f, start, end, (), 1, accuracy.absolute, accuracy.relative, _MAX_INTERVAL_COUNT, points
    )
    codes = (code for code, phrase in enumerate(_ERROR_PHRASES, 1) if phrase in messages[0])
    return Result(total, next(codes, 6) if messages else 0, report["neval"], error)
