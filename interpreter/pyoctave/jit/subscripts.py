"""Indexing in machine code. Every subscript is checked before any element is read or written."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from pyoctave.jit.arithmetic import get_joined_tag
from pyoctave.jit.frame_layout import CHAR, LOGICAL, REAL
from pyoctave.jit.ir_values import (
    Matrix,
    Native,
    Scalar,
    Table,
    allocate,
    broadcastable,
    in_memory,
    numeric,
)
from pyoctave.jit.llvm_builder import Code, Int, Real
from pyoctave.jit.types import UnsupportedError
from pyoctave.jit.variable_slots import DiagonalPlace, MatrixPlace, Place, row_of


class Subscript(NamedTuple):
    """`at(k)` is the k-th position, from zero; `extent` is the size that all of them need."""

    count: Int  # type: ignore[assignment]
    extent: Int
    at: Callable[[Int], Int]
    rows: Int | None = None  # the shape of a subscript that is an array
    columns: Int | None = None
    is_scalar: bool = False


def everything(size: Int) -> Subscript:
    return Subscript(size, size, lambda k: k)


def subscript(value: Native) -> Subscript:
    if isinstance(numeric(value), Scalar):
        code = value.real.code
        position = value.real.integer()
        code.guard(value.tag.eq(REAL) & (position > 0))
        return Subscript(code.integer(1), position, lambda k: position - 1, is_scalar=True)
    if value.element == CHAR:
        raise UnsupportedError("text as a subscript")
    if value.element == LOGICAL:
        return _from_mask(value)
    return _from_list(value) if value.progression is None else _from_range(value)


def _from_range(value: Matrix) -> Subscript:
    assert value.progression
    count = value.columns
    first, step = (part.integer() for part in value.progression[:2])
    last = first + (count - 1) * step
    count.code.guard(count.eq(0) | ((first > 0) & (last > 0)))
    extent = count.eq(0).choose(0, first.max(last))
    return Subscript(count, extent, lambda k: first - 1 + k * step, value.rows, count)


def _listed(positions: Matrix, count: Int, extent: Int, rows: Int, columns: Int) -> Subscript:
    return Subscript(count, extent, lambda k: positions.get(k).truncated() - 1, rows, columns)


def _from_list(value: Matrix) -> Subscript:
    positions = in_memory(value, private=True)
    code = value.rows.code
    extent = code.cell(0)
    with code.repeat(value.count) as k:
        position = positions.get(k).integer()
        code.guard(position > 0)
        extent.set(extent.get().max(position))
    return _listed(positions, value.count, extent.get(), value.rows, value.columns)


def true_positions(mask: Matrix, most: Int | None = None) -> tuple[Matrix, Int]:
    """The one-based positions of the nonzero elements, shaped as `find` gives, and the last."""
    code = mask.rows.code
    room = allocate(REAL, mask.rows, mask.columns)
    found, last = code.cell(0), code.cell(0)
    with mask.each() as (row, column), code.when(mask.at(row, column).ne(0.0)):
        last.set(row + column * mask.rows + 1)
        room.put(found.get(), last.get().real())
        found.set(found.get() + 1)
    is_row, count = mask.rows.eq(1), found.get()
    if most is not None:
        count = (count < most).choose(count, most)
    has_no_direction = mask.rows.eq(mask.columns) & (mask.rows < 2)
    across = has_no_direction.choose(count, 1)
    shape = is_row.choose(across, count), is_row.choose(count, across)
    positions = Matrix.in_memory(REAL, *shape, room.data)
    positions.is_temporary = True
    return positions, last.get()


def _from_mask(mask: Matrix) -> Subscript:
    positions, extent = true_positions(mask)
    return _listed(positions, positions.count, extent, positions.rows, positions.columns)


def sizes(matrix: Matrix | Table, count: int) -> list[Int]:
    """What each of `count` subscripts runs over."""
    if count not in (1, 2):
        raise UnsupportedError("more than two subscripts")
    return [matrix.count] if count == 1 else [matrix.rows, matrix.columns]


def read(matrix: Matrix, subscripts: Sequence[Subscript], keeps_form: bool = True) -> Native:
    """`matrix` must be in memory. A block that is only stored has no need to keep its form."""
    code, first, last = matrix.rows.code, subscripts[0], subscripts[-1]
    for one, size in zip(subscripts, sizes(matrix, len(subscripts))):
        code.guard(one.extent <= size)
    zero = code.integer(0)
    if all(one.is_scalar for one in subscripts):
        column = last.at(zero) if len(subscripts) == 2 else zero
        return Scalar.from_element(matrix.at(first.at(zero), column), matrix)
    if len(subscripts) == 2:
        if keeps_form and (is_diagonal := matrix.when_diagonal) is not None:
            # A leading block is diagonal too, and a reordered identity is a permutation matrix.
            is_leading = first.extent.eq(first.count) & last.extent.eq(last.count)
            is_whole = first.count.eq(matrix.rows) & last.count.eq(matrix.columns)
            code.guard(~(is_diagonal & (is_leading | is_whole)))
        return Matrix(
            matrix.element, first.count, last.count, lambda i, j: matrix.at(first.at(i), last.at(j))
        ).with_tag(matrix.tag)
    if first.rows is None or first.columns is None:
        result = Matrix(matrix.element, first.count, code.integer(1), lambda i, j: matrix.get(i))
        return result.with_tag(matrix.tag)
    # A vector indexed by a vector keeps its own direction.
    both_vectors = matrix.is_vector & matrix.count.ne(1) & (first.rows.eq(1) | first.columns.eq(1))
    is_row = matrix.rows.eq(1)
    rows = both_vectors.choose(is_row.choose(1, first.count), first.rows)
    columns = both_vectors.choose(is_row.choose(first.count, 1), first.columns)
    result = Matrix(matrix.element, rows, columns, lambda i, j: matrix.get(first.at(i + j * rows)))
    return result.with_tag(matrix.tag)


def element_of(table: Table, subscripts: Sequence[Subscript]) -> Place:
    if not all(one.is_scalar for one in subscripts):
        raise UnsupportedError("several elements of a struct array or cell array")
    return row_of(table, position_of(subscripts, sizes(table, len(subscripts))))


def position_of(subscripts: Sequence[Subscript], bounds: Sequence[Int]) -> Int:
    """Where in column order scalar subscripts point."""
    position = bounds[0].code.integer(0)
    for one, size in reversed(list(zip(subscripts, bounds))):
        size.code.guard(one.extent <= size)
        position = position * size + one.extent - 1
    return position


def _check_class(code: Code, place: MatrixPlace, value: Native) -> None:
    """Guard that the variable keeps its class with no warning, or is new and takes this one."""
    element = place.kind.element
    tag = (value.tag > CHAR).choose(CHAR, value.tag) if element == CHAR else value.tag
    code.guard(place.is_here | (tag.eq(element) & code.flag(place.is_local)))
    code.guard(tag.eq(element) | (place.current().count > 0))  # an empty field takes any class
    if element == LOGICAL and isinstance(value, Scalar):
        is_bit = tag.eq(REAL) & (value.real.eq(0.0) | value.real.eq(1.0))
        code.guard(tag.eq(LOGICAL) | is_bit)
    elif element != REAL:
        code.guard(tag.eq(element))


def write(
    place: MatrixPlace, subscripts: Sequence[Subscript], value: Native, is_field: bool = False
) -> None:
    code, old = place.code, place.current()
    _check_class(code, place, numeric(value))
    if old.element == CHAR:
        # A new variable takes the quote kind of the value, and so does an empty field.
        code.guard((old.count > 0) | value.tag.eq(old.tag) | code.flag(not is_field))
        place.set_tag(place.is_here.choose(old.tag, value.tag))
    first, last = subscripts[0], subscripts[-1]
    if isinstance(place, DiagonalPlace):  # one element on the diagonal leaves it diagonal
        stays = first.count.eq(1) & last.count.eq(1) & first.extent.eq(last.extent)
        code.guard(~(place.is_diagonal & stays))
    source = broadcastable(value) if isinstance(value, Scalar) else in_memory(value, private=True)
    is_fill = source.count.eq(1)

    def element(number: Int) -> Real:
        return value.real if isinstance(value, Scalar) else source.get(is_fill.choose(0, number))

    if len(subscripts) == 1:
        code.guard(is_fill | source.count.eq(first.count))
        grows, is_row = first.extent > old.count, old.rows <= 1
        code.guard(~grows | old.rows.eq(1) | old.columns.eq(1) | old.count.eq(0) & is_row)
        rows = grows.choose(is_row.choose(1, first.extent), old.rows)
        columns = grows.choose(is_row.choose(first.extent, 1), old.columns)
        code.guard(columns >= old.columns)
        target = place.writable(rows, columns)
        with code.repeat(first.count) as k:
            target.put(first.at(k), element(k))
        return
    same_shape = source.rows.eq(first.count) & source.columns.eq(last.count)
    same_length = source.count.eq(first.count * last.count)
    both_vectors = source.is_vector & (first.count.eq(1) | last.count.eq(1))
    code.guard(
        (is_fill | same_shape | (both_vectors & same_length)) & (first.count * last.count > 0)
    )
    target = place.writable(old.rows.max(first.extent), old.columns.max(last.extent))
    with code.repeat(last.count) as j, code.repeat(first.count) as i:
        target.put(first.at(i) + last.at(j) * target.rows, element(i + j * first.count))


def append(place: MatrixPlace, addition: Matrix, stacked: bool) -> None:
    """`x = [x, addition]` or `x = [x; addition]`, without copying `x`."""
    code, old = place.code, place.read()
    along, across = (old.rows, old.columns) if stacked else (old.columns, old.rows)
    length, width = (addition.rows, addition.columns)[:: 1 if stacked else -1]
    code.guard(across.eq(width) | (along.eq(0) & across.eq(0)))
    added = Subscript(length, along + length, lambda k: along + k)
    keys = [added, everything(width)] if stacked else [everything(width), added]
    write(place, keys, addition)
    place.set_tag(get_joined_tag([old, addition]))


def without(vector: Matrix, removed: Subscript) -> Matrix:
    """What `x(i) = []` leaves of a vector. The positions must be one, or a run of them."""
    code, start = vector.rows.code, removed.extent - removed.count
    code.guard(vector.is_vector & (removed.extent <= vector.count) & (removed.count > 0))
    with code.repeat(removed.count) as k:
        code.guard(removed.at(k).eq(start + k))
    code.guard(removed.count.eq(1) | vector.count.ne(1))
    left, is_row = vector.count - removed.count, vector.rows.eq(1)

    def at(row: Int, column: Int) -> Real:
        position = row + column
        return vector.get(position + (position < start).choose(0, removed.count))

    result = Matrix(vector.element, is_row.choose(1, left), is_row.choose(left, 1), at)
    return result.with_tag(vector.tag)
