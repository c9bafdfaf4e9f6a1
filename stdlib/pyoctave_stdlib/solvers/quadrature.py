"""Integrals of functions of one variable."""

from collections.abc import Sequence
from contextlib import suppress
from math import inf

lazy import numpy as np

from pyoctave.runtime.arguments import parse_option_pairs, parse_real_arg
from pyoctave.runtime.builtin import builtin, make_usage_error
from pyoctave.runtime.interpreter import Interpreter
from pyoctave.values.conversion import count_elements, to_condition, to_double_array
from pyoctave.values.errors import OctaveError, make_unsupported_error, warn
from pyoctave.values.predicates import is_array, is_complex, is_numeric
from pyoctave.values.types import (
    EPSILON,
    SINGLE_EPSILON,
    BuiltinResult,
    FunctionHandle,
    NDArray,
    Value,
)
from pyoctave_stdlib.solvers import clenshaw_curtis, quadpack
from pyoctave_stdlib.solvers.callbacks import (
    cast_result,
    has_single_arg,
    make_real_part_filter,
    parse_function_arg,
    to_column,
    to_flat_vector,
)
from pyoctave_stdlib.solvers.kronrod import Accuracy, Estimate, integrate
from pyoctave_stdlib.solvers.options import access_persistent_option


class UnsuitableIntegrandError(OctaveError):
    """The integrand of `quadcc` returned complex values, or too few or too many."""


def parse_options(
    function_name: str, args: Sequence[Value], allowed_options: Sequence[str]
) -> dict[str, Value]:
    """Return the name-value pairs in `args`, with lowercase keys. Tolerances are always allowed."""
    options, unpaired = {}, "property/value options must occur in pairs"
    for key, value in parse_option_pairs(args, function_name, "property PROP", unpaired):
        if key.lower() not in ("abstol", "reltol", *allowed_options):
            raise OctaveError(f"{function_name}: unknown property '{key}'")
        options[key.lower()] = value
    return options


def parse_accuracy(
    function_name: str, options: dict[str, Value], is_single: bool = False
) -> Accuracy:
    """Return the tolerances in `options`, with looser defaults if `is_single`."""
    tolerances = []
    for label, default in (
        ("AbsTol", 1e-5 if is_single else 1e-10),
        ("RelTol", 1e-4 if is_single else 1e-6),
    ):
        value = options.get(label.lower(), default)
        tolerances.append(
            parse_real_arg(value, function_name)
            if is_numeric(value) and count_elements(value) == 1
            else -1
        )
        if not tolerances[-1] >= 0:
            raise OctaveError(f"{function_name}: {label} value must be a numeric scalar >= 0")
    max_count = parse_real_arg(
        options.get("maxintervalcount", 650.0), f"{function_name}: MaxIntervalCount"
    )
    return Accuracy(tolerances[0], tolerances[1], int(min(max_count, 1e6)))


def parse_tolerances(function_name: str, tol: Value | None) -> dict[str, Value]:
    """Return the options "abstol" and "reltol" from `tol`, which is [absolute, relative]."""
    if tol is not None and (not is_numeric(tol) or count_elements(tol) > 2):
        raise OctaveError(f"{function_name}: TOL must be a 1- or 2-element vector [AbsTol, RelTol]")
    tolerance_values = [] if tol is None else to_flat_vector(tol).real.tolist()
    for kind, value in zip(("absolute", "relative"), tolerance_values):
        if value < 0:
            raise OctaveError(f"{function_name}: {kind} tolerance must be >=0")
    return dict(zip(("abstol", "reltol"), tolerance_values))


def broadcast_samples(function_name: str, value: Value, count: int) -> NDArray:
    """Return the integrand's result `value` as `count` samples. A scalar is repeated."""
    values = to_flat_vector(value)
    if values.size not in (1, count):
        note = "use .* ./ and .^ in the function, so that it works on a vector of points"
        raise OctaveError(
            f"{function_name}: integrand function must return a value for each point", note=note
        )
    return values if values.size == count else values.repeat(count)


def require_real_samples(values: NDArray, count: int) -> NDArray:
    if values.size != count or values.dtype.kind == "c":
        raise UnsuitableIntegrandError(
            "quadcc: integrand F must return a single, real-valued vector"
        )
    return values


