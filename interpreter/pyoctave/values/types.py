"""What an Octave value is in Python.

| Octave | Python |
|---|---|
| double, logical and complex scalars | `float`, `bool`, `complex` |
| char row | `str`, one character per byte; `""` is 0x0 |
| any other numeric, logical or char array | `Array`, whose dtype gives the class (`S1` is char) |
| cell array, struct, struct array | `Cell`, `Struct`, `StructArray` |
| function handle, object | `FunctionHandle`, `ObjectValue` |

Values are immutable to everything but indexed assignment, which first checks that it holds the
only reference. So never modify the ndarray, list or dict of an argument.
"""

from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cache
from math import prod
from types import MethodType
from typing import Any, NamedTuple, Self
lazy from copy import copy

lazy import numpy as np

from pyoctave.values.errors import OctaveError

type ArrayLike = float | bool | complex | str | Array
type Value = ArrayLike | Cell | Struct | StructArray | FunctionHandle | ObjectValue
type ArrayValue = Array | Cell | StructArray  # the subclasses of `NDArrayValue`
# The dtype is left open, since it is the Octave class, which is known only at run time.
type NDArray = np.ndarray[tuple[Any, ...], np.dtype[Any]]
# What `FunctionHandle.call` and an index operation return. A tuple is a comma-separated list.
type Results = Value | tuple[Any, ...] | None
# What a builtin may return. Integers and NumPy data are converted to values for it.
type BuiltinResult = Results | int | NDArray | np.generic
type Shape = tuple[int, ...]

COLON = ":"
CHAR = "S1"
EPSILON = 2.0**-52
SINGLE_EPSILON = 2.0**-23


class DoubleQuoted(str):
    """A double-quoted char row. A plain `str` is single-quoted: see `quote_kind`."""

    __slots__ = ()


STRING_TYPES = frozenset({str, DoubleQuoted})


@cache
def get_double_quoted_dtype() -> Any:
    """Return the dtype of a double-quoted char array. It compares equal to `CHAR`."""
    return np.dtype(CHAR, metadata={"double_quoted": True})


class NDArrayValue:
    """A value whose elements are those of `data`, an ndarray with at least two dimensions.

    `flat` caches the elements in column-major order for scalar indexing. `buffer` and
    `owned_refcount` belong to indexed assignment: see `copy_on_write`.
    """

    __slots__ = ("buffer", "data", "flat", "owned_refcount")

    buffer: NDArray

    def __init__(self, data: NDArray) -> None:
        self.data = data
        self.flat: Any = None
        self.owned_refcount = 0

    @property
    def shape(self) -> Shape:
        return self.data.shape

    def __repr__(self) -> str:
        return f"{type(self).__name__}({self.data!r})"


class Array(NDArrayValue):
    """A numeric, logical or char array. `from_ndarray` builds one, or else a scalar or `str`."""

    __slots__ = ()


class Range(Array):
    """A row of at least two evenly spaced doubles, materialized when `data` is first read."""

    __slots__ = ("count", "last", "limit", "start", "step")

    def __init__(self, start: float, step: float, limit: float, count: int, last: float) -> None:
        self.start, self.step, self.limit, self.count, self.last = start, step, limit, count, last
        self.flat = None
        self.owned_refcount = 0

    @property
    def shape(self) -> Shape:
        return (1, self.count)

    def __getattr__(self, name: str) -> NDArray:
        if name != "data":
            raise AttributeError(name)
        row = np.arange(check_element_count((self.count,)), dtype=float)
        if self.step != 1:
            row *= self.step
        row += self.start
        row[0], row[-1] = self.start, self.last
        self.data = row.reshape(1, -1)
        return self.data


class Diagonal(Array):
    """A diagonal matrix. Its zeros are structural: they stay zero when multiplied by Inf."""

    __slots__ = ()


class Permutation(Array):
    """A permutation matrix, as `lu` returns."""

    __slots__ = ()


class Cell(NDArrayValue):
    """A cell array: an object ndarray of values."""

    __slots__ = ()

    @classmethod
    def of(cls, values: Iterable[Value], shape: Sequence[int] = (1, -1)) -> Cell:
        """Return a cell array of `shape`, a row by default, from `values` in column-major order."""
        return cls(make_object_array(values, shape))

    @classmethod
    def column(cls, values: Sequence[Value]) -> Cell:
        """Return a column of `values`, or a 0x0 cell array if there are none."""
        return cls.of(values, (-1, 1) if values else (0, 0))

    @classmethod
    def from_shape(cls, shape: Sequence[int]) -> Cell:
        """Return a cell array of `shape` in which every item is `[]`."""
        return cls(make_filled_array(shape, make_empty_matrix()))

    def items(self) -> list[Value]:
        return self.data.ravel("F").tolist()


