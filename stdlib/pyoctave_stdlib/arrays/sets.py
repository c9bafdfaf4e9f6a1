"""Arrays as sets of elements, of rows or of strings."""

from collections.abc import Sequence

lazy import numpy as np

from pyoctave.runtime.arguments import parse_string_arg
from pyoctave.runtime.builtin import builtin
from pyoctave.values.concat import concatenate
from pyoctave.values.conversion import (
    count_elements,
    from_ndarray,
    from_ndarray_like,
    get_char_rows,
    get_elements,
    get_shape,
    to_numeric_array,
    to_octave_string,
)
from pyoctave.values.elementwise import match_precision
from pyoctave.values.errors import OctaveError, warn
from pyoctave.values.predicates import is_array, is_cellstr, is_char
from pyoctave.values.quote_kind import to_single_quoted
from pyoctave.values.types import (
    STRING_TYPES,
    Array,
    BuiltinResult,
    Cell,
    NDArray,
    Value,
    check_element_count,
    make_empty_matrix,
)
from pyoctave_stdlib.arrays.sorting import argsort_rows, argsort_stable, compute_sort_keys

_MAX_POWERSET_SIZE = 32
_MAX_LIST_SEARCH_SIZE = 64


class _GroupedMembers:
    """The members of one or two sets, one in each row, with a group number for equal members."""

    def __init__(self, sets: Sequence[Value], options: Sequence[str]) -> None:
        self.options, self.by_rows = options, "rows" in options
        parts = [x if self.by_rows else _reshape_to_column(x) for x in sets]
        self.first_set_size = get_shape(parts[0])[0]
        self.joined = to_single_quoted(concatenate(parts, 0, "cat") if len(parts) > 1 else parts[0])
        keys = compute_sort_keys(self.joined)
        self.order = argsort_rows(keys)
        ordered = keys[self.order]
        is_group_start = np.ones(len(keys), bool)
        later, earlier = ordered[1:], ordered[:-1]
        is_group_start[1:] = (later != earlier).any(1)
        self.count = int(is_group_start.sum())
        self.groups = np.empty(len(keys), int)
        self.groups[self.order] = is_group_start.cumsum() - 1

    def find_group_rows(self, set_index: int, last: bool = False) -> NDArray:
        """Return each group's first or last row in the set `set_index`, or -1 if it has none."""
        rows = (
            np.arange(self.first_set_size, len(self.groups))
            if set_index
            else np.arange(self.first_set_size)
        )
        indices = np.full(self.count, -1)
        if not (last or "last" in self.options or "legacy" in self.options):
            rows = rows[::-1]
        indices[self.groups[rows]] = rows
        return indices

    def order_rows(self, rows: NDArray) -> NDArray:
        return np.sort(rows) if "stable" in self.options else rows

    def take_values(self, rows: NDArray, as_row: bool) -> Value:
        data = get_elements(self.joined)[rows]
        return from_ndarray_like(
            self.joined, data.reshape(1, -1) if as_row and not self.by_rows else data
        )

    def to_indices(self, rows: NDArray, as_row: bool) -> NDArray:
        as_row = as_row and "legacy" in self.options and not self.by_rows
        return rows.reshape((1, -1) if as_row else (-1, 1)) + 1.0

    def split_outputs(self, rows: NDArray, as_row: bool) -> tuple[Value, NDArray, NDArray]:
        """Return the values at `rows`, and the indices of those that come from each set."""
        rows = self.order_rows(rows)
        first, second = (
            rows[rows < self.first_set_size],
            rows[rows >= self.first_set_size] - self.first_set_size,
        )
        return (
            self.take_values(rows, as_row),
            self.to_indices(first, as_row),
            self.to_indices(second, as_row),
        )


def _reshape_to_column(x: Value) -> Value:
    return from_ndarray_like(x, get_elements(x).reshape(-1, 1, order="F"))


def _is_row(x: Value) -> bool:
    return get_shape(x)[:-1] == (1,)


def _check_unique_options(options: Sequence[Value]) -> None:
    if not all(map(is_char, options)):
        raise OctaveError("unique: options must be strings")
    words = set(map(to_octave_string, options))
    if len(words & {"rows", "first", "last", "sorted", "stable", "legacy"}) < len(options):
        raise OctaveError("unique: invalid option")
    for one, other in (("first", "last"), ("sorted", "stable")):
        if {one, other} <= words:
            raise OctaveError(f'unique: cannot specify both "{one}" and "{other}"')
    if words & {"sorted", "stable"} and words & {"first", "last"}:
        raise OctaveError('unique: cannot specify "first"/"last" with "sorted"/"stable"')
    if words & {"sorted", "stable"} and "legacy" in words:
        raise OctaveError('unique: cannot specify "sorted" or "stable" with "legacy"')


