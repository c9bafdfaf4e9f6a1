"""Named numbers, and arrays filled with one number."""

import math
import sys
from collections.abc import Callable, Sequence

lazy import numpy as np

from pyoctave.runtime.arguments import parse_lenient_shape_args, parse_shape_args
from pyoctave.runtime.builtin import builtin, declare, make_usage_error
from pyoctave.values.conversion import (
    DTYPES,
    FLOAT_CLASSES,
    INTEGER_CLASSES,
    count_elements,
    from_ndarray,
    get_class_name,
    to_ndarray,
    to_octave_string,
)
from pyoctave.values.errors import OctaveError
from pyoctave.values.predicates import is_array, is_char
from pyoctave.values.types import (
    EPSILON,
    SINGLE_EPSILON,
    Array,
    BuiltinResult,
    Diagonal,
    NDArray,
    Value,
)
from pyoctave_stdlib.arrays.classes import get_integer_limits
from pyoctave_stdlib.elementary.missing_value import NA

_FILL_CLASSES = (*FLOAT_CLASSES, *INTEGER_CLASSES, "logical")
_MAX_FAST_FILL_SIZE = 2**16


def _split_class_arg(args: Sequence[Value], default: str = "double") -> tuple[Sequence[Value], str]:
    """Return the sizes and the class name in the `args` of a call like `zeros (2, 3, "int8")`."""
    if not (args and is_char(args[-1])):
        return args, default
    if to_octave_string(args[-1]) not in DTYPES:
        raise OctaveError("invalid data type specified")
    return args[:-1], to_octave_string(args[-1])


def _has_like_arg(args: Sequence[Value]) -> bool:
    return len(args) > 1 and isinstance(args[-2], str) and args[-2] == "like"


def _build_filled_array(
    name: str, number: complex, sizes: Sequence[Value], class_name: str
) -> Value:
    shape = parse_shape_args(sizes, name)
    dtype = (
        {"double": "D", "single": "F"}[class_name]
        if type(number) is complex
        else DTYPES[class_name]
    )
    return from_ndarray(
        np.full(shape, number, dtype, "F") if number else np.zeros(shape, dtype, "F")
    )


def _declare_filler(name: str, number: float, summary: str) -> None:
    def fill_array(*args: Value) -> Value:
        if len(args) == 2:
            m, n = args
            if (
                type(m) is float
                and type(n) is float
                and m > 0
                and 1 < m * n < _MAX_FAST_FILL_SIZE
                and m.is_integer()
                and n.is_integer()
            ):
                data = np.empty((int(m), int(n)), float, "F")
                data.fill(number)
                return Array(data)
        if args in ((), (1.0,), (1.0, 1.0)):
            return number
        if _has_like_arg(args):
            if get_class_name(args[-1]) not in _FILL_CLASSES:
                raise OctaveError("invalid data type specified")
            args = (*args[:-2], get_class_name(args[-1]))
        sizes, class_name = _split_class_arg(args)
        if class_name not in _FILL_CLASSES:
            raise OctaveError(f"{name}: invalid class name")
        return _build_filled_array(name, number, sizes, class_name)

    forms = f'{name} (n), {name} (m, n, ...), {name} (..., class), {name} (..., "like", y)'
    declare(name, fill_array, f"x = {forms}\n\n{summary}\n\nExample: {name} (2, 3)")


_declare_filler("zeros", 0.0, "An array of zeros: N by N, or of the size given.")
_declare_filler("ones", 1.0, "An array of ones: N by N, or of the size given.")


def _declare_logical_constant(name: str, value: bool) -> None:
    def fill_array(*args: Value) -> Value:
        if not args:
            return value
        if _has_like_arg(args):
            if get_class_name(args[-1]) != "logical":
                raise OctaveError(f'{name}: input followed by "like" must be logical')
            args = args[:-2]
        elif is_char(args[-1]):
            if to_octave_string(args[-1]) != "logical":
                raise OctaveError(f"{name}: invalid data type '{to_octave_string(args[-1])}'")
            args = args[:-1]
        return _build_filled_array(name, value, args, "logical")

    summary = f"The logical value {value:d}, or an array of it"
    forms = f"x = {name}, {name} (n), {name} (m, n, ...)"
    declare(name, fill_array, f"{forms}\n\n{summary}.\n\nExample: {name} (1, 3)")


_declare_logical_constant("true", True)
_declare_logical_constant("false", False)


def _make_constant_function(
    name: str, number: complex, single_number: complex | None = None
) -> Callable[..., Value]:
    def fill_array(*args: Value) -> Value:
        if not args:
            return number
        if _has_like_arg(args):
            if get_class_name(args[-1]) not in FLOAT_CLASSES:
                raise OctaveError(f"{name}: input followed by 'like' must be floating point")
            args = (*args[:-2], get_class_name(args[-1]))
        sizes, class_name = _split_class_arg(args)
        if class_name not in FLOAT_CLASSES:
            raise OctaveError(f"{name}: invalid class name")
        return _build_filled_array(
            name, (class_name == "single" and single_number) or number, sizes, class_name
        )

    return fill_array


