"""Rounding, sign and magnitude, complex parts, and tests for NaN and Inf."""

import cmath
import math

lazy import numpy as np

from pyoctave.runtime.arguments import parse_count_arg
from pyoctave.runtime.builtin import builtin
from pyoctave.values import operators
from pyoctave.values.conversion import (
    INTEGER_CLASSES,
    cast,
    from_ndarray,
    get_class_name,
    round_half_away,
)
from pyoctave.values.elementwise import match_precision
from pyoctave.values.errors import OctaveError
from pyoctave.values.predicates import is_array, is_char, is_complex
from pyoctave.values.scalar_math import REAL_FUNCTIONS
from pyoctave.values.types import BuiltinResult, NDArray, Value
from pyoctave_stdlib.elementary.elementwise import (
    Kernel,
    Mapper,
    declare_mapper,
    make_mapper,
    parse_mapper_arg,
)
from pyoctave_stdlib.elementary.missing_value import NA_BITS


def make_complex_array(real: NDArray, imaginary: NDArray) -> NDArray:
    """Return `real + 1j * imaginary` without the arithmetic, which would turn Inf into NaN."""
    shape = np.broadcast_shapes(real.shape, imaginary.shape)
    result = np.empty(shape, np.result_type(real, imaginary, "F"), "F")
    result.real, result.imag = real, imaginary
    return result


def _identity(data: NDArray) -> NDArray:
    return data


def _make_rounding_mapper(name: str, kernel: Kernel) -> Mapper:
    def complex_kernel(z: NDArray) -> NDArray:
        return make_complex_array(kernel(z.real), kernel(z.imag))

    round_float = REAL_FUNCTIONS[name].on_float
    return make_mapper(
        name, lambda x: round_float(x) if x - x == 0 else x, kernel, complex_kernel, _identity
    )


def _compute_integer_abs(n: NDArray) -> NDArray:
    return np.abs(np.maximum(n, -np.iinfo(n.dtype).max)) if n.dtype.kind == "i" else n


def _compute_sign(x: NDArray) -> NDArray:
    return np.sign(x)


def _compute_complex_sign(z: NDArray) -> NDArray:
    size = np.where(z == 0, 1, np.abs(z))
    return make_complex_array(z.real / size, z.imag / size)


def _make_zeros_like(x: NDArray) -> NDArray:
    return np.zeros_like(x)


def _round_half_even(x: NDArray) -> NDArray:
    return np.rint(x)


def _compute_scalar_angle(x: float) -> float:
    return math.pi if math.copysign(1, x) < 0 else 0.0


def _compute_real_angle(x: NDArray) -> NDArray:
    """Return pi where the sign bit of `x` is set and 0 elsewhere, even for NaN, as Octave does."""
    return np.signbit(x).astype(x.dtype) * math.pi


def _compute_angle(z: NDArray) -> NDArray:
    return np.angle(z)


def _is_missing(x: NDArray) -> NDArray:
    return x.real.astype(float).view("uint64") == NA_BITS


def _make_predicate_mapper(name: str, ufunc: str) -> Mapper:
    def kernel(data: NDArray) -> NDArray:
        return getattr(np, ufunc)(data)

    return make_mapper(name, getattr(math, ufunc), kernel, kernel)


_abs = make_mapper("abs", abs, abs, lambda z: np.hypot(z.real, z.imag), _compute_integer_abs, abs)
_real = make_mapper(
    "real", float, _identity, lambda z: z.real.copy("K"), _identity, lambda z: z.real
)
_imag = make_mapper(
    "imag",
    lambda x: 0.0,
    _make_zeros_like,
    lambda z: z.imag.copy("K"),
    _make_zeros_like,
    lambda z: z.imag,
)
_conj = make_mapper("conj", float, _identity, lambda z: z.conj(), _identity, complex.conjugate)
_arg = make_mapper(
    "arg", _compute_scalar_angle, _compute_real_angle, _compute_angle, None, cmath.phase
)
_signum = make_mapper(
    "signum",
    lambda x: 1.0 if x > 0 else -1.0 if x < 0 else x + 0.0,
    _compute_sign,
    _compute_complex_sign,
    _compute_sign,
)
_round = _make_rounding_mapper("round", round_half_away)

