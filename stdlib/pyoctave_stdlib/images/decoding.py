"""Decoding image files into pixel arrays, with the classes and channels that Octave returns."""

import sys
import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from io import BytesIO
from typing import Any, NamedTuple

lazy import numpy as np
lazy from PIL import Image

from pyoctave.values.errors import OctaveError, make_unsupported_error
from pyoctave.values.types import NDArray
lazy from pyoctave.runtime.interpreter import Interpreter

# An explicit list, because Pillow would pass PostScript to another program.
FORMATS = ("PNG", "JPEG", "GIF", "BMP", "TIFF", "PPM", "WEBP", "PCX", "TGA", "ICO")
MULTI_FRAME_FORMATS = ("GIF", "TIFF")
# For each 16-bit raw mode of Pillow, the one that selects the other byte of each sample.
_OTHER_BYTE = {
    ";16B": ";16L",
    ";16L": ";16B",
    ";16N": ";16B" if sys.byteorder == "little" else ";16L",
}


class Frame(NamedTuple):
    """`pixels` is rows x columns x channels: intensities, or indices into the uint8 `palette`."""

    pixels: NDArray
    palette: NDArray | None = None
    alpha: NDArray | None = None

    def expand_palette(self) -> Frame:
        if self.palette is None:
            return self
        return Frame(self.palette[self.pixels[..., 0]], None, self.alpha)


class ImageFile:
    """An image file in memory. `image` is Pillow's view of its current frame."""

    def __init__(self, data: bytes) -> None:
        self.data = data
        self.image: Any = Image.open(BytesIO(data), formats=FORMATS)
        # An MPO file is a camera's JPEG with previews appended.
        self.format = "JPEG" if self.image.format == "MPO" else self.image.format
        self.frame_count = (
            getattr(self.image, "n_frames", 1) if self.format in MULTI_FRAME_FORMATS else 1
        )
        self._first_palette = self._get_palette() if self.format == "GIF" else None

    def read_frames(self, indices: Sequence[int]) -> list[Frame]:
        """Return the frames at zero-based `indices`, with one dtype, channel count and palette."""
        decoded = {index: self._decode_frame(index) for index in sorted(set(indices))}
        frames = [decoded[index] for index in indices]
        for index, frame in zip(indices, frames):
            if frame.pixels.shape[:2] != frames[0].pixels.shape[:2]:
                raise OctaveError(
                    f"imread: all frames must have the same size but frame {index + 1} is different"
                )
        if self.format == "GIF" or all(frame.palette is not None for frame in frames):
            return _reduce_indexed(share_palette(frames, self._first_palette))
        frames = _match_channels([frame.expand_palette() for frame in frames])
        # Only PNG has a colour type that Octave keeps whatever the pixels are.
        if self.format != "PNG":
            frames = _drop_redundant_channels(frames)
        return _reduce_bilevel(frames)

    def _get_palette(self) -> NDArray | None:
        if self.image.mode == "P":
            return np.array(self.image.getpalette() or [], "uint8").reshape(-1, 3)
        # Pillow discards a palette of increasing grays, and PBM's implicit one.
        if self.image.mode == "1" and self.format in ("BMP", "PPM"):
            return np.array([[0] * 3, [255] * 3], "uint8")
        if self.image.mode == "L" and self.format in ("BMP", "GIF"):
            return np.arange(256, dtype="uint8").repeat(3).reshape(-1, 3)
        return None

    def _decode_frame(self, index: int) -> Frame:
        image = self.image
        image.seek(index)
        samples = self._decode_16_bit_color(index)
        transparent = image.info.get("transparency")
        if samples is None:
            is_matte = self.format == "PNG" and image.mode == "P" and image.has_transparency_data
            if is_matte or image.mode in ("PA", "RGBa"):
                image, transparent = image.convert("RGBA"), None
            elif image.mode in ("YCbCr", "LAB", "HSV", "RGBX"):
                image = image.convert("RGB")
            samples = np.atleast_3d(np.array(image))
        palette = self._get_palette() if image is self.image else None
        if samples.dtype == bool:
            samples = (samples.view("uint8") != 0) * np.uint8(255 if palette is None else 1)
        elif samples.dtype.kind == "f":
            samples = np.rint(np.nan_to_num(samples).clip(0, 1) * 65535).astype("uint16")
        elif samples.dtype != "uint8":
            is_32_bit = samples.itemsize == 4 and self.format == "TIFF" and samples.max() > 65535
            samples = (samples >> 16 if is_32_bit else samples).astype("uint16")
        if image.mode in ("RGBA", "LA"):
            return Frame(samples[..., :-1], None, samples[..., -1])
        if palette is not None and (missing_count := int(samples.max()) + 1 - len(palette)) > 0:
            palette = np.pad(palette, ((0, missing_count), (0, 0)))
        if transparent is None:
            return Frame(samples, palette)
        is_opaque = (samples != np.array(transparent)).any(axis=2)
        return Frame(samples, palette, is_opaque * get_max_sample(samples))

    def _decode_16_bit_color(self, index: int) -> NDArray | None:
        """Return the samples of a 16-bit frame with several channels; Pillow keeps only 8 bits."""
        if not self.image.tile or self.image.mode not in ("RGB", "RGBA", "CMYK"):
            return None
        codec, _, offset, arguments = self.image.tile[0]
        raw_mode = arguments[0] if isinstance(arguments, tuple) else arguments
        if codec in ("ppm", "ppm_plain") and (max_value := arguments[-1]) > 255:
            shape = (self.image.height, self.image.width, 3)
            body = self.data[offset:]
            values = np.frombuffer(body, ">u2") if codec == "ppm" else np.array(body.split(), float)
            scaled = values[: np.prod(shape)].reshape(shape) * (65535 / max_value)
            return np.rint(scaled).astype("uint16")
        if raw_mode == "LA;16B":
            return self._decode_with_raw_mode(index, "RGBA").view(">u2").astype("uint16")
        if not isinstance(raw_mode, str) or raw_mode[-4:] not in _OTHER_BYTE:
            return None
        low_bytes = self._decode_with_raw_mode(index, raw_mode[:-4] + _OTHER_BYTE[raw_mode[-4:]])
        return np.array(self.image).astype("uint16") << 8 | low_bytes

    def _decode_with_raw_mode(self, index: int, raw_mode: str) -> NDArray:
        image = ImageFile(self.data).image
        image.seek(index)
        image.tile = [
            tile._replace(
                args=raw_mode if isinstance(tile.args, str) else (raw_mode, *tile.args[1:])
            )
            for tile in image.tile
        ]
        return np.array(image)


