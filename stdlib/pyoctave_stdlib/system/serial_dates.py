"""The Gregorian calendar as day numbers, which count from 1 January of the year 0."""

lazy import numpy as np

from pyoctave.values.types import EPSILON, NDArray
from pyoctave_stdlib.system.clock import DAY_NUMBER_OF_1970, SECONDS_PER_DAY


def _get_month_start(year: NDArray, month: NDArray | int) -> NDArray:
    """Return the day number before the first of a month. Months past 12 run on into later years."""
    # Counting from March puts the leap day at the end of the year.
    years, months = divmod(year * 12 + month - 3, 12)
    leap_days = years // 4 - years // 100 + years // 400
    return 365 * years + leap_days + (153 * months + 2) // 5 + 60


def count_month_days(year: NDArray, month: NDArray | int) -> NDArray:
    """Return the number of days in `month` of `year`."""
    return _get_month_start(year, month + 1) - _get_month_start(year, month)


def to_datenum(year: NDArray, month: NDArray, day: NDArray) -> NDArray:
    """Return the day numbers. `year` and `month` may be fractional; a month below 1 is January."""
    month = np.maximum(month, 1)
    integer_year, integer_month = np.trunc(year), np.trunc(month)
    days = _get_month_start(integer_year, integer_month) + day
    if np.array_equal(year, integer_year) and np.array_equal(month, integer_month):
        return days
    days = days + (month - integer_month) * count_month_days(integer_year, integer_month)
    return days + (year - integer_year) * (337 + count_month_days(integer_year, 2))


def split_datenum(days: NDArray) -> list[NDArray]:
    """Return the year, month, day, hour, minute and second of the day numbers `days`."""
    is_valid = np.isfinite(days) & (np.abs(days) < 2**53)
    integer_days = np.floor(np.where(is_valid, days, 0))
    dates = (integer_days - DAY_NUMBER_OF_1970).astype("int64").astype("datetime64[D]")
    months = dates.astype("datetime64[M]")
    years, month = np.divmod(months.astype(float), 12)
    # Seconds are rounded to what a day number of this size can tell apart.
    steps = 2 ** np.floor(-np.log2(np.maximum(np.abs(days), 1) * SECONDS_PER_DAY * EPSILON))
    seconds = np.floor((days - integer_days) * SECONDS_PER_DAY * steps + 0.5) / steps
    hour, seconds = np.divmod(seconds, 3600)
    parts = [years + 1970, month + 1, (dates - months).astype(float) + 1, hour]
    return [np.where(is_valid, part, np.nan) for part in (*parts, *np.divmod(seconds, 60))]


def get_weekday(days: NDArray) -> NDArray:
    """Return the weekday of the day numbers `days`, with 0 for Sunday."""
    return (np.floor(days) + 5) % 7
