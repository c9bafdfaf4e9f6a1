"""Counts of values in bins and of runs."""

lazy import numpy as np

from pyoctave.runtime.arguments import parse_integer_arg, parse_numeric_array_arg
from pyoctave.runtime.builtin import builtin
from pyoctave.values.conversion import to_ndarray
from pyoctave.values.errors import OctaveError, warn
from pyoctave.values.predicates import is_complex, is_vector
from pyoctave.values.types import BuiltinResult, NDArray, Value, check_element_count
from pyoctave_stdlib.statistics.samples import parse_data_arg, parse_single_axis_arg, resize_axis


def _count_bins(bins: NDArray, axis: int, count: int) -> NDArray:
    """Return the frequency of each of 1 to `count` in `bins` along `axis`. Zeros are ignored."""
    samples = np.moveaxis(bins, axis, -1)
    outer = samples.shape[:-1]
    total = check_element_count((*outer, count + 1))
    starts = np.arange(0, total, count + 1).reshape(*outer, 1)
    counts = np.bincount((samples + starts).ravel(), minlength=total).reshape(*outer, count + 1)
    return np.moveaxis(counts[..., 1:], -1, axis).astype(float)


@builtin
def histc(x: Value, edges: Value, dim: Value | None = None) -> BuiltinResult:
    """[n, bin] = histc (x, edges), histc (x, edges, dim)

    How many values lie from each edge up to, but not at, the next; the last count is of the values
    equal to the last edge. BIN is the bin of each value, or 0.

    Example: histc ([1 2 2 6], 0:2:6)
    """
    if is_complex(x):
        raise OctaveError("histc: X argument must be real-valued, not complex")
    if is_complex(edges):
        raise OctaveError("histc: EDGES must be real-valued, not complex")
    limits = parse_numeric_array_arg(edges, "histc").ravel("F")
    if limits.size == 0:
        warn("histc: empty EDGES specified")
        return np.empty((0, 0)), np.empty((0, 0))
    later, earlier = limits[1:], limits[:-1]
    if (later < earlier).any():
        warn("histc: edge values not sorted on input")
        limits = np.sort(limits)
    data, axis = parse_single_axis_arg(
        "histc", parse_numeric_array_arg(x, "histc"), dim, allow_trailing=False, skip_empty=True
    )
    bins = np.where(data <= limits[-1], np.searchsorted(limits, data, "right"), 0)
    return _count_bins(bins, axis, limits.size), bins.astype(float)


@builtin
def run_count(x: Value, n: Value, dim: Value | None = None) -> BuiltinResult:
    """c = run_count (x, n), run_count (x, n, dim)

    How many rising runs have length 1, 2, ..., and N or more.

    Example: run_count ([3 1 4 1 5 9], 3)
    """
    data, axis = parse_single_axis_arg(
        "run_count", parse_data_arg("run_count", x), dim, allow_trailing=False
    )
    max_length = parse_integer_arg(n, "run_count: N", 1)
    if data.size == 0:
        check_element_count(shape := resize_axis(data, axis, max_length))
        return np.zeros(shape)
    samples = np.moveaxis(data, axis, -1)
    ends = np.diff(samples, append=-np.inf) < 0
    ends[..., -1] = True
    lengths = np.zeros(samples.shape, int)
    lengths[ends] = np.minimum(np.diff(np.flatnonzero(ends), prepend=-1), max_length)
    return _count_bins(np.moveaxis(lengths, -1, axis), axis, max_length)


@builtin
def runlength(x: Value) -> BuiltinResult:
    """[count, value] = runlength (x)

    The length and the value of each run of equal elements.

    Example: [count, value] = runlength ([2 2 0 4 4 4])
    """
    if not is_vector(parse_data_arg("runlength", x, "a numeric vector")):
        raise OctaveError("runlength: X must be a numeric vector")
    data = to_ndarray(x).ravel()
    starts = np.flatnonzero(np.append(True, data[1:] != data[:-1])[: data.size])
    return np.diff(starts, append=data.size).astype(float), data[starts]
