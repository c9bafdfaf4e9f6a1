"""The argument checks that builtins share, so that their messages agree.

`label` is the start of the error message, such as `"repmat: N"` or `"upper: STR"`.
"""

from collections.abc import Iterator, Sequence

from pyoctave.runtime.builtin import make_usage_error
from pyoctave.values.conversion import (
    count_elements,
    get_char_rows,
    get_shape,
    make_type_error,
    to_float_array,
    to_numeric_array,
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
)
from pyoctave.values.types import (
    NDArray,
    Shape,
    Value,
    check_dimensions,
    check_element_count,
    get_default_axis,
    normalize_shape,
)

# Larger than any valid count, with a margin below the int64 limit for arithmetic.
_MAX_COUNT = 2**62
_INDEX_LIMIT = 2.0**63


def is_given(value: Value | None) -> bool:
    """Return True if an optional argument is present. `[]` selects the default."""
    return value is not None and count_elements(value) > 0


def parse_string_arg(value: Value, label: str) -> str:
    if not is_string(value):
        raise OctaveError(f"{label} must be a string")
    return to_octave_string(value)


def parse_string_list_arg(value: Value, label: str) -> list[str]:
    """Return the strings of a cell array, or the rows of a char array."""
    if is_char(value):
        return get_char_rows(value) or [""]
    if not is_cellstr(value):
        raise OctaveError(f"{label} must be a string or cell array of strings")
    return [to_octave_string(item) for item in value.items()]


def parse_string_args(args: Sequence[Value], function_name: str) -> list[str]:
    if not all(map(is_string, args)):
        raise OctaveError(f"{function_name}: all arguments must be strings")
    return list(map(to_octave_string, args))


def parse_keyword_arg(value: Value) -> str:
    """Return a string `value` in lower case, or an empty string for any other value."""
    return to_octave_string(value).lower() if is_string(value) else ""


def parse_option_pairs(
    args: Sequence[Value], function_name: str, label: str, unpaired_message: str = ""
) -> Iterator[tuple[str, Value]]:
    """Yield the (name, value) pairs in `args`. `label` refers to a name in error messages.

    A name without a value raises `unpaired_message`, or else the usage error.
    """
    if len(args) % 2:
        if unpaired_message:
            raise OctaveError(f"{function_name}: {unpaired_message}")
        raise make_usage_error(function_name)
    for name, value in zip(args[::2], args[1::2]):
        yield parse_string_arg(name, f"{function_name}: {label}"), value


def parse_numeric_array_arg(value: Value, function_name: str) -> NDArray:
    """Return the ndarray of a numeric argument, with logical and char converted to double."""
    if not is_array(value):
        raise make_type_error(function_name, value)
    return to_numeric_array(value)


def parse_float_array_arg(value: Value, function_name: str) -> NDArray:
    """Like `parse_numeric_array_arg`, but integers are converted to double too."""
    if not is_array(value):
        raise make_type_error(function_name, value)
    return to_float_array(value)


def parse_real_arg(value: Value, label: str) -> float:
    if type(value) is float:
        return value
    if (
        not is_array(value)
        or count_elements(value) != 1
        or to_numeric_array(value).dtype.kind == "c"
    ):
        raise OctaveError(f"{label} must be a real scalar")
    return float(to_numeric_array(value).item())


def get_first_element(value: Value) -> Value:
    """Return the first element of a numeric array, as Octave does in `cell (size (v), 1)`."""
    is_nonscalar = type(value) is not float and is_numeric(value) and count_elements(value) > 1
    return float(to_numeric_array(value).real.flat[0]) if is_nonscalar else value


def parse_integer_arg(value: Value, label: str, minimum: int | None = None) -> int:
    number = parse_real_arg(value, label)
    if not number.is_integer():
        raise OctaveError(f"{label} must be an integer")
    if minimum is not None and number < minimum:
        raise OctaveError(f"{label} must be an integer of at least {minimum}")
    return int(min(max(number, -_MAX_COUNT), _MAX_COUNT))


def is_integer_scalar(value: Value) -> bool:
    if type(value) is float:
        return value.is_integer()
    if not is_numeric_or_logical(value) or is_complex(value) or count_elements(value) != 1:
        return False
    return float(to_numeric_array(value).item()).is_integer()


