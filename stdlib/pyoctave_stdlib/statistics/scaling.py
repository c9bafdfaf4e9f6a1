"""Data shifted and scaled to a standard form, and the nine-number summary."""

from collections.abc import Callable, Sequence

lazy import numpy as np

from pyoctave.runtime.builtin import builtin, make_usage_error
from pyoctave.values.conversion import (
    count_elements,
    get_shape,
    to_float_array,
    to_ndarray,
    to_octave_string,
)
from pyoctave.values.elementwise import align_shapes
from pyoctave.values.errors import OctaveError
from pyoctave.values.predicates import is_char, is_numeric
from pyoctave.values.types import BuiltinResult, NDArray, Value
from pyoctave_stdlib.arrays.reductions import sum_along
from pyoctave_stdlib.statistics.means import compute_mean
from pyoctave_stdlib.statistics.moments import compute_standard_deviation, kurtosis, skewness
from pyoctave_stdlib.statistics.order_statistics import (
    compute_absolute_deviation,
    compute_interquartile_range,
    compute_median,
    compute_quantiles,
)
from pyoctave_stdlib.statistics.samples import (
    merge_sample_axes,
    parse_binary_option,
    parse_data_arg,
    parse_single_axis_arg,
)

Statistic = Callable[[NDArray, int], NDArray]

_CENTERS: dict[str, Statistic] = {
    "mean": lambda data, axis: compute_mean(data, axis, True),
    "median": lambda data, axis: compute_median(data, axis, True),
}
_SCALES: dict[str, Statistic] = {
    "std": lambda data, axis: compute_standard_deviation(data, axis, 0, True),
    "mad": lambda data, axis: compute_absolute_deviation(data, axis, True, True),
    "first": lambda data, axis: data.take([0], axis) if data.size else compute_mean(data, axis),
    "iqr": compute_interquartile_range,
}
# The words that may follow each method; the first is its default.
_METHODS = {
    "zscore": ("std", "robust"),
    "center": tuple(_CENTERS),
    "scale": tuple(_SCALES),
    "norm": (),
    "range": (),
    "medianiqr": (),
}


@builtin
def zscore(
    x: Value, opt: Value | None = None, dim: Value | None = None
) -> tuple[NDArray, NDArray, NDArray]:
    """[z, mu, sigma] = zscore (x), zscore (x, opt), zscore (x, opt, dim)

    How many standard deviations each value lies from the mean. OPT is the W of `std`.

    Example: zscore ([1 2 6])
    """
    data = parse_data_arg("zscore", x)
    biased = parse_binary_option(opt, 0, "zscore: normalization OPT must be empty, 0, or 1")
    data, axis = parse_single_axis_arg("zscore", data, dim, allow_trailing=False)
    mean, deviation = compute_mean(data, axis), compute_standard_deviation(data, axis, biased)
    divisor = np.where(deviation == 0, 1, deviation)
    return (data - mean) / divisor, mean, deviation


@builtin
def studentize(x: Value, dim: Value | None = None) -> BuiltinResult:
    """z = studentize (x), studentize (x, dim)

    The old name for `zscore`.

    Example: studentize ([1 2 6])
    """
    return zscore(x, None, dim)[0]


def _parse_methods(args: Sequence[Value]) -> dict[str, Value | None]:
    """Return the option, or None, of each method that `args` names."""
    methods: dict[str, Value | None] = {}
    rest = list(args)
    while rest:
        if not is_char(rest[0]):
            raise make_usage_error("normalize")
        name = to_octave_string(rest.pop(0)).lower()
        option: Value | None = None
        if name not in _METHODS:
            raise OctaveError(f"normalize: unknown method '{name}'")
        if methods and (len(methods) > 1 or {name, *methods} != {"center", "scale"}):
            both = f"'{next(iter(methods))}' and '{name}'"
            raise OctaveError(f"normalize: methods {both} may not be combined")
        if rest and is_char(rest[0]):
            option = (
                to_octave_string(rest.pop(0)).lower()
                if to_octave_string(rest[0]).lower() in _METHODS[name]
                else None
            )
        elif rest and name not in ("zscore", "medianiqr"):
            option = rest.pop(0)
        methods[name] = option
    return methods or {"zscore": None}