# Each has its double value, its single value where that is another number, and its meaning.
CONSTANTS: dict[str, tuple[complex, float | None, str]] = {
    "pi": (math.pi, None, "The ratio of a circle's circumference to its diameter"),
    "e": (math.e, None, "The base of natural logarithms"),
    "Inf inf": (math.inf, None, "Infinity, as given by 1/0"),
    "NaN nan": (math.nan, None, "Not a number, as given by 0/0. It equals nothing, even itself"),
    "NA": (NA, None, "The NaN that marks a missing value"),
    "I i J j": (1j, None, "The imaginary unit"),
    "realmax": (sys.float_info.max, (2 - SINGLE_EPSILON) * 2.0**127, "The largest finite number"),
    "realmin": (sys.float_info.min, 2.0**-126, "The smallest number with full precision"),
}

for _names, (_number, _single_number, _summary) in CONSTANTS.items():
    for _name in _names.split():
        _forms = f"x = {_name}, {_name} (n), {_name} (m, n, ...), {_name} (..., class)"
        _doc = f"{_forms}\n\n{_summary}. Sizes ask for an array of it.\n\nExample: {_name} (1, 2)"
        declare(_name, _make_constant_function(_names.split()[0], _number, _single_number), _doc)

_fill_epsilon = _make_constant_function("eps", EPSILON, SINGLE_EPSILON)


@builtin
def eps(*args: Value) -> BuiltinResult:
    """d = eps, eps (x), eps (m, n, ...), eps (..., class)

    The gap between 1, or each element of `x`, and the next larger floating-point number.

    Example: eps (1000)
    """
    if len(args) != 1 or is_char(x := args[0]):
        return _fill_epsilon(*args)
    if type(x) is float:
        return math.ulp(x) if math.isfinite(x) else math.nan
    if get_class_name(x) not in FLOAT_CLASSES:
        raise OctaveError("eps: X must be of a floating point type")
    size = np.abs(to_ndarray(x).real)
    largest = np.finfo(size.dtype).max
    return np.spacing(np.where(size == largest, np.nextafter(largest, 0), size))


def _declare_integer_limit(name: str, limit_index: int, summary: str) -> None:
    def get_limit(class_name: Value = "int32") -> NDArray:
        if not is_char(class_name) and get_class_name(class_name) not in INTEGER_CLASSES:
            raise OctaveError(f"{name}: argument must be a string or integer variable")
        class_name = (
            to_octave_string(class_name) if is_char(class_name) else get_class_name(class_name)
        )
        if class_name not in INTEGER_CLASSES:
            raise OctaveError(f"{name}: not defined for '{class_name}' objects")
        return np.array(get_integer_limits(class_name)[limit_index], class_name)

    doc = f"The {summary} value of an integer class, by default int32."
    forms = f"n = {name}, {name} (class), {name} (x)"
    declare(name, get_limit, f'{forms}\n\n{doc}\n\nExample: {name} ("int8")')


_declare_integer_limit("intmin", 0, "least")
_declare_integer_limit("intmax", 1, "greatest")


@builtin
def flintmax(class_name: Value = "double") -> BuiltinResult:
    """n = flintmax, flintmax (class), flintmax (x)

    The integer up to which a floating-point class holds every integer exactly.

    Example: flintmax ("single")
    """
    if not is_char(class_name) and get_class_name(class_name) not in FLOAT_CLASSES:
        raise OctaveError("flintmax: argument must be a string or floating point variable")
    class_name = to_octave_string(class_name) if is_char(class_name) else get_class_name(class_name)
    if class_name not in FLOAT_CLASSES:
        raise OctaveError(f"flintmax: not defined for class '{class_name}'")
    return 2.0**53 if class_name == "double" else np.float32(2**24)


@builtin
def eye(*args: Value) -> BuiltinResult:
    """I = eye (n), eye (m, n), eye ([m, n]), eye (..., class)

    The identity matrix: ones on the diagonal and zeros elsewhere.

    Example: eye (3)
    """
    sizes, class_name = _split_class_arg(args)
    if len(sizes) > 2:
        raise make_usage_error("eye")
    if len(sizes) == 1 and is_array(sizes[0]) and count_elements(sizes[0]) not in (1, 2):
        raise OctaveError("eye (A): use eye (size (A)) instead")
    if class_name not in _FILL_CLASSES:
        raise OctaveError("eye: invalid class name")
    rows, columns = parse_lenient_shape_args(sizes, "eye")
    data = np.eye(rows, columns, dtype=DTYPES[class_name], order="F")
    return Diagonal(data) if class_name in FLOAT_CLASSES and data.size != 1 else data
