"""The parser for labels whose `interpreter` is "tex"."""

import re
import unicodedata
import warnings
from collections.abc import Iterable, Iterator
from itertools import groupby

from matplotlib.colors import CSS4_COLORS, to_rgb

from pyoctave.graphics.property_validators import COLORS
from pyoctave.graphics.render.fonts import MAX_FONT_SIZE, LabelWarning, Span, TextStyle

_GREEK = (
    "alpha beta gamma delta epsilon zeta eta theta iota kappa lambda mu nu xi omicron pi rho sigma "
    "tau upsilon phi chi psi omega"
)
_OPERATORS = (
    "vartheta ϑ varpi ϖ varsigma ς varphi φ varepsilon ε aleph ℵ wp ℘ Re ℜ Im ℑ partial ∂ infty ∞ "
    "prime ′ nabla ∇ surd √ sqrt √ angle ∠ forall ∀ exists ∃ neg ¬ int ∫ sum ∑ prod ∏ pm ± mp ∓ "
    "cdot ⋅ times × ast ∗ circ ∘ deg ° bullet ∙ div ÷ cap ∩ cup ∪ vee ∨ wedge ∧ otimes ⊗ oplus ⊕ "
    "oslash ⊘ leq ≤ le ≤ geq ≥ ge ≥ neq ≠ ne ≠ equiv ≡ approx ≈ cong ≅ sim ∼ propto ∝ subset ⊂ "
    "subseteq ⊆ supset ⊃ supseteq ⊇ in ∈ notin ∉ ni ∋ mid ∣ perp ⊥ leftarrow ← Leftarrow ⇐ to → "
    "rightarrow → Rightarrow ⇒ leftrightarrow ↔ Leftrightarrow ⇔ uparrow ↑ downarrow ↓ ldots … "
    "dots … lfloor ⌊ rfloor ⌋ lceil ⌈ rceil ⌉ langle ⟨ rangle ⟩ copyright © hbar ℏ ell ℓ "
    "clubsuit ♣ diamondsuit ♢ heartsuit ♡ spadesuit ♠ emptyset ∅ newline \n"
)
SYMBOLS = dict(re.findall(r"([A-Za-z]+) (.)", _OPERATORS, re.DOTALL)) | {
    spell(name): unicodedata.lookup(f"GREEK {case} LETTER {name.replace('lambda', 'lamda')}")
    for name in _GREEK.split()
    for spell, case in ((str.lower, "SMALL"), (str.title, "CAPITAL"))
}
_UNICODE_SCRIPTS = {
    "^": dict(zip("0123456789+-=()n", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁼⁽⁾ⁿ")),
    "_": dict(zip("0123456789+-=()", "₀₁₂₃₄₅₆₇₈₉₊₋₌₍₎")),
}
FONT_SWITCHES: dict[str, dict] = {
    r"\bf": {"weight": "bold"},
    r"\it": {"slant": "italic"},
    r"\sl": {"slant": "oblique"},
    r"\rm": {"weight": "normal", "slant": "normal"},
}
_CHARACTERS = {f"\\{name}": symbol for name, symbol in SYMBOLS.items()} | {r"\o": "ο", r"\0": "∅"}
_COMMANDS = "|".join(sorted([*SYMBOLS, "bf", "it", "sl", "rm", "0"], key=len, reverse=True))
_TOKEN = re.compile(
    rf"\\(?:fontname|fontsize|color(?:\[rgb\])?) *\{{[^}}]*\}}"
    rf"|\\(?:{_COMMANDS}|o\b|[\\{{}}_^%$])|.",
    re.DOTALL,
)
_DEGREE = re.compile(r"(?<!\\)\^(?:\\circ|\{\\circ\})")
MAX_NESTING = 20
_SCRIPT_SCALE = 0.7
_SCRIPT_RISES = {"^": 0.4, "_": -0.2}  # in units of the font size


def apply_style_command(style: TextStyle, command: str) -> TextStyle:
    r"""Return `style` after a `\color`, `\fontname` or `\fontsize` command with its argument."""
    name, argument = (part.strip() for part in command[:-1].split("{", 1))
    try:
        if name == r"\fontname":
            return style._replace(font_name=argument)
        if name == r"\color" and (key := argument.lower()) in CSS4_COLORS:
            return style._replace(color=COLORS.get(key) or to_rgb(key))
        numbers = tuple(map(float, argument.replace(",", " ").split()))
        if name != r"\fontsize":
            return style._replace(color=to_rgb(numbers if len(numbers) == 3 else "invalid"))
        if len(numbers) == 1 and numbers[0] > 0:
            return style._replace(size=min(numbers[0], MAX_FONT_SIZE))
    except ValueError:
        pass
    warnings.warn(f"ignoring {command} in a label: invalid argument", LabelWarning, 1)
    return style


def _parse_group(
    tokens: Iterator[str], style: TextStyle, script: str, depth: int, is_single: bool = False
) -> Iterator[Span]:
    """Yield a span per character, up to the closing brace or, if `is_single`, for one token."""
    for token in tokens:
        if token == "{" and depth < MAX_NESTING:
            yield from _parse_group(tokens, style, script, depth + 1)
        elif token in _SCRIPT_RISES and depth < MAX_NESTING:
            rise = style.rise + _SCRIPT_RISES[token] * style.size
            smaller = style._replace(size=style.size * _SCRIPT_SCALE, rise=rise)
            yield from _parse_group(tokens, smaller, script or token, depth + 1, is_single=True)
        elif token == "}" and depth:
            return
        elif token in FONT_SWITCHES:
            style = style._replace(**FONT_SWITCHES[token])
        elif len(token) > 2 and token.endswith("}"):
            style = apply_style_command(style, token)
        else:
            yield Span(_CHARACTERS.get(token, token[-1]), style, script)
        if is_single:
            return


def merge_spans(spans: Iterable[Span]) -> list[Span]:
    """Join adjacent spans that differ only in their text."""
    groups = groupby(spans, key=lambda span: span[1:])
    return [Span("".join(span.text for span in group), *key) for key, group in groups]


def _convert_script(span: Span, style: TextStyle) -> Span:
    """Return `span` in Unicode script characters, if it is a first-level script of `style`."""
    if span.text in _UNICODE_SCRIPTS.get(span.script, ()):
        rise = _SCRIPT_RISES[span.script] * style.size
        if span.style == style._replace(size=style.size * _SCRIPT_SCALE, rise=rise):
            return Span(_UNICODE_SCRIPTS[span.script][span.text], style)
    return span


def parse_tex(text: str, style: TextStyle) -> list[Span]:
    if not re.search(r"[\\^_{]", text):
        return [Span(text, style)]
    spans = list(_parse_group(iter(_TOKEN.findall(_DEGREE.sub("°", text))), style, "", 0))
    # A label that reduces to a single span, such as 10^{3}, is much faster to draw.
    converted = merge_spans(_convert_script(span, style) for span in spans)
    return converted if len(converted) == 1 else merge_spans(spans)
