"""Bar charts and histograms."""

from collections.abc import Sequence
from math import ceil, floor

lazy import numpy as np

from pyoctave.graphics import geometry, property_validators
from pyoctave.graphics.autoscale import compute_tick_step
from pyoctave.graphics.objects import GraphicsObject
from pyoctave.graphics.property_access import get_public_object
from pyoctave.runtime.arguments import parse_integer_arg
from pyoctave.runtime.builtin import MATLAB_PACKAGE
from pyoctave.values.conversion import from_ndarray
from pyoctave.values.errors import make_unsupported_error
from pyoctave.values.predicates import is_complex, is_numeric_or_logical, is_vector
from pyoctave.values.types import Cell, NDArray, Value, check_element_count
from pyoctave_stdlib.plotting.command_context import (
    CommandContext,
    declare_command,
    plot_command,
    pop_option,
)
from pyoctave_stdlib.plotting.curves import polar
from pyoctave_stdlib.plotting.formats import parse_line_format

_MAX_LABELLED_BAR_COUNT = 20


def _get_positions_and_heights(
    call: CommandContext, data: Sequence[NDArray]
) -> tuple[NDArray, NDArray]:
    """A column of positions, and a column of heights for each series."""
    y = data[-1].reshape(-1, 1) if is_vector(data[-1]) and data[0].size > 1 else data[-1]
    x = data[0].reshape(-1, 1) if len(data) == 2 else np.arange(1.0, len(y) + 1)[:, None]
    y = y.T if len(y) != len(x) else y
    if len(y) != len(x):
        raise call.make_error("length of X and Y must be equal")
    if len(np.unique(x)) != len(x):
        raise call.make_error("X vector values must be unique")
    return x, y


def _bars(
    call: CommandContext, args: Sequence[Value], horizontal: bool
) -> list[GraphicsObject] | tuple:
    names = None
    if args and isinstance(args[0], Cell):
        names, args = property_validators.parse_label_lines(args[0], "xticklabel"), args[1:]
    data, rest = call.split_numeric_args(args, 1, 2, 3)
    has_width = len(data) == 3 or (len(data) == 2 and data[1].size == 1 and data[0].size > 1)
    layouts = ("grouped", "stacked", "hist", "histc")
    options = call.parse_options(rest, layouts, parse_line_format, max_data_count=1)
    is_stacked, is_patch = "stacked" in options.flags, bool({"hist", "histc"} & {*options.flags})
    widths = [*([data.pop()] if has_width else []), *map(call.parse_real_array, options.data)]
    width = call.parse_finite_scalar(widths[-1], "WIDTH") if widths else 0.8
    x, y = _get_positions_and_heights(call, data)
    if is_patch and (y.shape[1] == 1 or (is_stacked and not widths)):
        width = 1.0
    if "histc" in options.flags and len(x) > 1:  # each group starts at its x
        group_width = 1.0 if is_stacked else width * width
        x = x + np.diff(x, axis=0).min() * group_width / 2
    series = []
    for index, column in enumerate(y.T):
        props = {"xdata": x, "ydata": column[:, None].copy(), "barwidth": width}
        if is_stacked:
            props |= {"barlayout": "stacked", "basedata": np.nansum(y[:, :index], axis=1)}
        elif y.shape[1] > 1:
            props["barslot"] = float(index), float(y.shape[1])
        props |= {"groupindex": float(index)} if index else {}
        props |= {"ispatch": "on"} if is_patch else {}
        series.append(props | ({"horizontal": "on"} if horizontal else {}))
    if call.nout > 1:
        corners = [
            geometry.compute_bar_corners(GraphicsObject("bar", call.figures.root, props))
            for props in series
        ]
        return tuple(np.dstack(parts) for parts in zip(*corners))
    color = options.style.get("color")
    along = "y" if horizontal else "x"
    if call.begin_plot() and len(x) <= _MAX_LABELLED_BAR_COUNT and not (x % 1).any():
        call.axes.update(**{f"{along}tick": tuple(sorted(x.ravel().tolist()))})
    if names:
        call.axes.update(**{f"{along}tick": tuple(x.ravel().tolist()), f"{along}ticklabel": names})
    style = {
        name: options.style[name] for name in ("linestyle", "displayname") if name in options.style
    }
    objects = [
        call.add_object(
            "bar", options.pairs, facecolor=color or call.take_next_color(), **props, **style
        )
        for props in series
    ]
    return [get_public_object(call.figures, obj) for obj in objects]


