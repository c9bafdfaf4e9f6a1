"""Division of integers with a choice of rounding mode."""

import math
from fractions import Fraction

lazy import numpy as np

from pyoctave.runtime.arguments import parse_numeric_array_arg, parse_string_arg
from pyoctave.runtime.builtin import builtin
from pyoctave.values.conversion import INTEGER_CLASSES, get_class_name, round_half_away, saturate
from pyoctave.values.elementwise import align_shapes
from pyoctave.values.errors import OctaveError
from pyoctave.values.predicates import is_complex
from pyoctave.values.types import BuiltinResult, NDArray, Value

_ROUNDING_MODES = ("fix", "floor", "ceil", "round")
# Below this magnitude, a quotient of integers in double precision rounds to the correct integer.
_DOUBLE_EXACT_LIMIT = 2**52


def _round_quotients(quotients: NDArray, divisors: NDArray, mode: str) -> NDArray:
    if mode == "round":
        return round_half_away(quotients)
    if mode == "fix":
        return np.where(divisors < 0, np.ceil(quotients), np.floor(quotients))
    return np.ceil(quotients) if mode == "ceil" else np.floor(quotients)


def _divide_exactly(dividend: float, divisor: float, mode: str) -> int:
    """Return the rounded quotient of two finite numbers. `divisor` is not zero."""
    quotient = Fraction(dividend) / Fraction(divisor)
    if mode == "round":
        return int(quotient + Fraction(1 if quotient > 0 else -1, 2))
    rounds_up = mode == "ceil" or (mode == "fix" and divisor < 0)
    return math.ceil(quotient) if rounds_up else math.floor(quotient)


def _get_result_class(x: Value, y: Value) -> str:
    classes = [name for name in map(get_class_name, (x, y)) if name in INTEGER_CLASSES]
    if not classes:
        raise OctaveError("idivide: at least one input (A or B) must be an integer type")
    if classes[0] != classes[-1]:
        raise OctaveError(
            f"idivide: integer type of A ({classes[0]}) must match integer type of B ({classes[1]})"
        )
    return classes[0]


@builtin
def idivide(x: Value, y: Value, rounding: Value = "fix") -> BuiltinResult:
    """q = idivide (x, y), idivide (x, y, rounding)

    Division of integers, rounded by "floor", "ceil" or "round". As in Octave, the default, "fix",
    rounds down for a positive `y` and up for a negative one.

    Example: idivide (int32 (7), int32 (2))
    """
    if is_complex(x) or is_complex(y):
        raise OctaveError("idivide: not defined for complex numbers")
    result_class = _get_result_class(x, y)
    if (mode := parse_string_arg(rounding, "idivide: OP").lower()) not in _ROUNDING_MODES:
        raise OctaveError(f'idivide: unrecognized rounding type "{mode}"')
    dividends, divisors = align_shapes(
        "quotient", parse_numeric_array_arg(x, "idivide"), parse_numeric_array_arg(y, "idivide")
    )
    quotients = np.divide(dividends, divisors, dtype=float)
    result = saturate(_round_quotients(quotients, divisors, mode), result_class)
    if result.itemsize == 8:
        magnitudes = np.maximum(abs(dividends.astype(float)), abs(quotients))
        inexact = (magnitudes >= _DOUBLE_EXACT_LIMIT) & np.isfinite(quotients) & (quotients != 0)
        operands = (data[inexact].tolist() for data in np.broadcast_arrays(dividends, divisors))
        limits = np.iinfo(result_class)
        result[inexact] = [
            min(max(_divide_exactly(dividend, divisor, mode), limits.min), limits.max)
            for dividend, divisor in zip(*operands)
        ]
    return result
