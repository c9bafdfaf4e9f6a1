"""Matrices that turn vectors in space, or rearrange the elements of other matrices."""

lazy import numpy as np

from pyoctave.runtime.arguments import parse_real_arg
from pyoctave.runtime.builtin import builtin, declare, make_usage_error
from pyoctave.values.conversion import count_elements
from pyoctave.values.errors import OctaveError
from pyoctave.values.types import NDArray, Value, check_element_count
from pyoctave_stdlib.elementary.elementwise import match_argument_precision


def _declare_rotation(axis: str, first: int, second: int) -> None:
    name = f"rot{axis}"

    def build_rotation(angle: Value) -> NDArray:
        if count_elements(angle) != 1:
            raise make_usage_error(name)
        radians = parse_real_arg(angle, f"{name}: ANGLE") * np.pi / 180
        matrix, cos, sin = np.eye(3, order="F"), np.cos(radians), np.sin(radians)
        matrix[np.ix_((first, second), (first, second))] = [[cos, -sin], [sin, cos]]
        return match_argument_precision(matrix, angle)

    summary = f"The matrix that turns a column vector about the {axis} axis by an angle in degrees."
    declare(name, build_rotation, f"T = {name} (angle)\n\n{summary}\n\nExample: {name} (30)")


_declare_rotation("x", 1, 2)
_declare_rotation("y", 2, 0)
_declare_rotation("z", 0, 1)


def _parse_order(value: Value, label: str) -> int:
    number = parse_real_arg(value, label)
    if not (number > 0 and number.is_integer()):
        raise OctaveError(f"{label} must be a positive integer")
    return int(number)


@builtin
def commutation_matrix(m: Value, n: Value | None = None) -> NDArray:
    """K = commutation_matrix (m, n), commutation_matrix (m)

    The K for which K * vec (A) is vec (A.') when A is m by n.

    Example: commutation_matrix (2, 3)
    """
    rows = _parse_order(m, "commutation_matrix: M")
    columns = rows if n is None else _parse_order(n, "commutation_matrix: N")
    check_element_count((rows * columns,) * 2)
    return np.eye(rows * columns)[np.arange(rows * columns).reshape(columns, rows).ravel("F")]


@builtin
def duplication_matrix(n: Value) -> NDArray:
    """D = duplication_matrix (n)

    The D for which D * vech (A) is vec (A) when A is symmetric and n by n.

    Example: duplication_matrix (2)
    """
    order = _parse_order(n, "duplication_matrix: N")
    check_element_count((order * order, order * (order + 1) // 2))
    indices, (rows, columns) = np.empty((order, order), int), np.triu_indices(order)
    indices[rows, columns] = indices[columns, rows] = np.arange(rows.size)
    return np.eye(rows.size)[indices.ravel()]
