"""Named test matrices, each a formula in its row and column numbers."""

from typing import Any

lazy import numpy as np
lazy from numpy.random import default_rng

from pyoctave.runtime.arguments import (
    parse_integer_arg,
    parse_real_arg,
    parse_shape_args,
    parse_string_arg,
)
from pyoctave.runtime.builtin import builtin
from pyoctave.values.conversion import DTYPES, cast, count_elements
from pyoctave.values.errors import OctaveError, make_unsupported_error
from pyoctave.values.predicates import is_char, is_numeric
from pyoctave.values.types import NDArray, Value, check_element_count
from pyoctave_stdlib.arrays.random_arrays import parse_integer_bounds


def _build_moler(i: NDArray, j: NDArray, n: int, alpha: float = -1) -> NDArray:
    return (np.minimum(i, j) - 1) * alpha**2 + np.where(i == j, 1, alpha)


def _build_forsythe(
    i: NDArray, j: NDArray, n: int, corner: float = 2**-26, value: float = 0
) -> NDArray:
    return np.where((i == n) & (j == 1), corner, value * (i == j) + (j == i + 1))


# After the rows, the columns and the order come the parameters that a call may give.
_FORMULAS: dict[str, Any] = {
    "cauchy": lambda i, j, n: 1 / (i + j),
    "circul": lambda i, j, n: (j - i) % n + 1,
    "clement": lambda i, j, n: (j == i + 1) * i + (i == j + 1) * (n - j),
    "fiedler": lambda i, j, n: abs(i - j),
    "forsythe": _build_forsythe,
    "frank": lambda i, j, n: (j >= i - 1) * (n + 1 - np.maximum(i, j)),
    "gcdmat": lambda i, j, n: np.gcd(i.astype(int), j.astype(int)).astype(float),
    "grcar": lambda i, j, n, bands=3: 1.0 * ((i <= j) & (j <= i + bands)) - (i == j + 1),
    "jordbloc": lambda i, j, n, value=1.0: np.where(i == j, value, j == i + 1),
    "kms": lambda i, j, n, ratio=0.5: ratio ** abs(i - j),
    "lehmer": lambda i, j, n: np.minimum(i, j) / np.maximum(i, j),
    "lotkin": lambda i, j, n: np.where(i == 1, 1, 1 / (i + j - 1)),
    "minij": lambda i, j, n: np.minimum(i, j),
    "moler": _build_moler,
    "parter": lambda i, j, n: 1 / (i - j + 0.5),
    "pei": lambda i, j, n, alpha=1.0: alpha * (i == j) + 1,
    "redheff": lambda i, j, n: (j == 1) | (j % i == 0),
    "riemann": lambda i, j, n: np.where((j + 1) % (i + 1), -1, i),
    "ris": lambda i, j, n: 0.5 / (n - i - j + 1.5),
    "triw": lambda i, j, n, alpha=-1.0: np.where(j > i, alpha, i == j),
}


def _generate_random_data(matrix_name: str, args: list[Value]) -> NDArray:
    """Return random data from the seed in `args`, without using the interpreter's generators."""
    class_name = (
        parse_string_arg(args.pop(), "gallery: CLASS") if args and is_char(args[-1]) else "double"
    )
    if len(args) < 2 + (matrix_name == "integerdata"):
        raise OctaveError(f"gallery: a size and a seed are required for {matrix_name} matrix")
    generator = default_rng(parse_integer_arg(args.pop(), "gallery: J", 0))
    if class_name not in DTYPES or (
        matrix_name != "integerdata" and class_name not in ("double", "single")
    ):
        raise OctaveError(f"gallery: invalid class '{class_name}' for {matrix_name} matrix")
    if matrix_name != "integerdata":
        draw = generator.random if matrix_name == "uniformdata" else generator.standard_normal
        return cast(draw(parse_shape_args(args, "gallery")), class_name)
    low, high = parse_integer_bounds(args[0])
    return cast(
        generator.integers(low, high + 1, parse_shape_args(args[1:], "gallery")) * 1.0, class_name
    )


@builtin
def gallery(name: Value, n: Value | None = None, *parameters: Value) -> NDArray:
    """A = gallery (name, n), gallery (name, n, parameter, ...)

    A test matrix of order `n`. The names are cauchy, circul, clement, fiedler, forsythe, frank,
    gcdmat, grcar, jordbloc, kms, lehmer, lotkin, minij, moler, parter, pei, redheff, riemann, ris
    and triw. Repeatable random arrays come from ("uniformdata", size, seed), ("normaldata", size,
    seed) and ("integerdata", range, size, seed); their numbers are not Octave's.

    Example: gallery ("minij", 4)
    """
    matrix_name = parse_string_arg(name, "gallery: NAME").lower()
    if matrix_name in ("integerdata", "normaldata", "uniformdata"):
        return _generate_random_data(matrix_name, [] if n is None else [n, *parameters])
    if matrix_name not in _FORMULAS:
        raise make_unsupported_error(f"the matrix '{matrix_name}' of gallery")
    if n is None:
        raise OctaveError(f"gallery: 1 argument is required for {matrix_name} matrix")
    formula = _FORMULAS[matrix_name]
    if len(parameters) > len(formula.__defaults__ or ()) or count_elements(n) > 1:
        raise make_unsupported_error(f"these arguments for the matrix '{matrix_name}' of gallery")
    if (
        not is_numeric(n)
        or not (order := parse_real_arg(n, "gallery: N")).is_integer()
        or order < 0
    ):
        raise OctaveError(f"gallery: N must be an integer for {matrix_name} matrix")
    check_element_count((int(order),) * 2)
    values = (parse_real_arg(parameter, "gallery: each parameter") for parameter in parameters)
    return formula(*np.indices((int(order),) * 2) + 1.0, int(order), *values)
