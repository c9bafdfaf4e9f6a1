"""Statistics of sorted data: median, mode, quantiles and ranks."""

lazy import numpy as np

from pyoctave.runtime.arguments import is_given
from pyoctave.runtime.builtin import builtin
from pyoctave.runtime.interpreter import Interpreter
from pyoctave.values import operators
from pyoctave.values.conversion import (
    cast,
    count_elements,
    from_ndarray,
    get_class_name,
    to_double_array,
    to_ndarray,
    to_numeric_array,
    to_octave_string,
)
from pyoctave.values.errors import OctaveError
from pyoctave.values.predicates import is_array, is_char, is_numeric, is_vector
from pyoctave.values.types import BuiltinResult, Cell, NDArray, Value
from pyoctave_stdlib.statistics.means import AVERAGE_FLAGS, compute_mean, parse_output_class
from pyoctave_stdlib.statistics.samples import (
    merge_sample_axes,
    parse_binary_option,
    parse_data_arg,
    parse_single_axis_arg,
    reshape_along_axis,
    resize_axis,
    should_omit_nan,
    split_flags,
)

# The sample position of probability p is (n + 1 - a - b) * p + a, after Hyndman and Fan.
_PLOTTING_POSITIONS = {4: (0, 1), 5: (0.5, 0.5), 6: (0, 0), 7: (1, 1), 8: (1 / 3, 1 / 3)}
_PLOTTING_POSITIONS[9] = (3 / 8, 3 / 8)
_TIE_RULES = ("fractional", "competition", "modified", "ordinal", "dense")


def _sort_samples(data: NDArray, axis: int) -> NDArray:
    if data.dtype.kind != "c":
        return np.sort(data, axis)
    return np.take_along_axis(data, np.lexsort((np.angle(data), abs(data)), axis), axis)


