"""Integrals of sampled data."""

lazy import numpy as np

from pyoctave.runtime.builtin import builtin
from pyoctave.values.conversion import count_elements, to_float_array
from pyoctave.values.errors import OctaveError
from pyoctave.values.predicates import is_vector
from pyoctave.values.types import BuiltinResult, NDArray, Value
from pyoctave_stdlib.arrays.reductions import sum_along
from pyoctave_stdlib.statistics.samples import (
    parse_single_axis_arg,
    reshape_along_axis,
    resize_axis,
)


def _compute_doubled_areas(
    name: str, x: Value, y: Value | None, dim: Value | None
) -> tuple[NDArray, int]:
    spacing, samples = (None, x) if y is None else (to_float_array(x), y)
    if spacing is not None and spacing.size > 1 and count_elements(samples) == 1 and dim is None:
        spacing, samples, dim = None, x, y
    data, axis = parse_single_axis_arg(
        name, to_float_array(samples), dim, allow_trailing=False, skip_empty=True
    )
    before = (slice(None),) * axis
    sums = data[*before, :-1] + data[*before, 1:]
    if spacing is None or spacing.size == 1:
        return sums if spacing is None else sums * spacing.item(), axis
    if is_vector(spacing):
        if spacing.size != data.shape[axis]:
            raise OctaveError(f"{name}: length of X and length of Y along DIM must match")
        spacing = reshape_along_axis(spacing, axis, data.ndim)
    elif spacing.shape != data.shape:
        raise OctaveError(f"{name}: X and Y must have same shape")
    ends, starts = spacing[*before, 1:], spacing[*before, :-1]
    return (ends - starts) * sums, axis


@builtin
def trapz(x: Value, y: Value | None = None, dim: Value | None = None) -> BuiltinResult:
    """q = trapz (y), trapz (y, dim), trapz (x, y), trapz (x, y, dim)

    The area under samples Y by the trapezoidal rule. X holds their places, or their spacing.

    Example: trapz ([0 1 2], [0 1 4])
    """
    areas, axis = _compute_doubled_areas("trapz", x, y, dim)
    return 0.0 if areas.shape == (0, 0) and dim is None else 0.5 * sum_along(areas, axis)


@builtin
def cumtrapz(x: Value, y: Value | None = None, dim: Value | None = None) -> BuiltinResult:
    """q = cumtrapz (y), cumtrapz (x, y), cumtrapz (x, y, dim)

    The area up to each sample, by the trapezoidal rule.

    Example: cumtrapz ([0 1 2], [0 1 4])
    """
    areas, axis = _compute_doubled_areas("cumtrapz", x, y, dim)
    start = np.zeros(resize_axis(areas, axis), areas.dtype)
    return np.concatenate([start, 0.5 * areas.cumsum(axis)], axis)