def _compute_statistic(
    table: dict[str, Statistic], option: Value | None, label: str, data: NDArray, axis: int
) -> NDArray:
    if option is None or isinstance(option, str):
        return table[option or next(iter(table))](data, axis)
    if not is_numeric(option) or count_elements(option) != 1:
        raise OctaveError(f"normalize: {label} must be a scalar value")
    return to_float_array(option)


def _compute_norms(data: NDArray, axis: int, option: Value | None) -> NDArray:
    p = 2.0 if option is None else option
    if not is_numeric(p) or count_elements(p) != 1 or not to_ndarray(p).item().real > 0:
        raise OctaveError("normalize: 'norm' option must be a positive scalar or Inf")
    p = to_ndarray(p).item().real
    if p == np.inf:
        return np.fmax.reduce(abs(data), axis, keepdims=True, initial=np.nan)
    return sum_along(abs(data) ** p, axis) ** (1 / p)


def _compute_range_mapping(
    data: NDArray, axis: int, option: Value | None
) -> tuple[NDArray, NDArray]:
    if option is not None and (not is_numeric(option) or get_shape(option) != (1, 2)):
        raise OctaveError("normalize: 'range' must be specified as a 2-element row vector [a, b]")
    a, b = (0, 1) if option is None else to_float_array(option).ravel().tolist()
    low, high = (
        end.reduce(data, axis, keepdims=True, initial=np.nan) for end in (np.fmin, np.fmax)
    )
    scale = np.where(high == low, 1, high - low) / (b - a)
    return low - a * scale, scale


@builtin
def normalize(x: Value, *args: Value) -> BuiltinResult:
    """[z, c, s] = normalize (x), normalize (x, dim), normalize (..., method, option)

    The data as (x - c) ./ s. METHOD is "zscore" (the default), "norm", "range", "medianiqr",
    "center" or "scale"; the last two may be combined. NaN is skipped.

    Example: normalize ([1 2 6], "range")
    """
    if not is_numeric(x):
        raise OctaveError("normalize: X must be a numeric vector, matrix, or array")
    original = to_float_array(x)
    if args and not is_char(args[0]):
        (data, axis), args = parse_single_axis_arg("normalize", original, args[0]), args[1:]
    else:
        data, axis = merge_sample_axes("normalize", original, None)
    methods = _parse_methods(args)
    if "medianiqr" in methods:
        methods = {"center": "median", "scale": "iqr"}
    elif "zscore" in methods:
        is_robust = methods["zscore"] == "robust"
        methods = {
            "center": "median" if is_robust else "mean",
            "scale": "mad" if is_robust else "std",
        }
    shift, scale = np.zeros((1, 1), data.dtype), np.ones((1, 1), data.dtype)
    if "center" in methods:
        shift = _compute_statistic(_CENTERS, methods["center"], "center shift", data, axis)
    if "scale" in methods:
        scale = _compute_statistic(_SCALES, methods["scale"], "scale value", data, axis)
    if "norm" in methods:
        scale = _compute_norms(data, axis, methods["norm"])
    if "range" in methods:
        shift, scale = _compute_range_mapping(data, axis, methods["range"])
    result = np.divide(
        *align_shapes("normalize", np.subtract(*align_shapes("normalize", data, shift)), scale)
    )
    is_single = any(part.dtype.char in "fF" for part in (data, shift, scale))
    dtype = ("F" if result.dtype.kind == "c" else "f") if is_single else result.dtype
    return result.reshape(original.shape).astype(dtype), shift, scale


@builtin
def statistics(x: Value, dim: Value | None = None) -> BuiltinResult:
    """s = statistics (x), statistics (x, dim)

    The minimum, three quartiles, maximum, mean, standard deviation, skewness and kurtosis.

    Example: statistics ([1; 2; 6; 7])
    """
    data, axis = parse_single_axis_arg(
        "statistics", parse_data_arg("statistics", x), dim, allow_trailing=False
    )
    if data.shape[axis] < 2:
        raise OctaveError("statistics: dimension of X is too small (<2)")
    parts = [
        np.fmin.reduce(data, axis, keepdims=True),
        compute_quantiles(data, axis, np.array([0.25, 0.5, 0.75]), 7),
        np.fmax.reduce(data, axis, keepdims=True),
        compute_mean(data, axis),
        compute_standard_deviation(data, axis),
        skewness(x, None, axis + 1.0),
        kurtosis(x, None, axis + 1.0),
    ]
    return np.concatenate(parts, axis)
