"""Between grey, RGB, HSV and indexed images."""

lazy import numpy as np
lazy from PIL import Image

from pyoctave.graphics.colormaps import COLORMAPS, hsv_to_rgb
from pyoctave.runtime.arguments import parse_integer_arg
from pyoctave.runtime.builtin import builtin
from pyoctave.values.conversion import cast, from_ndarray, get_class_name, to_ndarray
from pyoctave.values.errors import OctaveError, warn
from pyoctave.values.predicates import is_numeric, is_numeric_or_logical
from pyoctave.values.types import NDArray, Struct, Value, make_empty_matrix

_LUMINANCE = (0.298936, 0.587043, 0.114021)
_COLORMAP_LUMINANCE = (0.29894, 0.58704, 0.11402)  # Octave's `ind2gray` has five digits


def normalize_intensities(data: NDArray) -> NDArray:
    """Return the intensities `data` as floats from 0 to 1."""
    if data.dtype.kind not in "iu":
        return data if data.dtype.kind == "f" else data.astype(float)
    limits = np.iinfo(data.dtype)
    return (data.astype(float) - limits.min) / (limits.max - limits.min)


def _parse_image_arg(value: Value, function_name: str) -> NDArray:
    if not is_numeric_or_logical(value):
        raise OctaveError(f"{function_name}: invalid data type '{get_class_name(value)}'")
    if to_ndarray(value).dtype.kind == "c":
        raise OctaveError(f"{function_name}: an image cannot be complex")
    return to_ndarray(value)


def _parse_color_arg(value: Value, function_name: str, color_space: str) -> NDArray:
    """Return a colormap or an image, with its three channels on the last axis."""
    data = _parse_image_arg(value, function_name)
    if data.shape[-1] != 3 or data.ndim > 3:
        raise OctaveError(
            f"{function_name}: {color_space} must be a colormap or {color_space} image"
        )
    return data


@builtin
def im2double(image: Value, kind: Value | None = None) -> NDArray:
    """d = im2double (image), im2double (indices, "indexed")

    An image as doubles from 0 to 1.

    Example: im2double (uint8 ([0, 51, 255]))
    """
    data = _parse_image_arg(image, "im2double")
    if kind is None:
        return normalize_intensities(data).astype(float)
    if kind != "indexed":
        raise OctaveError('im2double: second input argument must be the string "indexed"')
    return data + float(data.dtype.kind in "iu")


@builtin
def rgb2gray(rgb: Value) -> NDArray:
    """grey = rgb2gray (rgb), rgb2gray (map)

    The brightness of an RGB image or of a colormap, in the same class.

    Example: rgb2gray ([1, 0, 0; 0, 1, 0])
    """
    data = _parse_color_arg(rgb, "rgb2gray", "RGB")
    weighted = (weight * data[..., channel] for channel, weight in enumerate(_LUMINANCE))
    grey = cast(np.asarray(sum(weighted)), get_class_name(rgb).replace("logical", "double"))
    return grey[:, None] if data.ndim == 2 else grey


@builtin
def rgb2hsv(rgb: Value) -> NDArray:
    """hsv = rgb2hsv (rgb)

    The hue, saturation and value, each from 0 to 1, of an RGB image or a colormap.

    Example: rgb2hsv ([1, 0.5, 0])
    """
    data = normalize_intensities(_parse_color_arg(rgb, "rgb2hsv", "RGB"))
    red, green, blue = np.moveaxis(data, -1, 0)
    value, spread = data.max(axis=-1), np.ptp(data, axis=-1)
    sides = (green - blue) / spread, 2 + (blue - red) / spread, 4 + (red - green) / spread
    hue = np.choose(data.argmax(axis=-1), sides) / 6 % 1
    return np.stack([*np.where(spread > 0, [hue, spread / value], 0), value], axis=-1)


@builtin
def hsv2rgb(hsv: Value) -> NDArray:
    """rgb = hsv2rgb (hsv)

    The red, green and blue of an image or a colormap given as hue, saturation and value.

    Example: hsv2rgb ([0.5, 1, 1])
    """
    data = normalize_intensities(_parse_color_arg(hsv, "hsv2rgb", "HSV"))
    return hsv_to_rgb(*np.moveaxis(data, -1, 0)).astype(data.dtype)


@builtin
def iscolormap(value: Value) -> bool:
    """tf = iscolormap (map)

    Whether a value is a real floating-point matrix with three columns.

    Example: iscolormap (gray (4))
    """
    return (
        is_numeric(value)
        and to_ndarray(value).dtype.kind == "f"
        and to_ndarray(value).shape[1:] == (3,)
    )


