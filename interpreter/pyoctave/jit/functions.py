"""Users' functions in machine code, one version for each set of argument kinds.

Such a function has no effects. So when one of its guards fails it simply gives up, as do its
callers, and tier 1 runs the loop's statement that called it.
"""

from itertools import takewhile
from typing import Any, NamedTuple

from pyoctave.compiler.scopes import find_function_variables
from pyoctave.jit import frame_layout
from pyoctave.jit.compilation import Plan, Tally
from pyoctave.jit.expressions import Expressions
from pyoctave.jit.frame_layout import word_count
from pyoctave.jit.ir_values import Native, Scalar, assembled, flattened, settled
from pyoctave.jit.llvm_builder import Code, Flag, Pointer
from pyoctave.jit.statements import Statements
from pyoctave.jit.types import SCALAR, BundleKind, Kind, LambdaSite, UnsupportedError
from pyoctave.jit.variable_slots import Place, place_for
from pyoctave.runtime.code_unit import UserFunction
from pyoctave.syntax.nodes import Block, Declare, Function, Statement

_MOST_VERSIONS = 60
_CALL_WORK = 12


class Version(NamedTuple):
    symbol: str
    results: tuple[Kind, ...]
    streams: set[int]  # the random streams that it draws from
    undone: set[int]  # where the shared scalars that it changes lie


class FunctionBody(Statements):
    def __init__(
        self, plan: Plan, code: Code, function: UserFunction, node: Function, key: Any
    ) -> None:
        site = LambdaSite(function.unit.scope, function.unit.source, node.pos)
        super().__init__(
            plan, code, site, key, find_function_variables(node) | {"nargin", "nargout"}
        )
        self.call_user = call_user
        self.streams: set[int] = set()
        self.undone: set[int] = set()
        self.shared: dict[str, Place] = {}
        self.problem = ""  # why it would give up on every call

    def link(self, function: UserFunction, body: Block) -> Block:
        """Take the `global` and `persistent` lines at the top of a body, and give the rest."""
        declarations: list[Any] = list(takewhile(lambda node: isinstance(node, Declare), body))
        for declaration in declarations:
            is_global = declaration.keyword == "global"
            home = self.plan.tier.interp.globals if is_global else function.persistent
            for name in (variable.name for variable in declaration.variables):
                is_named = name in (*function.definition.params, *function.definition.outputs)
                if is_named or name not in home:
                    raise UnsupportedError(f"'{name}', which is {declaration.keyword}")
                self.places[name] = self.shared[name] = self.plan.shared_place(
                    self.code, home, name
                )
        return body[len(declarations) :]

    def note_written(self, name: str) -> None:
        """A call that gives up must leave nothing changed, and only a scalar is easily put back."""
        if name in self.shared:
            if self.shared[name].kind != SCALAR:
                raise UnsupportedError(f"a change to the shared array '{name}'")
            self.undone.add(self.shared[name].offset)

    def new_place(self, name: str, kind: Kind) -> Place:
        return place_for(self.code.words(word_count(kind)), 0, kind, is_local=True)

    def first_kind(self, name: str, assigned: Kind) -> Kind:
        return assigned

    def may_widen(self, name: str) -> bool:
        return True

    def is_wary(self, node: Statement) -> bool:
        return self.key[-1]

    def account(self, tally: Tally) -> None:
        super().account(tally)
        self.streams |= tally.streams
        self.undone |= tally.undone

    def widened(self, kind: Kind, arriving: Kind, to_array: bool) -> Kind:
        if isinstance(arriving, BundleKind) and kind == SCALAR:
            return arriving
        kind = super().widened(kind, arriving, to_array)
        if isinstance(kind, BundleKind) and isinstance(arriving, BundleKind) and not kind.owner:
            added = (pair for pair in arriving.members if pair[0] not in dict(kind.members))
            return kind._replace(members=(*kind.members, *added))
        return kind

    def fall_back(self, statement: Statement, reason: str, outcomes: dict[int, str]) -> None:
        if reason and not (self.branches or self.may_have_returned):
            self.problem = self.problem or reason
        self.code.jump(self.abort)


