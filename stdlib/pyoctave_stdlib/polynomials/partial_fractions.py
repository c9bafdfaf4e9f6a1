"""Partial fractions, and the repeated poles that they depend on."""

lazy import numpy as np

from pyoctave.runtime.arguments import is_given, parse_float_array_arg, parse_real_arg
from pyoctave.runtime.builtin import builtin
from pyoctave.values.conversion import count_elements, to_condition
from pyoctave.values.errors import OctaveError
from pyoctave.values.predicates import is_numeric_or_logical, is_real_scalar
from pyoctave.values.solve import solve
from pyoctave.values.types import BuiltinResult, NDArray, Value, make_empty_matrix
from pyoctave_stdlib.linear_algebra.operands import (
    get_machine_epsilon,
    is_float,
    promote_to_common_class,
    to_column,
)
from pyoctave_stdlib.polynomials.arithmetic import divide_polynomials, strip_leading_zeros
from pyoctave_stdlib.polynomials.roots import find_roots, from_roots

_POLE_TOLERANCE = 0.001  # the relative distance within which two poles count as one


def _group_poles(
    poles: NDArray, tol: float = _POLE_TOLERANCE, reorder: bool = True
) -> list[NDArray]:
    """Return the indices of each repeated pole: by descending magnitude if `reorder`."""
    sizes = abs(poles)
    remaining = (-sizes).argsort(kind="stable") if reorder else np.arange(len(poles))
    groups = []
    while remaining.size:
        first = remaining[0]
        is_zero, first_size = sizes[remaining] == 0, sizes[first]
        scale = np.where(is_zero, 1, first_size)  # zero has no relative distance
        offsets = poles[remaining] - poles[first]
        is_near = abs(offsets) < tol * scale
        is_near[0] = True
        groups.append(remaining[is_near])
        remaining = remaining[~is_near]
    return groups


def _enumerate_groups(groups: list[NDArray]) -> tuple[NDArray, NDArray]:
    """Return each pole's one-based number within its group, and its index."""
    multiplicities = [multiplicity for group in groups for multiplicity in range(1, len(group) + 1)]
    return np.array(multiplicities, int), np.array(
        [pole_index for group in groups for pole_index in group], int
    )


@builtin
def mpoles(p: Value, tol: Value | None = None, reorder: Value | None = None) -> BuiltinResult:
    """[m, index] = mpoles (p, tol, reorder)

    Number the repeats among the poles p(index), which are sorted by magnitude unless `reorder` is
    false. Poles within the relative distance `tol`, by default 0.001, are the same.

    Example: [m, index] = mpoles ([2 3 1 1 2])
    """
    if not is_float(p):
        raise OctaveError("mpoles: P must be a single or double floating point vector")
    limit = _POLE_TOLERANCE
    if tol is not None and is_given(tol):
        is_valid = is_real_scalar(tol)
        if not (is_valid and (limit := parse_real_arg(tol, "mpoles: TOL")) > 0):
            raise OctaveError("mpoles: TOL must be a real scalar greater than 0")
    if not is_given(reorder):
        reorder = True
    if not is_numeric_or_logical(reorder) or count_elements(reorder) != 1:
        raise OctaveError("mpoles: REORDER must be a numeric or logical scalar")
    poles = parse_float_array_arg(p, "mpoles").ravel("F")
    multiplicities, pole_indices = _enumerate_groups(
        _group_poles(poles, limit, to_condition(reorder))
    )
    return to_column(multiplicities.astype(poles.real.dtype)), to_column(pole_indices + 1.0)


def _build_numerators(poles: NDArray, powers: NDArray, groups: list[NDArray]) -> NDArray:
    """Return in each column the numerator of one fraction over the common denominator."""
    matrix = np.zeros((len(poles), len(poles)), poles.dtype)
    for group in groups:
        for pole_index in group:
            power = powers[pole_index]
            other_poles = np.delete(poles, group[:power])
            p = from_roots(other_poles)
            matrix[len(poles) - len(p) :, pole_index] = p
    return matrix


def _clear_rounding_noise(values: NDArray, threshold: float) -> NDArray:
    """Return `values` with the real and imaginary parts below `threshold` set to zero."""
    values = values.copy()
    for part in (values.real, values.imag) if values.dtype.kind == "c" else (values,):
        part[abs(part) < threshold] = 0
    return values if values.imag.any() else values.real


def _expand_fraction(b: NDArray, a: NDArray) -> tuple[Value | NDArray, ...]:
    b, a = strip_leading_zeros(b), strip_leading_zeros(a)
    b, a = b / a[0], a / a[0]
    direct, remainder = divide_polynomials(b, a) if len(b) >= len(a) else (make_empty_matrix(), b)
    if len(a) == 1:
        return make_empty_matrix(), make_empty_matrix(), direct, make_empty_matrix()
    roots = find_roots(a)
    groups = _group_poles(roots)
    for group in groups:
        roots[group] = roots[group].mean()
    noise = max(abs(roots).max(), 1) * get_machine_epsilon(a) * 1e4 * (1 + len(roots)) ** 2
    powers, order = _enumerate_groups(groups)
    poles = _clear_rounding_noise(roots[order], min(noise, _POLE_TOLERANCE * abs(roots).max()))
    groups = np.split(np.arange(len(poles)), np.flatnonzero(powers == 1)[1:])
    matrix, right = _build_numerators(poles, powers, groups), np.pad(remainder, (len(poles), 0))
    # Each equation is for one power of s, so their sizes can differ by many orders.
    sizes = abs(matrix).max(1, keepdims=True)
    residues = solve(matrix / sizes, to_column(right[-len(poles) :]) / sizes)
    residues = _clear_rounding_noise(
        residues, abs(residues).max() * get_machine_epsilon(a) * len(poles)
    )
    return residues, to_column(poles), direct, to_column(powers + 0.0)


def _combine_fractions(
    residues: NDArray, poles: NDArray, direct: NDArray, *exponents: NDArray
) -> tuple[NDArray, NDArray]:
    if any(len(part) != len(poles) for part in (residues, *exponents)):
        raise OctaveError("residue: R, P and E must have the same length")
    groups = _group_poles(poles, reorder=False)
    multiplicities, order = _enumerate_groups(groups)
    powers = exponents[0].real.astype(int) if exponents else multiplicities[order.argsort()]
    if (powers < 1).any():
        raise OctaveError("residue: E must hold the multiplicities of the poles")
    a, b = from_roots(poles), _build_numerators(poles, powers, groups) @ residues
    if direct.size:
        b = np.polyadd(b, np.convolve(direct, a))
    threshold = (
        get_machine_epsilon(b)
        * 8
        * len(a)
        * max(abs(b).max(initial=0), abs(residues).max(initial=0))
    )
    return strip_leading_zeros(_clear_rounding_noise(b, threshold)), a


@builtin
def residue(b: Value, a: Value, k: Value | None = None, e: Value | None = None) -> BuiltinResult:
    """[r, p, k, e] = residue (b, a), [b, a] = residue (r, p, k, e)

    The partial fractions of b(s)/a(s): the sum of r(i) / (s - p(i))^e(i), plus the polynomial k.
    With three or four arguments it goes the other way.

    Example: [r, p, k] = residue ([1 1 1], [1 -5 8 -4])
    """
    provided = [b, a] if k is None else [b, a, k]
    if e is not None and is_given(e):
        provided.append(e)
    parts = [parse_float_array_arg(item, "residue").ravel("F") for item in provided]
    return (
        _expand_fraction(*promote_to_common_class(*parts))
        if k is None
        else _combine_fractions(*parts)
    )
