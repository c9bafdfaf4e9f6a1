"""The colon operator."""

from math import copysign, floor, inf, isfinite, isinf, nan

lazy import numpy as np

from pyoctave.values.conversion import (
    DTYPES,
    INTEGER_CLASSES,
    cast,
    count_elements,
    from_ndarray,
    get_class_name,
    to_numeric_array,
)
from pyoctave.values.dispatch import call_operator_method, find_dominant_class
from pyoctave.values.errors import OctaveError, warn
from pyoctave.values.predicates import is_complex, is_double_quoted
from pyoctave.values.quote_kind import set_quote_kind
from pyoctave.values.types import EPSILON, SINGLE_EPSILON, Array, Range, Value, check_element_count

INFINITE_RANGE_COUNT = 2**63 - 1
# The step of `a:b`. Its identity distinguishes `a:b` from `a:1:b`, for a `colon` method.
DEFAULT_STEP = float("1")


def count_range_elements(start: float, step: float, limit: float, epsilon: float = EPSILON) -> int:
    """Return the element count of a range, including one that exceeds `limit` by rounding error."""
    if step == 0 or (limit < start if step > 0 else limit > start):
        return 0
    if start + step > limit if step > 0 else start + step < limit:
        return 1
    steps = (limit - start) / step
    if isinf(steps) and isfinite(start) and isfinite(limit):  # only the distance overflowed
        steps = limit / step - start / step
    if not steps < INFINITE_RANGE_COUNT:
        return INFINITE_RANGE_COUNT
    step_count = floor(steps)
    next_element = start + (step_count + 1) * step
    tolerance = 3 * epsilon * max(abs(next_element), abs(limit))
    return step_count + (
        2 if abs(next_element - limit) < tolerance and steps - step_count > 0.5 else 1
    )


def get_last_element(start: float, step: float, limit: float, count: int) -> float:
    last = start + (count - 1) * step
    if start.is_integer() and step.is_integer() and last != limit and isfinite(last):
        return last
    return min(limit, last) if step > 0 else max(limit, last)


def make_double_range(start: float, step: float, limit: float) -> Value:
    if start != start or step != step or limit != limit or (step and start == limit in (inf, -inf)):
        return nan
    count = count_range_elements(start, step, limit)
    if count > 1:
        if isinf(step):
            return nan
        return Range(start, step, limit, count, get_last_element(start, step, limit, count))
    return start if count else Array(np.empty((1, 0)))


def colon(start: Value, step: Value, limit: Value, for_loop: bool = False) -> Value:
    """Return `start:step:limit`. An infinite range is an error unless `for_loop` is true."""
    if type(start) is type(step) is type(limit) is float:
        if step == 1.0 and 0.0 < start < limit < 1e9 and start.is_integer() and limit.is_integer():
            return Range(start, step, limit, int(limit - start) + 1, limit)
        result = make_double_range(start, step, limit)
    elif octave_class := find_dominant_class((start, step, limit)):
        operands = (start, limit) if step is DEFAULT_STEP else (start, step, limit)
        return call_operator_method(octave_class, "colon", *operands)
    else:
        result = _make_mixed_range(start, step, limit)
    if type(result) is Range and result.count == INFINITE_RANGE_COUNT:
        if not for_loop:
            if isfinite(result.limit - result.start):
                raise OctaveError("invalid range")
            raise OctaveError("range with infinite number of elements cannot be stored")
        message = f"FOR loop limit is infinite, will stop after {INFINITE_RANGE_COUNT} steps"
        warn(message, "Octave:infinite-loop")
    return result


def _get_range_class(operands: tuple[Value, ...]) -> str:
    other_types = {(get_class_name(x), is_complex(x)) for x in operands} - {("double", False)}
    if len(other_types) > 1:
        raise OctaveError("incompatible types found in range expression")
    class_name = other_types.pop()[0] if other_types else "double"
    if class_name not in DTYPES or class_name == "logical":
        raise OctaveError("invalid types found in range expression")
    return class_name


def _make_mixed_range(*operands: Value) -> Value:
    if any(count_elements(operand) > 1 for operand in operands):
        warn("colon arguments should be scalars", "Octave:colon-nonscalar-argument")
    if any(map(is_complex, operands)):
        message = "imaginary part of complex colon arguments is ignored"
        warn(message, "Octave:colon-complex-argument")
    class_name = _get_range_class(operands)
    if not all(map(count_elements, operands)):
        return from_ndarray(cast(np.empty((1, 0)), class_name))
    start, step, limit = (to_numeric_array(operand).flat[0].item().real for operand in operands)
    if class_name in INTEGER_CLASSES:
        return _make_integer_range(start, step, limit, class_name)
    if class_name == "single":
        return _make_single_range(*np.array([start, step, limit], "float32"))
    result = make_double_range(start, step, limit)
    if class_name != "char":
        return result
    return set_quote_kind(
        from_ndarray(cast(to_numeric_array(result), class_name)),
        any(map(is_double_quoted, operands)),
    )


def _make_single_range(start: np.float32, step: np.float32, limit: np.float32) -> Value:
    in_double = colon(float(start), float(step), float(limit))
    if type(in_double) is float and in_double != in_double:
        return from_ndarray(np.full((1, 1), nan, "float32"))
    count = count_range_elements(float(start), float(step), float(limit), SINGLE_EPSILON)
    row = start + np.arange(check_element_count((count,)), dtype="float32") * step
    row[:1] = start
    return from_ndarray(np.minimum(row, limit) if step > 0 else np.maximum(row, limit))


def _make_integer_range(start: float, step: float, limit: float, class_name: str) -> Value:
    bounds = np.iinfo(class_name)
    for label, bound in (("lower bound", start), ("upper bound", limit)):
        if not bounds.min <= bound <= bounds.max or bound != int(bound):
            reason = "not an integer or out of range for given integer type"
            raise OctaveError(f"colon operator {label} invalid ({reason})")
    step = copysign(2.0**65, step) if isinf(step) else step
    if step != step or step != int(step):
        raise OctaveError("colon operator increment invalid (not an integer)")
    integers = (
        range(int(start), int(limit) + (1 if step > 0 else -1), int(step)) if step else range(0)
    )
    if step and (integers.stop - integers.start) // integers.step > INFINITE_RANGE_COUNT:
        raise OctaveError("too many elements for range!")
    return from_ndarray(np.fromiter(integers, class_name, check_element_count((len(integers),))))
