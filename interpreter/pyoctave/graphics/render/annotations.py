"""Arrows, shapes and text boxes in figure coordinates."""

import numpy as np
from matplotlib.colors import to_rgba
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.patches import Ellipse, Polygon, Rectangle
from matplotlib.transforms import Affine2D

from pyoctave.graphics.objects import GraphicsObject
from pyoctave.graphics.render import styles
from pyoctave.graphics.render.labels import CulledText, Label
from pyoctave.values.types import NDArray

_MAX_COORDINATE = 100.0  # in figure sizes
_ANGLES = np.linspace(0, 2 * np.pi, 32)
# Outlines with the tip at 0, in units of `headlength` along the real axis and `headwidth` across.
_HEAD_OUTLINES = {
    "plain": [0, -1 + 0.5j, -1 - 0.5j],
    "rectangle": [0.5j, -1 + 0.5j, -1 - 0.5j, -0.5j],
    "diamond": [0, -0.5 + 0.5j, -1, -0.5 - 0.5j],
    "ellipse": (np.exp(1j * _ANGLES) - 1) / 2,
    **{
        f"vback{index}": [0, -1 + 0.5j, notch, -1 - 0.5j]
        for index, notch in ((1, -0.85), (2, -0.65), (3, -0.3))
    },
}


def _create_label(obj: GraphicsObject, page: NDArray, color_property: str) -> Label:
    return styles.create_label(
        obj, styles.get_text_style(obj, styles.TextStyle(10.0), page[1], color_property)
    )


def _get_fill(obj: GraphicsObject, color_property: str) -> tuple[float, ...]:
    return to_rgba(obj[color_property], styles.resolve_constant(obj["facealpha"], 1))


def _draw_text_box(canvas: Figure, obj: GraphicsObject, origin: NDArray, size: NDArray) -> None:
    page = canvas.get_size_inches() * 72
    label, margin = _create_label(obj, page, "color"), min(obj["margin"], page.max()) / page
    if obj.is_on("fitboxtotext") and label.text:
        fitted = (label.width, label.height) / page + 2 * margin
        origin, size = origin + (0, size[1] - fitted[1]), fitted
    style: styles.Keywords = styles.get_stroke_style(obj) | {
        "color": None,
        "edgecolor": obj.props.get("edgecolor", "black"),
    }
    canvas.add_artist(
        Rectangle(tuple(origin), *size, facecolor=_get_fill(obj, "backgroundcolor"), **style)
    )
    keywords: styles.Keywords = styles.get_text_keywords(obj, "left", "top") | {"bbox": None}
    fractions = {
        "left": 0.0,
        "center": 0.5,
        "right": 1.0,
        "bottom": 0.0,
        "baseline": 0.0,
        "top": 1.0,
    }
    anchor = [fractions[keywords[f"{side}alignment"]] for side in ("horizontal", "vertical")]
    canvas.add_artist(
        label.apply_to(CulledText(*origin + margin + (size - 2 * margin) * anchor, **keywords))
    )


def _draw_arrow(canvas: Figure, obj: GraphicsObject, origin: NDArray, size: NDArray) -> None:
    page, stroke = canvas.get_size_inches() * 72, styles.get_stroke_style(obj)
    transform = Affine2D().scale(1 / 72) + canvas.dpi_scale_trans
    ends = np.array([complex(*origin * page), complex(*(origin + size) * page)])
    direction = np.exp(1j * np.angle(ends[1] - ends[0]))
    if obj["shape"] == "textarrow":
        horizontal = "center" if abs(direction.real) < 0.4 else "right" if size[0] > 0 else "left"
        vertical = "middle" if abs(direction.imag) < 0.4 else "top" if size[1] > 0 else "bottom"
        anchor = ends[0] - 2 * direction
        keywords = styles.get_text_keywords(obj, horizontal, vertical)
        text = CulledText(anchor.real, anchor.imag, transform=transform, **keywords)
        canvas.add_artist(_create_label(obj, page, "textcolor").apply_to(text))
    length, width = (min(obj[name], page.max()) for name in ("headlength", "headwidth"))
    heads = {"line": (), "doublearrow": (0, 1)}.get(obj["shape"], (1,))
    for end in heads if obj["headstyle"] != "none" else ():
        outline = np.array(_HEAD_OUTLINES.get(obj["headstyle"], _HEAD_OUTLINES["vback2"]))
        heading = direction if end else -direction
        points = ends[end] + heading * (outline.real * length + 1j * outline.imag * width)
        canvas.add_artist(
            Polygon(
                np.c_[points.real, points.imag],
                color=stroke["color"],
                linewidth=0,
                transform=transform,
            )
        )
        ends[end] -= heading * length * 0.3
    canvas.add_artist(
        Line2D(ends.real, ends.imag, transform=transform, solid_capstyle="butt", **stroke)
    )


def draw_annotation(canvas: Figure, obj: GraphicsObject) -> None:
    origin, size = np.clip(obj["position"], -_MAX_COORDINATE, _MAX_COORDINATE).reshape(2, 2)
    if np.isnan(origin + size).any():
        return
    if obj["shape"] == "textbox":
        _draw_text_box(canvas, obj, origin, size)
    elif obj["shape"] in ("rectangle", "ellipse"):
        style = styles.get_stroke_style(obj, "edgecolor" if "edgecolor" in obj.props else "color")
        style |= {"edgecolor": style.pop("color"), "facecolor": _get_fill(obj, "facecolor")}
        if obj["shape"] == "ellipse":
            canvas.add_artist(Ellipse(tuple(origin + size / 2), *size, **style))
        else:
            canvas.add_artist(Rectangle(tuple(origin), *size, **style))
    else:
        _draw_arrow(canvas, obj, origin, size)
