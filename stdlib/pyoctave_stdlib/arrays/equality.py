"""Deep equality of values."""

from pyoctave.runtime.builtin import builtin
from pyoctave.values import operators
from pyoctave.values.conversion import get_shape, to_condition, to_ndarray
from pyoctave.values.predicates import is_array, is_struct
from pyoctave.values.types import Array, Cell, FunctionHandle, ObjectValue, Value

_REAL_SCALAR_TYPES = (float, bool)


def _are_arrays_equal(a: Value, b: Value, nan_equal: bool) -> bool:
    x, y = to_ndarray(a), to_ndarray(b)
    same = x == y if x.dtype == y.dtype else to_ndarray(operators.eq(a, b))
    if nan_equal:
        same = same | ((x != x) & (y != y))
    return bool(same.all())


def _are_objects_equal(a: ObjectValue, b: ObjectValue, nan_equal: bool) -> bool:
    if a is b or a.octave_class is not b.octave_class:
        return a is b
    return are_values_equal(a.get_state(), b.get_state(), nan_equal)


def are_values_equal(a: Value, b: Value, nan_equal: bool = False) -> bool:
    """Return True if `a` and `b` have the same size and contents, in any numeric classes."""
    if type(a) is type(b) and type(a) in _REAL_SCALAR_TYPES:
        return a == b or (nan_equal and a != a and b != b)
    if isinstance(a, str) and isinstance(b, str):
        return a == b
    if type(a) is Array and type(b) is Array:
        return a.data.shape == b.data.shape and _are_arrays_equal(a, b, nan_equal)
    if get_shape(a) != get_shape(b):
        return False
    if is_array(a) and is_array(b):
        return _are_arrays_equal(a, b, nan_equal)
    if isinstance(a, Cell) and isinstance(b, Cell):
        return all(are_values_equal(x, y, nan_equal) for x, y in zip(a.items(), b.items()))
    if is_struct(a) and is_struct(b):
        return set(a.keys) == set(b.keys) and all(
            are_values_equal(value, y.fields[key], nan_equal)
            for x, y in zip(a.items(), b.items())
            for key, value in x.fields.items()
        )
    if isinstance(a, FunctionHandle) and isinstance(b, FunctionHandle):
        return to_condition(operators.eq(a, b))
    return (
        isinstance(a, ObjectValue)
        and isinstance(b, ObjectValue)
        and _are_objects_equal(a, b, nan_equal)
    )


@builtin
def isequal(a: Value, b: Value, *more: Value) -> bool:
    """tf = isequal (a, b, ...)

    Whether all the arguments have the same size and contents. Classes may differ.

    Example: isequal ([1, 2, 3], 1:3)
    """
    return are_values_equal(a, b) and (
        not more or all(are_values_equal(a, other) for other in more)
    )


@builtin("isequaln", "isequalwithequalnans")
def isequaln(a: Value, b: Value, *more: Value) -> bool:
    """tf = isequaln (a, b, ...)

    Like `isequal`, but NaN counts as equal to NaN.

    Example: isequaln ([1, NaN], [1, NaN])
    """
    return all(are_values_equal(a, other, True) for other in (b, *more))
