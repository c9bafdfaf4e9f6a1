"""Dates as day numbers, as vectors of their parts and as text."""

import time
from collections.abc import Sequence

lazy import numpy as np

from pyoctave.runtime.arguments import (
    ensure_axis,
    is_given,
    parse_integer_arg,
    parse_numeric_array_arg,
    parse_string_arg,
    parse_string_list_arg,
)
from pyoctave.runtime.builtin import builtin, make_usage_error
from pyoctave.values.conversion import (
    count_elements,
    get_class_name,
    make_char_matrix,
    to_octave_string,
)
from pyoctave.values.elementwise import align_shapes
from pyoctave.values.errors import OctaveError
from pyoctave.values.predicates import is_char, is_string
from pyoctave.values.types import BuiltinResult, Cell, NDArray, Value
from pyoctave_stdlib.system.clock import SECONDS_PER_DAY, Clock, now
from pyoctave_stdlib.system.date_text import (
    NUMBERED_TEMPLATES,
    check_template,
    format_date,
    parse_date,
)
from pyoctave_stdlib.system.serial_dates import (
    count_month_days,
    get_weekday,
    split_datenum,
    to_datenum,
)
from pyoctave_stdlib.system.time_format import MONTHS, WEEKDAYS
lazy from pyoctave.runtime.interpreter import Interpreter

_UNITS_PER_DAY = {"day": 1, "hour": 24, "minute": 1440, "second": 86400, "millisecond": 86400000}


def _is_text(value: Value) -> bool:
    return is_char(value) or isinstance(value, Cell)


def _parse_reals(value: Value, name: str) -> NDArray:
    return parse_numeric_array_arg(value, name).real.astype(float)


def _get_current_year(interp: Interpreter) -> int:
    return time.localtime(interp.get_state(Clock).get_time()).tm_year


def _parse_date_strings(
    interp: Interpreter, dates: Value, template: Value = "", pivot: Value | None = None
) -> NDArray:
    """Return a date vector for each of `dates`. `template` may be the pivot year instead."""
    if not is_char(template):
        template, pivot = "", template if count_elements(template) else pivot
    year = _get_current_year(interp)
    first = (
        parse_integer_arg(pivot, "datevec: P")
        if pivot is not None and is_given(pivot)
        else year - 50
    )
    check_template(to_octave_string(template))
    texts = parse_string_list_arg(dates, "datevec: DATE")
    rows = [parse_date(text, to_octave_string(template), first, year) for text in texts]
    return np.array(rows, float).reshape(-1, 6)


def _count_days_and_seconds(parts: Sequence[NDArray | float]) -> tuple[NDArray, NDArray]:
    """Return the days and the seconds since the year 0 for the date components `parts`."""
    year, month, day, hour, minute, second = [*parts, 0.0, 0.0, 0.0][:6]
    days = to_datenum(np.asarray(year), np.asarray(month), np.asarray(day))
    seconds: NDArray = days * SECONDS_PER_DAY + hour * 3600
    seconds = seconds + minute * 60
    minutes: NDArray | float = minute + second / 60
    hours: NDArray | float = hour + minutes / 60
    return days + hours / 24, seconds + second


def _split_date_vectors(rows: NDArray) -> list[NDArray]:
    if rows.ndim > 2 or not 3 <= rows.shape[1] <= 6:
        raise OctaveError(
            "datenum: expected date vector containing [YEAR, MONTH, DAY, HOUR, MINUTE, SECOND]"
        )
    return np.hsplit(rows, rows.shape[1])


@builtin
def datenum(first: Value, *more: Value, interp: Interpreter) -> tuple[NDArray, NDArray]:
    """[days, seconds] = datenum (y, m, d, h, mi, s), datenum (vector), datenum (text, template)

    The number of a day, counted from 1 January of the year 0. The time of day is its fraction.

    Example: datenum (2024, 3, 1) - datenum (2024, 2, 1)
    """
    if len(more) > (2 if _is_text(first) else 5):
        raise make_usage_error("datenum")
    if _is_text(first):
        return _count_days_and_seconds(
            _split_date_vectors(_parse_date_strings(interp, first, *more))
        )
    scalars = [value for value in (first, *more) if type(value) is float]
    if len(scalars) == len(more) + 1 > 2:
        return _count_days_and_seconds(scalars)
    if any(get_class_name(value) != "double" for value in (first, *more)):
        raise OctaveError("datenum: all inputs must be of class double")
    parts = [_parse_reals(value, "datenum") for value in (first, *more)]
    if len(parts) == 2:
        raise make_usage_error("datenum")
    if len({part.shape for part in parts[:3]} - {(1, 1)}) > 1:
        raise OctaveError("datenum: incompatible sizes for YEAR, MONTH, DAY")
    # The time of day may be broadcast against the date.
    date = max(parts[:3], key=lambda part: part.shape != (1, 1))
    for part in parts[3:]:
        date = np.add(*align_shapes("operator +", date, part))
    parts = [ensure_axis(part, date.ndim - 1) for part in parts]
    return _count_days_and_seconds(parts if more else _split_date_vectors(parts[0]))


