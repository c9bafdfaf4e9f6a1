"""Names the usual ways in which numbers come out wrong."""

import math
from collections.abc import Iterator

import numpy as np

from pyoctave.check.assignment import Tolerance

_DEGREE = math.pi / 180


def are_close(expected: np.ndarray, given: np.ndarray, tolerance: Tolerance) -> bool:
    if expected.shape != given.shape:
        return False
    # Most pairs differ in their first number, which is far cheaper to see without NumPy.
    if expected.size and abs(expected.item(0) - given.item(0)) > tolerance.around(expected.item(0)):
        return False
    return bool((expected == given).all() or closeness(expected, given, tolerance).all())


def closeness(expected: np.ndarray, given: np.ndarray, tolerance: Tolerance) -> np.ndarray:
    """Which elements agree. By default whole numbers must be equal, since they are counts."""
    with np.errstate(all="ignore"):
        near = np.abs(expected - given) <= tolerance.around(expected)
        if tolerance == Tolerance():
            are_whole = (expected == np.round(expected)) & (given == np.round(given))
            near &= ~(are_whole & (np.abs(expected) < 2**40))
        are_equal = (expected == given) | (np.isnan(expected) & np.isnan(given))
        return are_equal | (near & np.isfinite(expected))


def _candidates(right: np.ndarray, given: np.ndarray) -> Iterator[tuple[str, np.ndarray]]:
    yield "is transposed", right.T
    yield "has its sign flipped", -right
    yield "is off by one", right + 1
    yield "is off by one", right - 1
    yield "is in degrees where radians are wanted", right / _DEGREE
    yield "is in radians where degrees are wanted", right * _DEGREE
    if right.ndim == given.ndim == 2 and len(right) == 1:
        yield from ((text, wrong.T) for text, wrong in _miscounts(right.T, given.T))
    elif right.ndim == given.ndim == 2:
        yield from _miscounts(right, given)
    yield "is upside down: the reciprocal of the right value", 1 / right


def _miscounts(right: np.ndarray, given: np.ndarray) -> Iterator[tuple[str, np.ndarray]]:
    unit = "row" if right.shape[1] > 1 else "element"
    yield f"is missing its last {unit}", right[:-1]
    yield f"is missing its first {unit}", right[1:]
    yield f"has its two {unit}s swapped" if len(right) == 2 else "is in reverse order", right[::-1]
    if given.shape == (len(right) + 1, right.shape[1]):
        yield f"has one {unit} too many", np.vstack([right, given[-1:]])
        yield f"has one {unit} too many", np.vstack([given[:1], right])


def usual_mistake(right: np.ndarray, given: np.ndarray, tolerance: Tolerance) -> str:
    """What completes "it ...", or "" if the difference is none of the usual ones."""
    if not (right.size and given.size) or are_close(right, given, tolerance):
        return ""
    with np.errstate(all="ignore"):
        for description, wrong in _candidates(right, given):
            if are_close(wrong, given, tolerance):
                return description
    return ""
