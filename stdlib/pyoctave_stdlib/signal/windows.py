"""Window functions, and the sinc function."""

from collections.abc import Callable
from math import pi

lazy import numpy as np

from pyoctave.runtime.arguments import parse_float_array_arg, parse_real_arg
from pyoctave.runtime.builtin import builtin, declare
from pyoctave.values.conversion import count_elements, to_octave_string
from pyoctave.values.errors import OctaveError
from pyoctave.values.predicates import is_numeric, is_string
from pyoctave.values.types import BuiltinResult, NDArray, Value, check_element_count


def _make_sample_indices(m: Value, function_name: str) -> NDArray:
    count = (
        parse_real_arg(m, f"{function_name}: M")
        if is_numeric(m) and count_elements(m) == 1
        else 0.0
    )
    if count < 1 or not count.is_integer():
        raise OctaveError(f"{function_name}: M must be a positive integer")
    return np.arange(check_element_count((int(count),)), dtype=float).reshape(-1, 1)


def _declare_window(name: str, title: str, shape: Callable[[NDArray], NDArray]) -> None:
    def window(m: Value, kind: Value = "symmetric") -> BuiltinResult:
        positions, word = (
            _make_sample_indices(m, name),
            to_octave_string(kind) if is_string(kind) else "",
        )
        if word not in ("periodic", "symmetric"):
            raise OctaveError(f'{name}: window type must be either "periodic" or "symmetric"')
        if len(positions) == 1:
            return 1.0
        return shape(2 * pi * positions / (len(positions) - (word == "symmetric")))

    summary = f'The {title} window of m points, as a column. "periodic" is one cycle of m points.'
    doc = f'w = {name} (m), {name} (m, "periodic")\n\n{summary}\n\nExample: {name} (5)'
    declare(name, window, doc)


_declare_window("hamming", "Hamming", lambda t: 0.54 - 0.46 * np.cos(t))
_declare_window("hanning", "Hann", lambda t: 0.5 - 0.5 * np.cos(t))
_declare_window("blackman", "Blackman", lambda t: 0.42 - 0.5 * np.cos(t) + 0.08 * np.cos(2 * t))


@builtin
def bartlett(m: Value) -> BuiltinResult:
    """w = bartlett (m)

    The triangular window of m points, as a column.

    Example: bartlett (5)
    """
    positions = _make_sample_indices(m, "bartlett")
    rising = 2 * positions / (len(positions) - 1)
    return np.where(rising <= 1, rising, 2 - rising) if len(positions) > 1 else 1.0


@builtin
def sinc(x: Value) -> BuiltinResult:
    """y = sinc (x)

    sin (pi*x) / (pi*x), and 1 where x is 0.

    Example: sinc ([0 0.5])
    """
    angle = pi * parse_float_array_arg(x, "sinc")
    ratio = np.sin(angle) / angle
    return np.where(angle == 0, 1, ratio)
