"""TeX and LaTeX labels."""

import warnings

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure

from pyoctave.graphics.render.fonts import TextStyle, get_font_properties
from pyoctave.graphics.render.labels import Label
from support.pixels import BLUE, RED, count_color, render_pixels

STYLE = TextStyle(10.0)


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        (r"\alpha_1^2", "α₁²"),
        ("$5 or 50%, $6", "$5 or 50%, $6"),
        (r"a\_b \unknown \{x\}", r"a_b \unknown {x}"),
        (r"20^\circC", "20°C"),
        ("café Привет", "café Привет"),
    ],
)
def test_tex_text(source, expected):
    assert Label(source, STYLE).text == expected


def test_tex_styles_end_with_their_group():
    spans = Label(r"a{\bf\color{red}b\fontsize{20}c\rm\itd}\fontname{Times}e", STYLE).spans
    bold = STYLE._replace(weight="bold", color=(1, 0, 0))
    assert [(span.text, span.style) for span in spans] == [
        ("a", STYLE),
        ("b", bold),
        ("c", bold._replace(size=20)),
        ("d", bold._replace(size=20, weight="normal", slant="italic")),
        ("e", STYLE._replace(font_name="Times")),
    ]


def test_a_subscript_and_a_superscript_are_stacked():
    assert Label("x_{max}^{a}", STYLE).width == Label("x_{max}", STYLE).width


def test_a_missing_font_is_replaced_by_a_similar_one():
    font = get_font_properties(STYLE._replace(font_name="Courier Imaginary"))
    assert font.get_family()[0] == "DejaVu Sans Mono"


@pytest.mark.parametrize(
    "command",
    [
        "title(s)",
        "title({'first', s})",
        "xlabel(s)",
        "ylabel(s)",
        "view(3); zlabel(s)",
        "view(3); text(2, 2, 0, s)",
        "text(2, 2, s)",
        "legend(s)",
        "set(gca, 'xticklabel', {s})",
        "view(3); set(gca, 'zticklabel', {s})",
        "sgtitle(s)",
        "xline(2, 'k', s)",
        "colormap(gray); ylabel(colorbar, s)",
        "annotation('textbox', [.3 .3 .2 .2], 'string', s)",
    ],
)
def test_colors_apply_in_every_kind_of_label(octave, command):
    source = r"s = '\fontsize{20}\bf\color{red}HH\color[rgb]{0 0 1}HH'"
    pixels = render_pixels(octave, f"{source}; plot(1:3, 'k'); {command}")
    assert count_color(pixels, RED) > 20
    assert count_color(pixels, BLUE) > 20


@pytest.mark.parametrize(
    "source",
    [
        r"$\displaystyle\int_0^\infty \frac{x^3}{e^x-1}\,dx \le \frac12$",
        r"$$\left(\sum\limits_{k=1}^n a_k\right)^2 \quad\mbox{if } x\ge 0$$",
        r"\(\dfrac{a}{b}\) \[\sqrt2 \ne \big|x\big|\]",
        r"\textbf{a} \textit{b} \emph{c} 5\%~of\quad it caf\'e {\Large d}",
        r"$\text{a b}\textbf{c d}\textrm{e}\mathrm{m/s^2} 5\% a~b \mathbf x {a \over b}$",
        r"$\begin{bmatrix}1&2\\3&4\end{bmatrix} \begin{cases}0 & x<0\\1 & x\geq0\end{cases}$",
        r"$a\textcolor{red}{y^2}\color{blue}b$",
        r"$\|x\|_2 \hat\beta \dot{x} \lim_{n\to\infty} \mathbb{R} \operatorname{Re} 90^\circ$",
    ],
)
def test_common_latex_is_typeset(source):
    with warnings.catch_warnings(action="error"):
        label = Label(source, STYLE, "latex")
    assert not any("\\" in span.text for span in label.spans if not span.is_math)


def test_unknown_latex_is_drawn_literally_with_one_warning(octave):
    label = r"'$\nosuch{x}$', 'interpreter', 'latex'"
    pixels = render_pixels(octave, f"axis off; title({label}); text(.5, .5, {label})")
    assert pixels.min() < 100
    assert octave.stderr.count("warning") == 1
    assert r"cannot typeset '\nosuch'" in octave.stderr


FRAGMENTS = r"""
    $ $$ { } ^ _ \ \\ a 1 é & % # ~ \( \) \[ \] \frac \sqrt \left( \right) \textbf \text \mbox \bf
    \color{red} \color{x} \color[rgb]{2,0,0} \textcolor{blue} \fontsize{1e9}
    \fontsize{nan} \fontname{x}
    \begin{pmatrix} \end{pmatrix} \' \alpha \newline \over
"""


@settings(max_examples=150)
@given(
    st.lists(st.sampled_from([*FRAGMENTS.split(), " ", "\n"]), max_size=12),
    st.sampled_from(["tex", "latex", "none"]),
)
def test_any_label_can_be_drawn(fragments, interpreter):
    canvas = FigureCanvasAgg(Figure((1, 1), 20))
    with warnings.catch_warnings(action="ignore"):
        label = Label("".join(fragments), STYLE, interpreter)
        label.apply_to(canvas.figure.text(0.5, 0.5, ""))
        canvas.draw()
    assert label.width >= 0