def _parse_breakpoints(
    function_name: str, a: Value, b: Value, inner_points: Value | None, real: bool = False
) -> list[complex]:
    if type(a) is float and type(b) is float and inner_points is None:
        return [a, b]
    for limit, label in (
        (a, "lower limit of integration (A)"),
        (b, "upper limit of integration (B)"),
    ):
        if not is_array(limit) or count_elements(limit) != 1 or (real and is_complex(limit)):
            raise OctaveError(f"{function_name}: {label} must be a {'real ' * real}scalar")
    if inner_points is not None and (
        not is_numeric(inner_points) or (real and is_complex(inner_points))
    ):
        raise OctaveError(
            f"{function_name}: list of singularities (SING) must be a vector of real values"
        )
    inner = [] if inner_points is None else to_flat_vector(inner_points).tolist()
    return [to_double_array(a).item(), *inner, to_double_array(b).item()]


def check_accuracy(function_name: str, estimate: Estimate, accuracy: Accuracy) -> None:
    """Warn, with the message of `function_name`, if `estimate` is not within `accuracy`."""
    if estimate.is_divergent:
        warn("quadcc: divergent integral detected")
    elif estimate.error <= accuracy.compute_tolerance(estimate.total) < inf:
        return
    elif function_name == "quadcc":
        warn(f"quadcc: Error tolerance not met.  Estimated error: {estimate.error:g}\n")
    else:
        reason = f"Error tolerance not met.  Estimated error {estimate.error:g}"
        if not np.isfinite(estimate.total).all():
            reason = "non-finite integrand encountered"
        elif function_name == "quad2d":
            reason = "Maximum number of sub-tiles reached without convergence"
        warn(f"{function_name}: {reason}", f"Octave:{function_name}:warning-termination")


def _integrate_by_kronrod(
    function_name: str, function: FunctionHandle, a: Value, b: Value, options: dict[str, Value]
) -> tuple[Value | NDArray, float]:
    breakpoints, is_single = (
        _parse_breakpoints(function_name, a, b, options.get("waypoints")),
        has_single_arg(a, b),
    )
    accuracy, call, shape = (
        parse_accuracy(function_name, options, is_single),
        function.call,
        [(1, 1)],
    )

    def sample_arrays(points: NDArray) -> NDArray:
        values = [to_double_array(call(1, x)) for x in points.tolist()]
        shape[0] = values[0].shape
        return np.array(values)

    def sample_vector(points: NDArray) -> NDArray:
        return broadcast_samples(function_name, call(1, to_column(points)), points.size)

    integrand = sample_arrays if to_condition(options.get("arrayvalued", False)) else sample_vector
    estimate = integrate(integrand, breakpoints, accuracy)
    check_accuracy("quadgk", estimate, accuracy)
    return cast_result(estimate.total.reshape(shape[0]), is_single), estimate.error


def _integrate_by_clenshaw_curtis(
    function_name: str,
    function: FunctionHandle,
    limits: tuple[Value, Value, Value | None],
    options: dict[str, Value],
    nout: int,
) -> tuple[Value | NDArray, float, int]:
    """Return the integral, error and point count. `limits` is (A, B, singular points)."""
    call, is_single = function.call, has_single_arg(*limits[:2])
    breakpoints = [x.real for x in _parse_breakpoints(function_name, *limits, real=True)]
    accuracy = parse_accuracy(function_name, options, is_single)

    def sample_vector(points: NDArray) -> NDArray:
        return require_real_samples(to_flat_vector(call(1, to_column(points))), points.size)

    estimate = clenshaw_curtis.integrate(sample_vector, breakpoints, accuracy)
    if nout < 2 or estimate.is_divergent:
        check_accuracy("quadcc", estimate, accuracy)
    return cast_result(estimate.total.item(), is_single), estimate.error, estimate.point_count


@builtin
def integral(
    f: Value, a: Value, b: Value, *args: Value, interp: Interpreter, nout: int
) -> BuiltinResult:
    """[q, err] = integral (f, a, b), integral (f, a, b, name, value, ...)

    The integral of F, which takes a vector of points, between limits that may be infinite. The
    options are "AbsTol", "RelTol", "Waypoints" and "ArrayValued". It uses `quadcc`, or `quadgk`
    for complex values and the last two options.

    Example: integral (@(x) exp (-x .^ 2), 0, Inf)
    """
    options = parse_options("integral", args, ("waypoints", "arrayvalued"))
    function = parse_function_arg(interp, f, "integral: F", "x")
    if not (options.keys() & {"waypoints", "arrayvalued"} or is_complex(a) or is_complex(b)):
        with suppress(UnsuitableIntegrandError):
            limits = a, b, None
            return _integrate_by_clenshaw_curtis("integral", function, limits, options, nout)[:2]
    return _integrate_by_kronrod("integral", function, a, b, options)


