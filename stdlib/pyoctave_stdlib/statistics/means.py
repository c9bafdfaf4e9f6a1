"""The mean, and what is built directly on it."""

from collections.abc import Sequence

lazy import numpy as np

from pyoctave.runtime.builtin import builtin
from pyoctave.values.conversion import cast, get_class_name, to_float_array, to_ndarray
from pyoctave.values.errors import OctaveError
from pyoctave.values.predicates import is_array
from pyoctave.values.types import Array, BuiltinResult, NDArray, Value
from pyoctave_stdlib.arrays.reductions import sum_along
from pyoctave_stdlib.statistics.samples import (
    NAN_FLAGS,
    merge_sample_axes,
    parse_data_arg,
    parse_single_axis_arg,
    should_omit_nan,
    split_flags,
    square_magnitudes,
)

_OUTPUT_CLASSES = ("default", "double", "native")
AVERAGE_FLAGS = ("all", *NAN_FLAGS, *_OUTPUT_CLASSES)


def compute_mean(data: NDArray, axis: int, omit_nan: bool = False) -> NDArray:
    """Return the means of floating-point `data` along `axis`. Singles are summed as doubles."""
    if data.dtype.char in "fF":
        return compute_mean(cast(data, "double"), axis, omit_nan).astype(data.dtype)
    if not omit_nan:
        return sum_along(data, axis) / data.shape[axis]
    is_valid = data == data
    return sum_along(np.where(is_valid, data, 0), axis) / is_valid.sum(axis, keepdims=True)


def center_samples(data: NDArray, axis: int = 0) -> NDArray:
    """Return `data` minus its means along `axis`."""
    return data - compute_mean(data, axis)


def parse_output_class(function_name: str, flags: Sequence[str]) -> str:
    """Return the one output class in `flags`, or "default"."""
    class_flags = [flag for flag in flags if flag in _OUTPUT_CLASSES]
    if len(class_flags) > 1:
        raise OctaveError(f"{function_name}: only one OUTTYPE can be specified")
    return class_flags[0] if class_flags else "default"


def _compute_exact_mean(data: NDArray, axis: int) -> NDArray:
    """Return the rounded means of 64-bit integers, whose sums a double cannot hold."""
    totals, count = data.astype(object).sum(axis, keepdims=True), data.shape[axis]
    return (np.sign(totals) * ((2 * abs(totals) + count) // (2 * count))).astype(data.dtype)


@builtin
def mean(x: Value, *args: Value) -> BuiltinResult:
    """m = mean (x), mean (x, dim), mean (x, vecdim), mean (x, "all"), mean (..., flag)

    The average of a vector, or of each column. "omitnan" skips NaN; "double" and "native" choose
    the class of the result.

    Example: mean ([1 2 6])
    """
    if not args and type(x) is Array and x.data.dtype.char == "d" and x.data.size > 1:
        data = x.data
        if data.ndim == 2:
            axis = 1 if len(data) == 1 else 0
            total = sum_along(data, axis)
            return (total.item() if total.size == 1 else total) / data.shape[axis]
    (dim,), flags = split_flags("mean", args, 1, AVERAGE_FLAGS)
    if not is_array(x):
        raise OctaveError("mean: X must be either a numeric, boolean, or character array")
    output_class, input_class = parse_output_class("mean", flags), get_class_name(x)
    if output_class == "native" and input_class == "char":
        raise OctaveError("mean: OUTTYPE 'native' cannot be used with char inputs")
    if output_class == "native" and input_class.endswith("int64") and to_ndarray(x).size:
        return _compute_exact_mean(*merge_sample_axes("mean", to_ndarray(x), dim, "all" in flags))
    data = cast(to_ndarray(x), "double") if output_class == "double" else to_float_array(x)
    result = compute_mean(
        *merge_sample_axes("mean", data, dim, "all" in flags), should_omit_nan(flags)
    )
    return (
        cast(result, input_class)
        if output_class == "native" and input_class != "logical"
        else result
    )


@builtin
def meansq(x: Value, dim: Value | None = None) -> BuiltinResult:
    """m = meansq (x), meansq (x, dim)

    The mean of the squared magnitudes.

    Example: meansq ([3 4])
    """
    data = square_magnitudes(parse_data_arg("mean", x))
    if data.shape == (0, 0):
        data = data.reshape(0, 1)
    return compute_mean(*parse_single_axis_arg("mean", data, dim, skip_empty=True))


@builtin
def center(x: Value, dim: Value | None = None) -> BuiltinResult:
    """y = center (x), center (x, dim)

    The data less its mean.

    Example: center ([1 2 6])
    """
    return center_samples(*parse_single_axis_arg("center", parse_data_arg("center", x), dim))
