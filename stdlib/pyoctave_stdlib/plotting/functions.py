"""Plots of functions, which are sampled here: `fplot` and the `ez` commands."""

import re
from collections.abc import Callable, Sequence
from math import pi

lazy import numpy as np

from pyoctave.graphics.objects import GraphicsObject
from pyoctave.values.conversion import (
    decode_octave_string,
    from_ndarray,
    to_double_array,
    to_octave_string,
)
from pyoctave.values.dispatch import find_method, is_callable
from pyoctave.values.errors import OctaveError
from pyoctave.values.predicates import is_numeric_or_logical, is_string
from pyoctave.values.types import NDArray, Value, check_element_count
from pyoctave_stdlib.plotting.command_context import CommandContext, declare_command, plot_command
from pyoctave_stdlib.plotting.curves import Group, draw_curves, list_in_legend, plot, plot3, polar
from pyoctave_stdlib.plotting.formats import parse_format

_CONSTANTS = {"pi", "e", "i", "j", "eps", "Inf", "inf", "NaN", "nan"}
_VARIABLE = re.compile(r"(?<![\w.])[A-Za-z]\w*\b(?!\s*\()")
_MAX_SAMPLE_COUNT = 2**14


class Formula:
    """A function given as a handle, a name, or an expression such as "x^2 + y^2 = 1"."""

    def __init__(self, call: CommandContext, value: Value) -> None:
        interp = call.interp
        if is_string(value) and not (
            to_octave_string(value).isidentifier() and len(to_octave_string(value)) > 1
        ):
            self.text = decode_octave_string(to_octave_string(value))
            self.variables = sorted(set(_VARIABLE.findall(self.text)) - _CONSTANTS) or ["x"]
            body = re.sub(r"\.?([*/^])", r".\1", self.text)
            body = re.sub(r"^(.*[^<>=!~])==?([^=].*)$", r"(\1) - (\2)", body)
            handle = interp.evaluate(f"@({', '.join(self.variables)}) {body}")[0]
            self.function = interp.resolve_function(handle)
            return
        if is_callable(value) or is_string(value):
            self.function = interp.resolve_function(value)
        else:
            raise call.make_error("F must be a string or function handle")
        head = re.match(r"@\((.*?)\) *(.*)", self.function.text, re.DOTALL)
        self.text = decode_octave_string(head[2] if head else self.function.text)
        self.variables = re.findall(r"\w+", head[1]) if head else ["x"]
        if get_argument_names := find_method(value, "argnames"):
            self.variables = list(map(to_octave_string, get_argument_names.call(1, value).items()))

    def __call__(self, *points: NDArray) -> NDArray:
        """The values at some points, one row for each. Those that are not real become NaN."""
        count = points[0].size
        try:
            values = to_double_array(
                self.function.call(1, *(from_ndarray(part.reshape(-1, 1)) for part in points))
            )
        except OctaveError:
            values = np.empty(0)
        if len(values) != count:  # written for one point at a time
            each = zip(*(part.ravel().tolist() for part in points))
            values = np.array(
                [to_double_array(self.function.call(1, *point)).ravel() for point in each]
            )
        return np.where(values.imag == 0, values.real, np.nan)

    @property
    def label(self) -> str:
        return re.sub(r" *\.?\^ *", "^", re.sub(r"\.([*/])", r"\1", self.text))


def _sampled(formula: Formula, low: float, high: float, count: int, tolerance: float) -> tuple:
    """Halve the spacing until straight lines between the samples are close enough."""
    x = np.linspace(low, high, count)
    y = formula(x)
    while len(x) < _MAX_SAMPLE_COUNT:
        x = np.linspace(low, high, 2 * len(x) - 1)
        guess, y = (y[1:] + y[:-1]) / 2, formula(x)
        known = y[np.isfinite(y)]
        if not known.size or not (np.abs(y[1::2] - guess) > tolerance * np.ptp(known)).any():
            break
    return x[:, None], y


