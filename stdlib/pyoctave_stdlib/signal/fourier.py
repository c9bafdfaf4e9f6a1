"""The discrete Fourier transform, and convolution by means of it."""

from collections.abc import Sequence

lazy import numpy as np
lazy import numpy.fft

from pyoctave.runtime.arguments import (
    get_first_element,
    is_given,
    parse_axis_arg,
    parse_float_array_arg,
    parse_real_arg,
)
from pyoctave.runtime.builtin import builtin, declare
from pyoctave.values.conversion import count_elements, from_ndarray_like, get_elements, get_shape
from pyoctave.values.errors import OctaveError
from pyoctave.values.predicates import is_array, is_numeric, is_vector
from pyoctave.values.types import BuiltinResult, NDArray, Value, check_element_count
from pyoctave_stdlib.linear_algebra.operands import promote_to_common_class, to_column


def _mirror_spectrum(data: NDArray, axes: Sequence[int]) -> NDArray:
    """Return the conjugate of `data` at negated frequencies, which is `data` for a real signal."""
    return np.roll(np.flip(data, tuple(axes)), 1, axes).conj()


def _is_real_spectrum(data: NDArray, axes: Sequence[int]) -> bool:
    return not data.flat[0].imag and bool((data == _mirror_spectrum(data, axes)).all())


def compute_fft(data: NDArray, lengths: dict[int, int], inverse: bool = False) -> NDArray:
    """Return the DFT of `data` along each axis in `lengths`, truncated or padded to that length."""
    shape = tuple(lengths.get(axis, size) for axis, size in enumerate(data.shape))
    if shape != data.shape:
        check_element_count(shape)
        common = tuple(slice(min(pair)) for pair in zip(shape, data.shape))
        padded = np.zeros(shape, data.dtype, order="F")
        padded[common] = data[common]
        data = padded
    axes = [axis for axis in lengths if shape[axis] > 1]
    if not (data.size and axes):
        return data
    result = data
    for axis in axes:
        result = (numpy.fft.ifft if inverse else numpy.fft.fft)(result, axis=axis)
    # Symmetry is kept exact, so that the inverse transform of a real signal's spectrum is real.
    if data.dtype.kind == "f" and len(axes) > 1:
        result += _mirror_spectrum(result, axes)
        result *= 0.5
    return result.real.copy("K") if inverse and _is_real_spectrum(data, axes) else result


def _parse_length(n: Value, label: str) -> int:
    number = parse_real_arg(get_first_element(n), label)
    if number != number:
        raise OctaveError(f"{label} cannot be NaN")
    if number < 0:
        raise OctaveError(f"{label} must be greater than zero")
    return int(min(number, 2**63) + 0.5)


def _declare_transforms(name: str, inverse: bool, title: str) -> None:
    def transform_1d(x: Value, n: Value | None = None, dim: Value | None = None) -> Value | NDArray:
        data = parse_float_array_arg(x, name)
        length = None
        if n is not None and is_given(n):
            length = _parse_length(n, f"{name}: number of points (N)")
        if dim is not None and not 1 <= parse_real_arg(dim, f"{name}: DIM") <= data.ndim:
            raise OctaveError(f"{name}: DIM must be a valid dimension along which to perform FFT")
        axis = parse_axis_arg(dim, data.shape, name)
        return compute_fft(data, {axis: data.shape[axis] if length is None else length}, inverse)

    def transform_2d(x: Value, m: Value | None = None, n: Value | None = None) -> Value | NDArray:
        data = parse_float_array_arg(x, f"{name}2")
        rows = len(data) if m is None else _parse_length(m, f"{name}2: number of rows (M)")
        columns = (
            data.shape[1] if n is None else _parse_length(n, f"{name}2: number of columns (N)")
        )
        return compute_fft(data, {0: rows, 1: columns}, inverse)

    def transform_nd(x: Value, size: Value | None = None) -> Value | NDArray:
        data = parse_float_array_arg(x, f"{name}n")
        if size is None:
            return compute_fft(data, dict(enumerate(data.shape)), inverse)
        if not is_vector(size) or count_elements(size) != data.ndim:
            raise OctaveError(f"{name}n: SIZE must be a vector of length dim")
        sizes = parse_float_array_arg(size, f"{name}n").ravel()
        if np.isnan(sizes).any():
            raise OctaveError(f"{name}n: SIZE has invalid NaN entries")
        title = f"{name}n: all dimensions in SIZE"
        return compute_fft(
            data, dict(enumerate(_parse_length(n, title) for n in sizes.tolist())), inverse
        )

    for suffix, function, forms, scope in (
        (
            "",
            transform_1d,
            "(x, n, dim)",
            "of a vector, or of each column, cut or padded to n points",
        ),
        ("2", transform_2d, "(x, m, n)", "of a matrix in both directions, cut or padded to m by n"),
        (
            "n",
            transform_nd,
            "(x, size)",
            "of an array along all dimensions, cut or padded to a size",
        ),
    ):
        full = name + suffix
        doc = f"y = {full} (x), {full} {forms}\n\n{title} {scope}.\n\nExample: {full} ([1 2; 3 4])"
        declare(full, function, doc)


