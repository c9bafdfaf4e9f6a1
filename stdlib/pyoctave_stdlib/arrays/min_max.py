"""Minima and maxima. NaN is ignored unless every element is NaN."""

lazy import numpy as np

from pyoctave.runtime.arguments import ensure_axis, parse_count_arg
from pyoctave.runtime.builtin import declare
from pyoctave.values.conversion import (
    cast,
    count_elements,
    get_type_name,
    make_type_error,
    to_ndarray,
    to_numeric_array,
)
from pyoctave.values.elementwise import align_shapes, match_precision
from pyoctave.values.errors import OctaveError, warn
from pyoctave.values.predicates import is_array, is_char, is_numeric_or_logical
from pyoctave.values.types import Array, BuiltinResult, NDArray, Value, get_default_axis


def rank_complex_values(z: NDArray) -> NDArray:
    """Return real ranks that order `z` by magnitude, then by angle."""
    angle = np.angle(z)
    keys = np.abs(z).astype(complex)
    keys.imag = np.where(angle == -np.pi, np.pi, angle)
    ranks = np.unique(keys, return_inverse=True)[1].reshape(z.shape)
    return np.where(np.isnan(z), np.nan, ranks)


def _get_extremum_ufunc(is_max: bool) -> np.ufunc:
    return np.fmax if is_max else np.fmin


def _find_extremum_indices(data: NDArray, axis: int, is_max: bool) -> NDArray:
    """Return the zero-based index of the first extremum along `axis`, keeping that axis."""
    keys = rank_complex_values(data) if data.dtype.kind == "c" else data
    extremum = _get_extremum_ufunc(is_max).reduce(keys, axis, keepdims=True)
    return (keys == extremum).argmax(axis, keepdims=True)


def _parse_axis(name: str, data: NDArray, dim: Value | None) -> int:
    if dim is None:
        return get_default_axis(data.shape)
    if (number := parse_count_arg(dim)) < 1:
        raise OctaveError(f"{name}: DIM must be a valid dimension")
    return min(number - 1, data.ndim)


def _to_comparable_array(x: Value) -> NDArray:
    return to_numeric_array(x) if is_char(x) else to_ndarray(x)


def _reduce_along_axis(name: str, x: Value, dim: Value | None, nout: int) -> BuiltinResult:
    if not is_array(x):
        raise make_type_error(name, x)
    data = _to_comparable_array(x)
    axis = _parse_axis(name, data, dim)
    data = ensure_axis(data, axis)
    if data.shape[axis] == 0:
        return data, np.empty(data.shape)
    if nout < 2 and data.dtype.kind != "c":
        return _get_extremum_ufunc(name == "max").reduce(data, axis, keepdims=True)
    indices = _find_extremum_indices(data, axis, name == "max")
    return np.take_along_axis(data, indices, axis), indices + 1.0


def _compare_elementwise(name: str, a: Value, b: Value) -> NDArray:
    if not (is_array(a) and is_array(b)):
        raise OctaveError(f"{name}: cannot compute {name} ({get_type_name(a)}, {get_type_name(b)})")
    x, y = _to_comparable_array(a), _to_comparable_array(b)
    if integers := [z.dtype for z in (x, y) if z.dtype.kind in "iu"]:
        if "c" in x.dtype.kind + y.dtype.kind:
            raise OctaveError(
                f"{name}: cannot compute {name} ({get_type_name(a)}, {get_type_name(b)})"
            )
        is_signed = any(dtype.kind == "i" for dtype in integers)
        common = "u" * (not is_signed) + f"int{8 * max(dtype.itemsize for dtype in integers)}"
        x, y = cast(x, common), cast(y, common)
    x, y = align_shapes(name, *match_precision(x, y))
    if "c" not in x.dtype.kind + y.dtype.kind:
        return _get_extremum_ufunc(name == "max")(x, y)
    keeps_x = np.abs(x) >= np.abs(y) if name == "max" else np.abs(x) <= np.abs(y)
    return np.where(keeps_x | np.isnan(x), x, y)


def _declare_extremum(name: str, word: str) -> None:
    is_max = name == "max"

    def find_extremum(
        x: Value, y: Value | None = None, dim: Value | None = None, *, nout: int = 1
    ) -> BuiltinResult:
        if y is None:
            if type(x) is Array and (data := x.data).dtype.char == "d":
                if data.size and data.size in data.shape:
                    index = int(data.argmax() if is_max else data.argmin())
                    if (extremum := data.item(index)) == extremum:
                        return (extremum, index + 1.0) if nout > 1 else extremum
            elif type(x) is float:
                return x, 1.0
            return _reduce_along_axis(name, x, None, nout)
        if dim is not None:
            if count_elements(y):
                warn(f"{name}: second argument is ignored")
            return _reduce_along_axis(name, x, dim, nout)
        if type(x) is float and type(y) is float:
            return x if (x > y if is_max else x < y) or y != y else y
        return _compare_elementwise(name, x, y)

    doc = f"""m = {name} (x), {name} (x, [], dim), {name} (x, y), [m, place] = {name} (x, ...)

    The {word} element of a vector, of each column, or along dimension `dim`, and its place. With
    two arrays, the {word} of each pair. NaN is ignored; complex numbers compare by magnitude.

    Example: [m, place] = {name} ([3, 9, 2])
    """
    declare(name, find_extremum, doc)


def _declare_cumulative_extremum(name: str, word: str) -> None:
    def accumulate_extremum(x: Value, dim: Value | None = None, *, nout: int = 1) -> BuiltinResult:
        if not is_numeric_or_logical(x):
            raise make_type_error(name, x)
        axis = _parse_axis(name, to_ndarray(x), dim)
        data = ensure_axis(to_ndarray(x), axis)
        keys = rank_complex_values(data) if data.dtype.kind == "c" else data
        extremum = _get_extremum_ufunc(name == "cummax").accumulate(keys, axis)
        if nout < 2 and keys is data:
            return extremum
        lanes = np.moveaxis(extremum, axis, -1)
        indices = np.zeros(lanes.shape, int)
        is_new_extremum = (lanes[..., 1:] != lanes[..., :-1]) & (lanes[..., 1:] == lanes[..., 1:])
        indices[..., 1:] = is_new_extremum * np.arange(1, lanes.shape[-1])
        indices = np.moveaxis(np.maximum.accumulate(indices, -1), -1, axis)
        return np.take_along_axis(data, indices, axis), indices + 1.0

    doc = f"""m = {name} (x), {name} (x, dim), [m, place] = {name} (...)

    The {word} element so far along a vector, each column or dimension `dim`, and its place.

    Example: {name} ([3, 1, 4, 1, 5])
    """
    declare(name, accumulate_extremum, doc)


for _name, _word in (("max", "largest"), ("min", "smallest")):
    _declare_extremum(_name, _word)
    _declare_cumulative_extremum(f"cum{_name}", _word)
