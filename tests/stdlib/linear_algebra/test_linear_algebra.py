import subprocess
import sys

import numpy as np
import pytest

from pyoctave_stdlib.linear_algebra.norms import compute_euclidean_norm, compute_scaled_norm


@pytest.mark.parametrize("arrange", [np.copy, np.sort, np.round, lambda x: x * (x > 3) * 1e200])
def test_long_vectors_round_like_short_ones(arrange):
    vector = arrange(np.random.default_rng(1).standard_normal(20_000))
    assert compute_euclidean_norm(vector) == compute_scaled_norm(vector.tolist())


def test_common_calls_do_not_import_scipy_packages():
    code = """
import sys
import numpy as np
from pyoctave.values.solve import solve
from pyoctave_stdlib.polynomials.roots import find_roots
from pyoctave_stdlib.signal.filters import run_filter
solve(np.array([[1.0, 2], [3, 4]]), np.ones((2, 1)))
find_roots(np.array([1.0, -3, 2]))
run_filter(np.ones(2), np.ones(2), np.ones(3))
sys.exit("scipy.linalg" in sys.modules or "scipy.signal" in sys.modules)
"""
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0
