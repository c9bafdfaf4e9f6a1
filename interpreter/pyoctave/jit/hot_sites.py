"""A hot loop or function: compiling it, choosing among its kernels, and giving up on it."""

from typing import Any

from pyoctave.compiler.compiled_module import DECLINED, FINISHED, MANGLE_SUFFIX, PAUSED, RETURNED
from pyoctave.compiler.scopes import find_referenced_names
from pyoctave.jit import engine, frame_layout, loops
from pyoctave.jit.compilation import Plan
from pyoctave.jit.container_marshalling import table_kind
from pyoctave.jit.kernel import CALLBACK_COST, Kernel, Run, crossing
from pyoctave.jit.marshalling import MatrixMirror, Mirror, kind_of
from pyoctave.jit.state import JitState
from pyoctave.jit.types import SCALAR, Kind, LambdaSite, MatrixKind, TableKind, UnsupportedError
from pyoctave.runtime.code_unit import CodeUnit
from pyoctave.runtime.functions import NamedHandle
from pyoctave.runtime.workspace import Variables, Workspace
from pyoctave.syntax import nodes as n
from pyoctave.values.conversion import count_elements, encode_octave_string, get_shape
from pyoctave.values.parallel import MIN_PARALLEL_ELEMENT_COUNT, count_cores
from pyoctave.values.types import Range, Value
lazy from pyoctave.compiler.module import compile_block
lazy from pyoctave.runtime.loops import Loop

_MOST_KERNELS, _MOST_COMPILATIONS = 4, 30
_WORTH_VECTORISING = 10_000
_MOST_PASSES = 12
_MOST_NODES = 4000
_MAX_LOOP_DEPTH = 24  # LLVM's time grows with about the fourth power of the depth
_MOST_REFUSED_CALLS = 3
_MANY_FAILURES = 20
_SECONDS_PER_WORK = 30e-9
_LEAST_SAVING = 0.02  # seconds
_OUTCOMES = {
    frame_layout.BREAK: FINISHED,
    frame_layout.RETURN: RETURNED,
    frame_layout.CONTINUE: PAUSED,
}


class _RefusedError(Exception):
    """A guard failed in a call from tier 1, which then makes the call itself."""


