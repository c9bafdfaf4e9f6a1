"""Encoding of a figure as the bytes of an image file."""

import io
import logging
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import matplotlib
import numpy as np
lazy from matplotlib.backends.backend_agg import FigureCanvasAgg
lazy from PIL import Image
lazy from PIL.PngImagePlugin import PngInfo

from pyoctave.graphics.objects import GraphicsObject
from pyoctave.graphics.render.figure import render_figure
from pyoctave.graphics.render.fonts import LabelWarning
from pyoctave.values.conversion import encode_octave_string
from pyoctave.values.errors import INTERNAL, OctaveError, warn

VECTOR_FORMATS = ("pdf", "svg", "eps", "ps")
# The minimum resolution of the surfaces that a vector file embeds as images.
_EMBEDDED_IMAGE_DPI = 300
# FreeType rejects a font of less than half a pixel, so a coarser image is scaled down from this.
_MIN_RENDER_DPI = 48


@contextmanager
def rendering_context(figure: GraphicsObject, reported: set[str] | None = None) -> Iterator[None]:
    """Silence matplotlib, and issue each label warning that is not in `reported` once."""
    reported = set() if reported is None else reported
    log = logging.getLogger("matplotlib")
    level = log.level
    log.setLevel(logging.ERROR)
    try:
        # In chunks, a long noisy line neither overflows Agg nor takes it minutes.
        with (
            warnings.catch_warnings(record=True, action="ignore") as caught,
            np.errstate(all="ignore"),
            matplotlib.rc_context({"agg.path.chunksize": 2000}),
        ):
            warnings.simplefilter("always", LabelWarning)
            yield
    except Exception as error:  # the remaining figures must still be saved
        raise OctaveError(
            f"figure {figure.handle:g} could not be drawn: {error}", INTERNAL
        ) from error
    finally:
        log.setLevel(level)
    for message in dict.fromkeys(str(warning.message) for warning in caught):
        if message not in reported:
            reported.add(message)
            warn(encode_octave_string(message), "pyoctave:label")


def rasterize_figure(
    figure: GraphicsObject, dpi: float, inches: tuple[float, float] | None = None
) -> Any:
    """Return `figure` as an RGB Pillow image."""
    with rendering_context(figure):
        mpl_figure = render_figure(figure, inches)
        mpl_figure.set_dpi(max(dpi, _MIN_RENDER_DPI))
        if figure["color"] == "none":
            mpl_figure.set_facecolor("white")
        canvas = FigureCanvasAgg(mpl_figure)
        canvas.draw()
    pixels = canvas.buffer_rgba()
    image = Image.frombuffer("RGBA", pixels.shape[1::-1], pixels).convert("RGB")
    if dpi >= _MIN_RENDER_DPI:
        return image
    width, height = (max(1, int(length * dpi + 1e-6)) for length in mpl_figure.get_size_inches())
    return image.resize((width, height), Image.Resampling.BOX)


def encode_image(
    figure: GraphicsObject,
    image_format: str,
    dpi: float,
    inches: tuple[float, float] | None = None,
    comment: str = "",
) -> bytes:
    """Return `figure` in `image_format`, a vector or Pillow format. A PNG stores `comment`."""
    file = io.BytesIO()
    if image_format in VECTOR_FORMATS:
        with rendering_context(figure):
            render_figure(figure, inches).savefig(
                file, format=image_format, dpi=max(dpi, _EMBEDDED_IMAGE_DPI)
            )
        return file.getvalue()
    options: dict[str, Any] = {"quality": 92} if image_format == "jpeg" else {}
    if image_format == "png":
        options = {"compress_level": 2, "pnginfo": PngInfo()}
        if comment:
            options["pnginfo"].add_text("Comment", comment)
    rasterize_figure(figure, dpi, inches).save(file, image_format, dpi=(dpi, dpi), **options)
    return file.getvalue()
