"""Figures written to files, or captured as images."""

import os
import re
from collections.abc import Sequence
from itertools import product

lazy import numpy as np

from pyoctave.graphics.objects import GraphicsObject
from pyoctave.graphics.units import get_in_units
from pyoctave.runtime.arguments import parse_string_arg
from pyoctave.values.conversion import from_ndarray
from pyoctave.values.errors import OctaveError, make_unsupported_error
from pyoctave.values.predicates import is_numeric_or_logical
from pyoctave.values.types import BuiltinResult, Struct, Value, make_empty_matrix
from pyoctave_stdlib.plotting.command_context import CommandContext, handle_command
lazy from pyoctave.graphics.render.export import VECTOR_FORMATS, encode_image, rasterize_figure
lazy from pyoctave.graphics.render.figure import get_size_in_inches

# For each of Octave's devices, the format that is written and the usual end of its file's name.
DEVICES = {
    device: (image_format, devices.split()[0])
    for image_format, devices in {
        "png": "png pngcairo png16m pngalpha",
        "jpeg": "jpg jpeg",
        "pdf": "pdf pdfwrite pdfcairo pdfcrop",
        "svg": "svg",
        "eps": "eps epsc eps2 epsc2 epscairo",
        "ps": "ps psc ps2 psc2",
        "tiff": "tif tiff tiffn",
        "gif": "gif",
        "bmp": "bmp",
        "ppm": "ppm",
    }.items()
    for device in devices.split()
}
_OTHER_DEVICES = re.compile(r"emf|meta|o?fig|tikz.*|tex|.*latex.*|dxf|hpgl")
# These select Octave's renderer, or place the figure on a page. Here the page is the figure.
_DRAWING_OPTIONS = re.compile(
    r"-(color|dashed|painters|opengl|vector|image|tight|loose|tiff|noui|(no)?svgconvert"
    r"|portrait|landscape|bestfit|fillpage|V)"
)
_DEFAULT_DPI, _SCREEN_DPI = 150.0, 96.0
MAX_PIXELS = 100_000_000


def _get_paper_size(figure: GraphicsObject) -> tuple[float, float] | None:
    if "paperposition" not in figure.props:
        return None
    width, height = get_in_units(figure, "paperposition", "inches")[2:]
    return width, height


def _apply_style_options(figure: GraphicsObject, options: Sequence[str]) -> GraphicsObject:
    """Return a copy of `figure` with the `print` options "-solid" and "-Fname:size" applied."""
    copy = figure.copy_tree()
    for option, obj in product(options, list(copy.walk())):
        if option == "-solid":
            if obj.has("linestyle") and obj["linestyle"] != "none":
                obj.update(linestyle="-")
        elif obj.has("fontname"):
            name, _, size = option[2:].partition(":")
            obj.update(**({"fontname": name} if name else {}))
            obj.update(**({"fontsize": float(size)} if size else {}))
    return copy


def save_figure(
    call: CommandContext,
    figure: GraphicsObject,
    name: str,
    device: str,
    dpi: float = _DEFAULT_DPI,
    pixels: tuple = (),
    style_options: Sequence[str] = (),
) -> None:
    extension = os.path.splitext(name)[1][1:].lower()
    device = device or extension or "pdf"
    if device not in DEVICES:
        if _OTHER_DEVICES.fullmatch(device):
            raise make_unsupported_error(f"figures in the {device} format")
        raise OctaveError(f"print: unknown device {device}", note="try png, jpg, pdf, svg or eps")
    image_format, default_extension = DEVICES[device]
    name += "" if extension else f".{default_extension}"
    content = b""
    if call.figures.draws_files:
        inches = _get_paper_size(figure) or get_size_in_inches(figure)
        if pixels:
            dpi = 72.0 if image_format in VECTOR_FORMATS else max(_SCREEN_DPI, min(pixels) / 7.5)
            # A little over, or rounding down could lose a pixel.
            inches = (pixels[0] + 1e-6) / dpi, (pixels[1] + 1e-6) / dpi
        if not (
            min(inches) * dpi >= 1 and dpi >= 10 and inches[0] * inches[1] * dpi**2 <= MAX_PIXELS
        ):
            raise OctaveError(
                f"print: the image must have from 1 to {MAX_PIXELS} pixels, at 10 dpi or more"
            )
        content = encode_image(
            _apply_style_options(figure, style_options), image_format, dpi, inches
        )
    try:
        with call.interp.replace_file(call.interp.resolve_path(name)) as file:
            file.write(content)
    except OSError as error:
        raise OctaveError(f"print: cannot open file {name} for writing: {error.strerror}") from None
    call.figures.mark_saved(figure)


