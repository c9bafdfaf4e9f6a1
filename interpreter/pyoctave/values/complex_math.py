"""Arithmetic on complex arrays, computed on the real and imaginary parts as in C++.

NumPy promotes a real operand to complex, fuses multiplications and divides by multiplying. Each
changes signs of zeros or last digits, and so whether a result such as `z .* conj (z)` is real.
"""

lazy import numpy as np

from pyoctave.values.types import NDArray


def make_complex(real: NDArray, imaginary: NDArray) -> NDArray:
    result = real.astype(np.result_type(real, "F"))
    result.imag = imaginary
    return result


def _get_dtype_kinds(x: NDArray, y: NDArray) -> str:
    return x.dtype.kind + y.dtype.kind


def add(x: NDArray, y: NDArray) -> NDArray:
    if x.dtype.kind == y.dtype.kind:
        return x + y
    return make_complex(x.real + y.real, x.imag if x.dtype.kind == "c" else y.imag)


def subtract(x: NDArray, y: NDArray) -> NDArray:
    if x.dtype.kind == y.dtype.kind:
        return x - y
    return make_complex(x.real - y.real, x.imag if x.dtype.kind == "c" else -y.imag)


def _normalize_part(part: NDArray, z: NDArray) -> NDArray:
    """Return `part` of `z` as +-1 or +-0 wherever `z` is infinite, and with zero for NaN."""
    unit = np.copysign(np.isinf(part), part)
    return np.where(np.isinf(z), unit, np.where(np.isnan(part), np.copysign(0, part), part))


def _normalize_infinities(z: NDArray) -> NDArray:
    return make_complex(_normalize_part(z.real, z), _normalize_part(z.imag, z))


def _multiply_complex(x: NDArray, y: NDArray) -> NDArray:
    return make_complex(x.real * y.real - x.imag * y.imag, x.real * y.imag + x.imag * y.real)


def _are_both_parts_nan(z: NDArray) -> NDArray:
    return np.isnan(z.real) & np.isnan(z.imag)


def multiply(x: NDArray, y: NDArray) -> NDArray:
    kinds = _get_dtype_kinds(x, y)
    if kinds == "ff":
        return x * y
    if kinds != "cc":
        z, real = (x, y) if kinds == "cf" else (y, x)
        return make_complex(z.real * real, z.imag * real)
    result = _multiply_complex(x, y)
    if (
        is_nan := _are_both_parts_nan(result)
    ).any():  # an infinite factor makes an infinite product
        recovered = multiply(
            _multiply_complex(_normalize_infinities(x), _normalize_infinities(y)),
            np.array(np.inf, "f"),
        )
        return np.where(is_nan & (np.isinf(x) | np.isinf(y)), recovered, result)
    return result


def _divide_complex(x: NDArray, y: NDArray) -> NDArray:
    if y.dtype.char == "F":
        x, y = x.astype(complex), y.astype(complex)
        return divide(_multiply_complex(x, y.conj()), y.real * y.real + y.imag * y.imag).astype("F")
    # Smith's method: scale by the larger part of the divisor.
    a, b, c, d = x.real, x.imag, y.real, y.imag
    is_imaginary_larger = np.abs(c) < np.abs(d)
    small, large = np.where(is_imaginary_larger, c, d), np.where(is_imaginary_larger, d, c)
    ratio = small / large
    denominator, a_scaled, b_scaled = small * ratio + large, a * ratio, b * ratio
    real = np.where(is_imaginary_larger, a_scaled + b, b_scaled + a)
    return make_complex(
        real / denominator, np.where(is_imaginary_larger, b_scaled - a, b - a_scaled) / denominator
    )


def divide(x: NDArray, y: NDArray) -> NDArray:
    kinds = _get_dtype_kinds(x, y)
    if kinds == "ff":
        return x / y
    if kinds == "cf":
        return make_complex(x.real / y, x.imag / y)
    x = x.astype(y.dtype, copy=False)
    result = _divide_complex(x, y)
    if not (is_nan := _are_both_parts_nan(result)).any():
        return result
    direction = _multiply_complex(_normalize_infinities(x), _normalize_infinities(y).conj())
    cases = (
        (y == 0, multiply(x, np.copysign(np.inf, y.real))),
        (np.isinf(x) & np.isfinite(y), multiply(direction, np.array(np.inf, "f"))),
        (np.isfinite(x) & np.isinf(y), multiply(direction, np.array(0, "f"))),
    )
    return np.select([is_nan & case for case, _ in cases], [value for _, value in cases], result)
