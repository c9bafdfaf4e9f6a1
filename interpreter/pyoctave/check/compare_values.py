"""Compares values that came back as plain data: variables and functions' results."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from pyoctave.check.assignment import Tolerance
from pyoctave.check.error_patterns import are_close, closeness, usual_mistake
from pyoctave.check.serialization import Plain, numbers_of, size_text, summary

EXACT = Tolerance(0, 0)


class UnexplainedDifference(str):
    """A difference that names no error pattern, so the actual value does not reveal the answer."""

    __slots__ = ()


def steady(runs: Sequence[Plain | None]) -> Plain | None:
    """A value as the first run had it, with what other runs had differently marked as free."""
    first, *others = runs
    if first is None:
        return None
    changed = [other for other in others if other is None or other != first]
    if not changed:
        return first
    if any(other is None or _outline(other) != _outline(first) for other in changed):
        return None
    if "numbers" in first:
        same = [closeness(numbers_of(first), numbers_of(o), EXACT) for o in changed if o]
        free = ~np.logical_and.reduce(same)
        return None if free.all() else first | {"free": free}
    if "items" in first:
        items = [steady(column) for column in zip(*(run["items"] for run in runs if run))]
        return first | {"items": items} if any(items) else None
    return None


def _outline(plain: Plain) -> tuple[object, ...]:
    return sorted(plain), plain["shape"], plain.get("fields")


def difference(expected: Plain | None, given: Plain, tolerance: Tolerance) -> str:
    """What completes "it ...", or "" if they agree. It tells nothing of the expected value."""
    if expected is None:
        return ""
    if sorted(expected.keys() - {"free"}) != sorted(given):
        return f"is of class {given['class']}, where {expected['class']} is wanted"
    if "text" in expected:
        return (
            ""
            if expected["text"] == given["text"]
            else UnexplainedDifference("is not the right text")
        )
    if "numbers" in expected:
        return _numeric_difference(expected, given, tolerance)
    if expected.get("fields") != given.get("fields"):
        return UnexplainedDifference("does not have the right fields")
    if expected["shape"] != given["shape"]:
        return UnexplainedDifference(f"has the wrong size, {size_text(given['shape'])}")
    pairs = zip(expected.get("items", ()), given.get("items", ()))
    return next(
        (type(d)(f"has a part that {d}") for pair in pairs if (d := difference(*pair, tolerance))),
        "",
    )


def saved_difference(expected: Plain, given: Plain, tolerance: Tolerance) -> str:
    """Like `difference`, for files of variables, whose names cost nothing."""
    if not ("fields" in expected and "fields" in given):
        return difference(expected, given, tolerance)
    for item in expected["items"]:
        if all(difference(item, other, tolerance) for other in given["items"]):
            return UnexplainedDifference("has a variable that is wrong or missing")
    return ""


def _numeric_difference(expected: Plain, given: Plain, tolerance: Tolerance) -> str:
    right, sent = numbers_of(expected), numbers_of(given)
    if right.shape == sent.shape:
        close = closeness(right, sent, tolerance) | expected.get("free", False)
        if close.all():
            return ""
    elif not right.size and not sent.size:
        return ""
    if mistake := usual_mistake(right, sent, tolerance):
        return mistake
    if right.shape != sent.shape:
        return UnexplainedDifference(f"has the wrong size, {size_text(sent.shape)}")
    if right.size == 1:
        return UnexplainedDifference("has the wrong value")
    first_wrong = np.flatnonzero(~close.ravel("F"))[0] + 1
    return UnexplainedDifference(f"has wrong values, first at element {first_wrong}")


def flattened(plain: Plain) -> Any:
    """A form of a value in which `are_alike` is quick. A row and a column have the same one."""
    if "numbers" not in plain or "free" in plain:
        return plain
    data = numbers_of(plain)
    return data.item() if data.size == 1 and not plain["complex"] else data.squeeze()


def are_alike(expected: Any, given: Any, tolerance: Tolerance) -> bool:
    if type(expected) is not type(given):
        return False
    if isinstance(expected, dict):
        return not difference(expected, given, tolerance)
    if type(expected) is float and abs(expected - given) > tolerance.around(expected):
        return False
    return are_close(np.asarray(expected), np.asarray(given), tolerance)


def contrast(expected: Plain | None, given: Plain) -> str:
    """Both values, for the teacher alone."""
    return f"expected {summary(expected)}, found {summary(given)}" if expected else ""


def named_mistake(expected: Plain, given: Plain, tolerance: Tolerance) -> str:
    """A usual mistake that links two values, unless they are small counts, where any might."""
    if "numbers" not in expected or "numbers" not in given:
        return ""
    right = numbers_of(expected)
    is_count = right.size == 1 and right.item() == np.round(right).item()
    return "" if is_count else usual_mistake(right, numbers_of(given), tolerance)