_MAPPERS = {
    "abs": (_abs, "The magnitude of each element", "[-2, 3 + 4i]"),
    "real": (_real, "The real part of each element", "3 + 4i"),
    "imag": (_imag, "The imaginary part of each element", "3 + 4i"),
    "conj": (_conj, "The complex conjugate of each element", "3 + 4i"),
    "arg angle": (_arg, "The angle of each element in the complex plane, in radians", "1i"),
    "sign": (_signum, "1 for each positive element, -1 for each negative one, or 0", "[-2, 0, 5]"),
    "signbit": (
        make_mapper("signbit", None, lambda x: np.signbit(x)),
        "True where the sign is minus, even for zero",
        "[-0, 0]",
    ),
    "floor": (
        _make_rounding_mapper("floor", lambda x: np.floor(x)),
        "Each element rounded down",
        "[-2.5, 2.5]",
    ),
    "ceil": (
        _make_rounding_mapper("ceil", lambda x: np.ceil(x)),
        "Each element rounded up",
        "[-2.5, 2.5]",
    ),
    "fix": (
        _make_rounding_mapper("fix", lambda x: np.trunc(x)),
        "Each element rounded towards zero",
        "[-2.5, 2.5]",
    ),
    "roundb": (
        make_mapper("roundb", None, _round_half_even, _round_half_even),
        "Each element rounded, with halves going to the even neighbour",
        "[0.5, 1.5]",
    ),
    "isnan": (
        _make_predicate_mapper("isnan", "isnan"),
        "True where an element is NaN or NA",
        "[1, NaN]",
    ),
    "isinf": (
        _make_predicate_mapper("isinf", "isinf"),
        "True where an element is Inf or -Inf",
        "[1, Inf]",
    ),
    "isfinite finite": (
        _make_predicate_mapper("isfinite", "isfinite"),
        "True where an element is neither Inf nor NaN",
        "[1, Inf]",
    ),
    "isna": (
        make_mapper("isna", None, _is_missing, _is_missing),
        "True where an element is the missing value NA",
        "[NaN, NA]",
    ),
}

for _names, _entry in _MAPPERS.items():
    for _name in _names.split():
        declare_mapper(_name, *_entry)


@builtin
def round_(x: Value, decimals: Value | None = None) -> BuiltinResult:
    """y = round (x), round (x, n)

    Each element rounded to the nearest integer, or to `n` decimal places. Halves go away from zero.

    Example: round (pi, 2)
    """
    if decimals is None:
        return _round(x)
    count = parse_count_arg(decimals)
    data = parse_mapper_arg(x, "round")
    scale = 10.0 ** min(abs(count), 308)
    scale_up, scale_down = (operators.times, operators.rdivide)[:: 1 if count >= 0 else -1]
    scaled = scale_up(from_ndarray(data), scale)
    # A number with no digits so far to the right is left alone, where scaling would disturb it.
    is_integer = np.abs(parse_mapper_arg(scaled, "round")) >= 1 / np.finfo(data.dtype).eps
    rounded = np.where(
        is_integer, data, parse_mapper_arg(scale_down(_round(scaled), scale), "round")
    )
    return cast(rounded, get_class_name(x)) if get_class_name(x) in INTEGER_CLASSES else rounded


@builtin
def complex_(real: Value, imaginary: Value | None = None) -> BuiltinResult:
    """z = complex (x), complex (re, im)

    A complex array from its parts. It stays complex even if every imaginary part is zero.

    Example: complex (3, 4)
    """
    if type(real) is float and type(imaginary) is float:
        return complex(real, imaginary)
    if imaginary is None and is_complex(real):
        return real
    parts = (real, 0.0 if imaginary is None else imaginary)
    if not all(map(is_array, parts)) or any(map(is_char, parts)):
        raise OctaveError("complex: invalid conversion")
    x, y = match_precision(*(parse_mapper_arg(part, "complex").real for part in parts))
    if x.shape != y.shape and 1 not in (x.size, y.size):
        raise OctaveError("complex: dimension mismatch")
    return from_ndarray(make_complex_array(x, y), narrow=False)
