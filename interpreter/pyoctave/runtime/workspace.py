"""Variables by name, and the sharing behind `global`, `persistent` and nested functions."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any, Protocol

from pyoctave.compiler.compiled_module import MANGLE_SUFFIX, FunctionInfo
from pyoctave.values.errors import OctaveError
from pyoctave.values.types import FunctionHandle, Value

# Values by mangled name. As generated code's globals, it also holds that code's temporaries.
Variables = dict[str, Any]


class SharedVariable:
    """A variable that is visible in several workspaces.

    Only the innermost of them is running, so the value moves into that workspace's dict and back
    out again. Generated code then treats it like any other variable.
    """

    def __init__(self, name: str, variables: Variables | None = None) -> None:
        self._key = name + MANGLE_SUFFIX
        self._owners = [{} if variables is None else variables]  # the last holds the value

    @property
    def value(self) -> Value | None:
        return self._owners[-1].get(self._key)

    @value.setter
    def value(self, value: Value | None) -> None:
        self._owners[-1][self._key] = value

    def attach_workspace(self, variables: Variables) -> None:
        variables[self._key] = self._owners[-1].pop(self._key, None)
        self._owners.append(variables)

    def detach_workspace(self, variables: Variables) -> None:
        owners = self._owners
        value = owners[-1].pop(self._key, None)
        if owners[-1] is variables:
            owners.pop()
        else:
            del owners[max(index for index, owner in enumerate(owners) if owner is variables)]
        owners[-1][self._key] = value


class StatefulFunction(FunctionHandle):
    """The state that a user function keeps between calls. `is_locked` protects it from `clear`."""

    __slots__ = ("definition", "is_locked", "persistent")

    def __init__(self, definition: FunctionInfo) -> None:
        self.name, self.definition = definition.name, definition
        self.is_locked = False
        self.persistent: dict[str, SharedVariable] = {}


class VariableCache(Protocol):
    """The JIT, whose running code keeps variables outside their workspace."""

    def write_back_variables(self) -> None: ...


class WorkspaceHost(Protocol):
    """The part of `Interpreter` that a workspace uses."""

    globals: dict[str, SharedVariable]

    @property
    def jit(self) -> VariableCache: ...
    def warn(self, message: str, identifier: str = "") -> None: ...


class Workspace:
    """The variables of the top level, or of one call. `variables` is generated code's globals."""

    def __init__(
        self,
        interp: WorkspaceHost,
        function: StatefulFunction | None = None,
        nargin: int = 0,
        nargout: int = 0,
    ) -> None:
        self.interp = interp
        self.function = function
        self.nargin = nargin
        self.nargout = nargout
        self.variables: Variables = {"workspace": self}
        self.links: dict[str, SharedVariable] = {}
        self.enclosing: Workspace | None = None  # for a nested function, its parent's workspace
        self.return_callbacks: list[Callable[[], object]] = []
        self._exports: dict[str, SharedVariable] = {}  # own variables that nested functions use

    def get(self, name: str) -> Value | None:
        link = self.links.get(name) or self._exports.get(name)
        return link.value if link else self.variables.get(name + MANGLE_SUFFIX)

    def set(self, name: str, value: Value) -> None:
        if link := self.links.get(name) or self._exports.get(name):
            link.value = value
        else:
            self.variables[name + MANGLE_SUFFIX] = value

    def get_names(self) -> list[str]:
        """Return the sorted names of the variables that have a value."""
        names = {key[:-1] for key in self.variables if key.endswith(MANGLE_SUFFIX)}
        names.discard("__builtins_")
        return sorted(name for name in names | {*self.links} if self.get(name) is not None)

    def clear(self, name: str) -> None:
        """Remove the variable `name`. A global or persistent one keeps its value elsewhere."""
        if link := self.links.pop(name, None):
            link.detach_workspace(self.variables)
        self.variables.pop(name + MANGLE_SUFFIX, None)

    def is_global(self, name: str) -> bool:
        return name in self.links and self.links[name] is self.interp.globals.get(name)

    def link_variable(self, name: str, shared: SharedVariable) -> bool:
        """Make `shared` visible as `name`. Return True if it is still uninitialized."""
        self.interp.jit.write_back_variables()
        if self.links.get(name) is not shared:
            if name in self.links:
                self.clear(name)
            self.links[name] = shared
            shared.attach_workspace(self.variables)
        return shared.value is None

    def link_global(self, name: str) -> bool:
        """Execute `global name`. Return True if the variable is still uninitialized."""
        if self.function and name in self.function.persistent:
            raise OctaveError(f"can't make persistent variable '{name}' global")
        table = self.interp.globals
        shared = table.get(name) or table.setdefault(name, SharedVariable(name))
        if (local_value := self.get(name)) is not None and not self.is_global(name):
            outcome = "global value overrides existing local value"
            if shared.value is None:
                shared.value = local_value
                outcome = "existing local value used to initialize global variable"
            for message in (
                f"'{name}' is defined in the current scope.",
                "in a future version, global variables must be declared before use.",
                outcome,
            ):
                self.interp.warn(f"global: {message}", "Octave:global-local-conflict")
        return self.link_variable(name, shared)

    def link_persistent(self, name: str) -> bool:
        """Execute `persistent name`. Return True if the variable is still uninitialized."""
        if self.function is None:
            self.interp.warn("ignoring persistent declaration")
            return False
        if name in self.function.definition.params:
            raise OctaveError(f"can't make function parameter {name} persistent")
        if self.is_global(name):
            raise OctaveError(f"can't make variable '{name}' both global and persistent")
        table = self.function.persistent
        shared = table.get(name) or table.setdefault(name, SharedVariable(name))
        return self.link_variable(name, shared)

    def share_variable(self, name: str) -> SharedVariable:
        """Return the variable `name` in the form that a nested function can link to."""
        return self.links.get(name) or self._exports.setdefault(
            name, SharedVariable(name, self.variables)
        )

    def unlink_variables(self) -> None:
        while self.links:
            self.links.popitem()[1].detach_workspace(self.variables)

    @contextmanager
    def activate(self) -> Iterator[None]:
        """Move the shared variables here, so that code can run although this is not innermost."""
        links = [*self.links.values(), *self._exports.values()]
        for link in links:
            link.attach_workspace(self.variables)
        try:
            yield
        finally:
            for link in links:
                link.detach_workspace(self.variables)
