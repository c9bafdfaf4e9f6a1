"""Factorials and combinations."""

import math
from functools import cache
from itertools import chain, combinations

lazy import numpy as np

from pyoctave.runtime.arguments import parse_float_array_arg, parse_numeric_array_arg
from pyoctave.runtime.builtin import builtin
from pyoctave.values.conversion import (
    INTEGER_CLASSES,
    cast,
    count_elements,
    from_ndarray_like,
    get_class_name,
    get_elements,
)
from pyoctave.values.errors import OctaveError, warn
from pyoctave.values.predicates import is_complex, is_numeric, is_real_scalar, is_vector
from pyoctave.values.types import MAX_ELEMENTS, BuiltinResult, Value, check_element_count
from pyoctave_stdlib.special.divisors import FLINTMAX
lazy from pyoctave_stdlib.elementary.gamma_erf import compute_real_gamma

_MIN_OVERFLOWING_FACTORIAL = 171
_MAX_EXACT_FACTORIAL = 21
_MIN_OVERFLOWING_K = 1030  # no double holds the ways to choose this many and leave as many


@cache
def _compute_factorial(n: float) -> float:
    if n <= _MAX_EXACT_FACTORIAL:
        return float(math.factorial(int(n)))

    return compute_real_gamma(
        n + 1
    )  # Octave's digits are those of gamma, and not the nearest double


@builtin
def factorial(n: Value) -> BuiltinResult:
    """f = factorial (n)

    The product of the whole numbers from 1 to n, for each element.

    Example: factorial (5)
    """
    if type(n) is float and 0 <= n <= _MIN_OVERFLOWING_FACTORIAL and n.is_integer():
        return _compute_factorial(n)
    data = parse_float_array_arg(n, "factorial")
    if is_complex(n) or ((data < 0) | (data != data.round())).any():
        raise OctaveError("factorial: all N must be real non-negative integers")
    indices = np.minimum(data, _MIN_OVERFLOWING_FACTORIAL).astype(int)
    table = [_compute_factorial(float(k)) for k in range(indices.max(initial=0) + 1)]
    return np.array(table).astype(data.dtype)[indices]


def _parse_integer_scalar(value: Value) -> int:
    """Return `value` as an int if it is an integer scalar, and otherwise -1."""
    if type(value) is not float:
        if not is_real_scalar(value):
            return -1
        value = parse_numeric_array_arg(value, "nchoosek").item()
    return int(value) if float(value).is_integer() else -1


def _count_combinations(n: int, k: int) -> int | float:
    combination_count = math.comb(n, k) if min(k, n - k) < _MIN_OVERFLOWING_K else math.inf
    return combination_count if combination_count < 2**1023 else math.inf


def _compute_binomial(n: Value, k: Value) -> BuiltinResult:
    total, subset_size = _parse_integer_scalar(n), _parse_integer_scalar(k)
    if total < subset_size:
        raise OctaveError("nchoosek: N must be a non-negative integer >= K")
    names = get_class_name(n), get_class_name(k)
    integers = [name for name in names if name in INTEGER_CLASSES]
    if len(set(integers)) > 1:
        raise OctaveError(f"nchoosek: incompatible input types for N ({names[0]}), K ({names[1]})")
    combination_count = _count_combinations(total, subset_size)
    if integers:
        if combination_count > (class_max := np.iinfo(integers[0]).max):
            warn(
                "nchoosek: result may have saturated at intmax",
                "Octave:nchoosek:large-output-integer",
            )
        return np.array(min(combination_count, class_max), integers[0])
    precision = "single" if "single" in names else "double"
    if combination_count > FLINTMAX[precision]:
        warn("nchoosek: possible loss of precision", "Octave:nchoosek:large-output-float")
    return (
        float(combination_count)
        if precision == "double"
        else cast(np.array(float(combination_count)), precision)
    )


@builtin
def nchoosek(n: Value, k: Value) -> BuiltinResult:
    """c = nchoosek (n, k), C = nchoosek (set, k)

    The number of ways to choose k things from n; or, for a vector, every such choice as a row.

    Example: nchoosek (5, 2)
    """
    if not is_vector(n):
        raise OctaveError("nchoosek: first argument must be a scalar or a vector")
    if (subset_size := _parse_integer_scalar(k)) < 0:
        raise OctaveError("nchoosek: K must be an integer >= 0")
    if is_numeric(n) and count_elements(n) == 1:
        return _compute_binomial(n, k)
    items = get_elements(n).ravel()
    rows = (
        int(min(_count_combinations(len(items), subset_size), MAX_ELEMENTS + 1))
        if subset_size <= len(items)
        else 0
    )
    size = check_element_count((rows, subset_size))
    indices = np.fromiter(
        chain.from_iterable(combinations(range(len(items)), subset_size) if size else ()), int, size
    )
    return from_ndarray_like(n, items[indices.reshape(rows, subset_size)])
