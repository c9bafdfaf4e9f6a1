"""Functions of two arrays, taken element by element."""

import math
from functools import reduce

lazy import numpy as np
lazy from scipy.special import binom

from pyoctave.runtime.arguments import ensure_axis, parse_numeric_array_arg
from pyoctave.runtime.builtin import builtin, make_usage_error
from pyoctave.values import operators
from pyoctave.values.conversion import (
    FLOAT_CLASSES,
    cast,
    count_elements,
    from_ndarray,
    get_class_name,
    get_shape,
    make_type_error,
    saturate,
    to_condition,
    to_double_array,
    to_float_array,
    to_logical,
    to_ndarray,
    to_octave_string,
)
from pyoctave.values.elementwise import align_shapes, match_precision
from pyoctave.values.errors import OctaveError, warn
from pyoctave.values.predicates import (
    is_array,
    is_char,
    is_complex,
    is_numeric,
    is_numeric_or_logical,
)
from pyoctave.values.types import BuiltinResult, NDArray, Value
from pyoctave_stdlib.elementary.elementwise import (
    expand_scalars,
    match_argument_precision,
    parse_mapper_arg,
)


def _parse_operand(name: str, x: Value) -> NDArray:
    if not is_numeric(x):
        raise make_type_error(name, x)
    return to_float_array(x)


@builtin
def atan2(y: Value, x: Value) -> Value:
    """a = atan2 (y, x)

    The angle of the point (x, y), from -pi to pi.

    Example: atan2 (1, -1)
    """
    if type(y) is float and type(x) is float:
        return math.atan2(y, x)
    if is_complex(y) or is_complex(x):
        raise OctaveError("atan2: not defined for complex numbers")
    return from_ndarray(
        np.arctan2(
            *align_shapes(
                "atan2", *match_precision(_parse_operand("atan2", y), _parse_operand("atan2", x))
            )
        )
    )


def _compute_hypot(x: Value, y: Value) -> Value:
    if type(x) is float and type(y) is float and abs(x) + abs(y) < math.inf:
        return abs(complex(x, y))  # this is C's hypot, which `math.hypot` is not
    sides = (np.abs(_parse_operand("hypot", side)) for side in (x, y))
    return from_ndarray(np.hypot(*align_shapes("hypot", *match_precision(*sides))))


@builtin
def hypot(x: Value, y: Value, *more: Value) -> BuiltinResult:
    """r = hypot (x, y, ...)

    `sqrt (x.^2 + y.^2 + ...)`, without overflow on the way.

    Example: hypot (3, 4)
    """
    return reduce(_compute_hypot, more, _compute_hypot(x, y))


@builtin
def pow2(x: Value, exponent: Value | None = None) -> BuiltinResult:
    """y = pow2 (x), pow2 (x, e)

    `2 .^ x`, or with two arguments `x .* 2 .^ fix (e)`.

    Example: pow2 (3, 4)
    """
    for value in (x, x if exponent is None else exponent):
        if get_class_name(value) not in FLOAT_CLASSES:
            raise make_type_error("pow2", value)
    if exponent is None:
        return operators.power(2.0, x)
    if is_complex(x) or is_complex(exponent):
        warn("pow2: imaginary part is ignored", "Octave:pow2:imaginary-ignored")
    scales, powers = align_shapes(
        "pow2", *match_precision(to_ndarray(x).real, to_ndarray(exponent).real)
    )
    return np.where(powers == powers, np.ldexp(scales, saturate(np.trunc(powers), "int32")), np.nan)


@builtin
def nextpow2(x: Value) -> BuiltinResult:
    """n = nextpow2 (x)

    The least `n` for which `2 ^ n` is at least `abs (x)`.

    Example: nextpow2 (100)
    """
    if not is_numeric(x) or is_complex(x):
        raise OctaveError(f"nextpow2: X must be {'real' if is_complex(x) else 'numeric'}")
    size = np.abs(parse_mapper_arg(x, "nextpow2"))
    fraction, exponent = np.frexp(size)
    return cast(np.where(np.isfinite(size), exponent - (fraction == 0.5), size), get_class_name(x))


@builtin
def xor(x: Value, y: Value, *more: Value) -> BuiltinResult:
    """tf = xor (x, y, ...)

    True where exactly one of `x` and `y` is not zero. More arguments are taken in turn.

    Example: xor ([1, 1, 0], [1, 0, 0])
    """
    if type(x) is bool and type(y) is bool and not more:
        return x != y
    result = to_logical(parse_numeric_array_arg(x, "xor"))
    for other in (y, *more):
        operand = to_logical(parse_numeric_array_arg(other, "xor"))
        try:
            result = np.not_equal(*align_shapes("xor", result, operand))
        except OctaveError:
            raise OctaveError("xor: X and Y must be of compatible size or scalars") from None
    return result


