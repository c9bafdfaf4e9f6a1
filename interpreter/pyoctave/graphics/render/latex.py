"""The parser for labels whose `interpreter` is "latex". Formulas are typeset by mathtext."""

import re
import unicodedata
import warnings
from collections.abc import Iterator
from functools import lru_cache
from itertools import zip_longest

lazy from matplotlib.mathtext import MathTextParser

from pyoctave.graphics.render import tex
from pyoctave.graphics.render.fonts import LabelWarning, Span, TextStyle

_TEXT_FONT = "STIXGeneral"
# Computer Modern has a small x-height; this matches it to the sans-serif labels.
_FONT_SCALE = 1.15
# In points. Nested scripts of a smaller formula would be too small for FreeType.
_MIN_FORMULA_SIZE = 6.5
_COMMAND = r"\\[A-Za-z]+"
_GROUP = r"\{(?:\\.|[^{}\\])*+\}"
for _ in range(4):
    _GROUP = rf"\{{(?:\\.|[^{{}}\\]|{_GROUP})*+\}}"
_COLOR_ARGUMENT = r"(?:\[rgb\])?\{[^{}]*\}"
_TOKEN = re.compile(
    r"\$\$.+?\$\$|\$(?:\\.|[^$\\])+\$|\\\(.+?\\\)|\\\[.+?\\\]"
    r"|\\begin\{(?:equation|displaymath)\*?\}.+?\\end\{(?:equation|displaymath)\*?\}"
    rf"|\\(?:text)?color{_COLOR_ARGUMENT}|\\fontsize\{{[^{{}}]*\}}(?:\{{[^{{}}]*\}})?"
    r"""|\\['`^"~=.](?:[A-Za-z]|\{[A-Za-z]\})|\\[cvuHr]\{[A-Za-z]\}"""
    rf"|{_COMMAND} *|\\.|---?|``|''|.",
    re.DOTALL,
)
_FORMULA = re.compile(
    r"(\$\$|\$|\\[(\[]|\\begin\{[^}]*\})(.+?)(?:\$\$?|\\[)\]]|\\end\{[^}]*\})", re.S
)
_ACCENTS = dict(
    zip("'`^\"~=.cvuHr", "\u0301\u0300\u0302\u0308\u0303\u0304\u0307\u0327\u030c\u0306\u030b\u030a")
)
_TEXT_SYMBOLS = {
    **{f"\\{name}": symbol for name, symbol in tex.SYMBOLS.items()},
    **{f"\\{character}": character for character in "%$&#_{} "},
    **dict.fromkeys(("~", r"\;", r"\:"), " "),
    **dict.fromkeys((r"\!", r"\/", r"\selectfont", r"\displaystyle", r"\centering"), ""),
    "--": "–",
    "---": "—",
    "``": "“",
    "''": "”",
    "\\\\": "\n",
    r"\,": "\u2009",
    r"\quad": " " * 4,
    r"\qquad": " " * 8,
    r"\textdegree": "°",
    r"\textmu": "µ",
    r"\ss": "ß",
    r"\o": "ø",
    r"\O": "Ø",
    r"\aa": "å",
    r"\AA": "Å",
    r"\ae": "æ",
    r"\textbackslash": "\\",
    r"\LaTeX": "LaTeX",
    r"\TeX": "TeX",
}
_FONT_SWITCHES: dict[str, dict] = {
    **tex.FONT_SWITCHES,
    **dict.fromkeys((r"\bfseries", r"\boldmath"), tex.FONT_SWITCHES[r"\bf"]),
    **dict.fromkeys((r"\itshape", r"\em"), tex.FONT_SWITCHES[r"\it"]),
    r"\tt": {"font_name": "mono"},
    r"\sf": {"font_name": "sans"},
}
_FONT_COMMANDS: dict[str, dict] = {
    **{rf"\text{switch[1:]}": change for switch, change in _FONT_SWITCHES.items()},
    **{name: {} for name in (r"\text", r"\mbox", r"\hbox", r"\textnormal", r"\textup")},
    r"\emph": tex.FONT_SWITCHES[r"\it"],
}
_SIZE_SWITCHES = dict(
    zip(
        r"\tiny \scriptsize \footnotesize \small \normalsize".split()
        + r"\large \Large \LARGE \huge \Huge".split(),
        (0.5, 0.7, 0.8, 0.9, 1.0, 1.2, 1.44, 1.73, 2.07, 2.49),
    )
)
_MATH_ALIASES = {
    **dict.fromkeys(
        r"\displaystyle \textstyle \scriptstyle \limits \nolimits \nonumber".split(), ""
    ),
    **{f"\\{size}{side}": "" for size in ("big", "Big", "bigg", "Bigg") for side in ("", *"lrm")},
    **dict.fromkeys(_SIZE_SWITCHES, ""),
    r"\le": r"\leq",
    r"\ge": r"\geq",
    r"\ne": r"\neq",
    r"\lt": "<",
    r"\gt": ">",
    r"\implies": r"\Longrightarrow",
    r"\iff": r"\Longleftrightarrow",
    r"\gets": r"\leftarrow",
    r"\land": r"\wedge",
    r"\lor": r"\vee",
    r"\lnot": r"\neg",
    r"\bmod": r"\ \mathrm{mod}\ ",
    r"\lvert": "|",
    r"\rvert": "|",
    r"\lVert": r"\Vert",
    r"\rVert": r"\Vert",
    r"\tfrac": r"\frac",
    r"\cfrac": r"\dfrac",
    r"\stackrel": r"\overset",
    r"\bm": r"\boldsymbol",
    r"\dbinom": r"\binom",
    r"\mathnormal": r"\mathit",
    r"\textdegree": r"{}^\circ",
}
_MATH_TEXT_FONTS = {"textbf": "mathbf", "textit": "mathit", "emph": "mathit", "texttt": "mathtt"}
_MATRIX_DELIMITERS = {"pmatrix": "()", "bmatrix": "[]", "vmatrix": "||", "cases": (r"\{", ".")}
_ARGUMENT = rf"\s*({_GROUP}|{_COMMAND}|[^\s\\{{}}\[])"


