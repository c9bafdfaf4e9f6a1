"""Predicates on the structure of a matrix: bands, triangles, symmetry and definiteness."""

lazy import numpy as np

from pyoctave.runtime.arguments import parse_float_array_arg, parse_real_arg
from pyoctave.runtime.builtin import builtin, declare
from pyoctave.values.conversion import count_elements, get_shape, to_octave_string
from pyoctave.values.errors import OctaveError
from pyoctave.values.predicates import (
    is_array,
    is_char,
    is_complex,
    is_numeric,
    is_numeric_or_logical,
    is_string,
)
from pyoctave.values.types import EPSILON, BuiltinResult, Value
from pyoctave_stdlib.linear_algebra.cholesky import compute_upper_cholesky
from pyoctave_stdlib.linear_algebra.norms import compute_euclidean_norm, compute_matrix_norm
from pyoctave_stdlib.linear_algebra.operands import get_machine_epsilon, make_identity


def _is_matrix(a: Value) -> bool:
    return is_numeric_or_logical(a) and len(get_shape(a)) == 2


def _compute_bandwidths(a: Value) -> tuple[int, ...]:
    """Return the lower and upper bandwidth of `a`."""
    rows, columns = parse_float_array_arg(a, "bandwidth").nonzero()
    return int((rows - columns).max(initial=0)), int((columns - rows).max(initial=0))


@builtin
def bandwidth(a: Value, side: Value | None = None) -> BuiltinResult:
    """[lower, upper] = bandwidth (A), bandwidth (A, "lower"), bandwidth (A, "upper")

    How many diagonals below and above the main one hold elements that are not zero.

    Example: [lower, upper] = bandwidth ([1 2 0; 3 4 5; 0 6 7])
    """
    if not _is_matrix(a):
        raise OctaveError("bandwidth: A must be a 2-D numeric or logical matrix")
    if side is None:
        return _compute_bandwidths(a)
    if not is_string(side) or to_octave_string(side) not in ("lower", "upper"):
        raise OctaveError('bandwidth: TYPE must be "lower" or "upper"')
    return _compute_bandwidths(a)[to_octave_string(side) == "upper"]


@builtin
def isbanded(a: Value, lower: Value, upper: Value) -> BuiltinResult:
    """tf = isbanded (A, lower, upper)

    Whether A is zero outside `lower` diagonals below the main one and `upper` above it.

    Example: isbanded ([1 2 0; 3 4 5; 0 6 7], 1, 1)
    """
    limits = [
        parse_real_arg(limit, "isbanded: limit")
        if count_elements(limit) == 1 and not is_complex(limit)
        else -1
        for limit in (lower, upper)
    ]
    if min(limits) < 0:
        raise OctaveError("isbanded: LOWER and UPPER must be non-negative integers")
    return _is_matrix(a) and all(
        band <= limit for band, limit in zip(_compute_bandwidths(a), limits)
    )


def _declare_pattern(name: str, zero_sides: list[int], region: str, example: str) -> None:
    def has_pattern(a: Value) -> bool:
        return _is_matrix(a) and not any(_compute_bandwidths(a)[side] for side in zero_sides)

    summary = f"Whether every element {region} the diagonal of a matrix is zero."
    declare(name, has_pattern, f"tf = {name} (A)\n\n{summary}\n\nExample: {name} ({example})")


_declare_pattern("isdiag", [0, 1], "off", "[1 0; 0 2]")
_declare_pattern("istriu", [0], "below", "[1 2; 0 3]")
_declare_pattern("istril", [1], "above", "[1 0; 2 3]")


def _parse_tolerance(tol: Value, function_name: str) -> float:
    if (
        not is_numeric(tol)
        or count_elements(tol) != 1
        or not parse_real_arg(tol, f"{function_name}: TOL") >= 0
    ):
        raise OctaveError(f"{function_name}: TOL must be a scalar >= 0")
    return parse_real_arg(tol, f"{function_name}: TOL")


def _equals_transpose(function_name: str, a: Value, skew_option: Value, tol: Value | None) -> bool:
    """Return True if `a` equals its transpose, conjugated for `ishermitian` and negated if skew."""
    if tol is None and is_numeric(skew_option):
        skew_option, tol = "nonskew", skew_option
    elif tol is None and not is_string(skew_option):
        raise OctaveError(
            f"{function_name}: second argument must be a non-negative scalar TOL,"
            " or one of the strings: 'skew' / 'nonskew'"
        )
    if not is_string(skew_option) or to_octave_string(skew_option) not in ("skew", "nonskew"):
        raise OctaveError(f"{function_name}: SKEWOPT must be 'skew' or 'nonskew'")
    limit, shape = 0.0 if tol is None else _parse_tolerance(tol, function_name), get_shape(a)
    if shape != (shape[0], shape[0]):
        return False
    matrix = parse_float_array_arg(a, function_name)
    transpose = matrix.T.conj() if function_name == "ishermitian" else matrix.T
    if to_octave_string(skew_option) == "skew":
        transpose = -transpose
    if not limit:
        return bool((matrix == transpose).all())
    return bool(
        compute_matrix_norm(matrix - transpose, np.inf)
        <= limit * compute_matrix_norm(matrix, np.inf)
    )


@builtin
def issymmetric(
    a: Value, skew_option: Value = "nonskew", tol: Value | None = None
) -> BuiltinResult:
    """tf = issymmetric (A), issymmetric (A, tol), issymmetric (A, "skew", tol)

    Whether A equals A.', or -A.' for "skew", exactly or to a relative tolerance.

    Example: issymmetric ([1 2; 2 1])
    """
    if not is_array(a):
        raise OctaveError("issymmetric: A must be a numeric, logical, or character matrix")
    return _equals_transpose("issymmetric", a, skew_option, tol)


@builtin
def is_symmetric(a: Value, tol: Value = EPSILON) -> int:
    """n = is_symmetric (A), is_symmetric (A, tol)

    The order of A if it is symmetric to a relative tolerance, or else 0, as in Octave 2.1.

    Example: is_symmetric ([1 2; 2 1])
    """
    return (
        get_shape(a)[0]
        if is_array(a) and _equals_transpose("is_symmetric", a, "nonskew", tol)
        else 0
    )


@builtin
def ishermitian(
    a: Value, skew_option: Value = "nonskew", tol: Value | None = None
) -> BuiltinResult:
    """tf = ishermitian (A), ishermitian (A, tol), ishermitian (A, "skew", tol)

    Whether A equals A', or -A' for "skew", exactly or to a relative tolerance.

    Example: ishermitian ([1 i; -i 1])
    """
    return is_numeric_or_logical(a) and _equals_transpose("ishermitian", a, skew_option, tol)


@builtin
def isdefinite(a: Value, tol: Value | None = None) -> BuiltinResult:
    """tf = isdefinite (A), isdefinite (A, tol)

    Whether A is symmetric and all of its eigenvalues exceed `tol`.

    Example: isdefinite ([2 1; 1 2])
    """
    matrix = parse_float_array_arg(a, "isdefinite")
    if tol is None:
        limit = 100 * get_machine_epsilon(matrix) * compute_euclidean_norm(matrix)
    else:
        limit = _parse_tolerance(tol, "isdefinite")
    if not _equals_transpose("ishermitian", a, "nonskew", limit) or is_char(a):
        return False
    return not compute_upper_cholesky(matrix - limit * make_identity(matrix))[1]
