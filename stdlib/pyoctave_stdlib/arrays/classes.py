"""The class of a value: asking for it and converting to another."""

from collections.abc import Callable

lazy import numpy as np

from pyoctave.runtime.builtin import builtin, declare, make_usage_error
from pyoctave.values import conversion
from pyoctave.values.conversion import (
    DTYPES,
    FLOAT_CLASSES,
    INTEGER_CLASSES,
    from_ndarray,
    get_class_name,
    get_type_name,
    make_type_error,
    to_ndarray,
    to_octave_string,
)
from pyoctave.values.errors import OctaveError
from pyoctave.values.predicates import (
    is_array,
    is_cellstr,
    is_char,
    is_complex,
    is_numeric,
    is_numeric_or_logical,
    is_string,
    is_struct,
)
from pyoctave.values.types import Array, BuiltinResult, Cell, Diagonal, ObjectValue, Value

_CATEGORIES = {
    "float": FLOAT_CLASSES,
    "integer": INTEGER_CLASSES,
    "numeric": FLOAT_CLASSES + INTEGER_CLASSES,
}


@builtin
def class_(x: Value, *definition: Value) -> str:
    """name = class (x)

    The name of the class of `x`, such as "double", "char" or "cell".

    Example: class (1 > 0)
    """
    if not definition:
        return get_class_name(x)
    if not is_string(definition[0]):
        raise OctaveError("class: ID (class name) must be a string")
    note = "class (x) takes one argument; isa (x, name) tests for a class"
    message = (
        f"class: '{to_octave_string(definition[0])}' is invalid as a class name in this context"
    )
    raise OctaveError(message, note=note)


def _is_instance(value: Value, name: str) -> bool:
    if isinstance(value, ObjectValue):
        return name in value.octave_class.ancestor_names
    return get_class_name(value) in _CATEGORIES.get(name, (name,))


@builtin
def isa(x: Value, name: Value) -> BuiltinResult:
    """tf = isa (x, name), isa (x, {name1, name2, ...})

    Whether `x` is of the named class, or of the category "numeric", "integer" or "float".

    Example: isa (int8 (1), "integer")
    """
    if is_string(name):
        return _is_instance(x, to_octave_string(name))
    if not is_cellstr(name):
        raise OctaveError("isa: CLASSNAME must be a string or cell array of strings")
    matches = [_is_instance(x, to_octave_string(item)) for item in name.items()]
    return np.array(matches, bool).reshape(name.shape, order="F")


_PREDICATES: dict[str, tuple[Callable[[Value], bool], str]] = {
    "isnumeric": (lambda x: type(x) is float or is_numeric(x), "of a class of numbers"),
    "ischar": (is_char, "an array of characters"),
    "iscell": (lambda x: isinstance(x, Cell), "a cell array"),
    "isstruct is_struct": (is_struct, "a struct or a struct array"),
    "islogical isbool is_bool": (lambda x: get_class_name(x) == "logical", "a logical array"),
    "isreal": (lambda x: is_array(x) and not is_complex(x), "an array with no imaginary part"),
    "iscomplex is_complex": (is_complex, "stored with an imaginary part"),
    "isfloat": (lambda x: get_class_name(x) in FLOAT_CLASSES, "of class double or single"),
    "isinteger": (lambda x: get_class_name(x) in INTEGER_CLASSES, "of a class such as int32"),
    "issparse": (lambda x: False, "a sparse matrix. pyoctave stores every matrix in full"),
}

for _names, (_predicate, _summary) in _PREDICATES.items():
    for _name in _names.split():
        _doc = f"tf = {_name} (x)\n\nWhether `x` is {_summary}.\n\nExample: {_name} (3)"
        declare(_name, _predicate, _doc)


def _convert_class(x: Value, name: str) -> Value:
    """Return `x` converted to the numeric class `name`."""
    if not is_array(x) or (name in INTEGER_CLASSES and is_complex(x)):
        raise OctaveError(f"invalid conversion from {get_type_name(x)} to {name}")
    data = conversion.cast(to_ndarray(x), name)
    return Diagonal(data) if type(x) is Diagonal and name in FLOAT_CLASSES else from_ndarray(data)


@builtin
def double(x: Value) -> BuiltinResult:
    """y = double (x)

    `x` as double-precision numbers. Characters become their codes.

    Example: double ("abc")
    """
    if type(x) is float or type(x) is bool:
        return float(x)
    return float(ord(x)) if isinstance(x, str) and len(x) == 1 else _convert_class(x, "double")


@builtin
def single(x: Value) -> BuiltinResult:
    """y = single (x)

    `x` as single-precision numbers, which hold about seven digits.

    Example: single (pi)
    """
    return _convert_class(x, "single")


@builtin
def logical(x: Value) -> Value:
    """tf = logical (x)

    True where `x` is not zero.

    Example: logical ([2, 0, -1])
    """
    if type(x) is bool or (type(x) is float and x == x):
        return bool(x)
    if not is_numeric_or_logical(x):
        raise make_type_error("logical", x)
    return from_ndarray(conversion.to_logical(to_ndarray(x)))


def get_integer_limits(name: str) -> tuple[int, int]:
    """Return the minimum and maximum of the integer class `name`."""
    bits = int(name.lstrip("uint"))
    return (0, 2**bits - 1) if name[0] == "u" else (-(2 ** (bits - 1)), 2 ** (bits - 1) - 1)


def _declare_integer_class(name: str) -> None:
    low, high = get_integer_limits(name)

    def to_integer(x: Value) -> Value:
        if type(x) is float and low <= x <= high and x.is_integer():
            return Array(np.array(int(x), name, ndmin=2))
        return _convert_class(x, name)

    summary = f"`x` rounded to integers from {low} to {high}. Larger values take the nearest limit"
    declare(name, to_integer, f"y = {name} (x)\n\n{summary}.\n\nExample: {name} ([2.7, 300])")


for _name in INTEGER_CLASSES:
    _declare_integer_class(_name)


@builtin
def cast_(x: Value, class_name: Value, prototype: Value | None = None) -> BuiltinResult:
    """y = cast (x, class), cast (x, "like", y)

    `x` converted to the named class, or to the class of `y`.

    Example: cast (2.7, "int8")
    """
    if not is_char(class_name):
        raise OctaveError("cast: TYPE must be a string")
    if prototype is not None and to_octave_string(class_name) != "like":
        raise make_usage_error("cast")
    name = to_octave_string(class_name) if prototype is None else get_class_name(prototype)
    if name not in DTYPES:
        raise OctaveError(f"cast: type conversion to '{name}' is not supported")
    if not is_array(x):
        raise OctaveError(f"cast: type conversion from '{get_class_name(x)}' is not supported")
    result = logical(x) if name == "logical" else _convert_class(x, name)
    if prototype is not None and name in FLOAT_CLASSES and (is_complex(prototype) or is_complex(x)):
        return from_ndarray(
            to_ndarray(result).astype("D" if name == "double" else "F"), narrow=False
        )
    return result
