"""Roots, exponentials, logarithms and trigonometry, which turn complex outside their domains."""

import cmath
import math
from collections.abc import Callable

lazy import numpy as np

from pyoctave.runtime.builtin import builtin
from pyoctave.values.conversion import from_ndarray
from pyoctave.values.parallel import apply_in_parallel
from pyoctave.values.scalar_math import REAL_FUNCTIONS
from pyoctave.values.types import Array, BuiltinResult, NDArray, Value
from pyoctave_stdlib.elementary.elementwise import (
    Kernel,
    Mapper,
    declare_mapper,
    make_mapper,
    parse_mapper_arg,
    vectorize_function,
)

# Below this many elements, calling C's function on each is faster than several NumPy passes.
_MIN_VECTORIZED_TANH_SIZE = 64


def _compute_tanh(x: NDArray) -> NDArray:
    """Return tanh of `x` through expm1, as C does. NumPy's tanh rounds differently."""
    if x.size < _MIN_VECTORIZED_TANH_SIZE:
        return vectorize_function(math.tanh)(x)
    magnitudes = np.abs(x)
    is_large = magnitudes >= 1
    expm1_values = np.expm1(np.where(is_large, 2, -2).astype(x.dtype) * magnitudes)
    return np.copysign(
        np.where(is_large, 1 - 2 / (expm1_values + 2), expm1_values / (expm1_values + 2)), x
    )


def _make_branch_cut_kernel(ufunc: str) -> Kernel:
    def kernel(z: NDArray) -> NDArray:
        # Real numbers above 1 belong to the lower side of the branch cut.
        z = z.copy("K")
        z.imag[(z.imag == 0) & (z.real > 1)] = -0.0
        return getattr(np, ufunc)(z)

    return kernel


def _make_complex_log_kernel(base: float) -> Kernel:
    def kernel(z: NDArray) -> NDArray:
        result = np.log(z)
        result.real /= math.log(base)
        result.imag /= math.log(base)
        return result

    return kernel


def _compute_complex_log1p(z: NDArray) -> NDArray:
    result = np.log(1 + z)
    real_term, imaginary_term = z.real * (2 + z.real), z.imag * z.imag
    near_zero = np.log1p(real_term + imaginary_term) / 2
    result.real = np.where(np.abs(z) < 0.5, near_zero, result.real)
    return result


_COMPLEX_KERNELS: dict[str, Kernel] = {
    "log1p": _compute_complex_log1p,
    "asin": _make_branch_cut_kernel("arcsin"),
    "acos": _make_branch_cut_kernel("arccos"),
    "tanh": lambda z: np.tanh(z),
    "log2": _make_complex_log_kernel(2),
    "log10": _make_complex_log_kernel(10),
}
_FLOAT_FUNCTIONS: dict[str, Callable[[float], complex]] = {
    "sqrt": lambda x: complex(0, math.sqrt(-x)) if x < 0 else math.sqrt(x),
    "exp": lambda x: math.inf if x > 710 else math.exp(x),
    "log": lambda x: math.log(x) if x else -math.inf,
}


def _make_analytic_mapper(name: str) -> Mapper:
    _, float_function, ufunc, low, high = REAL_FUNCTIONS[name]
    domain_kernel: Kernel = (
        (lambda x: apply_in_parallel(getattr(np, ufunc), x)) if ufunc else _compute_tanh
    )
    complex_kernel = _COMPLEX_KERNELS.get(name, domain_kernel)

    def real_kernel(x: NDArray) -> NDArray:
        # NumPy's single-precision loops are less exact than C's, which round a double.
        result = (
            domain_kernel(x) if x.itemsize == 8 else domain_kernel(x.astype(float)).astype(x.dtype)
        )
        # Only an element outside the domain, or a NaN, gives NaN; `argmax` finds one fastest.
        if (
            low == -math.inf
            or not x.size
            or not math.isnan((flat := result.ravel("K"))[flat.argmax()])
        ):
            return result
        is_outside = (x < low) | (x > high)
        result = result.astype(np.result_type(x, "F"))
        result[is_outside] = complex_kernel(x[is_outside].astype(result.dtype))
        if name in ("log", "log2", "log10"):
            result.real[is_outside] = domain_kernel(-x[is_outside])
        return result

    complex_function = cmath.exp if name == "exp" else None
    general_mapper = make_mapper(
        name,
        _FLOAT_FUNCTIONS.get(name, float_function),
        real_kernel,
        complex_kernel,
        None,
        complex_function,
    )

    def apply_mapper(x: Value) -> Value:
        if type(x) is float:
            try:
                return float_function(x)
            except ValueError, OverflowError:
                pass
        elif type(x) is Array and x.data.dtype.char == "d":
            result = real_kernel(x.data)
            return Array(result) if result.dtype.char == "d" else from_ndarray(result)
        return general_mapper(x)

    return apply_mapper


_SUMMARIES = {
    "sqrt": "The square root of each element",
    "exp": "e raised to the power of each element",
    "expm1": "`exp (x) - 1`, accurate for small `x`",
    "log": "The natural logarithm of each element",
    "log10": "The base-10 logarithm of each element",
    "log1p": "`log (1 + x)`, accurate for small `x`",
}
TRIGONOMETRIC_TITLES = {"sin": "sine", "cos": "cosine", "tan": "tangent"}
for _name, _word in TRIGONOMETRIC_TITLES.items():
    _SUMMARIES[_name] = f"The {_word} of each angle, in radians"
    _SUMMARIES[f"a{_name}"] = f"The inverse {_word} of each element, in radians"
    _SUMMARIES[f"{_name}h"] = f"The hyperbolic {_word} of each element"
    _SUMMARIES[f"a{_name}h"] = f"The inverse hyperbolic {_word} of each element"

ANALYTIC_MAPPERS = {name: _make_analytic_mapper(name) for name in (*_SUMMARIES, "log2")}
for _name, _summary in _SUMMARIES.items():
    declare_mapper(_name, ANALYTIC_MAPPERS[_name], _summary, "[0.5, 1]")


@builtin
def log2(x: Value, *, nout: int = 1) -> BuiltinResult:
    """y = log2 (x), [fraction, exponent] = log2 (x)

    The base-2 logarithm of each element. With two outputs, `x` is `fraction .* 2 .^ exponent`,
    where the fraction's magnitude is at least 1/2 and less than 1.

    Example: log2 (1024)
    """
    if nout < 2:
        return ANALYTIC_MAPPERS["log2"](x)
    data = parse_mapper_arg(x, "log2")
    fraction, exponent = np.frexp(np.abs(data) if data.dtype.kind == "c" else data)
    if data.dtype.kind == "c":
        fraction = np.where(exponent == 0, data, data / np.abs(data) * fraction)
    return fraction, exponent.astype(data.real.dtype)
