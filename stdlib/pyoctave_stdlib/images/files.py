"""imread and imwrite."""

import os
from typing import Any

lazy import numpy as np
lazy from PIL import Image

from pyoctave.runtime.arguments import parse_string_arg
from pyoctave.runtime.builtin import builtin, make_usage_error
from pyoctave.values.conversion import (
    count_elements,
    from_ndarray,
    saturate,
    to_double_array,
    to_ndarray,
    to_octave_string,
)
from pyoctave.values.errors import OctaveError, make_unsupported_error, warn
from pyoctave.values.predicates import is_array, is_char, is_numeric, is_string
from pyoctave.values.types import Cell, NDArray, Value, make_empty_matrix
from pyoctave_stdlib.images.conversions import iscolormap, normalize_intensities
from pyoctave_stdlib.images.decoding import FORMATS, MULTI_FRAME_FORMATS, Frame, open_image
from pyoctave_stdlib.images.encoding import (
    DISPOSAL_METHODS,
    TIFF_COMPRESSIONS,
    WriteOptions,
    encode_frames,
)
lazy from pyoctave.runtime.interpreter import Interpreter

_READ_OPTIONS = ("index", "frames", "pixelregion", "info")
# The formats that can store each option of imwrite.
_WRITE_OPTIONS = {
    "Alpha": ("PNG", "TIFF", "GIF", "BMP", "WEBP", "TGA", "ICO"),
    "Quality": ("JPEG", "PNG", "WEBP"),
    "Compression": ("TIFF",),
    "DelayTime": ("GIF",),
    "DisposalMethod": ("GIF",),
    "LoopCount": ("GIF",),
}
_IMAGE_CLASSES = ("bool", "uint8", "uint16", "uint32", "float32", "float64")


def _parse_options(
    args: tuple[Value, ...], function_name: str, valid_names: tuple[str, ...]
) -> dict[str, Value]:
    if len(args) % 2 or not all(map(is_string, args[::2])):
        raise OctaveError(f"{function_name}: PARAM/VALUE arguments must occur in pairs")
    options = {to_octave_string(name).lower(): value for name, value in zip(args[::2], args[1::2])}
    if invalid_names := [name for name in options if name not in valid_names]:
        raise OctaveError(f"{function_name}: invalid PARAMETER '{invalid_names[0]}'")
    return options


def _parse_numbers(value: Value, minimum: float, maximum: float, message: str) -> list[float]:
    """Return the elements of `value`; raise `message` unless all are in [minimum, maximum]."""
    numbers = to_double_array(value).real.ravel("F").tolist() if is_numeric(value) else []
    if not numbers or not all(minimum <= number <= maximum for number in numbers):
        raise OctaveError(message)
    return numbers


@builtin
def imread(name: Value, *args: Value, interp: Interpreter) -> tuple:
    """[image, map, alpha] = imread (file), imread (file, index), imread (..., name, value)

    Read a PNG, JPEG, GIF, BMP, TIFF or PNM file as rows by columns by channels by frames. An
    indexed image comes with its colormap, and one that is only black and white is logical. "Index"
    or "Frames" selects frames by number, or "all"; "PixelRegion" is {rows, columns}, each of them
    [first, last] or [first, step, last].

    Example: f = [tempname(), ".png"]; imwrite (uint8 (magic (4)), f); imread (f)
    """
    name = parse_string_arg(name, "imread: FILENAME")
    extension = to_octave_string(args[0]) if args and is_string(args[0]) else ""
    if extension and extension.lower() not in _READ_OPTIONS and _find_format(extension):
        name += "" if os.path.exists(interp.resolve_path(name)) else f".{extension}"
        args = args[1:]
    if args and not is_char(args[0]):
        args = ("index", *args)
    options = _parse_options(args, "imread", _READ_OPTIONS)
    if sum(to_octave_string(key).lower() in ("index", "frames") for key in args[::2]) > 1:
        raise OctaveError("imread: Index or Frames may only be specified once")
    with open_image(interp, "imread", name) as file:
        selection = options.get("index", options.get("frames", 1.0))
        frames = file.read_frames(_parse_frame_indices(selection, file.frame_count))
    pixels, palette, _ = frames[0]
    region = _parse_region(options.get("pixelregion"), *pixels.shape[:2])
    image = _stack_frames([frame.pixels[region] for frame in frames])
    colormap = make_empty_matrix() if palette is None else from_ndarray(palette / 255)
    alphas = [frame.alpha[region][..., None] for frame in frames if frame.alpha is not None]
    return image, colormap, _stack_frames(alphas) if alphas else make_empty_matrix()


def _stack_frames(frames: list[NDArray]) -> Value:
    stack = np.empty((*frames[0].shape, len(frames)), frames[0].dtype, order="F")
    for index, frame in enumerate(frames):
        stack[..., index] = frame
    return from_ndarray(stack)


