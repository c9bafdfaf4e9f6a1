"""Minima found without derivatives: Brent's method, and Nelder and Mead's simplex."""

from collections.abc import Callable
from math import copysign, sqrt

lazy import numpy as np

from pyoctave.runtime.arguments import parse_numeric_array_arg, parse_real_arg
from pyoctave.runtime.builtin import builtin, make_usage_error
from pyoctave.runtime.interpreter import Interpreter
from pyoctave.values.conversion import from_ndarray, to_double_array
from pyoctave.values.errors import OctaveError
from pyoctave.values.types import EPSILON, SINGLE_EPSILON, BuiltinResult, NDArray, Struct, Value
from pyoctave_stdlib.solvers.callbacks import (
    call_output_function,
    cast_result,
    has_single_arg,
    make_objective,
    make_struct,
    to_scalar_result,
    to_shaped_value,
)
from pyoctave_stdlib.solvers.options import SolverOptions, make_default_options

_GOLDEN_SECTION = 0.5 * (3 - sqrt(5))
_CONVERGED_MESSAGE = (
    "Algorithm converged.  Simplex size {:9.4e} <= {:9.4e} "
    "and step in function value {:9.4e} <= {:9.4e}\n"
)


class _BrentMinimizer:
    """`x` is the best point so far in [a, b], `w` the second best, and `v` the former `w`."""

    def __init__(self, f: Callable[[float], float], a: float, b: float) -> None:
        self.f, self.a, self.b = f, a, b
        self.x = self.w = self.v = a + _GOLDEN_SECTION * (b - a)
        self.fx = self.fw = self.fv = f(self.x)
        self._step = self._previous_step = 0.0

    def is_done(self, tolerance: float) -> bool:
        return abs(self.x - (self.a + self.b) / 2) <= 2 * tolerance - (self.b - self.a) / 2

    def _choose_step(self, tolerance: float) -> str:
        a, b, x = self.a, self.b, self.x
        middle = (a + b) / 2
        if abs(self._previous_step) > tolerance:
            r, q = (x - self.w) * (self.fx - self.fv), (x - self.v) * (self.fx - self.fw)
            p, q = (x - self.v) * q - (x - self.w) * r, 2 * (q - r)
            p, q = -p if q > 0 else p, abs(q)
            limit, self._previous_step = self._previous_step, self._step
            if abs(p) < abs(0.5 * q * limit) and q * (a - x) < p < q * (b - x):
                self._step = p / q
                if min(x + self._step - a, b - x - self._step) < 2 * tolerance:
                    self._step = copysign(tolerance, middle - x)
                return "parabolic"
        self._previous_step = (a if x >= middle else b) - x
        self._step = _GOLDEN_SECTION * self._previous_step
        return "golden"

    def advance(self, tolerance: float) -> tuple[float, float, str]:
        procedure, x = self._choose_step(tolerance), self.x
        u = x + copysign(max(abs(self._step), tolerance), self._step)
        fu = self.f(u)
        if fu < self.fx:
            self.a, self.b = (self.a, x) if u < x else (x, self.b)
            self.v, self.fv, self.w, self.fw, self.x, self.fx = self.w, self.fw, x, self.fx, u, fu
            return u, fu, procedure
        self.a, self.b = (u, self.b) if u < x else (self.a, u)
        if fu <= self.fw or self.w == x:
            self.v, self.fv, self.w, self.fw = self.w, self.fw, u, fu
        elif fu <= self.fv or self.v in (x, self.w):
            self.v, self.fv = u, fu
        return u, fu, procedure