@contextmanager
def open_image(interp: Interpreter, function_name: str, file_name: str) -> Iterator[ImageFile]:
    """Open `file_name`. Decoding errors raised inside the block become Octave errors too."""
    if "://" in file_name:
        raise make_unsupported_error(f"{function_name} of a URL")
    try:
        with interp.open_file(interp.resolve_path(file_name), "r") as file:
            data = file.read()
        with warnings.catch_warnings(action="ignore"):  # Pillow's, about damaged metadata
            yield ImageFile(data)
    except FileNotFoundError:
        note = f"it was looked for in {interp.cwd}"
        raise OctaveError(
            f"{function_name}: unable to find file '{file_name}'", note=note
        ) from None
    except Image.DecompressionBombError:
        raise OctaveError(f"{function_name}: the image in '{file_name}' is too large") from None
    except (OSError, SyntaxError, EOFError, ValueError, TypeError, LookupError) as error:
        reason = getattr(error, "strerror", None) or "it is damaged or in an unknown format"
        raise OctaveError(f"{function_name}: cannot read '{file_name}': {reason}") from None


def get_max_sample(samples: NDArray) -> Any:
    return samples.dtype.type(np.iinfo(samples.dtype).max)


def is_gray(pixels: NDArray) -> bool:
    if pixels.shape[2] != 3:
        return pixels.shape[2] == 1
    # Most colour images are detected in their first row.
    return all(
        np.array_equal(rows[..., 0], rows[..., 1]) and np.array_equal(rows[..., 0], rows[..., 2])
        for rows in (pixels[:1], pixels)
    )


def _is_bilevel(samples: NDArray | None) -> bool:
    if samples is None:
        return True
    return samples.dtype == "uint8" and all(
        ((rows == 0) | (rows == 255)).all() for rows in (samples[:1], samples)
    )


