"""Extreme data, limits and sizes are drawn without an error."""

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from pyoctave.graphics.figures import Figures
from pyoctave.graphics.render.export import rasterize_figure
from pyoctave.values.errors import INTERNAL, OctaveError
from support.pixels import RED, count_color, render_pixels

NUMBERS = (
    "0 1 -1 2 1e308 -1e308 1e-320 -1e-320 1e-295 1e150 1e15 (1e15+1) (1+eps) 1e-20 1e6 Inf -Inf NaN"
)
SERIES = [
    "plot([A B C], [C A B], '--o')",
    "loglog([A B 1], [C 1 B])",
    "plot3([A B], [B C], [C A], ':*')",
    "surf([A B; C 1])",
    "surf([A B], [B C], [1 2; 3 C]); shading interp; camlight",
    "mesh([A 1], [0 B], [C 2; 3 4], 'linestyle', '--')",
    "surfc([A B; C 1], 'facealpha', .5)",
    "pcolor([A B], [1 C], eye(2))",
    "bar([A B C], 'linestyle', '--')",
    "area([A B C])",
    "stem([A B], [C 1])",
    "stairs([A B], [C 1])",
    "errorbar([1 2], [A B], [C 1])",
    "scatter([A 1], [B 2], abs(C), [A B])",
    "scatter3([A 1], [B 2], [C 3])",
    "quiver(A, 1, B, C)",
    "polar([1 2], [A B])",
    "polar([1 2], [A 1]); set(gca, 'yscale', 'log')",
    "imagesc([A B], [1 C], [A B; C 1])",
    "contourf([A B; C 1], 'showtext', 'on')",
    "contour([A B], [1 C], magic(2), 'showtext', 'on')",
    "fill([A B 0], [0 C 1], [1; 2; 3], 'linestyle', ':')",
    "rectangle('position', [A B 1 abs(C)], 'curvature', 1)",
]
SETTINGS = [
    "xlim([A B])",
    "ylim([A B])",
    "zlim([A B])",
    "caxis([A B]); colorbar",
    "colorbar; set(gca, 'colorscale', 'log')",
    "set(gca, 'xscale', 'log', 'zscale', 'log')",
    "set(gca, 'yscale', 'log'); grid minor",
    "set(gca, 'xtick', [A B], 'xaxislocation', 'origin', 'yaxislocation', 'origin')",
    "text(A, B, 'x_a^b')",
    "text(A, B, C, 'text', 'backgroundcolor', 'y', 'rotation', C)",
    "text(A, B, 'text', 'units', 'normalized')",
    "title('title', 'fontsize', abs(A))",
    "xlabel('label', 'position', [A B C])",
    "set(gca, 'fontsize', abs(A), 'linewidth', abs(B), 'ticklength', [C C])",
    "set(gca, 'xticklabelrotation', A, 'zticklabelrotation', B)",
    "set(gca, 'position', [A B abs(C) 1])",
    "set(findobj('-property', 'markersize'), 'markersize', abs(A), 'linewidth', abs(B))",
    "set(get(gca, 'children'), 'clipping', 'off')",
    "set(legend('a'), 'fontsize', abs(A), 'position', [B C .1 .1])",
    "daspect(abs([A B C]))",
    "axis equal",
    "view(A, B)",
    "view(3)",
    "view(2)",
    "set(gca, 'cameraposition', [A B C], 'projection', 'perspective')",
    "set(gca, 'cameratarget', [A B C], 'cameraviewangle', abs(B), 'cameraupvector', [C A B])",
    "xline(A, '--', 'label')",
    "annotation('textarrow', [A B], [C .5], 'string', 'text')",
]


def create_statements(templates):
    def substitute(template, numbers):
        return "".join(
            dict(zip("ABC", numbers)).get(character, character) for character in template
        )

    numbers = st.tuples(*[st.sampled_from(NUMBERS.split())] * 3)
    return st.builds(substitute, st.sampled_from(templates), numbers)


def test_no_combination_fails_to_draw(octave):
    @settings(max_examples=100)
    @given(create_statements(SERIES), st.lists(create_statements(SETTINGS), max_size=3))
    @example("plot(1:3)", ["caxis([-1e308 1e308]); colorbar"])
    def check_figure(series, statements):
        octave("clf")
        for statement in (series, *statements):
            try:
                octave(f"{statement};")
            except OctaveError as error:  # a command may reject its arguments
                assert error.identifier != INTERNAL
        assert rasterize_figure(octave.interp.get_state(Figures).current, 20).size == (116, 87)

    check_figure()


@pytest.mark.parametrize("scale", ["1e299", "1e150", "1e-150", "1e-295"])
def test_the_scale_of_the_data_does_not_change_the_curve(octave, scale):
    code = "plot([0 1 2] * {0}, [0 2 1] * {0}, 'r', 'linewidth', 3); axis off"
    expected = count_color(render_pixels(octave, code.format(1)), RED)
    assert count_color(render_pixels(octave, code.format(scale)), RED) == pytest.approx(
        expected, rel=0.02
    )
