"""Scalars of the integer classes up to 32 bits, which a double holds exactly."""

import operator

from pyoctave.jit import arithmetic
from pyoctave.jit.ir_values import Native, Scalar, Whole, as_scalar
from pyoctave.jit.llvm_builder import Real
from pyoctave.jit.types import INTEGER_LIMITS, UnsupportedError

_ARITHMETIC = {"+": operator.add, "-": operator.sub, "*": operator.mul, ".*": operator.mul}
_ARITHMETIC |= {"/": operator.truediv, "./": operator.truediv}
_COMPARISONS = ("==", "!=", "<", "<=", ">", ">=")


def saturated(number: Real, class_name: str) -> Whole:
    low, high = INTEGER_LIMITS[class_name]
    number.code.guard(number.eq(number))
    whole = number.apply("round") + 0.0  # an integer has no -0
    return Whole((whole < low).choose(low, (whole > high).choose(high, whole)), class_name)


def number_in(value: Native) -> Real:
    return value.real if isinstance(value, Whole) else as_scalar(value).real


def binary(op: str, left: Native, right: Native) -> Native:
    x, y = number_in(left), number_in(right)
    if op in _COMPARISONS:
        return arithmetic.binary(op, Scalar(x), Scalar(y))
    classes = {value.kind for value in (left, right) if isinstance(value, Whole)}
    if op not in _ARITHMETIC or len(classes) > 1:
        raise UnsupportedError(f"'{op}' of integers")
    return saturated(_ARITHMETIC[op](x, y), classes.pop())


def call(name: str, args: list[Native]) -> Native:
    """A conversion, or a builtin that has been given an integer."""
    numbers = list(map(number_in, args))
    if len(args) == 1 and name == "double":
        return Scalar(numbers[0])
    if len(args) == 1 and name in (*INTEGER_LIMITS, "abs", "round", "floor"):
        number = abs(numbers[0]) if name == "abs" else numbers[0]
        return saturated(number, name if name in INTEGER_LIMITS else args[0].kind)
    classes = {value.kind for value in args if isinstance(value, Whole)}
    if len(args) == 2 and name in ("idivide", "mod") and len(classes) == 1:
        (x, y), class_name = numbers, classes.pop()
        low, high = INTEGER_LIMITS[class_name]
        x.code.guard(
            x.is_whole() & y.is_whole() & (x >= low) & (x <= high) & (y > 0.0) & (y <= high)
        )
        quotient = (x / y).apply("floor")
        return saturated(quotient if name == "idivide" else x - y * quotient, class_name)
    raise UnsupportedError(f"'{name}' of an integer")