@builtin
def datevec(
    date: Value, template: Value = "", pivot: Value | None = None, *, interp: Interpreter, nout: int
) -> BuiltinResult:
    """v = datevec (days), datevec (text, template, pivot), [y, m, d, h, mi, s] = datevec (...)

    The year, month, day, hour, minute and second of each date. Templates are those of datestr.

    Example: datevec ('25/12/2020', 'dd/mm/yyyy')
    """
    if _is_text(date):
        year, month, day, *clock = _split_date_vectors(
            _parse_date_strings(interp, date, template, pivot)
        )
        # A day past the end of its month runs on into the next.
        extra = np.where(day > count_month_days(year, month), count_month_days(year, month), 0)
        parts = [year, month + (extra > 0), day - extra, *clock]
    else:
        parts = split_datenum(_parse_reals(date, "datevec"))
    return tuple(parts) if nout > 1 else np.column_stack([part.ravel("F") for part in parts])


def _parse_datenums(interp: Interpreter, date: Value, pivot: Value | None) -> NDArray:
    rows = (
        _parse_date_strings(interp, date, "", pivot)
        if _is_text(date)
        else _parse_reals(date, "datestr")
    )
    is_vectors = (
        rows.shape[1:] == (6,)
        and (rows[:, :5] % 1 == 0).all()
        and (rows[:, 1:] <= (12, 31, 24, 60, 60)).all()
    )
    return (
        _count_days_and_seconds(_split_date_vectors(rows))[0]
        if _is_text(date) or is_vectors
        else rows
    ).ravel("F")


@builtin
def datestr(
    date: Value, template: Value | None = None, pivot: Value | None = None, *, interp: Interpreter
) -> BuiltinResult:
    """s = datestr (date), datestr (date, template)

    Write dates, given as day numbers, vectors or text. A template is a number from 0 to 31, or text
    with yyyy, yy, mmmm, mmm, mm, dddd, ddd, dd, HH, MM, SS, FFF, AM and QQ.

    Example: datestr (datenum (2020, 12, 25), 'dd/mm/yyyy')
    """
    if not count_elements(date):
        return ""
    days = _parse_datenums(interp, date, pivot)
    if not (np.abs(days) < 2**53).all():
        raise OctaveError("datestr: DATE must be finite")
    integer_days = np.floor(days)
    carried, ticks = np.divmod(np.floor((days - integer_days) * 86400000 + 0.5), 86400000)
    integer_days += carried
    if template is None or not is_given(template):
        template = 1.0 if not ticks.any() else 16.0 if not integer_days.any() else 0.0
    if not is_char(template):
        number = parse_integer_arg(template, "datestr: F")
        if not 0 <= number < len(NUMBERED_TEMPLATES):
            raise OctaveError("datestr: F must be a template or a number from 0 to 31")
        template = NUMBERED_TEMPLATES[number]
    clock = ticks // 3600000, ticks // 60000 % 60, ticks // 1000 % 60, ticks % 1000
    rows = np.column_stack(
        [*split_datenum(integer_days)[:3], *clock, get_weekday(integer_days)]
    ).astype(int)
    return make_char_matrix(
        [format_date(to_octave_string(template), row[:-1], row[-1]) for row in rows.tolist()]
    )


@builtin
def weekday(date: Value, form: Value = "short", *, interp: Interpreter, nout: int) -> BuiltinResult:
    """[n, name] = weekday (date), weekday (date, "long")

    The day of the week: 1 for Sunday to 7 for Saturday.

    Example: [n, name] = weekday (datenum (2020, 12, 25))
    """
    days = datenum(date, interp=interp)[0] if _is_text(date) else _parse_reals(date, "weekday")
    numbers = get_weekday(days)
    if nout < 2:
        return numbers + 1
    if np.isnan(numbers).any():
        raise OctaveError("invalid conversion from NaN to logical")
    length = None if parse_string_arg(form, "weekday: FORMAT").lower() == "long" else 3
    return numbers + 1, make_char_matrix([WEEKDAYS[int(n)][:length] for n in numbers.ravel("F")])