def _pack_colors(colors: NDArray) -> NDArray:
    """Return one integer for each RGB or gray colour along the last axis of `colors`."""
    red, green, blue = np.moveaxis(np.broadcast_to(colors, (*colors.shape[:-1], 3)), -1, 0)
    return red.astype("uint32") << 16 | green.astype("uint32") << 8 | blue


def pad_palette(palette: NDArray) -> NDArray:
    """Append black rows up to a power of two, as GIF requires."""
    row_count = max(2, 1 << (len(palette) - 1).bit_length())
    return np.pad(palette, ((0, row_count - len(palette)), (0, 0)))


def share_palette(frames: list[Frame], preferred: NDArray | None = None) -> list[Frame]:
    """Return `frames` as indices into one palette: their own, `preferred`, or a sorted new one."""
    palette, palettes = frames[0].palette, [frame.palette for frame in frames]
    if palette is not None and all(x is not None and np.array_equal(x, palette) for x in palettes):
        return frames
    packed = [_pack_colors(frame.expand_palette().pixels) for frame in frames]
    colors = np.unique(np.concatenate([np.unique(pixels) for pixels in packed]))
    if preferred is not None and np.isin(colors, _pack_colors(preferred)).all():
        palette = preferred
        colors, color_indices = np.unique(_pack_colors(palette), return_index=True)
    else:
        palette = pad_palette((colors[:, None] >> np.array([16, 8, 0])).astype("uint8"))
        color_indices = np.arange(len(colors))
    color_indices = color_indices.astype(np.min_scalar_type(len(palette) - 1))
    return [
        Frame(color_indices[np.searchsorted(colors, pixels)][..., None], palette, frame.alpha)
        for frame, pixels in zip(frames, packed)
    ]


def _reduce_indexed(frames: list[Frame]) -> list[Frame]:
    """Make indices logical if they select two saturated colours, and alpha a fraction."""
    palette = frames[0].palette
    assert palette is not None  # `share_palette` has set it
    max_index = max(int(frame.pixels.max()) for frame in frames)
    extremes = palette[[0, max_index]]
    is_logical = _is_bilevel(extremes) and (
        max_index <= 1
        or extremes.sum(axis=1).tolist() == [0, 765]
        and all(np.isin(frame.pixels, (0, max_index)).all() for frame in frames)
    )
    return [
        Frame(
            pixels != 0 if is_logical else pixels, palette, None if alpha is None else alpha / 255
        )
        for pixels, _, alpha in _fill_alpha(frames)
    ]


def _fill_alpha(frames: list[Frame]) -> list[Frame]:
    """If any frame has alpha, give the others an opaque one."""
    template = next((frame.alpha for frame in frames if frame.alpha is not None), None)
    if template is None:
        return frames
    opaque = np.full_like(template, get_max_sample(template))
    return [frame._replace(alpha=opaque) if frame.alpha is None else frame for frame in frames]


def _match_channels(frames: list[Frame]) -> list[Frame]:
    channel_counts = {frame.pixels.shape[2] for frame in frames}
    if len(channel_counts) > 1 and 4 in channel_counts:
        raise OctaveError("imread: CMYK frames cannot be read together with others")
    has_16_bits = any(frame.pixels.dtype == "uint16" for frame in frames)

    def widen_samples(samples: NDArray) -> NDArray:
        return np.uint16(257) * samples if has_16_bits and samples.dtype == "uint8" else samples

    shape = (*frames[0].pixels.shape[:2], max(channel_counts))
    return _fill_alpha(
        [
            Frame(
                np.broadcast_to(widen_samples(pixels), shape),
                None,
                None if alpha is None else widen_samples(alpha),
            )
            for pixels, _, alpha in frames
        ]
    )


def _drop_redundant_channels(frames: list[Frame]) -> list[Frame]:
    if all(is_gray(frame.pixels) for frame in frames):
        frames = [frame._replace(pixels=frame.pixels[..., :1]) for frame in frames]
    if all(alpha is None or alpha.min() == get_max_sample(alpha) for _, _, alpha in frames):
        frames = [frame._replace(alpha=None) for frame in frames]
    return frames


def _reduce_bilevel(frames: list[Frame]) -> list[Frame]:
    if not all(_is_bilevel(frame.pixels) and _is_bilevel(frame.alpha) for frame in frames):
        return frames
    return [
        Frame(pixels != 0, None, None if alpha is None else alpha != 0)
        for pixels, _, alpha in frames
    ]
