"""Builds the syntax tree as the parser reduces, and rejects what the grammar over-accepts."""

from collections.abc import Sequence

from pyoctave.syntax import nodes as n
from pyoctave.syntax.nodes import Block, Expression, Statement, Target
from pyoctave.syntax.source import ParseError, Source
from pyoctave.syntax.tokens import NumericMatrixToken, StringToken, Token

# Marked operators compile to nested code, and CPython limits nesting.
_MAX_SHORT_CIRCUIT_DEPTH = 16

type Declarator = tuple[str, list[n.Parameter]]  # function name, parameters
type Signature = tuple[str, list[n.Parameter], list[str]]  # function name, parameters, outputs
type Subscripts = tuple[str, list[Expression]]  # opening bracket, arguments


def _mark_short_circuits(node: Expression, depth: int = 0) -> Expression:
    """Return the condition `node`, marking each `|` and `&` that only binary operators enclose."""
    if depth > _MAX_SHORT_CIRCUIT_DEPTH:
        return node
    match node:
        case n.Paren(pos, inner):
            return n.Paren(pos, _mark_short_circuits(inner, depth + 1))
        case n.Binary(pos, op, left, right):
            left = _mark_short_circuits(left, depth + 1)
            right = _mark_short_circuits(right, depth + 1)
            return n.Binary(pos, op, left, right, op in ("|", "&"))
    return node


