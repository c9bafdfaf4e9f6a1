"""imfinfo."""

import os
import time
from numbers import Real
from typing import Any

lazy import numpy as np
lazy from PIL import ExifTags

from pyoctave.runtime.arguments import parse_string_arg
from pyoctave.runtime.builtin import builtin
from pyoctave.values.conversion import encode_octave_string, from_ndarray
from pyoctave.values.types import (
    BuiltinResult,
    Struct,
    Value,
    make_empty_matrix,
    make_object_array,
    make_struct_value,
)
from pyoctave_stdlib.images.decoding import Frame, ImageFile, is_gray, open_image
from pyoctave_stdlib.images.encoding import DISPOSAL_METHODS
lazy from pyoctave.runtime.interpreter import Interpreter

_TEXT_TAGS = ("Software", "Make", "Model", "DateTime", "ImageDescription", "Artist", "Copyright")
_PNM_FORMATS = {b"1": "PBM", b"4": "PBM", b"2": "PGM", b"5": "PGM"}


@builtin
def imfinfo(name: Value, *, interp: Interpreter) -> BuiltinResult:
    """info = imfinfo (file)

    The size, format, bit depth, colour type, colormap and metadata of an image file, as a struct
    array with one element for each frame.

    Example: f = [tempname(), ".png"]; imwrite (uint8 (magic (4)), f); imfinfo (f).Width
    """
    name = parse_string_arg(name, "imfinfo: FILENAME")
    with open_image(interp, "imfinfo", name) as file:
        path = os.path.abspath(interp.resolve_path(name))
        modified = time.localtime(os.path.getmtime(path))
        is_pnm = file.format == "PPM"
        common: dict[str, Value] = {
            "Filename": encode_octave_string(path),
            "FileModDate": f"{modified.tm_mday:2}" + time.strftime("-%b-%Y %H:%M:%S", modified),
            "FileSize": float(len(file.data)),
            "Format": _PNM_FORMATS.get(file.data[1:2], "PPM") if is_pnm else str(file.format),
            "FormatVersion": "",
        }
        frames = [Struct(common | _describe_frame(file, i)) for i in range(file.frame_count)]
    return make_struct_value(make_object_array(frames, (-1, 1)), frames[0].keys)


def _describe_frame(file: ImageFile, index: int) -> dict[str, Value]:
    (frame,) = file.read_frames([index])
    image, is_gif = file.image, file.format == "GIF"
    exif = image.getexif()
    tags = _convert_tags(exif, ExifTags.TAGS).fields
    unit, resolution = _get_resolution(file)
    comment = image.info.get("comment") or image.info.get("Comment", "")
    return {
        "Width": float(frame.pixels.shape[1]),
        "Height": float(frame.pixels.shape[0]),
        "BitDepth": _get_bit_depth(frame),
        "ColorType": _get_color_type(frame),
        "DelayTime": image.info.get("duration", 0) / 10 if is_gif else 0.0,
        "DisposalMethod": DISPOSAL_METHODS[image.disposal_method & 3] if is_gif else "",
        "LoopCount": float(1 if index else image.info.get("loop", 1)) if is_gif else 0.0,
        "ByteOrder": "undefined",
        "Gamma": float(image.info.get("gamma", 0)),
        "Chromaticities": from_ndarray(np.array(image.info.get("chromaticity", ()), float)),
        "Comment": _convert_tag_value(comment),
        "Quality": 75.0,  # Octave reports these two constants for every file
        "Compression": "undefined",
        "Colormap": make_empty_matrix()
        if frame.palette is None
        else from_ndarray(frame.palette / 255),
        "Orientation": tags.get("Orientation", 1.0),
        "ResolutionUnit": unit,
        "XResolution": float(resolution[0]),
        "YResolution": float(resolution[1]),
        **{name: tags.get(name, "") for name in _TEXT_TAGS},
        "DigitalCamera": _convert_tags(exif.get_ifd(ExifTags.IFD.Exif), ExifTags.TAGS),
        "GPSInfo": _convert_tags(exif.get_ifd(ExifTags.IFD.GPSInfo), ExifTags.GPSTAGS),
    }


def _get_bit_depth(frame: Frame) -> float:
    if frame.pixels.dtype == bool:
        return 1.0
    return 8.0 if frame.palette is not None else 8.0 * frame.pixels.itemsize


def _get_color_type(frame: Frame) -> str:
    if frame.palette is not None:
        return "indexed"
    if frame.pixels.shape[2] == 4:
        return "CMYK"
    return "grayscale" if is_gray(frame.pixels) else "truecolor"


def _get_resolution(file: ImageFile) -> tuple[str, tuple[float, float]]:
    """Return the unit that the format stores, and the pixels per unit in x and y."""
    x_dpi, y_dpi = file.image.info.get("dpi", (0, 0))
    if not x_dpi or (file.format == "TIFF" and ExifTags.Base.XResolution not in file.image.tag_v2):
        return "undefined", (0, 0)
    if file.format in ("PNG", "BMP"):
        return "Centimeter", (round(x_dpi / 2.54, 2), round(y_dpi / 2.54, 2))
    return "Inch", (x_dpi, y_dpi)


def _convert_tags(tags: Any, names: dict[int, str]) -> Struct:
    return Struct({names[tag]: _convert_tag_value(tags[tag]) for tag in tags if tag in names})


def _convert_tag_value(value: Any) -> Value:
    if isinstance(value, str | bytes):
        return (
            encode_octave_string(value) if isinstance(value, str) else value.decode("latin-1")
        ).rstrip("\0")
    items = value if isinstance(value, tuple) else (value,)
    return from_ndarray(np.array([[float(item)] for item in items if isinstance(item, Real)]))
