"""Rendered figures as arrays, for the tests of drawing."""

import numpy as np

from pyoctave.graphics.figures import Figures
from pyoctave.graphics.render.export import rasterize_figure

RED, GREEN, BLUE, BLACK = (255, 0, 0), (0, 255, 0), (0, 0, 255), (0, 0, 0)


def create_figure(octave, code):
    octave(f"clf; {code};")
    return octave.interp.get_state(Figures).current


def render_pixels(octave, code, dpi=60):
    figure = create_figure(octave, code)
    with octave.interp.execution_context():
        return np.array(rasterize_figure(figure, dpi)).astype(int)


def find_color(pixels, color, tolerance=50):
    return (np.abs(pixels - color) <= tolerance).all(axis=-1)


def count_color(pixels, color, tolerance=50):
    return int(find_color(pixels, color, tolerance).sum())
