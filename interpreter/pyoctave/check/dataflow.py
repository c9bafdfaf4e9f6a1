"""Which variables a body reads, and which of its results go nowhere."""

from collections.abc import Iterator, Sequence

from pyoctave.compiler.scopes import find_assigned_names, find_referenced_names, walk_own_nodes
from pyoctave.syntax import nodes as n
from pyoctave.syntax.nodes import Block, Node

# What these give is a means to an end, which two right programs need not share.
_BOOKKEEPING = {
    *("fopen", "fclose", "fgetl", "fgets", "tic", "toc", "clock", "cputime", "time"),
    *("figure", "subplot", "plot", "legend", "gca", "gcf", "axes", "title", "xlabel", "ylabel"),
}


def _plain_targets(node: Node) -> list[n.Expression]:
    if isinstance(node, n.Assign) and not node.op:
        return [n.get_root(node.target)]
    return list(map(n.get_root, node.targets)) if isinstance(node, n.MultiAssign | n.For) else []


def read_names(body: Sequence[Node]) -> set[str]:
    """The names whose values are used: read, shown, or named in a command or a string."""
    nodes = list(walk_own_nodes(body))
    targets = {id(target) for node in nodes for target in _plain_targets(node)}
    names = {x.name for x in nodes if isinstance(x, n.Name) and id(x) not in targets}
    for node in nodes:
        if isinstance(node, n.ExpressionStatement) and node.prints_result:
            names |= find_assigned_names([node])
        elif isinstance(node, n.Command):
            names.update(node.words)
        elif isinstance(node, n.String) and node.value.isidentifier() and len(node.value) > 1:
            names.add(node.value)
    return names


def unused_assignments(body: Block) -> Iterator[n.Name]:
    """The first single assignment to each variable that nothing uses."""
    settled = read_names(body)
    for node in walk_own_nodes(body):
        if (
            isinstance(node, n.Assign)
            and (target := n.get_target_variable(node.target)).name not in settled
        ):
            settled.add(target.name)
            yield target


def early_reads(body: Block, known: set[str]) -> Iterator[n.Name]:
    """The first use of each variable that is read before anything can have assigned it."""
    unset = find_assigned_names(body) - known
    for node in walk_own_nodes(body):
        reads = [node] if isinstance(node, n.Name) else []
        if isinstance(node, n.Assign | n.MultiAssign) and not find_assigned_names([node.value]):
            reads = [x for x in n.walk([node.value], skip=(n.Lambda,)) if isinstance(x, n.Name)]
            if isinstance(node, n.Assign) and node.op:
                reads.append(n.get_target_variable(node.target))
        for read in reads:
            if read.name in unset:
                unset.remove(read.name)
                yield read
        unset -= _bound_by(node)


def _bound_by(node: Node) -> set[str]:
    if isinstance(node, n.Lambda):
        return find_referenced_names(node)
    inside = n.walk(node.body) if isinstance(node, n.LOOP_TYPES) else ()
    if any(isinstance(x, (n.If, n.Switch, *n.LOOP_TYPES)) for x in inside):
        return find_assigned_names([node])  # a branch or an inner loop may wait for a later pass
    if isinstance(node, n.For):
        return find_assigned_names([node._replace(body=[])])
    is_binding = isinstance(node, n.Assign | n.MultiAssign | n.Declare | n.Try)
    return find_assigned_names([node]) if is_binding else set()


def callee(node: Node) -> str:
    return getattr(node.base, "name", "") if isinstance(node, n.Index) else ""


def _assignments(body: Sequence[Node]) -> list[n.Assign | n.MultiAssign]:
    return [node for node in walk_own_nodes(body) if isinstance(node, n.Assign | n.MultiAssign)]


def bookkeeping_variables(body: Block) -> set[str]:
    def is_bookkeeping(node: n.Assign | n.MultiAssign) -> bool:
        source = getattr(n.get_root(node.value), "name", "")
        is_several = isinstance(node, n.MultiAssign)
        return source in _BOOKKEEPING or (is_several and source in ("fscanf", "size"))

    return find_assigned_names([node for node in _assignments(body) if is_bookkeeping(node)])


def loop_counters(body: Sequence[Node]) -> set[str]:
    loops = (
        node
        for node in n.walk(body, skip=(n.Function, n.ExpressionStatement))
        if type(node) is n.For
    )
    return {"ans", *(getattr(target, "name", "") for loop in loops for target in loop.targets)}


def scratch_variables(body: Block) -> set[str]:
    """Counters, handles and values that live for one pass of a loop."""
    loops = [node for node in walk_own_nodes(body) if isinstance(node, n.LOOP_TYPES)]
    outside = {
        x.name for x in n.walk(body, skip=(*n.LOOP_TYPES, n.Function)) if isinstance(x, n.Name)
    }
    filled = [
        x for x in _assignments(loops) if isinstance(getattr(x, "target", 0), n.Index | n.Field)
    ]
    passing = (
        (find_assigned_names(loops) & read_names(loops)) - outside - find_assigned_names(filled)
    )
    return loop_counters(loops) | passing | bookkeeping_variables(body)


def final_results(body: Block) -> list[str]:
    """What a script works out and then leaves: no later statement uses it, nor is it shown."""
    pending: dict[str, None] = {}
    for statement in body:
        for name in read_names([statement]):
            pending.pop(name, None)
        if not (isinstance(statement, n.ExpressionStatement) and statement.prints_result):
            pending |= dict.fromkeys(
                sorted(find_assigned_names([statement]) - _steering(statement))
            )
    scratch = scratch_variables(body)
    results = [name for name in pending if name not in scratch]
    computed = find_assigned_names(
        [x for x in _assignments(body) if find_referenced_names([x.value])]
    )
    counted = find_assigned_names([x for x in body if not isinstance(x, n.ExpressionStatement)])
    return [name for name in results if name in computed | counted] or results


def _steering(statement: Node) -> set[str]:
    """The variables that a loop compares to know when to stop, or that it shows."""
    nodes = list(walk_own_nodes([statement]))
    tests = [node.test for node in nodes if isinstance(node, n.While | n.DoUntil)]
    compared = {x.name for x in n.walk(tests, skip=(n.Index,)) if isinstance(x, n.Name)}
    calls = [x for x in nodes if isinstance(x, n.ExpressionStatement) and callee(x.expression)]
    return compared | read_names(calls)