class HotSite:
    def __init__(self, tier: JitState, unit: CodeUnit, node: n.Loop | n.Function) -> None:
        self.tier, self.unit, self.node = tier, unit, node
        self.jit = tier.interp.jit
        self.may_give_up = not self.jit.eager
        self._kernels: dict[Any, list[Kernel]] = {}
        self._compilations = self._refusals = 0
        self._wary: set[int] = set()
        self._fragments: dict[tuple[int, type], CodeUnit] = {}
        self._owner = ""
        self._is_recursion = isinstance(node, n.Function)

    def run_loop(self, loop: Loop | None, moved: Variables | None) -> int:
        """Run the rest of a loop, from the start of the iteration that has just begun."""
        interp = self.tier.interp
        frame = interp.get_frame()
        assert frame is not None
        workspace = frame.workspace
        if workspace is None:
            function = self.unit.functions.get(frame.python_frame.f_code.co_name)
            workspace = Workspace(interp, function)
            workspace.variables.update(moved or {})
            (moved or {}).clear()
        self._owner = self.unit.compiled.function_names[frame.python_frame.f_code.co_name]
        hidden = _iteration_values(loop)
        first = loop.iteration_index if loop else 0
        try:
            values = hidden.get(loops.VALUES + MANGLE_SUFFIX)
            if values is not None and not _is_row(values):
                if kind_of(values) != SCALAR:
                    self._give_up("it does not run over a row of numbers")
                return DECLINED
            assert not isinstance(self.node, n.Function)
            run = self._start(self.node, workspace, hidden, loop)
            if run is None:
                return DECLINED
            outcome, begun = run.execute(first, hidden)
        finally:
            if moved is not None:
                moved.update(workspace.variables)
                workspace.variables.clear()
        self._review(run.kernel)
        if loop and outcome == frame_layout.CONTINUE:
            loop.skip(begun - first - 1)
        return _OUTCOMES[outcome]

    def run_call(self, nout: int, args: tuple[Value, ...]) -> Any:
        function = next(
            f for f in self.unit.functions.values() if f.definition.pos == self.node.pos
        )
        given = [arg for arg in args if arg is not None]
        wanted = max(nout, 1)
        hidden = {f"{loops.INPUT}{number}{MANGLE_SUFFIX}": arg for number, arg in enumerate(given)}
        hidden[loops.CALLEE + MANGLE_SUFFIX] = NamedHandle(function.name, self.unit, function)
        if type(nout) is not int or (
            not nout and "nargout" in find_referenced_names(self.node.body)
        ):
            return None
        node = loops.call_as_loop(self.node.pos, len(given), wanted)
        run = self._start(node, Workspace(self.tier.interp), hidden, None, wanted)
        if run is None:
            return None
        try:
            run.execute(0, hidden)
        except _RefusedError:
            self._review(run.kernel)
            self._refusals += 1
            if self._refusals > _MOST_REFUSED_CALLS:
                self._give_up("its guards keep failing")
            return None
        self._review(run.kernel)
        results = tuple(
            hidden[f"{loops.OUTPUT}{number}{MANGLE_SUFFIX}"] for number in range(wanted)
        )
        return results if nout > 1 else results[0]

    def fragment(self, statement: n.Statement) -> CodeUnit:
        """The tier 1 code of one statement of the loop."""
        if self._is_recursion:
            raise _RefusedError
        key = statement.pos, type(statement)
        if key not in self._fragments:
            interp, source = self.tier.interp, self.unit.source
            compiled = compile_block(
                source, [statement], interp.functions.builtin_names, self._owner
            )
            self._fragments[key] = CodeUnit(
                interp, source, compiled, self.unit.scope, is_fragment=True
            )
        return self._fragments[key]

    def _start(
        self,
        node: n.Loop,
        workspace: Workspace,
        hidden: Variables,
        loop: Loop | None,
        form: Any = None,
    ) -> Run | None:
        kernels = self._kernels.setdefault((form, *hidden), [])
        for kernel in kernels:
            if run := kernel.start(workspace, hidden, force=False):
                return run
        generation = self.tier.interp.functions.generation
        kernels[:] = [kernel for kernel in kernels if kernel.generation == generation]
        if len(kernels) >= _MOST_KERNELS or self._compilations >= _MOST_COMPILATIONS:
            self._give_up("its variables keep changing their classes")
            return None
        try:
            plan = self._plan(node, workspace, hidden)
            values = (workspace.variables.get(name + MANGLE_SUFFIX) for name in plan.variables)
            longest = max(
                (count_elements(value) for value in values if value is not None), default=0
            )
            if plan.maps_arrays and longest >= MIN_PARALLEL_ELEMENT_COUNT and count_cores() > 1:
                raise UnsupportedError(
                    "the baseline compiler spreads its long arrays over all cores"
                )
            if self.may_give_up and not self._is_worth_it(plan, loop):
                return None
        except UnsupportedError as problem:
            self._give_up(str(problem))
            return None
        self._compilations += 1
        vectorises = plan.has_array_loops and longest >= _WORTH_VECTORISING
        try:
            entry_point = engine.load(plan.module.text(), vectorises)
        except engine.UnavailableError as error:
            self.jit.disable(error)
            return None
        kernels.insert(0, Kernel(self, plan, entry_point))
        self._explain("compiled", plan)
        return kernels[0].start(workspace, hidden, force=True)

    def _plan(self, node: n.Loop, workspace: Workspace, hidden: Variables) -> Plan:
        variables = workspace.variables
        if sum(1 for _ in n.walk(node)) > _MOST_NODES:
            raise UnsupportedError("it is too long")
        if _get_loop_depth(node) > _MAX_LOOP_DEPTH:
            raise UnsupportedError("its loops are nested too deeply")
        values = {
            name: variables.get(name + MANGLE_SUFFIX)
            for name in sorted(find_referenced_names(node))
        }
        values |= {key[:-1]: value for key, value in hidden.items()}
        kinds: dict[str, Kind] = {
            name: kind_of(value) or (table_kind(value) if not self._wary else None)
            for name, value in values.items()
            if value is not None
        }
        if isinstance(node, n.For):
            kinds[getattr(node.targets[0], "name", "")] = SCALAR
        for name in _loop_counters(node):
            if getattr(values[name], "shape", None) == (1, 0):
                kinds[name] = SCALAR
        del values
        site, hints = LambdaSite(self.unit.scope, self.unit.source, node.pos), dict[Any, Kind]()
        for _ in range(_MOST_PASSES):
            plan = Plan(self.tier, workspace.links, hints, self._wary)
            loops.LoopBody(plan, site, node, kinds).compile(node)
            # Loading a whole table again for one statement would make the loop quadratic.
            reloaded = {k for c in plan.callbacks if c.reason for k in crossing(plan, c)[1]}
            tables = [
                k
                for k in kinds
                if isinstance(kinds[k], TableKind) and k + MANGLE_SUFFIX in reloaded
            ]
            if tables and not plan.needs_another_pass:
                kinds |= dict.fromkeys(tables)
            elif not plan.needs_another_pass:
                return plan
        raise UnsupportedError("its variables keep changing their classes")

    def _is_worth_it(self, plan: Plan, loop: Loop | None) -> bool:
        """Raises if machine code would never pay, and says no if it would not pay yet."""
        costs = {
            name + MANGLE_SUFFIX: Mirror.cost if kind == SCALAR else MatrixMirror.cost
            for name, (_, kind) in plan.variables.items()
        }
        handed_back = [callback for callback in plan.callbacks if callback.reason]
        saving = plan.gain
        for callback in handed_back:
            shown, reloaded = crossing(plan, callback)
            cost = CALLBACK_COST + len(shown) + sum(costs[key] for key in reloaded)
            saving -= callback.weight * cost
        # An inner loop may run far longer than was guessed. Then only a trial can tell.
        may_gain = saving > 0 or plan.has_native_inner_loop
        if not may_gain or (self._is_recursion and handed_back):
            raise UnsupportedError(
                f"it is mostly {handed_back[0].reason if handed_back else 'calls'}"
            )
        passes = self.unit.hotness_counters[self.node.pos].passes + (
            loop.count - loop.iteration_index if loop else 0
        )
        has_arrays = any(isinstance(kind, MatrixKind) for _, kind in plan.variables.values())
        is_sure = plan.is_open_ended or (has_arrays and not handed_back)
        if is_sure or saving * passes * _SECONDS_PER_WORK > _LEAST_SAVING:
            return True
        wait = int(_LEAST_SAVING / (saving * _SECONDS_PER_WORK)) + 1
        self.unit.hotness_counters[self.node.pos].passes += wait
        self.unit.set_ticks(self.node.pos, wait)
        return False

    def _review(self, kernel: Kernel) -> None:
        """Have a loop compiled again if it met what the compiler did not know of."""
        if kernel.plan.is_outdated:
            self._kernels.clear()
            return
        if not kernel.is_losing:
            return
        failing = {
            position for position, count in kernel.failures.items() if count > _MANY_FAILURES
        }
        if failing <= self._wary:
            self._give_up("it spent more time falling back to the baseline compiler than it saved")
        self._wary |= failing
        self._kernels.clear()

    def _give_up(self, reason: str) -> None:
        self.unit.set_ticks(self.node.pos, None)
        self._explain(f"not compiled: {reason}")

    def _explain(self, verdict: str, plan: Plan | None = None) -> None:
        if not self.jit.explain_enabled:
            return
        source = self.unit.source
        what = f"function {self.node.name}" if isinstance(self.node, n.Function) else "loop"
        place = f"{self.unit.name or 'input'}:{source.get_location(self.node.pos).line}"
        lines = [f"jit: {place}: {what} {verdict}"]
        for callback in plan.callbacks if plan else ():
            if callback.reason:
                line = source.get_location(callback.statement.pos).line
                lines.append(
                    f"jit:   line {line} stays in the baseline compiler: {callback.reason}"
                )
        self.tier.interp.write_error(encode_octave_string("\n".join(lines) + "\n"))


