"""Statistics over a window that slides along the data."""

from collections.abc import Callable, Sequence
from typing import Literal

lazy import numpy as np

from pyoctave.runtime.arguments import (
    is_given,
    parse_integer_arg,
    parse_keyword_arg,
    parse_numeric_array_arg,
)
from pyoctave.runtime.builtin import builtin, declare
from pyoctave.runtime.interpreter import Interpreter
from pyoctave.values.conversion import (
    count_elements,
    from_ndarray,
    to_double_array,
    to_float_array,
    to_ndarray,
    to_octave_string,
)
from pyoctave.values.errors import OctaveError
from pyoctave.values.predicates import is_array, is_char, is_numeric_or_logical
from pyoctave.values.types import BuiltinResult, NDArray, Value, check_element_count
from pyoctave_stdlib.arrays.reductions import sum_along
from pyoctave_stdlib.statistics.means import compute_mean
from pyoctave_stdlib.statistics.moments import compute_standard_deviation, compute_variance
from pyoctave_stdlib.statistics.order_statistics import compute_absolute_deviation, compute_median
from pyoctave_stdlib.statistics.samples import NAN_FLAGS, parse_binary_option, parse_single_axis_arg

# Takes a matrix with one window in each column and `omit_nan`. Returns the results by column.
Reducer = Callable[[NDArray, bool], NDArray]

_INVALID_INPUT_ID = "Octave:invalid-input-arg"
_BATCH_SIZE = 2**20  # elements gathered at a time, so that wide windows need little memory
_PADDINGS = {"same": "edge", "periodic": "wrap"}


def _parse_options(args: Sequence[Value], *extra: str) -> dict[str, Value]:
    rest, options = list(args), {}
    while rest:
        if not is_char(rest[0]) and "dim" not in options:
            options["dim"] = rest.pop(0)
            continue
        if not is_char(rest[0]):
            raise OctaveError("movfun: PROPERTY must be a string", _INVALID_INPUT_ID)
        name = to_octave_string(rest.pop(0))
        if name.lower() in NAN_FLAGS:
            options["nancond"] = name
        elif name.lower() not in ("dim", "endpoints", "nancond", "outdim", "samplepoints", *extra):
            raise OctaveError(f"movfun: unknown PROPERTY '{name}'")
        elif not rest:
            raise OctaveError(f"movfun: no value for PROPERTY '{name}'", _INVALID_INPUT_ID)
        else:
            options[name.lower()] = rest.pop(0)
    return {name: value for name, value in options.items() if is_given(value)}


def _parse_window_extent(wlen: Value) -> tuple[float, float, Literal["left", "right"]]:
    """Return the backward and forward extent of `wlen`, and the `searchsorted` side for its end."""
    sizes = to_double_array(wlen).real.ravel().tolist() if is_array(wlen) else []
    if len(sizes) == 1 and sizes[0] > 0:
        return sizes[0] / 2, sizes[0] / 2, "left"
    if len(sizes) == 2 and sizes[0] >= 0 and sizes[1] >= 0:
        return sizes[0], sizes[1], "right"
    raise OctaveError(
        "movslice: WLEN must be a positive scalar or 2-element array", _INVALID_INPUT_ID
    )


def _parse_window_margins(wlen: Value) -> tuple[int, int]:
    """Return the number of elements before and after the center of the window `wlen`."""
    back, ahead, side = _parse_window_extent(wlen)
    if back + ahead >= 2**31:
        raise MemoryError
    return int(back), int(ahead) - (side == "left" and ahead.is_integer())


