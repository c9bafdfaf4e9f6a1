"""Applying a function to groups of elements, or to arrays of different sizes."""

import math
from collections.abc import Sequence

lazy import numpy as np

from pyoctave.runtime.arguments import (
    ensure_axis,
    is_given,
    parse_axis_arg,
    parse_count_arg,
    parse_counts_arg,
    parse_numeric_array_arg,
    parse_real_arg,
)
from pyoctave.runtime.builtin import Builtin, builtin
from pyoctave.runtime.functions import NamedHandle
from pyoctave.values.concat import concatenate
from pyoctave.values.conversion import (
    cast,
    count_elements,
    from_ndarray,
    from_ndarray_like,
    get_class_name,
    get_elements,
    get_shape,
    to_condition,
    to_ndarray,
    to_numeric_array,
)
from pyoctave.values.dispatch import is_callable, to_function_handle
from pyoctave.values.elementwise import align_shapes
from pyoctave.values.errors import OctaveError, format_dimensions, make_unsupported_error
from pyoctave.values.predicates import is_array, is_char
from pyoctave.values.types import (
    BuiltinResult,
    Cell,
    FunctionHandle,
    NDArray,
    Shape,
    Value,
    check_element_count,
    make_empty_matrix,
    normalize_shape,
)
from pyoctave_stdlib.arrays.reductions import sum_along
from pyoctave_stdlib.arrays.reshaping import make_default_array
from pyoctave_stdlib.arrays.searching import sub2ind
from pyoctave_stdlib.arrays.sorting import argsort_stable
from pyoctave_stdlib.elementary.elementwise import parse_mapper_arg
lazy from pyoctave.runtime.interpreter import Interpreter

# Builtins that broadcast by themselves.
_BROADCASTING_BUILTINS = {
    *("plus", "minus", "times", "rdivide", "ldivide", "power", "and", "or", "xor"),
    *("eq", "ne", "lt", "le", "gt", "ge", "max", "min", "mod", "rem", "atan2", "hypot"),
}


def _get_builtin_name(function: Value | None) -> str:
    """Return the name of the builtin that `function` refers to, or "" if it is not one."""
    target = function.function if isinstance(function, NamedHandle) else function
    return target.name if isinstance(target, Builtin) else ""


def _parse_group_indices(name: str, subscripts: Value) -> NDArray:
    data = parse_numeric_array_arg(subscripts, name).real.astype(float)
    if not ((data >= 1) & (data == np.floor(data)) & np.isfinite(data)).all():
        raise OctaveError(f"{name}: indices must be positive integers")
    return data


def _compute_linear_indices(subscripts: Value, size: Value | None) -> tuple[NDArray, Shape]:
    """Return the zero-based linear index of each row of `subscripts`, and the result's shape."""
    if isinstance(subscripts, Cell):
        columns = [
            _parse_group_indices("accumarray", item).ravel("F") for item in subscripts.items()
        ]
        if len(set(map(len, columns))) != 1:
            raise OctaveError("accumarray: dimension mismatch")
    else:
        columns = list(_parse_group_indices("accumarray", subscripts).T) or [np.empty(0)]
    shape = [int(column.max(initial=0)) for column in columns]
    requested_shape = parse_counts_arg(size) if size is not None and size != 0 else []
    if len(requested_shape) == 1:
        raise OctaveError("accumarray: needs at least 2 dimensions")
    if len(columns) == 1:
        if requested_shape and math.prod(requested_shape) < shape[0]:
            raise OctaveError("accumarray: index out of range")
        indices = columns[0]
    elif requested_shape and len(requested_shape) != len(columns):
        raise OctaveError("accumarray: dimensions mismatch")
    else:
        indices = np.ravel(
            sub2ind(
                from_ndarray(np.array(requested_shape or shape, float)), *map(from_ndarray, columns)
            )
        )
    check_element_count(requested_shape or shape)
    return indices.astype(int) - 1, normalize_shape(requested_shape or shape)


def _group_indices(indices: NDArray) -> tuple[NDArray, NDArray, NDArray]:
    """Return the order that sorts `indices`, each group's offset in it, and each group's index."""
    order = argsort_stable(indices)
    starts = np.flatnonzero(np.diff(indices[order], prepend=-1))
    return order, starts, indices[order[starts]]


def _reduce_extrema(
    name: str, data: NDArray, starts: NDArray, fill: Value
) -> tuple[NDArray, Value]:
    """Return each group's extremum and the fill value, which is NaN unless 0 is neutral."""
    extrema = (np.fmax if name == "max" else np.fmin).reduceat(data, starts)
    is_zero_neutral = fill == 0 and (data >= 0 if name == "max" else data <= 0).all()
    return extrema, fill if is_zero_neutral or data.dtype.kind != "f" else math.nan


def _apply_to_groups(function: FunctionHandle, values: Value, parts: Sequence[NDArray]) -> Value:
    results = [
        function.call(1, from_ndarray_like(values, part.reshape(-1, 1).copy())) for part in parts
    ]
    if any(count_elements(result) != 1 for result in results):
        note = "to collect several values for each group, return them in a cell: @(x) {x}"
        raise OctaveError("accumarray: FCN must return one value for each group", note=note)
    return concatenate(results, 0, "vertcat")