def _parse_frame_indices(selection: Value, frame_count: int) -> list[int]:
    if is_char(selection) and to_octave_string(selection).lower() == "all":
        return list(range(frame_count))
    if is_char(selection):
        raise OctaveError("imread: Index must be a vector or the string 'all'")
    message = "imread: index/frames specified are outside the number of images"
    numbers = _parse_numbers(selection, 1, frame_count, message)
    if not all(number.is_integer() for number in numbers):
        raise OctaveError("imread: index/frames must be integers")
    return [int(number) - 1 for number in numbers]


def _parse_region(region: Value | None, height: int, width: int) -> tuple[slice, ...]:
    if region is None:
        return ()
    if not isinstance(region, Cell) or count_elements(region) != 2:
        raise OctaveError("imread: PixelRegion must be a 2-element cell array")
    slices = []
    axes = (("ROWS", "height", height), ("COLS", "width", width))
    for bounds, (label, dimension, size) in zip(region.items(), axes):
        if not is_numeric(bounds) or count_elements(bounds) not in (2, 3):
            raise OctaveError("imread: range for PixelRegion must be a 2 or 3 element vector")
        message = f"imread: {label} for PixelRegion must be positive and increasing"
        numbers = [int(number) for number in _parse_numbers(bounds, 1, 2**53, message)]
        indices = range(numbers[0], numbers[-1] + 1, numbers[1] if numbers[2:] else 1)
        if not indices:
            raise OctaveError(message)
        if indices[-1] > size:
            raise OctaveError(
                f"imread: end {label} for PixelRegions option is larger than image {dimension}"
            )
        slices.append(slice(indices.start - 1, indices[-1], indices.step))
    return tuple(slices)


def _find_format(extension: str) -> str | None:
    extension = extension.lower()
    if extension in ("pbm", "pgm"):
        return extension.upper()
    Image.preinit()
    key = "." + extension
    format_name = Image.EXTENSION.get(key) or Image.registered_extensions().get(key)
    return format_name if format_name in FORMATS else None


@builtin
def imwrite(image: Value, *args: Value, interp: Interpreter) -> None:
    """imwrite (image, file), imwrite (indices, map, file), imwrite (..., format, name, value)

    Write an image in the format of the file's extension. A fourth dimension holds the frames of a
    GIF or TIFF file, and "WriteMode", "append" adds more. The other options are "Alpha", "Quality",
    "Compression" for TIFF, and "DelayTime", "DisposalMethod" and "LoopCount" for GIF.

    Example: imwrite (uint8 (magic (4)), [tempname(), ".png"])
    """
    colormap, args = (args[0], args[1:]) if args and not is_char(args[0]) else (None, args)
    if not args or not is_array(image):
        raise make_usage_error("imwrite")
    name = parse_string_arg(args[0], "imwrite: FILENAME")
    has_format = len(args) % 2 == 0
    extension = (
        parse_string_arg(args[1], "imwrite: FMT") if has_format else os.path.splitext(name)[1][1:]
    )
    if (format_name := _find_format(extension)) is None:
        raise OctaveError(f"imwrite: no support for the format '{extension}'")
    valid_names = (*map(str.lower, _WRITE_OPTIONS), "writemode")
    options = _parse_options(args[1 + has_format :], "imwrite", valid_names)
    frames = _split_frames(to_ndarray(image), colormap, options.get("alpha"))
    write_options = _parse_write_options(options, len(frames))
    for option, formats in _WRITE_OPTIONS.items():
        is_jpeg_quality = option == "Quality" and write_options.compression == "jpeg"
        if option.lower() in options and format_name not in formats and not is_jpeg_quality:
            warn(f"imwrite: the {format_name} format does not support the {option} option")
    if format_name not in _WRITE_OPTIONS["Alpha"]:
        frames = [frame._replace(alpha=None) for frame in frames]
    existing = _read_append_target(interp, name, format_name, options.get("writemode", "overwrite"))
    if format_name not in MULTI_FRAME_FORMATS and (existing or len(frames) > 1):
        raise OctaveError(f"imwrite: a {format_name} file holds one frame; use GIF or TIFF")
    try:
        contents = encode_frames(frames, format_name, write_options, existing)
        with interp.replace_file(interp.resolve_path(name)) as file:
            file.write(contents)
    except OSError as error:
        raise OctaveError(f"imwrite: cannot write '{name}': {error.strerror or error}") from None


def _read_append_target(interp: Interpreter, name: str, format_name: str, mode: Value) -> bytes:
    """Return the contents of the file that WriteMode `mode` appends to, or b""."""
    if not is_string(mode) or to_octave_string(mode).lower() not in ("append", "overwrite"):
        raise OctaveError('imwrite: value for WriteMode option must be "append" or "overwrite"')
    path = interp.resolve_path(name)
    if (
        to_octave_string(mode).lower() == "overwrite"
        or not os.path.isfile(path)
        or not os.path.getsize(path)
    ):
        return b""
    with open_image(interp, "imwrite", name) as file:
        if file.format != format_name and format_name in MULTI_FRAME_FORMATS:
            raise OctaveError(
                f"imwrite: cannot append {format_name} to {file.format} file '{name}'"
            )
        return file.data