@builtin
def fminbnd(
    fcn: Value,
    a: Value | None = None,
    b: Value | None = None,
    options: Value | None = None,
    *,
    interp: Interpreter,
    nout: int,
) -> BuiltinResult:
    """[x, fval, info, output] = fminbnd (fcn, a, b), fminbnd (fcn, a, b, options)

    A local minimum of a function of one variable between A and B. INFO is 1 on success.

    Example: x = fminbnd (@cos, 0, 5)
    """
    if a is None or b is None:
        if fcn == "defaults":
            return make_default_options("fminbnd")
        raise make_usage_error("fminbnd")
    settings, is_single = SolverOptions("fminbnd", options), has_single_arg(a, b)
    call, display = make_objective(interp, fcn, settings), settings.get_keyword("Display")
    low, high = parse_real_arg(a, "fminbnd: A"), parse_real_arg(b, "fminbnd: B")
    if low > high:
        message = "fminbnd: the lower bound cannot be greater than the upper one"
        raise OctaveError(message, "Octave:invalid-input-arg")
    search = _BrentMinimizer(lambda x: to_scalar_result(call(1, x), "fminbnd"), low, high)
    x_tolerance, eps = settings.get_number("TolX"), SINGLE_EPSILON if is_single else EPSILON
    limit = min(settings.get_number("MaxIter"), settings.get_number("MaxFunEvals") - 1)
    iteration_count, info, write = 0, 0, interp.stdout.write
    if display == "iter":
        write("\n Fcn-count     x          f(x)         Procedure\n")
    while iteration_count < limit and not info:
        if search.is_done(tolerance := 2 * eps * abs(search.x) + x_tolerance / 3):
            info = 1
            break
        u, fu, procedure = search.advance(tolerance)
        iteration_count += 1
        if display == "iter":
            figures = f"{f'{u:.5f}':7.7}    {f'{fu:.6f}':8.8}"
            label = procedure if iteration_count > 1 else "initial"
            write(f"{iteration_count:5}        {figures}\t{label}\n")
        if call_output_function(
            interp,
            settings,
            search.x,
            "iter",
            funccount=iteration_count + 1,
            fval=search.fx,
            iteration=iteration_count,
        ):
            info = -1
    if display == "iter":
        write("\n")
    if info == 1 and display in ("iter", "final"):
        write("Optimization terminated:\n the current x satisfies the termination criteria ")
        write(f"using OPTIONS.TolX of {x_tolerance:e}\n\n")
    elif info == 0 and display in ("iter", "final", "notify"):
        write("Exiting: Maximum number of iterations has been exceeded\n")
        write(f"{'':9}- increase MaxIter option.\n{'':9}Current function value: {search.fx:f}\n\n")
    results = cast_result(search.x, is_single), cast_result(search.fx, is_single), info
    if nout < 4:
        return results
    method, ends = (
        "golden section search, parabolic interpolation",
        from_ndarray(np.array([search.a, search.b])),
    )
    return *results, make_struct(
        iterations=iteration_count, funcCount=iteration_count + 1, algorithm=method, bracket=ends
    )


class _Simplex:
    """A regular simplex to begin with. Its corners are rows, kept with the lowest first."""

    def __init__(self, f: Callable[[NDArray], float], start: NDArray) -> None:
        self._f, self.call_count, n = f, 0, start.size
        scale = max(abs(start).max(), 1) / (n * sqrt(2))
        shifted = start + scale * (sqrt(n + 1) - 1)
        corners = [start] + [shifted] * n
        self.corners = np.vstack(corners)
        np.fill_diagonal(self.corners[1:], start + scale * (sqrt(n + 1) - 1 + n))
        self.values = [self._evaluate(corner) for corner in self.corners]
        self.first_value = self.values[0]
        self._sort()

    def _evaluate(self, x: NDArray) -> float:
        self.call_count += 1
        return self._f(x)

    def _sort(self) -> None:
        order = np.argsort(np.negative(self.values), kind="stable")[::-1]
        self.corners, self.values = self.corners[order], [self.values[i] for i in order.tolist()]

    def compute_size(self) -> float:
        best = self.corners[0]
        return abs(self.corners - best).sum(1).max() / max(1, abs(best).sum())

    def advance(self) -> str:
        corners, values = self.corners, self.values
        middle = corners[:-1].sum(0) / (len(corners) - 1)
        point = 2 * middle - corners[-1]
        value, procedure = self._evaluate(point), "reflect"
        if value < values[0]:
            if (expanded_value := self._evaluate(expanded := 2 * point - middle)) < values[0]:
                point, value, procedure = expanded, expanded_value, "expand"
        elif not value < values[-2]:
            point = 0.5 * (point if value < values[-1] else corners[-1]) + 0.5 * middle
            value, procedure = self._evaluate(point), "contract"
            if not value < values[-2]:
                corners[1:] = (corners[0] + corners[1:]) / 2
                values[1:] = map(self._evaluate, corners[1:])
                point, value, procedure = corners[-1], values[-1], "shrink"
        corners[-1], values[-1] = point, value
        self._sort()
        return procedure


def _unpack_problem(problem: Value) -> tuple[Value, Value, Value | None]:
    if not isinstance(problem, Struct):
        raise OctaveError("fminsearch: PROBLEM must be a structure")
    fields = problem.fields
    if fields.get("solver") != "fminsearch":
        raise OctaveError('fminsearch: problem.solver must be set to "fminsearch"')
    if not {"objective", "x0"} <= fields.keys():
        raise OctaveError('fminsearch: PROBLEM must have the fields "objective" and "x0"')
    return fields["objective"], fields["x0"], fields.get("options")


