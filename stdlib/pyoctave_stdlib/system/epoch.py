"""Conversion between seconds since 1970 and calendar fields, over one range on every platform.

Windows refuses times before 1970 or after 3000, and macOS's `mktime` those before 1900. The
Gregorian calendar repeats every 400 years, so such a time is converted in the cycle from 2000.
"""

import time
from collections.abc import Mapping
from math import floor

_CYCLE_YEARS = 400
_CYCLE_SECONDS = 146097 * 86400
_SECONDS_AT_2000 = 946684800
_MAX_SECONDS = 2**55  # the year must fit a C int


def split_seconds(seconds: float, is_utc: bool = False) -> tuple[dict[str, int], str]:
    """Return the fields of a C `struct tm`, and the name of the time zone."""
    whole_seconds, cycle_count = floor(seconds), 0
    if abs(whole_seconds) > _MAX_SECONDS:
        raise OverflowError(f"{seconds} seconds is out of range")
    convert = time.gmtime if is_utc else time.localtime
    try:
        tm = convert(whole_seconds)
    except OSError, OverflowError:
        cycle_count = (whole_seconds - _SECONDS_AT_2000) // _CYCLE_SECONDS
        tm = convert(whole_seconds - cycle_count * _CYCLE_SECONDS)
    fields = {
        "sec": tm.tm_sec,
        "min": tm.tm_min,
        "hour": tm.tm_hour,
        "mday": tm.tm_mday,
        "mon": tm.tm_mon - 1,
        "year": tm.tm_year - 1900 + cycle_count * _CYCLE_YEARS,
        "wday": (tm.tm_wday + 1) % 7,
        "yday": tm.tm_yday - 1,
        "isdst": tm.tm_isdst,
        "gmtoff": tm.tm_gmtoff,
    }
    return fields, "GMT" if is_utc else tm.tm_zone


def to_seconds(fields: Mapping[str, int]) -> float:
    """Return the seconds since 1970 of a local time. Fields that are out of range carry over."""
    year = fields["year"] + 1900
    hour, minute, second = (fields.get(name, 0) for name in ("hour", "min", "sec"))
    rest = (fields["mon"] + 1, fields["mday"], hour, minute, second, 0, 0, fields.get("isdst", -1))
    try:
        return time.mktime((year, *rest))
    except OverflowError:
        cycle_count = (year - 2000) // _CYCLE_YEARS
        shifted_seconds = time.mktime((year - cycle_count * _CYCLE_YEARS, *rest))
        return shifted_seconds + cycle_count * _CYCLE_SECONDS