def _apply_colormap(function_name: str, indices: Value, table: Value) -> NDArray:
    data = _parse_image_arg(indices, function_name)
    if data.dtype.kind == "f" and (data % 1).any():
        raise OctaveError(f"{function_name}: X must be an indexed image")
    if not iscolormap(table) or not to_ndarray(table).size:
        raise OctaveError(f"{function_name}: MAP must be a valid colormap")
    rows = data.astype(int) - (data.dtype.kind == "f")
    if rows.size and not 0 <= rows.min() <= rows.max() < len(to_ndarray(table)):
        warn(f"{function_name}: indexed image contains colors outside of colormap")
    return to_ndarray(table).take(rows, axis=0, mode="clip")


@builtin
def ind2rgb(indices: Value, table: Value, *, nout: int) -> NDArray | tuple:
    """rgb = ind2rgb (indices, map), [r, g, b] = ind2rgb (indices, map)

    The colours of an indexed image. Integer indices count from 0, and doubles from 1.

    Example: ind2rgb ([1, 2], gray (2))
    """
    rgb = _apply_colormap("ind2rgb", indices, table)
    return tuple(np.moveaxis(rgb, -1, 0).copy()) if nout > 1 else rgb


@builtin
def ind2gray(indices: Value, table: Value) -> NDArray:
    """grey = ind2gray (indices, map)

    The brightness of an indexed image, in the class of its indices.

    Example: ind2gray ([1, 2], gray (2))
    """
    grey, dtype = (
        _apply_colormap("ind2gray", indices, table) @ _COLORMAP_LUMINANCE,
        to_ndarray(indices).dtype,
    )
    return cast(grey * np.iinfo(dtype).max, dtype.name) if dtype.kind in "iu" else grey


def _get_index_class(count: int) -> str:
    return "uint8" if count <= 256 else "uint16"


@builtin
def gray2ind(image: Value, count: Value | None = None) -> tuple:
    """[indices, map] = gray2ind (image, n)

    A grey image as indices into a grey colormap of n levels, 64 by default.

    Example: gray2ind ([0, 0.5, 1], 3)
    """
    data = _parse_image_arg(image, "gray2ind")
    default_count = 2 if data.dtype.kind == "b" else 64
    n = default_count if count is None else parse_integer_arg(count, "gray2ind: N", 1)
    if n > 65536:
        raise OctaveError("gray2ind: N must be a positive integer in the range [1, 65536]")
    return cast(
        np.clip(normalize_intensities(data), 0, 1) * (n - 1), _get_index_class(n)
    ), COLORMAPS["gray"](n)


@builtin
def rgb2ind(rgb: Value, green: Value | None = None, blue: Value | None = None) -> tuple:
    """[indices, map] = rgb2ind (rgb), rgb2ind (rgb, n), rgb2ind (r, g, b)

    An RGB image as indices into a colormap of its colours, or of the n that suit it best.

    Example: [indices, map] = rgb2ind (cat (3, [1, 0], [0, 0], [0, 1]))
    """
    planes = [
        _parse_image_arg(part, "rgb2ind")
        for part in ((rgb,) if green is None or blue is None else (rgb, green, blue))
    ]
    if len({plane.shape for plane in planes}) > 1:
        raise OctaveError("rgb2ind: R, G, and B must have the same size")
    data = np.dstack(planes)
    if data.shape[2:] != (3,):
        raise OctaveError("rgb2ind: argument is not an RGB image")
    colors = normalize_intensities(data)
    if green is not None and blue is None:
        count = min(parse_integer_arg(green, "rgb2ind: N", 1), 256)
        quantized = Image.fromarray(cast(colors * 255, "uint8")).quantize(count)
        return np.array(quantized), np.reshape(quantized.getpalette() or (), (-1, 3)) / 255
    table, indices = np.unique(colors.reshape(-1, 3), axis=0, return_inverse=True)
    indices = indices.reshape(data.shape[:2])
    return indices + 1.0 if len(table) > 65536 else indices.astype(
        _get_index_class(len(table))
    ), table


@builtin
def im2frame(image: Value, table: Value | None = None) -> Struct:
    """frame = im2frame (rgb), im2frame (indices, map)

    An image as a frame like those of `getframe`.

    Example: im2frame (zeros (2, 2, 3));
    """
    pixels = from_ndarray(_parse_image_arg(image, "im2frame"))
    return Struct({"cdata": pixels, "colormap": make_empty_matrix() if table is None else table})


@builtin
def frame2im(frame: Value) -> tuple:
    """[image, map] = frame2im (frame)

    The image in a frame from `getframe`.

    Example: frame2im (im2frame (zeros (2, 2, 3)));
    """
    if not isinstance(frame, Struct) or not {"cdata", "colormap"} <= frame.fields.keys():
        raise OctaveError("frame2im: F must be a struct with the fields colormap and cdata")
    return frame.fields["cdata"], frame.fields["colormap"]