def _convert_samples(data: NDArray, dtype: Any) -> NDArray:
    if data.dtype == dtype:
        return data
    return saturate(normalize_intensities(data) * np.iinfo(dtype).max, np.dtype(dtype).name)


def _split_frames(data: NDArray, colormap: Value | None, alpha: Value | None) -> list[Frame]:
    """Validate the image `data`, and return its frames with logical, uint8 or uint16 samples."""
    if not data.size:
        raise OctaveError("imwrite: invalid empty image")
    if data.dtype.name not in _IMAGE_CLASSES:
        note = "convert it with uint8, uint16 or double"
        raise OctaveError("__magick_write__: image type not supported", note=note)
    if data.ndim > 4:
        raise OctaveError("imwrite: IMG has more than 4 dimensions")
    data, palette = data.reshape((*data.shape, 1, 1)[:4]), None
    if data.shape[2] not in (1, 3, 4):
        raise OctaveError("imwrite: IMG 3rd dimension must be 1, 3, or 4")
    if colormap is not None and count_elements(colormap):
        if not iscolormap(colormap) or data.shape[2] > 1:
            raise OctaveError("imwrite: invalid MAP for indexed image")
        palette = (to_double_array(colormap) * 255 + 1e-3).astype("uint8")  # Octave truncates
        indices = np.nan_to_num(data) - 1 if data.dtype.kind == "f" else data.astype("int64")
        data = indices.clip(0, 65535).astype("uint16")
        if (missing_count := int(data.max()) + 1 - len(palette)) > 0:
            warn("imwrite: MAP has not enough colors.  Filling with black")
            palette = np.pad(palette, ((0, missing_count), (0, 0)))
    elif data.dtype != bool:
        data = _convert_samples(data, "uint16" if data.dtype in ("uint16", "uint32") else "uint8")
    if alpha is None:
        return [Frame(data[..., index], palette) for index in range(data.shape[3])]
    height, width, _, frame_count = data.shape
    is_valid = (
        is_array(alpha) and not is_char(alpha) and to_ndarray(alpha).shape[:2] == (height, width)
    )
    if not is_valid or count_elements(alpha) != height * width * frame_count:
        raise OctaveError("imwrite: matrix for Alpha must have same dimension as image")
    opacity = _convert_samples(to_ndarray(alpha), "uint16" if data.dtype == "uint16" else "uint8")
    opacity = opacity.reshape(height, width, frame_count)
    return [Frame(data[..., index], palette, opacity[..., index]) for index in range(frame_count)]


def _parse_write_options(options: dict[str, Value], frame_count: int) -> WriteOptions:
    def repeat_per_frame(values: list[Any], option: str) -> list[Any]:
        if len(values) not in (1, frame_count):
            raise OctaveError(f"imwrite: {option} must have one value, or one for each frame")
        return values * (frame_count // len(values))

    message = "imwrite: value for DelayTime must be between 0 and 655.35 seconds"
    delays = _parse_numbers(options.get("delaytime", 0.5), 0, 655.35, message)
    methods = options.get("disposalmethod", DISPOSAL_METHODS[0])
    disposals = list(map(_parse_disposal, methods.items() if type(methods) is Cell else [methods]))
    result = WriteOptions(
        repeat_per_frame(delays, "DelayTime"), repeat_per_frame(disposals, "DisposalMethod")
    )
    if "quality" in options:
        message = "imwrite: value for Quality option must be a scalar between 0 and 100"
        result.quality = round(_parse_numbers(options["quality"], 0, 100, message)[0])
    if "loopcount" in options:
        message = "imwrite: value for LoopCount must be Inf or between 0 and 65535"
        count = _parse_numbers(options["loopcount"], 0, np.inf, message)[0]
        if 65535 < count < np.inf:
            raise OctaveError(message)
        # In a GIF file, 0 means forever, and no count at all means once. Octave stores 1 as 2.
        result.loop_count = 0 if count == np.inf else max(int(count), 2) if count else None
    compression = parse_string_arg(
        options.get("compression", "none"), "imwrite: Compression"
    ).lower()
    if compression == "bzip":
        raise make_unsupported_error("the Compression 'bzip' of imwrite")
    if compression not in TIFF_COMPRESSIONS:
        raise OctaveError(f"imwrite: invalid compression '{compression}'")
    result.compression = compression
    return result


def _parse_disposal(method: Value) -> int:
    name = parse_string_arg(method, "imwrite: DisposalMethod")
    valid_names = [valid_name.lower() for valid_name in DISPOSAL_METHODS]
    if name.lower() not in valid_names:
        raise OctaveError(f"imwrite: unknown method {name} for option DisposalMethod")
    return valid_names.index(name.lower())