@builtin("merge", "ifelse")
def merge(mask: Value, if_true: Value, if_false: Value) -> BuiltinResult:
    """y = merge (mask, a, b), ifelse (mask, a, b)

    `a` where `mask` is true and `b` where it is false. A scalar mask chooses a whole value.

    Example: merge ([true, false], [1, 2], [10, 20])
    """
    if not is_numeric_or_logical(mask):
        raise OctaveError("merge: first argument must be logical or numeric")
    if count_elements(mask) == 1:
        return if_true if to_condition(mask) else if_false
    class_name, other = get_class_name(if_true), get_class_name(if_false)
    if class_name != other or class_name == "logical" or not is_array(if_true):
        raise OctaveError(f"merge: cannot merge {class_name} with {other} with array mask")
    if {get_shape(if_true), get_shape(if_false)} - {(1, 1), get_shape(mask)}:
        raise OctaveError("merge: MASK, TVAL, and FVAL dimensions must match")
    return np.where(to_logical(to_ndarray(mask)), to_ndarray(if_true), to_ndarray(if_false))


def _compute_binomial(n: float, k: float) -> float:
    if k < 0 or not k.is_integer():
        return math.nan
    if n.is_integer():
        upper_index = int(n if n >= 0 else k - n - 1)
        sign = -1 if n < 0 and k % 2 else 1
        # Past this many factors the result has overflowed, however large `top` is.
        if (
            min(k, upper_index - k) > 1100
            or (exact := math.comb(upper_index, int(k))).bit_length() > 1023
        ):
            return sign * math.inf
        return float(sign * exact)

    return float(binom(n, k))


@builtin
def bincoeff(n: Value, k: Value) -> BuiltinResult:
    """b = bincoeff (n, k)

    The binomial coefficient of each pair. `n` need not be a positive integer.

    Example: bincoeff (5, 0:5)
    """
    if is_complex(n) or is_complex(k):
        raise OctaveError("bincoeff: N and K must not be complex")
    operands = expand_scalars(
        (to_double_array(n), to_double_array(k)),
        "bincoeff: N and K must be of common size or scalars",
    )
    return np.vectorize(_compute_binomial, otypes=[float])(*operands)


@builtin
def rescale(x: Value, *options: Value) -> BuiltinResult:
    """y = rescale (x), rescale (x, low, high), rescale (..., "inputmin", a, "inputmax", b)

    `x` moved and stretched to run from 0 to 1, or from `low` to `high`.

    Example: rescale ([2, 4, 10])
    """
    if len(options) % 2 or len(options) > 6:
        raise make_usage_error("rescale")
    if not is_numeric_or_logical(x):
        raise OctaveError("rescale: A must be a numeric or logical matrix")
    data = parse_mapper_arg(x, "rescale")
    ends: tuple[Value, Value] = (0.0, 1.0)
    if options and not is_char(options[0]):
        ends, options = (options[0], options[1]), options[2:]
    limits = {"lower bound L": ends[0], "upper bound U": ends[1]}
    for word, value in zip(options[::2], options[1::2]):
        if not is_char(word) or to_octave_string(word).lower() not in ("inputmin", "inputmax"):
            raise OctaveError("rescale: invalid option(s)")
        limits[to_octave_string(word).upper()] = value
    if invalid_labels := [label for label, value in limits.items() if not is_numeric(value)]:
        raise OctaveError(f"rescale: {invalid_labels[0]} must be numeric")
    low, high = (parse_mapper_arg(end, "rescale") for end in ends)
    for limit in (to_ndarray(value) for value in limits.values()):
        if limit.dtype.kind == "c" or align_shapes("rescale", data, limit)[0].ndim > data.ndim:
            raise OctaveError("rescale: bounds must be real, and of a size that fits A")
    if (np.greater(*align_shapes("rescale", low, high))).any():
        raise OctaveError("rescale: lower bound L must be smaller than upper bound U")
    if not data.size:
        return data
    input_min = parse_mapper_arg(
        limits.get("INPUTMIN", from_ndarray(np.fmin.reduce(data, None))), "rescale"
    )
    input_max = parse_mapper_arg(
        limits.get("INPUTMAX", from_ndarray(np.fmax.reduce(data, None))), "rescale"
    )
    low, high, input_min, input_max = (
        ensure_axis(end, data.ndim - 1) for end in (low, high, input_min, input_max)
    )
    span = np.where(input_max == input_min, 1, input_max - input_min)
    result = low + (data.clip(input_min, input_max) - input_min) / span * (high - low)
    return match_argument_precision(result, x, *limits.values())
