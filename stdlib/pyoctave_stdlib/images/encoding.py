"""Encoding frames as image files. Pillow does the work, except for 16-bit colour."""

import struct
import zlib
from dataclasses import dataclass
from io import BytesIO
from typing import Any

lazy import numpy as np
lazy from PIL import GifImagePlugin, Image, TiffImagePlugin

from pyoctave.values.errors import OctaveError
from pyoctave.values.types import NDArray
from pyoctave_stdlib.images.decoding import Frame, pad_palette, share_palette

# In the order of their GIF codes.
DISPOSAL_METHODS = ("doNotSpecify", "leaveInPlace", "restoreBG", "restorePrevious")
# Octave's name and Pillow's for each TIFF compression.
TIFF_COMPRESSIONS = {
    "none": "raw",
    "fax3": "group3",
    "fax4": "group4",
    "jpeg": "jpeg",
    "lzw": "tiff_lzw",
    "rle": "packbits",
    "deflate": "tiff_adobe_deflate",
}
_PALETTE_FORMATS = ("PNG", "BMP", "TIFF", "PCX", "TGA")
_16_BIT_FORMATS = ("PNG", "TIFF", "PPM", "PGM")
_PNM_MODES = {"PPM": "RGB", "PGM": "L", "PBM": "1"}
_LOOP_EXTENSION = b"!\xff\x0bNETSCAPE2.0\x03\x01"
_LUMA = (0.299, 0.587, 0.114)


@dataclass
class WriteOptions:
    """`delays` (in seconds) and `disposals` (indices into `DISPOSAL_METHODS`) are per frame."""

    delays: list[float]
    disposals: list[int]
    quality: int | None = None
    compression: str = "none"
    loop_count: int | None = None


def encode_frames(
    frames: list[Frame], format_name: str, options: WriteOptions, existing: bytes = b""
) -> bytes:
    """Return a file of `frames`, after those of the GIF or TIFF file `existing`."""
    frames = [_convert_frame(frame, format_name) for frame in frames]
    if format_name == "GIF":
        return _encode_gif(frames, options, existing)
    if format_name == "TIFF":
        return _encode_tiff(frames, options, existing)
    (frame,) = frames
    if _is_16_bit_color(frame):
        samples = _interleave_alpha(frame).astype(">u2")
        if format_name == "PNG":
            return _encode_16_bit_png(samples, options)
        return b"P6\n%d %d\n65535\n" % samples.shape[1::-1] + samples.tobytes()
    if format_name == "BMP" and frame.alpha is not None:
        return _encode_alpha_bmp(frame)
    image, settings = _make_image(frame), dict[str, Any]()
    if format_name in _PNM_MODES:
        image = image if image.mode == "I;16" else image.convert(_PNM_MODES[format_name], dither=0)
        format_name = "PPM"
    elif format_name == "PNG":
        settings["compress_level"] = _get_zlib_level(options)
    elif format_name == "ICO":
        settings["sizes"] = [image.size]
    elif format_name in ("JPEG", "WEBP"):
        settings["quality"] = 75 if options.quality is None else options.quality
        if format_name == "JPEG":  # Octave's settings
            settings |= {"dpi": (72, 72), "subsampling": 0 if settings["quality"] >= 90 else 2}
    return _save_image(image, format_name, **settings)


