"""Making cell arrays, and converting between them and other arrays."""

from collections.abc import Sequence
from itertools import accumulate, pairwise, product

lazy import numpy as np

from pyoctave.runtime.arguments import (
    ensure_axis,
    parse_axis_arg,
    parse_lenient_shape_args,
    parse_numeric_array_arg,
)
from pyoctave.runtime.builtin import builtin
from pyoctave.values.concat import concatenate
from pyoctave.values.conversion import (
    count_elements,
    from_ndarray,
    from_ndarray_like,
    get_elements,
    get_shape,
    make_type_error,
    to_octave_string,
)
from pyoctave.values.errors import DimensionMismatchError, OctaveError
from pyoctave.values.indexing import index
from pyoctave.values.predicates import is_array, is_char, is_struct
from pyoctave.values.quote_kind import to_single_quoted
from pyoctave.values.ranges import make_double_range
from pyoctave.values.types import COLON, BuiltinResult, Cell, FunctionHandle, ObjectValue, Value


@builtin
def cell(*sizes: Value) -> BuiltinResult:
    """c = cell (n), cell (m, n, ...), cell ([m, n, ...])

    A cell array with an empty matrix in every place.

    Example: cell (2, 3)
    """
    return Cell.from_shape(parse_lenient_shape_args(sizes, "cell") if sizes else (0, 0))


def split_elements(value: Value) -> Sequence[Value]:
    """Return the elements `value(1)`, `value(2)` and so on."""
    if is_char(value):
        return to_octave_string(value)
    if is_struct(value):
        return value.items()
    if isinstance(value, FunctionHandle | ObjectValue):
        return [value]
    flat = get_elements(value).ravel("F")
    if flat.dtype.char in "d?":
        return flat.tolist()
    return [from_ndarray_like(value, flat[k : k + 1].copy()) for k in range(flat.size)]


def _parse_integers(value: Value, name: str) -> list[int]:
    numbers = parse_numeric_array_arg(value, name).ravel("F").tolist()
    if any(type(number) is complex or number % 1 for number in numbers):
        raise OctaveError(f"{name}: sizes and positions must be integers")
    return list(map(int, numbers))


def _split_blocks(value: Value, slices: list[list[slice]]) -> Cell:
    """Return the blocks of `value`. `slices` has the slices along each dimension."""
    data = get_elements(value)
    data = data.reshape(data.shape + (1,) * (len(slices) - data.ndim))
    blocks = (
        from_ndarray_like(value, data[key[::-1]].copy("F")) for key in product(*reversed(slices))
    )
    return Cell.of(blocks, list(map(len, slices)))


@builtin
def num2cell(a: Value, dims: Value | None = None) -> BuiltinResult:
    """c = num2cell (a), num2cell (a, dims)

    Put each element of an array in a cell of its own. The dimensions in DIMS are kept whole.

    Example: num2cell ([1 2; 3 4])
    """
    if isinstance(a, FunctionHandle | ObjectValue):
        raise make_type_error("num2cell", a)
    if dims is None:
        return Cell.of(split_elements(a), get_shape(a))
    dimensions = _parse_integers(dims, "num2cell")
    if any(dim < 1 for dim in dimensions):
        raise OctaveError("num2cell: dimension indices must be positive")
    if dimensions != sorted(dimensions):
        raise OctaveError("num2cell: dimension indices must be strictly increasing")
    slices = [
        [slice(None)] if axis + 1 in dimensions else [slice(k, k + 1) for k in range(size)]
        for axis, size in enumerate(get_shape(a))
    ]
    return _split_blocks(to_single_quoted(a), slices)


def _classify_element(value: Value) -> str:
    if is_array(value):
        return "char" if is_char(value) else "number"
    return "struct" if is_struct(value) else "cell" if isinstance(value, Cell) else "other"


