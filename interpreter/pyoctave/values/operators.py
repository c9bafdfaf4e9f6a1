"""Octave's operators. Each has fast paths for scalars and double arrays, then the general rules."""

import math
import operator
from collections.abc import Callable
from keyword import iskeyword
from typing import Any, TypeGuard

lazy import numpy as np

from pyoctave.values import complex_math, elementwise
from pyoctave.values.conversion import (
    count_elements,
    from_ndarray,
    from_ndarray_like,
    get_class_name,
    get_elements,
    get_shape,
    saturate_scalar,
    to_logical,
    to_ndarray,
    to_numeric_array,
)
from pyoctave.values.dispatch import BINARY_FUNCTIONS, UNARY_FUNCTIONS
from pyoctave.values.elementwise import dispatch_operator
from pyoctave.values.errors import OctaveError, make_nonconformant_error
from pyoctave.values.predicates import is_array
from pyoctave.values.types import (
    Array,
    Diagonal,
    NDArray,
    NDArrayValue,
    Permutation,
    Range,
    Struct,
    Value,
    check_element_count,
)
lazy from pyoctave.values import matrix_operators
lazy from pyoctave.values.int64_math import negate_saturating

BinaryOperator = Callable[[Value, Value], Value]

_SCALAR_TYPES = (float, complex)


def _promote_scalar(value: Value) -> Value:
    """Return a logical scalar or one character as a double, and any other `value` unchanged."""
    if type(value) is bool:
        return float(value)
    return float(ord(value)) if isinstance(value, str) and len(value) == 1 else value


def _find_narrow_integer_dtype(a: Value, b: Value) -> Any:
    """Return the dtype of scalars `a` and `b` if it is an integer of at most 32 bits, or else None.

    One of the two may be a double instead.
    """
    integer, other = (a, b) if type(a) is Array else (b, a)
    if (
        type(integer) is not Array
        or integer.data.size != 1
        or integer.data.dtype.char not in "bBhHiI"
    ):
        return None
    dtype = integer.data.dtype
    has_same_dtype = type(other) is Array and other.data.size == 1 and other.data.dtype == dtype
    return dtype if has_same_dtype or type(other) is float else None


def _scalar_to_float(scalar: Any) -> float:
    """Return a `float` or a 1x1 `Array` as a float. It takes `Any` to avoid a second type test."""
    return scalar if type(scalar) is float else float(scalar.data.item())


def _make_binary_operator(
    on_scalars: Callable[..., Any], ufunc: Callable[..., Any], fallback: BinaryOperator
) -> BinaryOperator:
    def apply(a: Value, b: Value) -> Value:
        if type(a) is float:
            if type(b) is float:
                return on_scalars(a, b)
            if type(b) is Array and b.data.dtype.char == "d":
                return Array(ufunc(a, b.data))
        elif type(a) is Array and (x := a.data).dtype.char == "d":
            if type(b) is float:
                return Array(ufunc(x, b))
            if type(b) is Array and (y := b.data).shape == x.shape and y.dtype.char == "d":
                return Array(ufunc(x, y))
        if type(a) is complex or type(b) is complex:
            return fallback(a, b)
        if type(left := _promote_scalar(a)) is float and type(right := _promote_scalar(b)) is float:
            return on_scalars(left, right)
        if type(a) is Range and type(b) is float:
            return Array(ufunc(a.data, b))
        if type(b) is Range and type(a) is float:
            return Array(ufunc(a, b.data))
        if (dtype := _find_narrow_integer_dtype(a, b)) is not None:
            result = on_scalars(_scalar_to_float(a), _scalar_to_float(b))
            return result if type(result) is bool else Array(saturate_scalar(result, dtype))
        return fallback(a, b)

    return apply


def narrow_complex(number: complex) -> complex | float:
    return number if number.imag else number.real


def _make_additive_operator(
    symbol: str, function: Callable[..., Any], on_arrays: Callable[..., Any]
) -> BinaryOperator:
    def rest(a: Value, b: Value) -> Value:
        if type(a) in _SCALAR_TYPES and type(b) in _SCALAR_TYPES:
            return narrow_complex(function(a, b))
        if type(a) is not Diagonal and type(b) is not Diagonal:
            return elementwise.apply_arithmetic(symbol, on_arrays, a, b)
        if all(
            is_array(x) and count_elements(x) != 1 and to_ndarray(x).dtype.char in "dD?S"
            for x in (a, b)
        ):
            shapes = [(shape[0], math.prod(shape[1:])) for shape in map(get_shape, (a, b))]
            if shapes[0] != shapes[1]:  # a diagonal matrix is never broadcast
                raise make_nonconformant_error(f"operator {symbol}", shapes[0], shapes[1])
            a, b = (
                x
                if type(x) is Diagonal
                else from_ndarray(to_ndarray(x).reshape(shapes[0], order="F"))
                for x in (a, b)
            )
        result = elementwise.apply_arithmetic(symbol, on_arrays, a, b)
        return Diagonal(to_ndarray(result)) if type(a) is type(b) else result

    return _make_binary_operator(function, function, rest)


