"""The gamma and error functions, and cube roots."""

import math
import sys
from collections.abc import Callable
from functools import cache
lazy import ctypes

lazy import numpy as np
lazy from scipy import special

from pyoctave.values.types import NDArray
from pyoctave_stdlib.elementary.elementwise import (
    Kernel,
    Mapper,
    declare_mapper,
    make_mapper,
    vectorize_function,
)


@cache
def _load_libm_function(name: str) -> Callable[[float], float]:
    """Return the C library's function `name`, for those that Python's `math` rounds differently."""
    function = getattr(ctypes.CDLL("ucrtbase" if sys.platform == "win32" else None), name)
    function.argtypes, function.restype = [ctypes.c_double], ctypes.c_double
    return function


def _make_scipy_kernel(name: str) -> Kernel:
    def kernel(data: NDArray) -> NDArray:
        return getattr(special, name)(data)

    return kernel


def compute_real_gamma(x: float) -> float:
    """Return gamma of `x` with C's rounding, and Inf at the poles, as in Octave."""
    if x < 0 and (x.is_integer() or x == -math.inf):
        return math.inf
    return _load_libm_function("tgamma")(x)


def _compute_log_gamma(x: NDArray) -> NDArray:
    result = vectorize_function(_load_libm_function("lgamma"))(x)
    is_negative = (x < 0) & (np.floor(x) % 2 == 1) & (x != np.floor(x))
    return result + is_negative.astype(x.dtype) * (math.pi * 1j) if is_negative.any() else result


def _compute_scalar_log_gamma(x: float) -> float:
    if x < 0:
        raise ValueError("the result may be complex")
    return _load_libm_function("lgamma")(x)


def _compute_cube_root(x: float) -> float:
    root = math.cbrt(x)
    # C's root of a perfect cube can be one bit out.
    nearest = float(round(root)) if math.isfinite(root) else root
    return nearest if root and nearest * nearest * nearest == x else root


def _make_scalar_based_mapper(
    name: str, function: Callable[[float], float], complex_kernel: Kernel | None = None
) -> Mapper:
    return make_mapper(name, function, vectorize_function(function), complex_kernel)


def _make_scipy_mapper(name: str, scipy_name: str, takes_complex: bool = True) -> Mapper:
    kernel = _make_scipy_kernel(scipy_name)
    return make_mapper(name, None, kernel, kernel if takes_complex else None)


_MAPPERS = {
    "gamma": (
        _make_scalar_based_mapper("gamma", compute_real_gamma),
        "The gamma function: `gamma (n + 1)` is n factorial",
    ),
    "lgamma gammaln": (
        make_mapper("lgamma", _compute_scalar_log_gamma, _compute_log_gamma),
        "The natural logarithm of the gamma function",
    ),
    "cbrt": (
        _make_scalar_based_mapper("cbrt", _compute_cube_root),
        "The real cube root of each element",
    ),
    "erf": (
        _make_scalar_based_mapper("erf", math.erf, _make_scipy_kernel("erf")),
        "The error function",
    ),
    "erfc": (
        _make_scalar_based_mapper("erfc", math.erfc, _make_scipy_kernel("erfc")),
        "`1 - erf (x)`, accurate in the tail",
    ),
    "erfcx": (_make_scipy_mapper("erfcx", "erfcx"), "`exp (x.^2) .* erfc (x)`, without overflow"),
    "erfi": (
        _make_scipy_mapper("erfi", "erfi"),
        "The imaginary error function, `-i * erf (i * x)`",
    ),
    "dawson": (_make_scipy_mapper("dawson", "dawsn"), "Dawson's integral"),
    "erfinv": (_make_scipy_mapper("erfinv", "erfinv", False), "The inverse of `erf`"),
    "erfcinv": (_make_scipy_mapper("erfcinv", "erfcinv", False), "The inverse of `erfc`"),
}

for _names, (_function, _summary) in _MAPPERS.items():
    for _name in _names.split():
        declare_mapper(_name, _function, _summary, "0.5")
