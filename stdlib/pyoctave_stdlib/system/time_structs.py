"""Times as structs of their parts, in the manner of C's `struct tm`."""

import re
from functools import lru_cache
from math import trunc

from pyoctave.runtime.arguments import parse_real_arg, parse_string_arg
from pyoctave.runtime.builtin import builtin, make_usage_error
from pyoctave.values.conversion import count_elements, encode_octave_string, to_octave_string
from pyoctave.values.errors import OctaveError, make_unsupported_error
from pyoctave.values.predicates import is_char
from pyoctave.values.types import BuiltinResult, Struct, Value
from pyoctave_stdlib.system.epoch import split_seconds, to_seconds
from pyoctave_stdlib.system.time_format import COMPOSITE_CONVERSIONS, MONTHS, WEEKDAYS, format_time

_FIELDS = ("usec", "sec", "min", "hour", "mday", "mon", "year", "wday", "yday", "isdst", "gmtoff")

# For each conversion of `strptime`: the part that it sets, its range, and what is taken off.
_NUMBERS = {
    "Y": ("year", 0, 9999, 1900),
    "y": ("short_year", 0, 99, 0),
    "m": ("mon", 1, 12, 1),
    "j": ("yday", 1, 366, 1),
    "M": ("min", 0, 59, 0),
    "S": ("sec", 0, 61, 0),
    "w": ("wday", 0, 6, 0),
    "u": ("wday", 1, 7, 0),
    "C": ("century", 0, 99, 0),
    "s": ("epoch", 0, 10**11, 0),
    "U": ("sunday_week", 0, 53, 0),
    "W": ("monday_week", 0, 53, 0),
    "V": ("iso_week", 0, 53, 0),
    "G": ("iso_year", 0, 9999, 0),
    "g": ("iso_year", 0, 99, 0),
    **dict.fromkeys("de", ("mday", 1, 31, 0)),
    **dict.fromkeys("Hk", ("hour", 0, 23, 0)),
    **dict.fromkeys("Il", ("clock_hour", 1, 12, 0)),
}
_WORDS = {
    "p": ("afternoon", ("AM", "PM")),
    **dict.fromkeys("bBh", ("mon", MONTHS)),
    **dict.fromkeys("aA", ("wday", WEEKDAYS)),
}


def _make_time_struct(parts: dict[str, int], zone: str) -> Struct:
    return Struct(
        {
            **{name: float(parts.get(name, 0)) for name in _FIELDS},
            "zone": encode_octave_string(zone),
        }
    )


def _split_time_arg(name: str, value: Value) -> Struct:
    if count_elements(value) != 1:
        raise make_usage_error(name)
    if is_char(value):
        raise OctaveError("invalid conversion from string to real scalar")
    seconds = parse_real_arg(value, f"{name}: T")
    try:
        fields, zone = split_seconds(trunc(seconds), is_utc=name == "gmtime")
    except OverflowError, ValueError, OSError:
        raise OctaveError(f"{name}: T is out of range") from None
    return _make_time_struct({**fields, "usec": round((seconds - trunc(seconds)) * 1e6)}, zone)


@builtin
def gmtime(seconds: Value) -> Struct:
    """tm = gmtime (seconds)

    The parts of a time in UTC. Months count from 0, and years from 1900.

    Example: gmtime (0).year
    """
    return _split_time_arg("gmtime", seconds)


@builtin
def localtime(seconds: Value) -> Struct:
    """tm = localtime (seconds)

    The parts of a time in the local zone. Months count from 0, and years from 1900.

    Example: tm = localtime (time);
    """
    return _split_time_arg("localtime", seconds)


def _read_fields(tm: Struct, name: str) -> dict[str, int]:
    fields = {}
    for key in _FIELDS:
        value = tm.fields.get(key, 0.0)
        if type(value) is not float:
            value = parse_real_arg(value, f"{name}: {key}")
        if not -(2**31) < value < 2**31:
            raise OctaveError(f"{name}: {key} = {value:g} is out of range")
        fields[key] = int(value)
    return fields


def _get_seconds(fields: dict[str, int], name: str) -> float:
    try:
        return to_seconds(fields)
    except OverflowError:
        raise OctaveError(f"{name}: TM_STRUCT is out of range") from None


@builtin
def mktime(tm: Value) -> float:
    """seconds = mktime (tm)

    The seconds since 1970 of a local time that is given by its parts.

    Example: mktime (localtime (1e9))
    """
    if not isinstance(tm, Struct):
        raise OctaveError("mktime: TM_STRUCT argument must be a structure")
    fields = _read_fields(tm, "mktime")
    return _get_seconds(fields, "mktime") + fields["usec"] / 1e6


@builtin
def strftime(template: Value, tm: Value) -> str:
    """s = strftime (template, tm)

    Write a time with the conversions of C, such as %Y, %m, %d, %H, %M and %S.

    Example: strftime ('%d/%m/%Y', gmtime (0))
    """
    text = parse_string_arg(template, "strftime: FMT")
    if not isinstance(tm, Struct):
        raise OctaveError("strftime: TM_STRUCT must be a structure")
    fields, zone = _read_fields(tm, "strftime"), tm.fields.get("zone", "")
    if "s" in text:
        fields["epoch"] = int(_get_seconds(fields, "strftime"))
    return format_time(text, fields, to_octave_string(zone) if is_char(zone) else "")


