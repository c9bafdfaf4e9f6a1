"""Sets of numbers that count as equal when they are close."""

from collections.abc import Sequence

lazy import numpy as np

from pyoctave.runtime.arguments import (
    is_given,
    parse_option_pairs,
    parse_real_arg,
    parse_unchecked_axis_arg,
)
from pyoctave.runtime.builtin import builtin
from pyoctave.values.conversion import (
    FLOAT_CLASSES,
    count_elements,
    from_ndarray,
    get_class_name,
    get_shape,
    to_condition,
    to_ndarray,
)
from pyoctave.values.errors import OctaveError
from pyoctave.values.predicates import is_char, is_complex, is_numeric
from pyoctave.values.types import BuiltinResult, Cell, NDArray, Value, make_empty_matrix
from pyoctave_stdlib.arrays.sorting import argsort_rows
from pyoctave_stdlib.elementary.elementwise import parse_mapper_arg

_TYPE_ERROR_ID = "Octave:uniquetol:unsupported-type"


class _ToleranceMatcher:
    """The tolerance and options of a call, and its `arrays` with one member in each row."""

    def __init__(self, name: str, arrays: Sequence[Value], args: Sequence[Value]) -> None:
        tolerance = 1e-6 if "single" in map(get_class_name, arrays) else 1e-12
        if args and not is_char(args[0]):
            if get_class_name(args[0]) not in FLOAT_CLASSES or count_elements(args[0]) != 1:
                raise OctaveError(
                    f"{name}: TOL must be a real floating point scalar", _TYPE_ERROR_ID
                )
            tolerance, args = parse_real_arg(args[0], f"{name}: TOL"), args[1:]
        options, unpaired = {}, "PROPERTY/VALUE arguments must occur in pairs"
        for word, value in parse_option_pairs(args, name, "PROPERTY", unpaired):
            if word.lower() not in ("byrows", "outputallindices", "datascale"):
                raise OctaveError(f"{name}: unknown property '{word}'")
            options[word.lower()] = value
        self.by_rows = to_condition(options.get("byrows", False))
        self.outputs_all_indices = to_condition(options.get("outputallindices", False))
        tables = [parse_mapper_arg(x, name) for x in arrays]
        if self.by_rows and any(table.ndim > 2 for table in tables):
            raise OctaveError(f'{name}: A must be a 2-D array when "ByRows" is true')
        self.tables = tables if self.by_rows else [t.reshape(-1, 1, order="F") for t in tables]
        if len({table.shape[1] for table in self.tables}) > 1:
            raise OctaveError(f"{name}: number of columns in A and S must match for 'ByRows'")
        sizes = np.abs(np.concatenate(self.tables))
        scale = np.where(np.isfinite(sizes), sizes, 0).max(0, initial=0)
        if "datascale" in options:
            scale_arg = options["datascale"]
            is_valid = get_class_name(scale_arg) in FLOAT_CLASSES and not is_complex(scale_arg)
            if not (
                is_valid
                and count_elements(scale_arg) in (1, len(scale))
                and (to_ndarray(scale_arg) >= 0).all()
            ):
                reason = "must be a positive floating point scalar or vector, without NaNs"
                raise OctaveError(f"{name}: DataScale {reason}")
            scale = to_ndarray(scale_arg).ravel()
        self.max_distance = tolerance * scale
        self.order = argsort_rows(self.tables[-1].real)
        self._leading = self.tables[-1][self.order, :1].real.ravel()

    def find_matches(self, member: NDArray) -> NDArray:
        """Return the rows of the last array within the tolerance of `member`, sorted by value."""
        lead, margin = member[0].real, 2 * self.max_distance[0]
        low = self._leading.searchsorted(lead - margin)
        rows = self.order[low : self._leading.searchsorted(lead + margin, "right")]
        others = self.tables[-1][rows]
        return rows[((np.abs(others - member) <= self.max_distance) | (others == member)).all(1)]