def _find_unique_members(
    x: Value, options: Sequence[Value]
) -> tuple[Value, Value | NDArray, Value | NDArray]:
    """Return all three outputs of `unique`."""
    if not (is_array(x) or is_cellstr(x)):
        raise OctaveError("unique: X must be an array or cell array of strings")
    _check_unique_options(options)
    words = list(map(to_octave_string, options))
    if "rows" in words and isinstance(x, Cell):
        warn('unique: "rows" is ignored for cell arrays')
        words.remove("rows")
    if not count_elements(x):
        keeps_shape = "rows" in words or get_shape(x) == (0, 0)
        return x if keeps_shape else _reshape_to_column(x), make_empty_matrix(), make_empty_matrix()
    members = _GroupedMembers([x], words)
    rows = members.order_rows(members.find_group_rows(0))
    group_ranks = np.empty(members.count, int)
    group_ranks[members.groups[rows]] = np.arange(members.count)
    as_row = _is_row(x)
    inverse = members.to_indices(group_ranks[members.groups], as_row)
    return members.take_values(rows, as_row), members.to_indices(rows, as_row), inverse


@builtin
def unique(x: Value, *options: Value, nout: int = 1) -> BuiltinResult:
    """u = unique (x), unique (x, "rows"), unique (x, "stable"), [u, i, j] = unique (..., "last")

    The distinct elements, rows or strings of `x`: sorted, or with "stable" in their first order.
    `u` is `x(i)` and `x` is `u(j)`; `i` has first occurrences unless "last" or "legacy" is given.

    Example: unique ([3, 1, 3, 2])
    """
    if nout < 2 and not options and isinstance(x, Array):
        data = x.data
        if data.size and data.dtype.kind in "fiu":
            elements = np.sort(data, None)
            is_new = elements[1:] != elements[:-1]
            is_kept = np.concatenate([[True], is_new])
            elements = elements[is_kept]
            return elements if _is_row(x) else elements.reshape(-1, 1)
    return _find_unique_members(x, options)


def _to_cellstr(name: str, x: Value) -> Value:
    if is_char(x):
        return Cell.of([row.rstrip(" ") for row in get_char_rows(x)] or [""], (-1, 1))
    if count_elements(x) and not isinstance(x, Cell):
        reason = "cell array of strings cannot be combined with a nonstring value"
        raise OctaveError(f"{name}: {reason}")
    return x if isinstance(x, Cell) else Cell.from_shape(get_shape(x))


def _parse_set_args(
    name: str, a: Value, b: Value, options: Sequence[Value]
) -> tuple[Value, Value, list[str]]:
    """Return `a` and `b`, both as cellstr if either is a cell array, and the option words."""
    if not all(is_array(x) or is_cellstr(x) for x in (a, b)):
        raise OctaveError(f"{name}: A and B must be arrays or cell arrays of strings")
    words = [parse_string_arg(option, f"{name}: option").lower() for option in options]
    if unknown := [word for word in words if word not in ("rows", "sorted", "stable", "legacy")]:
        raise OctaveError(f"{name}: invalid option: {unknown[0]}")
    if len(set(words) - {"rows"}) > 1:
        raise OctaveError(f'{name}: only one of "sorted", "stable", or "legacy" may be specified')
    if isinstance(a, Cell) or isinstance(b, Cell):
        if "rows" in words:
            raise OctaveError(f'{name}: cells not supported with "rows" flag')
        return _to_cellstr(name, a), _to_cellstr(name, b), words
    if "rows" in words:
        if len(get_shape(a)) > 2 or len(get_shape(b)) > 2:
            raise OctaveError(f'{name}: A and B must be 2-dimensional matrices with "rows" flag')
        if count_elements(a) and count_elements(b) and get_shape(a)[1] != get_shape(b)[1]:
            raise OctaveError(f"{name}: number of columns in A and B must match")
    return a, b, words


