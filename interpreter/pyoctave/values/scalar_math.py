"""Functions of real scalars, declared once for the baseline compiler, the JIT and arrays."""

import math
from collections.abc import Callable
from typing import NamedTuple

from pyoctave.values.conversion import round_scalar
from pyoctave.values.operators import divide_floats
from pyoctave.values.types import EPSILON


class RealFunction(NamedTuple):
    """A function of the C library, which is real from `low` to `high` and complex outside.

    `on_float` raises where C returns Inf or NaN. `ufunc` names the NumPy equivalent, if its results
    are identical to C's.
    """

    c_name: str
    on_float: Callable[[float], float]
    ufunc: str | None
    low: float = -math.inf
    high: float = math.inf


def _make_signed_rounding(function: Callable[[float], int]) -> Callable[[float], float]:
    return lambda x: math.copysign(function(x), x)


REAL_FUNCTIONS = {
    "sin": RealFunction("sin", math.sin, "sin"),
    "cos": RealFunction("cos", math.cos, "cos"),
    "tan": RealFunction("tan", math.tan, "tan"),
    "asin": RealFunction("asin", math.asin, "arcsin", -1, 1),
    "acos": RealFunction("acos", math.acos, "arccos", -1, 1),
    "atan": RealFunction("atan", math.atan, "arctan"),
    "sinh": RealFunction("sinh", math.sinh, "sinh"),
    "cosh": RealFunction("cosh", math.cosh, "cosh"),
    "tanh": RealFunction("tanh", math.tanh, None),
    "asinh": RealFunction("asinh", math.asinh, "arcsinh"),
    "acosh": RealFunction("acosh", math.acosh, "arccosh", 1),
    "atanh": RealFunction("atanh", math.atanh, "arctanh", -1, 1),
    "exp": RealFunction("exp", math.exp, "exp"),
    "expm1": RealFunction("expm1", math.expm1, "expm1"),
    "log": RealFunction("log", math.log, "log", 0),
    "log2": RealFunction("log2", math.log2, "log2", 0),
    "log10": RealFunction("log10", math.log10, "log10", 0),
    "log1p": RealFunction("log1p", math.log1p, "log1p", -1),
    "sqrt": RealFunction("sqrt", math.sqrt, "sqrt", 0),
    "erf": RealFunction("erf", math.erf, None),
    "erfc": RealFunction("erfc", math.erfc, None),
    "abs": RealFunction("fabs", abs, "absolute"),
    "floor": RealFunction("floor", _make_signed_rounding(math.floor), "floor"),
    "ceil": RealFunction("ceil", _make_signed_rounding(math.ceil), "ceil"),
    "fix": RealFunction("trunc", _make_signed_rounding(math.trunc), "trunc"),
    "round": RealFunction("round", round_scalar, None),
}


def _compute_remainder(x: float, y: float, to_integer: Callable[[float], float]) -> float:
    """Return `x - y * to_integer (x / y)`, or 0 if `x / y` is an integer up to rounding error."""
    quotient = divide_floats(x, y)
    if not math.isfinite(quotient):
        return x - y * quotient
    nearest = round_scalar(quotient)
    if not y.is_integer() and nearest and abs((quotient - nearest) / nearest) < EPSILON:
        return 0.0
    return x - y * to_integer(quotient)


def mod(x: float, y: float) -> float:
    if y > 0 and y.is_integer():
        return abs(x - y * (x / y // 1))  # the general rule, which needs no correction here
    if y == 0:
        return x
    result = _compute_remainder(x, y, math.floor)
    return result if x == y else math.copysign(result, y)


def rem(x: float, y: float) -> float:
    if y == 0:
        return math.nan
    result = _compute_remainder(x, y, math.trunc)
    return result if x == y else math.copysign(result, x)