@builtin
def cell2mat(c: Value) -> BuiltinResult:
    """a = cell2mat (c)

    Join the contents of a cell array into one array, each keeping its place.

    Example: cell2mat ({1, [2 3]; 4, [5 6]})
    """
    if not isinstance(c, Cell):
        if not count_elements(c):
            return np.zeros(get_shape(c))
        raise OctaveError("cell2mat: C must be a cell array")
    items = c.items()
    if not items:
        return np.zeros(c.shape)
    types = set(map(type, items))
    if types == {float} or types == {bool}:
        return from_ndarray(np.array(items).reshape(c.shape, order="F"))
    if types == {str} and c.shape == (1, len(items)):
        return "".join(items)  # type: ignore[arg-type]  # narrowing each item would slow this path
    kinds = set(map(_classify_element, items))
    if len(kinds) > 1 or kinds == {"other"}:
        raise OctaveError("cell2mat: wrong type elements or mixed cells, structs, and matrices")
    try:
        return _concatenate_blocks(c, items)
    except DimensionMismatchError:
        note = "the pieces in a row need the same height, and those in a column the same width"
        raise OctaveError("cat: dimension mismatch", note=note) from None


def _concatenate_blocks(c: Cell, items: list[Value]) -> Value:
    for axis, size in enumerate(c.shape):
        if size > 1:
            runs = range(0, len(items), size)
            items = [concatenate(items[k : k + size], axis, "cat") for k in runs]
    return items[0]


@builtin
def mat2cell(a: Value, rows: Value, *others: Value) -> BuiltinResult:
    """c = mat2cell (a, heights), mat2cell (a, heights, widths, ...)

    Cut an array into blocks of the given sizes, each in a cell.

    Example: mat2cell (1:4, 1, [1 3])
    """
    if isinstance(a, FunctionHandle | ObjectValue):
        raise make_type_error("mat2cell", a)
    shape = get_shape(a) + (1,) * (1 + len(others) - len(get_shape(a)))
    slices = [[slice(None)] for _ in shape]
    for axis, sizes in enumerate((rows, *others)):
        lengths = _parse_integers(sizes, "mat2cell")
        if any(length < 0 for length in lengths):
            raise OctaveError("mat2cell: block sizes must be non-negative integers")
        edges = list(accumulate(lengths, initial=0))
        if edges[-1] != shape[axis]:
            mismatch = f"{axis + 1} ({shape[axis]} != {edges[-1]})"
            raise OctaveError(f"mat2cell: mismatch on dimension {mismatch}")
        slices[axis] = [slice(*ends) for ends in pairwise(edges)]
    return _split_blocks(to_single_quoted(a), slices)


@builtin
def cellslices(x: Value, lower: Value, upper: Value, dim: Value | None = None) -> BuiltinResult:
    """c = cellslices (x, lower, upper), cellslices (x, lower, upper, dim)

    The slices of an array from each lower bound to its upper bound, in a row of cells.

    Example: cellslices (10:10:50, [1 3], [2 5])
    """
    firsts, lasts = (_parse_integers(ends, "cellslices") for ends in (lower, upper))
    if len(firsts) != len(lasts):
        raise OctaveError("cellslices: the lengths of LB and UB must match")
    axis = parse_axis_arg(dim, get_shape(x), "cellslices")
    x = to_single_quoted(x)
    after = [COLON] * (ensure_axis(get_elements(x), axis).ndim - axis - 1)
    spans = (
        make_double_range(float(first), 1.0, float(last)) for first, last in zip(firsts, lasts)
    )
    return Cell.of(index(x, [*[COLON] * axis, span, *after]) for span in spans)


@builtin
def cellindexmat(c: Value, *subscripts: Value) -> BuiltinResult:
    """d = cellindexmat (c, i, j, ...)

    Index the contents of every cell with the same subscripts.

    Example: cellindexmat ({[1 2; 3 4], eye(2)}, 1, ':')
    """
    if not isinstance(c, Cell):
        raise OctaveError("cellindexmat: X must be a cell")
    return Cell.of((index(item, subscripts) for item in c.items()), c.shape)