def divide_floats(a: float, b: float) -> float:
    return a / b if b else a * math.copysign(math.inf, b)


def _multiply_general(symbol: str, a: Value, b: Value) -> Value:
    if type(a) is complex and type(b) is complex and (result := a * b) == result:
        return narrow_complex(result)
    if type(a) is float and type(b) is complex:
        a, b = b, a
    if type(a) is complex and type(b) is float:
        return narrow_complex(complex(a.real * b, a.imag * b))
    return elementwise.apply_arithmetic(symbol, complex_math.multiply, a, b)


def _divide_general(symbol: str, a: Value, b: Value) -> Value:
    if type(a) is complex and type(b) is float and b:
        return narrow_complex(complex(a.real / b, a.imag / b))
    if (
        type(b) is complex
        and (type(a) is complex or type(a) is float)
        and b
        and (result := a / b) == result
    ):
        return narrow_complex(result)
    return elementwise.apply_arithmetic(symbol, complex_math.divide, a, b)


def _apply_preserving_diagonal(
    matrix: Value, scalar: Value, operation: Callable[[Value], Value]
) -> Value:
    """Apply `operation` with `scalar` to `matrix`, or only to the diagonal of a `Diagonal`."""
    if type(matrix) is not Diagonal:
        return operation(matrix)
    if get_class_name(scalar) not in ("double", "logical", get_class_name(matrix)):
        return operation(Array(matrix.data))
    diagonal = to_ndarray(operation(from_ndarray(matrix.data.diagonal())))
    result = np.zeros(matrix.shape, diagonal.dtype, order="F")
    np.fill_diagonal(result, diagonal.ravel())
    return Diagonal(result)


plus = _make_additive_operator("+", operator.add, complex_math.add)
minus = _make_additive_operator("-", operator.sub, complex_math.subtract)
times = _make_binary_operator(
    operator.mul, operator.mul, lambda a, b: _multiply_general(".*", a, b)
)
rdivide = _make_binary_operator(
    divide_floats, operator.truediv, lambda a, b: _divide_general("./", a, b)
)
_multiply_by_scalar = _make_binary_operator(
    operator.mul, operator.mul, lambda a, b: _multiply_general("*", a, b)
)
_divide_by_scalar = _make_binary_operator(
    divide_floats, operator.truediv, lambda a, b: _divide_general("/", a, b)
)


def ldivide(a: Value, b: Value) -> Value:
    return (
        rdivide(b, a)
        if elementwise.are_compatible_operands(a, b, needs_common_class=True)
        else dispatch_operator(".\\", a, b)
    )


def mtimes(a: Value, b: Value) -> Value:
    if type(a) is float:
        if type(b) is float:
            return a * b
        if type(b) is Array or type(b) is Range:
            return _multiply_by_scalar(a, b)
    elif type(b) is float and (type(a) is Array or type(a) is Range):
        return _multiply_by_scalar(a, b)
    elif type(a) is Array and type(b) is Array and a.data.size != 1 != b.data.size:
        return matrix_operators.compute_matrix_product(a, b)
    if type(a) in _SCALAR_TYPES and type(b) in _SCALAR_TYPES:
        return _multiply_general("*", a, b)
    if not (is_array(a) and is_array(b)):
        return dispatch_operator("*", a, b)
    if count_elements(a) == 1:
        return _apply_preserving_diagonal(b, a, lambda matrix: _multiply_by_scalar(a, matrix))
    if count_elements(b) == 1:
        return _apply_preserving_diagonal(a, b, lambda matrix: _multiply_by_scalar(matrix, b))
    return matrix_operators.compute_matrix_product(a, b)


def _is_real_matrix(value: Value) -> TypeGuard[Array]:
    if type(value) is not Array and type(value) is not Range:
        return False
    return value.data.ndim == 2 and value.data.size > 1 and value.data.dtype.char == "d"


def _have_same_bits(x: NDArray, y: NDArray) -> bool:
    return x[:1].tobytes() == y[:1].tobytes() and x.tobytes("F") == y.tobytes("F")


def multiply_transposed(a: Value, b: Value, is_left_transposed: bool, conjugate: bool) -> Value:
    """Return `a' * b` or `a * b'`. BLAS reads the transpose in place, to round as in Octave."""
    if _is_real_matrix(a) and _is_real_matrix(b):
        x, y = np.asfortranarray(a.data), np.asfortranarray(b.data)
        # `x' * x` uses `syrk`, which rounds differently. That must not depend on aliasing.
        if x is not y and x.shape == y.shape and min(x.shape) > 1 and _have_same_bits(x, y):
            y = x
        x, y = (x.T, y) if is_left_transposed else (x, y.T)
        if x.shape[1] == len(y):
            check_element_count((len(x), y.shape[1]))
            return from_ndarray(np.dot(y.T, x.T).T)
    apply_transpose = ctranspose if conjugate else transpose
    return mtimes(apply_transpose(a), b) if is_left_transposed else mtimes(a, apply_transpose(b))


