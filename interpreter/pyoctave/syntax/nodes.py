"""The syntax tree. `pos` is a source offset: for an operation, that of its operator."""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

type Literal = Number | Integer | String | NumericMatrixLiteral | Matrix
type Operation = Unary | Binary | Colon | Assign | MultiAssign | Increment
type Target = Name | Index | Field  # the left-hand side of an assignment, rooted at a `Name`
type Expression = Literal | Operation | Target | Symbol | Paren | NamedHandle | Lambda | Command
type Loop = While | DoUntil | For
type CompoundStatement = If | Switch | Loop | Try | UnwindProtect
type Statement = ExpressionStatement | CompoundStatement | Declare | Jump | Function
type Node = Expression | Statement | Parameter | Branch
type Block = list[Statement]


class Number(NamedTuple):
    pos: int
    value: float | complex
    text: str


class Integer(NamedTuple):
    """A hexadecimal or binary literal, or a decimal integer that a double would round."""

    pos: int
    value: int
    class_name: str
    text: str


class String(NamedTuple):
    pos: int
    value: str
    quote: str


class Name(NamedTuple):
    pos: int
    name: str


class Symbol(NamedTuple):
    """A standalone `:` or `~`, or `end` in a subscript."""

    pos: int
    text: str


class Paren(NamedTuple):
    pos: int
    inner: Expression


class Unary(NamedTuple):
    """A prefix operator, or a transpose."""

    pos: int
    op: str
    operand: Expression


class Binary(NamedTuple):
    """`short_circuits` marks a `|` or `&` in the condition of `if` or `while`."""

    pos: int
    op: str
    left: Expression
    right: Expression
    short_circuits: bool = False


class Colon(NamedTuple):
    pos: int
    start: Expression
    step: Expression | None
    limit: Expression


class Index(NamedTuple):
    """`base(args)` or `base{args}`: indexing or a call."""

    pos: int
    base: Expression
    bracket: str
    args: list[Expression]


class Field(NamedTuple):
    """`base.key` if `key` is a `str`, else `base.(key)`."""

    pos: int
    base: Expression
    key: str | Expression


class Matrix(NamedTuple):
    pos: int
    bracket: str
    rows: list[list[Expression]]


class NumericMatrixLiteral(NamedTuple):
    """A long matrix of real literals. `data` holds its doubles in row-major order."""

    pos: int
    data: bytes
    row_count: int
    text: str


class Parameter(NamedTuple):
    """A parameter, or a variable in `global` or `persistent`. An ignored one is named `~`."""

    pos: int
    name: str
    default: Expression | None


class NamedHandle(NamedTuple):
    pos: int
    name: str


class Lambda(NamedTuple):
    pos: int
    params: list[Parameter]
    body: Expression


class Assign(NamedTuple):
    """`target op= value`. `op` is empty for a simple assignment."""

    pos: int
    target: Target
    op: str
    value: Expression


class MultiAssign(NamedTuple):
    """`[targets] = value`. A `Symbol` target is an ignored output."""

    pos: int
    targets: list[Target | Symbol]
    value: Expression


class Increment(NamedTuple):
    pos: int
    target: Target
    op: str
    is_prefix: bool


class Command(NamedTuple):
    """A call in command syntax, `name word word`. It occurs only as a whole statement."""

    pos: int
    name: str
    words: list[str]


class ExpressionStatement(NamedTuple):
    pos: int
    expression: Expression
    prints_result: bool


class Branch(NamedTuple):
    """An `if`, `elseif` or `case` clause."""

    pos: int
    test: Expression
    body: Block


class If(NamedTuple):
    pos: int
    branches: list[Branch]
    otherwise: Block


class Switch(NamedTuple):
    pos: int
    subject: Expression
    branches: list[Branch]
    otherwise: Block


class While(NamedTuple):
    pos: int
    test: Expression
    body: Block


class DoUntil(NamedTuple):
    pos: int
    body: Block
    test: Expression


class For(NamedTuple):
    """`targets` is the loop variable, or the value and the key of a loop over a struct."""

    pos: int
    targets: list[Target | Symbol]
    values: Expression
    body: Block


class Try(NamedTuple):
    pos: int
    body: Block
    variable: Name | None
    handler: Block


class UnwindProtect(NamedTuple):
    pos: int
    body: Block
    cleanup: Block


class Declare(NamedTuple):
    pos: int
    keyword: str
    variables: list[Parameter]


class Jump(NamedTuple):
    pos: int
    keyword: str


class Function(NamedTuple):
    pos: int
    name: str
    params: list[Parameter]
    outputs: list[str]
    body: Block


COMPOUND_STATEMENT_TYPES = (If, Switch, While, DoUntil, For, Try, UnwindProtect)
_SCALAR_FIELD_TYPES = frozenset({int, str, float, complex, bool, bytes, type(None)})


# The members of `Loop`, for `isinstance`, which does not accept a type alias.
LOOP_TYPES = (While, DoUntil, For)


def walk(root: Node | Sequence[Node], skip: tuple[type, ...] = ()) -> Iterator[Node]:
    """Yield the node or list `root` in preorder, without entering descendants of a `skip` type."""
    pending: list[Any] = [root]  # nodes and nested lists of nodes
    while pending:
        item = pending.pop()
        if type(item) is not list:
            yield item
            if item is not root and isinstance(item, skip):
                continue
        for field in item[::-1]:
            if type(field) not in _SCALAR_FIELD_TYPES:
                pending.append(field)


def get_root(node: Expression) -> Expression:
    """Return the expression that the chain of subscripts and fields `node` starts from."""
    while isinstance(node, (Index, Field)):
        node = node.base
    return node


def get_name(node: Node | None) -> str:
    """Return the identifier of `node` if it is a `Name`, else an empty string."""
    return node.name if isinstance(node, Name) else ""


def get_target_variable(target: Target) -> Name:
    """Return the variable that an assignment to `target` modifies."""
    root = get_root(target)
    assert isinstance(root, Name), "the parser rejects any other target"
    return root


def get_start_offset(node: Expression) -> int:
    """Return the source offset of the first character of `node`."""
    while True:
        match node:
            case Assign():
                node = node.target
            case Binary():
                node = node.left
            case Colon():
                node = node.start
            case Increment(is_prefix=False):
                node = node.target
            case Unary(op="'" | ".'"):
                node = node.operand
            case _:
                return node.pos


def strip_parentheses(node: Expression) -> Expression:
    while isinstance(node, Paren):
        node = node.inner
    return node


def may_be_list(node: Expression) -> bool:
    """Return True if `node` can evaluate to a comma-separated list."""
    node = strip_parentheses(node)
    return isinstance(node, Field) or (isinstance(node, Index) and node.bracket == "{")


def is_transpose(node: Expression | None) -> bool:
    return isinstance(node, Unary) and node.op in ("'", ".'")


def has_end(args: list[Expression]) -> bool:
    """Return True if `end` occurs in `args`, outside any anonymous function."""
    nodes = walk(args, skip=(Lambda,))
    return any(isinstance(node, Symbol) and node.text == "end" for node in nodes)


def is_deletion(value: Expression) -> bool:
    """Return True if the right-hand side `value` is a literal `[]` or `''`."""
    value = strip_parentheses(value)
    if isinstance(value, Matrix):
        return value.bracket == "[" and not value.rows
    return isinstance(value, String) and not value.value