def _compute_window_bounds(
    table: NDArray, wlen: Value, options: dict[str, Value]
) -> tuple[NDArray, NDArray, NDArray]:
    """Return `table` with its padding, and the start and stop row of each window."""
    count, ends = len(table), options.get("endpoints", "shrink")
    rule = to_octave_string(ends).lower() if is_char(ends) else "constant"
    points = np.arange(float(count))
    if "samplepoints" in options:
        points = (
            parse_numeric_array_arg(options["samplepoints"], "movfun").real.ravel().astype(float)
        )
        if points.size != count or not (np.diff(points) > 0).all():
            raise OctaveError("movfun: SamplePoints must increase, with one for each element")
    back, ahead, side = _parse_window_extent(wlen)
    if rule == "shrink":
        stops = points.searchsorted(points + ahead, side)
        return table, points.searchsorted(points - back), stops
    steps = np.diff(points)
    if steps.size and not np.allclose(steps, steps[0]):
        raise OctaveError('movfun: unevenly spaced SamplePoints need "Endpoints" to be "shrink"')
    before, after = _parse_window_margins(
        from_ndarray(to_double_array(wlen) / steps[0]) if steps.size else wlen
    )
    check_element_count((count + before + after, table.shape[1]))
    widths = (before, after), (0, 0)
    if rule in _PADDINGS:
        table = np.pad(table, widths, _PADDINGS[rule])  # type: ignore[call-overload]
    elif rule == "fill" or (is_numeric_or_logical(ends) and count_elements(ends) == 1):
        fill_value = np.nan if rule == "fill" else to_double_array(ends).item()
        table = np.pad(
            table.astype(np.result_type(table, fill_value)), widths, constant_values=fill_value
        )
    elif rule != "discard":
        raise OctaveError("movfun: Endpoints must be a scalar or a known method", _INVALID_INPUT_ID)
    starts = np.arange(len(table) - before - after)
    return table, starts, starts + before + after + 1


