"""The matplotlib artists that the renderer creates."""

import json
import re

import numpy as np
import pytest
from matplotlib.colors import to_rgb
from PIL import Image

from pyoctave.graphics.figures import Figures
from pyoctave.graphics.render.export import rasterize_figure
from pyoctave.graphics.render.figure import render_figure
from pyoctave.graphics.snapshot import deserialize_figure, serialize_figure
from support.paths import ROOT_DIRECTORY
from support.pixels import RED, count_color, create_figure, render_pixels

GALLERY = ROOT_DIRECTORY / "scripts" / "gallery"


def create_axes(octave, code):
    return render_figure(create_figure(octave, code)).axes[0]


def test_formats_of_2005_and_limits_set_before_plotting(octave):
    code = (
        "clearplot; hold on; axis([0 5 0 9]); plot([1 2], [3 4], '@33'); plot([0 5], [1 8], '2');"
    )
    ax = create_axes(octave, code)
    points, line = ax.lines
    assert (points.get_marker(), points.get_linestyle()) == ("o", "None")
    assert to_rgb(points.get_markeredgecolor()) == (0, 0, 1)
    assert (to_rgb(line.get_color()), line.get_linestyle()) == ((0, 1, 0), "-")
    assert line.get_xydata().tolist() == [[0, 1], [5, 8]]
    assert ax.axis() == (0, 5, 0, 9)


def test_gset_persists_across_plots(octave):
    code = (
        'gset title "Old style"\ngset xrange [0:10]\nd = [1 2; 3 4];\ngplot d title "a" with points'
    )
    ax = create_axes(octave, code)
    assert (ax.get_title(), ax.get_xlim()) == ("Old style", (0, 10))
    assert (ax.lines[0].get_marker(), ax.lines[0].get_ydata().tolist()) == ("+", [2, 4])
    assert [text.get_text() for text in ax.get_legend().texts] == ["a"]


def test_stacked_bars_start_at_the_top_of_the_previous_series(octave):
    upper = create_axes(octave, "barh([1 2; 3 4], 'stacked');").collections[1]
    assert [path.get_extents().intervalx.tolist() for path in upper.get_paths()] == [[1, 3], [3, 7]]


def test_a_dense_line_keeps_its_spikes(octave):
    ax = create_axes(octave, "y = zeros(1, 1e6); y(123457) = 7; y(765431) = -3; plot(y);")
    drawn = ax.lines[0].get_ydata()
    assert (drawn.min(), drawn.max()) == (-3, 7)
    assert len(drawn) < 20_000


def test_many_lines_become_one_collection(octave):
    ax = create_axes(octave, "hold on; for k = 1:500, plot([0 k], [0 1]); end")
    assert (len(ax.lines), len(ax.collections[0].get_segments())) == (0, 500)


@pytest.mark.parametrize(
    "code",
    [
        "plot(1e6 * (1:3)); title({'two', 'lines'}); xlabel('x'); ylabel('y')",
        "bar(magic(3)); legend('first', 'second', 'third', 'location', 'eastoutside')",
        "imagesc(magic(3)); ylabel(colorbar, 'value')",
        "plot([1e6 2e6] + 0.5, 1:2); set(gca, 'xticklabel', {'a long tick label'})",
        "surf(magic(4)); view(90, 20); xlabel('x'); ylabel('y'); zlabel('z')",
        "plotyy(1:3, 1:3, 1:3, [1 5e4 9e4]); title(repmat('long title ', 1, 9))",
        "surf(1000 * magic(4)); xlabel('x'); ylabel('y'); zlabel('z'); title('t')",
        *(f"source('{GALLERY / name}.m')" for name in ("curves", "charts", "fields", "surfaces")),
    ],
)
def test_every_artist_is_within_the_page(octave, code):
    pixels = np.array(rasterize_figure(create_figure(octave, code + ";"), 72))
    assert pixels.min() < 100
    assert min(pixels[[0, -1]].min(), pixels[:, [0, -1]].min()) == 255


@pytest.mark.parametrize(
    "code",
    [
        "plot([1 NaN Inf 1e308 -1e308]); semilogy([0 -1]); hold on; plot([]); legend('a')",
        "scatter([], []); hold on; contour(ones(3)); quiver(0, 0, 0, 0); patch([], [], 'r')",
        "surf(NaN(3)); hold on; plot3(1, 1, 1); text(1, 1, '^{_\\\\'); view(0, 0); colorbar",
        "h = plot(1:3); set(h, 'xdata', 1:5); set(gca, 'xtick', [], 'ylim', [-Inf 2])",
    ],
)
def test_a_figure_draws_the_same_from_its_json(octave, code):
    figure = create_figure(octave, code + ";")
    copy = deserialize_figure(json.loads(json.dumps(serialize_figure(figure))))
    assert rasterize_figure(copy, 30).tobytes() == rasterize_figure(figure, 30).tobytes()


def test_changed_figures_are_reported_once(octave):
    octave("figure(1); plot(1:3); figure(2); plot(1:3);")
    figures = octave.interp.get_state(Figures)
    assert [figure.handle for figure in figures.take_changed()] == [1, 2]
    octave("figure(2); xlim; figure(1); grid on;")
    assert [figure.handle for figure in figures.take_changed()] == [1]


def test_gset_terminal_sets_the_image_size(octave, tmp_path):
    path = tmp_path / "out.png"
    octave(f'gset terminal png size "320,200"\ngset output "{path}"\nplot(1:3); replot')
    with Image.open(path) as image:
        assert image.size == (320, 200)


def test_gset_terminal_sets_the_postscript_size_and_font(octave, tmp_path):
    path = tmp_path / "out.eps"
    octave('gset term post eps enhanced color solid "Times-Roman" 14 size "4,5.08cm"')
    octave(f'gset output "{path}"\nplot(1:3); replot')
    content = path.read_text()
    assert "%%HiResBoundingBox: 0.000000 0.000000 288.0" in content
    assert re.search(r"/DejaVuSerif\S* 14\.0+ selectfont", content)


@pytest.mark.parametrize(
    ("options", "name"),
    [("postscript monochrome", "monochrome"), ("png crop", "crop"), ("png size 640", "size")],
)
def test_gset_terminal_error_names_the_option(octave, options, name):
    assert f"'{name}'" in octave(f"try\ngset terminal {options}\ncatch e\ndisp(e.message)\nend")


@pytest.mark.parametrize(("grid", "is_rotated"), [(1, False), (2, True), (4, True)])
def test_date_labels_are_rotated_instead_of_overlapping(octave, grid, is_rotated):
    code = f"subplot({grid}, {grid}, 1); plot(737000:737008, 1:9); datetick('x', 'yyyy-mm-dd')"
    labels = create_axes(octave, code).get_xticklabels()
    assert {label.get_rotation() > 0 for label in labels} == {is_rotated}
    labels = create_axes(octave, code + "; xtickangle(0)").get_xticklabels()
    assert {label.get_rotation() for label in labels} == {0}


def test_selecting_the_first_plotyy_axes_does_not_hide_the_second(octave):
    code = "[a, ~, h] = plotyy(1:3, 1:3, 1:3, [3 1 2]); set(h, 'color', 'r', 'linewidth', 4)"
    assert count_color(render_pixels(octave, code + "; axes(a(1))"), RED) > 100
