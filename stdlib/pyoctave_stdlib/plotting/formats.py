"""Format strings such as "r--o", with the digits and signs of Octave 2.1."""

import re
from functools import lru_cache
from typing import Any

from pyoctave.graphics.property_validators import COLORS
from pyoctave.values.conversion import decode_octave_string

Style = dict[str, Any]

_COLOR_LETTERS = {name[0]: rgb for name, rgb in COLORS.items() if name != "black"}
_LEGACY_COLORS = dict(
    zip("123456", [*(_COLOR_LETTERS[letter] for letter in "rgbmc"), (0.6, 0.3, 0.1)])
)
_LEGACY_MARKERS = dict(zip("123456", "*+oxps"))
_LEGACY_OBJECT_TYPES = {"L": "stair", "#": "bar"}
_TOKEN = re.compile(
    r";(?P<displayname>[^;]*);|(?P<linestyle>--|-\.|-|:)"
    rf"|(?P<color>{'|'.join(COLORS)}|[rgbcmyw])"
    r"|(?P<marker>square|diamond|pentagram|hexagram|[+o*.x|_sd^v><ph])"
    r"|(?P<digit>[1-6])|(?P<object_type>[L#])|(?P<points>@)| "
)


def parse_format(text: str) -> Style | None:
    """Return the properties, and any "object_type", that `text` sets, or None if it is invalid."""
    style = _parse_cached(text)
    return None if style is None else style.copy()


@lru_cache(maxsize=256)
def _parse_cached(text: str) -> Style | None:
    style: Style = {}
    digits, offset = "", 0
    while offset < len(text):
        if not (token := _TOKEN.match(text, offset)):
            return None
        offset = token.end()
        if token.lastgroup == "digit":
            digits += token[0]
        elif token.lastgroup:
            style[token.lastgroup] = decode_octave_string(token[token.lastgroup])
    if len(digits) > 2:
        return None
    if "color" in style:
        style["color"] = COLORS.get(style["color"]) or _COLOR_LETTERS[style["color"]]
    if "object_type" in style:
        style["object_type"] = _LEGACY_OBJECT_TYPES[style["object_type"]]
    if digits:
        style["color"] = _LEGACY_COLORS[digits[0]]
    if digits[1:]:
        style["marker"] = _LEGACY_MARKERS[digits[1]]
    if style.pop("points", None):
        style.setdefault("marker", "+")
    if "marker" in style:
        style.setdefault("linestyle", "none")
    return style


def parse_line_format(text: str) -> Style | None:
    """Like `parse_format`, but return None for a format that selects an object type."""
    style = parse_format(text)
    return None if style and "object_type" in style else style