def _get_zlib_level(options: WriteOptions) -> int:
    return 6 if options.quality is None else min(options.quality // 10, 9)


def _save_image(image: Any, format_name: str, **settings: Any) -> bytes:
    buffer = BytesIO()
    image.save(buffer, format_name, **settings)
    return buffer.getvalue()


def _convert_frame(frame: Frame, format_name: str) -> Frame:
    """Convert `frame` to a depth and colour model that `format_name` can store."""
    if frame.palette is not None:
        is_storable = format_name == "GIF" or (
            format_name in _PALETTE_FORMATS and frame.alpha is None
        )
        if is_storable and len(frame.palette) <= 256:
            palette = frame.palette
            if format_name == "BMP":  # Octave stores a full palette for 1, 4 or 8 bits
                row_count = next(count for count in (2, 16, 256) if count >= len(palette))
                palette = np.pad(palette, ((0, row_count - len(palette)), (0, 0)))
            return Frame(frame.pixels.astype("uint8"), palette, frame.alpha)
    pixels, _, alpha = frame.expand_palette()
    is_bilevel = pixels.shape[2] == 1 and alpha is None and format_name in _PALETTE_FORMATS
    if pixels.dtype == bool and not is_bilevel:
        pixels = pixels * np.uint8(255)
    if pixels.dtype == "uint16" and format_name not in _16_BIT_FORMATS:
        pixels = np.rint(pixels / 257).astype("uint8")
        alpha = None if alpha is None else np.rint(alpha / 257).astype("uint8")
    if pixels.shape[2] == 4 and (format_name not in ("TIFF", "JPEG") or alpha is not None):
        max_sample = np.iinfo(pixels.dtype).max
        complement: NDArray = max_sample - pixels[..., :3]
        black_fraction: NDArray = pixels[..., 3:] / max_sample
        brightness: NDArray = 1 - black_fraction
        rgb = complement * brightness
        pixels = np.rint(rgb).astype(pixels.dtype)
    if format_name == "PGM" and pixels.shape[2] == 3:
        pixels = (pixels @ np.array(_LUMA) + 1e-6).astype(pixels.dtype)[..., None]
    # An 8-bit gray BMP would have a palette, and read back as an indexed image.
    if format_name == "BMP" and pixels.shape[2] == 1 and pixels.dtype != bool:
        pixels = pixels.repeat(3, axis=2)
    return Frame(pixels, None, alpha)


def _is_16_bit_color(frame: Frame) -> bool:
    return frame.pixels.dtype == "uint16" and (frame.pixels.shape[2] > 1 or frame.alpha is not None)


def _interleave_alpha(frame: Frame) -> NDArray:
    return frame.pixels if frame.alpha is None else np.dstack([frame.pixels, frame.alpha])


def _make_image(frame: Frame) -> Any:
    if frame.pixels.shape[2] == 4:
        return Image.frombytes("CMYK", frame.pixels.shape[1::-1], frame.pixels.tobytes())
    samples = _interleave_alpha(frame)
    image = Image.fromarray(
        np.ascontiguousarray(samples[..., 0] if samples.shape[2] == 1 else samples)
    )
    if frame.palette is not None:
        image.putpalette(frame.palette.tobytes())
    return image


def _encode_16_bit_png(samples: NDArray, options: WriteOptions) -> bytes:
    def encode_chunk(body: bytes) -> bytes:
        return (len(body) - 4).to_bytes(4) + body + zlib.crc32(body).to_bytes(4)

    height, width, channel_count = samples.shape
    color_type = {2: 4, 3: 2, 4: 6}[channel_count]
    scanlines = b"".join(b"\0" + row.tobytes() for row in samples)
    chunks = [
        b"IHDR" + struct.pack(">IIBB3x", width, height, 16, color_type),
        b"IDAT" + zlib.compress(scanlines, _get_zlib_level(options)),
        b"IEND",
    ]
    return b"\x89PNG\r\n\x1a\n" + b"".join(map(encode_chunk, chunks))


def _encode_alpha_bmp(frame: Frame) -> bytes:
    """Pillow writes no channel masks, without which readers ignore the alpha channel."""
    samples = _interleave_alpha(frame)[::-1, :, [2, 1, 0, 3]]
    height, width, _ = samples.shape
    masks = (0xFF0000, 0xFF00, 0xFF, 0xFF000000)
    header = struct.pack(
        "<IiiHHII16x4I4s48x", 108, width, height, 1, 32, 3, samples.size, *masks, b"BGRs"
    )
    offset = 14 + len(header)
    return struct.pack("<2sI4xI", b"BM", offset + samples.size, offset) + header + samples.tobytes()


def _encode_tiff(frames: list[Frame], options: WriteOptions, existing: bytes) -> bytes:
    if existing.startswith((b"MM", b"II+")):
        raise OctaveError("imwrite: cannot append to a big-endian or BigTIFF file")
    buffer = BytesIO(existing)
    with TiffImagePlugin.AppendingTiffWriter(buffer) as writer:
        for frame in frames:
            writer.write(_encode_tiff_page(frame, options))
            writer.newFrame()
    return buffer.getvalue()


def _encode_tiff_page(frame: Frame, options: WriteOptions) -> bytes:
    pixels, compression = frame.pixels, options.compression
    if compression.startswith("fax") and pixels.dtype != bool:
        raise OctaveError(f"imwrite: Compression '{compression}' needs a logical matrix")
    if compression == "jpeg" and (pixels.dtype != "uint8" or frame.palette is not None):
        raise OctaveError("imwrite: Compression 'jpeg' needs an 8-bit image without a colormap")
    settings: dict[str, Any] = {"compression": TIFF_COMPRESSIONS[compression]}
    if compression == "jpeg" and options.quality is not None:
        settings["quality"] = options.quality
    if not _is_16_bit_color(frame):
        return _save_image(_make_image(frame), "TIFF", **settings)
    # Pillow compresses the samples as one wide gray strip, which then gets a new directory.
    if pixels.shape[2] == 1:
        frame = frame._replace(pixels=pixels.repeat(3, axis=2))
    samples = _interleave_alpha(frame)
    height, width, channel_count = samples.shape
    gray_image = Image.fromarray(np.ascontiguousarray(samples).reshape(height, -1))
    gray_file = _save_image(gray_image, "TIFF", strip_size=samples.nbytes, **settings)
    tags = Image.open(BytesIO(gray_file)).tag_v2  # type: ignore[attr-defined]
    (offset,), (size,) = tags[TiffImagePlugin.STRIPOFFSETS], tags[TiffImagePlugin.STRIPBYTECOUNTS]
    directory = TiffImagePlugin.ImageFileDirectory_v2()
    directory.update(tags)
    directory[TiffImagePlugin.IMAGEWIDTH] = width
    directory[TiffImagePlugin.BITSPERSAMPLE] = (16,) * channel_count
    directory[TiffImagePlugin.SAMPLESPERPIXEL] = channel_count
    directory[TiffImagePlugin.PHOTOMETRIC_INTERPRETATION] = 5 if pixels.shape[2] == 4 else 2
    directory[TiffImagePlugin.STRIPOFFSETS] = 0  # relative to the end of the directory
    if frame.alpha is not None:
        directory[TiffImagePlugin.EXTRASAMPLES] = 2
    buffer = BytesIO()
    directory.save(buffer)
    return buffer.getvalue() + gray_file[offset : offset + size]


def _quantize_frame(frame: Frame) -> tuple[Any, int | None]:
    """Return `frame` as a palette image, and its transparent index if it has one."""
    is_transparent = None if frame.alpha is None else frame.alpha == 0
    has_transparency = is_transparent is not None and is_transparent.any()
    max_color_count = 256 - has_transparency
    if frame.palette is None or has_transparency:
        frame = frame.expand_palette()._replace(alpha=None)
        if (image := _make_image(frame)).getcolors(max_color_count) is None:
            image = image.convert("RGB").quantize(max_color_count)
            palette = np.array(image.getpalette(), "uint8").reshape(-1, 3)
            frame = Frame(np.atleast_3d(np.array(image)), palette)
        (frame,) = share_palette([frame])
    assert frame.palette is not None  # `share_palette` has set it
    pixels, palette = frame.pixels, pad_palette(frame.palette)
    transparent_index = None
    if is_transparent is not None and has_transparency:
        transparent_index = int(pixels.max()) + 1
        palette = pad_palette(np.vstack([palette[:transparent_index], palette[:1] * 0]))
        pixels = np.where(np.atleast_3d(is_transparent), np.uint8(transparent_index), pixels)
    return _make_image(Frame(pixels, palette)), transparent_index


def _encode_gif(frames: list[Frame], options: WriteOptions, existing: bytes) -> bytes:
    """Frames are encoded one by one: Pillow's animation writer would merge equal ones."""
    height, width, _ = frames[0].pixels.shape
    if max(height, width) > 65535:
        raise OctaveError("imwrite: a GIF image has at most 65535 rows and columns")
    data = bytearray(existing.removesuffix(b";"))
    for frame, delay, disposal in zip(frames, options.delays, options.disposals):
        image, transparent_index = _quantize_frame(frame)
        settings: dict[str, Any] = {"duration": round(delay * 100) * 10, "disposal": disposal}
        if transparent_index is not None:
            settings["transparency"] = transparent_index
        is_first = not data
        if is_first:
            palette = bytes(image.getpalette())
            data += bytes(10) + bytes([0xF0 | (len(palette) // 3).bit_length() - 2, 0, 0]) + palette
        data += b"".join(
            GifImagePlugin.getdata(image, include_color_table=not is_first, **settings)
        )
    screen_size = map(max, struct.unpack_from("<HH", data, 6), (width, height))
    data[:10] = struct.pack("<6sHH", b"GIF89a", *screen_size)
    if options.loop_count is not None:
        extension = _LOOP_EXTENSION + struct.pack("<Hx", options.loop_count)
        if (start := data.find(_LOOP_EXTENSION)) >= 0:
            data[start : start + len(extension)] = extension
        else:
            start = 13 + (6 << (data[10] & 7) if data[10] & 0x80 else 0)  # after the global palette
            data[start:start] = extension
    return bytes(data) + b";"