def _rewrite_text_command(match: re.Match[str]) -> str:
    """Rewrite text inside a formula. mathtext drops unescaped spaces and does not nest `$`."""
    font = _MATH_TEXT_FONTS.get(match[1], "mathrm")
    return rf"\{font}" + re.sub(r"(?<!\\) ", r"\\ ", match[2]).replace("-", r"\text{-}")


def _rewrite_matrix(match: re.Match[str]) -> str:
    """Return a matrix environment as one `\\substack` per column."""
    body = re.sub(r"^\{[lcr| ]*\}", "", match[2]) if match[1] == "array" else match[2]
    rows = [row.split("&") for row in body.split("\\\\") if row.strip()]
    columns = (
        r"\\".join(rf"\phantom{{|}}{cell}\phantom{{|}}" for cell in column)
        for column in zip_longest(*rows, fillvalue="")
    )
    stacks = r"\quad".join(rf"\substack{{{column}}}" for column in columns)
    left, right = _MATRIX_DELIMITERS.get(match[1], "..")
    return rf"\left{left}{stacks}\right{right}"


def _brace_arguments(match: re.Match[str]) -> str:
    name, *arguments = match.groups()
    braced = (part if part[0] == "{" else f"{{{part}}}" for part in arguments)
    return name + "".join(map(_add_braces, braced))


def _add_braces(formula: str) -> str:
    """Brace the single-token arguments in `formula`, which LaTeX allows and mathtext rejects."""
    formula = re.sub(
        rf"(\\d?frac|\\binom)(?![A-Za-z]){_ARGUMENT}{_ARGUMENT}", _brace_arguments, formula
    )
    unary = r"(\\(?:sqrt|overline|boldsymbol|math(?:bf|rm|it|cal|bb|sf|tt)))(?![A-Za-z])"
    return re.sub(unary + _ARGUMENT, _brace_arguments, formula)


def _rewrite_formula(formula: str, is_display: bool) -> str:
    """Return `formula` in the subset of LaTeX that mathtext parses."""
    if is_display or r"\displaystyle" in formula:
        formula = formula.replace(r"\frac", r"\dfrac")
    formula = re.sub(
        r"\\begin\{(\w?matrix|array|cases)\}(.*?)\\end\{\1\}",
        _rewrite_matrix,
        formula.replace("\n", " "),
    )
    formula = re.sub(
        rf"\\(text(?:bf|it|tt|rm|sf|normal)?|[mh]box|emph)\s*({_GROUP})",
        _rewrite_text_command,
        formula,
    )
    formula = re.sub(r"\{([^{}]*)\\over\b([^{}]*)\}", r"\\frac{\1}{\2}", formula)
    formula = re.sub(rf"\\pmod\s*({_GROUP})", r"\\ (\\mathrm{mod}\\ \1)", formula)
    formula = re.sub(r"(?<!\\)([%#])", r"\\\1", formula).replace(r"\&", r"\text{&}")
    aliased = re.sub(
        rf"\\\\|{_COMMAND}",
        lambda match: f" {_MATH_ALIASES[match[0]]} " if match[0] in _MATH_ALIASES else match[0],
        formula,
    )
    return _add_braces(aliased)