def _compute_midpoint(low: NDArray, high: NDArray) -> NDArray:
    if low.dtype.kind in "iu":
        total = low.astype(object) + high.astype(object)
        return ((total + ((total > 0) | (high < 0))) // 2).astype(low.dtype)
    midpoint = (low + high) / 2
    sum_of_halves = low / 2 + high / 2
    return np.where(np.isinf(midpoint), sum_of_halves, midpoint)


def compute_median(data: NDArray, axis: int, omit_nan: bool = False) -> NDArray:
    """Return the medians of `data` along `axis`, which is kept with length 1."""
    size = data.shape[axis]
    if size == 0:
        return cast(np.full(resize_axis(data, axis), np.nan), get_class_name(from_ndarray(data)))
    ordered = _sort_samples(data, axis)
    counts = (data == data).sum(axis, keepdims=True)
    if not omit_nan and data.dtype.kind in "fc":
        counts[counts < size] = 0  # which picks the last element, a NaN
    low = np.take_along_axis(ordered, (counts - 1) // 2, axis)
    return _compute_midpoint(low, np.take_along_axis(ordered, counts // 2, axis))


@builtin
def median(x: Value, *args: Value) -> BuiltinResult:
    """m = median (x), median (x, dim), median (x, vecdim), median (x, "all"), median (..., flag)

    The middle value of a vector, or of each column. The flags are those of `mean`.

    Example: median ([1 2 6])
    """
    (dim,), flags = split_flags("median", args, 1, AVERAGE_FLAGS)
    data = parse_data_arg("median", x, "either numeric or logical")
    if "all" in flags and dim is not None:
        raise OctaveError("median: 'all' cannot be used with DIM or VECDIM options")
    output_class = (
        "double" if parse_output_class("median", flags) == "double" else get_class_name(x)
    )
    if to_ndarray(x).dtype.kind in "iu":
        data = to_ndarray(x)
    result = compute_median(
        *merge_sample_axes("median", data, dim, "all" in flags), should_omit_nan(flags)
    )
    return result > 0 if output_class == "logical" else cast(result, output_class)


def compute_absolute_deviation(
    data: NDArray, axis: int, by_median: bool, omit_nan: bool
) -> NDArray:
    """Return the mean absolute deviations along `axis`, or the median ones if `by_median`."""
    center = compute_median if by_median else compute_mean
    return center(abs(data - center(data, axis, omit_nan)), axis, omit_nan)


@builtin
def mad(
    x: Value, opt: Value | None = None, dim: Value | None = None, *, interp: Interpreter
) -> BuiltinResult:
    """m = mad (x), mad (x, opt), mad (x, opt, dim), mad (x, opt, "all")

    The mean absolute deviation, or with OPT 1 the median absolute deviation. NaN is skipped.

    Example: mad ([1 2 6])
    """
    data = parse_data_arg("mad", x)
    name = "median" if parse_binary_option(opt, 0, "mad: OPT must be 0 or 1") else "mean"
    options = ["omitnan"] if dim is None else [dim, "omitnan"]
    x = from_ndarray(data) if get_class_name(x) == "logical" else x
    offsets = operators.minus(x, interp.call(name, x, *options)) if data.size else x
    return interp.call(name, from_ndarray(abs(to_ndarray(offsets))), *options)


def _find_run_bounds(ordered: NDArray, axis: int, ties: NDArray) -> tuple[NDArray, NDArray]:
    """Return for each element of `ordered` the first and last index of its run of ties."""
    size = ordered.shape[axis]
    indices = reshape_along_axis(np.arange(size), axis, ordered.ndim)
    first = np.maximum.accumulate(np.where(ties, 0, indices), axis)
    ends = np.where(np.roll(ties, -1, axis), size, indices)
    return first, np.flip(np.minimum.accumulate(np.flip(ends, axis), axis), axis)


def _find_ties(ordered: NDArray, axis: int) -> NDArray:
    """Return a mask of the elements of `ordered` that equal their predecessor along `axis`."""
    ties = ordered == np.roll(ordered, 1, axis)
    np.moveaxis(ties, axis, 0)[:1] = False
    return ties


@builtin
def mode(x: Value, dim: Value | None = None, *, nout: int) -> BuiltinResult:
    """[m, f, c] = mode (x), mode (x, dim)

    The commonest value (the smallest, if several tie), how often it occurs, and all that tie.

    Example: mode ([1 2 2 6])
    """
    parse_data_arg("mode", x)
    data = to_ndarray(x)
    is_empty_matrix = data.shape == (0, 0) and dim is None
    data, axis = parse_single_axis_arg("mode", data.reshape(0, 1) if is_empty_matrix else data, dim)
    shape = resize_axis(data, axis)
    if data.size == 0:
        class_name = "single" if get_class_name(x) == "single" else "double"
        empty = from_ndarray(cast(np.empty((0, 1) if is_empty_matrix else (1, 0)), class_name))
        counts = np.zeros(shape)
        return cast(counts + np.nan, class_name), counts, Cell.of([empty] * counts.size, shape)
    ordered = _sort_samples(data, axis)
    first, last = _find_run_bounds(ordered, axis, ties := _find_ties(ordered, axis))
    run_lengths = last - first + 1
    lengths = np.where(ties, 0, run_lengths)
    max_lengths = lengths.max(axis, keepdims=True)
    modes = np.take_along_axis(ordered, lengths.argmax(axis, keepdims=True), axis)
    if nout < 3:
        return modes, max_lengths.astype(float)
    samples, is_mode = (
        np.moveaxis(array, axis, -1).reshape((max_lengths.size, -1), order="F")
        for array in (ordered, lengths == max_lengths)
    )
    lists = [from_ndarray(sample[mask].reshape(-1, 1)) for sample, mask in zip(samples, is_mode)]
    return modes, max_lengths.astype(float), Cell.of(lists, shape)


def compute_ranks(data: NDArray, axis: int, rule: str = "fractional") -> NDArray:
    """Return the one-based ranks along `axis`. `rule` is one of `_TIE_RULES`."""
    order = np.argsort(abs(data) if data.dtype.kind == "c" else data, axis, kind="stable")
    ordered = np.take_along_axis(data, order, axis)
    ties = _find_ties(ordered, axis) & np.isfinite(ordered) & (rule != "ordinal")
    if rule == "dense":
        indices = np.cumsum(~ties, axis) - 1
    else:
        first, last = _find_run_bounds(ordered, axis, ties)
        indices = {"competition": first, "modified": last}.get(rule, (first + last) / 2)
    result = np.empty(data.shape)
    np.put_along_axis(result, order, indices + 1, axis)
    return result


@builtin
def ranks(x: Value, dim: Value | None = None, rtype: Value = 0.0) -> BuiltinResult:
    """r = ranks (x), ranks (x, dim), ranks (x, dim, rtype)

    The rank of each value in sorted order. RTYPE resolves ties: 0 or "fractional", 1 or
    "competition", 2 or "modified", 3 or "ordinal", 4 or "dense".

    Example: ranks ([30 10 10 20])
    """
    parse_data_arg("ranks", x)
    data, axis = parse_single_axis_arg(
        "ranks", to_numeric_array(x), dim if is_given(dim) else None, allow_trailing=False
    )
    if not is_array(rtype) or not (is_char(rtype) or count_elements(rtype) == 1):
        raise OctaveError("ranks: unknown RTYPE")
    word = to_octave_string(rtype) if is_char(rtype) else f"{to_double_array(rtype).item():g}"
    rule = dict(zip("01234", _TIE_RULES)).get(word, word)
    if rule not in _TIE_RULES:
        raise OctaveError(f"ranks: unknown RTYPE '{word}'")
    return compute_ranks(data, axis, rule)


def compute_quantiles(data: NDArray, axis: int, probabilities: NDArray, method: int = 5) -> NDArray:
    """Return the quantiles of each sample at `probabilities`, along `axis`, ignoring NaN."""
    if data.shape[axis] == 0:
        return np.full(resize_axis(data, axis, probabilities.size), np.nan, data.dtype)
    ordered, p = _sort_samples(data, axis), reshape_along_axis(probabilities, axis, data.ndim)
    n = np.maximum((data == data).sum(axis, keepdims=True), 1)

    def take_ranks(position: NDArray) -> NDArray:
        index = np.clip(np.nan_to_num(position), 1, n).astype(int) - 1
        return np.take_along_axis(ordered, index, axis)

    if method == 1:
        result = take_ranks(np.ceil(n * p))
    elif method == 2:
        result = (take_ranks(np.ceil(n * p)) + take_ranks(np.floor(n * p + 1))) / 2
    elif method == 3:
        result = take_ranks(np.rint(n * p))
    else:
        a, b = _PLOTTING_POSITIONS[method]
        position = (n + (1 - a - b)) * p + a
        below = np.maximum(np.minimum(np.floor(position), n - 1), 1)
        fraction = np.clip(position - below, 0, 1)
        result = np.where(
            n == 1,
            take_ranks(below),
            (1 - fraction) * take_ranks(below) + fraction * take_ranks(below + 1),
        )
    result = np.select([p < 0, p > 1, p != p], [-np.inf, np.inf, np.nan], result)
    return result.astype(data.dtype)


def _parse_probabilities(name: str, p: Value | None, scale: float) -> NDArray:
    if not is_given(p):
        return np.linspace(0, 1, 5).reshape(1, -1)
    if not is_numeric(p) or not is_vector(to_ndarray(p)):
        raise OctaveError(f"{name}: P must be a numeric vector")
    return to_double_array(p).real / scale


@builtin
def quantile(
    x: Value, p: Value | None = None, dim: Value | None = None, method: Value = 5.0
) -> BuiltinResult:
    """q = quantile (x), quantile (x, p), quantile (x, p, dim), quantile (x, p, dim, method)

    The values below which the fractions P of the data lie. METHOD is 1 to 9, as numbered by
    Hyndman and Fan. NaN is skipped.

    Example: quantile ([1 2 6 7], [0.25 0.75])
    """
    original = parse_data_arg(
        "quantile", x if count_elements(x) else "", "a non-empty numeric vector or matrix"
    )
    probabilities = _parse_probabilities("quantile", p, 1)
    try:
        data, axis = parse_single_axis_arg("quantile", original, dim)
    except OctaveError:
        raise OctaveError("quantile: DIM must be a positive integer") from None
    number = (
        to_double_array(method).item() if is_array(method) and count_elements(method) == 1 else 0
    )
    if number not in range(1, 10):
        raise OctaveError(f"quantile: Unknown METHOD, '{number:g}'")
    result = compute_quantiles(data, axis, probabilities, int(number))
    is_single_sample = is_vector(original) and result.size == probabilities.size
    return result.reshape(probabilities.shape) if is_single_sample else result


@builtin
def prctile(x: Value, p: Value | None = None, dim: Value | None = None) -> BuiltinResult:
    """q = prctile (x), prctile (x, p), prctile (x, p, dim)

    The values below which P percent of the data lie.

    Example: prctile ([1 2 6 7], 90)
    """
    parse_data_arg("prctile", x)
    return quantile(x, from_ndarray(_parse_probabilities("prctile", p, 100)), dim)


def compute_interquartile_range(data: NDArray, axis: int) -> NDArray:
    return np.diff(compute_quantiles(data, axis, np.array([0.25, 0.75])), axis=axis)


@builtin
def iqr(x: Value, dim: Value | None = None) -> BuiltinResult:
    """r = iqr (x), iqr (x, dim), iqr (x, vecdim), iqr (x, "all")

    The distance between the upper and the lower quartile.

    Example: iqr ([1 2 6 7])
    """
    data = parse_data_arg("iqr", x)
    is_all = is_char(dim) and to_octave_string(dim).lower() == "all"
    labels = "scalar, vector, or 'all'", "vector DIM"
    data, axis = merge_sample_axes("iqr", data, None if is_all else dim, is_all, *labels)
    return compute_interquartile_range(data, axis)


@builtin
def bounds(
    x: Value, dim: Value | None = None, flag: Value | None = None, *, interp: Interpreter
) -> BuiltinResult:
    """[low, high] = bounds (x), bounds (x, dim), bounds (..., "includenan")

    The smallest and the largest value. NaN is skipped unless "includenan" is given.

    Example: [low, high] = bounds ([3 1 6])
    """
    data = parse_data_arg("bounds", x)
    if is_char(dim):
        dim, flag = None, dim
    if flag is not None and not is_char(flag):
        raise OctaveError("bounds: NANFLAG must be a string")
    data, axis = parse_single_axis_arg("bounds", data, dim)
    ends = [
        interp.call(name, x, from_ndarray(np.empty((0, 0))), axis + 1.0) for name in ("min", "max")
    ]
    if flag is not None and to_octave_string(flag).lower() == "includenan" and np.isnan(data).any():
        return tuple(
            np.where(np.isnan(data).any(axis, keepdims=True), np.nan, to_ndarray(end))
            for end in ends
        )
    return tuple(ends)


@builtin
def range_(x: Value, dim: Value | None = None, *, interp: Interpreter) -> BuiltinResult:
    """r = range (x), range (x, dim)

    The largest value less the smallest.

    Example: range ([3 1 6])
    """
    rest = () if dim is None else (from_ndarray(np.empty((0, 0))), dim)
    return operators.minus(interp.call("max", x, *rest), interp.call("min", x, *rest))