def _iteration_values(loop: Loop | None) -> Variables:
    """The hidden variables that say what a `for` loop runs over."""
    if loop is None:
        return {}
    values = loop.values
    if type(values) is tuple:
        start, step = values[0] + 0.0, values[1]
        last = start + (loop.count - 1) * step
    elif type(values) is Range:
        start, step, last = values.start, values.step, values.last
    else:
        return {loops.VALUES + MANGLE_SUFFIX: values}
    numbers = (start, step, float(min(loop.count, 2**62)), last)
    names = (loops.START, loops.STEP, loops.COUNT, loops.LAST)
    return {name + MANGLE_SUFFIX: number for name, number in zip(names, numbers)}


def _is_row(value: Value) -> bool:
    return isinstance(kind_of(value), MatrixKind) and get_shape(value)[0] == 1


def _get_loop_depth(loop: n.Loop) -> int:
    """Return the length of the longest chain of nested loops, `loop` included."""
    depth, level = 0, [loop]
    while level:
        depth += 1
        children = (n.walk(outer.body, skip=n.LOOP_TYPES) for outer in level)
        level = [node for nodes in children for node in nodes if isinstance(node, n.LOOP_TYPES)]
    return depth


def _loop_counters(node: n.Loop) -> set[str]:
    loops_inside = [inner for inner in n.walk(node) if isinstance(inner, n.For)]
    return {loop.targets[0].name for loop in loops_inside if isinstance(loop.targets[0], n.Name)}
