"""Argument parsing for the statistics functions. Each sample lies along one axis of an array."""

from collections.abc import Collection, Sequence
from math import prod

lazy import numpy as np

from pyoctave.runtime.arguments import ensure_axis, is_given, parse_axis_arg
from pyoctave.runtime.builtin import make_usage_error
from pyoctave.values.conversion import (
    count_elements,
    to_double_array,
    to_float_array,
    to_numeric_array,
    to_octave_string,
)
from pyoctave.values.errors import OctaveError
from pyoctave.values.predicates import (
    is_array,
    is_char,
    is_numeric,
    is_numeric_or_logical,
    is_vector,
)
from pyoctave.values.types import NDArray, Value

NAN_FLAGS = ("includenan", "omitnan")


def parse_data_arg(
    function_name: str, x: Value, expected_type: str = "a numeric vector or matrix"
) -> NDArray:
    """Return the numeric or logical `x` as floating point. `expected_type` is for the error."""
    if not is_numeric_or_logical(x):
        raise OctaveError(f"{function_name}: X must be {expected_type}")
    return to_float_array(x)


def parse_binary_option(value: Value | None, default: int, error_message: str) -> int:
    """Return `value`, which must be 0 or 1, or `default` if it is absent or empty."""
    if not is_given(value):
        return default
    if (
        not is_array(value)
        or count_elements(value) != 1
        or to_numeric_array(value).item() not in (0, 1)
    ):
        raise OctaveError(error_message)
    return int(to_numeric_array(value).item().real)


def split_flags(
    function_name: str, args: Sequence[Value], positional_count: int, allowed_flags: Collection[str]
) -> tuple[list[Value | None], list[str]]:
    """Return `positional_count` arguments, padded with None, and the lowercase flags after them."""
    values: list[Value | None] = [arg for arg in args if not is_char(arg)]
    flags = [to_octave_string(arg).lower() for arg in args[len(values) :] if is_char(arg)]
    is_complete = (
        len(values) + len(flags) == len(args) <= positional_count + 2
        and len(flags) <= 4 - positional_count
    )
    if (
        len(values) > positional_count
        or not is_complete
        or any(flag not in allowed_flags for flag in flags)
    ):
        raise make_usage_error(function_name)
    return values + [None] * (positional_count - len(values)), flags


def should_omit_nan(flags: Sequence[str], default: bool = False) -> bool:
    """Return True if the last NaN flag in `flags` is "omitnan", or `default` if there is none."""
    return next((flag == "omitnan" for flag in reversed(flags) if flag in NAN_FLAGS), default)


def parse_single_axis_arg(
    function_name: str,
    data: NDArray,
    dim: Value | None,
    allow_trailing: bool = True,
    skip_empty: bool = False,
) -> tuple[NDArray, int]:
    """Return `data`, extended to have the axis that the scalar `dim` selects, and that axis.

    `allow_trailing` accepts a `dim` above `data.ndim`. With `skip_empty`, the default axis is the
    first of length 2 or more, rather than the first whose length is not 1.
    """
    if dim is None:
        sizes = [size or 1 for size in data.shape] if skip_empty else data.shape
        return data, parse_axis_arg(None, tuple(sizes), function_name)
    number = (
        to_double_array(dim).item().real if is_numeric(dim) and count_elements(dim) == 1 else 0.0
    )
    if number < 1 or not number.is_integer() or (number > data.ndim and not allow_trailing):
        raise OctaveError(f"{function_name}: DIM must be an integer and a valid dimension")
    axis = min(int(number) - 1, data.ndim)
    return ensure_axis(data, axis), axis


def merge_sample_axes(
    function_name: str,
    data: NDArray,
    dim: Value | None,
    is_all: bool = False,
    dim_forms: str = "scalar or vector",
    vector_label: str = "VECDIM",
) -> tuple[NDArray, int]:
    """Return `data` with the dimensions in the vector `dim` merged into one axis, and that axis.

    `is_all` merges every dimension. `dim_forms` and `vector_label` appear in the error messages.
    """
    if dim is None:
        if is_all or data.shape == (0, 0):
            return data.reshape((data.size, 1), order="F"), 0
        return data, parse_axis_arg(None, data.shape, function_name)
    is_valid = is_numeric(dim) and is_vector(to_numeric_array(dim))
    dims = to_double_array(dim).real.ravel().tolist() if is_valid else []
    if not dims or any(number < 1 or not number.is_integer() for number in dims):
        raise OctaveError(f"{function_name}: DIM must be a positive integer {dim_forms}")
    if len(set(dims)) < len(dims):
        raise OctaveError(
            f"{function_name}: {vector_label} must contain non-repeating positive integers"
        )
    axes = sorted(int(number) - 1 for number in dims if number <= data.ndim) or [data.ndim]
    first_axis = axes[0]
    if len(axes) == 1:
        return ensure_axis(data, first_axis), first_axis
    shape = [1 if axis in axes else size for axis, size in enumerate(data.shape)]
    shape[first_axis] = prod(data.shape[axis] for axis in axes)
    adjacent = np.moveaxis(data, axes, range(first_axis, first_axis + len(axes)))
    return adjacent.reshape(shape, order="F"), first_axis


def resize_axis(data: NDArray, axis: int, size: int = 1) -> tuple[int, ...]:
    """Return the shape of `data` with the length of `axis` replaced by `size`."""
    return (*data.shape[:axis], size, *data.shape[axis + 1 :])


def reshape_along_axis(vector: NDArray, axis: int, ndim: int) -> NDArray:
    """Return `vector` with `ndim` dimensions and its elements along `axis`, for broadcasting."""
    return vector.reshape([vector.size if index == axis else 1 for index in range(ndim)])


def square_magnitudes(data: NDArray) -> NDArray:
    """Return `abs(data) ** 2` without the rounding error of a square root."""
    return data.real * data.real + data.imag * data.imag if data.dtype.kind == "c" else data * data
