"""The colormaps that are parsed from matplotlib's source."""

import matplotlib
import numpy as np
import pytest

from pyoctave.graphics.colormaps import COLORMAPS


@pytest.mark.parametrize("name", ["viridis", "turbo"])
def test_listed_colormap_equals_the_public_one(name):
    np.testing.assert_allclose(COLORMAPS[name](256), matplotlib.colormaps[name].colors, atol=1e-12)
