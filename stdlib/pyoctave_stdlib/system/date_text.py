"""Dates as text, in templates such as `dd-mmm-yyyy HH:MM:SS`."""

import re
from collections.abc import Sequence
from functools import lru_cache

from pyoctave.values.errors import OctaveError, warn
from pyoctave_stdlib.system.time_format import MONTHS, WEEKDAYS
from pyoctave_stdlib.system.time_structs import scan_time

NUMBERED_TEMPLATES = (
    *("dd-mmm-yyyy HH:MM:SS", "dd-mmm-yyyy", "mm/dd/yy", "mmm", "m", "mm", "mm/dd", "dd", "ddd"),
    *("d", "yyyy", "yy", "mmmyy", "HH:MM:SS", "HH:MM:SS PM", "HH:MM", "HH:MM PM", "QQ-YY", "QQ"),
    *("dd/mm", "dd/mm/yy", "mmm.dd,yyyy HH:MM:SS", "mmm.dd,yyyy", "mm/dd/yyyy", "dd/mm/yyyy"),
    *("yy/mm/dd", "yyyy/mm/dd", "QQ-YYYY", "mmmyyyy", "yyyy-mm-dd", "yyyymmddTHHMMSS"),
    "yyyy-mm-dd HH:MM:SS",
)
_DATE_TEMPLATES = (
    *("dd-mmm-yyyy", "mmm-dd-yyyy", "dd mmm yyyy", "mmm dd yyyy", "dd.mmm.yyyy", "mmm.dd.yyyy"),
    *("mmm.dd,yyyy", "yyyy-mm-dd"),
)
# What is tried, in order, on a date that comes with no template.
_DEFAULT_TEMPLATES = (
    *_DATE_TEMPLATES,
    *(f"{date} HH:MM:SS" for date in _DATE_TEMPLATES),
    *("mm/dd/yy", "mm/dd/yyyy", "mm/dd/yyyy HH:MM", "yyyy/mm/dd", "yyyy-mm-ddTHH:MM:SSZ"),
    *("HH:MM:SS", "HH:MM:SS PM", "HH:MM", "HH:MM PM"),
    *("mm/dd", "mmmyy", "mmmyyyy", "yyyy", "yyyy-mm"),
)
_SYMBOL = re.compile(r"(?i:y{4}|yy|d{2,4}|d|ss)|m{1,4}|HH|MM|FFF|QQ|[AP]M|%.")
_USUAL_CASE = str.maketrans("YDs", "ydS")
_UNIQUE_SYMBOLS = {
    "year": "[yY]+",
    "month": "m+",
    "day": "(?<![dD])[dD]{2}(?![dD])",
    "hour": "HH",
    "minute": "M(?=M)",
    "second": "SS|ss",
}
_CONVERSIONS = {
    "yyyy": "%Y",
    "yy": "%y",
    "mmmm": "%B",
    "mmm": "%b",
    "mm": "%m",
    "dddd": "%A",
    "ddd": "%a",
    "dd": "%d",
    "MM": "%M",
    "SS": "%S",
    "FFF": "%f",
    "AM": "%p",
    "PM": "%p",
}


def _normalize_symbol(match: re.Match[str]) -> str:
    """Years, days and seconds may be written in either case."""
    return match[0] if match[0][0] == "%" else match[0].translate(_USUAL_CASE)


def _is_12_hour(template: str) -> bool:
    return "AM" in template or "PM" in template


def format_date(template: str, parts: Sequence[int], weekday: int) -> str:
    """Return `parts`, from the year to the millisecond, formatted with `template`."""
    year, month, day, hour, minute, second, millisecond = parts
    month_name, day_name, half = MONTHS[month - 1], WEEKDAYS[weekday], "PM" if hour > 11 else "AM"
    texts = {"yyyy": f"{year:04d}", "yy": f"{year % 100:02d}", "QQ": f"Q{(month + 2) // 3}"}
    texts |= {"mmmm": month_name, "mmm": month_name[:3], "mm": f"{month:02d}", "m": month_name[0]}
    texts |= {"dddd": day_name, "ddd": day_name[:3], "dd": f"{day:02d}", "d": day_name[0]}
    texts |= {"MM": f"{minute:02d}", "SS": f"{second:02d}", "FFF": f"{millisecond:03d}"}
    texts |= {"HH": f"{(hour - 1) % 12 + 1:2d}" if _is_12_hour(template) else f"{hour:02d}"}
    texts |= {"AM": half, "PM": half}
    texts |= {conversion: texts[symbol] for symbol, conversion in _CONVERSIONS.items()}
    return _SYMBOL.sub(lambda match: texts.get(_normalize_symbol(match), match[0]), template)


@lru_cache(maxsize=256)
def _to_strptime_template(template: str) -> str:
    conversions = {**_CONVERSIONS, "HH": "%I" if _is_12_hour(template) else "%H"}
    return _SYMBOL.sub(lambda match: conversions.get(_normalize_symbol(match), match[0]), template)


def check_template(template: str) -> None:
    """Warn or raise if `template` has conversions that are invalid for parsing a date."""
    if not set(template).isdisjoint("YDhsf"):
        warn(
            "datevec: Format specifiers for dates should be lower case, format specifiers for time "
            "should be upper case.  Possible issue with 'm' (month) and 'M' (minutes)?",
            "Octave:datevec:date-format-spec",
        )
    for part, symbol in _UNIQUE_SYMBOLS.items():
        if len(re.findall(symbol, template)) > 1:
            raise OctaveError(f"datevec: multiple {part} specifiers in {template}")


def parse_date(text: str, template: str, pivot: int, this_year: int) -> list[float]:
    """Return the date vector for `text`. A two-digit year is in the century from `pivot`."""
    for candidate in [template] if template else _DEFAULT_TEMPLATES:
        scanned = scan_time(text, _to_strptime_template(candidate))
        # Only a guess has to account for the whole text.
        if scanned is not None and (template or not text[scanned[1] :].strip()):
            return _fill_defaults(scanned[0], pivot, this_year)
    if template:
        raise OctaveError("datevec: DATE not parsed correctly with given format")
    raise OctaveError("datevec: none of the standard formats match the DATE string")


def _fill_defaults(parts: dict[str, int], pivot: int, this_year: int) -> list[float]:
    """Return the date vector for `parts`, with Octave's defaults for missing fields."""
    if "short_year" in parts:
        parts["year"] = pivot + (parts["short_year"] - pivot) % 100 - 1900
    given = parts.keys() & {"year", "mon", "mday", "wday"}
    is_current = not given or given - {"wday"} == {"mon", "mday"}
    year = this_year if is_current else 1900 + parts.get("year", 0)
    day = parts.get("mday", int(not given or given >= {"year", "mon"}))
    seconds = parts["sec"] + parts.get("usec", 0) / 1e6 if "sec" in parts else 0
    return [year, parts.get("mon", 0) + 1, day, parts.get("hour", 0), parts.get("min", 0), seconds]
