"""Statements to Python statements."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from typing import assert_never

from pyoctave.compiler.assignments import AssignmentCompiler
from pyoctave.compiler.code_writer import (
    CodeWriter,
    ModuleWriter,
    format_tuple,
    mangle_name,
    tag_source_offset,
)
from pyoctave.compiler.compiled_module import FINISHED, OUTLINED_PREFIX, PAUSED, RETURNED
from pyoctave.compiler.scopes import (
    ARGUMENT_COUNT_NAMES,
    MAX_BLOCK_DEPTH,
    Scope,
    find_free_names,
    find_referenced_names,
)
from pyoctave.syntax import nodes as n
from pyoctave.syntax.nodes import Block, Expression, Loop, Statement
from pyoctave.syntax.source import ParseError, Source
from pyoctave.syntax.unparse import unparse_function

_MAX_ELIF_CHAIN_LENGTH = 12

type _Clause = tuple[int, Callable[[], str], Block]  # source offset, test compiler, body


class BodyCompiler(AssignmentCompiler):
    """The body of one script, function or anonymous function.

    A body in a workspace returns the jump keyword that ended it, or None if it ran to completion.
    """

    def __init__(
        self,
        module: ModuleWriter,
        source: Source,
        function_name: str,
        scope: Scope,
        in_workspace: bool,
    ) -> None:
        super().__init__(module, scope, in_workspace)
        self.source = source
        self.function_name = function_name
        self.out = CodeWriter()
        self.inner_functions = CodeWriter()
        self.return_statement = "return 'return'"
        self.in_outer_loop = False  # whether a loop that is not in `out` encloses the code
        self.define_function: Callable[[n.Function], None] = lambda function: None
        self._loop_depth = self._outermost_loop_offset = 0
        self._block_depth = 0
        self._cleanups: list[tuple[str, int]] = []  # pending error symbols, with loop depths

    def format_global_declaration(self) -> str:
        """Return the `global` statement that directs assignments to the workspace."""
        names = sorted({*self.scope.variables, "ans"}) if self.in_workspace else []
        return f"global {', '.join(map(self.get_slot, names))}" if names else "pass"

    @contextmanager
    def _open_inner_function(self, offset: int) -> Iterator[str]:
        symbol = self.module.allocate_symbol(OUTLINED_PREFIX)
        self.module.function_names[symbol] = self.function_name
        saved = self.out, self._loop_depth, self._block_depth, self.in_outer_loop
        self.in_outer_loop = self.in_outer_loop or self._loop_depth > 0
        self.out, self._loop_depth, self._block_depth = CodeWriter(), 0, 0
        cleanups, self._cleanups = self._cleanups, []
        with self.out.open_block(offset, f"def {symbol}()"):
            self.out.add_line(offset, self.format_global_declaration())
            yield symbol
        self.inner_functions.extend(self.out)
        self.out, self._loop_depth, self._block_depth, self.in_outer_loop = saved
        self._cleanups = cleanups

    def outline_expression(self, offset: int, code: str) -> str:
        with self._open_inner_function(offset) as symbol:
            self.out.add_line(offset, f"return {code}")
        return f"{symbol}()"

    def compile_closure(self, node: n.Lambda) -> str:
        captured = sorted(
            name for name in find_free_names(node) if self.scope.may_be_variable(name)
        )
        if node.pos not in self.module.lambda_symbols:
            self.module.lambda_symbols[node.pos] = self._emit_closure_factory(node, captured)
        values = ", ".join(map(self.get_slot, captured))
        return f"{self.module.lambda_symbols[node.pos]}.make({values})"

    def _emit_closure_factory(self, node: n.Lambda, captured: list[str]) -> str:
        params = [parameter.name for parameter in node.params]
        argument_counts = find_referenced_names(node.body) & {*ARGUMENT_COUNT_NAMES}
        variables = (self.scope.variables & {*captured}) | {*params} | argument_counts
        scope = Scope(frozenset(variables), self.scope.is_open)
        body = BodyCompiler(self.module, self.source, "@<anonymous>", scope, in_workspace=False)
        body.is_repeated = True
        body.emit_prologue(node.pos, node.params, None, argument_counts)
        body.emit_defaults(node.params)
        body.out.add_line(node.pos, f"if nout == 1: return {body.compile_single_value(node.body)}")
        body.is_repeated = False
        body.out.add_line(
            node.pos, f"return to_results(nout, {body.compile_results(node.body, 'nout')})"
        )
        factory = self.module.allocate_symbol("closure_factory")
        symbol = self.module.allocate_symbol("anonymous")
        self.module.function_names[symbol] = body.function_name
        header = f"def {factory}({', '.join(map(mangle_name, captured))})"
        with self.module.open_block(node.pos, header):
            with self.module.open_block(node.pos, format_signature(symbol, params)):
                self.module.extend(body.inner_functions)
                self.module.extend(body.out)
            self.module.add_line(node.pos, f"return {symbol}")
        metadata = f"{node.pos}, {unparse_function(node)!r}, {params!r}, {captured!r}"
        return self.module.intern_constant(
            node.pos, f"AnonymousFunctionCode(unit, {factory}, {metadata})"
        )

    def emit_prologue(
        self,
        offset: int,
        params: Sequence[n.Parameter],
        max_output_count: int | None,
        argument_counts: set[str],
    ) -> None:
        """Emit the arity checks and implicit variables of a function from `format_signature`."""
        names = [parameter.name for parameter in params]
        fixed_slots = _get_parameter_slots(names)
        tests = ["extra_args"] if len(fixed_slots) == len(names) else []
        tests += [] if max_output_count is None else [f"nout > {max_output_count}"]
        if tests:
            excess_args = "extra_args" if "extra_args" in tests else "()"
            name = f"unit.get_function_name({self.function_name!r})"
            self.out.add_line(
                offset, f"if {' or '.join(tests)}: raise_arity_error({name}, {excess_args})"
            )
        if "nargin" in argument_counts:
            omitted_cases = "".join(
                f"{i}.0 if {slot} is None else " for i, slot in enumerate(fixed_slots)
            )
            self.out.add_line(
                offset,
                f"{mangle_name('nargin')} = {omitted_cases}{len(fixed_slots)}.0 + len(extra_args)",
            )
        if "nargout" in argument_counts:
            self.out.add_line(offset, f"{mangle_name('nargout')} = float(nout)")
        if len(fixed_slots) < len(names):
            self.out.add_line(offset, f"{mangle_name('varargin')} = pack_varargin(extra_args)")

    def emit_defaults(self, params: Sequence[n.Parameter]) -> None:
        for parameter in params:
            if parameter.default is not None and not isinstance(parameter.default, n.Symbol):
                slot = self.get_slot(parameter.name)
                with self.out.open_block(parameter.pos, f"if {slot} is None or {slot} is COLON"):
                    self.out.add_line(
                        parameter.pos, f"{slot} = {self.compile_single_value(parameter.default)}"
                    )

    def emit_block(self, statements: Block) -> None:
        for statement in statements:
            self.temporary_count = 0
            self.module.statement_offsets.append(statement.pos)
            is_compound = isinstance(statement, n.COMPOUND_STATEMENT_TYPES)
            if is_compound and self._block_depth >= MAX_BLOCK_DEPTH:
                self._emit_outlined(statement)
                continue
            self._block_depth += is_compound
            match statement:
                case n.ExpressionStatement():
                    self._emit_expression_statement(statement)
                case n.If():
                    self._emit_if(statement)
                case n.For():
                    self._emit_for(statement)
                case n.While():
                    self._emit_while(statement)
                case n.DoUntil():
                    self._emit_do_until(statement)
                case n.Switch():
                    self._emit_switch(statement)
                case n.Jump():
                    self._emit_jump(statement)
                case n.Try():
                    self._emit_try(statement)
                case n.UnwindProtect():
                    self._emit_unwind_protect(statement)
                case n.Declare():
                    self._emit_declaration(statement)
                case n.Function():
                    self.define_function(statement)
                case _:
                    assert_never(statement)
            self._block_depth -= is_compound

    def _emit_outlined(self, statement: Statement) -> None:
        offset = statement.pos
        with self._open_inner_function(offset) as symbol:
            self.emit_block([statement])
        with self.out.open_block(offset, f"if jump_keyword := {symbol}()"):
            if self._loop_depth:
                self._emit_pending_raises(offset, self._loop_depth)
                self.out.add_line(offset, "if jump_keyword == 'break': break")
                self.out.add_line(offset, "if jump_keyword == 'continue': continue")
            self._emit_pending_raises(offset, 0)
            self.out.add_line(offset, "return jump_keyword")

    def _emit_release(self, offset: int) -> None:
        if self.temporaries_to_release:
            self.out.add_line(offset, " = ".join([*self.temporaries_to_release, "None"]))
            self.temporaries_to_release = []

    def _append_release(self, code: str) -> str:
        """Return the expression `code`, extended to clear `temporaries_to_release`."""
        releases = [f"({name} := None)" for name in self.temporaries_to_release]
        self.temporaries_to_release = []
        return f"{format_tuple([code, *releases])}[0]" if releases else code

    def _compile_test(self, node: Expression) -> str:
        self.module.statement_offsets.append(n.get_start_offset(node))
        inner = node.inner if isinstance(node, n.Paren) else node
        if isinstance(inner, n.Assign) and not inner.op:
            self.module.add_line(inner.pos, f"unit.warn_of_assignment({inner.pos})")
        return self._append_release(self.compile_condition(node))

    def _emit_display(self, offset: int, name: str) -> None:
        self.out.add_line(offset, f"show({name!r}, {mangle_name(name)})")

    def _emit_expression_statement(self, node: n.ExpressionStatement) -> None:
        expression, offset = n.strip_parentheses(node.expression), node.pos
        if isinstance(expression, n.Assign) or (
            isinstance(expression, n.Increment)
            and not (node.prints_result or self._increment_sets_ans())
        ):
            name = n.get_target_variable(expression.target).name
            self.out.add_line(offset, f"{self.get_slot(name)} = {self.compile_update(expression)}")
            if node.prints_result:
                self._emit_display(offset, name)
        elif isinstance(expression, n.MultiAssign):
            for slot, code in self.compile_unpacking(expression)[1]:
                self.out.add_line(offset, f"{slot} = {code}")
                if node.prints_result and slot == mangle_name(slot[:-1]):
                    self._emit_display(offset, slot[:-1])
        elif isinstance(expression, n.Name) and self._may_be_variable(expression.name):
            with self.out.open_block(offset, f"if {self.get_slot(expression.name)} is None"):
                self._emit_ans_update(node, expression)
            if node.prints_result:
                with self.out.open_block(offset, "else"):
                    self._emit_display(offset, expression.name)
        else:
            self._emit_ans_update(node, expression)
        self._emit_release(offset)

    def _increment_sets_ans(self) -> bool:
        """Return True if `x++;` sets `ans`. In a loop it never does, to agree with the JIT."""
        if self._loop_depth or self.in_outer_loop:
            return False
        return not self.is_repeated or "ans" in self.scope.variables

    def _may_be_variable(self, name: str) -> bool:
        return self.scope.may_be_variable(name) and name not in self.local_argument_counts

    def _emit_ans_update(self, node: n.ExpressionStatement, expression: Expression) -> None:
        code = self.compile_results(expression, 0)
        helper = "show_ans" if node.prints_result else "update_ans"
        if self.scope.may_be_variable("ans"):
            result = self.allocate_temporary()
            ans = self.get_slot("ans")
            update = f"{ans} = {helper}({result}, {ans}); {result} = None"
            code = f"if ({result} := {code}) is not None: {update}"
        elif node.prints_result:
            code = f"{helper}({code}, None)"
        self.out.add_line(node.pos, code)
        root = n.get_root(expression)
        callee = root.name if isinstance(root, n.Name | n.Command) else ""
        if callee in ("eval", "evalc", "evalin") and callee not in self.scope.variables:
            self.out.add_line(node.pos, f"if interp.eval_returned: {self.return_statement}")

    def _emit_branches(self, offset: int, branches: list[_Clause], otherwise: Block) -> None:
        if len(branches) > _MAX_ELIF_CHAIN_LENGTH:
            # CPython nests each `elif` inside the one before, and runs out of stack on hundreds.
            is_unmatched = self.module.allocate_symbol("is_unmatched")
            self.out.add_line(offset, f"{is_unmatched} = True")
            for branch_offset, compile_test, body in branches:
                with self.out.open_block(branch_offset, f"if {is_unmatched} and {compile_test()}"):
                    self.out.add_line(branch_offset, f"{is_unmatched} = False")
                    self.emit_block(body)
            else_header = f"if {is_unmatched}"
        else:
            for index, (branch_offset, compile_test, body) in enumerate(branches):
                with self.out.open_block(
                    branch_offset, f"{'elif' if index else 'if'} {compile_test()}"
                ):
                    self.emit_block(body)
            else_header = "else" if branches else "if True"
        if otherwise:
            with self.out.open_block(offset, else_header):
                self.emit_block(otherwise)

    def _emit_if(self, node: n.If) -> None:
        branches: list[_Clause] = [
            (branch.pos, partial(self._compile_test, branch.test), branch.body)
            for branch in node.branches
        ]
        self._emit_branches(node.pos, branches, node.otherwise)

    def _emit_switch(self, node: n.Switch) -> None:
        subject = self.module.allocate_symbol("subject")
        self.out.add_line(
            node.pos, f"{subject} = {self._append_release(self.compile_value(node.subject))}"
        )

        def compile_case(label: Expression) -> str:
            test = f"matches_case({subject}, {self.compile_value(label)})"
            return self._append_release(tag_source_offset(label.pos, test))

        branches: list[_Clause] = [
            (branch.pos, partial(compile_case, branch.test), branch.body)
            for branch in node.branches
        ]
        self._emit_branches(node.pos, branches, node.otherwise)

    @contextmanager
    def _open_loop(self, node: Loop, header: str) -> Iterator[None]:
        was_repeated, self.is_repeated = self.is_repeated, True
        if not self._loop_depth:
            self._outermost_loop_offset = node.pos
        self._loop_depth += 1
        with self.out.open_block(node.pos, header):
            yield
        self._loop_depth -= 1
        self.is_repeated = was_repeated

    def _emit_jit_entry(self, node: Loop, loop_state: str = "None") -> None:
        """Emit the check at the start of an iteration that transfers a hot loop to the JIT."""
        add_line, offset = partial(self.out.add_line, node.pos), node.pos
        countdown_expired = self.module.emit_hotness_check(offset, self._outermost_loop_offset)
        is_hot = f"{countdown_expired} and unit.is_hot({offset}, {loop_state})"
        with self.out.open_block(offset, f"if {is_hot}"):
            if self.in_workspace:
                add_line(f"loop_status = unit.finish_loop({offset}, {loop_state}, None)")
            else:
                # The variables are transferred, not copied, so that arrays stay unshared.
                slots = sorted(map(mangle_name, self.scope.variables))
                add_line(
                    "jit_variables = {" + ", ".join(f"{slot!r}: {slot}" for slot in slots) + "}"
                )
                add_line(" = ".join([*slots, "None"]))
                add_line(
                    f"try: loop_status = unit.finish_loop({offset}, {loop_state}, jit_variables)"
                )
                restore = "; ".join(f"{slot} = jit_variables.pop({slot!r}, None)" for slot in slots)
                add_line(f"finally: {restore or 'pass'}")
            add_line(f"if loop_status == {RETURNED}: {self.return_statement}")
            add_line(f"if loop_status == {FINISHED}: break")
            add_line(f"if loop_status == {PAUSED}: continue")

    def _emit_while(self, node: n.While) -> None:
        with self._open_loop(node, "while True"):
            self._emit_jit_entry(node)
            self.out.add_line(node.pos, f"if not {self._compile_test(node.test)}: break")
            self.emit_block(node.body)

    def _emit_do_until(self, node: n.DoUntil) -> None:
        # The test comes at the top, so that `continue` reaches it.
        has_iterated = self.module.allocate_symbol("has_iterated")
        self.out.add_line(node.pos, f"{has_iterated} = False")
        with self._open_loop(node, "while True"):
            self.out.add_line(
                node.pos, f"if {has_iterated} and {self._compile_test(node.test)}: break"
            )
            self.out.add_line(node.pos, f"{has_iterated} = True")
            self._emit_jit_entry(node)
            self.emit_block(node.body)

    def _emit_for(self, node: n.For) -> None:
        loop, values = self.module.allocate_symbol("loop"), n.strip_parentheses(node.values)
        if len(node.targets) == 2:
            code = f"make_field_loop({self.compile_value(values)})"
        elif isinstance(values, n.Colon):
            code = f"make_range_loop({self.compile_range_operands(values)})"
        else:
            code = f"make_value_loop({self.compile_value(values)}, unit.source, {node.pos})"
        self.out.add_line(
            node.pos, f"{loop} = {self._append_release(tag_source_offset(values.pos, code))}"
        )
        target = node.targets[0]
        if len(node.targets) == 1 and isinstance(target, n.Name):
            slot = self.get_slot(target.name)
            self.out.add_line(
                node.pos, f"if not {loop}.count: {slot} = {loop}.get_iterated_value()"
            )
            with self._open_loop(node, f"for {slot} in {loop}.items"):
                self._emit_jit_entry(node, loop)
                self.emit_block(node.body)
        else:
            items = [self.module.allocate_symbol("item") for _ in node.targets]
            with self._open_loop(node, f"for {', '.join(items)} in {loop}.items"):
                for target, item in zip(node.targets, items):
                    if not isinstance(target, n.Symbol):
                        slot = self.get_slot(n.get_target_variable(target).name)
                        self.out.add_line(node.pos, f"{slot} = {self.compile_store(target, item)}")
                self.emit_block(node.body)
        self.out.add_line(node.pos, f"{loop} = None")

    def _emit_try(self, node: n.Try) -> None:
        caught_error = self.module.allocate_symbol("caught_error")
        self.out.add_line(node.pos, f"{caught_error} = None")
        with self.out.open_block(node.pos, "try"):
            self.emit_block(node.body)
        self.out.add_line(
            node.pos, f"except Exception as error: {caught_error} = record_error(error)"
        )
        with self.out.open_block(node.pos, f"if {caught_error} is not None"):
            if node.variable:
                self.out.add_line(
                    node.pos,
                    f"{self.get_slot(node.variable.name)} = make_error_struct({caught_error})",
                )
            self.emit_block(node.handler)

    def _emit_unwind_protect(self, node: n.UnwindProtect) -> None:
        pending_error = self.module.allocate_symbol("pending_error")
        self.out.add_line(node.pos, f"{pending_error} = None")
        with self.out.open_block(node.pos, "try"):
            self.emit_block(node.body)
        with self.out.open_block(node.pos, "except Exception as error"):
            self.out.add_line(node.pos, f"raise ({pending_error} := record_error(error)) from None")
        self.out.add_line(
            node.pos, f"except BaseException as error: {pending_error} = error; raise"
        )
        self._cleanups.append((pending_error, self._loop_depth))
        with self.out.open_block(node.pos, "finally"):
            self.emit_block(node.cleanup)
        self._cleanups.pop()

    def _emit_pending_raises(self, offset: int, min_loop_depth: int) -> None:
        """Emit re-raises before a jump out of cleanup blocks: `finally` would drop the error."""
        for pending_error, depth in reversed(self._cleanups):
            if depth >= min_loop_depth:
                self.out.add_line(offset, f"if {pending_error} is not None: raise {pending_error}")

    def _emit_declaration(self, node: n.Declare) -> None:
        for variable in node.variables:
            default = variable.default
            value = "concat_vertical()" if default is None else self.compile_single_value(default)
            is_new = f"workspace.link_{node.keyword}({variable.name!r})"
            with self.out.open_block(variable.pos, f"if {is_new}"):
                self.out.add_line(variable.pos, f"{self.get_slot(variable.name)} = {value}")

    def _emit_jump(self, node: n.Jump) -> None:
        if node.keyword == "return":
            code = self.return_statement
        elif self._loop_depth:
            code = node.keyword
        elif self.in_outer_loop:
            code = f"return {node.keyword!r}"
        else:
            raise ParseError(self.source, node.pos, f"{node.keyword} must appear within a loop")
        self._emit_pending_raises(node.pos, 0 if node.keyword == "return" else self._loop_depth)
        self.out.add_line(node.pos, code)


def _get_parameter_slots(params: Sequence[str]) -> list[str]:
    fixed_slots = params[:-1] if params and params[-1] == "varargin" else params
    return [
        f"ignored{i}" if name == "~" else mangle_name(name) for i, name in enumerate(fixed_slots)
    ]


def format_signature(symbol: str, params: Sequence[str]) -> str:
    optional = "".join(f"{slot}=None, " for slot in _get_parameter_slots(params))
    return f"def {symbol}(nout, {optional}*extra_args)"