@builtin
def accumarray(
    subscripts: Value,
    values: Value,
    size: Value | None = None,
    function: Value | None = None,
    fill: Value = 0.0,
    sparse: Value = False,
) -> BuiltinResult:
    """A = accumarray (subs, values), accumarray (subs, values, size, fcn, fill)

    Add up, or apply `fcn` to, the values that share a row of subscripts, and put each result at
    those subscripts. Other places hold `fill`.

    Example: accumarray ([1; 2; 1], [10; 20; 30])
    """
    if to_condition(sparse):
        raise make_unsupported_error("sparse matrices")
    if is_callable(function):
        function = to_function_handle(function)
    elif is_given(function):
        raise OctaveError("accumarray: FCN must be a function handle")
    name = _get_builtin_name(function) if isinstance(function, FunctionHandle) else "sum"
    indices, shape = _compute_linear_indices(subscripts, size)
    if count_elements(values) not in (1, len(indices)):
        raise OctaveError("accumarray: dimension mismatch")
    fill, count = fill if count_elements(fill) else 0.0, math.prod(shape)
    data = parse_mapper_arg(values, "accumarray") if name == "sum" else get_elements(values)
    data = np.broadcast_to(data.ravel("F"), indices.shape)
    if not isinstance(function, FunctionHandle) or name == "sum" or not len(indices):
        result = np.zeros(count, data.dtype if name == "sum" else float)
        np.add.at(result, indices, data)
        if fill != 0:
            result[np.bincount(indices, minlength=count) == 0] = parse_numeric_array_arg(
                fill, "accumarray"
            ).flat[0]
        return result.reshape(shape, order="F")
    order, starts, targets = _group_indices(indices)
    if name in ("max", "min") and data.dtype.kind in "fiub":
        comparable = cast(data, "double") if data.dtype == bool else data
        grouped = comparable[order]
        extrema, fill = _reduce_extrema(name, grouped, starts, fill)
        results = from_ndarray(extrema)
    else:
        results = _apply_to_groups(function, values, np.split(data[order], starts[1:]))
    result = make_default_array(results, (count, 1)).ravel()
    if fill != 0 and is_array(results):
        result[:] = cast(to_ndarray(fill), get_class_name(results)).flat[0]
    result[targets] = get_elements(results).ravel()
    return from_ndarray_like(results, result.reshape(shape, order="F"))


@builtin
def accumdim(
    subscripts: Value,
    values: Value,
    dim: Value = 0.0,
    n: Value = 0.0,
    function: Value | None = None,
    fill: Value = 0.0,
) -> BuiltinResult:
    """A = accumdim (subs, values), accumdim (subs, values, dim, n, fcn, fill)

    Add up, or apply `fcn` to, the slices along dimension `dim` that share a subscript. The result
    has `n` slices, and those with no subscript hold `fill`.

    Example: accumdim ([1, 2, 1], [1, 2; 3, 4; 5, 6])
    """
    indices = _parse_group_indices("accumdim", subscripts).ravel("F").astype(int) - 1
    axis = parse_axis_arg(dim if to_condition(dim) else None, get_shape(values), "accumdim")
    data = ensure_axis(parse_mapper_arg(values, "accumdim"), axis)
    min_count = int(indices.max(initial=-1)) + 1
    if (count := parse_count_arg(n) if to_condition(n) else min_count) < min_count:
        raise OctaveError("accumdim: N index out of range")
    if len(indices) != data.shape[axis]:
        raise OctaveError("accumdim: dimension mismatch")
    shape = (*data.shape[:axis], count, *data.shape[axis + 1 :])
    check_element_count(shape)
    result = np.full(shape, parse_real_arg(fill, "accumdim: FILLVAL"), data.dtype)
    order, starts, targets = _group_indices(indices)
    placeholder_args = (
        (make_empty_matrix(),) if _get_builtin_name(function) in ("max", "min") else ()
    )
    for target, group in zip(targets, np.split(order, starts[1:])):
        part = data.take(group, axis)
        if is_callable(function):
            part = to_numeric_array(
                to_function_handle(function).call(
                    1, from_ndarray(part), *placeholder_args, axis + 1.0
                )
            )
        else:
            part = sum_along(part, axis)
        result[(slice(None),) * axis + (slice(target, target + 1),)] = ensure_axis(part, axis)
    return result


@builtin
def bsxfun(function: Value, a: Value, b: Value, *, interp: Interpreter) -> BuiltinResult:
    """C = bsxfun (f, A, B)

    Apply a function of two arrays, with dimensions of length 1 stretched to match the other array.

    Example: bsxfun (@plus, [1; 2], [10, 20, 30])
    """
    if not (is_char(function) or is_callable(function)):
        raise OctaveError("bsxfun: F must be a string or function handle")
    f = interp.resolve_function(function)
    try:
        x, y = align_shapes("bsxfun", get_elements(a), get_elements(b))
    except OctaveError:
        sizes = f"{format_dimensions(get_shape(a))} and {format_dimensions(get_shape(b))}"
        raise OctaveError(f"bsxfun: nonconformant dimensions: {sizes}") from None
    if (
        _get_builtin_name(f) in _BROADCASTING_BUILTINS
        or x.shape == y.shape
        or 1 in (x.size, y.size)
    ):
        return f.call(1, a, b)
    shape = np.broadcast_shapes(x.shape, y.shape)
    if not (count := math.prod(shape[1:])):
        return f.call(
            1,
            from_ndarray_like(a, np.empty(shape, x.dtype)),
            from_ndarray_like(b, np.empty(shape, y.dtype)),
        )
    x, y = (
        np.broadcast_to(z, (len(z), *shape[1:])).reshape((len(z), count), order="F") for z in (x, y)
    )
    columns = [
        f.call(1, from_ndarray_like(a, x[:, [k]]), from_ndarray_like(b, y[:, [k]]))
        for k in range(count)
    ]
    if any(count_elements(column) != shape[0] for column in columns):
        raise OctaveError("bsxfun: inconsistent output dimensions")
    joined = concatenate(columns, 1, "horzcat")
    return from_ndarray_like(joined, get_elements(joined).reshape(shape, order="F"))
