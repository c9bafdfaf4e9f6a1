"""Double and triple integrals, as one integral inside another."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from math import inf, isinf

lazy import numpy as np

from pyoctave.runtime.arguments import is_given, parse_real_arg, parse_string_arg
from pyoctave.runtime.builtin import declare, make_usage_error
from pyoctave.runtime.interpreter import Interpreter
from pyoctave.values.conversion import count_elements, get_shape, to_condition
from pyoctave.values.dispatch import is_callable, to_function_handle
from pyoctave.values.errors import OctaveError, make_unsupported_error
from pyoctave.values.predicates import is_numeric, is_numeric_or_logical, is_real_scalar
from pyoctave.values.types import BuiltinResult, FunctionHandle, NDArray, Value
from pyoctave_stdlib.solvers import clenshaw_curtis
from pyoctave_stdlib.solvers.callbacks import (
    parse_function_arg,
    to_column,
    to_flat_vector,
    to_scalar_result,
    to_shaped_value,
)
from pyoctave_stdlib.solvers.kronrod import Accuracy, Estimate, integrate
from pyoctave_stdlib.solvers.quadrature import (
    UnsuitableIntegrandError,
    broadcast_samples,
    check_accuracy,
    parse_accuracy,
    parse_options,
    parse_tolerances,
    require_real_samples,
)

Innermost = Callable[[tuple[float, ...], NDArray], NDArray]


def _integrate_nested(
    f: Innermost,
    limits: Sequence[Value],
    accuracy: Accuracy,
    use_quadcc: bool,
    outer: tuple[float, ...] = (),
) -> Estimate:
    """Return the integral of `f`. Each of `limits` is a number or a function of `outer`."""
    ends = [
        to_scalar_result(
            end.call(1, *outer) if isinstance(end, FunctionHandle) else end, "integral"
        )
        for end in limits[:2]
    ]
    inner: dict[float, Estimate] = {}

    def sample_vector(points: NDArray) -> NDArray:
        if len(limits) == 2:
            return f(outer, points)
        for x in points.tolist():
            if x not in inner:
                inner[x] = _integrate_nested(f, limits[2:], accuracy, use_quadcc, (*outer, x))
        return np.concatenate([inner[x].total for x in points.tolist()])

    if use_quadcc:
        estimate = clenshaw_curtis.integrate(
            lambda points: require_real_samples(sample_vector(points), points.size),
            ends,
            accuracy,
            is_lazy=len(limits) > 2,
        )
    else:
        estimate = integrate(sample_vector, ends, accuracy._replace(initial_interval_count=2))
    # Isolated inner integrals may fail next to a singularity, where they have little weight.
    errors = [
        each.error
        for each in inner.values()
        if not each.error <= accuracy.compute_tolerance(each.total) < inf
    ]
    if 4 * len(errors) > len(inner):
        estimate = estimate._replace(error=estimate.error + float(np.median(errors)))
    return estimate._replace(
        point_count=sum(each.point_count for each in inner.values()) or estimate.point_count
    )


def _integrate_region(
    name: str, f: Innermost, limits: Sequence[Value], accuracy: Accuracy, use_quadcc: bool
) -> Estimate:
    estimate = None
    if use_quadcc:
        with suppress(UnsuitableIntegrandError):
            estimate = _integrate_nested(f, limits, accuracy, True)
    estimate = estimate or _integrate_nested(f, limits, accuracy, False)
    check_accuracy(name, estimate, accuracy)
    return estimate


def _integrate_with_rule(
    rule: FunctionHandle,
    f: Callable[..., Value],
    limits: Sequence[float],
    tol: Value,
    *outer: float,
) -> Value:
    """Return the integral by the user's `rule`. `limits` starts with the last variable's pair."""

    def evaluate(nout: int, points: Value) -> Value:
        if len(limits) == 2:
            return f(points, *outer)
        inner = [
            _integrate_with_rule(rule, f, limits[2:], tol, x, *outer)
            for x in to_flat_vector(points).tolist()
        ]
        return to_shaped_value(np.concatenate(list(map(to_flat_vector, inner))), get_shape(points))

    integrand = FunctionHandle()
    integrand.name, integrand.call = "integrand", evaluate
    return rule.call(1, integrand, *limits[:2], tol)


def _check_limits(name: str, limits: Sequence[Value]) -> None:
    for index, limit in enumerate(limits):
        is_inner = index > 1
        is_number = is_real_scalar(limit)
        if not is_number and not (is_inner and isinstance(limit, FunctionHandle)):
            label = "XYZ"[index // 2] + "AB"[index % 2]
            raise OctaveError(f"{name}: {label} must be a real scalar{' or a function' * is_inner}")


def _parse_method(name: str, options: dict[str, Value]) -> str:
    method = parse_string_arg(options.get("method", "auto"), f"{name}: Method").lower()
    if method not in ("auto", "tiled", "iterated"):
        raise OctaveError(f"{name} : unrecognized method '{method}'")
    for switch in options.keys() & {"vectorized", "singular", "failureplot"}:
        if not is_numeric_or_logical(options[switch]) or count_elements(options[switch]) != 1:
            raise OctaveError(f"{name}: {switch.title()} must be a logical value")
    if to_condition(options.get("failureplot", False)):
        raise make_unsupported_error(f"the FailurePlot of {name}")
    return method


def _parse_max_evaluations(name: str, options: dict[str, Value]) -> Value:
    max_count = options.get("maxfunevals", 650.0)
    number = (
        to_scalar_result(max_count, name)
        if is_numeric(max_count) and count_elements(max_count) == 1
        else 0
    )
    if number < 1 or number % 1:
        raise OctaveError(f"{name}: MaxFunEvals value must be a scalar integer >= 1")
    return max_count


def _declare_general(name: str, depth: int, allowed_options: tuple[str, ...], example: str) -> None:
    def integrate_general(f: Value, *args: Value) -> BuiltinResult:
        f, *limits = (
            to_function_handle(x) if is_callable(x) else x for x in (f, *args[: 2 * depth])
        )
        options = parse_options(name, args[2 * depth :], allowed_options)
        if not isinstance(f, FunctionHandle) or len(limits) < 2 * depth:
            raise make_usage_error(name)
        _check_limits(name, limits)
        method = _parse_method(name, options)
        options["maxintervalcount"] = _parse_max_evaluations(name, options)
        accuracy, vectorized = (
            parse_accuracy(name, options),
            to_condition(options.get("vectorized", True)),
        )

        def sample_innermost(outer: tuple[float, ...], points: NDArray) -> NDArray:
            if not vectorized:
                return np.concatenate(
                    [broadcast_samples(name, f.call(1, *outer, x), 1) for x in points.tolist()]
                )
            fixed = (to_column(np.full(points.size, x)) for x in outer)
            return broadcast_samples(name, f.call(1, *fixed, to_column(points)), points.size)

        is_infinite = any(
            isinf(to_scalar_result(end, name))
            for end in limits
            if not isinstance(end, FunctionHandle)
        )
        use_quadcc = is_infinite or method == "iterated"
        estimate = _integrate_region(name, sample_innermost, limits, accuracy, use_quadcc)
        return estimate.total, estimate.error, estimate.point_count

    summary = (
        "The integral of F, which works element by element. An inner limit may be a function\n"
    )
    summary += 'of the outer variables. The options include "AbsTol", "RelTol" and "Vectorized".'
    declare(name, integrate_general, _build_doc(name, depth, "name, value, ...", summary, example))


def _declare_box(name: str, depth: int, example: str) -> None:
    def integrate_box(f: Value, *args: Value, interp: Interpreter) -> BuiltinResult:
        if len(args) < 2 * depth:
            raise make_usage_error(name)
        call = parse_function_arg(interp, f, f"{name}: F", ", ".join("xyz"[:depth])).call
        limits = [parse_real_arg(limit, f"{name}: each limit") for limit in args[: 2 * depth]]
        tol, integrator = (*args[2 * depth :], None, None)[:2]
        extra = args[2 * depth + 2 :]
        outward = [end for index in reversed(range(depth)) for end in limits[2 * index :][:2]]
        if integrator is not None and is_given(integrator):
            rule = interp.resolve_function(integrator, f"{name}: QUADF")
            tolerance = tol if tol is not None and is_given(tol) else 1e-6
            return _integrate_with_rule(
                rule, lambda *point: call(1, *point, *extra), outward, tolerance
            )
        accuracy = parse_accuracy(name, {"abstol": 1e-6} | parse_tolerances(name, tol))

        def sample_innermost(outer: tuple[float, ...], points: NDArray) -> NDArray:
            return broadcast_samples(
                name, call(1, to_column(points), *outer[::-1], *extra), points.size
            )

        return _integrate_region(name, sample_innermost, outward, accuracy, True).total

    summary = "The integral of F between fixed limits. F takes a vector as its first argument.\n"
    summary += "QUADF, such as @quadl, is called as quadf (f, a, b, tol) for each single integral."
    declare(name, integrate_box, _build_doc(name, depth, "tol, quadf", summary, example))


def _build_doc(name: str, depth: int, rest: str, summary: str, example: str) -> str:
    limits = ", ".join(f"{axis}a, {axis}b" for axis in "xyz"[:depth])
    forms = f"q = {name} (f, {limits}), {name} (..., {rest})"
    return f"{forms}\n\n{summary}\n\nExample: {name} ({example})"


_PLANE, _SPACE = "@(x, y) x .* y, 0, 1, 0, 2", "@(x, y, z) x + y + z, 0, 1, 0, 1, 0, 1"
_declare_general("integral2", 2, ("method", "vectorized"), _PLANE)
_declare_general("integral3", 3, ("method", "vectorized"), _SPACE)
_declare_general("quad2d", 2, ("vectorized", "singular", "maxfunevals", "failureplot"), _PLANE)
_declare_box("dblquad", 2, _PLANE)
_declare_box("triplequad", 3, _SPACE)