@builtin
def uniquetol(x: Value, *args: Value) -> BuiltinResult:
    """u = uniquetol (x), uniquetol (x, tol), [u, i, j] = uniquetol (..., property, value)

    Like `unique`, where numbers within `tol` times the largest magnitude count as equal. The
    properties are "ByRows", "OutputAllIndices" and "DataScale".

    Example: uniquetol ([1, 1.001, 2], 0.01)
    """
    if get_class_name(x) not in FLOAT_CLASSES or is_complex(x):
        raise OctaveError("uniquetol: A must be a real floating point array", _TYPE_ERROR_ID)
    matcher = _ToleranceMatcher("uniquetol", [x], args)
    (table,) = matcher.tables
    if not table.size:
        ones = np.ones((len(table), 1))
        shape = (1, 0) if get_shape(x)[0] == 1 else (0, 1)
        return x if matcher.by_rows else table.reshape(shape), ones, ones
    groups, representative_rows, members = np.zeros((len(table), 1)), [], []
    for row in matcher.order.tolist():
        if not groups[row, 0]:
            matches = np.union1d(matcher.find_matches(table[row]), [row])
            is_unassigned = groups[matches, 0] == 0
            matches = matches[is_unassigned]
            representative_rows.append(row)
            members.append(from_ndarray(matches.reshape(-1, 1) + 1.0))
            groups[matches] = len(representative_rows)
    as_row = not matcher.by_rows and get_shape(x)[:-1] == (1,)
    indices = np.array(representative_rows, float).reshape(-1, 1) + 1
    index_output = Cell.of(members, (-1, 1)) if matcher.outputs_all_indices else indices
    representatives = table[representative_rows]
    return representatives.T if as_row else representatives, index_output, groups


@builtin
def ismembertol(x: Value, members: Value, *args: Value) -> BuiltinResult:
    """tf = ismembertol (x, s, tol), [tf, place] = ismembertol (..., property, value)

    Like `ismember`, where numbers within `tol` times the largest magnitude count as equal. The
    properties are "ByRows", "OutputAllIndices" and "DataScale".

    Example: ismembertol (0.1 + 0.2, [0.3, 0.5])
    """
    if not (is_numeric(x) and is_numeric(members)):
        raise OctaveError("ismembertol: A and S must contain numeric values")
    matcher = _ToleranceMatcher("ismembertol", [x, members], args)
    matches = [matcher.find_matches(member) + 1.0 for member in matcher.tables[0]]
    shape = (len(matches), 1) if matcher.by_rows or matcher.outputs_all_indices else get_shape(x)
    first_matches = [rows[0] if len(rows) else 0.0 for rows in matches]
    indices = np.array(first_matches).reshape(shape, order="F")
    if not matcher.outputs_all_indices:
        return indices > 0, indices
    return indices > 0, Cell.of(
        (from_ndarray(r) if len(r) else make_empty_matrix() for r in matches), shape
    )


def _sort_conjugate_pairs(vector: NDArray, tolerance: float) -> NDArray:
    vector = vector[vector.real.argsort(kind="stable")]
    is_real = np.abs(vector.imag) <= tolerance * np.abs(vector)
    unpaired = vector[~is_real].tolist()
    pairs: list[complex] = []
    while unpaired:
        first = unpaired.pop(0)
        gaps = [abs(other - first.conjugate()) for other in unpaired]
        if not gaps or min(gaps) > tolerance * abs(first):
            raise OctaveError("cplxpair: could not pair all complex numbers")
        second = unpaired.pop(gaps.index(min(gaps)))
        pairs += (first, second) if first.imag < 0 else (second, first)
    return np.array(pairs + vector[is_real].real.tolist(), vector.dtype)


@builtin
def cplxpair(z: Value, tolerance: Value | None = None, dim: Value | None = None) -> BuiltinResult:
    """y = cplxpair (z), cplxpair (z, tol), cplxpair (z, tol, dim)

    Complex numbers sorted into conjugate pairs by their real parts, followed by the real ones.

    Example: cplxpair ([3, 1 + 2i, 1 - 2i])
    """
    data = parse_mapper_arg(z, "cplxpair")
    limit = 100 * float(np.finfo(data.dtype).eps)
    if tolerance is not None and is_given(tolerance):
        limit = parse_real_arg(tolerance, "cplxpair: TOL") if count_elements(tolerance) == 1 else -1
    if not 0 <= limit < 1:
        raise OctaveError("cplxpair: TOL must be a scalar number in the range 0 <= TOL < 1")
    if not 0 <= (axis := parse_unchecked_axis_arg(dim, data.shape)) < data.ndim:
        raise OctaveError("cplxpair: invalid dimension DIM")
    return np.apply_along_axis(_sort_conjugate_pairs, axis, data, limit) if data.size else z