@builtin
def eomday(year: Value, month: Value) -> BuiltinResult:
    """n = eomday (year, month)

    The number of days in a month.

    Example: eomday (2024, 2)
    """
    years, months = align_shapes(
        "eomday", _parse_reals(year, "eomday"), _parse_reals(month, "eomday")
    )
    if not np.isin(months, range(1, 13)).all():
        raise OctaveError("eomday: M must be a month from 1 to 12")
    return count_month_days(years, months)


@builtin
def is_leap_year(year: Value | None = None, *, interp: Interpreter) -> BuiltinResult:
    """tf = is_leap_year (year), is_leap_year ()

    True for a year with 366 days; by default, this year.

    Example: is_leap_year ([1900 2000 2024])
    """
    years = _parse_reals(float(_get_current_year(interp)) if year is None else year, "is_leap_year")
    return count_month_days(years, 2) == 29


@builtin
def etime(later: Value, earlier: Value) -> BuiltinResult:
    """seconds = etime (t2, t1)

    The seconds from one date vector, as clock gives, to another.

    Example: etime ([2020 1 1 0 1 0], [2020 1 1 0 0 0])
    """
    stop, start = (
        _count_days_and_seconds(_split_date_vectors(_parse_reals(t, "etime")))[1]
        for t in (later, earlier)
    )
    return np.subtract(*align_shapes("operator -", stop, start))


@builtin
def addtodate(date: Value, quantity: Value, unit: Value) -> BuiltinResult:
    """d = addtodate (d, quantity, unit)

    Add years, months, days, hours, minutes, seconds or milliseconds to a day number.

    Example: datestr (addtodate (datenum (2020, 1, 31), 1, 'month'))
    """
    if not is_string(unit):
        raise OctaveError("addtodate: F must be a single character string")
    name = to_octave_string(unit).lower().removesuffix("s")
    days, count = _parse_reals(date, "addtodate"), _parse_reals(quantity, "addtodate")
    if days.size == count.size:
        count = count.reshape(days.shape, order="F")
    days, count = align_shapes("addtodate", days, count)
    if name in _UNITS_PER_DAY:
        return days + count / _UNITS_PER_DAY[name]
    year, month, day, *clock = split_datenum(days)
    if name == "year":
        return _count_days_and_seconds([year + count, month, day, *clock])[0]
    if name != "month":
        raise OctaveError(f"addtodate: Invalid time unit: {to_octave_string(unit)}")
    years, month = np.divmod(month - 1 + count, 12)
    year, month = year + years, month + 1
    return _count_days_and_seconds(
        [year, month, np.minimum(day, count_month_days(year, month)), *clock]
    )[0]


@builtin
def calendar(
    first: Value | None = None, month: Value | None = None, *, interp: Interpreter, nout: int
) -> BuiltinResult:
    """calendar (), calendar (date), calendar (year, month), c = calendar (...)

    Print a month, or return it as a matrix with a row for each week.

    Example: calendar (2020, 12)
    """
    if month is not None:
        assert first is not None  # it precedes `month`
        days = datenum(first, month, 1.0, interp=interp)[0]
    else:
        days = _parse_datenums(interp, now(interp=interp) if first is None else first, None)
    if days.size != 1 or not abs(days.item()) < 2**53:
        raise OctaveError("calendar: the date must be one finite number")
    years, months, month_days = split_datenum(days)[:3]
    year, number, day = (int(part.item()) for part in (years, months, month_days))
    start = int(get_weekday(to_datenum(years, months, np.ones_like(years))).item())
    length = int(count_month_days(years, months).item())
    cells = [*[0] * start, *range(1, length + 1), *[0] * (42 - start - length)]
    if nout:
        return np.array(cells, float).reshape(6, 7)
    texts = [f"{'*' * (month is None and cell == day)}{cell}".rjust(6) for cell in cells]
    weeks = ["".join(texts[k : k + 7]) for k in range(0, 42, 7)]
    heading = "".join(name.rjust(6) for name in ("S", "M", "Tu", "W", "Th", "F", "S"))
    lines = [f"{' ' * 20}{MONTHS[number - 1][:3]} {year:04d}", heading, *weeks]
    interp.stdout.write("\n".join(lines) + "\n")
    return None
