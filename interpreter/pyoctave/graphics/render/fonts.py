"""Text styles, and the installed fonts that draw them."""

import warnings
from functools import cache
from typing import Any, NamedTuple

from matplotlib.font_manager import FontProperties, findfont, fontManager, get_font

# FreeType cannot rasterize much larger glyphs at print resolutions.
MAX_FONT_SIZE = 400.0
_DEFAULT_FAMILY = "DejaVu Sans"
_SUBSTITUTES = {
    **dict.fromkeys(("courier", "mono", "consol", "fixed"), "DejaVu Sans Mono"),
    "sans": _DEFAULT_FAMILY,
    **dict.fromkeys(("times", "serif", "roman", "georgia", "cambria"), "DejaVu Serif"),
}


class LabelWarning(UserWarning):
    """Part of a label could not be drawn as written."""


class TextStyle(NamedTuple):
    """`size` and `rise`, the offset from the baseline, are in points."""

    size: float
    color: Any = "black"
    font_name: str = "*"
    weight: str = "normal"
    slant: Any = "normal"
    rise: float = 0.0


class Span(NamedTuple):
    """Text in one style. `script` is "^" or "_" in a superscript or subscript."""

    text: str
    style: TextStyle
    script: str = ""
    is_math: bool = False


@cache
def _find_family(font_name: str) -> str:
    name = font_name.lower()
    installed = (entry.name for entry in fontManager.ttflist if entry.name.lower() == name)
    similar = (family for keyword, family in _SUBSTITUTES.items() if keyword in name)
    return next(installed, None) or next(similar, _DEFAULT_FAMILY)


@cache
def _find_fallback_family(character: str) -> str | None:
    if get_font(findfont(FontProperties([_DEFAULT_FAMILY]))).get_char_index(ord(character)):
        return _DEFAULT_FAMILY
    for entry in sorted(fontManager.ttflist, key=lambda entry: entry.name):
        try:
            # "Last Resort" has a placeholder for every character.
            if "Last" not in entry.name and get_font(entry.fname).get_char_index(ord(character)):
                return entry.name
        except OSError, RuntimeError:  # the font cache lists a file that was removed or is corrupt
            continue
    return None


def get_font_properties(style: TextStyle, text: str = "") -> FontProperties:
    """Return the font for `style`, with fallback families for the characters of `text`."""
    families = [_find_family(style.font_name), _DEFAULT_FAMILY]
    characters = [part for part in dict.fromkeys(text) if not part.isascii() and part.isprintable()]
    fallbacks = {character: _find_fallback_family(character) for character in characters}
    if missing := "".join(character for character, family in fallbacks.items() if not family):
        warnings.warn(f"no installed font has the characters '{missing}'", LabelWarning, 1)
    return FontProperties(
        family=list(dict.fromkeys([*families, *filter(None, fallbacks.values())])),
        style=style.slant,
        weight=style.weight,
        size=min(max(style.size, 1.0), MAX_FONT_SIZE),
        math_fontfamily="cm",
    )
