"""Trigonometry in degrees and half turns, and the reciprocal functions."""

import math

lazy import numpy as np

from pyoctave.runtime.builtin import builtin
from pyoctave.values import operators, scalar_math
from pyoctave.values.conversion import FLOAT_CLASSES, from_ndarray, get_class_name, to_ndarray
from pyoctave.values.errors import OctaveError
from pyoctave.values.predicates import is_numeric
from pyoctave.values.types import BuiltinResult, NDArray, Value
from pyoctave_stdlib.elementary.analytic import ANALYTIC_MAPPERS, TRIGONOMETRIC_TITLES
from pyoctave_stdlib.elementary.binary import atan2
from pyoctave_stdlib.elementary.elementwise import (
    Mapper,
    declare_mapper,
    make_mapper,
    parse_mapper_arg,
)
from pyoctave_stdlib.elementary.remainders import mod
from pyoctave_stdlib.elementary.rounding_and_complex import make_complex_array


def _compute_sine(x: NDArray, half_turn: float) -> NDArray:
    """Return the sine of `x` in units in which `half_turn` is pi. Its zeros are exact."""
    reduced = to_ndarray(mod(from_ndarray(x.real - half_turn), 2 * half_turn)) - half_turn
    if x.dtype.kind == "c":
        return np.sin(make_complex_array(reduced / half_turn, x.imag / half_turn) * math.pi)
    return np.where(reduced == -half_turn, 0, np.sin(reduced / half_turn * math.pi))


def _compute_scalar_sine(x: float, half_turn: float) -> float:
    reduced = scalar_math.mod(x - half_turn, 2 * half_turn) - half_turn
    return 0.0 if reduced == -half_turn else math.sin(reduced / half_turn * math.pi)


def _make_sine_mapper(name: str, half_turn: float, phase: float) -> Mapper:
    def kernel(x: NDArray) -> NDArray:
        return _compute_sine(x + phase, half_turn)

    return make_mapper(name, lambda x: _compute_scalar_sine(x + phase, half_turn), kernel, kernel)


def _compute_tangent(x: NDArray) -> NDArray:
    turns, shifted_turns = x / 180, (x - 90) / 180
    result = np.where(np.isfinite(x) & (turns == np.round(turns)), 0, np.tan(turns * math.pi))
    return np.where(np.isfinite(x) & (shifted_turns == np.round(shifted_turns)), np.inf, result)


def _add_numeric_check(name: str, function: Mapper) -> Mapper:
    def apply_checked(x: Value) -> Value:
        if type(x) not in (float, bool) and not is_numeric(x):
            raise OctaveError(f"{name}: X must be numeric")
        return function(x)

    return apply_checked


def _compute_reciprocal(x: Value) -> Value:
    return operators.rdivide(1.0, x if type(x) is float else from_ndarray(parse_mapper_arg(x, "")))


def _make_reciprocal_mapper(function: Mapper) -> Mapper:
    return lambda x: _compute_reciprocal(function(x))


def _make_reciprocal_argument_mapper(function: Mapper) -> Mapper:
    return lambda x: function(_compute_reciprocal(x))


def _make_degree_mapper(function: Mapper) -> Mapper:
    return lambda x: operators.rdivide(operators.times(function(x), 180.0), math.pi)


_FUNCTIONS = ANALYTIC_MAPPERS | {
    "sind": _make_sine_mapper("sind", 180.0, 0),
    "cosd": _make_sine_mapper("cosd", 180.0, 90),
    "tand": make_mapper("tand", None, _compute_tangent, _compute_tangent),
    "asind": _make_degree_mapper(ANALYTIC_MAPPERS["asin"]),
    "acosd": _make_degree_mapper(ANALYTIC_MAPPERS["acos"]),
    "atand": lambda x: operators.times(180 / math.pi, ANALYTIC_MAPPERS["atan"](x)),
}
_RECIPROCALS = {"sin": ("csc", "cosecant"), "cos": ("sec", "secant"), "tan": ("cot", "cotangent")}


def _declare_numeric_mapper(name: str, function: Mapper, summary: str, example_arg: str) -> None:
    declare_mapper(name, _add_numeric_check(name, function), summary, example_arg)


for _base, (_name, _word) in _RECIPROCALS.items():
    _base_title = TRIGONOMETRIC_TITLES[_base]
    _declare_numeric_mapper(
        f"{_base}d", _FUNCTIONS[f"{_base}d"], f"The {_base_title} of each angle, in degrees", "45"
    )
    _declare_numeric_mapper(
        f"a{_base}d", _FUNCTIONS[f"a{_base}d"], f"The inverse {_base_title}, in degrees", "0.5"
    )
    for _end, _summary in (
        ("", f"{_word}, with angles in radians"),
        ("d", f"{_word}, with angles in degrees"),
        ("h", f"hyperbolic {_word}"),
    ):
        _declare_numeric_mapper(
            _name + _end, _make_reciprocal_mapper(_FUNCTIONS[_base + _end]), f"The {_summary}", "1"
        )
        _arc = _make_reciprocal_argument_mapper(_FUNCTIONS[f"a{_base}{_end}"])
        _declare_numeric_mapper(f"a{_name}{_end}", _arc, f"The inverse {_summary}", "2")

declare_mapper(
    "sinpi", _make_sine_mapper("sinpi", 1.0, 0), "`sin (pi * x)`, exactly 0 at integers", "1"
)
declare_mapper(
    "cospi", _make_sine_mapper("cospi", 1.0, 0.5), "`cos (pi * x)`, exactly 0 at halves", "0.5"
)


@builtin
def atan2d(y: Value, x: Value) -> BuiltinResult:
    """a = atan2d (y, x)

    The angle of the point (x, y), from -180 to 180 degrees.

    Example: atan2d (1, -1)
    """
    return operators.times(180 / math.pi, atan2(y, x))


def _declare_conversion(name: str, factor: float, summary: str) -> None:
    def convert(x: Value) -> Value:
        if get_class_name(x) not in FLOAT_CLASSES:
            reason = "must be a floating point class (double or single)"
            raise OctaveError(f"{name}: {name[:3].upper()} {reason}")
        return operators.times(x, factor)

    declare_mapper(name, convert, summary, "90")


_declare_conversion("deg2rad", math.pi / 180, "Angles in degrees, as radians")
_declare_conversion("rad2deg", 180 / math.pi, "Angles in radians, as degrees")