@builtin
def quadgk(f: Value, a: Value, b: Value, *args: Value, interp: Interpreter) -> BuiltinResult:
    """[q, err] = quadgk (f, a, b), quadgk (f, a, b, abstol), quadgk (f, a, b, name, value, ...)

    An integral by adaptive Gauss-Kronrod rules, perhaps along a complex path. The options are
    those of `integral`, and "MaxIntervalCount".

    Example: quadgk (@sin, 0, pi)
    """
    if args and is_numeric(args[0]):
        if len(args) > 2:
            raise make_usage_error("quadgk")
        tolerance_values = [
            pair for pair in zip(("AbsTol", "Trace"), args) if count_elements(pair[1])
        ]
        args = tuple(part for pair in tolerance_values for part in pair)
    options = parse_options(
        "quadgk", args, ("waypoints", "arrayvalued", "maxintervalcount", "trace")
    )
    if to_condition(options.get("trace", False)):
        raise make_unsupported_error("the Trace of quadgk")
    return _integrate_by_kronrod(
        "quadgk", parse_function_arg(interp, f, "quadgk: F", "x"), a, b, options
    )


@builtin
def quadcc(
    f: Value,
    a: Value,
    b: Value,
    tol: Value | None = None,
    sing: Value | None = None,
    *,
    interp: Interpreter,
    nout: int,
) -> BuiltinResult:
    """[q, err, points] = quadcc (f, a, b), quadcc (f, a, b, tol), quadcc (f, a, b, tol, sing)

    The integral of a real F that takes a vector. TOL is [absolute, relative], and SING lists
    singular points. Values that are not finite are left out.

    Example: quadcc (@(x) 1 ./ sqrt (x), 0, 1)
    """
    function, options = (
        parse_function_arg(interp, f, "quadcc: F", "x"),
        parse_tolerances("quadcc", tol),
    )
    return _integrate_by_clenshaw_curtis("quadcc", function, (a, b, sing), options, nout)


class _QuadSettings:
    def __init__(self, interp: Interpreter) -> None:
        self.values: dict[str, Value] = {
            f"{prefix}{kind} tolerance": eps**0.5
            for prefix, eps in (("", EPSILON), ("single precision ", SINGLE_EPSILON))
            for kind in ("absolute", "relative")
        }


@builtin
def quad_options(
    function_name: Value | None = None, value: Value | None = None, *, interp: Interpreter
) -> BuiltinResult:
    """value = quad_options (name), quad_options (name, value), quad_options ()

    Reads, sets or lists the tolerances of `quad`.

    Example: quad_options ("relative tolerance")
    """
    return access_persistent_option(
        "quad_options", interp.get_state(_QuadSettings).values, function_name, value, interp
    )


@builtin
def quad(
    f: Value,
    a: Value,
    b: Value,
    tol: Value | None = None,
    sing: Value | None = None,
    *,
    interp: Interpreter,
    nout: int,
) -> BuiltinResult:
    """[q, ier, calls, err] = quad (f, a, b), quad (f, a, b, tol), quad (f, a, b, tol, sing)

    The integral of a real F that takes one point at a time. TOL is [absolute, relative], and SING
    lists singular points. IER is 0 on success.

    Example: quad (@sin, 0, pi)
    """
    call, is_single = parse_function_arg(interp, f, "quad: F", "x").call, has_single_arg(a, b)
    limits, tolerance_values = (
        _parse_breakpoints("quad", a, b, sing, real=True),
        parse_tolerances("quad", tol),
    )
    defaults, prefix = interp.get_state(_QuadSettings).values, "single precision " * is_single
    absolute, relative = (
        parse_real_arg(
            tolerance_values.get(f"{kind[:3]}tol", defaults[f"{prefix}{kind} tolerance"]),
            "quad: TOL",
        )
        for kind in ("absolute", "relative")
    )

    take_real_part = make_real_part_filter("quad")

    def sample_point(x: float) -> float:
        value = call(1, x)
        if type(value) is not float and count_elements(value) != 1:
            raise OctaveError("quad: the function must return a real scalar")
        return value if type(value) is float else float(take_real_part(to_flat_vector(value))[0])

    breakpoints, accuracy = [x.real for x in limits], Accuracy(absolute, relative)
    if len(breakpoints) > 2 and np.isinf(breakpoints).any():
        raise OctaveError("quad: singularities not allowed on infinite intervals")
    if nout < 2 and len(breakpoints) == 2:
        total = quadpack.integrate_smooth(sample_point, breakpoints[0], breakpoints[1], accuracy)
        if total is not None:
            return cast_result(total, is_single)
    result = quadpack.integrate(sample_point, breakpoints, accuracy)
    if result.error_code and nout < 2:
        warn(f"quad: Error tolerance not met.  Estimated error {result.error:g}")
    return cast_result(result.total, is_single), *result[1:]