def call_user(
    caller: Expressions, function: UserFunction, args: list[Native], nout: int
) -> list[Native]:
    plan, code = caller.plan, caller.code
    key = (function, tuple(arg.kind for arg in args), nout, caller.tally.is_wary)
    if key not in plan.functions:
        try:
            _compile(plan, key)
        except UnsupportedError as problem:
            plan.functions[key] = UnsupportedError(f"'{function.name}', because of {problem}")
    version = plan.functions[key]
    if isinstance(version, UnsupportedError):
        raise version
    plan.is_open_ended = True
    caller.tally.streams |= version.streams
    caller.tally.undone |= version.undone
    caller.tally.work += _CALL_WORK
    out = code.words(sum(map(word_count, version.results)) + 1)
    registers = [part for arg in args for part in flattened(arg)]
    code.guard(code.call(Flag, version.symbol, code.env, out, *registers))
    numbers = iter(range(2**16))
    results = [
        assembled(kind, lambda kind: out.word(next(numbers)).load(kind)) for kind in version.results
    ]
    for result in results:
        if hasattr(result, "is_temporary"):
            result.is_temporary = True
    return results


def _compile(plan: Plan, key: Any) -> None:
    function, kinds, nout, _ = key
    definition = function.definition
    params, outputs = definition.params, definition.outputs
    if function.unit.has_nested_functions:
        raise UnsupportedError("nested functions")
    if "varargin" in params or "varargout" in outputs or len(plan.functions) > _MOST_VERSIONS:
        raise UnsupportedError("its variable number of arguments")
    if len(kinds) > len(params) or nout > len(outputs):
        raise UnsupportedError("too many arguments")
    node = plan.tier.node_at(function.unit.source, definition.pos)
    assert isinstance(node, Function)
    if any(parameter.default for parameter in node.params[len(kinds) :]):
        raise UnsupportedError("a default argument")
    code = Code(plan.module, f"function{len(plan.functions)}")
    out = code.parameter(Pointer)
    body = FunctionBody(plan, code, function, node, key)
    guessed = plan.hints.get((key, "#results"), (SCALAR,) * nout)
    plan.functions[key] = Version(code.name, guessed, body.streams, body.undone)
    # Callers that were compiled while this one was unfinished link to this if it fails.
    try:
        node = node._replace(body=body.link(function, node.body))
        results = _compile_body(
            body, node, [assembled(k, code.parameter) for k in kinds], nout, out
        )
    except UnsupportedError:
        code.lines = []
        code.leave(False)
        raise
    finally:
        code.finish(Flag)
    if results != guessed:
        plan.hint((key, "#results"), results)
    plan.functions[key] = Version(code.name, results, body.streams, body.undone)


def _compile_body(
    body: FunctionBody, node: Function, args: list[Native], nout: int, out: Pointer
) -> tuple[Kind, ...]:
    code = body.code
    calls_left, local_top = (
        code.env.word(frame_layout.CALLS_LEFT),
        code.env.word(frame_layout.LOCAL_TOP),
    )
    calls_before, locals_before = calls_left.load(), local_top.load()
    code.guard(calls_before > 0)
    calls_left.store(calls_before - 1)
    body.poll()
    counts = {"nargin": len(args), "nargout": nout}
    bound = [(name, Scalar(code.real(float(count)))) for name, count in counts.items()]
    for name, value in [*bound, *zip((parameter.name for parameter in node.params), args)]:
        if name != "~":
            body.place(name, value.kind).bind(value)
    body.block(node.body)
    if body.problem:
        raise UnsupportedError(body.problem)
    code.start(body.returned)
    code.env.word(frame_layout.TEMPORARY_TOP).store(body.first_temporary)
    results = [settled(body.variable(name), private=True) for name in node.outputs[:nout]]
    for number, part in enumerate(part for result in results for part in flattened(result)):
        out.word(number).store(part)
    for succeeded in (True, False):
        if not succeeded:
            code.start(body.abort)
        calls_left.store(calls_before)
        local_top.store(locals_before)
        code.leave(succeeded)
    return tuple(result.kind for result in results)