def mrdivide(a: Value, b: Value) -> Value:
    if type(b) is float and type(a) is not Diagonal:
        return _divide_by_scalar(a, b)
    if not (is_array(a) and is_array(b)):
        return dispatch_operator("/", a, b)
    if count_elements(b) == 1:
        return _apply_preserving_diagonal(a, b, lambda matrix: _divide_by_scalar(matrix, b))
    return matrix_operators.compute_right_division(a, b)


def mldivide(a: Value, b: Value) -> Value:
    if not (is_array(a) and is_array(b)):
        return dispatch_operator("\\", a, b)
    return (
        mrdivide(b, a) if count_elements(a) == 1 else matrix_operators.compute_left_division(a, b)
    )


def _exponentiate_general(symbol: str, a: Value, b: Value) -> Value:
    if type(a) is complex and type(b) is float and b.is_integer() and 0 < b < 2**31:
        return narrow_complex(elementwise.compute_complex_integer_power(a, int(b)))
    has_integer_operand = any(type(x) is Array and x.data.dtype.kind in "iu" for x in (a, b))
    function = elementwise.compute_real_power if has_integer_operand else elementwise.compute_power
    return elementwise.apply_arithmetic(symbol, function, a, b)


def power(a: Value, b: Value) -> Value:
    if type(b) is float:
        if type(a) is float:
            return mpower(a, b)
        if b == 2 and type(a) is Array and a.data.dtype.char == "d":
            return Array(a.data * a.data)
    return _exponentiate_general(".^", a, b)


def mpower(a: Value, b: Value) -> Value:
    if type(a) is float and type(b) is float:
        try:
            return math.pow(a, b) if a >= 0 or b.is_integer() else _exponentiate_general("^", a, b)
        except OverflowError, ValueError:
            return _exponentiate_general("^", a, b)
    if not (is_array(a) and is_array(b)):
        return dispatch_operator("^", a, b)
    if count_elements(a) == 1 and count_elements(b) == 1:
        return _exponentiate_general("^", a, b)
    return matrix_operators.compute_matrix_power(a, b)


def _make_comparison_operator(symbol: str, function: Callable[..., Any]) -> BinaryOperator:
    return _make_binary_operator(
        function, function, lambda a, b: elementwise.apply_comparison(symbol, function, a, b)
    )


eq = _make_comparison_operator("==", operator.eq)
ne = _make_comparison_operator("!=", operator.ne)
lt = _make_comparison_operator("<", operator.lt)
le = _make_comparison_operator("<=", operator.le)
gt = _make_comparison_operator(">", operator.gt)
ge = _make_comparison_operator(">=", operator.ge)


def and_(a: Value, b: Value) -> Value:
    if type(a) is bool and type(b) is bool:
        return a and b
    return elementwise.apply_logical("&", operator.and_, a, b)


def or_(a: Value, b: Value) -> Value:
    if type(a) is bool and type(b) is bool:
        return a or b
    return elementwise.apply_logical("|", operator.or_, a, b)


def not_(a: Value) -> Value:
    if type(a) is bool or (type(a) is float and a == a):
        return not a
    return from_ndarray(~to_logical(to_ndarray(a))) if is_array(a) else dispatch_operator("!", a)


def uminus(a: Value) -> Value:
    if type(a) is float or type(a) is complex:
        return narrow_complex(-a)
    if not is_array(a):
        return dispatch_operator("-", a)
    data = to_numeric_array(a)
    if data.dtype.kind in "iu":
        return from_ndarray(negate_saturating(data))
    return (
        _apply_preserving_diagonal(a, -1.0, uminus) if type(a) is Diagonal else from_ndarray(-data)
    )


def uplus(a: Value) -> Value:
    if type(a) in (float, Range, Diagonal):
        return a
    return from_ndarray(to_numeric_array(a)) if is_array(a) else dispatch_operator("+", a)


def _transpose_general(symbol: str, a: Value) -> Value:
    if type(a) in (float, bool, Struct):
        return a
    if not isinstance(a, NDArrayValue | str | complex):
        return dispatch_operator(symbol, a)
    data = get_elements(a)
    if data.ndim > 2:
        prefix = "complex-conjugate " * (symbol == "'" and data.dtype.kind == "c")
        raise OctaveError(f"{prefix}transpose not defined for N-D objects")
    data = data.T.conj() if symbol == "'" and data.dtype.kind == "c" else data.T
    return type(a)(data) if isinstance(a, Diagonal | Permutation) else from_ndarray_like(a, data)


def transpose(a: Value) -> Value:
    return _transpose_general(".'", a)


def ctranspose(a: Value) -> Value:
    if type(a) is Array and a.data.ndim == 2 and a.data.dtype.char == "d":
        return Array(a.data.T)
    return _transpose_general("'", a)


# The Python function of each operator in this module. A keyword gets a trailing underscore.
BINARY_NAMES, UNARY_NAMES = (
    {symbol: name + "_" * iskeyword(name) for symbol, name in functions.items()}
    for functions in (BINARY_FUNCTIONS, UNARY_FUNCTIONS)
)
