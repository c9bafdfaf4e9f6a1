"""Finds the course's read-ahead loop, where `feof` means "the last read exhausted the data".

[x, y] = fscanf (fid, template, "C");
while ! feof (fid)
  ...
  [x, y] = fscanf (fid, template, "C");
end
"""

from collections.abc import Sequence
from typing import Any, NamedTuple

from pyoctave.compiler.scopes import find_referenced_names
from pyoctave.syntax import nodes as n
from pyoctave.syntax.nodes import Block, Expression, Statement
from pyoctave.syntax.unparse import unparse

READ_EXHAUSTED_FUNCTION = "__read_ran_out__"


class _ReadStatement(NamedTuple):
    """`[targets] = fscanf (args)` in the C-style form, which has three arguments."""

    targets: list[str]
    args: list[Expression]


def mark_read_ahead_loops(block: Block) -> None:
    """Replace `feof` by `READ_EXHAUSTED_FUNCTION` in the test of each such loop in `block`."""
    blocks: list[list[Any]] = [block]  # every list field: only blocks can contain a loop
    for node in n.walk(block):
        blocks += [field for field in node if isinstance(field, list)]
    for statements in blocks:
        for index, loop in enumerate(statements):
            if isinstance(loop, n.While) and (test := _rewrite_test(loop, statements[:index])):
                statements[index] = loop._replace(test=test)


def _rewrite_test(loop: n.While, preceding: Block) -> Expression | None:
    """Return the new test of `loop`, or None if it is not a read-ahead loop."""
    if not any(n.get_name(node) == "feof" for node in n.walk(loop.test)):
        return None
    for index, statement in enumerate(loop.body):
        if not (read := _match_read(statement)):
            continue
        is_last_use = not find_referenced_names(loop.body[index + 1 :]) & {*read.targets}
        earlier_reads = [other for other in preceding if "fscanf" in find_referenced_names(other)]
        priming_read = _match_read(earlier_reads[-1]) if earlier_reads else None
        if is_last_use and priming_read and _is_same_read(priming_read, read):
            return _replace_feof(loop.test, unparse(read.args[0]))
    return None


def _is_same_read(first: _ReadStatement, second: _ReadStatement) -> bool:
    """Return True if the two reads are equal, except that one may also request the count."""
    has_same_targets = all(a == b for a, b in zip(first.targets, second.targets))
    return has_same_targets and _format_arguments(first) == _format_arguments(second)


def _format_arguments(read: _ReadStatement) -> list[str]:
    return [arg.value if isinstance(arg, n.String) else unparse(arg) for arg in read.args[:2]]


def _match_read(statement: Statement) -> _ReadStatement | None:
    targets: Sequence[Expression]
    match statement:
        case n.ExpressionStatement(expression=n.Assign(target=target, value=call)):
            targets = [target]
        case n.ExpressionStatement(expression=n.MultiAssign(targets=targets, value=call)):
            pass
        case _:
            return None
    if not all(isinstance(target, n.Name | n.Symbol) for target in targets):
        return None
    match call:
        case n.Index(base=n.Name(name="fscanf"), args=[_, _, n.String()] as args):
            return _ReadStatement(list(map(unparse, targets)), list(args))
    return None


def _replace_feof(node: Expression, file_argument: str) -> Expression:
    match node:
        case n.Index(base=n.Name(name="feof"), args=[arg]) if unparse(arg) == file_argument:
            return node._replace(base=n.Name(node.pos, READ_EXHAUSTED_FUNCTION))
        case n.Index(base=n.Name(name="not"), args=[arg]):
            return node._replace(args=[_replace_feof(arg, file_argument)])
        case n.Paren():
            return node._replace(inner=_replace_feof(node.inner, file_argument))
        case n.Unary():
            return node._replace(operand=_replace_feof(node.operand, file_argument))
        case n.Binary():
            left = _replace_feof(node.left, file_argument)
            return node._replace(left=left, right=_replace_feof(node.right, file_argument))
    return node
