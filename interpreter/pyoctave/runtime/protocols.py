"""What the lower modules of this package need from the higher ones.

Only annotations name these protocols, so import this module lazily. The type parameter `Unit` is
always `CodeUnit`, whose module imports this one.
"""

from collections.abc import Callable, Mapping
from typing import Protocol
from weakref import WeakSet

from pyoctave.runtime.loops import Loop
from pyoctave.runtime.workspace import VariableCache, Variables, WorkspaceHost
from pyoctave.values.errors import OctaveError
from pyoctave.values.types import FunctionHandle, Results, Value


class HotSite(Protocol):
    """A loop or recursive function that the JIT has been asked to run."""

    def run_loop(self, loop: Loop | None, local_variables: Variables | None, /) -> int:
        """Run the remaining iterations. Return `FINISHED`, `RETURNED`, `PAUSED` or `DECLINED`."""

    def run_call(self, nout: int, args: tuple[Value, ...], /) -> Results:
        """Return the result of the call, or None if the baseline compiler must make it."""


class JitDispatcher[Unit](VariableCache, Protocol):
    """The part of `JitController` that generated code reaches through its unit."""

    enabled: bool

    def is_hot(self, unit: Unit, site_offset: int, loop: Loop | None, /) -> bool: ...

    def finish_loop(
        self, unit: Unit, site_offset: int, loop: Loop | None, local_variables: Variables | None, /
    ) -> int: ...

    def call_function(
        self, unit: Unit, site_offset: int, nout: int, args: tuple[Value, ...], /
    ) -> Results: ...


class FunctionLookup(Protocol):
    """The part of `FunctionResolver` that finds a function from the top level."""

    def find(self, name: str) -> FunctionHandle | None: ...
    def make_undefined_error(self, name: str) -> OctaveError: ...


class Linker[Unit](FunctionLookup, Protocol):
    """The part of `FunctionResolver` that links a unit's call sites and handles."""

    linked_units: WeakSet[Unit]

    def find(self, name: str, unit: Unit | None = None) -> FunctionHandle | None: ...
    def resolve_call_site(self, name: str, unit: Unit, is_bare: bool) -> FunctionHandle | None: ...
    def call_undefined(self, name: str, is_bare: bool, nout: int, *args: Value) -> Results: ...
    def define_unit_function(self, unit: Unit, symbol: str) -> None: ...
    def make_handle(self, name: str, unit: Unit) -> FunctionHandle: ...
    def track_handle(self, handle: FunctionHandle) -> None: ...


class UnitHost[Unit](WorkspaceHost, Protocol):
    """The part of `Interpreter` that loaded code runs in."""

    calls_left: int

    @property
    def hooks(self) -> Mapping[str, Callable[..., object]]: ...
    @property
    def functions(self) -> Linker[Unit]: ...
    @property
    def jit(self) -> JitDispatcher[Unit]: ...


class FileLoader[Unit](Protocol):
    """The part of `Interpreter` that `FunctionResolver` loads files with."""

    cwd: str

    def load_file(self, file: str, /) -> Unit: ...
    def run_unit(self, unit: Unit, /) -> object: ...
    def warn(self, message: str, identifier: str = "") -> None: ...


class ErrorWriter(Protocol):
    """The part of `Interpreter` that `--explain-jit` reports through."""

    def write_error(self, string: str, /) -> None: ...


class JitBackend[Unit](Protocol):
    """The JIT of one interpreter. `pyoctave.jit.context.JitContext` implements it."""

    def create_site(self, unit: Unit, source_offset: int, /) -> HotSite: ...
