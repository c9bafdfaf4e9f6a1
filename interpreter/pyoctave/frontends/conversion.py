"""Converts between Python and Octave values, for the API. Both directions copy."""

import numbers
import os
import sys
from collections.abc import Callable, Mapping, Sequence
from typing import Any, Protocol

import numpy as np

from pyoctave.values.conversion import (
    decode_octave_string,
    encode_octave_string,
    from_ndarray,
    get_char_rows,
)
from pyoctave.values.dispatch import is_callable, to_function_handle
from pyoctave.values.errors import OctaveError
from pyoctave.values.predicates import is_char, is_string
from pyoctave.values.types import (
    Array,
    Cell,
    FunctionHandle,
    ObjectValue,
    Struct,
    StructArray,
    Value,
    make_empty_matrix,
)

_MAX_EXACT_INTEGER = 2**53


class Owner(Protocol):
    """The `Interpreter` of the API that a value belongs to."""

    def feval(self, name: Reference, *args: Any, nout: int = 1) -> Any: ...


class Reference:
    """An Octave function handle or object, wrapped for Python. Calling it calls or indexes it."""

    def __init__(self, owner: Owner, value: FunctionHandle | ObjectValue) -> None:
        self.owner, self.value = owner, value

    def __call__(self, *args: Any, nout: int = 1) -> Any:
        return self.owner.feval(self, *args, nout=nout)

    def __repr__(self) -> str:
        value = self.value
        return (
            f"<Octave {to_function_handle(value).text if is_callable(value) else value.class_name}>"
        )


class _PythonHandle(FunctionHandle):
    """A Python callable as a function handle. A tuple that it returns can be several outputs."""

    __slots__ = ("_owner", "function")

    def __init__(self, owner: Owner, function: Callable[..., Any]) -> None:
        self._owner, self.function = owner, function
        self.name = encode_octave_string(getattr(function, "__name__", type(function).__name__))
        self.call = self._call

    def _call(self, nout: int, *args: Value) -> Any:
        owner = self._owner
        try:
            result = self.function(*[to_python(owner, arg) for arg in args])
        except OctaveError as error:
            raise OctaveError(
                encode_octave_string(error.message), error.identifier, error.note
            ) from error
        except Exception as error:
            message = f"{self.name}: {encode_octave_string(f'{type(error).__name__}: {error}')}"
            raise OctaveError(message, "pyoctave:python-error") from error
        if nout > 1:
            results = result if isinstance(result, tuple) else (result,)
            return tuple(to_octave(owner, item) for item in results)
        return None if result is None and not nout else to_octave(owner, result)


def to_octave(owner: Owner, value: Any) -> Value:
    if type(value) is float or type(value) is bool:
        return value
    if type(value) is int:
        if abs(value) > sys.float_info.max:
            raise OctaveError("this Python int is too large for a double")
        return float(value)
    if isinstance(value, str | os.PathLike):
        return encode_octave_string(str(os.fsdecode(value)))
    if isinstance(value, np.ndarray) and hasattr(value, "mask") and np.ma.is_masked(value):
        value = np.where(np.ma.getmaskarray(value), np.nan, value)
    if isinstance(value, np.ndarray | np.generic):
        return _from_numpy(owner, np.asarray(value))
    if isinstance(value, numbers.Real):
        return float(value)
    if isinstance(value, complex):
        return value if value.imag else value.real
    if value is None:
        return make_empty_matrix()
    if isinstance(value, bytes):
        return value.decode("latin-1")
    if isinstance(value, Mapping):
        if not all(isinstance(key, str) for key in value):
            raise OctaveError("only a dict whose keys are strings can become a struct")
        return Struct(
            {encode_octave_string(key): to_octave(owner, item) for key, item in value.items()}
        )
    if isinstance(value, list | tuple | range):
        return _from_sequence(owner, value)
    if isinstance(value, Reference):
        if value.owner is not owner:
            raise OctaveError("a handle or object cannot pass from one interpreter to another")
        return value.value
    if callable(value):
        return _PythonHandle(owner, value)
    if hasattr(value, "__array__"):
        return _from_numpy(owner, np.asarray(value))
    raise OctaveError(f"a Python {type(value).__name__} has no Octave value")


def _from_sequence(owner: Owner, items: Sequence[Any]) -> Value:
    if not all(issubclass(cls, numbers.Complex | np.bool_) for cls in set(map(type, items))):
        return Cell.of([to_octave(owner, item) for item in items])
    if not items:
        return make_empty_matrix()
    elements = [item if isinstance(item, np.generic) else to_octave(owner, item) for item in items]
    return _from_numpy(owner, np.array(elements))


def _from_numpy(owner: Owner, data: np.ndarray) -> Value:
    kind = data.dtype.kind
    if kind in "OUS":
        if data.ndim == 0:
            return to_octave(owner, data.item())
        items = (to_octave(owner, item) for item in data.ravel("F").tolist())
        return Cell.of(items, data.shape if data.ndim > 1 else (1, data.size))
    if kind not in "biufc":
        raise OctaveError(f"a NumPy array of {data.dtype} has no Octave value")
    dtype = data.dtype.newbyteorder("=")
    # NumPy's default integer stands for Python's int, which nobody expects to round or saturate.
    is_default_integer = dtype == np.int64 and bool(
        ((data >= -_MAX_EXACT_INTEGER) & (data <= _MAX_EXACT_INTEGER)).all()
    )
    if is_default_integer or dtype.char in "egG":
        dtype = np.dtype(complex if kind == "c" else float)
    return from_ndarray(np.array(data, dtype, order="F"))


def to_python(owner: Owner, value: Value | None) -> Any:
    if type(value) is float:
        return value
    if is_char(value):
        rows = list(map(decode_octave_string, get_char_rows(value)))
        return "".join(rows) if is_string(value) else rows
    if isinstance(value, Array):
        return value.data.flat[0] if value.data.size == 1 else np.array(value.data)
    if isinstance(value, Struct):
        return {
            decode_octave_string(key): to_python(owner, item) for key, item in value.fields.items()
        }
    if isinstance(value, Cell | StructArray):
        is_vector = sum(size != 1 for size in value.shape) <= 1 or 0 in value.shape
        return _to_nested_lists(owner, value.data.ravel() if is_vector else value.data)
    if isinstance(value, _PythonHandle):
        return value.function
    return Reference(owner, value) if isinstance(value, FunctionHandle | ObjectValue) else value


def _to_nested_lists(owner: Owner, data: np.ndarray) -> list[Any]:
    return [(_to_nested_lists if data.ndim > 1 else to_python)(owner, item) for item in data]
