"""Image files, where the reference's 8-bit build cannot record the expected output."""

from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from pyoctave.values.errors import OctaveError
from support.paths import TESTS_DIRECTORY

FIXTURES = TESTS_DIRECTORY / "formats" / "images"
SETUP = "g = uint8 ([10, 70, 130; 200, 33, 90]); c = uint16 (cat (3, g, 255 - g, g / 2)) * 200;"


@pytest.mark.parametrize("extension", ["png", "tif", "ppm"])
def test_16_bit_color_written_by_octave_is_read(octave, extension):
    assert octave(f"{SETUP} disp (isequal (imread ('{FIXTURES}/rgb16.{extension}'), c))") == "1\n"


@pytest.mark.parametrize("image", ["c", "c(:, :, 1)"])
@pytest.mark.parametrize(
    "target",
    ["'a.png'", "'a.tif'", "'a.tif', 'Compression', 'lzw'", "'a.tif', 'Compression', 'rle'"],
)
@pytest.mark.parametrize("alpha", ["[]", "c(:, :, 2)"])
def test_16_bit_images_survive_a_round_trip(octave, image, target, alpha):
    option = "" if alpha == "[]" else f", 'Alpha', {alpha}"
    octave(f"{SETUP} imwrite ({image}, {target}{option}); [x, ~, a] = imread ({target[:7]});")
    assert (
        octave(f"printf ('%s %d', class (x), isequal ({{x, a}}, {{{image}, {alpha}}}))")
        == "uint16 1"
    )


def test_indices_of_saturated_colors_are_not_made_logical(octave):
    assert (
        octave("imwrite (uint8 (0:2), eye (3), 'a.png'); disp (imread ('a.png'))") == "  0  1  2\n"
    )


@pytest.mark.parametrize("extension", ["gif", "tif"])
def test_frames_with_different_colormaps_share_one(octave, extension):
    octave(f"""x = uint8 ([0, 1; 2, 1]); m = [0.2, 0, 0; 0, 0.4, 0; 0, 0, 0.6];
    imwrite (x, m, 'a.{extension}'); imwrite (x, 1 - m, 'a.{extension}', 'WriteMode', 'append');
    [y, map] = imread ('a.{extension}', 'Index', 'all');""")
    code = "disp (norm (map(y(:) + 1, :) - [m(x + 1, :); 1 - m(x + 1, :)]) < 1e-12)"
    assert octave(code) == "1\n"


def test_a_gif_with_many_colors_and_transparency_is_written(octave):
    octave("""[x, y] = meshgrid (0:31); rgb = uint8 (8 * cat (3, x, y, x));
    imwrite (rgb, 'a.gif', 'Alpha', double (x > 0)); [indices, map, alpha] = imread ('a.gif');
    difference = abs (255 * ind2rgb (indices, map) - double (rgb))(:, 2:end, :);""")
    assert octave("printf ('%d', isequal (alpha, x > 0), max (difference(:)) < 24)") == "11"


def test_a_png_palette_with_alpha_is_expanded(octave):
    image = Image.fromarray(np.array([[0, 1]], "uint8"))
    image.putpalette([10, 20, 30, 40, 50, 60])
    image.save("a.png", transparency=bytes([7, 128]))
    code = "[x, map, alpha] = imread ('a.png'); printf ('%d ', x, numel (map), alpha)"
    assert octave(code) == "10 40 20 50 30 60 0 7 128 "


def test_imfinfo_reports_exif_tags(octave):
    exif = Image.Exif()
    exif[0x0112], exif[0x010F] = 6, "Acme"
    Image.new("RGB", (3, 2), "red").save("a.jpg", exif=exif, dpi=(300, 300))
    code = "i = imfinfo ('a.jpg'); printf ('%d %s %d', i.Orientation, i.Make, i.XResolution)"
    assert octave(code) == "6 Acme 300"


@pytest.mark.parametrize(
    ("file", "option", "values"),
    [
        ("a.jpg", "Quality", (10, 95)),
        ("a.png", "Quality", (0, 90)),
        ("a.tif", "Compression", ("'none'", "'deflate'")),
    ],
)
def test_options_change_the_file(octave, file, option, values):
    sizes = set()
    for value in values:
        octave(f"imwrite (uint8 (magic (32) / 4), '{file}', '{option}', {value})")
        sizes.add(Path(file).stat().st_size)
    assert len(sizes) == 2 and not octave.stderr


def test_an_option_that_the_format_lacks_is_reported(octave):
    octave("imwrite (uint8 (7), 'a.jpg', 'Alpha', uint8 (1))")
    assert "JPEG format does not support the Alpha option" in octave.stderr


@pytest.mark.parametrize(
    ("code", "message"),
    [
        ("imwrite (g, 'a.png', 'WriteMode', 'append')", "holds one frame"),
        ("imwrite (g, 'a.png', 'gif', 'WriteMode', 'append')", "cannot append GIF to PNG"),
        ("imwrite (int16 (g), 'a.png')", "image type not supported"),
        ("imwrite (g, 'a.png', 'Alpha', 1)", "same dimension"),
        ("imwrite (g, 'a.png', 'Quality', 101)", "between 0 and 100"),
        ("imwrite (g, 'a.tif', 'Compression', 'fax4')", "needs a logical matrix"),
        ("imread ('a.png', 2)", "outside the number of images"),
        ("imread ('a.png', 'Size', 2)", "invalid PARAMETER"),
        ("imread ('a.png', 'PixelRegion', {[1, 3], [1, 1]})", "larger than image height"),
    ],
)
def test_invalid_arguments_leave_the_file_unchanged(octave, code, message):
    octave(f"{SETUP} imwrite (g, 'a.png');")
    with pytest.raises(OctaveError, match=message):
        octave(code)
    assert octave("disp (isequal (imread ('a.png'), g))") == "1\n"
