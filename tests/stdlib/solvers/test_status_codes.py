"""The status codes that are derived from SciPy's results. The expected codes are Octave's."""

import pytest


@pytest.mark.parametrize(
    ("arguments", "expected"),
    [
        ("@(x) x, 0, 1", 0),
        ("@(x) 1 / x, 0, 1", 1),
        ("@(x) 1e10 * cos (20 * pi * x), 0, 1", 2),
        ("@(x) 1 / abs (x - 1/3), 0, 1", 3),
        ("@sin, 0, Inf", 4),
        ("@(x) x ^ -1.5, 0, 1", 5),
    ],
)
def test_quad_returns_the_quadpack_error_code(octave, arguments, expected):
    octave(f"[q, ier] = quad ({arguments});")
    assert octave["ier"] == expected


def test_glpk_reports_the_iteration_limit_when_a_time_limit_is_also_set(octave):
    octave(
        """
        param = struct ("itlim", 1, "tmlim", 1e8, "msglev", 0);
        A = [1 1 1; 10 4 5; 2 2 6];
        [x, f, errnum] = glpk ([10; 6; 4], A, [100; 600; 300], [], [], "UUU", "CCC", -1, param);
        """
    )
    assert octave["errnum"] == 8
