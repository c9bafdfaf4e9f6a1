"""Name resolution: which names are variables, and where a body stores them."""

from collections.abc import Container, Iterator, Sequence
from typing import Any, NamedTuple

from pyoctave.syntax import nodes as n
from pyoctave.syntax.nodes import Block, Node

# Builtins that read or modify their caller's variables by name.
_WORKSPACE_FUNCTIONS = {
    *("eval", "evalc", "evalin", "assignin", "exist", "isvarname", "isglobal", "who", "whos"),
    *("clear", "clearvars", "load", "save", "run", "source", "input", "keyboard", "fail"),
    *("narginchk", "nargoutchk", "nargchk", "isargout", "inputname", "gplot", "syms"),
}
ARGUMENT_COUNT_NAMES = ("nargin", "nargout")

# CPython allows 20 nested blocks and 200 nested brackets. Deeper code is outlined.
MAX_BLOCK_DEPTH = 6
MAX_EXPRESSION_DEPTH = 24


class Scope(NamedTuple):
    """`variables` are the names that a body binds. If `is_open`, any other name may be one too."""

    variables: frozenset[str]
    is_open: bool

    def may_be_variable(self, name: str) -> bool:
        return self.is_open or name in self.variables


def walk_own_nodes(body: Node | Sequence[Node]) -> Iterator[Node]:
    """Yield the nodes of `body`, without entering the functions that it defines."""
    return n.walk(body, skip=(n.Function,))


def find_assigned_names(body: Node | Sequence[Node]) -> set[str]:
    names: set[str] = set()
    for node in walk_own_nodes(body):
        # Tuples of classes are tested faster than the class patterns of `match`.
        if isinstance(node, (n.Assign, n.Increment)):
            names.add(n.get_target_variable(node.target).name)
        elif isinstance(node, (n.MultiAssign, n.For)):
            targets = (target for target in node.targets if not isinstance(target, n.Symbol))
            names.update(n.get_target_variable(target).name for target in targets)
        elif isinstance(node, n.Declare):
            names.update(variable.name for variable in node.variables)
        elif isinstance(node, n.Try) and node.variable:
            names.add(node.variable.name)
    return names


def find_referenced_names(body: Node | Sequence[Node]) -> set[str]:
    node_types = (n.Name, n.Command, n.Parameter)
    return {node.name for node in walk_own_nodes(body) if isinstance(node, node_types)}


def find_free_names(function: n.Lambda) -> set[str]:
    names = set()
    for node in n.walk([function.body], skip=(n.Lambda,)):
        if isinstance(node, n.Name):
            names.add(node.name)
        elif isinstance(node, n.Lambda):
            names |= find_free_names(node)
    return names - {parameter.name for parameter in function.params} - {*ARGUMENT_COUNT_NAMES}


def find_function_variables(function: n.Function) -> set[str]:
    names = find_assigned_names(function.body) | {*function.outputs}
    names |= {parameter.name for parameter in function.params}
    return (names | ({"ans"} & find_referenced_names(function.body))) - {"~"}


def needs_workspace(function: n.Function, variables: set[str], builtins: Container[str]) -> bool:
    """Return True if code outside the body of `function` may access `variables` by name."""
    if (find_referenced_names(function.body) - variables) & _WORKSPACE_FUNCTIONS:
        return True
    for node in walk_own_nodes(function.body):
        if isinstance(node, (n.Declare, n.UnwindProtect, n.Function)):
            return True
        if isinstance(node, n.Index):
            if node.args and n.get_name(node.base) in ARGUMENT_COUNT_NAMES:
                return True
        elif isinstance(node, n.ExpressionStatement):
            call = node.expression
            name = n.get_name(call.base if isinstance(call, n.Index) and not call.args else call)
            if name and name not in builtins and name not in variables:
                return True  # `name` may be a script
        elif _has_local_option(node):
            return True
    return _needs_outlining(function.body)


def _has_local_option(node: Node) -> bool:
    """Return True if `node` may be the "local" option, which restores a setting on return."""
    if isinstance(node, n.String):
        return node.value == "local"
    return isinstance(node, n.Command) and "local" in node.words


def _needs_outlining(body: Block) -> bool:
    """Return True if code in `body` that contains an assignment may become an inner function."""
    pending: list[tuple[Any, int, int]] = [(body, 0, 0)]  # nodes and nested lists of nodes
    while pending:
        item, block_depth, tree_depth = pending.pop()
        block_depth += isinstance(item, n.COMPOUND_STATEMENT_TYPES)
        is_assignment = isinstance(item, (n.Assign, n.MultiAssign, n.Increment))
        if block_depth > MAX_BLOCK_DEPTH or (is_assignment and tree_depth >= MAX_EXPRESSION_DEPTH):
            return True
        pending += [
            (child, block_depth, tree_depth + 1)
            for child in item
            if isinstance(child, (tuple, list))
        ]
    return False