@plot_command
def bar(call: CommandContext, *args: Value) -> list[GraphicsObject] | tuple:
    """h = bar (y), bar (x, y), bar (x, y, width, "stacked", colour, name, value, ...)

    Draw a bar chart. The columns of a matrix stand side by side, or are stacked.

    Example: bar ([1, 2; 3, 4; 2, 5])
    """
    return _bars(call, args, horizontal=False)


@plot_command
def barh(call: CommandContext, *args: Value) -> list[GraphicsObject] | tuple:
    """h = barh (y), barh (x, y, width, "stacked", colour, name, value, ...)

    Like `bar`, with horizontal bars.

    Example: barh ([3, 1, 2])
    """
    return _bars(call, args, horizontal=True)


def _centres(call: CommandContext, values: NDArray, count: float) -> NDArray:
    if not count >= 1:
        raise call.make_error("number of bins NBINS must be positive")
    bins = check_element_count((int(min(count, 2**63)),))
    known = values[np.isfinite(values)]
    low, high = (known.min(), known.max()) if known.size else (0.0, 0.0)
    if low == high:
        return low + np.arange(bins) - (bins - 1) // 2
    return np.arange(1, 2 * bins, 2) / (2 * count) * (high - low) + low


@plot_command
def hist(call: CommandContext, sample: Value, *args: Value) -> tuple | None:
    """hist (y), hist (y, count), hist (y, centres, total), [counts, centres] = hist (...)

    Count the values of each column in bins, 10 by default, and draw the counts, or give them. With
    `total`, the counts are scaled to add up to it.

    Example: [counts, centres] = hist ([1, 2, 2, 3, 5], 4)
    """
    if not is_numeric_or_logical(sample) or is_complex(sample):
        raise call.make_error("Y must be real-valued")
    (y, *numbers), rest = call.split_numeric_args((sample, *args), 1, 2, 3)
    table = y.reshape(-1, 1) if is_vector(y) else y.reshape(len(y), y.size and -1)
    if numbers and numbers[0].size > 1:
        centres = np.sort(numbers[0].ravel())
    else:
        centres = _centres(call, table, numbers[0].item() if numbers and numbers[0].size else 10.0)
    cuts = (centres[:-1] + centres[1:]) / 2
    counts = np.zeros((len(centres), table.shape[1]))
    for index, column in enumerate(table.T):
        bins = np.searchsorted(cuts, column[~np.isnan(column)])
        counts[:, index] = np.bincount(bins, minlength=len(centres))
    if len(numbers) > 1:
        if numbers[1].size not in (1, table.shape[1]):
            raise call.make_error("NORM must be a scalar, or have one value for each column of Y")
        counts *= numbers[1].ravel() / counts.sum(axis=0)
    if call.nout:
        return (counts.T, centres) if is_vector(y) else (counts, centres[:, None])
    _bars(call, (from_ndarray(centres), from_ndarray(counts), "hist", *rest), horizontal=False)
    return None


def _even_edges(
    values: NDArray, count: int | None, width: float | None, limits: Sequence[float], method: str
) -> NDArray:
    low, high = limits or ((values.min(), values.max()) if values.size else (0.0, 1.0))
    if low == high:
        low, high = low - 0.5, high + 0.5
    if count:
        return np.linspace(low, high, check_element_count((count + 1,)))
    if width is None:
        is_discrete = not limits and high - low <= 50 and not (values % 1).any()
        if method == "integers" or (method == "auto" and is_discrete):
            first = floor(low + 0.5) - 0.5
            return first + np.arange(check_element_count((floor(high - first) + 2,)))
        if method in ("sturges", "sqrt"):
            size = max(values.size, 1)
            bin_count = ceil(1 + np.log2(size) if method == "sturges" else np.sqrt(size))
            return np.linspace(low, high, bin_count + 1)
        # Scott's rule, rounded to a width that reads well.
        scott = 3.5 * values.std() / max(values.size, 1) ** (1 / 3) if values.size else 0
        width = compute_tick_step(0, scott or high - low, 1)
    first = low if limits else floor(low / width) * width
    return first + width * np.arange(
        check_element_count((max(ceil((high - first) / width), 1) + 1,))
    )