_declare_transforms("fft", False, "The discrete Fourier transform")
_declare_transforms("ifft", True, "The inverse discrete Fourier transform")


def _declare_shift(name: str, direction: int, summary: str) -> None:
    def shift_spectrum(x: Value, dim: Value | None = None) -> Value | NDArray:
        if not is_array(x):
            raise OctaveError(f"{name}: X must be a vector or matrix")
        data = get_elements(x)
        axes = list(range(data.ndim))
        if dim is not None:
            number = (
                parse_real_arg(dim, f"{name}: DIM")
                if is_numeric(dim) and count_elements(dim) == 1
                else 0.0
            )
            if number < 1 or not number.is_integer():
                raise OctaveError(f"{name}: dimension DIM must be a positive integer")
            axes = axes[int(number) - 1 : int(number)]
        steps = [direction * (data.shape[axis] // 2) for axis in axes]
        return from_ndarray_like(x, np.roll(data, steps, axes)) if axes else x

    declare(
        name,
        shift_spectrum,
        f"y = {name} (x), {name} (x, dim)\n\n{summary}\n\nExample: {name} (1:5)",
    )


_declare_shift("fftshift", 1, "Move the zero frequency of a spectrum to its middle.")
_declare_shift("ifftshift", -1, "Move the middle of a spectrum to its start, undoing `fftshift`.")


def _convolve_by_fft(taps: NDArray, columns: NDArray, count: int) -> NDArray:
    """Return the first `count` rows of the convolution of `taps` with each of `columns`."""
    taps, columns = promote_to_common_class(taps, columns)
    lengths = {0: 1 << (len(taps) + len(columns) - 2).bit_length()}
    spectrum = compute_fft(taps, lengths) * compute_fft(columns, lengths)
    result = compute_fft(spectrum, lengths, inverse=True)[:count]
    if taps.dtype.kind == "f":
        result = result.real
    # Integer inputs have an integer result, to which the transforms add rounding error.
    is_integer = (taps == taps.round()).all() & (columns == columns.round()).all(0)
    result = np.where(is_integer, result.round() + 0.0, result)
    if result.dtype.kind == "c":  # likewise, purely real or imaginary inputs give a pure result
        real, imaginary = ~columns.imag.any(0), ~columns.real.any(0)
        if not taps.real.any():
            real, imaginary = imaginary, real
        if not (taps.real.any() and taps.imag.any()):
            result.imag[:, real], result.real[:, imaginary] = 0, 0
    return result


@builtin
def fftfilt(b: Value, x: Value, n: Value = 0.0) -> BuiltinResult:
    """y = fftfilt (b, x), fftfilt (b, x, n)

    The same as filter (b, 1, x), computed by Fourier transforms, which is quicker for a long b.
    The block length n does not change the result.

    Example: fftfilt ([1 1], [1 2 3])
    """
    if not is_vector(b):
        raise OctaveError("fftfilt: B must be a vector")
    if len(get_shape(x)) > 2:
        raise OctaveError("fftfilt: X must be a 1-D or 2-D array")
    if count_elements(n) != 1:
        raise OctaveError("fftfilt: N has to be a scalar")
    data = parse_float_array_arg(x, "fftfilt")
    if not count_elements(b):
        return np.zeros_like(data)
    columns = data.T if len(data) == 1 else data
    return _convolve_by_fft(
        to_column(parse_float_array_arg(b, "fftfilt")), columns, len(columns)
    ).reshape(data.shape)


@builtin
def fftconv(a: Value, b: Value, n: Value = 0.0) -> BuiltinResult:
    """c = fftconv (a, b), fftconv (a, b, n)

    The same as conv (a, b), computed by Fourier transforms, which is quicker for long vectors.
    The block length n does not change the result.

    Example: fftconv ([1 1], [1 2 3])
    """
    if not (is_vector(a) and is_vector(b)):
        raise OctaveError("fftconv: both A and B must be vectors")
    if count_elements(n) != 1:
        raise OctaveError("fftconv: N has to be a scalar")
    x, y = (
        to_column(parse_float_array_arg(a, "fftconv")),
        to_column(parse_float_array_arg(b, "fftconv")),
    )
    result = _convolve_by_fft(x, y, len(x) + len(y) - 1)
    return result.T if get_shape(a if len(x) > len(y) else b)[0] == 1 else result