def _is_row_result(a: Value, b: Value, words: Sequence[str]) -> bool:
    if "legacy" in words:
        return (
            not all(get_shape(x)[1:] == (1,) for x in (a, b))
            or count_elements(a) == count_elements(b) == 1
        )
    return _is_row(a) and _is_row(b)


@builtin
def union(a: Value, b: Value, *options: Value) -> BuiltinResult:
    """c = union (a, b), union (a, b, "rows"), union (a, b, "stable"), [c, ia, ib] = union (...)

    The distinct elements that are in `a` or in `b`, and their places in each.

    Example: union ([1, 2], [2, 3])
    """
    a, b, words = _parse_set_args("union", a, b, options)
    members = _GroupedMembers((a, b), words)
    first, second = members.find_group_rows(0), members.find_group_rows(1)
    rows = np.maximum(first, second) if "legacy" in words else np.where(first < 0, second, first)
    return members.split_outputs(rows, _is_row_result(a, b, words))


@builtin("intersect", "intersection")
def intersect(a: Value, b: Value, *options: Value) -> BuiltinResult:
    """c = intersect (a, b), intersect (a, b, "rows"), [c, ia, ib] = intersect (..., "stable")

    The distinct elements that are in both `a` and `b`, and their places in each.

    Example: intersect ([1, 2], [2, 3])
    """
    a, b, words = _parse_set_args("intersect", a, b, options)
    members = _GroupedMembers((a, b), words)
    first, second = members.find_group_rows(0), members.find_group_rows(1)
    rows = members.order_rows(first[(first >= 0) & (second >= 0)])
    if not (count_elements(a) and count_elements(b)) or (
        not len(rows) and count_elements(a) == count_elements(b) == 1
    ):
        empty = from_ndarray_like(
            members.joined, np.empty((0, 0), get_elements(members.joined).dtype)
        )
        return empty, make_empty_matrix(), make_empty_matrix()
    if members.by_rows and not len(rows):
        return members.take_values(rows, False), make_empty_matrix(), make_empty_matrix()
    as_row = _is_row_result(a, b, words)
    second_indices = members.to_indices(
        second[members.groups[rows]] - members.first_set_size, as_row
    )
    return members.take_values(rows, as_row), members.to_indices(rows, as_row), second_indices


@builtin
def setdiff(a: Value, b: Value, *options: Value) -> tuple[Value, Value | NDArray]:
    """c = setdiff (a, b), setdiff (a, b, "rows"), [c, ia] = setdiff (..., "stable")

    The distinct elements of `a` that are not in `b`, and their places in `a`.

    Example: setdiff ([1, 2, 3], 2)
    """
    a, b, words = _parse_set_args("setdiff", a, b, options)
    if not count_elements(a):
        return _find_unique_members(a, words)[:2]
    members = _GroupedMembers((a, b), words)
    first = members.find_group_rows(0)
    rows = members.order_rows(first[(first >= 0) & (members.find_group_rows(1) < 0)])
    as_row = _is_row_result(a, b, words) if "legacy" in words else _is_row(a)
    members.joined = a if members.by_rows else _reshape_to_column(a)
    return members.take_values(rows, as_row), members.to_indices(rows, as_row)


@builtin
def setxor(a: Value, b: Value, *options: Value) -> BuiltinResult:
    """c = setxor (a, b), setxor (a, b, "rows"), [c, ia, ib] = setxor (..., "stable")

    The distinct elements that are in just one of `a` and `b`, and their places in each.

    Example: setxor ([1, 2], [2, 3])
    """
    a, b, words = _parse_set_args("setxor", a, b, options)
    if not count_elements(a):
        values, indices, _ = _find_unique_members(b, words)
        return values, make_empty_matrix(), indices
    if not count_elements(b):
        return *_find_unique_members(a, words)[:2], make_empty_matrix()
    members = _GroupedMembers((a, b), words)
    first, second = members.find_group_rows(0), members.find_group_rows(1)
    rows = np.maximum(first, second)[(first < 0) != (second < 0)]
    return members.split_outputs(rows, _is_row_result(a, b, words))


def _find_last_indices(x: NDArray, members: NDArray) -> NDArray:
    """Return the one-based index of the last occurrence in `members` of each of `x`, or 0."""
    if not members.size:
        return np.zeros(x.shape)
    order = argsort_stable(members)
    ordered = members[order]
    indices = ordered.searchsorted(x, "right") - 1
    return np.where(ordered[indices] == x, order[indices] + 1.0, 0.0)


