"""Text objects, and titles and axis labels at a position that the script set."""

from typing import Any

import numpy as np

from pyoctave.graphics.objects import GraphicsObject
from pyoctave.graphics.render import layout, styles
from pyoctave.graphics.render.axes_context import AxesContext
from pyoctave.graphics.render.labels import CulledText, Label
from pyoctave.values.types import NDArray

_CAPTION_DEFAULTS = {
    "title": ("center", "bottom", 0.0),
    "xlabel": ("center", "top", 0.0),
    "ylabel": ("center", "bottom", 90.0),
    "zlabel": ("center", "bottom", 90.0),
}


class _ProjectedText(CulledText):
    """Text at a normalized `point` of a 3-D axes."""

    def __init__(self, context: AxesContext, point: NDArray, **keywords: Any) -> None:
        super().__init__(transform=None, **keywords)
        self._panel, self._point = context, point

    def draw(self, renderer: Any) -> None:
        ax = self._panel.ax
        position = self._panel.camera.project(self._point, ax.bbox)[:2]
        self.set(position=ax.transAxes.inverted().transform(position), transform=ax.transAxes)
        super().draw(renderer)


def add_label(context: AxesContext, label: Label, position: Any, **keywords: Any) -> None:
    """Add `label` at a `position` in data units."""
    keywords.setdefault("clip_on", False)
    if context.is_3d:
        point = context.normalize_points(*position)
        if not np.isfinite(point).all() or (
            keywords["clip_on"] and np.abs(point - 0.5).max() > 0.501
        ):
            return
        artist: CulledText = _ProjectedText(context, point, **keywords | {"clip_on": False})
    else:
        artist = CulledText(*map(float, map(context.to_axis, "xy", position)), **keywords)
    context.ax.add_artist(label.apply_to(artist))


def _add_text_object(
    context: AxesContext, obj: GraphicsObject, label: Label, keywords: styles.Keywords
) -> None:
    keywords["clip_on"] = obj.is_on("clipping")
    if obj["units"] == "data":
        add_label(context, label, (*obj["position"], 0.0)[:3], **keywords)
    else:
        x, y = np.divide(
            layout.to_points(obj["position"][:2], obj["units"], context.box_size), context.box_size
        )
        context.ax.add_artist(
            label.apply_to(CulledText(x, y, transform=context.ax.transAxes, **keywords))
        )


def draw_text(context: AxesContext, obj: GraphicsObject) -> None:
    style = styles.get_text_style(obj, styles.TextStyle(context.font_size), context.box_size[1])
    _add_text_object(context, obj, styles.create_label(obj, style), styles.get_text_keywords(obj))


def draw_positioned_captions(context: AxesContext) -> None:
    for role, defaults in _CAPTION_DEFAULTS.items():
        if (caption := context.axes.decorations.get(role)) and "position" in caption.props:
            _add_text_object(
                context,
                caption,
                context.get_caption(role),
                styles.get_text_keywords(caption, *defaults),
            )
