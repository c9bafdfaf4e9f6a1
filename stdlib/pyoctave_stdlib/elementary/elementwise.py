"""Mappers: functions that are applied to each element of an array independently."""

from collections.abc import Callable, Sequence
from typing import Any

lazy import numpy as np

from pyoctave.runtime.builtin import declare
from pyoctave.values.conversion import (
    cast,
    from_ndarray,
    get_class_name,
    make_not_defined_error,
    to_float_array,
    to_ndarray,
    to_numeric_array,
)
from pyoctave.values.errors import OctaveError
from pyoctave.values.predicates import is_array, is_char
from pyoctave.values.types import Array, Diagonal, NDArray, Value

Kernel = Callable[[NDArray], NDArray]
Mapper = Callable[[Value], Value]

_DIAGONAL_PRESERVING_MAPPERS = ("abs", "real", "imag", "sqrt")
# The other mappers reject a char argument, which is usually input that was never converted.
_CHAR_ACCEPTING_MAPPERS = {
    *("abs", "real", "imag", "ceil", "floor", "fix", "round"),
    *("isnan", "isinf", "isfinite", "sinpi", "cospi"),
}


def parse_mapper_arg(x: Value, function_name: str) -> NDArray:
    """Return `x` as a floating-point array: single stays single, and the rest becomes double."""
    if not is_array(x):
        raise make_not_defined_error(function_name, x)
    return to_float_array(x)


def expand_scalars(arrays: Sequence[NDArray], error_message: str) -> list[NDArray]:
    """Return `arrays` in one shape. Only scalars are broadcast, as read-only views."""
    shapes = {data.shape for data in arrays if data.size != 1}
    if len(shapes) > 1:
        raise OctaveError(error_message)
    shape = shapes.pop() if shapes else (1, 1)
    return [data if data.shape == shape else np.broadcast_to(data, shape) for data in arrays]


def match_argument_precision(result: NDArray, *values: Value) -> NDArray:
    """Return `result` in single precision if any of `values` is single."""
    return cast(result, "single") if "single" in map(get_class_name, values) else result


def vectorize_function(function: Callable[[float], float]) -> Kernel:
    """Return a kernel that calls `function` on each element, for functions that NumPy lacks."""

    def kernel(data: NDArray) -> NDArray:
        results = np.fromiter(map(function, data.ravel("F").tolist()), data.dtype, data.size)
        return results.reshape(data.shape, order="F")

    return kernel


def make_mapper(
    name: str,
    float_function: Callable[[float], Any] | None,
    real_kernel: Kernel,
    complex_kernel: Kernel | None = None,
    integer_kernel: Kernel | None = None,
    complex_function: Callable[[complex], Any] | None = None,
) -> Mapper:
    """Return a mapper that dispatches on the element type of its argument.

    `float_function` and `complex_function` are fast paths for scalars: if one is None or raises,
    the array kernel is used. Without `integer_kernel`, integers are converted to double.
    """

    def apply_mapper(x: Value) -> Value:
        try:
            if float_function and (type(x) is float or type(x) is bool):
                return float_function(float(x))
            if type(x) is complex and complex_function:
                result = complex_function(x)
                return result if result.imag else result.real if type(result) is complex else result
        except ValueError, OverflowError:
            pass
        if type(x) is Array and x.data.dtype.char == "d":
            return from_ndarray(real_kernel(x.data))
        if integer_kernel and is_array(x) and (data := to_numeric_array(x)).dtype.kind in "iu":
            return from_ndarray(integer_kernel(data))
        if name not in _CHAR_ACCEPTING_MAPPERS and is_char(x):
            raise OctaveError(f"{name}: argument must be numeric")
        data = parse_mapper_arg(x, name)
        kernel = real_kernel if data.dtype.kind == "f" else complex_kernel
        if kernel is None:
            raise make_not_defined_error(name, x)
        if type(x) is Diagonal and name in _DIAGONAL_PRESERVING_MAPPERS:
            return Diagonal(to_ndarray(from_ndarray(kernel(data))))
        return from_ndarray(kernel(data))

    return apply_mapper


def declare_mapper(name: str, function: Mapper, summary: str, example_arg: str) -> None:
    """Declare `function` as `name`. Its help shows `summary` and a call on `example_arg`."""
    declare(name, function, f"y = {name} (x)\n\n{summary}.\n\nExample: {name} ({example_arg})")