class Struct:
    """A 1x1 struct. The order of the dict is the order of the fields."""

    __slots__ = ("fields",)

    shape: Shape = (1, 1)

    def __init__(self, fields: dict[str, Value]) -> None:
        self.fields = fields

    @property
    def keys(self) -> tuple[str, ...]:
        return tuple(self.fields)

    def items(self) -> list[Struct]:
        return [self]

    def __repr__(self) -> str:
        return f"Struct({self.fields!r})"


class StructArray(NDArrayValue):
    """Any struct array but 1x1: an object ndarray of `Struct`s that all have `keys`, in order."""

    __slots__ = ("keys",)

    def __init__(self, data: NDArray, keys: Iterable[str]) -> None:
        super().__init__(data)
        self.keys = tuple(keys)

    def items(self) -> list[Struct]:
        return self.data.ravel("F").tolist()

    def get_field_cell(self, key: str) -> Cell:
        """Return the field `key` of every element, as a cell array of the same shape."""
        return Cell.of((item.fields[key] for item in self.items()), self.shape)


class FunctionHandle:
    """Anything that Octave code can call.

    `call(nout, *args)` returns a value or None when `nout` is 0, a value when it is 1, and a tuple
    otherwise, which may be shorter than `nout` or hold None for an output that was not set.
    """

    __slots__ = ("call", "name")

    class_name = "function_handle"
    shape: Shape = (1, 1)
    call: Callable[..., Any]
    name: str

    @property
    def text(self) -> str:
        """The result of `func2str`."""
        return self.name

    @staticmethod
    def from_callable(name: str, call: Callable[..., Any]) -> FunctionHandle:
        handle = FunctionHandle()
        handle.name, handle.call = name, call
        return handle

    def bind(self, nout: int, argument_count: int = 0) -> Callable[..., Any]:
        """Return `call` with `nout` fixed. `argument_count` is a hint, or 0 if it is unknown."""
        # CPython runs a bound method of a Python function without leaving its main loop.
        return MethodType(self.call, nout)


type IndexOperation = tuple[str, Any]  # ("(", subscripts), ("{", subscripts) or (".", name)


# Methods that the interpreter calls, and their Python signatures. The builtins of the same names
# reach them in the same way, so call sites never dispatch on these.
PROTOCOL_METHODS = frozenset(
    {
        # `steps` is the complete index chain.
        "subsref",  # (instance, steps, nout) -> as `FunctionHandle.call`
        # A value class with `size` also gets an array as `instance`, for `array(...) = object`.
        "subsasgn",  # (instance, steps, value) -> the new value; it may modify `instance`
        "size",  # (instance) -> Shape
        "numel",  # (instance) -> int
        "end",  # (instance, zero-based subscript index, subscript count) -> int
        "disp",  # (instance) -> the text
        "display",  # (instance, variable name) -> the text
        "feval",  # (instance, nout, *args) -> as `FunctionHandle.call`; makes the object callable
    }
)


class Property(NamedTuple):
    is_public: bool = True
    is_read_only: bool = False


class OctaveClass:
    """A class of objects. `properties` and `methods` include the inherited ones.

    Methods are keyed by their Octave names: `plus`, `horzcat`, `subsref`, `get.Count`. A call
    goes to the argument whose class has the highest `precedence`.
    """

    def __init__(
        self,
        name: str,
        parents: Sequence[OctaveClass] = (),
        precedence: int = 0,
        is_handle: bool = False,
        properties: Mapping[str, Property] | None = None,
        methods: Mapping[str, FunctionHandle] | None = None,
    ) -> None:
        self.name, self.parents = name, tuple(parents)
        self.precedence: int = max([precedence, *(parent.precedence for parent in parents)])
        self.is_handle: bool = is_handle or any(parent.is_handle for parent in parents)
        self.properties = dict(properties or {})
        self.methods = dict(methods or {})
        # The nameless root class has only default methods, which any other parent overrides.
        self.method_names: set[str] = {key for key in self.methods if name and "." not in key}
        self.ancestor_names: set[str] = {name, *["handle"] * self.is_handle} - {""}
        for parent in reversed(parents):
            self.properties = parent.properties | self.properties
        for parent in parents:
            inherited = {key: parent.methods[key] for key in parent.method_names}
            self.methods = inherited | self.methods
            self.method_names |= parent.method_names
            self.ancestor_names |= parent.ancestor_names
        for parent in parents:
            self.methods = parent.methods | self.methods
        self.public_property_names = [k for k, item in self.properties.items() if item.is_public]

    def has_public_method(self, name: str) -> bool:
        """Return True if `instance.name (...)` calls a method."""
        return name in self.method_names and name not in PROTOCOL_METHODS