@plot_command
def fplot(call: CommandContext, function: Value, *args: Value) -> list[GraphicsObject] | tuple:
    """fplot (f, [a, b]), fplot (f, limits, tolerance, n, format, ...), [x, y] = fplot (...)

    Draw a function of one variable, with as many points as it needs to look smooth.

    Example: fplot (@(x) sin (x) ./ x, [-10, 10])
    """
    formula = Formula(call, function)
    options = call.parse_options(args, (), parse_format, max_data_count=3)
    numbers = list(map(call.parse_real_array, options.data))
    limits = numbers.pop(0).ravel().tolist() if numbers and numbers[0].size > 1 else [-5.0, 5.0]
    if len(limits) not in (2, 4):
        raise call.make_error("LIMITS must be a real vector with 2 or 4 elements")
    settings = [call.parse_finite_scalar(each, "N or TOL") for each in numbers if each.size]
    count = max([33, *(int(n) for n in settings if n >= 1)])
    tolerance = min([5e-4, *(n for n in settings if n < 1)])
    x, y = _sampled(formula, limits[0], limits[1], check_element_count((count,)), tolerance)
    if call.nout > 1:
        return x, y
    is_held = call.axes["nextplot"] == "add"
    objects = draw_curves(call, [Group([x, y], options.style, options.pairs)])
    if not is_held:
        call.axes.update(xlim=tuple(sorted(limits[:2])))
    if limits[2:]:
        call.axes.update(ylim=tuple(limits[2:]))
    for number, obj in enumerate(objects, 1):
        if not obj["displayname"]:
            obj.update(displayname=formula.label + (f"(:,{number})" if objects[1:] else ""))
            list_in_legend(call, obj)
    return objects


def _arguments(
    call: CommandContext, args: Sequence[Value], *counts: int
) -> tuple[list[Formula], list[float], int]:
    """The functions, the ends of the domain and the number of samples; each may be left out."""
    formulas = [Formula(call, arg) for arg in args if not is_numeric_or_logical(arg)]
    if len(formulas) not in counts:
        raise call.make_usage_error()
    numbers = [
        call.parse_real_array(arg).ravel().tolist() for arg in args if is_numeric_or_logical(arg)
    ]
    domain = [end for ends in numbers if len(ends) > 1 for end in ends]
    singles = [ends[0] for ends in numbers if len(ends) == 1]
    if not domain and len(singles) == 2:
        domain, singles = singles, []
    if len(domain) not in (0, 2, 4):
        raise call.make_error("DOM must be a vector of length 2 or 4")
    if not singles:
        return formulas, domain, 0
    return (
        formulas,
        domain,
        check_element_count((max(int(call.parse_finite_scalar(np.array(singles[0]), "N")), 2),)),
    )


def _caption(call: CommandContext, formulas: list[Formula], *labels: str, suffix: str = "") -> None:
    texts = [formula.label for formula in formulas]
    title = texts[0] if len(texts) == 1 else ", ".join(map("{} = {}".format, "xyz", texts))
    for role, text in zip(("title", "xlabel", "ylabel", "zlabel"), (title + suffix, *labels)):
        call.figures.ensure_decoration(call.axes, role).update(string=text)


def _interval(domain: list[float], usual_start: float, count: int) -> NDArray:
    start, end = domain[:2] or (usual_start, 2 * pi)
    return np.linspace(start, end, count or 500)


def _plane(domain: list[float], count: int) -> tuple[NDArray, NDArray]:
    left, right, bottom, top = ((domain or [-2 * pi, 2 * pi]) * 2)[:4]
    check_element_count((count, count))
    return np.meshgrid(np.linspace(left, right, count), np.linspace(bottom, top, count))


def _over(formula: Formula, u: NDArray, v: NDArray, names: Sequence[str]) -> Value:
    chosen = [v if name == names[-1] and len(names) > 1 else u for name in formula.variables]
    return from_ndarray(formula(*((u, v) if len(chosen) == 2 else chosen)).reshape(u.shape))