def _format_progress(
    iteration_count: int, procedure: str, simplex: _Simplex, previous: float
) -> str:
    best = simplex.values[0]
    gain = 100 * (previous - best) / (abs(previous) + EPSILON)
    counts = f"Iter. {iteration_count:2},  how = {procedure + ',':11}nf = {simplex.call_count:3}"
    return f"{counts},  f = {best:9.4e}  ({gain:2.1f}%)\n"


@builtin
def fminsearch(
    fcn: Value, x0: Value | None = None, options: Value | None = None, *, interp: Interpreter
) -> BuiltinResult:
    """[x, fval, info, output] = fminsearch (fcn, x0), fminsearch (fcn, x0, options)

    A local minimum near X0, found without derivatives. INFO is 1 on success.

    Example: x = fminsearch (@(x) (x(1) - 5)^2 + (x(2) - 8)^2, [0, 0])
    """
    if x0 is None:
        if fcn == "defaults":
            return make_default_options("fminsearch")
        fcn, x0, options = _unpack_problem(fcn)
    settings, start = (
        SolverOptions("fminsearch", options),
        parse_numeric_array_arg(x0, "fminsearch"),
    )
    if start.size == 0:
        raise OctaveError("fminsearch: X0 must not be empty")
    call, display, shape = (
        make_objective(interp, fcn, settings),
        settings.get_keyword("Display"),
        start.shape,
    )
    simplex = _Simplex(
        lambda x: to_scalar_result(call(1, to_shaped_value(x, shape)), "fminsearch"),
        to_double_array(x0).ravel("F"),
    )
    max_iterations, max_call_count = (
        settings.get_number(name, 200 * start.size) for name in ("MaxIter", "MaxFunEvals")
    )
    tol_x, tol_f, write = (
        settings.get_number("TolX"),
        settings.get_number("TolFun"),
        interp.stdout.write,
    )
    iteration_count, info, procedure, previous, message = 0, 0, "initial  ", simplex.first_value, ""

    def should_stop(state: str) -> bool:
        return settings.get("OutputFcn") is not None and call_output_function(
            interp,
            settings,
            to_shaped_value(simplex.corners[0], shape),
            state,
            iteration=iteration_count,
            funccount=simplex.call_count,
            fval=simplex.values[0],
            procedure=procedure,
        )

    if display == "iter":
        write(f"f(x0) = {previous:9.4e}\n")
    if should_stop("init"):
        message, info = "Stopped by OutputFcn\n", -1
    while not message:
        iteration_count += 1
        best = simplex.values[0]
        if iteration_count > max_iterations:
            message = "Exceeded maximum iterations\n"
            break
        if display == "iter":
            write(_format_progress(iteration_count, procedure, simplex, previous))
        previous, spread = best, abs(simplex.values[-1] - best)
        if should_stop("iter"):
            message, info = "Stopped by OutputFcn\n", -1
        elif simplex.call_count >= max_call_count:
            message = "Exceeded maximum number of function evaluations\n"
        elif spread <= tol_f and (size := simplex.compute_size()) <= tol_x:
            message, info = _CONVERGED_MESSAGE.format(size, tol_x, spread, tol_f), 1
        else:
            procedure = simplex.advance()
    if display in ("iter", "final") or (display == "notify" and info != 1):
        write(message)
    should_stop("done")
    method, is_single = "Nelder-Mead simplex direct search", has_single_arg(x0)
    output = make_struct(
        iterations=iteration_count, funcCount=simplex.call_count, algorithm=method, message=message
    )
    x = cast_result(simplex.corners[0].reshape(shape, order="F").copy("F"), is_single)
    return x, cast_result(simplex.values[0], is_single), info, output


@builtin
def humps(x: Value | None = None, *, nout: int) -> BuiltinResult:
    """y = humps (x), [x, y] = humps (x)

    A curve with two peaks, for trying solvers. X is 0:0.05:1 by default.

    Example: humps (0.3)
    """
    points = np.arange(21) * 0.05 if x is None else parse_numeric_array_arg(x, "humps")
    y = 1 / ((points - 0.3) ** 2 + 0.01) + 1 / ((points - 0.9) ** 2 + 0.04) - 6
    return (points, y) if nout > 1 else y
