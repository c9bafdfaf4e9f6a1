"""The conversions of `strftime`, which each C library supports and localises differently."""

import re
from calendar import isleap
from collections.abc import Callable, Mapping
from functools import lru_cache

MONTHS = (
    *("January", "February", "March", "April", "May", "June"),
    *("July", "August", "September", "October", "November", "December"),
)
WEEKDAYS = ("Sunday", "Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday")
COMPOSITE_CONVERSIONS = {
    "c": "%a %b %e %H:%M:%S %Y",
    "D": "%m/%d/%y",
    "F": "%Y-%m-%d",
    "r": "%I:%M:%S %p",
    "R": "%H:%M",
    "T": "%H:%M:%S",
    "x": "%m/%d/%y",
    "X": "%H:%M:%S",
}
_CONVERSION = re.compile(r"%([-_0^#]*)(\d{0,4})[EO]?(:z|[A-Za-z%])")
_PADDING = {"_": " ", "0": "0", "-": ""}

type Fields = Mapping[str, int]
type Converter = Callable[[Fields, str], str]


def _get_iso_week(tm: Fields) -> tuple[int, int]:
    """Return the ISO 8601 year and week number, which are those of the week's Thursday."""
    year, thursday = tm["year"] + 1900, tm["yday"] - (tm["wday"] - 1) % 7 + 3
    if thursday < 0:
        return year - 1, (thursday + 365 + isleap(year - 1)) // 7 + 1
    return (year + 1, 1) if thursday >= 365 + isleap(year) else (year, thursday // 7 + 1)


def _get_name(names: tuple[str, ...], index: int) -> str:
    return names[index] if 0 <= index < len(names) else "?"


# The default width and the value of each numeric conversion.
_NUMBERS: dict[str, tuple[int, Callable[[Fields], int]]] = {
    "Y": (4, lambda tm: tm["year"] + 1900),
    "C": (2, lambda tm: tm["year"] // 100 + 19),
    "y": (2, lambda tm: tm["year"] % 100),
    "G": (4, lambda tm: _get_iso_week(tm)[0]),
    "g": (2, lambda tm: _get_iso_week(tm)[0] % 100),
    "V": (2, lambda tm: _get_iso_week(tm)[1]),
    "U": (2, lambda tm: (tm["yday"] - tm["wday"] + 7) // 7),
    "W": (2, lambda tm: (tm["yday"] - (tm["wday"] - 1) % 7 + 7) // 7),
    "q": (1, lambda tm: tm["mon"] // 3 + 1),
    "m": (2, lambda tm: tm["mon"] + 1),
    "j": (3, lambda tm: tm["yday"] + 1),
    "w": (1, lambda tm: tm["wday"]),
    "u": (1, lambda tm: (tm["wday"] - 1) % 7 + 1),
    "M": (2, lambda tm: tm["min"]),
    "S": (2, lambda tm: tm["sec"]),
    "N": (9, lambda tm: 0),
    "s": (1, lambda tm: tm["epoch"]),
    **dict.fromkeys("de", (2, lambda tm: tm["mday"])),
    **dict.fromkeys("Hk", (2, lambda tm: tm["hour"])),
    **dict.fromkeys("Il", (2, lambda tm: tm["hour"] % 12 or 12)),
}
_TEXTS: dict[str, Converter] = {
    "A": lambda tm, zone: _get_name(WEEKDAYS, tm["wday"]),
    "a": lambda tm, zone: _get_name(WEEKDAYS, tm["wday"])[:3],
    "B": lambda tm, zone: _get_name(MONTHS, tm["mon"]),
    **dict.fromkeys("bh", lambda tm, zone: _get_name(MONTHS, tm["mon"])[:3]),
    **dict.fromkeys("pP", lambda tm, zone: "PM" if tm["hour"] > 11 else "AM"),
    "Z": lambda tm, zone: zone,
    "n": lambda tm, zone: "\n",
    "t": lambda tm, zone: "\t",
    "%": lambda tm, zone: "%",
}


def _format_offset(seconds: int, separator: str, width: int, padding: str) -> str:
    hours, minutes = divmod(abs(seconds) // 60, 60)
    digits = f"{hours}{separator}{minutes:02}" if separator or hours else str(minutes)
    text = ("-" if seconds < 0 else "+") + digits
    return text.zfill(width) if padding == "0" else text.rjust(width)


def _compile_conversion(match: re.Match[str]) -> Converter:
    flags, width_digits, letter = match.groups()
    is_offset = letter in ("z", ":z")
    padding = "0" if is_offset or (letter in _NUMBERS and letter not in "ekl") else " "
    for flag in flags:
        padding = _PADDING.get(flag, padding)
    default_width = _NUMBERS[letter][0] if letter in _NUMBERS else is_offset * (4 + len(letter))
    width = int(width_digits or default_width) if padding else 0
    if is_offset:
        return lambda tm, zone: _format_offset(tm["gmtoff"], letter[:-1], width, padding)
    if letter in _NUMBERS:
        get_number, pad = _NUMBERS[letter][1], str.zfill if padding == "0" else str.rjust
        return lambda tm, zone: pad(str(get_number(tm)), width)
    if letter in COMPOSITE_CONVERSIONS:
        get_text = _compile_template(COMPOSITE_CONVERSIONS[letter])
    else:
        get_text = _TEXTS.get(letter, lambda tm, zone: match[0])
    change_case: Callable[[str], str] = str
    if letter == "P" or ("#" in flags and letter in "pZ"):
        change_case = str.lower
    elif "^" in flags or ("#" in flags and letter in "aAbBh"):
        change_case = str.upper
    return lambda tm, zone: change_case(get_text(tm, zone)).rjust(width, padding or " ")


@lru_cache(maxsize=256)
def _compile_template(template: str) -> Converter:
    converters = list(map(_compile_conversion, _CONVERSION.finditer(template)))
    layout = _CONVERSION.sub("{}", template.replace("{", "{{").replace("}", "}}"))
    return lambda tm, zone: layout.format(*[convert(tm, zone) for convert in converters])


def format_time(template: str, fields: Fields, zone: str = "") -> str:
    """Expand `template` with the `fields` of a C `struct tm`. `%s` reads the field "epoch"."""
    return _compile_template(template)(fields, zone)