@plot_command
def ezplot(call: CommandContext, *args: Value) -> list[GraphicsObject]:
    """h = ezplot (f, [a, b]), ezplot (f_of_x_and_y, domain), ezplot (fx, fy, [t0, t1])

    Draw y = f (x), the curve on which f (x, y) = 0, or a parametric curve.

    Example: ezplot ("x^2 + y^2 = 4")
    """
    formulas, domain, count = _arguments(call, args, 1, 2)
    first = formulas[0]
    if len(formulas) == 1 and len(first.variables) == 2:
        x, y = _plane(domain, count or 200)
        z, level = _over(first, x, y, first.variables), from_ndarray(np.zeros(2))
        drawn = call.interp.call(
            "contour", call.axes.handle, from_ndarray(x), from_ndarray(y), z, level, nout=2
        )
        objects = call.resolve_handles(drawn[1])
        objects[0].update(linecolor=call.take_next_color())
        _caption(call, formulas, *first.variables, suffix="" if "=" in first.text else " = 0")
        return objects
    t = _interval(domain, 0 if formulas[1:] else -2 * pi, count)
    x, y = [t[:, None], *(formula(t) for formula in formulas)][-2:]
    is_held = call.axes["nextplot"] == "add"
    objects = plot(call, from_ndarray(x), from_ndarray(y))
    _caption(call, formulas, *("xy" if formulas[1:] else first.variables))
    if not formulas[1:] and not is_held and np.isfinite(y).any():
        call.axes.update(xlim=(float(t[0]), float(t[-1])))
        # Near a pole, the few huge values would flatten the rest.
        low, high = np.percentile(y[np.isfinite(y)], [5, 95]).tolist()
        if domain[2:] or np.ptp(y[np.isfinite(y)]) > 10 * (high - low) > 0:
            call.axes.update(ylim=tuple(domain[2:]) or (2 * low - high, 2 * high - low))
    return objects


def _declare_curve(
    name: str, draw: Callable[..., list[GraphicsObject]], count: int, forms: str, example: str
) -> None:
    def curve(call: CommandContext, *args: Value) -> list[GraphicsObject]:
        rest, _ = call.parse_flags(args, "animate")  # the final picture is the same
        formulas, domain, samples = _arguments(call, rest, count)
        t = _interval(domain, 0, samples)
        objects = draw(
            call,
            *[from_ndarray(t)] * (count == 1),
            *(from_ndarray(formula(t)) for formula in formulas),
        )
        _caption(call, formulas, *("xyz" if count == 3 else ""))
        return objects

    doc = f"Like `{draw.__name__}`, for functions. The domain is [0, 2*pi] unless it is given."
    declare_command(
        name, curve, f"h = {name} ({forms}, [a, b])\n\n{doc}\n\nExample: {name} ({example})"
    )


_declare_curve("ezplot3", plot3, 3, "fx, fy, fz", '@cos, @sin, "t"')
_declare_curve("ezpolar", polar, 1, "f", '"1 + cos (t)"')


def _declare_field(plotter: str) -> None:
    def field(call: CommandContext, *args: Value) -> list[GraphicsObject]:
        rest, is_round = call.parse_flags(args, "circ")
        formulas, domain, count = _arguments(call, rest, 1, 3)
        u, v = _plane(domain, count or 60)
        names = sorted({name for formula in formulas for name in formula.variables})
        if is_round:
            centre = complex(u.mean(), v.mean())
            disc = centre + (u - u.min()) / 2 * np.exp(2j * pi * (v - v.min()) / np.ptp(v))
            u, v = disc.real, disc.imag
        data = [
            from_ndarray(u),
            from_ndarray(v),
            *(_over(formula, u, v, names) for formula in formulas),
        ][-3:]
        call.interp.call(plotter, call.axes.handle, *data, nout=0)
        _caption(call, formulas, *("xyz" if formulas[1:] else (*names, "y")[:2]))
        return call.axes.children[-2 if plotter.endswith("c") else -1 :]

    name = f"ez{plotter}"
    doc = f"Like `{plotter}`, for a function of two variables."
    example = f'Example: {name} ("x^2 - y^2")'
    declare_command(name, field, f"h = {name} (f), {name} (f, domain, n)\n\n{doc}\n\n{example}")


for _plotter in ("mesh", "meshc", "surf", "surfc", "contour", "contourf"):
    _declare_field(_plotter)
