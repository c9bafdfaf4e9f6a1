"""Method dispatch for operations on objects."""

from collections.abc import Iterable
from functools import partial
from typing import TypeGuard

from pyoctave.values.errors import OctaveError
from pyoctave.values.types import FunctionHandle, ObjectValue, OctaveClass, Value

# The Octave function that each operator calls.
BINARY_FUNCTIONS = {"+": "plus", "-": "minus", "*": "mtimes", "/": "mrdivide", "\\": "mldivide"}
BINARY_FUNCTIONS |= {".*": "times", "./": "rdivide", ".\\": "ldivide", "^": "mpower", ".^": "power"}
BINARY_FUNCTIONS |= {"==": "eq", "!=": "ne", "<": "lt", "<=": "le", ">": "gt", ">=": "ge"}
BINARY_FUNCTIONS |= {"&": "and", "|": "or"}
UNARY_FUNCTIONS = {"-": "uminus", "+": "uplus", "!": "not", "'": "ctranspose", ".'": "transpose"}


def find_dominant_class(values: Iterable[Value]) -> OctaveClass | None:
    """Return the class of the first object in `values` that has the highest precedence."""
    dominant = None
    for value in values:
        if isinstance(value, ObjectValue) and (
            dominant is None or value.octave_class.precedence > dominant.precedence
        ):
            dominant = value.octave_class
    return dominant


def call_operator_method(octave_class: OctaveClass, name: str, *operands: Value) -> Value:
    """Call the method `name` of `octave_class`, which overloads an operator, with `operands`."""
    if name not in octave_class.methods:
        raise OctaveError(f"{name} method not defined for {octave_class.name} class")
    return octave_class.methods[name].call(1, *operands)


def find_method(value: object, name: str) -> FunctionHandle | None:
    """Return the method `name` if `value` is an object that has one."""
    return value.octave_class.methods.get(name) if isinstance(value, ObjectValue) else None


def is_callable(value: object) -> TypeGuard[FunctionHandle | ObjectValue]:
    """Return True for a function handle, and for an object with a `feval` method."""
    return isinstance(value, FunctionHandle) or find_method(value, "feval") is not None


class _ObjectFunction(FunctionHandle):
    """A function handle that calls the `feval` method of an object."""

    __slots__ = ("_instance",)

    def __init__(self, instance: ObjectValue) -> None:
        self._instance, self.name = instance, instance.class_name
        self.call = partial(instance.octave_class.methods["feval"].call, instance)

    @property
    def text(self) -> str:
        method = find_method(self._instance, "char")
        return self.name if method is None else method.call(1, self._instance)


def to_function_handle(value: Value) -> FunctionHandle:
    """Return a handle that calls `value`, for which `is_callable` is true."""
    if isinstance(value, FunctionHandle):
        return value
    assert isinstance(value, ObjectValue)
    return _ObjectFunction(value)
