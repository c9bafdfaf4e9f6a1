"""Frequency responses and power spectra. With no outputs, each draws its result."""

from math import pi

lazy import numpy as np

from pyoctave.runtime.arguments import parse_float_array_arg, parse_integer_arg, parse_real_arg
from pyoctave.runtime.builtin import builtin, make_usage_error
from pyoctave.values.conversion import count_elements, from_ndarray, to_octave_string
from pyoctave.values.errors import OctaveError
from pyoctave.values.predicates import is_char, is_numeric, is_vector
from pyoctave.values.types import BuiltinResult, NDArray, Value, check_element_count
from pyoctave_stdlib.linear_algebra.operands import to_column
from pyoctave_stdlib.signal.fourier import compute_fft
lazy from pyoctave.runtime.interpreter import Interpreter


def _split_args(
    args: tuple[Value, ...], max_count: int, function_name: str
) -> tuple[list[Value | None], str]:
    """Return `max_count` numeric arguments, None where empty or missing, and the keyword."""
    numeric = [arg if count_elements(arg) else None for arg in args if not is_char(arg)]
    words = [to_octave_string(arg).lower() for arg in args if is_char(arg)]
    if len(numeric) > max_count or len(words) > 1:
        raise make_usage_error(function_name)
    return numeric + [None] * (max_count - len(numeric)), "".join(words)


def _plot_curve(interp: Interpreter, x: NDArray, y: NDArray, x_label: str, y_label: str) -> None:
    interp.call("plot", from_ndarray(x), from_ndarray(y), nout=0)
    for function_name, text in (("grid", "on"), ("xlabel", x_label), ("ylabel", y_label)):
        interp.call(function_name, text, nout=0)


def _compute_wrapped_fft(signal: NDArray, length: int) -> NDArray:
    """Return the spectrum at `length` frequencies, wrapping a longer `signal` around."""
    padded = np.zeros(check_element_count((-(-len(signal) // length), length)), signal.dtype)
    padded[: len(signal)] = signal
    return compute_fft(padded.reshape(-1, length).sum(0), {0: length})


@builtin
def freqz(b: Value, *args: Value, nout: int, interp: Interpreter) -> BuiltinResult:
    """[h, w] = freqz (b, a, n, "whole"), freqz (b, a, w), freqz (..., Fs)

    The response of the filter b/a at n frequencies around the upper half of the unit circle, or
    all of it, or at the frequencies w. With a sampling rate Fs, frequencies are in hertz.

    Example: [h, w] = freqz ([1 1], 2, 4)
    """
    (a, n, rate), region = _split_args(args, 3, "freqz")
    forward, back = (
        parse_float_array_arg(1.0 if taps is None else taps, "freqz").ravel() for taps in (b, a)
    )
    period = 2 * pi if rate is None else parse_real_arg(rate, "freqz: Fs")
    if n is not None and count_elements(n) > 1:
        frequencies = parse_float_array_arg(n, "freqz")
        delay = np.exp(-1j * (frequencies if rate is None else 2 * pi * frequencies / period))
        numerator, denominator = (np.polyval(taps[::-1], delay) for taps in (forward, back))
        response = numerator / denominator
    else:
        count = 512 if n is None else parse_integer_arg(n, "freqz: N", 1)
        real = forward.dtype.kind == "f" == back.dtype.kind
        length = count if region == "whole" or not (real or region) else 2 * count
        spectra = [_compute_wrapped_fft(taps, length)[:count] for taps in (forward, back)]
        response = to_column(spectra[0] / spectra[1])
        frequencies = to_column(period * np.arange(count) / length)
    if nout:
        return response, frequencies
    x, label = (frequencies / pi, "Frequency / pi") if rate is None else (frequencies, "Hz")
    phase = np.unwrap(np.angle(response).ravel())
    curves = {"Magnitude (dB)": 20 * np.log10(abs(response)), "Phase (degrees)": np.degrees(phase)}
    for index, (name, curve) in enumerate(curves.items()):
        interp.call("subplot", 2.0, 1.0, index + 1.0, nout=0)
        _plot_curve(interp, x.ravel(), curve.ravel(), label, name)
    return None


@builtin
def periodogram(x: Value, *args: Value, nout: int, interp: Interpreter) -> BuiltinResult:
    """[Pxx, w] = periodogram (x, window, nfft, Fs, range)

    The power spectral density of a signal at nfft frequencies. `range` is "onesided", which is the
    default for a real signal, "twosided" or "centerdc". With Fs, frequencies are in hertz.

    Example: [Pxx, w] = periodogram ([1 2 4 2], [], 4)
    """
    (window, nfft, rate), sides = _split_args(args, 3, "periodogram")
    if not (is_numeric(x) and is_vector(x)):
        raise OctaveError("periodogram: X must be a real or complex vector")
    signal = parse_float_array_arg(x, "periodogram").ravel()
    energy: float = len(signal)
    if window is not None:
        if not is_vector(window) or count_elements(window) != len(signal):
            raise OctaveError("periodogram: WIN must be a vector of the same length as X")
        weights = parse_float_array_arg(window, "periodogram").ravel()
        signal, energy = signal * weights, (abs(weights) ** 2).sum()
    for name, value in (("NFFT", nfft), ("FS", rate)):
        if value is not None and count_elements(value) != 1:
            raise OctaveError(f"periodogram: {name} must be a scalar")
    if sides not in ("", "onesided", "twosided", "centerdc"):
        raise OctaveError('periodogram: RANGE must be "onesided", "twosided" or "centerdc"')
    length = max(256, 1 << (len(signal) - 1).bit_length())
    if nfft is not None:
        length = parse_integer_arg(nfft, "periodogram: NFFT", 1)
    period = 2 * pi if rate is None else parse_real_arg(rate, "periodogram: FS")
    power, bins = (
        abs(_compute_wrapped_fft(signal, length)) ** 2 / energy / period,
        np.arange(length),
    )
    if sides == "centerdc":
        bins = bins - (length - 1) // 2
    elif sides == "onesided" or (not sides and signal.dtype.kind == "f"):
        bins = bins[: length // 2 + 1]
        power[1 : (length + 1) // 2] += power[: length // 2 : -1]
    power, frequencies = power[bins], bins / length * period
    if nout:
        return to_column(power), to_column(frequencies)
    _plot_curve(interp, frequencies, 10 * np.log10(power), "Frequency", "Power density (dB)")
    return None
