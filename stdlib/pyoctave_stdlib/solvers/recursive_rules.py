"""The classic recursive rules of Gander and Gautschi: Simpson's and Lobatto's."""

from math import sqrt

lazy import numpy as np

from pyoctave.runtime.arguments import is_given, parse_real_arg
from pyoctave.runtime.builtin import builtin
from pyoctave.runtime.interpreter import Interpreter
from pyoctave.values.conversion import count_elements, from_ndarray, to_condition, to_double_array
from pyoctave.values.errors import OctaveError, make_unsupported_error, warn
from pyoctave.values.predicates import is_numeric
from pyoctave.values.types import EPSILON, BuiltinResult, NDArray, Value
from pyoctave_stdlib.solvers.callbacks import (
    cast_result,
    has_single_arg,
    parse_function_arg,
    to_flat_vector,
)
from pyoctave_stdlib.solvers.quadrature import broadcast_samples

_MAX_CALL_COUNT = 10_000  # beyond which a singularity is likelier than progress


def _parse_tolerance(name: str, tol: Value | None, trace: Value | None) -> float:
    if trace is not None and to_condition(trace):
        raise make_unsupported_error(f"the TRACE of {name}")
    if not is_given(tol):
        return 1e-6
    if not is_numeric(tol) or count_elements(tol) != 1 or to_flat_vector(tol)[0].real < 0:
        raise OctaveError(f"{name}: TOL must be a scalar >=0")
    return parse_real_arg(tol, f"{name}: TOL")


def _check_convergence(name: str, call_count: int, total: NDArray | complex) -> None:
    if call_count > _MAX_CALL_COUNT:
        warn(f"{name}: maximum iteration count reached -- possible singular integral")
    elif not np.isfinite(total).all():
        warn(f"{name}: infinite or NaN function evaluations were returned")


@builtin
def quadv(
    f: Value,
    a: Value,
    b: Value,
    tol: Value | None = None,
    trace: Value | None = None,
    *extra: Value,
    interp: Interpreter,
) -> BuiltinResult:
    """[q, calls] = quadv (f, a, b), quadv (f, a, b, tol), quadv (f, a, b, tol, [], p1, ...)

    An integral by the adaptive Simpson's rule. F takes one point and may return an array.

    Example: quadv (@(x) [x, x^2], 0, 1)
    """
    call, tolerance = (
        parse_function_arg(interp, f, "quadv: F", "x").call,
        _parse_tolerance("quadv", tol, trace),
    )
    low, high, call_count = parse_real_arg(a, "quadv: A"), parse_real_arg(b, "quadv: B"), 0

    def evaluate(x: float) -> NDArray:
        nonlocal call_count
        call_count += 1
        return to_double_array(call(1, x, *extra))

    def integrate_interval(a: float, b: float, fa: NDArray, fc: NDArray, fb: NDArray) -> NDArray:
        c = (a + b) / 2
        fd, fe = evaluate((a + c) / 2), evaluate((c + b) / 2)
        coarse = (b - a) / 6 * (fa + 4 * fc + fb)
        fine = (b - a) / 12 * (fa + 4 * fd + 2 * fc + 4 * fe + fb)
        if (
            abs(fine - coarse).max() / 15 > tolerance
            and call_count <= _MAX_CALL_COUNT
            and c not in (a, b)
        ):
            return integrate_interval(a, c, fa, fd, fc) + integrate_interval(c, b, fc, fe, fb)
        return fine + (fine - coarse) / 15

    # Three unequal parts keep a periodic function from looking constant.
    h = 0.13579 * (high - low)
    x = [low, low + h, low + 2 * h, (low + high) / 2, high - 2 * h, high - h, high]
    y = list(map(evaluate, x))
    for end, inward in (0, 1), (-1, -1):
        if not np.isfinite(y[end]).all():
            y[end] = evaluate(x[end] + inward * EPSILON * (high - low))
    total = sum(integrate_interval(x[i], x[i + 2], *y[i : i + 3]) for i in (0, 2, 4))
    _check_convergence("quadv", call_count, total)
    return cast_result(total, has_single_arg(a, b)), call_count


@builtin
def quadl(
    f: Value,
    a: Value,
    b: Value,
    tol: Value | None = None,
    trace: Value | None = None,
    *extra: Value,
    interp: Interpreter,
) -> BuiltinResult:
    """[q, calls] = quadl (f, a, b), quadl (f, a, b, tol), quadl (f, a, b, tol, [], p1, ...)

    An integral by the adaptive Lobatto rule. F takes a vector of points.

    Example: quadl (@sin, 0, pi)
    """
    call, tolerance = (
        parse_function_arg(interp, f, "quadl: F", "x").call,
        _parse_tolerance("quadl", tol, trace),
    )
    nodes, call_count = np.array([-sqrt(2 / 3), -1 / sqrt(5), 0, 1 / sqrt(5), sqrt(2 / 3)]), 0

    def evaluate(points: NDArray) -> list[complex]:
        nonlocal call_count
        call_count += 1
        return broadcast_samples(
            "quadl", call(1, from_ndarray(points), *extra), points.size
        ).tolist()

    def integrate_interval(a: float, b: float, fa: complex, fb: complex) -> complex:
        half = (b - a) / 2
        inner = (a + b) / 2 + half * nodes
        x, y = [a, *inner.tolist(), b], [fa, *evaluate(inner), fb]
        coarse = half / 6 * (fa + fb + 5 * (y[2] + y[4]))
        fine = (
            half / 1470 * (77 * (fa + fb) + 432 * (y[1] + y[5]) + 625 * (y[2] + y[4]) + 672 * y[3])
        )
        is_inaccurate = abs(fine - coarse) >= tolerance or call_count == 2
        if is_inaccurate and call_count <= _MAX_CALL_COUNT and x[1] != a and x[5] != b:
            return sum(map(integrate_interval, x, x[1:], y, y[1:]))
        return fine

    low, high = parse_real_arg(a, "quadl: A"), parse_real_arg(b, "quadl: B")
    total = integrate_interval(low, high, *evaluate(np.array([low, high])))
    _check_convergence("quadl", call_count, total)
    return cast_result(total, has_single_arg(a, b)), call_count
