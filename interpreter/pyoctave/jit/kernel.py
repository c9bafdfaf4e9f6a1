"""Running a kernel: mirroring its variables, and running in tier 1 what it hands back."""

import ctypes
from collections import Counter
from collections.abc import Callable
from contextlib import suppress
from typing import Any, Protocol

from pyoctave.compiler.compiled_module import MANGLE_SUFFIX
from pyoctave.compiler.scopes import find_assigned_names, find_referenced_names
from pyoctave.jit import frame_layout
from pyoctave.jit.compilation import SHARED, Callback, Plan
from pyoctave.jit.container_marshalling import TableMirror
from pyoctave.jit.marshalling import MatrixMirror, Mirror, ScalarMirror, mirror_for
from pyoctave.jit.python_calls import answerer
from pyoctave.jit.types import SCALAR, TableKind
from pyoctave.runtime.code_unit import CodeUnit
from pyoctave.runtime.workspace import Variables, Workspace
from pyoctave.syntax.nodes import Statement
from pyoctave.values.private_interfaces import get_data_address
from pyoctave.values.types import check_element_count

CALLBACK_COST = 12
_ENTRY_COST = 250
_POLL_INTERVAL = 1_000_000
_REVIEW_INTERVAL = 10_000
_DEEPEST_RECURSION = 2000  # machine code runs on the C stack
_OUTCOMES = {
    None: frame_layout.NEXT,
    "break": frame_layout.BREAK,
    "continue": frame_layout.CONTINUE,
}
_OUTCOMES["return"] = frame_layout.RETURN

Mirrored = list[tuple[str, Mirror]]


class KernelSite(Protocol):
    """What a kernel needs from the `HotSite` that compiled it."""

    may_give_up: bool

    def fragment(self, statement: Statement) -> CodeUnit: ...


class Kernel:
    """The machine code of a loop for one set of kinds."""

    def __init__(self, site: KernelSite, plan: Plan, function: Callable[[int], int]) -> None:
        self.site, self.plan, self.function = site, plan, function
        self.generation = plan.tier.interp.functions.generation
        self.function_keys = [name + MANGLE_SUFFIX for name in plan.function_names]
        self.failures: Counter[int] = Counter()  # by the position of the statement
        self.is_losing = False
        self._idle: list[Run] = []

    def is_valid_in(self, workspace: Workspace) -> bool:
        """Whether each name of a function or of a shared variable still means what it did."""
        plan, variables = self.plan, workspace.variables
        if plan.shared and (
            workspace.links != plan.links
            or any(home.get(name) is not link for home, name, link in plan.shared.values())
        ):
            return False
        is_current = plan.tier.interp.functions.generation == self.generation
        return is_current and all(variables.get(key) is None for key in self.function_keys)

    def start(self, workspace: Workspace, hidden: Variables, force: bool) -> Run | None:
        """A run with the variables loaded. Unless forced, None if they have other kinds now."""
        if not self.is_valid_in(workspace):
            return None
        run = self._idle.pop() if self._idle else Run(self)
        if run.load(workspace, hidden) or force:
            return run
        self.release(run)
        return None

    def release(self, run: Run) -> None:
        self._idle.append(run)


class _Homes(dict[str, Any]):
    """Shared variables, read and written as mirrors read and write a workspace's dict."""

    def get(self, key: str, default: Any = None) -> Any:
        return super().__getitem__(key).value

    __getitem__ = get

    def __setitem__(self, key: str, value: Any) -> None:
        super().__getitem__(key).value = value


