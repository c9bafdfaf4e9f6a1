"""Variance and the higher moments."""

lazy import numpy as np

from pyoctave.runtime.arguments import is_given
from pyoctave.runtime.builtin import builtin, make_usage_error
from pyoctave.values.conversion import (
    FLOAT_CLASSES,
    count_elements,
    get_class_name,
    to_double_array,
    to_float_array,
    to_octave_string,
)
from pyoctave.values.errors import OctaveError
from pyoctave.values.predicates import is_array, is_char, is_numeric, is_vector
from pyoctave.values.types import BuiltinResult, NDArray, Value
from pyoctave_stdlib.arrays.reductions import sum_along
from pyoctave_stdlib.statistics.means import center_samples, compute_mean
from pyoctave_stdlib.statistics.samples import (
    NAN_FLAGS,
    merge_sample_axes,
    parse_binary_option,
    parse_data_arg,
    parse_single_axis_arg,
    reshape_along_axis,
    should_omit_nan,
    split_flags,
    square_magnitudes,
)


def compute_variance(data: NDArray, axis: int, biased: int = 0, omit_nan: bool = False) -> NDArray:
    """Return the variances along `axis`, divided by n if `biased` is 1 and otherwise by n - 1."""
    squares = square_magnitudes(data - compute_mean(data, axis, omit_nan))
    if not omit_nan:
        count = data.shape[axis]
        return sum_along(squares, axis) / (count - 1 + biased if count > 1 else count)
    is_valid = data == data
    counts = is_valid.sum(axis, keepdims=True).astype(squares.dtype)
    correction = (counts > 1) * (not biased)
    total = sum_along(np.where(is_valid, squares, 0), axis)
    return total / (counts - correction)


def compute_standard_deviation(
    data: NDArray, axis: int, biased: int = 0, omit_nan: bool = False
) -> NDArray:
    return np.sqrt(compute_variance(data, axis, biased, omit_nan))


def _compute_weighted_variance(
    data: NDArray, weights: NDArray, axis: int, omit_nan: bool
) -> tuple[NDArray, NDArray]:
    weights = np.broadcast_to(weights.astype(data.real.dtype), data.shape)
    if omit_nan:
        is_valid = (data == data) & (weights == weights)
        data, weights = np.where(is_valid, data, 0), np.where(is_valid, weights, 0)
    total = sum_along(weights, axis)
    mean = sum_along(weights * data, axis) / total
    return sum_along(weights * square_magnitudes(data - mean), axis) / total, mean


def _compute_variance_and_mean(
    name: str, x: Value, args: tuple[Value, ...]
) -> tuple[NDArray, NDArray]:
    (w, dim), flags = split_flags(name, args, 2, ("all", *NAN_FLAGS))
    if get_class_name(x) not in FLOAT_CLASSES:
        raise OctaveError("var: X must be a floating point numeric vector or matrix")
    is_all, omit_nan, original = "all" in flags, should_omit_nan(flags), to_float_array(x)
    if is_all and dim is not None:
        raise OctaveError("var: 'all' flag cannot be used with DIM or VECDIM options")
    if original.size == 0 and dim is None:
        is_all = original.ndim == 2
    data, axis = merge_sample_axes("var", original, dim, is_all)
    biased = 0
    if is_given(w):
        if not is_array(w):
            raise make_usage_error(name)
        if (to_double_array(w).real < 0).any():
            raise OctaveError("var: weights must not contain any negative values")
        weights = to_double_array(w).real
        if weights.size > 1:
            is_scalar_dim = dim is not None and count_elements(dim) == 1
            if weights.shape == original.shape and not (is_vector(weights) and is_scalar_dim):
                weights = merge_sample_axes("var", weights, dim, is_all)[0]
            elif not is_vector(weights) or (dim is not None and count_elements(dim) > 1):
                raise OctaveError("var: weight matrix or array does not match X in size")
            elif axis >= original.ndim:
                weights = np.ones(1)
            elif weights.size != data.shape[axis]:
                raise OctaveError("var: weight vector length does not match operating dimension")
            else:
                weights = reshape_along_axis(weights, axis, data.ndim)
            return _compute_weighted_variance(data, weights, axis, omit_nan)
        if original.size != 1:
            biased = parse_binary_option(w, 0, "var: normalization scalar must be either 0 or 1")
    return compute_variance(data, axis, biased, omit_nan), compute_mean(data, axis, omit_nan)


