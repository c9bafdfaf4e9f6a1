"""Statements to machine code.

A statement runs all its guards before any of its effects. So when a guard fails, tier 1 can run
that one statement from the start, and machine code carries on after it.
"""

from abc import abstractmethod
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any, NamedTuple

from pyoctave.jit import frame_layout
from pyoctave.jit.arithmetic import same_contents
from pyoctave.jit.assignments import Assignments
from pyoctave.jit.compilation import Plan, Tally
from pyoctave.jit.frame_layout import EMPTY_ROW, TAG
from pyoctave.jit.ir_values import Matrix, Native, Scalar, as_matrix, count_work, settled
from pyoctave.jit.llvm_builder import Code, Flag
from pyoctave.jit.python_calls import call_python
from pyoctave.jit.types import PLAIN, SCALAR, LambdaSite, MatrixKind, UnsupportedError
from pyoctave.jit.variable_slots import Place
from pyoctave.syntax import nodes as n
from pyoctave.syntax.nodes import Block, Expression, Statement

# Guesses at how often code runs, relative to the code around it.
_IN_LOOP, _IN_BRANCH = 10, 0.4


class LoopLabels(NamedTuple):
    again: str
    done: str


class Statements(Assignments):
    """The body of a hot loop or of a function."""

    def __init__(self, plan: Plan, code: Code, site: LambdaSite, key: Any, names: set[str]) -> None:
        super().__init__(plan, code, site, key, names)
        self.loops: list[LoopLabels] = []
        self.weight = 1.0
        self.branches = 0  # how many are around the code being compiled
        self.may_have_returned = False
        self.abort = code.failure  # where to go when Python has raised an exception
        self.returned = code.label()
        self.first_temporary = code.env.word(frame_layout.TEMPORARY_TOP).load()

    @abstractmethod
    def is_wary(self, node: Statement) -> bool: ...

    @abstractmethod
    def fall_back(self, statement: Statement, reason: str, outcomes: dict[int, str]) -> None:
        """Have tier 1 run a statement, and jump to the label for the way in which it ended."""

    def before_statement(self, tally: Tally) -> Callable[[], None]:
        """Code to put in front of a compiled statement. It gives what undoes it on failure."""
        return lambda: None

    def attempt(
        self, statement: Statement, emit: Callable[[], None], outcomes: dict[int, str]
    ) -> None:
        """Compile something that ends in a jump, with `statement` to stand in for it."""
        code, plan = self.code, self.plan
        start, guards, requests = len(code.lines), code.guards, len(plan.requests)
        known = set(self.places), set(plan.variables)
        tally = self.tally = Tally(self.is_wary(statement))
        outer_failure, failure = code.failure, code.label()
        code.failure = failure
        try:
            emit()
        except UnsupportedError as problem:
            del code.lines[start:], plan.requests[requests:]
            self.places = {name: self.places[name] for name in self.places if name in known[0]}
            kept = known[1] | plan.shared.keys()
            plan.variables = {name: at for name, at in plan.variables.items() if name in kept}
            code.failure = outer_failure
            self.fall_back(statement, str(problem), outcomes)
            return
        body, code.lines[start:] = code.lines[start:], []
        undo = self.before_statement(tally)
        if tally.work >= 10 or tally.calls:
            code.env.word(frame_layout.TEMPORARY_TOP).store(self.first_temporary)
        count_work(code, tally.work + 1)
        code.start(code.label())
        code.lines += body
        code.failure = outer_failure
        self.account(tally)
        if code.guards > guards or tally.calls or len(plan.requests) > requests:
            code.start(failure)
            undo()
            self.fall_back(statement, "", outcomes)

    def account(self, tally: Tally) -> None:
        self.plan.streams |= tally.streams

    def outcomes(self, onward: str) -> dict[int, str]:
        labels = {frame_layout.NEXT: onward, frame_layout.RETURN: self.returned}
        if self.loops:
            labels |= {
                frame_layout.BREAK: self.loops[-1].done,
                frame_layout.CONTINUE: self.loops[-1].again,
            }
        return labels

    def block(self, statements: Block, factor: float = 1) -> None:
        self.weight *= factor
        self.branches += factor < 1
        for statement in statements:
            onward = self.code.label()
            emit = getattr(self, f"_{type(statement).__name__.lower()}_statement", None)
            if emit is None:
                self.fall_back(statement, "this kind of statement", self.outcomes(onward))
            else:
                emit(statement, onward)
            self.code.start(onward)
        self.weight /= factor
        self.branches -= factor < 1

    def _expressionstatement_statement(self, node: n.ExpressionStatement, onward: str) -> None:
        def emit() -> None:
            expression = n.strip_parentheses(node.expression)
            if node.prints_result:
                raise UnsupportedError("a statement that shows its result")
            if isinstance(expression, n.Assign):
                self.assignment(expression)
            elif isinstance(expression, n.Increment):
                one = n.Number(node.pos, 1.0, "1")
                self.assignment(n.Assign(node.pos, expression.target, expression.op, one))
            elif isinstance(expression, n.MultiAssign):
                self.unpack(expression)
            else:
                raise UnsupportedError("a call for its effect")
            self.code.jump(onward)

        self.attempt(node, emit, {frame_layout.NEXT: onward})

    def test(self, node: Expression, yes: str, no: str) -> None:
        stand_in = n.If(node.pos, [n.Branch(node.pos, node, [n.Jump(node.pos, "return")])], [])
        self.attempt(
            stand_in,
            lambda: self.code.branch(self.condition(node), yes, no),
            {frame_layout.NEXT: no, frame_layout.RETURN: yes},
        )

    def _if_statement(self, node: n.If, onward: str) -> None:
        code = self.code
        for branch in node.branches:
            taken, passed = code.label(), code.label()
            self.test(branch.test, taken, passed)
            code.start(taken)
            self.block(branch.body, _IN_BRANCH)
            code.jump(onward)
            code.start(passed)
        self.block(node.otherwise, _IN_BRANCH)

    def _matches(self, subject: Native, label: Expression) -> Flag:
        items = [label]
        if isinstance(label, n.Matrix) and label.bracket == "{":
            items = [item for row in label.rows for item in row]
        found = self.code.flag(False)
        for item in items:
            found |= same_contents(subject, self.value(item))
        return found

    def _switch_statement(self, node: n.Switch, onward: str) -> None:
        code = self.code
        bodies = [(code.label(), branch.body) for branch in node.branches]
        bodies.append((code.label(), node.otherwise))

        def choose() -> None:
            subject = settled(self.value(node.subject))
            for branch, (label, _) in zip(node.branches, bodies):
                code.jump_if(self._matches(subject, branch.test), label)
            code.jump(bodies[-1][0])

        self.attempt(node, choose, self.outcomes(onward))
        for label, body in bodies:
            code.start(label)
            self.block(body, _IN_BRANCH)
            code.jump(onward)

    def _jump_statement(self, node: n.Jump, onward: str) -> None:
        self.may_have_returned |= node.keyword == "return"
        outcome = {
            "break": frame_layout.BREAK,
            "continue": frame_layout.CONTINUE,
            "return": frame_layout.RETURN,
        }
        self.code.jump(self.outcomes(onward)[outcome[node.keyword]])

    def poll(self) -> None:
        """Now and then let Python handle Ctrl-C and run its other threads."""
        code = self.code
        count_work(code, 1)
        with code.when(
            code.env.word(frame_layout.WORK).load() > code.env.word(frame_layout.NEXT_POLL).load()
        ):
            call_python(code, frame_layout.POLL, self.abort)

    @contextmanager
    def loop(self, body: Block, done: str, is_outermost: bool = False) -> Iterator[None]:
        """Compile a loop's body. What the caller emits meanwhile comes between iterations."""
        code = self.code
        labels, top = LoopLabels(code.label(), done), code.label()
        self.plan.is_open_ended |= not is_outermost
        code.start(top)
        yield
        self.loops.append(labels)
        crossings = self.plan.crossings
        self.block(body, 1 if is_outermost else _IN_LOOP)
        self.plan.has_native_inner_loop |= not is_outermost and crossings == self.plan.crossings
        self.loops.pop()
        code.start(labels.again)
        self.poll()
        if is_outermost:
            with code.when(code.env.word(frame_layout.QUIT).load().ne(0)):
                code.leave(frame_layout.CONTINUE)
        code.jump(top)

    def _while_statement(self, node: n.While, done: str, is_outermost: bool = False) -> None:
        with self.loop(node.body, done, is_outermost):
            body = self.code.label()
            self.test(node.test, body, done)
            self.code.start(body)

    def _dountil_statement(self, node: n.DoUntil, done: str, is_outermost: bool = False) -> None:
        code = self.code
        has_run, body = code.cell(False), code.label()
        with self.loop(node.body, done, is_outermost):
            code.jump_if(~has_run.get(), body)
            self.test(node.test, done, body)
            code.start(body)
            has_run.set(True)

    def loop_variable(self, node: n.For) -> Place:
        if len(node.targets) != 1 or not isinstance(node.targets[0], n.Name):
            raise UnsupportedError("this kind of loop variable")
        place, _ = self.destination(node.targets[0], SCALAR, insist=False)
        if place.kind != SCALAR:
            raise UnsupportedError("a loop variable that also holds arrays")
        return place

    def _for_statement(self, node: n.For, done: str) -> None:
        code, values, begin = self.code, n.strip_parentheses(node.values), self.code.label()
        prepared: list[Any] = []

        def prepare() -> None:
            variable = self.loop_variable(node)
            if isinstance(values, n.Colon):
                row = self.value(values)
                with code.when(row.columns.eq(0)):
                    variable.word(TAG).store(EMPTY_ROW)
            else:
                matrix = as_matrix(self.value(values))
                code.guard(matrix.rows.eq(1) & (matrix.columns > 0))
                # The body may change the variables that the values came from.
                copy = self.new_place(f"#{node.pos}", MatrixKind(matrix.element))
                copy.prepare(matrix.with_form(PLAIN))()
                row = copy.read()
            prepared.extend((variable, row))
            code.jump(begin)

        self.attempt(node, prepare, self.outcomes(done))
        if prepared:
            code.start(begin)
            self.iterate(node, prepared[0], prepared[1], code.cell(0), done)

    def iterate(
        self,
        node: n.For,
        variable: Place,
        row: Matrix,
        begun: Any,
        done: str,
        outermost: bool = False,
    ) -> None:
        with self.loop(node.body, done, outermost):
            number = begun.get()
            self.code.jump_if(number >= row.columns, done)
            begun.set(number + 1)
            variable.prepare(Scalar.from_element(row.at(self.code.integer(0), number), row))()