@lru_cache(maxsize=1024)
def _find_syntax_error(formula: str) -> str | None:
    """Return the command that mathtext rejects, "" for another error, or None if it is valid."""
    try:
        MathTextParser("path").parse(f"${formula}$")
    except (ValueError, RecursionError) as error:
        unknown = re.search(rf"Unknown symbol: ({_COMMAND})", str(error))
        return unknown[1] if unknown else ""
    return None


def _warn_literal(source: str) -> None:
    message = f"cannot typeset '{source}' in a LaTeX label; it is drawn literally"
    warnings.warn(message, LabelWarning, 1)


def _parse_formula(token: str, style: TextStyle, depth: int) -> Iterator[Span]:
    match = _FORMULA.fullmatch(token)
    assert match
    opening, source = match.groups()
    # mathtext has no colors, so a formula is split where its color changes.
    colored = re.sub(
        rf"(\\textcolor{_COLOR_ARGUMENT})({_GROUP})|\{{(\\color{_COLOR_ARGUMENT})([^{{}}]*)\}}",
        lambda part: rf"{{}}\){part[1] or ''}{{{part[3] or ''}\({part[2] or part[4]}\)}}\({{}}",
        source,
    )
    if colored == source:
        colored = re.sub(rf"\\color{_COLOR_ARGUMENT}", r"{}\\)\g<0>\\({}", source)
    if colored != source and depth < tex.MAX_NESTING:
        yield from _parse_group(iter(_TOKEN.findall(rf"\({colored}\)")), style, tex.MAX_NESTING - 1)
        return
    formula = _rewrite_formula(source, opening not in ("$", r"\("))
    if not formula.strip("{} "):
        return
    if (command := _find_syntax_error(formula)) is None:
        yield Span(formula, style._replace(size=max(style.size, _MIN_FORMULA_SIZE)), is_math=True)
    else:
        _warn_literal(command or source)
        yield Span(source, style)


def _parse_group(
    tokens: Iterator[str], style: TextStyle, depth: int, is_single: bool = False
) -> Iterator[Span]:
    """Yield the spans up to the closing brace or, if `is_single`, of one token."""
    initial_size, can_nest = style.size, depth < 2 * tex.MAX_NESTING
    for token in tokens:
        name = token.rstrip() if token[1:2].isalpha() else token
        if _FORMULA.fullmatch(token):
            yield from _parse_formula(token, style, depth)
        elif token == "{" and can_nest:
            yield from _parse_group(tokens, style, depth + 1)
        elif token == "}" and depth:
            return
        elif name in _FONT_COMMANDS and can_nest:
            yield from _parse_group(tokens, style._replace(**_FONT_COMMANDS[name]), depth + 1, True)
        elif name in _FONT_SWITCHES:
            style = style._replace(**_FONT_SWITCHES[name])
        elif name in _SIZE_SWITCHES:
            style = style._replace(size=initial_size * _SIZE_SWITCHES[name])
        elif name.startswith(r"\textcolor") and name.endswith("}") and can_nest:
            colored = tex.apply_style_command(style, name.replace("text", "", 1))
            yield from _parse_group(tokens, colored, depth + 1, True)
        elif name.startswith((r"\color", r"\fontsize")) and name.endswith("}"):
            style = tex.apply_style_command(style, name[: name.index("}") + 1].replace("pt}", "}"))
        elif name in _TEXT_SYMBOLS:
            yield Span(_TEXT_SYMBOLS[name], style)
        elif accented := re.fullmatch(r"\\([^A-Za-z]|[cvuHr](?=\{))\{?([A-Za-z])\}?", name):
            yield Span(unicodedata.normalize("NFC", accented[2] + _ACCENTS[accented[1]]), style)
        else:
            if token.startswith("\\"):
                _warn_literal(name)
            yield Span(token, style)
        if is_single:
            return


def parse_latex(text: str, style: TextStyle) -> list[Span]:
    style = style._replace(size=style.size * _FONT_SCALE, font_name=_TEXT_FONT, weight="normal")
    return tex.merge_spans(_parse_group(iter(_TOKEN.findall(text)), style, 0))
