"""Compiled code loaded into an interpreter, and the functions that it defines."""

import os
import sys
from bisect import bisect_right
from collections.abc import Callable, Container
from functools import cached_property, partial
from itertools import repeat
from types import FrameType, FunctionType
from typing import Any

from pyoctave.compiler.compiled_module import (
    BARE_NAME,
    MANGLE_SUFFIX,
    SCRIPT_SYMBOL,
    CompiledModule,
    FunctionInfo,
)
from pyoctave.runtime.codegen_namespace import (
    NAMES,
    collect_outputs,
    pack_varargin,
    raise_arity_error,
    raise_recursion_error,
)
from pyoctave.runtime.workspace import StatefulFunction, Variables, Workspace
from pyoctave.syntax.source import Source
from pyoctave.values.conversion import encode_octave_string
from pyoctave.values.errors import Location
from pyoctave.values.types import FunctionHandle, Results, Value
lazy from pyoctave.runtime.call_site import CallSites
lazy from pyoctave.runtime.hotness_counter import HotnessCounter
lazy from pyoctave.runtime.loops import Loop
lazy from pyoctave.runtime.protocols import HotSite, UnitHost


class CodeUnit:
    """A file, an `eval` string, or a fragment: a statement that the JIT leaves to the baseline.

    `namespace` holds the helpers, constants and linked functions that the code refers to.
    `scope` is the unit whose subfunctions and `private` directory are visible to the code.
    """

    def __init__(
        self,
        interp: UnitHost[CodeUnit],
        source: Source,
        compiled: CompiledModule,
        scope: CodeUnit | None = None,
        is_fragment: bool = False,
    ) -> None:
        self.interp, self.source, self.compiled = interp, source, compiled
        self.scope: CodeUnit = scope or self
        self.is_fragment = is_fragment
        self.name = os.path.splitext(os.path.basename(source.file))[0]
        self.aliases: dict[str, str] = {}  # from a main function's declared name to its file's
        # Both are keyed by the source offset of a loop or function.
        self.hotness_counters: dict[int, HotnessCounter] = {}
        self.hot_sites: dict[int, HotSite] = {}
        self._locations: dict[tuple[int, str], Location] = {}
        self._function_cache: dict[str, FunctionHandle] = {}
        self.namespace: dict[str, Any] = {
            **NAMES,
            **interp.hooks,
            **dict.fromkeys(compiled.variables),
        }
        self.namespace.update(interp=interp, unit=self, __builtins__=self.namespace)
        for site_offset in compiled.outermost_loops:
            self.set_ticks(site_offset, 0 if interp.jit.enabled else None)
        self.invalidate_call_sites()
        exec(compiled.code, self.namespace)
        self.functions = {info.symbol: UserFunction(self, info) for info in compiled.functions}
        self.subfunctions = {
            function.name: function
            for function in self.functions.values()
            if function.definition.parent_symbol
        }
        self.has_nested_functions = bool(self.subfunctions)

    @cached_property
    def call_sites(self) -> CallSites:
        return CallSites(self.source)

    def get_function_name(self, declared_name: str) -> str:
        return self.aliases.get(declared_name, declared_name)

    def get_location(self, source_offset: int, symbol: str) -> Location:
        """Return the stack entry for `source_offset` in the generated function `symbol`."""
        key = source_offset, symbol
        if key not in self._locations:
            offsets = self.compiled.statement_offsets
            function_name = self.compiled.function_names.get(symbol) or self.name
            location = self.source.get_location(
                source_offset, self.get_function_name(function_name)
            )
            if preceding_count := bisect_right(offsets, source_offset):
                statement = self.source.get_location(offsets[preceding_count - 1])
                location = location._replace(statement=(statement.line, statement.column))
            self._locations[key] = location
        return self._locations[key]

    def run(self, workspace: Workspace) -> Any:
        """Run the top-level code in `workspace`.

        Return the values of an expression. For statements, return the keyword ("return", "break"
        or "continue") that ended them, or None.
        """
        return self.bind_body(workspace)()

    def bind_body(
        self, workspace: Workspace, symbol: str = SCRIPT_SYMBOL
    ) -> Callable[[], str | None]:
        """Return the generated function `symbol`, with the variables of `workspace` as globals."""
        # A name that is not in the workspace falls through to the namespace, where it is None.
        workspace.variables["__builtins__"] = self.namespace
        return FunctionType(self.namespace[symbol].__code__, workspace.variables)

    def find(self, name: str) -> FunctionHandle | None:
        """Return the function `name` as seen from here, cached until `invalidate_call_sites`."""
        function = self._function_cache.get(name)
        if function is None and (function := self.interp.functions.find(name, self)):
            self._function_cache[name] = function
            self.interp.functions.linked_units.add(self)
        return function

    def invalidate_call_sites(self, names: Container[str] | None = None) -> None:
        """Make the calls to `names`, or else all calls, resolve their function again."""
        if names is None:
            self._function_cache.clear()
        for symbol, name, nout, argument_count in self.compiled.links:
            if names is None or name in names:
                stub = self._make_link_stub(symbol, name, nout, argument_count)
                self.namespace[symbol] = (
                    FunctionHandle.from_callable(name, stub) if nout is None else stub
                )

    def _make_link_stub(
        self, symbol: str, name: str, nout: int | None, argument_count: int
    ) -> Callable[..., Results]:
        """Return a function that replaces itself, under `symbol`, with the function `name`.

        If `nout` is None, the call site passes the output count before the arguments.
        """

        def link_and_call(*args: Any) -> Results:
            functions = self.interp.functions
            is_bare = nout is not None and argument_count == BARE_NAME
            function = functions.resolve_call_site(name, self, is_bare)
            if function is None:
                arguments = args if nout is None else (nout, *args)
                return functions.call_undefined(name, is_bare, *arguments)
            if nout is None:
                self.namespace[symbol] = function
                return function.call(*args)
            bound = self.namespace[symbol] = function.bind(nout, max(argument_count, 0))
            return bound(*args)

        return link_and_call

    def make_handle(self, name: str) -> FunctionHandle:
        """Return the value of `@name`."""
        return self.interp.functions.make_handle(name, self)

    def define_function(self, symbol: str) -> None:
        """Execute the `function` statement of a script that was compiled to `symbol`."""
        self.interp.functions.define_unit_function(self, symbol)

    def warn_of_assignment(self, source_offset: int) -> None:
        """Warn of `if (x = 1)`, which is usually a typo for `if (x == 1)`."""
        message = "suggest parenthesis around assignment used as truth value"
        if self.source.file:
            location = self.source.get_location(source_offset)
            message += f" near line {location.line}, column {location.column}"
            message += f" in file '{location.file}'"
        if not self.is_fragment:
            self.interp.warn(encode_octave_string(message), "Octave:assign-as-truth-value")

    def set_ticks(self, site_offset: int, count: int | None) -> None:
        """Skip the next `count` hotness checks of a loop or function, or all of them for None."""
        countdown = repeat(False) if count is None else repeat(False, count)
        self.namespace[f"hotness_countdown{site_offset}"] = countdown

    def is_hot(self, site_offset: int, loop: Loop | None) -> bool:
        return self.interp.jit.is_hot(self, site_offset, loop)

    def finish_loop(
        self, site_offset: int, loop: Loop | None, local_variables: Variables | None
    ) -> int:
        return self.interp.jit.finish_loop(self, site_offset, loop, local_variables)

    def call_jit(self, site_offset: int, nout: int, args: tuple[Value, ...]) -> Results:
        return self.interp.jit.call_function(self, site_offset, nout, args)