def _convert_to_count(number: float, exact: bool, type_label: str = "octave_idx_type") -> int:
    if number != number:
        raise OctaveError("conversion of NaN to integer value failed")
    integer = int(min(max(number, -_INDEX_LIMIT), _INDEX_LIMIT))
    if exact and integer != number and abs(number) < _INDEX_LIMIT:
        note = f"a size must be an integer, and this one is {number!r}; use round"
        raise OctaveError(f"conversion of {number:g} to {type_label} value failed", note=note)
    return integer


def parse_counts_arg(value: Value, exact: bool = True) -> list[int]:
    """Return the elements as integers. A fraction is an error if `exact`, or else truncated."""
    if type(value) is float:
        return [_convert_to_count(value, exact)]
    if not is_array(value):
        raise make_type_error("octave_base_value::array_value()", value)
    return [
        _convert_to_count(number, exact)
        for number in to_numeric_array(value).real.ravel("F").tolist()
    ]


def parse_count_arg(value: Value, exact: bool = True) -> int:
    """Like `parse_counts_arg`, but return only the first element."""
    if type(value) is float and value.is_integer():
        return int(value)
    if isinstance(value, str) or not is_array(value):
        raise make_type_error("octave_base_value::int_value ()", value)
    if not (counts := parse_counts_arg(value, exact)):
        raise OctaveError("invalid conversion from empty value to real scalar")
    return counts[0]


def parse_axis_arg(dim: Value | None, shape: Shape, function_name: str) -> int:
    """Return the zero-based axis for `dim`, by default the first non-singleton one.

    It may exceed the last axis of `shape`; `ensure_axis` adds the missing axes to an array.
    """
    if dim is None:
        return get_default_axis(shape)
    number = (
        parse_real_arg(dim, f"{function_name}: DIM")
        if is_array(dim) and count_elements(dim) == 1
        else 0.0
    )
    if number < 1 or not number.is_integer():
        raise OctaveError(f"{function_name}: DIM must be a valid dimension")
    return int(number) - 1


def parse_unchecked_axis_arg(dim: Value | None, shape: Shape) -> int:
    """Like `parse_axis_arg`, for a builtin that raises its own error for a DIM below 1."""
    return get_default_axis(shape) if dim is None else parse_count_arg(dim) - 1


def ensure_axis(data: NDArray, axis: int) -> NDArray:
    check_dimensions(axis + 1)
    return data if axis < data.ndim else data.reshape(data.shape + (1,) * (axis + 1 - data.ndim))


_FAST_PATH_SIZE_LIMIT = 2**15  # two such sizes cannot exceed the element count limit


def _parse_general_sizes(sizes: Sequence[Value], function_name: str) -> list[float]:
    """Return the dimensions for `sizes`, which are not all Python floats."""
    if len(sizes) == 1:
        if count_elements(sizes[0]) not in (0, *get_shape(sizes[0])):
            raise OctaveError(f"{function_name} (A): use {function_name} (size (A)) instead")
        return parse_numeric_array_arg(sizes[0], function_name).real.ravel("F").tolist() or [0]
    if any(not is_array(size) or count_elements(size) > 1 for size in sizes):
        raise OctaveError(f"{function_name}: dimensions must be scalars.")
    label = f"{function_name}: dimension"
    return [parse_real_arg(size, label) if count_elements(size) else 0 for size in sizes]


def parse_shape_args(sizes: Sequence[Value], function_name: str) -> Shape:
    """Return the shape for `zeros (n)`, `zeros (m, n, ...)` or `zeros ([m, n, ...])`."""
    if len(sizes) == 2 and type(rows := sizes[0]) is type(columns := sizes[1]) is float:
        is_small = 0 <= rows < _FAST_PATH_SIZE_LIMIT and 0 <= columns < _FAST_PATH_SIZE_LIMIT
        if is_small and rows.is_integer() and columns.is_integer():
            return int(rows), int(columns)
    dims = [size for size in sizes if type(size) is float]
    if len(dims) < len(sizes):
        dims = _parse_general_sizes(sizes, function_name)
    type_label = "int64_t" if len(sizes) > 1 else "octave_idx_type"
    extents = [max(_convert_to_count(size, True, type_label), 0) for size in dims]
    shape = normalize_shape(extents * 2 if len(extents) == 1 else extents)
    check_element_count(shape)
    return shape


def parse_lenient_shape_args(sizes: Sequence[Value], function_name: str) -> Shape:
    """Like `parse_shape_args`, but an array among several sizes stands for its first element."""
    return parse_shape_args(
        list(map(get_first_element, sizes)) if len(sizes) > 1 else sizes, function_name
    )
