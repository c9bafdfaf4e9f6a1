"""From coefficients to roots and back."""

lazy import numpy as np

from pyoctave.runtime.arguments import parse_float_array_arg
from pyoctave.runtime.builtin import builtin, make_usage_error
from pyoctave.values.conversion import count_elements, get_class_name, get_shape
from pyoctave.values.errors import OctaveError
from pyoctave.values.lapack import compute_eigendecomposition
from pyoctave.values.predicates import is_numeric, is_vector
from pyoctave.values.types import (
    BuiltinResult,
    NDArray,
    Value,
    check_element_count,
    make_empty_matrix,
)
from pyoctave_stdlib.linear_algebra.eigenvalues import solve_generalized_eigenproblem
from pyoctave_stdlib.linear_algebra.operands import promote_to_common_class, to_column


def _build_companion_matrix(p: NDArray) -> NDArray:
    check_element_count((len(p), len(p)))
    matrix = np.eye(len(p) - 1, k=-1, dtype=p.dtype, order="F")
    matrix[:1] = -p[1:] / p[0]
    return matrix


def find_roots(p: NDArray) -> NDArray:
    """Return the roots of the coefficients `p`, as the eigenvalues of the companion matrix."""
    if not np.isfinite(p).all():
        raise OctaveError("roots: inputs must not contain Inf or NaN")
    # A coefficient that vanishes beside the largest counts as zero.
    nonzero_indices = np.flatnonzero(p / (abs(p).max(initial=0) or 1))
    if not nonzero_indices.size:
        return p[:0]
    inner = p[nonzero_indices[0] : nonzero_indices[-1] + 1]
    nonzero_roots = (
        compute_eigendecomposition(_build_companion_matrix(inner), right=False)[0]
        if len(inner) > 1
        else p[:0]
    )
    return np.concatenate(
        (nonzero_roots, np.zeros(len(p) - 1 - nonzero_indices[-1], nonzero_roots.dtype))
    )


def from_roots(values: NDArray) -> NDArray:
    """Return the monic polynomial with the roots `values`, real if they are in conjugate pairs."""
    p = np.eye(1, len(values) + 1, dtype=values.dtype)[0]
    for count, root in enumerate(values, 1):
        p[1 : count + 1] -= root * p[:count]
    is_conjugate_symmetric = (
        p.dtype.kind == "c" and (np.sort(values) == np.sort(values.conj())).all()
    )
    return p.real.copy() if is_conjugate_symmetric else p


@builtin
def roots(p: Value) -> BuiltinResult:
    """r = roots (p)

    The roots of a polynomial, as a column.

    Example: roots ([1 -3 2])
    """
    if count_elements(p) and not is_vector(p):
        raise make_usage_error("roots")
    terms = parse_float_array_arg(p, "roots").ravel()
    return to_column(find_roots(terms)) if terms.any() else make_empty_matrix()


@builtin
def poly(x: Value) -> BuiltinResult:
    """p = poly (r), poly (A)

    The monic polynomial whose roots are r, or the characteristic polynomial of a square matrix.

    Example: poly ([1 2])
    """
    if not is_numeric(x):
        raise OctaveError(f"poly: input must be numeric, not type {get_class_name(x)}")
    data = parse_float_array_arg(x, "poly")
    if is_vector(x) or not data.size:
        return from_roots(data.ravel())
    if data.shape != (len(data), len(data)):
        raise OctaveError("poly: input matrix must be square")
    return from_roots(compute_eigendecomposition(data, right=False)[0])


@builtin
def compan(p: Value) -> BuiltinResult:
    """A = compan (p)

    The companion matrix, whose eigenvalues are the roots of the polynomial.

    Example: compan ([1 -3 2])
    """
    if not (is_vector(p) and count_elements(p)):
        raise OctaveError("compan: C must be a vector")
    return _build_companion_matrix(parse_float_array_arg(p, "compan").ravel())


@builtin
def polyeig(first: Value, *rest: Value, nout: int) -> BuiltinResult:
    """z = polyeig (C0, C1, ...), [V, z] = polyeig (C0, C1, ...)

    The numbers z and vectors v for which (C0 + C1*z + C2*z^2 + ...) * v = 0.

    Example: polyeig (2, -3, 1)
    """
    size = get_shape(first)[0]
    for coefficient in (first, *rest):
        if get_shape(coefficient) != get_shape(coefficient)[:1] * 2:
            raise OctaveError("polyeig: coefficients must be square matrices")
        if get_shape(coefficient)[0] != size:
            raise OctaveError("polyeig: coefficients must have the same dimensions")
    if not (rest and size):
        return make_empty_matrix(), make_empty_matrix()
    *lower, leading = promote_to_common_class(
        *(parse_float_array_arg(item, "polyeig") for item in (first, *rest))
    )
    # The linear problem acts on v, z*v, z^2*v and so on, stacked.
    a = np.eye(size * len(lower), k=size, dtype=leading.dtype)
    b = np.eye(size * len(lower), dtype=leading.dtype)
    a[-size:], b[-size:, -size:] = -np.hstack(lower), leading
    values, vectors, _ = solve_generalized_eigenproblem(a, b)
    if nout < 2:
        return to_column(values)
    vectors = vectors[:size]
    return vectors / vectors[abs(vectors).argmax(0), np.arange(len(values))], to_column(values)
