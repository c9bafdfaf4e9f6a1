"""Visibility, shading and clipping of surfaces, checked on the rendered pixels."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from matplotlib.backend_bases import MouseEvent
from matplotlib.backends.backend_agg import FigureCanvasAgg

from pyoctave.graphics.render import decimation, tessellation
from pyoctave.graphics.render.export import encode_image
from pyoctave.graphics.render.figure import render_figure
from support.pixels import BLUE, GREEN, RED, count_color, create_figure, find_color, render_pixels

SPHERE = "[x, y, z] = sphere(20); surf(x, y, z, 'facecolor', 'b', 'edgecolor', 'none'); hold on"
PLANES = "[x, y] = meshgrid([-1 1]); surf(x, y, x, 'facecolor', 'r'); hold on"
SETTINGS = settings(max_examples=25)


@pytest.mark.parametrize("view", ["view(3)", "view(2)", "view(200, -40)"])
@pytest.mark.parametrize(
    "series",
    [
        "plot3([-.3 .3], [0 0], [0 0], 'r', 'linewidth', 6)",
        "plot3(0, 0, 0, 'ro', 'markerfacecolor', 'r')",
        "scatter3(0, 0, 0, 100, 'r', 'filled')",
        "fill3([0 .3 0], [0 0 .3], [0 0 .2], 'r')",
    ],
)
def test_an_opaque_surface_hides_what_is_inside_it(octave, series, view):
    assert count_color(render_pixels(octave, f"{SPHERE}; {series}; {view}"), RED) == 0
    without_sphere = f"{SPHERE}; set(get(gca, 'children'), 'facecolor', 'none'); {series}; {view}"
    assert count_color(render_pixels(octave, without_sphere), RED) > 5


def test_a_line_through_a_surface_is_visible_only_in_front(octave):
    line = "plot3([0 0], [0 0], [-1 1], 'g', 'linewidth', 4); axis off"
    plane = "surf([-1 1], [-1 1], zeros(2), 'facecolor', 'b'); hold on; view(0, 60)"
    rows = np.flatnonzero(find_color(render_pixels(octave, f"{plane}; {line}"), GREEN).any(axis=1))
    center = 420 * 60 / 96 / 2
    assert rows.min() < center - 30
    assert abs(rows.max() - center) < 8


def test_a_line_on_a_surface_is_not_broken(octave):
    line = "plot3([-1 1], [-1 .5], [-1 1], 'g', 'linewidth', 3); axis([-1 1 -1 1 -1 1])"
    isolated = count_color(render_pixels(octave, f"{line}; grid off"), GREEN, 5)
    assert count_color(render_pixels(octave, f"{PLANES}; {line}"), GREEN, 5) > 0.9 * isolated


def test_intersecting_planes_each_show_their_upper_half(octave):
    pixels = render_pixels(octave, f"{PLANES}; surf(x, y, -x, 'facecolor', 'b'); view(2); axis off")
    red, blue = (np.nonzero(find_color(pixels, color))[1] for color in (RED, BLUE))
    assert blue.max() < red.min()
    assert len(red) == pytest.approx(len(blue), rel=0.03)


def test_a_mesh_hides_its_back_unless_hidden_is_off(octave):
    code = "[x, y, z] = sphere(12); mesh(x, y, z, 'edgecolor', 'r'); axis off"
    front = (render_pixels(octave, code)[..., 1] < 200).sum()
    assert (render_pixels(octave, f"{code}; hidden off")[..., 1] < 200).sum() > 1.5 * front


def test_translucent_faces_blend_in_depth_order(octave):
    near = "patch([0 1 1 0], [0 0 1 1], [1 1 1 1], 'r', 'facealpha', .5)"
    far = "patch([0 1 1 0], [0 0 1 1], [0 0 0 0], 'b', 'facealpha', .5)"
    for code in (f"{near}; {far}", f"{far}; {near}"):
        pixels = render_pixels(octave, f"{code}; view(0, 89)")
        assert pixels[130, 175].tolist() == pytest.approx([191, 64, 128], abs=2)


def test_interpolated_colors_go_through_the_colormap(octave):
    code = "patch([0 1 1 0], [0 0 1 1], [0; 1; 1; 0]); shading interp; colormap(eye(3)); axis off"
    counts = [count_color(render_pixels(octave, code), color) for color in (RED, GREEN, BLUE)]
    assert counts == pytest.approx([counts[0]] * 3, rel=0.05)


def test_faces_are_clipped_to_the_limits(octave):
    code = f"{PLANES}; view(0, 0); surf(x, 0 * y, y, 'facecolor', 'g'); axis off"
    unclipped = count_color(render_pixels(octave, f"{code}; axis([-1 1 -1 1 -1 1])"), GREEN)
    half = count_color(render_pixels(octave, f"{code}; axis([0 2 -1 1 -1 1])"), GREEN)
    assert half == pytest.approx(unclipped / 2, rel=0.05)


def test_nan_leaves_a_hole(octave):
    code = "z = ones(5); z(3, 3) = NaN; surf(z, 'facecolor', 'r'); view(0, 80); axis off"
    assert render_pixels(octave, code)[120, 170].tolist() == [255, 255, 255]


@pytest.mark.parametrize("size", [150, 700])
@pytest.mark.parametrize("height", [1, -1])
def test_a_one_sample_peak_is_drawn_to_its_tip(octave, size, height):
    code = (
        f"z = zeros({size}); z(77, 78) = {height}; surf(z, 'facecolor', 'k', 'edgecolor', 'none')"
    )
    pixels = render_pixels(octave, f"{code}; zlim([-1 1]); view(0, 0); axis off")
    assert (pixels < 230).any(axis=(1, 2)).sum() > 0.43 * len(pixels)


@SETTINGS
@given(st.integers(2, 900), st.integers(401, 900), st.booleans(), st.randoms(use_true_random=True))
def test_decimation_keeps_both_extremes(row_count, column_count, is_transposed, random):
    z = np.full((column_count, row_count) if is_transposed else (row_count, column_count), 0.5)
    index = random.randrange(z.size - 1)
    z.flat[index : index + 2] = 0, 1
    retained = z.flat[decimation.select_vertices(z, None)]
    assert (retained.min(), retained.max(), max(retained.shape)) == (0, 1, 400)


@SETTINGS
@given(st.lists(st.floats(0.1, 1), min_size=4, max_size=20))
def test_triangulation_preserves_the_area_of_a_concave_polygon(radii):
    points = radii * np.exp(2j * np.pi * np.arange(len(radii)) / len(radii))
    polygon = np.column_stack([points.real, points.imag, np.zeros(len(radii))])[None]
    areas = np.abs(tessellation.compute_normals(tessellation.triangulate(polygon))[:, 2])
    assert areas.sum() == pytest.approx(tessellation.compute_normals(polygon)[0, 2])


def test_dragging_rotates_the_view(octave):
    code = "surf(peaks(9)); axis off"
    canvas = FigureCanvasAgg(render_figure(create_figure(octave, code)))
    for name, x in (("button_press", 300), ("motion_notify", 200), ("button_release", 200)):
        canvas.callbacks.process(f"{name}_event", MouseEvent(f"{name}_event", canvas, x, 200, 1))
    canvas.draw()
    expected = render_pixels(octave, f"{code}; view(2.5, 30)", 96)
    assert (np.asarray(canvas.buffer_rgba())[..., :3] == expected).all()


@pytest.mark.parametrize(
    ("form", "marker"), [("pdf", b"/Image"), ("svg", b"<image"), ("eps", b"colorimage")]
)
def test_vector_files_embed_faces_but_not_lines(octave, form, marker):
    line = "plot3(1:3, 1:3, 1:3)"
    assert marker in encode_image(create_figure(octave, f"{PLANES}; {line}"), form, 72)
    contents = encode_image(create_figure(octave, line), form, 72)
    assert marker not in contents.replace(b"/ImageB", b"").replace(b"/ImageC", b"").replace(
        b"/ImageI", b""
    )