def _capture_pixels(figure: GraphicsObject) -> Value:
    return from_ndarray(np.array(rasterize_figure(figure, _SCREEN_DPI)))


@handle_command
def print_(call: CommandContext, *args: Value) -> BuiltinResult:
    """print (file), print (h, file, "-dpng", "-r300", "-S800,600"), print -dpdf file

    Save a figure as PNG, JPEG, PDF, SVG, EPS, TIFF or GIF. "-d" names the format, "-r" the dots
    per inch and "-S" the size in pixels.

    Example: plot (1:3); print ("-dpng", [tempname(), ".png"])
    """
    figure, name, device = call.figures.current, "", ""
    dpi = _DEFAULT_DPI
    pixels: tuple[int, ...] = ()
    style_options = []
    for arg in args:
        if is_numeric_or_logical(arg):
            figure = call.resolve_figure(arg)
            continue
        word = parse_string_arg(arg, "print: each option").strip()
        if not word.startswith("-"):
            name = word
        elif size := re.fullmatch(r"-S(\d+)[,x ] *(\d+)", word):
            pixels = tuple(map(int, size.groups()))
        elif re.fullmatch(r"-r\d+", word):
            dpi = float(word[2:]) or _SCREEN_DPI
        elif re.fullmatch(r"-f\d+", word):
            figure = call.resolve_handles(float(word[2:]))[0]
        elif word.startswith("-d") and word != "-dashed":
            device = word[2:].lower()
        elif re.fullmatch(r"-solid|-F[^:]*(:[1-9]\d{0,2}(\.\d*)?)?", word):
            style_options.append(word)
        elif word == "-RGBImage":
            device = word
        elif word in ("-append", "-mono") or word.startswith("-P"):
            raise make_unsupported_error(f"print {word}")
        elif not _DRAWING_OPTIONS.fullmatch(word):
            raise call.make_error(f"unrecognized option '{word}'")
    if figure is None or figure.object_type != "figure":
        raise call.make_error("no figure to print")
    if device == "-RGBImage":
        return _capture_pixels(figure)
    if not name:
        raise make_unsupported_error("print without a file name, to a printer")
    save_figure(call, figure, name, device, dpi, pixels, style_options)
    return None


@handle_command
def saveas(call: CommandContext, handle: Value, name: Value, image_format: Value = "") -> None:
    """saveas (h, file), saveas (h, file, format)

    Save a figure in the format that the end of the file's name stands for.

    Example: plot (1:3); saveas (gcf (), [tempname(), ".svg"])
    """
    objects = call.resolve_handles(handle)
    if not objects or objects[0].object_type == "root":
        raise call.make_error("H must be a graphics handle")
    save_figure(
        call,
        objects[0].figure,
        parse_string_arg(name, "saveas: FILENAME"),
        call.parse_keyword(image_format),
    )


@handle_command
def getframe(call: CommandContext, handle: Value | None = None) -> Struct:
    """frame = getframe (), getframe (h)

    A picture of a figure, in the field `cdata` of a struct.

    Example: plot (1:3); frame = getframe ();
    """
    figure = call.figures.gcf() if handle is None else call.resolve_figure(handle)
    call.screen.update_windows()
    return Struct({"cdata": _capture_pixels(figure), "colormap": make_empty_matrix()})


@handle_command
def orient(call: CommandContext, *args: Value) -> str | None:
    """orient landscape, orient portrait, way = orient ()

    Set or get the orientation of the figure's paper. "landscape" and "tall" fill a letter page.

    Example: orient landscape
    """
    figure = (
        call.resolve_figure(args[0])
        if args and is_numeric_or_logical(args[0])
        else call.figures.gcf()
    )
    if not args or is_numeric_or_logical(args[-1]):
        return figure["paperorientation"]
    word = call.parse_keyword(args[-1])
    call.set_properties(figure, ("paperorientation", word.replace("tall", "portrait")))
    width, height = (11.0, 8.5) if word == "landscape" else (8.5, 11.0)
    unit = figure["paperunits"]
    figure.unset("paperposition")
    figure.update(paperunits="inches", papersize=(width, height))
    if word != "portrait":
        figure.update(paperposition=(0.25, 0.25, width - 0.5, height - 0.5))
    call.set_properties(figure, ("paperunits", unit))
    return None
