"""Finding elements."""

from math import prod

lazy import numpy as np

from pyoctave.runtime.arguments import parse_numeric_array_arg, parse_real_arg, parse_string_arg
from pyoctave.runtime.builtin import builtin, make_usage_error
from pyoctave.values import subscripts
from pyoctave.values.conversion import (
    count_elements,
    get_shape,
    to_double_array,
    to_ndarray,
    to_octave_string,
)
from pyoctave.values.elementwise import match_precision
from pyoctave.values.errors import OctaveError, warn
from pyoctave.values.predicates import is_array, is_cellstr, is_char, is_numeric, is_string
from pyoctave.values.types import BuiltinResult, Cell, NDArray, Shape, Value, is_vector_shape


def _compute_nonzero_mask(x: Value, name: str) -> NDArray:
    """Return a logical array that is true where `x` is not zero."""
    data = to_ndarray(x) if is_array(x) else parse_numeric_array_arg(x, name)
    if data.dtype.kind == "b":
        return data
    return (data.view("uint8") if data.dtype.kind == "S" else data) != 0


def _find_limited_indices(mask: NDArray, limit: Value, direction: Value) -> NDArray:
    if type(limit) is not float:
        is_number = is_array(limit) and count_elements(limit) and not is_char(limit)
        limit = float(to_ndarray(limit).real.flat[0]) if is_number else -1.0
    if not limit >= 0 or (limit < 2**63 and not limit.is_integer()):
        raise OctaveError("find: N must be a non-negative integer")
    if not is_string(direction) or to_octave_string(direction) not in ("first", "last"):
        raise OctaveError('find: DIRECTION must be "first" or "last"')
    count = int(min(limit, mask.size))
    if to_octave_string(direction) == "last":
        return mask[::-1].nonzero()[0][:count][::-1] * -1 + (mask.size - 1)
    if count == 1 and mask[first := mask.argmax()]:
        return np.array([first])
    return mask.nonzero()[0][:count]


def _orient_indices(indices: NDArray, shape: Shape) -> NDArray:
    """Return the 1-D `indices` in the shape that `find` gives for an array of `shape`."""
    if len(shape) == 2 and shape[0] == 1 and shape[1] != 1:
        return indices.reshape(1, -1)
    if not indices.size and (shape == (1, 1) or not (shape[0] or prod(shape[1:]))):
        return indices.reshape(0, 0)
    return indices.reshape(-1, 1)


@builtin
def find(
    x: Value, limit: Value | None = None, direction: Value = "first", *, nout: int = 1
) -> BuiltinResult:
    """i = find (x), find (x, n), find (x, n, "last"), [row, column, value] = find (...)

    The places of the elements that are not zero: all of them, or the first or last `n`.

    Example: find ([0, 7, 0, 9])
    """
    mask = _compute_nonzero_mask(x, "find")
    shape, flat = mask.shape, mask.ravel("F")
    indices = flat.nonzero()[0] if limit is None else _find_limited_indices(flat, limit, direction)
    indices = _orient_indices(indices, shape)
    if nout < 2:
        return indices + 1.0
    columns, rows = np.divmod(indices, shape[0] or 1)
    return rows + 1.0, columns + 1.0, to_ndarray(x).ravel("F")[indices] if nout > 2 else None


@builtin
def nnz(x: Value) -> int:
    """n = nnz (x)

    The number of elements that are not zero.

    Example: nnz ([1, 0, 2] > 0)
    """
    return int(np.count_nonzero(_compute_nonzero_mask(x, "nnz")))


@builtin
def nzmax(x: Value) -> int:
    """n = nzmax (x)

    The number of elements that `x` has room for.

    Example: nzmax ([1, 0, 2])
    """
    return count_elements(x)


@builtin
def nonzeros(x: Value) -> BuiltinResult:
    """v = nonzeros (x)

    The elements that are not zero, as a column.

    Example: nonzeros ([1, 0; 0, 4])
    """
    mask = _compute_nonzero_mask(x, "find")
    return to_ndarray(x).ravel("F")[mask.ravel("F")].reshape(-1, 1)


def _check_lookup_options(options: str, has_strings: bool) -> None:
    if unknown := [letter for letter in options if letter not in "lrmb"]:
        raise OctaveError(f"lookup: unrecognized option: {unknown[0]}")
    clamps = "l" in options or "r" in options
    if clamps and ("m" in options or "b" in options):
        raise OctaveError("lookup: m, b cannot be specified with l or r")
    if "m" in options and "b" in options:
        raise OctaveError("lookup: only one of m or b can be specified")
    if clamps and has_strings:
        raise OctaveError("lookup: l, r are not recognized for string lookups")


def _parse_lookup_keys(table: Value, y: Value) -> tuple[NDArray, NDArray]:
    if is_cellstr(table) and is_char(y):
        return _to_string_array(table), np.array([[to_octave_string(y)]], object)
    if is_cellstr(table) and is_cellstr(y):
        return _to_string_array(table), _to_string_array(y)
    if not (is_array(table) and is_array(y)):
        raise make_usage_error("lookup")
    entries, keys = match_precision(
        parse_numeric_array_arg(table, "lookup"), parse_numeric_array_arg(y, "lookup")
    )
    is_complex = "c" in entries.dtype.kind + keys.dtype.kind
    return (np.abs(entries), np.abs(keys)) if is_complex else (entries, keys)