@builtin
def var(x: Value, *args: Value) -> BuiltinResult:
    """[v, m] = var (x), var (x, w), var (x, w, dim), var (x, w, "all"), var (..., "omitnan")

    The variance and the mean. W is 0 to divide by n - 1, 1 to divide by n, or holds weights.

    Example: var ([1 2 6])
    """
    return _compute_variance_and_mean("var", x, args)


@builtin
def std(x: Value, *args: Value) -> BuiltinResult:
    """[s, m] = std (x), std (x, w), std (x, w, dim), std (x, w, "all"), std (..., "omitnan")

    The standard deviation and the mean. The options are those of `var`.

    Example: std ([1 2 6])
    """
    variance, mean = _compute_variance_and_mean("std", x, args)
    return np.sqrt(variance), mean


@builtin
def moment(
    x: Value, p: Value, first: Value | None = None, second: Value | None = None
) -> BuiltinResult:
    """m = moment (x, p), moment (x, p, type), moment (x, p, type, dim)

    The central moment of order P. With "a" in TYPE it is the absolute moment.

    Example: moment ([1 2 6], 3)
    """
    expected_type = "a non-empty numeric matrix or vector"
    data = parse_data_arg("moment", x if count_elements(x) else "", expected_type)
    if not is_numeric(p) or count_elements(p) != 1:
        raise OctaveError("moment: P must be a numeric scalar")
    moment_type, dim = (first, second) if is_char(first) else (second, first)
    if moment_type is not None and not is_char(moment_type):
        raise OctaveError("moment: TYPE must be a string")
    data, axis = parse_single_axis_arg("moment", data, dim)
    offsets = center_samples(data, axis)
    if moment_type is not None and "a" in to_octave_string(moment_type):
        offsets = abs(offsets)
    return compute_mean(offsets ** to_double_array(p).item(), axis)


def _compute_standardized_moment(
    name: str, order: int, x: Value, flag: Value | None, dim: Value | None
) -> tuple[NDArray, int]:
    """Return the moment of `order`, and the sample size for bias correction, or 0 for none."""
    data = parse_data_arg(name, x)
    biased = parse_binary_option(flag, 1, f"{name}: FLAG must be 0 or 1")
    if data.shape == (0, 0) and dim is None:
        return np.zeros((1, 1), data.dtype), 0
    data, axis = parse_single_axis_arg(name, data, dim, skip_empty=True)
    offsets, count = center_samples(data, axis), data.shape[axis]
    deviation = compute_standard_deviation(data, axis, 1)
    result = sum_along(offsets**order, axis) / (count * deviation**order)
    if not biased and count < order:
        return result * np.nan, 0
    return result, 0 if biased else count


@builtin
def skewness(x: Value, flag: Value | None = None, dim: Value | None = None) -> NDArray:
    """s = skewness (x), skewness (x, flag), skewness (x, flag, dim)

    How lopsided the data is. A FLAG of 0 corrects for the bias of a small sample.

    Example: skewness ([1 2 6])
    """
    result, n = _compute_standardized_moment("skewness", 3, x, flag, dim)
    return result * ((n * (n - 1)) ** 0.5 / (n - 2)) if n else result


@builtin
def kurtosis(x: Value, flag: Value | None = None, dim: Value | None = None) -> NDArray:
    """k = kurtosis (x), kurtosis (x, flag), kurtosis (x, flag, dim)

    How heavy the tails are: 3 for normal data. A FLAG of 0 corrects for a small sample's bias.

    Example: kurtosis ([1 2 6 7])
    """
    result, n = _compute_standardized_moment("kurtosis", 4, x, flag, dim)
    return 3 + (n - 1) / ((n - 2) * (n - 3)) * ((n + 1) * result - 3 * (n - 1)) if n else result
