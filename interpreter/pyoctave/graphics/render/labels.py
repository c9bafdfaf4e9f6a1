"""Labels with several styles, drawn through any matplotlib `Text`."""

from functools import cached_property, lru_cache
from typing import Any, NamedTuple

from matplotlib.patheffects import AbstractPathEffect
from matplotlib.text import Text
from matplotlib.textpath import text_to_path
from matplotlib.transforms import Affine2D, IdentityTransform

from pyoctave.graphics.render.fonts import MAX_FONT_SIZE, Span, TextStyle, get_font_properties
from pyoctave.graphics.render.tex import parse_tex
lazy from pyoctave.graphics.render.latex import parse_latex

# In units of the font size.
_ASCENT, _DESCENT, _LINE_GAP = 0.78, 0.24, 0.2
# Text is measured at this size, where hinting does not distort it.
_MEASURING_SIZE = 100.0


def _get_source(span: Span) -> str:
    return f"${span.text}$" if span.is_math else span.text


@lru_cache(maxsize=4096)
def _measure_span(span: Span) -> tuple[float, float, float]:
    """Return the advance width, the ascent and the descent, in points."""
    font = get_font_properties(span.style, span.text)
    size, measure = font.get_size_in_points(), text_to_path.get_text_width_height_descent
    font.set_size(_MEASURING_SIZE)
    scale = size / _MEASURING_SIZE
    if span.is_math:
        width, height, descent = (part * scale for part in measure(_get_source(span), font, True))
        return width, max(height - descent, _ASCENT * size), max(descent, _DESCENT * size)
    # The bars make leading and trailing spaces count.
    width = measure(f"|{span.text}|", font, False)[0] - measure("||", font, False)[0]
    return width * scale, _ASCENT * size, _DESCENT * size


def _split_lines(spans: list[Span]) -> list[list[Span]]:
    lines: list[list[Span]] = [[]]
    for span in spans:
        first, *others = span.text.split("\n")
        lines[-1].append(span._replace(text=first))
        lines += [[span._replace(text=text)] for text in others]
    return lines


def _get_offsets(line: list[Span]) -> list[float]:
    """Return the x of each span, then the width of `line`. Sub- and superscripts are stacked."""
    offsets, x, end, script_start, script = [], 0.0, 0.0, None, ""
    for span in line:
        if span.script != script:
            if span.script and script_start is not None:
                x, script_start = script_start, None
            else:
                x, script_start = end, end if span.script else None
        script = span.script
        offsets.append(x)
        x += _measure_span(span)[0]
        end = max(end, x)
    return [*offsets, end]


class _Layout(NamedTuple):
    width: float
    height: float
    descent: float  # of the last line
    # Each span with its x, its distance below the top, and the width of its line.
    positions: list[tuple[Span, float, float, float]]


class Label:
    """Parsed text. `width` and `height` are in points."""

    def __init__(self, text: str, style: TextStyle, interpreter: str = "tex") -> None:
        text = text.replace("\t", "    ").replace("\r", "")
        if interpreter == "none":
            self.spans = [Span(text, style)]
        else:
            self.spans = (parse_latex if interpreter == "latex" else parse_tex)(text, style)
        self.text = "".join(span.text for span in self.spans)

    @cached_property
    def layout(self) -> _Layout:
        width = height = descent = 0.0
        positions: list[tuple[Span, float, float, float]] = []
        for line in _split_lines(self.spans) if self.text else ():
            *offsets, line_width = _get_offsets(line)
            metrics = [(*_measure_span(span)[1:], span.style.rise) for span in line]
            gap = _LINE_GAP * min(line[0].style.size, MAX_FONT_SIZE) * bool(positions)
            baseline = height + gap + max(above + rise for above, _, rise in metrics)
            descent = max(below - rise for _, below, rise in metrics)
            width, height = max(width, line_width), baseline + descent
            positions += [
                (span, x, baseline - span.style.rise, line_width) for span, x in zip(line, offsets)
            ]
        return _Layout(width, height, descent, positions)

    @property
    def width(self) -> float:
        return self.layout.width

    @property
    def height(self) -> float:
        return self.layout.height

    def apply_to(self, artist: Text) -> Text:
        """Make `artist` draw this label. Set its alignment first."""
        if len(self.spans) == 1 or not self.text:
            return _set_span(artist, self.spans[0] if self.text else Span("", TextStyle(10.0)))
        # matplotlib positions a placeholder of the same extent, and the path effect draws over it.
        text = max(self.text.split("\n"), key=len).strip() or "."
        size = 10 * self.width / max(_measure_span(Span(text, TextStyle(10.0)))[0], 1.0)
        if not 1 <= size <= MAX_FONT_SIZE:
            text, size = "0" * max(1, round(self.width / 6.36)), 10.0
        _set_span(artist, Span(text, TextStyle(size)))
        artist.set_linespacing(self.height / size)
        is_on_baseline = artist.get_verticalalignment() == "baseline"
        if is_on_baseline:
            artist.set_verticalalignment("bottom")
        artist.set_path_effects([_SpanEffect(self, artist, self.layout.descent * is_on_baseline)])
        return artist


def _set_span(artist: Text, span: Span) -> Text:
    artist.set_text(_get_source(span))
    artist.set_parse_math(span.is_math)
    artist.set_fontproperties(get_font_properties(span.style, span.text))
    artist.set_color(span.style.color)
    return artist


class _SpanEffect(AbstractPathEffect):
    """Draws the spans of `label` instead of the glyphs of `placeholder`, `drop` points lower."""

    def __init__(self, label: Label, placeholder: Text, drop: float) -> None:
        super().__init__()
        self.label, self.placeholder, self.drop = label, placeholder, drop

    def draw_path(
        self, renderer: Any, gc: Any, tpath: Any, affine: Any, rgbFace: Any = None
    ) -> None:
        label, placeholder = self.label, self.placeholder
        angle, extent = placeholder.get_rotation(), Text.get_window_extent(placeholder, renderer)
        transform = Affine2D().scale(renderer.points_to_pixels(1.0)).rotate_deg(angle)
        transform.translate(*extent.get_points().mean(axis=0))
        indent = {"left": 0.0, "center": 0.5, "right": 1.0}[placeholder.get_horizontalalignment()]
        for span, x, depth, line_width in label.layout.positions:
            x += (label.width - line_width) * indent - label.width / 2
            position = transform.transform((x, label.height / 2 - depth - self.drop))
            artist = _set_span(CulledText(*position, rotation=angle, rotation_mode="anchor"), span)
            artist.set(figure=placeholder.figure, clip_box=gc.get_clip_rectangle())
            artist.set_transform(IdentityTransform())
            artist.draw(renderer)


class CulledText(Text):
    """Text that is skipped when it is off the canvas, where FreeType's coordinates overflow."""

    def draw(self, renderer: Any) -> None:
        position = self.get_transform().transform(self.get_unitless_position())
        canvas = self.get_figure(root=True).bbox  # type: ignore[union-attr]
        if (abs(position) < 10 * max(canvas.size)).all():
            super().draw(renderer)