def _to_string_array(cell: Cell) -> NDArray:
    """Return the strings in `cell` as an object ndarray, which NumPy can compare."""
    return np.fromiter(map(to_octave_string, cell.items()), object).reshape(cell.shape, order="F")


@builtin
def lookup(table: Value, y: Value, options: Value = "") -> BuiltinResult:
    """k = lookup (table, y), lookup (table, y, options)

    For each `y`, the place in a sorted table with `table(k) <= y < table(k+1)`, or 0 before it.
    Options: "m" for exact matches, "b" for whether there is one, "l" and "r" to extend the ends.

    Example: lookup ([10, 20, 30], [5, 20, 25])
    """
    options = parse_string_arg(options, "lookup: OPT")
    _check_lookup_options(options, not is_array(table))
    entries, keys = _parse_lookup_keys(table, y)
    if entries.size and not is_vector_shape(entries.shape):
        warn("lookup: table is not a vector")
    entries = entries.ravel("F")
    count = len(entries)
    if count > 1 and entries[0] > entries[-1]:
        indices = np.where(keys != keys, count, count - entries[::-1].searchsorted(keys))
    else:
        indices = entries.searchsorted(keys, "right")
    if "m" in options or "b" in options:
        is_match = (indices > 0) & (entries[indices - 1] == keys) if count else indices > 0
        return is_match if "b" in options else is_match * indices.astype(float)
    if "r" in options:
        indices = np.minimum(indices, count - 1)
    return np.maximum(indices, int("l" in options)).astype(float)


def _parse_dimensions(dims: Value, name: str) -> Shape:
    sizes = parse_numeric_array_arg(dims, name).real.astype(float).ravel("F").tolist()
    if not sizes or not all(size >= 0 and size.is_integer() for size in sizes):
        raise OctaveError(f"{name}: dimension vector DIMS must contain integers")
    return tuple(map(int, sizes))


@builtin
def sub2ind(dims: Value, first: Value, *more: Value) -> float | NDArray:
    """k = sub2ind (dims, i, j, ...)

    The linear indices of the elements at these subscripts, in an array of size `dims`.

    Example: sub2ind ([3, 4], 2, 3)
    """
    shape, subscript_args = _parse_dimensions(dims, "sub2ind"), (first, *more)
    if not all(map(is_numeric, subscript_args)):
        raise OctaveError("sub2ind: subscripts must be numeric")
    folded_shape = subscripts.fold_trailing_dimensions(shape, len(subscript_args))
    converted = subscripts.parse_subscripts(subscript_args, folded_shape, "")
    if len(set(map(get_shape, subscript_args))) > 1:
        raise OctaveError("sub2ind: all subscripts must be of the same size")
    subscripts.check_bounds(converted, folded_shape, shape, "")
    offsets = [
        (value if type(value) is float else to_double_array(value)) - 1 for value in subscript_args
    ]
    return 1 + sum(offset * float(prod(folded_shape[:axis])) for axis, offset in enumerate(offsets))


def _parse_indices(indices: Value) -> NDArray:
    """Return validated one-based `indices` as doubles. A logical mask gives its true indices."""
    subscripts.parse_subscripts((indices,), (count_elements(indices),), "", False)
    if (data := to_ndarray(indices)).dtype.kind == "b":
        return _orient_indices(np.flatnonzero(data.ravel("F")), data.shape) + 1.0
    return to_double_array(indices)


@builtin
def ind2sub(dims: Value, indices: Value, *, nout: int = 1) -> BuiltinResult:
    """[i, j, ...] = ind2sub (dims, k)

    The subscripts of the elements at linear indices `k`, in an array of size `dims`.

    Example: [i, j] = ind2sub ([3, 4], 8)
    """
    shape = subscripts.fold_trailing_dimensions(_parse_dimensions(dims, "ind2sub"), max(nout, 1))
    quotient: float | NDArray
    if type(indices) is float and indices >= 1 and indices.is_integer() and all(shape):
        quotient = indices - 1
    else:
        try:
            quotient = _parse_indices(indices) - 1
        except OctaveError as error:
            raise OctaveError(f"ind2sub: invalid index {error.message}") from None
    results = []
    for size in shape[:-1]:
        quotient, offset = divmod(quotient, size)
        results.append(offset + 1)
    return *results, quotient + 1


@builtin
def isindex(indices: Value, n: Value | None = None) -> bool:
    """tf = isindex (k), isindex (k, n)

    Whether `k` is a valid index, and at most `n` if that is given.

    Example: isindex ([1, 2.5])
    """
    try:
        valid_indices = _parse_indices(indices)
    except OctaveError:
        return False
    return n is None or bool((valid_indices <= parse_real_arg(n, "isindex: N")).all())
