"""Orthogonal collocation on the interval from 0 to 1."""

lazy import numpy as np
lazy from numpy.polynomial.legendre import leggauss

from pyoctave.runtime.arguments import parse_integer_arg, parse_string_arg
from pyoctave.runtime.builtin import builtin
from pyoctave.values.conversion import count_elements
from pyoctave.values.errors import OctaveError
from pyoctave.values.types import BuiltinResult, Value, check_element_count
from pyoctave_stdlib.linear_algebra.operands import to_column


@builtin
def colloc(n: Value, *ends: Value) -> BuiltinResult:
    """[r, A, B, q] = colloc (n), colloc (n, "left", "right")

    The n Gauss points between 0 and 1, with either end if it is named. A and B take values at the
    points to first and second derivatives there, and q holds the weights for integration.

    Example: [r, A, B, q] = colloc (2)
    """
    if count_elements(n) != 1:
        raise OctaveError("colloc: N must be a scalar")
    if (count := parse_integer_arg(n, "colloc: N")) < 0:
        raise OctaveError("colloc: N must be positive")
    words = {parse_string_arg(end, "colloc: each end").lower() for end in ends}
    if not words <= {"l", "left", "r", "right"}:
        raise OctaveError('colloc: string argument must be "left" or "right"')
    padding = [int(any(word[0] == side for word in words)) for side in "lr"]
    if not count + sum(padding):
        raise OctaveError('colloc: the total number of roots (N + "left" + "right") must be >= 1')
    check_element_count((count, count))
    nodes, weights = leggauss(count) if count else (np.empty(0), np.empty(0))
    points = np.pad((nodes + 1) / 2, padding, constant_values=(0, 1))
    weights = np.pad(weights / 2, padding) if count else np.full(len(points), 1 / len(points))
    gaps = points[:, None] - points + np.eye(len(points))
    products = (4 * gaps).prod(1)  # the factor keeps long products from underflowing
    first = products[:, None] / products / gaps
    row_sums = first.sum(1)
    first -= np.diag(row_sums)
    second = 2 * first * (to_column(first.diagonal()) - 1 / gaps)
    np.fill_diagonal(second, 0)
    return to_column(points), first, second - np.diag(second.sum(1)), to_column(weights)