def _find_last_index(items: list[Value], item: Value) -> tuple[bool, float]:
    return (True, float(len(items) - items[::-1].index(item))) if item in items else (False, 0.0)


@builtin
def ismember(x: Value, members: Value, *options: Value) -> BuiltinResult:
    """tf = ismember (x, s), ismember (A, S, "rows"), [tf, place] = ismember (...)

    Whether each element, row or string of `x` is in `s`, and its last place there, or else 0.

    Example: ismember ("b", {"a", "b"})
    """
    if not options:
        if type(x) is float and isinstance(members, Array) and members.data.dtype.char == "d":
            if members.data.size <= _MAX_LIST_SEARCH_SIZE:
                return _find_last_index(members.data.ravel("F").tolist(), x)
            matches = (members.data.ravel("F") == x).nonzero()[0]
            return (True, matches.item(-1) + 1.0) if len(matches) else (False, 0.0)
        if isinstance(x, str) and isinstance(members, str) and len(x) == 1:
            return x in members, members.rfind(x) + 1.0
        if isinstance(x, str) and type(members) is Cell:
            items = members.items()
            if items and set(map(type, items)) <= STRING_TYPES:
                return _find_last_index(items, x)
    x, members, words = _parse_set_args("ismember", x, members, options)
    if isinstance(x, Cell) and isinstance(members, Cell):
        index_by_string = {
            to_octave_string(item): index for index, item in enumerate(members.items(), 1)
        }
        indices = np.array(
            [index_by_string.get(to_octave_string(item), 0) for item in x.items()], float
        )
        indices = indices.reshape(x.shape, order="F")
    elif "rows" not in words:
        keys, table = match_precision(to_numeric_array(x), to_numeric_array(members))
        indices = _find_last_indices(keys, table.ravel("F"))
    elif count_elements(x) and count_elements(members):
        grouped = _GroupedMembers(
            (from_ndarray(to_numeric_array(x)), from_ndarray(to_numeric_array(members))), words
        )
        found = grouped.find_group_rows(1, last=True)[grouped.groups[: grouped.first_set_size]]
        indices = np.maximum(found - grouped.first_set_size + 1.0, 0).reshape(-1, 1)
    else:
        indices = np.zeros((get_shape(x)[0], 1))
    return indices > 0, indices


@builtin
def powerset(x: Value, option: Value | None = None) -> BuiltinResult:
    """p = powerset (a), powerset (A, "rows")

    A cell array of all the subsets of the distinct elements, or rows, of a set.

    Example: powerset ([1, 2])
    """
    if option is not None and not (is_char(option) and to_octave_string(option).lower() == "rows"):
        raise OctaveError('powerset: optional second argument must be "rows"')
    if option is not None and isinstance(x, Cell):
        raise OctaveError('powerset: "rows" not valid for cell arrays')
    if isinstance(x, Cell) and not is_cellstr(x):
        raise OctaveError("powerset: cell arrays can only be used for character strings")
    if not count_elements(x):
        return Cell.from_shape((0, 0))
    data = get_elements(_find_unique_members(x, [] if option is None else ["rows"])[0])
    axis = int(option is None and len(data) == 1)
    if (count := data.shape[axis]) > _MAX_POWERSET_SIZE:
        raise OctaveError(f"powerset: not implemented for more than {_MAX_POWERSET_SIZE} elements")
    masks = (
        np.arange(check_element_count((2**count, count)) // count)[:, None] >> np.arange(count) & 1
    )
    return Cell.of(
        (from_ndarray_like(x, data.compress(mask, axis)) for mask in masks),
        (1, -1) if axis else (-1, 1),
    )


@builtin
def create_set(x: Value) -> Value:
    """s = create_set (x)

    The distinct elements of `x` as a sorted row. `unique` is the modern function.

    Example: create_set ([3, 1; 3, 2])
    """
    if not count_elements(x):
        return make_empty_matrix()
    return _find_unique_members(from_ndarray_like(x, get_elements(x).reshape(1, -1)), ())[0]


@builtin
def complement(a: Value, b: Value) -> BuiltinResult:
    """c = complement (a, b)

    The elements of `b` that are not in `a`, as a sorted row. The modern form is `setdiff (b, a)`.

    Example: complement ([1, 2], [2, 3, 4])
    """
    return setdiff(create_set(b), a)[0]
