"""The functions and constructs that a piece of code uses, for an assignment's rules."""

from collections.abc import Iterator

from pyoctave.compiler.scopes import (
    find_assigned_names,
    find_function_variables,
    find_referenced_names,
    walk_own_nodes,
)
from pyoctave.syntax import nodes as n
from pyoctave.syntax.nodes import Block

_NAMES: dict[type, tuple[str, ...]] = {
    n.For: ("for", "loop"),
    n.While: ("while", "loop"),
    n.DoUntil: ("do", "loop"),
    n.If: ("if",),
    n.Switch: ("switch",),
    n.Try: ("try",),
    n.Function: ("function",),
    n.Lambda: ("anonymous function",),
}
OPERATOR_FUNCTIONS = {
    "mldivide": "\\",
    "mpower": "^",
    "times": ".*",
    "rdivide": "./",
    "power": ".^",
}
_OPERATORS = tuple(OPERATOR_FUNCTIONS.values())
CONSTRUCTS = (
    *dict.fromkeys(name for names in _NAMES.values() for name in names),
    *("recursion", "break", "continue", "return", "global", "persistent", *_OPERATORS),
)


def constructs_in(tree: Block) -> Iterator[tuple[str, int]]:
    """Each construct's name and position."""
    for node in n.walk(tree):
        for name in _NAMES.get(type(node), ()):
            yield name, node.pos
        if isinstance(node, n.Jump | n.Declare):
            yield node.keyword, node.pos
        elif isinstance(node, n.Binary | n.Assign) and node.op in _OPERATORS:
            yield node.op, node.pos
        elif isinstance(node, n.Function) and _calls_itself(node):
            yield "recursion", node.pos


def _calls_itself(function: n.Function) -> bool:
    return function.name in find_referenced_names(function.body) - find_function_variables(function)


def bodies(tree: Block) -> Iterator[tuple[Block, set[str]]]:
    """The script's body and each function's, with the variables that it binds."""
    yield tree, find_assigned_names(tree)
    for node in n.walk(tree):
        if isinstance(node, n.Function):
            yield node.body, find_function_variables(node)


def calls_in(tree: Block) -> Iterator[n.Name | n.Command | n.NamedHandle]:
    """The names, commands and handles that can only mean a function."""
    for body, variables in bodies(tree):
        nodes = list(walk_own_nodes(body))
        bound = variables | {p.name for x in nodes if isinstance(x, n.Lambda) for p in x.params}
        for node in nodes:
            if isinstance(node, n.NamedHandle) or (
                isinstance(node, n.Name | n.Command) and node.name not in bound
            ):
                yield node