class ObjectValue:
    """An instance of `octave_class`. `fields` holds the properties that have no `get.` method.

    An instance of a value class is immutable like any other value, except inside `subsasgn`.
    """

    __slots__ = ("fields", "octave_class")

    def __init__(self, octave_class: OctaveClass) -> None:
        self.octave_class = octave_class
        self.fields: dict[str, Value] = {}

    @property
    def class_name(self) -> str:
        return self.octave_class.name

    @property
    def shape(self) -> Shape:
        method = self.octave_class.methods.get("size")
        return (1, 1) if method is None else method.call(self)

    @property
    def element_count(self) -> int:
        """The result of `numel`, which a class may define independently of `size`."""
        method = self.octave_class.methods.get("numel")
        return prod(self.shape) if method is None else method.call(self)

    def copy(self) -> Self:
        """Return a copy for `subsasgn` to modify. Extend this if it modifies more than `fields`."""
        duplicate = copy(self)
        duplicate.fields = self.fields.copy()
        return duplicate

    def get_state(self) -> Value:
        """Return what `isequal` compares. Override this if `fields` is not all the state."""
        return Struct(self.fields)

    def is_call(self, steps: Sequence[IndexOperation]) -> bool:
        """Return True if `steps` name a function, so that `end` in its arguments is not its own."""
        return len(steps) == 1 and steps[0][0] == "." and steps[0][1] in self.octave_class.methods

    def format_nested(self) -> str:
        """Return the text for the object inside a cell array or a struct."""
        return self.octave_class.methods["disp"].call(self)


# A request for more elements raises an error without an attempt to allocate.
MAX_ELEMENTS = 2**32
MAX_DIMENSIONS = 64  # NumPy's own limit


def check_dimensions(count: int) -> None:
    if count > MAX_DIMENSIONS:
        raise OctaveError(f"arrays are limited to {MAX_DIMENSIONS} dimensions")


def check_element_count(shape: Sequence[int]) -> int:
    """Return the element count of `shape`, or raise `MemoryError` if it cannot be allocated."""
    count = prod(shape)
    # Even for an empty array, NumPy requires the nonzero dimensions' byte size to fit in 63 bits.
    if count > MAX_ELEMENTS or (not count and prod(filter(None, shape)) >= 2**59):
        raise MemoryError
    return count


def normalize_shape(shape: Sequence[int]) -> Shape:
    """Return `shape` with at least two dimensions, and no trailing 1 after those."""
    dims = list(shape)
    while len(dims) > 2 and dims[-1] == 1:
        dims.pop()
    check_dimensions(len(dims))
    return (*dims, 1, 1)[: max(2, len(dims))]


def is_vector_shape(shape: Shape) -> bool:
    return len(shape) == 2 and 1 in shape


def get_default_axis(shape: Shape) -> int:
    """Return the first axis of `shape` whose length is not 1, or else 0."""
    for axis, size in enumerate(shape):
        if size != 1:
            return axis
    return 0


def make_empty_matrix() -> Array:
    return Array(np.empty((0, 0)))


def make_object_array(values: Iterable[Value], shape: Sequence[int] = (1, -1)) -> NDArray:
    return np.fromiter(values, object).reshape(normalize_shape(shape), order="F")


def make_filled_array(shape: Sequence[int], value: Value | None) -> NDArray:
    """Return an object ndarray of `shape` in which every element is `value`."""
    check_element_count(shape)
    data: NDArray = np.empty(normalize_shape(shape), object, order="F")
    data.fill(value)
    return data


def make_default_struct(keys: Iterable[str]) -> Struct:
    return Struct(dict.fromkeys(keys, make_empty_matrix()))


def make_struct_value(data: NDArray, keys: Iterable[str]) -> Struct | StructArray:
    """Return the value for `data`, an object ndarray of `Struct`s that have the fields `keys`."""
    return data.item() if data.size == 1 else StructArray(data, keys)