class AstBuilder:
    """The semantic actions: one method for each `-> name` in the grammar."""

    def __init__(self, source: Source) -> None:
        self.source = source

    def make_empty_list(self) -> list[object]:
        return []

    def make_list[T](self, item: T) -> list[T]:
        return [item]

    def append_item[T](self, items: list[T], item: T) -> list[T]:
        items.append(item)
        return items

    def drop_separator[T](self, item: T, _separator: Token) -> T:
        return item

    def append_statement(self, block: Block, statement: Statement, _separator: Token) -> Block:
        block.append(statement)
        return block

    def append_expression(self, block: Block, expression: Expression, separator: Token) -> Block:
        offset = n.get_start_offset(expression)
        block.append(n.ExpressionStatement(offset, expression, separator.text != ";"))
        return block

    def append_functions(
        self, block: Block, functions: list[n.Function], _separator: Token
    ) -> Block:
        block.extend(functions)
        return block

    def build_command(self, name: Token, words: list[Token]) -> n.Command:
        return n.Command(name.pos, name.text, [word.text for word in words])

    def build_jump(self, keyword: Token) -> n.Jump:
        return n.Jump(keyword.pos, keyword.text)

    def build_declaration(self, keyword: Token, variables: list[n.Parameter]) -> n.Declare:
        return n.Declare(keyword.pos, keyword.text, variables)

    def build_variable(
        self, name: Token, _equals: Token | None = None, default: Expression | None = None
    ) -> n.Parameter:
        return n.Parameter(name.pos, name.text, default)

    def make_branch_list(
        self, keyword: Token, test: Expression, separator: Token, body: Block
    ) -> list[n.Branch]:
        return self.append_branch([], keyword, test, separator, body)

    def append_branch(
        self,
        branches: list[n.Branch],
        keyword: Token,
        test: Expression,
        _separator: Token,
        body: Block,
    ) -> list[n.Branch]:
        test = test if keyword.text == "case" else _mark_short_circuits(test)
        return self.append_item(branches, n.Branch(keyword.pos, test, body))

    def build_if(self, branches: list[n.Branch], otherwise: Block, _end: Token) -> n.If:
        return n.If(branches[0].pos, branches, otherwise)

    def build_switch(
        self,
        keyword: Token,
        subject: Expression,
        _separator: Token,
        cases: list[n.Branch],
        otherwise: Block,
        _end: Token,
    ) -> n.Switch:
        return n.Switch(keyword.pos, subject, cases, otherwise)

    def build_while(
        self, keyword: Token, test: Expression, _separator: Token, body: Block, _end: Token
    ) -> n.While:
        return n.While(keyword.pos, _mark_short_circuits(test), body)

    def build_do_until(self, keyword: Token, body: Block, test: Expression) -> n.DoUntil:
        return n.DoUntil(keyword.pos, body, test)

    def build_for(
        self, keyword: Token, header: Expression, _separator: Token, body: Block, _end: Token
    ) -> n.For:
        header = n.strip_parentheses(header)
        if isinstance(header, n.Assign) and not header.op:
            return n.For(keyword.pos, [header.target], header.value, body)
        if isinstance(header, n.MultiAssign) and len(header.targets) <= 2:
            return n.For(keyword.pos, header.targets, header.value, body)
        note = "a loop starts like this: for k = 1:n"
        raise ParseError(self.source, header.pos, "syntax error", note)

    def build_try(self, keyword: Token, body: Block, handler: Block, _end: Token) -> n.Try:
        return n.Try(keyword.pos, body, None, handler)

    def build_try_with_variable(
        self, keyword: Token, body: Block, name: Token, handler: Block, _end: Token
    ) -> n.Try:
        return n.Try(keyword.pos, body, self.build_name(name), handler)

    def build_unwind_protect(
        self, keyword: Token, body: Block, cleanup: Block, _end: Token
    ) -> n.UnwindProtect:
        return n.UnwindProtect(keyword.pos, body, cleanup)

    def build_functions(
        self, keyword: Token, signature: Signature, _separator: Token, body: Block, end: Token
    ) -> list[n.Function]:
        """Without an explicit `end`, the functions that parsed as nested in `body` are siblings."""
        siblings = [] if end.text else [node for node in body if isinstance(node, n.Function)]
        if siblings:
            body = [node for node in body if not isinstance(node, n.Function)]
        return [n.Function(keyword.pos, *signature, body), *siblings]

    def build_declarator(
        self, name: Token, _bracket: Token | None = None, args: Sequence[Expression] = ()
    ) -> Declarator:
        return name.text, self._build_parameters(args)

    def build_no_output_signature(self, declarator: Declarator) -> Signature:
        return *declarator, []

    def build_single_output_signature(
        self, output: Token, _equals: Token, declarator: Declarator
    ) -> Signature:
        return *declarator, [output.text]

    def build_output_list_signature(
        self, _bracket: Token, outputs: list[Expression], _equals: Token, declarator: Declarator
    ) -> Signature:
        return *declarator, [output.name for output in self._build_parameters(outputs)]

    def _build_parameters(self, args: Sequence[Expression]) -> list[n.Parameter]:
        parameters: list[n.Parameter] = []
        for arg in args:
            match arg:
                case n.Name(name=name) | n.Symbol(text="~" as name):
                    parameter = n.Parameter(arg.pos, name, None)
                case n.Assign(target=n.Name(pos, name), op="", value=default):
                    parameter = n.Parameter(pos, name, default)
                case _:
                    note = "a parameter must be a plain name"
                    raise ParseError(self.source, arg.pos, "invalid parameter list", note)
            if name != "~" and any(name == previous.name for previous in parameters):
                reason = f"'{name}' appears more than once in parameter list"
                raise ParseError(self.source, arg.pos, reason)
            parameters.append(parameter)
        return parameters

    def build_lambda(
        self, at_sign: Token, _bracket: Token, args: list[Expression], body: Expression
    ) -> n.Lambda:
        for node in n.walk(body, skip=(n.Lambda,)):
            match node:
                case n.Increment():
                    operator = node.op * 2
                case n.Assign():
                    operator = node.op + "="
                case n.MultiAssign():
                    operator = "="
                case _:
                    continue
            reason = f"invalid use of operator {operator} in anonymous function"
            raise ParseError(self.source, node.pos, reason)
        return n.Lambda(at_sign.pos, self._build_parameters(args), body)

    def _check_target(self, node: Expression, operator: Token) -> Target:
        """Return `node` without parentheses, or raise at `operator` if it is not assignable."""
        node = n.strip_parentheses(node)
        root = n.get_root(node)
        if isinstance(root, n.Name) and isinstance(node, (n.Name, n.Index, n.Field)):
            return node
        qualifier = "constant " if isinstance(root, n.Number | n.String) else ""
        reason = f"invalid {qualifier}left hand side of assignment"
        note = "to compare two values, write == rather than ="
        raise ParseError(self.source, operator.pos, reason, note)

    def build_assign(self, target: Expression, operator: Token, value: Expression) -> n.Assign:
        target = self._check_target(target, operator)
        return n.Assign(operator.pos, target, operator.text[:-1], value)

    def build_multi_assign(
        self, bracket: Token, args: list[Expression], equals: Token, value: Expression
    ) -> n.MultiAssign:
        if not args:
            raise ParseError(self.source, equals.pos, "invalid empty LHS in [] = ... assignment")
        targets: list[Target | n.Symbol] = [
            arg if isinstance(arg, n.Symbol) else self._check_target(arg, equals) for arg in args
        ]
        return n.MultiAssign(bracket.pos, targets, value)

    def build_pre_increment(self, operator: Token, target: Expression) -> n.Increment:
        target = self._check_target(target, operator)
        return n.Increment(operator.pos, target, operator.text[0], True)

    def build_post_increment(self, target: Expression, operator: Token) -> n.Increment:
        target = self._check_target(target, operator)
        return n.Increment(operator.pos, target, operator.text[0], False)

    def build_binary(self, left: Expression, operator: Token, right: Expression) -> n.Binary:
        return n.Binary(operator.pos, operator.text, left, right)

    def build_colon(self, left: Expression, operator: Token, right: Expression) -> n.Colon:
        if isinstance(left, n.Colon) and left.step is None:
            return n.Colon(left.pos, left.start, left.limit, right)
        return n.Colon(operator.pos, left, None, right)

    def build_prefix(self, operator: Token, operand: Expression) -> n.Unary:
        return n.Unary(operator.pos, operator.text, operand)

    def build_transpose(self, operand: Expression, operator: Token) -> n.Unary:
        return n.Unary(operator.pos, operator.text, operand)

    def build_index(self, base: Expression, subscripts: Subscripts) -> n.Index:
        return n.Index(n.get_start_offset(base), base, *subscripts)

    def build_field(self, base: Expression, key: str | Expression) -> n.Field:
        return n.Field(n.get_start_offset(base), base, key)

    def build_subscripts(self, bracket: Token, args: list[Expression]) -> Subscripts:
        return bracket.text, args

    def get_field_name(self, name: Token) -> str:
        return name.text

    def get_field_expression(self, _bracket: Token, key: Expression) -> Expression:
        return key

    def build_name(self, token: Token) -> n.Name:
        return n.Name(token.pos, token.text)

    def build_number(self, token: Token) -> n.Number | n.Integer:
        offset, text = token.pos, token.text
        digits = text.replace("_", "").lower()
        if digits.startswith(("0x", "0b")):
            return self._build_sized_integer(offset, digits)
        if digits.isdigit() and 2**53 < int(digits[:21]) < 2**64:
            return n.Integer(offset, int(digits), "double", text)
        if digits[-1] in "ij":
            return n.Number(offset, complex(0, float(digits[:-1].replace("d", "e"))), text)
        return n.Number(offset, float(digits.replace("d", "e")), text)

    def _build_sized_integer(self, offset: int, literal: str) -> n.Integer:
        is_signed = "s" in literal
        digits, _, suffix = literal[2:].partition("s" if is_signed else "u")
        bits_per_digit = 4 if literal[1] == "x" else 1
        min_width = len(digits) * bits_per_digit
        width = int(suffix) if suffix else next((w for w in (8, 16, 32, 64) if w >= min_width), 0)
        if width not in (8, 16, 32, 64) or not 0 < min_width <= width:
            raise ParseError(self.source, offset, "too many digits for any integer type")
        value = int(digits, 2**bits_per_digit)
        if is_signed and value >= 2 ** (width - 1):
            value -= 2**width
        return n.Integer(offset, value, f"{'' if is_signed else 'u'}int{width}", digits.upper())

    def build_string(self, token: StringToken) -> n.String:
        return n.String(token.pos, token.text, token.quote)

    def build_numeric_matrix(self, token: NumericMatrixToken) -> n.NumericMatrixLiteral:
        return n.NumericMatrixLiteral(token.pos, token.data, token.row_count, token.text)

    def build_symbol(self, token: Token) -> n.Symbol:
        return n.Symbol(token.pos, token.text)

    def build_handle(self, token: Token) -> n.NamedHandle:
        return n.NamedHandle(token.pos, token.text)

    def build_paren(self, bracket: Token, inner: Expression) -> n.Paren:
        return n.Paren(bracket.pos, inner)

    def build_matrix(self, bracket: Token, rows: list[list[Expression]]) -> n.Matrix:
        return n.Matrix(bracket.pos, bracket.text, [row for row in rows if row])
