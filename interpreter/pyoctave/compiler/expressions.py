"""Expressions to Python expressions. The helpers are in `runtime.codegen_namespace`."""

import re
from abc import ABC, abstractmethod
from collections.abc import Callable
from math import isfinite
from typing import assert_never

from pyoctave.compiler.code_writer import ModuleWriter, format_tuple, mangle_name, tag_source_offset
from pyoctave.compiler.compiled_module import get_helper_name
from pyoctave.compiler.scopes import ARGUMENT_COUNT_NAMES, MAX_EXPRESSION_DEPTH, Scope
from pyoctave.syntax import nodes as n
from pyoctave.syntax.nodes import Expression, has_end, is_transpose, may_be_list
from pyoctave.values.indexing import CHAINED
from pyoctave.values.operators import BINARY_NAMES, UNARY_NAMES

BINARY_HELPERS = {symbol: get_helper_name(name) for symbol, name in BINARY_NAMES.items()}
_UNARY_HELPERS = {symbol: get_helper_name(name) for symbol, name in UNARY_NAMES.items()}
_FLOAT_OPERATORS = {"+": "+", "-": "-", "*": "*", ".*": "*", "/": "/", "./": "/"}
_COMPARISONS = {"==", "!=", "<", "<=", ">", ">="}
_MAX_NESTED_CHAIN_LENGTH = 8


def _format_float_literal(node: Expression) -> str | None:
    """Return code for `node` if it is a finite real literal, possibly negated."""
    node = n.strip_parentheses(node)
    if isinstance(node, n.Number) and isinstance(node.value, float) and isfinite(node.value):
        return repr(node.value)
    if isinstance(node, n.Unary) and node.op == "-" and isinstance(node.operand, n.Number):
        return (text := _format_float_literal(node.operand)) and f"(-{text})"
    return None


