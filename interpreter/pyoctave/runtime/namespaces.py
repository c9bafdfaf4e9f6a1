"""The prefixes of a dotted function name, such as `containers` in `containers.Map`."""

from collections.abc import Sequence

from pyoctave.values.errors import OctaveError
from pyoctave.values.root_class import ROOT_CLASS, call_and_index
from pyoctave.values.types import (
    FunctionHandle,
    IndexOperation,
    ObjectValue,
    OctaveClass,
    Results,
    Value,
)
lazy from pyoctave.runtime.protocols import FunctionLookup


class Namespace(ObjectValue):
    """A `+name` directory, or the common prefix of builtins with dotted names."""

    __slots__ = ("functions", "name")

    def __init__(self, functions: FunctionLookup, name: str) -> None:
        super().__init__(_NAMESPACE_CLASS)
        self.functions, self.name = functions, name

    def is_call(self, steps: Sequence[IndexOperation]) -> bool:
        return all(symbol == "." for symbol, _ in steps)

    def find_member(self, steps: Sequence[IndexOperation], nout: int) -> Results:
        symbol, key = steps[0]
        if symbol != ".":
            raise OctaveError(f"meta.package cannot be indexed with {symbol}")
        function = self.functions.find(f"{self.name}.{key}")
        if function is not None:
            return call_and_index(function, (), steps[1:], nout)
        error = self.functions.make_undefined_error(f"{self.name}.{key}")
        if error.is_interpreter_error:
            raise error
        raise OctaveError(f"member '{key}' in package '{self.name}' does not exist")


_NAMESPACE_CLASS = OctaveClass(
    "meta.package",
    [ROOT_CLASS],
    is_handle=True,
    methods={"subsref": FunctionHandle.from_callable("subsref", Namespace.find_member)},
)


class NamespaceFunction(FunctionHandle):
    """The function that the name of a namespace resolves to. Calling it returns the `Namespace`."""

    __slots__ = ("_namespace",)

    def __init__(self, functions: FunctionLookup, name: str) -> None:
        self.name, self.call = name, self._call
        self._namespace = Namespace(functions, name)

    def _call(self, nout: int, *args: Value) -> Namespace:
        if args or not nout:
            raise OctaveError(f"invalid use of the package '{self.name}' as a function")
        return self._namespace
