"""A hot loop to a kernel: machine code that works on mirrors of the workspace's variables."""

from collections.abc import Callable
from functools import cache
from typing import Any

from pyoctave.compiler.scopes import find_assigned_names
from pyoctave.jit import frame_layout
from pyoctave.jit.compilation import Callback, Plan, Tally
from pyoctave.jit.expressions import progression_row
from pyoctave.jit.frame_layout import REAL, word_count
from pyoctave.jit.functions import call_user
from pyoctave.jit.llvm_builder import Code, Int, Pointer
from pyoctave.jit.python_calls import call_python
from pyoctave.jit.statements import Statements
from pyoctave.jit.types import RANGE, Kind, LambdaSite, MatrixKind
from pyoctave.jit.variable_slots import Place, RangePlace, place_for
from pyoctave.syntax import nodes as n

ENTRY = "kernel"
# Variables that no script can name. They hold what the outermost `for` runs over.
START, STEP, COUNT, LAST, VALUES = "#start", "#step", "#count", "#last", "#values"
CALLEE, INPUT, OUTPUT = "#function", "#in", "#out"


class _Position:
    """The count of iterations begun, kept where Python sets and reads it."""

    def __init__(self, word: Pointer) -> None:
        self.get, self.set = word.load, word.store


class LoopBody(Statements):
    """`kinds` has the kind of each variable that is defined as the loop turns hot."""

    def __init__(self, plan: Plan, site: LambdaSite, node: n.Loop, kinds: dict[str, Kind]) -> None:
        super().__init__(
            plan, Code(plan.module, ENTRY), site, None, {*kinds, *find_assigned_names(node)}
        )
        self.kinds = kinds
        self.call_user = call_user

    def new_place(self, name: str, kind: Kind) -> Place:
        if name not in self.plan.variables:
            self.plan.variables[name] = self.plan.reserve(word_count(kind)), kind
        if name not in self.bindings:  # the copy of what an inner `for` runs over
            self.note_written(name)
        offset, kind = self.plan.variables[name]
        make = RangePlace if kind == MatrixKind(REAL, RANGE) else place_for
        return make(self.code.env, offset, kind, False)

    def first_kind(self, name: str, assigned: Kind) -> Kind:
        if name in self.kinds:
            return self.kinds[name]
        return None if isinstance(assigned, frame_layout.BundleKind) else assigned

    def may_widen(self, name: str) -> bool:
        return name not in self.kinds

    def is_wary(self, node: n.Statement) -> bool:
        return node.pos in self.plan.wary

    def note_written(self, name: str) -> None:
        self.plan.written.add(name)

    def function(self, name: str) -> Any:
        self.plan.function_names.add(name)
        return super().function(name)

    def account(self, tally: Tally) -> None:
        super().account(tally)
        self.plan.gain += self.weight * (tally.work + 1 - tally.request_cost)

    def before_statement(self, tally: Tally) -> Callable[[], None]:
        code = self.code
        changing = [code.env.word(stream + 1).load().pointer() for stream in sorted(tally.streams)]
        changing += [code.env.word(at + part) for at in sorted(tally.undone) for part in (0, 1)]
        changing.append(code.env.word(frame_layout.WORK))
        before = [word.load() for word in changing]
        if tally.calls:
            code.guard(code.env.word(frame_layout.STALE).load().eq(0))

        def undo() -> None:
            code.jump_if(code.env.word(frame_layout.ABORTED).load().ne(0), self.abort)
            for word, content in zip(changing, before):
                word.store(content)

        return undo

    def fall_back(self, statement: n.Statement, reason: str, outcomes: dict[int, str]) -> None:
        code, word = self.code, self.plan.reserve(1)
        self.plan.callbacks.append(Callback(word, statement, reason, self.weight))
        outcome = call_python(code, word, self.abort)
        for number, label in outcomes.items():
            if number != frame_layout.NEXT:
                code.jump_if(outcome.eq(number), label)
        code.jump(outcomes[frame_layout.NEXT])

    def compile(self, node: n.Loop) -> None:
        code, done = self.code, self.code.label()
        if isinstance(node, n.For):
            if VALUES in self.kinds:
                row = self.variable(VALUES)
            else:
                start, step, count, last = (
                    self.variable(x).real for x in (START, STEP, COUNT, LAST)
                )
                row = progression_row(start, step, count.truncated(), last, last)
            position = _Position(code.env.word(frame_layout.POSITION))
            self.iterate(node, self.loop_variable(node), row, position, done, outermost=True)
        elif isinstance(node, n.While):
            self._while_statement(node, done, is_outermost=True)
        else:
            self._dountil_statement(node, done, is_outermost=True)
        for label, outcome in ((done, frame_layout.BREAK), (self.returned, frame_layout.RETURN)):
            code.start(label)
            code.leave(outcome)
        code.start(self.abort)
        code.leave(frame_layout.NEXT)
        code.finish(Int, exported=True)


@cache
def call_as_loop(position: int, count: int, nout: int) -> n.DoUntil:
    """A loop that calls `CALLEE` once, so that a hot recursion needs no entry of its own."""
    args: list[n.Expression] = [n.Name(position, f"{INPUT}{number}") for number in range(count)]
    targets: list[n.Target | n.Symbol] = [
        n.Name(position, f"{OUTPUT}{number}") for number in range(nout)
    ]
    call = n.MultiAssign(position, targets, n.Index(position, n.Name(position, CALLEE), "(", args))
    return n.DoUntil(
        position, [n.ExpressionStatement(position, call, False)], n.Number(position, 1.0, "1")
    )