class ExpressionCompiler(ABC):
    def __init__(self, module: ModuleWriter, scope: Scope, in_workspace: bool) -> None:
        self.module = module
        self.scope = scope
        self.in_workspace = in_workspace
        self.is_repeated = False  # only code that may run many times gets inline fast paths
        self.owns_workspace = False  # whether each call of this body creates the workspace
        self.local_argument_counts: set[str] = set()  # `nargin`, `nargout`, if Python locals
        self.temporary_count = 0
        self.temporaries_to_release: list[str] = []  # their references would force copies
        self._end_expressions: list[str] = []
        self._depth = 0

    @abstractmethod
    def outline_expression(self, offset: int, code: str) -> str:
        """Move the expression `code` into an inner function, and return the call."""

    @abstractmethod
    def compile_closure(self, node: n.Lambda) -> str:
        """Return code that creates the anonymous function `node`."""

    @abstractmethod
    def _compile_assignment(self, node: n.Assign | n.Increment) -> str:
        """Return code for an assignment that is used as an expression."""

    @abstractmethod
    def _compile_multi_assign(self, node: n.MultiAssign, returns_all: bool = False) -> str:
        """Return code for `[a, b] = f` as an expression: its first value, or a tuple of all."""

    def allocate_temporary(self) -> str:
        self.temporary_count += 1
        return f"t{self.temporary_count}"

    def allocate_released_temporary(self) -> str:
        """Return a temporary that is set to None at the end of the statement."""
        self.temporaries_to_release.append(self.allocate_temporary())
        return self.temporaries_to_release[-1]

    def get_slot(self, name: str) -> str:
        """Return the Python name of variable `name`, and register it if it is in a workspace."""
        if self.in_workspace:
            self.module.variables.add(name)
        return mangle_name(name)

    def _is_too_deep(self, node: Expression) -> bool:
        """Return True to outline `node`. Inner functions cannot read the temporary of an `end`."""
        if self._depth < MAX_EXPRESSION_DEPTH:
            return False
        needs_temporary = self._end_expressions and re.search(
            r"\bt\d+\b", self._end_expressions[-1]
        )
        return not (needs_temporary and has_end([node]))

    def _compile_outlined[T: Expression](self, node: T, compile_node: Callable[[T], str]) -> str:
        depth, self._depth = self._depth, 0
        code = self.outline_expression(node.pos, compile_node(node))
        self._depth = depth
        return code

    def compile_value(self, node: Expression) -> str:
        """Return code for a value, or for a tuple if `may_be_list`."""
        if self._is_too_deep(node):
            return self._compile_outlined(node, self.compile_value)
        self._depth += 1
        match node:  # the most frequent node types come first
            case n.Name():
                code = self._compile_name(node)
            case n.Number():
                code = self._compile_number(node)
            case n.Binary():
                code = self._compile_binary(node)
            case n.Index():
                code = self._compile_index(node)
            case n.String():
                code = self._compile_string(node)
            case n.Paren():
                code = self.compile_value(node.inner)
            case n.Unary():
                code = self._compile_unary(node)
            case n.Field():
                code = self._compile_field(node)
            case n.Matrix():
                code = self._compile_matrix(node)
            case n.Colon():
                code = self._compile_colon(node)
            case n.Symbol():
                code = self._compile_symbol(node)
            case n.Lambda():
                code = self.compile_closure(node)
            case n.NamedHandle():
                code = self._compile_named_handle(node)
            case n.Integer():
                code = self._compile_integer(node)
            case n.NumericMatrixLiteral():
                code = self._compile_numeric_matrix(node)
            case n.Assign() | n.Increment():
                code = self._compile_assignment(node)
            case n.MultiAssign():
                code = self._compile_multi_assign(node)
            case n.Command():
                code = self._compile_command(node)
            case _:
                assert_never(node)
        self._depth -= 1
        return code

    def compile_single_value(self, node: Expression) -> str:
        """Return code for the one value that an assignment takes."""
        code = self.compile_value(node)
        return (
            tag_source_offset(node.pos, f"get_first_value({code})") if may_be_list(node) else code
        )

    def compile_condition(self, node: Expression) -> str:
        """Return code for a Python truth value."""
        node = n.strip_parentheses(node)
        if isinstance(node, n.Binary):
            if node.op in ("&&", "||"):
                return self._compile_short_circuit(node)
            if node.op in _COMPARISONS:
                return self._compile_operation(node, "to_condition")
        if not self.is_repeated:
            return tag_source_offset(node.pos, f"to_condition({self.compile_value(node)})")
        temporary = self.allocate_temporary()
        operand, fast_path, value = node, temporary, temporary
        if isinstance(node, n.Unary) and node.op == "!":
            operand, fast_path = node.operand, f"not {temporary}"
            value = f"{_UNARY_HELPERS['!']}({temporary})"
        guard = f"type({temporary} := {self.compile_value(operand)}) is bool"
        slow_path = tag_source_offset(node.pos, f"to_condition({value})")
        return f"({fast_path} if {guard} else {slow_path})"

    def _compile_short_circuit(self, node: n.Binary) -> str:
        if self._is_too_deep(node):
            return self._compile_outlined(node, self._compile_short_circuit)
        op, operands = node.op, []
        left: Expression = node
        while isinstance(left, n.Binary) and left.op == op:
            operands.append(left.right)
            left = left.left
        self._depth += 1
        tests = [self.compile_condition(operand) for operand in (left, *reversed(operands))]
        self._depth -= 1
        return "(" + (" and " if op == "&&" else " or ").join(tests) + ")"

    def _compile_elementwise_short_circuit(self, node: n.Binary) -> str:
        """Return code for a `|` or `&` that short-circuits if its left operand is a scalar."""
        temporary, deciding_value = self.allocate_temporary(), node.op == "|"
        left, right = self.compile_value(node.left), self.compile_value(node.right)
        test = f"can_short_circuit({temporary} := {left}, {deciding_value})"
        warning = f"warn_short_circuit({deciding_value}, unit.source.warned_offsets, {node.pos})"
        operation = _format_binary_call(node, temporary, right)
        return f"({warning} if {tag_source_offset(node.pos, test)} else {operation})"

    def _compile_number(self, node: n.Number) -> str:
        if isinstance(node.value, complex):
            return self.module.intern_constant(
                node.pos, f"make_imaginary({str(node.value.imag)!r})"
            )
        return _format_float_literal(node) or "1e999"

    def _compile_integer(self, node: n.Integer) -> str:
        if node.class_name == "double":
            return repr(float(node.value))
        return self.module.intern_constant(
            node.pos, f"make_integer({node.value}, {node.class_name!r})"
        )

    def _compile_string(self, node: n.String) -> str:
        if node.quote == '"':
            return self.module.intern_constant(node.pos, f"DoubleQuoted({node.value!r})")
        return repr(node.value)

    def _compile_numeric_matrix(self, node: n.NumericMatrixLiteral) -> str:
        return self.module.intern_constant(
            node.pos, f"make_numeric_matrix({node.data!r}, {node.row_count})"
        )

    def _compile_symbol(self, node: n.Symbol) -> str:
        if node.text == ":":
            return "COLON"
        if node.text == "end" and self._end_expressions:
            return tag_source_offset(node.pos, self._end_expressions[-1])
        return tag_source_offset(node.pos, f"raise_invalid_symbol_error({node.text!r})")

    def _compile_name(self, node: n.Name) -> str:
        call = tag_source_offset(node.pos, f"{self.module.link_bare_name(node.name)}()")
        if self.owns_workspace and node.name in ARGUMENT_COUNT_NAMES:
            call = f"float(workspace.{node.name})"
        if not self.scope.may_be_variable(node.name):
            return call
        slot = self.get_slot(node.name)
        return f"({slot} if {slot} is not None else {call})"

    def _compile_unary(self, node: n.Unary) -> str:
        return _format_float_literal(node) or tag_source_offset(
            node.pos, f"{_UNARY_HELPERS[node.op]}({self.compile_value(node.operand)})"
        )

    def _compile_binary(self, node: n.Binary) -> str:
        if node.op in ("&&", "||"):
            return self._compile_short_circuit(node)
        if node.short_circuits:
            return self._compile_elementwise_short_circuit(node)
        chain = []
        left: Expression = node
        while isinstance(left, n.Binary) and left.op in BINARY_NAMES:
            if left.short_circuits or _is_transposed_product(left):
                break
            chain.append(left)
            left = left.left
        if len(chain) <= _MAX_NESTED_CHAIN_LENGTH:
            return self._compile_operation(node)
        # A long chain becomes a flat list of assignments, because CPython limits nesting.
        accumulator = self.allocate_temporary()
        steps = [f"({accumulator} := {self.compile_value(left)})"]
        for operation in reversed(chain):
            step = _format_binary_call(operation, accumulator, self.compile_value(operation.right))
            steps.append(f"({accumulator} := {step})")
        return "(" + " is None or ".join(steps) + f" is None or {accumulator})"

    def _try_compile_float_arithmetic(
        self, node: Expression, slots: dict[str, None], max_depth: int = 12
    ) -> str | None:
        """Return Python arithmetic for `node`, valid if the names added to `slots` hold floats."""
        node = n.strip_parentheses(node)
        if isinstance(node, n.Name) and node.name in self.scope.variables:
            slots[self.get_slot(node.name)] = None
            return mangle_name(node.name)
        if isinstance(node, n.Binary) and node.op in _FLOAT_OPERATORS and max_depth:
            op = _FLOAT_OPERATORS[node.op]
            if op == "/" and not _is_nonzero_literal(node.right):
                return None
            left = self._try_compile_float_arithmetic(node.left, slots, max_depth - 1)
            right = left and self._try_compile_float_arithmetic(node.right, slots, max_depth - 1)
            return right and f"({left} {op} {right})"
        return _format_float_literal(node)

    def _compile_operation(self, node: n.Binary, converter: str = "") -> str:
        """Return code for a binary operator. The helper `converter` wraps the slow path."""
        if _is_transposed_product(node):
            return self._compile_transposed_product(node)
        op = node.op if node.op in _COMPARISONS else _FLOAT_OPERATORS.get(node.op)
        if not (op and self.is_repeated):
            operands = self.compile_value(node.left), self.compile_value(node.right)
            return _format_binary_call(node, *operands, converter)
        if op in _COMPARISONS and isinstance(node.right, n.String) and len(node.right.value) == 1:
            temporary, character = self.allocate_temporary(), self.compile_value(node.right)
            binding = f"{temporary} := {self.compile_value(node.left)}"
            guard = f"isinstance({binding}, str) and len({temporary}) == 1"
            slow_path = _format_binary_call(node, temporary, character, converter)
            return f"({temporary} {op} {character} if {guard} else {slow_path})"
        slots: dict[str, None] = {}
        left = self._try_compile_float_arithmetic(node.left, slots)
        right = left and self._try_compile_float_arithmetic(node.right, slots)
        if right and slots:
            guard = " is ".join(f"type({slot})" for slot in slots) + " is float"
            self.is_repeated = False
            operands = self.compile_value(node.left), self.compile_value(node.right)
            self.is_repeated = True
        else:
            type_calls: list[str] = []
            left = self._bind_operand(node.left, type_calls)
            right = self._bind_operand(node.right, type_calls)
            guard = " is ".join([*type_calls, "float"]) if type_calls else "True"
            operands = left, right
        if op == "/" and not _is_nonzero_literal(node.right):
            guard += f" and {right}"
        slow_path = _format_binary_call(node, *operands, converter)
        return f"({left} {op} {right} if {guard} else {slow_path})"

    def _bind_operand(self, operand: Expression, type_calls: list[str]) -> str:
        """Return `operand` as a literal, or as a temporary that a new `type_calls` item binds."""
        if literal := _format_float_literal(operand):
            return literal
        temporary = self.allocate_temporary()
        type_calls.append(f"type({temporary} := {self.compile_value(operand)})")
        return temporary

    def _compile_transposed_product(self, node: n.Binary) -> str:
        is_left = is_transpose(node.left)
        transpose = node.left if is_left else node.right
        assert isinstance(transpose, n.Unary)
        left = self.compile_value(transpose.operand if is_left else node.left)
        right = self.compile_value(node.right if is_left else transpose.operand)
        is_conjugate = transpose.op == "'"
        code = f"multiply_transposed({left}, {right}, {is_left}, {is_conjugate})"
        return tag_source_offset(node.pos, code)

    def compile_range_operands(self, node: n.Colon) -> str:
        def compile_operand(operand: Expression) -> str:
            code = self.compile_value(operand)
            return f"check_range_operand({code})" if may_be_list(operand) else code

        step = "DEFAULT_STEP" if node.step is None else compile_operand(node.step)
        return f"{compile_operand(node.start)}, {step}, {compile_operand(node.limit)}"

    def _compile_colon(self, node: n.Colon) -> str:
        return tag_source_offset(node.pos, f"colon({self.compile_range_operands(node)})")

    def _compile_matrix(self, node: n.Matrix) -> str:
        rows = [self._compile_arguments(row) for row in node.rows]
        if node.bracket == "{":
            code = f"build_cell_literal({', '.join(map(format_tuple, rows))})"
        elif len(rows) == 1:
            code = f"concat_horizontal({', '.join(rows[0])})"
        elif all(len(row) == 1 and not may_be_list(row[0]) for row in node.rows):
            code = f"concat_vertical({', '.join(row[0] for row in rows)})"
        else:
            code = f"build_matrix_literal({', '.join(map(format_tuple, rows))})"
        return tag_source_offset(node.pos, code)

    def _compile_arguments(self, args: list[Expression]) -> list[str]:
        return [format_argument(arg, self.compile_value(arg)) for arg in args]

    def _compile_named_handle(self, node: n.NamedHandle) -> str:
        return tag_source_offset(node.pos, f"unit.make_handle({node.name!r})")

    def _compile_command(self, node: n.Command, nout: int | str = 1) -> str:
        call = self._compile_function_call(node.name, list(map(repr, node.words)), nout)
        if self.scope.may_be_variable(node.name):
            error = f"raise_command_syntax_error({node.name!r})"
            call = f"{call} if {self.get_slot(node.name)} is None else {error}"
        return tag_source_offset(node.pos, call)

    def _compile_function_call(self, name: str, args: list[str], nout: int | str) -> str:
        if isinstance(nout, int):
            function = self.module.link_function(name, nout, args if self.is_repeated else ())
            return f"{function}({', '.join(args)})"
        return f"{self.module.link_function(name, None)}.call({', '.join([nout, *args])})"

    def compile_results(self, node: Expression, nout: int | str) -> str:
        """Return code that evaluates `node` for `nout` outputs, to a value, None or a tuple."""
        node = n.strip_parentheses(node)
        match node:
            case n.Index():
                return self._compile_index(node, nout)
            case n.Name(name=name):
                call = tag_source_offset(node.pos, self._compile_function_call(name, [], nout))
                if not self.scope.may_be_variable(name):
                    return call
                return f"({self.get_slot(name)} if {mangle_name(name)} is not None else {call})"
            case n.Command():
                return self._compile_command(node, nout)
            case n.Field():
                return self._compile_field(node, nout)
            case n.MultiAssign():
                return self._compile_multi_assign(node, returns_all=True)
        return self.compile_value(node)

    def compile_subscripts(
        self, args: list[Expression], base: str, may_be_function: bool = False
    ) -> list[str]:
        """Return code for each of `args`. If `base` is a function, `end` is the enclosing one."""
        outer = (
            self._end_expressions[-1]
            if self._end_expressions
            else "raise_invalid_symbol_error('end')"
        )
        index_args = []
        for index, arg in enumerate(args):
            end = f"resolve_end({base}, {index}, {len(args)})"
            self._end_expressions.append(
                f"{end} if has_own_end({base}) else {outer}" if may_be_function else end
            )
            index_args.append(self.compile_value(arg))
            self._end_expressions.pop()
        return index_args

    def _compile_base(self, node: Expression) -> str:
        """Return code for the indexed value `node`. An object defers all but the last operation."""
        if not isinstance(node, n.Index | n.Field):
            return self.compile_value(node)
        if self._is_too_deep(node):
            return self._compile_outlined(node, self._compile_base)
        self._depth += 1
        code = (
            self._compile_index(node, CHAINED)
            if isinstance(node, n.Index)
            else self._compile_field(node, CHAINED)
        )
        self._depth -= 1
        return code

    def _compile_index(self, node: n.Index, nout: int | str = 1) -> str:
        name = n.get_name(n.get_root(node))
        function_nout = 1 if nout == CHAINED else nout
        if isinstance(node.base, n.Name) and node.bracket == "(":
            if (
                name in ("int64", "uint64")
                and (literal := _match_long_integer(node.args)) is not None
            ):
                return self.module.intern_constant(node.pos, f"make_integer({literal}, {name!r})")
            if not self.scope.may_be_variable(name):
                args = self._compile_arguments(node.args)
                call = self._compile_function_call(name, args, function_nout)
                return tag_source_offset(node.pos, call)
            if name in ARGUMENT_COUNT_NAMES and not node.args:
                return self.compile_results(node.base, function_nout)
            slot = self.get_slot(name)
            index_args = self.compile_subscripts(node.args, slot, may_be_function=True)
            if name not in self.scope.variables and isinstance(function_nout, int):
                args = list(map(format_argument, node.args, index_args))
                function = self.module.link_function(
                    name, function_nout, args if self.is_repeated else ()
                )
                callee = f"{function} if {slot} is None else make_indexer({slot}, {name!r}, {nout})"
                return tag_source_offset(node.pos, f"({callee})({', '.join(args)})")
            base = f"{slot} if {slot} is not None else {self.module.link_function(name, None)}"
        else:
            base = self._compile_base(node.base)
            base_temporary = self.allocate_released_temporary() if has_end(node.args) else ""
            index_args = self.compile_subscripts(node.args, base_temporary, may_be_function=True)
            base = f"({base_temporary} := {base})" if base_temporary else base
        trailing_args = self._compile_error_label(name) + ("" if nout == 1 else f", {nout}")
        if node.bracket == "{" and len(index_args) == 1:
            helper, subscripts = "index_braces1", index_args[0]
        elif node.bracket == "(" and function_nout == 1 and len(index_args) in (1, 2):
            helper, subscripts = f"index{len(index_args)}", ", ".join(index_args)
        else:
            helper = "index_braces" if node.bracket == "{" else "index"
            subscripts = format_tuple(list(map(format_argument, node.args, index_args)))
        return tag_source_offset(node.pos, f"{helper}({base}, {subscripts}, {trailing_args})")

    def _compile_error_label(self, name: str) -> str:
        """Return code for the variable name in an index error: empty if `name` is a function."""
        if name in self.scope.variables:
            return repr(name)
        may_be_either = name and self.scope.is_open
        return f"('' if {self.get_slot(name)} is None else {name!r})" if may_be_either else "''"

    def compile_field_key(self, node: n.Field) -> str:
        if isinstance(node.key, str):
            return repr(node.key)
        return tag_source_offset(node.pos, f"parse_field_name({self.compile_value(node.key)})")

    def _compile_field(self, node: n.Field, nout: int | str = 1) -> str:
        arguments = f"{self._compile_base(node.base)}, {self.compile_field_key(node)}"
        return tag_source_offset(
            node.pos, f"get_field({arguments})" if nout == 1 else f"get_field({arguments}, {nout})"
        )


def format_argument(node: Expression, code: str) -> str:
    """Return `code` as a Python argument, unpacked if `node` may be a comma-separated list."""
    return f"*to_value_list({code})" if may_be_list(node) else code


def _format_binary_call(node: n.Binary, left: str, right: str, converter: str = "") -> str:
    """Return a call of the helper for `node.op`, wrapped in the helper `converter` if given."""
    call = f"{BINARY_HELPERS[node.op]}({left}, {right})"
    return tag_source_offset(node.pos, f"{converter}({call})" if converter else call)


def _is_transposed_product(node: n.Binary) -> bool:
    return node.op == "*" and (is_transpose(node.left) or is_transpose(node.right))


def _is_nonzero_literal(node: Expression) -> bool:
    return _format_float_literal(node) not in (None, "0.0", "(-0.0)")


def _match_long_integer(args: list[Expression]) -> int | None:
    """Return the exact value in `int64 (9007199254740993)`, which a double would round."""
    match args:
        case [n.Integer(value=value, class_name="double")]:
            return value
        case [n.Unary(op="-", operand=n.Integer(value=value, class_name="double"))]:
            return -value
    return None