def _reduce_windows(
    reducer: Reducer, data: NDArray, wlen: Value, options: dict[str, Value]
) -> NDArray:
    data, axis = parse_single_axis_arg("movfun", data, options.get("dim"), skip_empty=True)
    condition = options.get("nancond", "includenan")
    if not is_char(condition) or to_octave_string(condition).lower() not in NAN_FLAGS:
        raise OctaveError('movfun: nancond must be "includenan" or "omitnan"', _INVALID_INPUT_ID)
    if data.size == 0:
        return data
    samples = np.moveaxis(data, axis, 0)
    table, starts, stops = _compute_window_bounds(samples.reshape(len(samples), -1), wlen, options)
    order = np.argsort(lengths := stops - starts, kind="stable")
    pieces = []
    # Windows of one length make one matrix, and so one call.
    sorted_lengths = lengths[order]
    boundaries = np.flatnonzero(np.diff(sorted_lengths)) + 1
    groups = np.split(order, boundaries) if order.size else []
    for group in groups:
        first = group[0]
        length = lengths[first]
        offsets = np.arange(length).reshape(-1, 1)
        for batch in np.array_split(
            group, min(group.size, 1 + group.size * offsets.size * table.shape[1] // _BATCH_SIZE)
        ):
            rows = starts[batch] + offsets
            windows = table[rows].reshape(offsets.size, -1)
            results = reducer(windows, to_octave_string(condition).lower() == "omitnan")
            if results.size % windows.shape[1]:
                raise OctaveError("movfun: FCN must give results for each column of its argument")
            pieces.append(results.reshape((windows.shape[1], -1), order="F"))
    if len({piece.shape[1] for piece in pieces}) > 1:
        raise OctaveError("movfun: FCN must give as many results for each window")
    joined = np.concatenate(pieces) if pieces else np.empty((0, 1), data.dtype)
    result = np.empty((order.size, *samples.shape[1:], joined.shape[1]), joined.dtype)
    result[order] = joined.reshape(result.shape)
    if "outdim" in options:
        requested = parse_numeric_array_arg(options["outdim"], "movfun").ravel() - 1
        if not np.isin(requested, range(joined.shape[1])).all():
            raise OctaveError("movfun: output dimension OUTDIM is not available", _INVALID_INPUT_ID)
        output_indices = requested.astype(int)
        result = result[..., output_indices]
    result = np.moveaxis(result, 0, axis)
    return result[..., 0] if result.shape[-1] == 1 else result.squeeze()


@builtin
def movfun(fcn: Value, x: Value, wlen: Value, *args: Value, interp: Interpreter) -> BuiltinResult:
    """y = movfun (fcn, x, wlen), movfun (fcn, x, [before, after]), movfun (..., name, value)

    FCN of the window around each element; it gets one window in each column. The options are
    "dim", "nancond", "outdim", "SamplePoints" and "Endpoints", which is "shrink", "discard",
    "fill", "same", "periodic" or a number.

    Example: movfun (@mean, [1 2 6 7], 3)
    """
    function = interp.resolve_function(fcn, "movfun: FCN")

    def reducer(windows: NDArray, omit_nan: bool) -> NDArray:
        if len(windows) > 1 and not (omit_nan and np.isnan(windows).any()):
            return to_ndarray(function.call(1, from_ndarray(windows)))
        columns = (column[column == column] if omit_nan else column.copy() for column in windows.T)
        return np.vstack(
            [
                to_ndarray(function.call(1, from_ndarray(column[:, None]))).ravel()
                for column in columns
            ]
        )

    return _reduce_windows(
        reducer, parse_numeric_array_arg(x, "movfun"), wlen, _parse_options(args)
    )


@builtin
def movslice(n: Value, wlen: Value) -> BuiltinResult:
    """[slices, middle, first, last, window] = movslice (n, wlen)

    The indices of each whole window over N elements, the elements that have a whole window, those
    at either end that do not, and the offsets within a window.

    Example: movslice (6, 3)
    """
    count, (before, after) = parse_integer_arg(n, "movslice: N", 1), _parse_window_margins(wlen)
    check_element_count((count, before + after + 1))
    indices, offsets = np.arange(1.0, count + 1), np.arange(-before, after + 1.0).reshape(-1, 1)
    stop, kind = max(count - after, 0), np.min_scalar_type(count)
    middle = indices[before:stop]
    ends = indices[:before].copy(), indices[stop:].copy()
    return (middle + offsets).astype(kind), middle.astype(kind), *ends, offsets


def _replace_nan(windows: NDArray, omit_nan: bool, neutral: int) -> NDArray:
    return np.where(windows == windows, windows, neutral) if omit_nan else windows


_STATISTICS: dict[str, tuple[str, Callable[..., NDArray]]] = {
    "movmean": ("mean", lambda data, omit: compute_mean(data, 0, omit)),
    "movmedian": ("median", lambda data, omit: compute_median(data, 0, omit)),
    "movmad": (
        "median absolute deviation",
        lambda data, omit, by_median: compute_absolute_deviation(data, 0, by_median, omit),
    ),
    "movsum": ("sum", lambda data, omit: sum_along(_replace_nan(data, omit, 0), 0)),
    "movprod": ("product", lambda data, omit: _replace_nan(data, omit, 1).prod(0)),
    "movmax": ("maximum", lambda data, omit: (np.fmax if omit else np.maximum).reduce(data)),
    "movmin": ("minimum", lambda data, omit: (np.fmin if omit else np.minimum).reduce(data)),
    "movvar": ("variance", lambda data, omit, biased: compute_variance(data, 0, biased, omit)),
    "movstd": (
        "standard deviation",
        lambda data, omit, biased: compute_standard_deviation(data, 0, biased, omit),
    ),
}


def _declare_statistic(name: str, title: str, statistic: Callable[..., NDArray]) -> None:
    is_extremum, is_dispersion = name in ("movmax", "movmin"), name in ("movvar", "movstd")

    def compute_moving_statistic(x: Value, wlen: Value, *args: Value) -> NDArray:
        data, extra = parse_numeric_array_arg(x, name), []
        if is_dispersion:
            has_opt = bool(args) and not is_char(args[0])
            extra = [
                parse_binary_option(args[0] if has_opt else None, 0, f"{name}: OPT must be 0 or 1")
            ]
            args = args[has_opt:]
        options = ({"nancond": "omitnan"} if is_extremum else {}) | _parse_options(
            args, *["method"] * (name == "movmad")
        )
        if name == "movmad":
            method = options.get("method", "median")
            if not is_char(method) or to_octave_string(method).lower() not in ("mean", "median"):
                raise OctaveError("movmad: METHOD must be either MEAN or MEDIAN")
            extra = [to_octave_string(method).lower() == "median"]
            if parse_keyword_arg(options.get("endpoints", "")) == "fill":
                del options["endpoints"]  # `mad` skips NaN, so the padding has no effect
        if is_extremum and not is_char(x):
            data = to_ndarray(x)
        elif name != "movmedian":
            data = to_float_array(x)
        return _reduce_windows(
            lambda windows, omit: statistic(windows, omit, *extra), data, wlen, options
        )

    trailing = "opt, dim" if is_dispersion else "dim"
    forms = f"y = {name} (x, wlen), {name} (x, wlen, {trailing}), {name} (..., name, value)"
    summary = f"The {title} of the window around each element. See `movfun` for the options."
    declare(
        name, compute_moving_statistic, f"{forms}\n\n{summary}\n\nExample: {name} ([1 2 6 7], 3)"
    )


for _name, (_title, _statistic) in _STATISTICS.items():
    _declare_statistic(_name, _title, _statistic)
