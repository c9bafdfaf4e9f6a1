"""`datetick`: ticks on calendar boundaries, labelled as dates."""

from math import ceil, floor

lazy import numpy as np

from pyoctave.graphics.autoscale import Scales, compute_tick_step
from pyoctave.values.conversion import (
    count_elements,
    decode_octave_string,
    from_ndarray,
    to_double_array,
)
from pyoctave.values.predicates import is_string
from pyoctave.values.types import NDArray, Value
from pyoctave_stdlib.plotting.command_context import CommandContext, plot_command

# Ticks count in years or months if the axis spans more than this many of them.
_MIN_UNIT_COUNT = 3
_DAYS_PER_YEAR, _DAYS_PER_MONTH = 365, 30
# For shorter spans: the minimum span in days, and how many of the unit make a day.
_UNITS_PER_DAY = ((3, 1), (3.001 / 1440, 24), (3.001 / 86400, 1440), (0, 86400))
# The `datestr` format for ticks that span fewer than so many days.
_DEFAULT_FORMATS = ((10 / 1440, 13.0), (2, 15.0), (15, 8.0), (365, 6.0), (1080, 27.0))
_YEAR_FORMAT = 10.0
# Beyond about 2.7e9 years, a double no longer resolves the days.
_MAX_DATE_NUMBER = 1e12


def _round_outward(low: float, high: float) -> tuple[float, float, float]:
    """Return a tick step, and the multiples of it that enclose `low` and `high`."""
    step = compute_tick_step(low, high)
    return step, step * floor(low / step), step * ceil(high / step)


def _get_month_starts(call: CommandContext, year: float, months: NDArray) -> NDArray:
    """Return the date numbers of `months`, counted from 1 in `year`. A half month is the 15th."""
    days = np.where(months % 1 > 0, 15.0, 1.0)
    return to_double_array(
        call.interp.call("datenum", year, from_ndarray(np.floor(months)), from_ndarray(days))
    ).ravel()


def _get_date_ticks(call: CommandContext, low: float, high: float) -> NDArray:
    span = high - low
    if span <= _MIN_UNIT_COUNT * _DAYS_PER_MONTH:
        scale = next(scale for min_span, scale in _UNITS_PER_DAY if span >= min_span)
        step, first, last = _round_outward(low * scale, high * scale)
        return (first + step * np.arange(round((last - first) / step) + 1)) / scale
    dates = to_double_array(call.interp.call("datevec", from_ndarray(np.array([[low], [high]]))))
    years, months, days = dates[:, :3].T
    if span > _MIN_UNIT_COUNT * _DAYS_PER_YEAR:
        step, first, last = _round_outward(*(years + (months - 1 + (days - 1) / 30) / 12))
        offsets = step * np.arange(round((last - first) / step) + 1)
        return _get_month_starts(call, float(floor(first)), 1 + 12 * (first % 1 + offsets))
    step, first, last = _round_outward(*(12 * (years - years[0]) + months + (days - 1) / 30))
    return _get_month_starts(call, float(years[0]), np.arange(max(first, 1), last + 0.25, step))


@plot_command
def datetick(call: CommandContext, *args: Value) -> None:
    """datetick (), datetick (axis, format), datetick (..., "keeplimits", "keepticks")

    Move the ticks of an axis, x by default, to calendar boundaries and label them as dates. The
    format is one that `datestr` takes. The limits move to the outer ticks, unless "keeplimits".

    Example: plot (737000:737010, 1:11); datetick ("x", "dd/mm")
    """
    axis, date_format, flags = "x", None, set()
    for arg in args:
        word = call.parse_keyword(arg) if is_string(arg) else ""
        if word in ("x", "y", "z"):
            axis = word
        elif word in ("keeplimits", "keepticks"):
            flags.add(word)
        elif count_elements(arg):
            date_format = arg
    if type(date_format) is float and not (date_format >= 0 and date_format.is_integer()):
        raise call.make_error("FORM argument must be a positive integer")
    scales = Scales(call.axes)
    limits = scales.get_limits(axis)
    low, high = limits if "keeplimits" in flags else scales.get_tight_limits(axis) or limits
    if "keepticks" in flags:
        ticks = tuple(scales.get_ticks(axis))
        low, high = min(ticks, default=low), max(ticks, default=high)
    elif max(-low, high) > _MAX_DATE_NUMBER:
        raise call.make_error(
            f"the {axis} data must be date numbers, within {_MAX_DATE_NUMBER:g} of 0"
        )
    else:
        ticks = tuple(_get_date_ticks(call, low, high).tolist())
    if not ticks:
        return
    if date_format is None:
        formats = (number for days, number in _DEFAULT_FORMATS if ticks[-1] - ticks[0] < days)
        date_format = next(formats, _YEAR_FORMAT)
    if "keeplimits" not in flags:
        limits = min(ticks[0], low), max(ticks[-1], high)  # no data is cut off
    labels = [
        decode_octave_string(call.interp.call("datestr", tick, date_format)) for tick in ticks
    ]
    call.axes.update(**{f"{axis}tick": ticks, f"{axis}ticklabel": labels, f"{axis}lim": limits})