_NORMALIZATIONS = {
    "count": lambda counts, widths, total: counts,
    "probability": lambda counts, widths, total: counts / total,
    "countdensity": lambda counts, widths, total: counts / widths,
    "pdf": lambda counts, widths, total: counts / widths / total,
    "cumcount": lambda counts, widths, total: counts.cumsum(),
    "cdf": lambda counts, widths, total: counts.cumsum() / total,
}


def histogram(call: CommandContext, *args: Value) -> GraphicsObject:
    """h = histogram (x), histogram (x, count), histogram (x, edges), histogram (..., name, value)

    Draw a histogram, as MATLAB does. Options include "BinWidth", "BinLimits" and "Normalization"
    (count, probability, pdf, cdf). `get (h, "values")` gives the heights.

    Example: histogram ([1, 2, 2, 3, 5], "Normalization", "probability")
    """
    data, rest = call.split_numeric_args(args, 1, 2)
    options = call.parse_pairs(rest)
    values = data[0][np.isfinite(data[0])]
    bins = pop_option(
        options, "binedges", pop_option(options, "numbins", args[1] if data[1:] else None)
    )
    width, limits = pop_option(options, "binwidth"), pop_option(options, "binlimits")
    method = call.parse_keyword(pop_option(options, "binmethod", "auto"))
    if method not in ("auto", "scott", "integers", "sturges", "sqrt"):
        raise make_unsupported_error(f"histogram with the BinMethod {method}")
    if bins is not None and call.parse_real_array(bins).size > 1:
        edges = call.parse_real_array(bins).ravel()
        if not (np.diff(edges) > 0).all():
            raise call.make_error("the edges must increase")
    else:
        count = (
            None if bins is None else parse_integer_arg(bins, "histogram: the number of bins", 1)
        )
        width = None if width is None else property_validators.parse_positive(width, "binwidth")
        edges = _even_edges(
            values,
            count,
            width,
            () if limits is None else property_validators.parse_limits(limits, "binlimits"),
            method,
        )
    scaling = property_validators.make_choice_parser(*_NORMALIZATIONS)(
        pop_option(options, "normalization", "count"), "normalization"
    )
    counts = np.histogram(values, edges)[0].astype(float)
    heights = _NORMALIZATIONS[scaling](counts, np.diff(edges), max(data[0].size, 1))
    call.begin_plot()
    props = {"binedges": edges, "values": heights, "numbins": float(len(counts))}
    return call.add_object(
        "histogram", options, normalization=scaling, facecolor=call.take_next_color(), **props
    )


declare_command("histogram", histogram, package=MATLAB_PACKAGE)


@plot_command
def rose(call: CommandContext, angles: Value, bins: Value = 20.0) -> list[GraphicsObject] | tuple:
    """h = rose (theta), rose (theta, count), rose (theta, centres), [t, r] = rose (...)

    Draw a histogram of angles, in radians, on a polar grid.

    Example: rose ([0.1, 0.2, 1.5, 3], 12)
    """
    if call.parse_real_array(bins).size > 1:
        centres = np.sort(call.parse_real_array(bins).ravel() % (2 * np.pi))
        edges = (centres + np.r_[centres[1:], centres[0] + 2 * np.pi]) / 2
        edges = np.r_[edges, edges[0] + 2 * np.pi]
    else:
        count = parse_integer_arg(bins, "rose: NBINS", 1)
        edges = np.linspace(0, 2 * np.pi, check_element_count((count + 1,)))
    counts = np.histogram(
        (call.parse_real_array(angles) - edges[0]) % (2 * np.pi) + edges[0], edges
    )[0]
    zeros = 0 * counts
    corner_angles = [zeros, edges[:-1], edges[1:], zeros]
    theta = np.column_stack(corner_angles).reshape(-1, 1)
    rho = np.outer(counts, [0.0, 1, 1, 0]).reshape(-1, 1)
    return (theta, rho) if call.nout > 1 else polar(call, from_ndarray(theta), from_ndarray(rho))