class Run:
    """The memory of one call of a kernel. A recursive function may have several at once."""

    def __init__(self, kernel: Kernel) -> None:
        self.kernel, plan = kernel, kernel.plan
        self.interp = plan.tier.interp
        memory = bytearray(8 * plan.word_count)
        self.words, self.reals = memoryview(memory).cast("q"), memoryview(memory).cast("d")
        self.address = ctypes.addressof(ctypes.c_char.from_buffer(memory))
        self._visible: Mirrored = []
        self._hidden: Mirrored = []
        self._shared: Mirrored = []
        self._homes: Any = _Homes(
            {key + MANGLE_SUFFIX: link for key, (_, _, link) in plan.shared.items()}
        )
        for name, (offset, kind) in plan.variables.items():
            make = TableMirror if isinstance(kind, TableKind) else mirror_for
            mirror = make(self.words, self.reals, offset, kind, name in plan.written)
            groups = {"#": self._hidden, SHARED: self._shared}
            groups.get(name[0], self._visible).append((name + MANGLE_SUFFIX, mirror))
        self._handlers = {frame_layout.POLL: self._poll, frame_layout.MAKE_ROOM: self._make_room}
        self._handlers |= {callback.word: self._handler(callback) for callback in plan.callbacks}
        self._handlers |= {
            r.word: answerer(self.words, self.reals, self.spend, r) for r in plan.requests
        }
        for word, handler in self._handlers.items():
            self.words[word] = id(handler)
        for word in plan.streams:
            stream = plan.tier.stream(word)
            self.words[word] = get_data_address(stream.buffer)
            self.words[word + 1] = get_data_address(stream.cursor)
        self._cost = 0
        self._is_exposed = False
        self._workspace: Any = None
        self._bodies: dict[int, Callable[[], str | None]] = {}

    def load(self, workspace: Workspace, hidden: Variables) -> bool:
        if workspace is not self._workspace:
            self._workspace, self._bodies = workspace, {}
        variables = workspace.variables
        fits = [mirror.load(hidden, key) for key, mirror in self._hidden]
        fits += [mirror.load(self._homes, key) for key, mirror in self._shared]
        return all(fits + [mirror.load(variables, key) for key, mirror in self._visible])

    def execute(self, position: int, hidden: Variables) -> tuple[int, int]:
        """How the loop ended, and the number of iterations begun."""
        words, arena = self.words, self.kernel.plan.tier.arena
        for word, bound in zip(
            range(frame_layout.TEMPORARY_TOP, frame_layout.LOCAL_END + 1), arena
        ):
            words[word] = bound
        words[frame_layout.CALLS_LEFT] = min(self.interp.calls_left, _DEEPEST_RECURSION)
        words[frame_layout.ABORTED] = words[frame_layout.STALE] = words[frame_layout.QUIT] = 0
        words[frame_layout.POSITION] = position
        self._is_exposed = False
        self.interp.jit.active_frames.append(self)
        try:
            return self.kernel.function(self.address), words[frame_layout.POSITION]
        finally:
            self.interp.jit.active_frames.pop()
            self.spend(_ENTRY_COST + _cost_of(self._visible + self._hidden))
            self.write_back_variables()
            for key, mirror in self._hidden:
                mirror.save(hidden, key)
            if self._workspace is not self.interp.base:
                self._workspace, self._bodies = None, {}
            self.kernel.release(self)

    def _poll(self) -> int:
        self.words[frame_layout.NEXT_POLL] = self.words[frame_layout.WORK] + _POLL_INTERVAL
        return 0

    def _make_room(self) -> int:
        address, count = self.words[frame_layout.EXCHANGE : frame_layout.EXCHANGE + 2]
        mirrors = (part for _, mirror in self._visible + self._hidden for part in mirror.parts())
        for mirror in mirrors:
            if type(mirror) is MatrixMirror and self.address + 8 * mirror.offset == address:
                self.spend(mirror.cost + count // 64)
                with suppress(MemoryError):
                    mirror.make_room(check_element_count((count,)))
                    return True
        return False

    def spend(self, cost: int) -> None:
        """Count a crossing into Python. If these outweigh the work saved, tier 1 is faster."""
        self._cost += cost
        if self._cost > _REVIEW_INTERVAL:
            if self._cost > self.words[frame_layout.WORK] and self.kernel.site.may_give_up:
                self.kernel.is_losing = True
                self.words[frame_layout.QUIT] = 1
            self._cost = self.words[frame_layout.WORK] = self.words[frame_layout.NEXT_POLL] = 0

    def _handler(self, callback: Callback) -> Callable[[], int]:
        """The function that machine code calls to have tier 1 run a statement."""
        prepared: list[Callable[[], int]] = []

        def first_call() -> int:
            prepared.append(self._prepare(callback))
            self.words[callback.word] = id(prepared[0])
            return prepared[0]()

        return first_call

    def _prepare(self, callback: Callback) -> Callable[[], int]:
        kernel, word, position = self.kernel, callback.word, callback.statement.pos
        unit, functions = kernel.site.fragment(callback.statement), self.interp.functions
        shown, reloaded = crossing(kernel.plan, callback)
        shows = [
            (m.show, k) for k, m in self._visible if k in shown and isinstance(m, ScalarMirror)
        ]
        mirrors = [pair for pair in self._visible if pair[0] in reloaded]
        cost = CALLBACK_COST + len(shows) + _cost_of(mirrors)
        saves = shows + [(mirror.save, key) for key, mirror in mirrors]
        loads = [(mirror.load, key) for key, mirror in mirrors]

        def run_statement() -> int:
            variables = self._workspace.variables
            body = self._bodies.get(word)
            if body is None:
                body = self._bodies[word] = unit.bind_body(self._workspace)
            for save, key in saves:
                save(variables, key)
            # A statement's inner functions find their helpers through the workspace.
            variables["__builtins__"] = unit.namespace
            left_by = body()
            if self._is_exposed or functions.generation != kernel.generation:
                self._reload(variables)
            else:
                for load, key in loads:
                    load(variables, key)
            if not callback.reason:
                kernel.failures[position] += 1
                if kernel.plan.is_outdated:
                    self.words[frame_layout.QUIT] = 1
            self.spend(cost)
            return _OUTCOMES[left_by]

        return run_statement

    def write_back_variables(self) -> None:
        """Put every variable in the workspace, since a statement is reaching for them by name."""
        if not self._is_exposed:
            self._is_exposed = True
            for key, mirror in self._visible:
                mirror.save(self._workspace.variables, key)
            for key, mirror in self._shared:
                mirror.save(self._homes, key)

    def _reload(self, variables: Variables) -> None:
        self.write_back_variables()
        for key, mirror in self._visible:
            mirror.load(variables, key)
        for key, mirror in self._shared:
            mirror.load(self._homes, key)
        self._is_exposed = False
        self.spend(_cost_of(self._visible))
        if not self.kernel.is_valid_in(self._workspace):
            self.words[frame_layout.STALE] = self.words[frame_layout.QUIT] = 1


def _cost_of(mirrors: Mirrored) -> int:
    return sum(mirror.cost for _, mirror in mirrors)


def crossing(plan: Plan, callback: Callback) -> tuple[set[str], set[str]]:
    """The scalars that a statement only needs to see, and the variables to save and load again.

    An array that it reads may become shared, so one that machine code writes is loaded again too.
    """
    assigned = (find_assigned_names([callback.statement]) | {"ans"}) & plan.variables.keys()
    read = (
        find_referenced_names([callback.statement]) & plan.written & plan.variables.keys()
    ) - assigned
    scalars = {name for name in read if plan.variables[name][1] == SCALAR}
    shown, reloaded = (
        {name + MANGLE_SUFFIX for name in x} for x in (scalars, assigned | read - scalars)
    )
    return shown, reloaded
