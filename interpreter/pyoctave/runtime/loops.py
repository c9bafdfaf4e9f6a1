"""The iteration state of a `for` loop."""

from collections.abc import Iterator
from itertools import islice
from math import prod
from operator import length_hint

lazy import numpy as np

from pyoctave.syntax.source import Source
from pyoctave.values.conversion import from_ndarray_like, get_elements, get_shape
from pyoctave.values.errors import OctaveError
from pyoctave.values.indexing import index
from pyoctave.values.predicates import is_struct
from pyoctave.values.ranges import colon
from pyoctave.values.types import (
    COLON,
    Array,
    Diagonal,
    DoubleQuoted,
    FunctionHandle,
    ObjectValue,
    Range,
    Struct,
    Value,
)

_FLINTMAX = 2.0**53

type RangeOperands = tuple[float, float, float]  # start, step and limit


class Loop:
    """`items` yields the loop variable's `count` values, and advances `counter` with each."""

    __slots__ = ("_counter", "count", "items", "values")

    def __init__(
        self,
        values: Value | RangeOperands,
        count: int,
        counter: Iterator[int],
        items: Iterator[Value | tuple[Value, str]],
    ) -> None:
        self.values, self.count, self._counter, self.items = values, count, counter, items

    @property
    def iteration_index(self) -> int:
        """The zero-based index of the iteration that is running."""
        return self.count - length_hint(self._counter) - 1

    def skip(self, count: int) -> None:
        """Skip `count` iterations that the JIT has run."""
        next(islice(self._counter, count, count), None)

    def get_iterated_value(self) -> Value:
        """Return the iterated value. An empty loop assigns it to its variable."""
        if not isinstance(self.values, tuple):
            return self.values
        start, step, limit = self.values
        return colon(start, step, limit, for_loop=True)


def make_range_loop(start: Value, step: Value, limit: Value) -> Loop:
    if (
        type(start) is type(step) is type(limit) is float
        and start.is_integer()
        and step.is_integer()
        and limit.is_integer()
        and step
        and -_FLINTMAX < start < _FLINTMAX
        and -_FLINTMAX < limit < _FLINTMAX
    ):
        integers = range(int(start), int(limit) + (1 if step > 0 else -1), int(step))
        counter = iter(integers)
        return Loop((start, step, limit), len(integers), counter, map(float, counter))
    values = colon(start, step, limit, for_loop=True)
    if isinstance(values, ObjectValue):
        raise OctaveError("invalid type in for loop expression")
    return make_column_loop(values)


def make_value_loop(values: Value, source: Source, source_offset: int) -> Loop:
    """Return the loop of the `for` statement at `source_offset`, if `values` has columns."""
    if isinstance(values, tuple | FunctionHandle | ObjectValue):
        location = source.get_location(source_offset)
        message = "invalid type in for loop expression"
        raise OctaveError(f"{message} near line {location.line}, column {location.column}")
    return make_column_loop(values)


def make_column_loop(values: Value, first_index: int = 0) -> Loop:
    """Return a loop over the columns of `values`, starting at the index `first_index`."""
    shape = get_shape(values)
    count = prod(shape[1:])
    counter = iter(range(first_index, count))
    if type(values) is Range:
        start, step, last = values.start, values.step, values.last
        items = (last if k == count - 1 else start + k * step for k in counter)
        return Loop(values, count, counter, items)
    if isinstance(values, str):
        characters = map(values.__getitem__, counter)
        strings = characters if type(values) is str else map(DoubleQuoted, characters)
        return Loop(values, count, counter, strings)
    if type(values) is complex:
        return Loop(values, count, counter, (values for _ in counter))
    if type(values) is Diagonal:  # its first column is still diagonal
        return Loop(values, count, counter, (index(values, (COLON, k + 1.0)) for k in counter))
    data = get_elements(values).reshape((shape[0], count), order="F")
    if type(values) is Array and len(data) == 1 and data.dtype.char in "d?":
        return Loop(values, count, counter, map(data.item, counter))
    columns = (from_ndarray_like(values, np.array(data[:, k : k + 1])) for k in counter)
    return Loop(values, count, counter, columns)


def make_field_loop(value: Value) -> Loop:
    """Return the loop of `for [value, key] = s`."""
    if not is_struct(value):
        raise OctaveError("in statement 'for [X, Y] = VAL', VAL must be a structure")
    if isinstance(value, Struct):
        pairs = [(item, key) for key, item in value.fields.items()]
    else:
        pairs = [(value.get_field_cell(key), key) for key in value.keys]
    return Loop(value, len(pairs), iter(()), iter(pairs))
