"""Expressions as text, in the spelling of `func2str`."""

from pyoctave.syntax import nodes as n
from pyoctave.syntax.nodes import Expression

_ESCAPE_TABLE = str.maketrans(
    {character: f"\\{letter}" for character, letter in zip('\a\b\f\n\r\t\v\\"\0', 'abfnrtv\\"0')}
)


def unparse(node: Expression | n.Parameter, in_matrix: bool = False) -> str:
    """Return the text of `node`. `in_matrix` omits the space before subscripts, a separator."""

    def unparse_child(child: Expression) -> str:
        return unparse(child, in_matrix)

    match node:
        case n.NumericMatrixLiteral():
            return f"({node.text})" if _is_constant(node) else node.text
        case n.Number() | n.Integer() | n.Symbol():
            return node.text
        case n.Parameter(_, name, default) if default is not None:
            return f"{name} = {unparse(default)}"
        case n.Name() | n.Parameter():
            return node.name
        case n.String(_, value, '"'):
            return f'"{value.translate(_ESCAPE_TABLE)}"'
        case n.String(_, value):
            return f"'{value}'"
        case n.Paren(_, inner):
            is_bare = isinstance(inner, n.Matrix) and not _is_constant(inner)
            contents = unparse(inner) if isinstance(inner, n.Index) else unparse_child(inner)
            return contents if is_bare else f"({contents})"
        case n.Unary(_, "'" | ".'" as op, operand):
            return unparse_child(operand) + op
        case n.Unary(_, op, operand):
            return op + unparse_child(operand)
        case n.Binary():
            operations = []
            left: Expression = node
            while isinstance(left, n.Binary):
                operations.append(f" {left.op} {unparse_child(left.right)}")
                left = left.left
            return unparse_child(left) + "".join(reversed(operations))
        case n.Colon(_, start, step, limit):
            return ":".join(unparse_child(x) for x in (start, step, limit) if x is not None)
        case n.Index(_, base, bracket, args):
            contents = ", ".join(map(unparse, args))
            closing = ")" if bracket == "(" else "}"
            return f"{unparse_child(base)}{'' if in_matrix else ' '}{bracket}{contents}{closing}"
        case n.Field(_, base, key):
            return f"{unparse_child(base)}.{key if isinstance(key, str) else f'(({unparse(key)}))'}"
        case n.Matrix(_, bracket, rows):
            contents = "; ".join(", ".join(unparse(item, True) for item in row) for row in rows)
            literal = bracket + contents + ("]" if bracket == "[" else "}")
            return "{}" if not rows else f"({literal})" if _is_constant(node) else literal
        case n.NamedHandle(_, name):
            return f"@{name}"
        case n.Lambda(_, params, body):
            return f"@({', '.join(map(unparse, params))}){unparse_child(body)}"
        case n.Assign(_, target, op, value):
            return f"{unparse_child(target)} {op}= {unparse_child(value)}"
        case n.MultiAssign(_, targets, value):
            return f"[{', '.join(map(unparse_child, targets))}] = {unparse_child(value)}"
        case n.Increment(_, target, op, is_prefix):
            return op * 2 + unparse_child(target) if is_prefix else unparse_child(target) + op * 2
    raise AssertionError(f"{type(node).__name__} has no expression text")


def unparse_function(node: n.Lambda) -> str:
    """Return the text of `node`. Only the outermost function has a space before its body."""
    return f"@({', '.join(map(unparse, node.params))}) {unparse(node.body)}"


def _is_constant(node: Expression) -> bool:
    """Return True if Octave folds `node` to a constant, which it prints in parentheses."""
    match node:
        case n.Matrix(_, _, rows):
            return all(_is_constant(item) for row in rows for item in row)
        case n.Colon(_, start, step, limit):
            return all(part is None or _is_constant(part) for part in (start, step, limit))
        case n.Paren(_, inner):
            return _is_constant(inner)
        case n.NumericMatrixLiteral():
            return not any(sign in node.text for sign in ("[-", " -", "[+", " +"))
    return isinstance(node, n.Number | n.Integer | n.String)