@builtin
def asctime(tm: Value) -> str:
    """s = asctime (tm)

    A time that is given by its parts, as a line of text.

    Example: asctime (gmtime (0))
    """
    return strftime("%a %b %d %H:%M:%S %Y\n", tm)


@builtin
def ctime(seconds: Value) -> str:
    """s = ctime (seconds)

    A time in seconds since 1970, as a line of text in the local zone.

    Example: line = ctime (time);
    """
    return asctime(localtime(seconds))


@lru_cache(maxsize=256)
def _compile_scanner(template: str) -> tuple[re.Pattern[str], str]:
    """Return the pattern for a template, and the conversion that each of its groups stands for."""
    template = re.sub("%[EO]?(.)", lambda m: COMPOSITE_CONVERSIONS.get(m[1], f"%{m[1]}"), template)
    pieces, letters = [], ""
    for letter, plain in re.findall("(?s)%(.)|(.)", template):
        if letter in _NUMBERS:
            pieces.append(rf" *(\d{{1,{len(str(_NUMBERS[letter][2]))}}}+)")
        elif letter in _WORDS:
            pieces.append(f"({'|'.join(f'{w}|{w[:3]}' for w in _WORDS[letter][1])})")
        elif letter == "f":
            pieces.append(r"(\d*)")
        elif letter == "z":
            pieces.append(r"\s*(Z|[-+]\d\d(?::?[0-5]\d)?)")
        elif letter == "Z":
            pieces.append(r"\s*\S*")
        elif plain.isspace() or letter in ("n", "t"):
            pieces.append(r"\s*")
        elif plain or letter == "%":
            pieces.append(re.escape(plain or letter))
        else:
            raise make_unsupported_error(f"the conversion %{letter} in strptime")
        letters += letter if letter in (*_NUMBERS, *_WORDS, "f", "z") else ""
    return re.compile("".join(pieces), re.IGNORECASE | re.ASCII), letters


def scan_time(text: str, template: str) -> tuple[dict[str, int], int] | None:
    """Return the fields that `template` matches at the start of `text`, and the match length.

    Return None on a mismatch. `%f` reads fractional seconds.
    """
    pattern, letters = _compile_scanner(template)
    match = pattern.match(text)
    if match is None:
        return None
    parts = {}
    for letter, token in zip(letters, match.groups()):
        if letter == "f":
            parts["usec"] = int(token[:3].ljust(6, "0"))
        elif letter == "z":
            digits = token[1:].replace(":", "").ljust(4, "0")
            offset = int(digits[:2]) * 3600 + int(digits[2:]) * 60
            parts["gmtoff"] = -offset if token[0] == "-" else offset
        elif letter in _WORDS:
            name, words = _WORDS[letter]
            parts[name] = [word[:3].lower() for word in words].index(token[:3].lower())
        else:
            name, minimum, maximum, origin = _NUMBERS[letter]
            if not minimum <= int(token) <= maximum:
                return None
            parts[name] = int(token) - origin
    if "clock_hour" in parts:
        parts["hour"] = parts["clock_hour"] % 12 + 12 * parts.get("afternoon", 0)
    return parts, match.end()


def _complete_date(parts: dict[str, int]) -> None:
    """Derive the year from the century, and the day from the day of the year or the week."""
    if "century" in parts:
        parts["year"] = parts["century"] * 100 + parts.get("short_year", 0) - 1900
    elif "short_year" in parts:
        parts["year"] = parts["short_year"] + (100 if parts["short_year"] < 69 else 0)
    if "wday" in parts:
        parts["wday"] %= 7
    if "year" not in parts or {"mon", "mday"} <= parts.keys():
        return
    new_year = to_seconds({"year": parts["year"], "mon": 0, "mday": 1, "hour": 12})
    opening_day = split_seconds(new_year)[0]["wday"]
    for first_day, week in enumerate(("sunday_week", "monday_week")):
        if {week, "wday"} <= parts.keys():
            week_start = (first_day - opening_day) % 7 + 7 * (parts[week] - 1)
            parts["yday"] = week_start + (parts["wday"] - first_day) % 7
    if "yday" in parts:
        parts |= {"mon": 0, "mday": parts["yday"] + 1}  # `mktime` carries it into the right month


@builtin
def strptime(s: Value, template: Value) -> BuiltinResult:
    """[tm, next] = strptime (s, template)

    Read a time with the conversions of strftime. NEXT is the position after it, or 0 on failure.

    Example: tm = strptime ('25/12/2020', '%d/%m/%Y');
    """
    text = parse_string_arg(s, "strptime: argument STR")
    scanned = scan_time(text, parse_string_arg(template, "strptime: FMT"))
    if scanned is None:
        return _make_time_struct({}, ""), 0
    parts, length = scanned
    if "epoch" in parts:
        return localtime(float(parts["epoch"])), length + 1
    _complete_date(parts)
    if not {"year", "mon", "mday"} <= parts.keys():
        return _make_time_struct(parts, ""), length + 1
    return _make_time_struct(*split_seconds(to_seconds(parts))), length + 1