def call_in_workspace(
    workspace: Workspace | None, call: Callable[..., Results], *args: Value
) -> Results:
    """Return `call(*args)`, with `workspace` on Python's stack for `find_enclosing_workspace`."""
    return call(*args)


class UserFunction(StatefulFunction):
    """A function that is written in Octave."""

    __slots__ = ("_parameter_keys", "unit")

    def __init__(self, unit: CodeUnit, definition: FunctionInfo) -> None:
        super().__init__(definition)
        self.unit = unit
        self._parameter_keys = [
            name + MANGLE_SUFFIX if name != "~" else name for name in definition.params
        ]
        if not definition.is_dynamic:
            self.call = unit.namespace[definition.symbol]
        elif definition.parent_symbol:
            self.call = self._call_nested
        else:
            self.call = partial(self.call_dynamic, None)

    def _call_nested(self, nout: int, *args: Value) -> Results:
        return self.call_dynamic(self.find_enclosing_workspace(), nout, *args)

    def find_enclosing_workspace(self) -> Workspace | None:
        """Return the workspace of the running call of the function that this one is nested in."""
        frame: FrameType | None = sys._getframe()
        while frame := frame and frame.f_back:
            is_marker = frame.f_code is call_in_workspace.__code__
            workspace = (frame.f_locals if is_marker else frame.f_globals).get("workspace")
            if isinstance(workspace, Workspace) and (
                ancestor := self._find_ancestor(workspace, self.definition.parent_symbol)
            ):
                return ancestor
        return None

    def _find_ancestor(self, workspace: Workspace | None, symbol: str) -> Workspace | None:
        """Return `workspace`, or one that encloses it, if it belongs to the function `symbol`."""
        while workspace is not None and workspace.function is not self.unit.functions[symbol]:
            workspace = workspace.enclosing
        return workspace

    def call_dynamic(self, enclosing: Workspace | None, nout: int, *args: Value | None) -> Results:
        """Call the function in a new workspace, which is nested in `enclosing` if that is set."""
        definition, interp = self.definition, self.unit.interp
        params, outputs = definition.params, definition.outputs
        workspace = Workspace(interp, self, len(args), nout)
        variables = workspace.variables
        if params and params[-1] == "varargin":
            named_count = len(params) - 1
            args = (
                *args[:named_count],
                *[None] * (named_count - len(args)),
                pack_varargin(args[named_count:]),
            )
        if len(args) > len(params) or (nout > len(outputs) and outputs[-1:] != ["varargout"]):
            raise_arity_error(self.name, args[len(params) :])
        if interp.calls_left == 0:
            raise_recursion_error()
        variables.update(zip(self._parameter_keys, args))
        del args  # a second reference would make the first store to an argument copy it
        workspace.enclosing = enclosing
        interp.calls_left -= 1
        try:
            for name, symbol in definition.shared_variables.items():
                if owner := self._find_ancestor(enclosing, symbol):
                    workspace.link_variable(name, owner.share_variable(name))
            self.unit.bind_body(workspace, definition.symbol)()
            has_one_output = nout == 1 and outputs[0] != "varargout"
            if has_one_output and (result := workspace.get(outputs[0])) is not None:
                return result
            return collect_outputs(nout, tuple(map(workspace.get, outputs)), outputs)
        finally:
            interp.calls_left += 1
            while workspace.return_callbacks:
                workspace.return_callbacks.pop()()
            workspace.unlink_variables()
            # Break the reference cycle with the workspace, unless a handle may still need it.
            if not self.unit.has_nested_functions:
                variables.clear()
