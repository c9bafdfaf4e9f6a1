"""Assignments to Python expressions, with the reference count that copy on write needs."""

from sys import getrefcount

from pyoctave.compiler.code_writer import format_tuple, mangle_name, tag_source_offset
from pyoctave.compiler.expressions import BINARY_HELPERS, ExpressionCompiler, format_argument
from pyoctave.compiler.scopes import find_assigned_names
from pyoctave.syntax import nodes as n
from pyoctave.syntax.nodes import Target, has_end, is_deletion, may_be_list

_GLOBAL_PROBE = object()


def _measure_unshared_refcounts() -> tuple[int, int]:
    """Return `getrefcount` of an unshared local, which is passed borrowed, and of a global."""
    local = object()
    return getrefcount(local), getrefcount(_GLOBAL_PROBE)


_UNSHARED_LOCAL_REFCOUNT, _UNSHARED_GLOBAL_REFCOUNT = _measure_unshared_refcounts()


class AssignmentCompiler(ExpressionCompiler):
    def compile_index_chain(self, target: Target) -> list[str]:
        """Return code for each `IndexOperation` of `target`, in order of application."""
        name = n.get_target_variable(target).name
        chain: list[n.Index | n.Field] = []
        node: n.Expression = target
        while isinstance(node, n.Index | n.Field):
            chain.append(node)
            node = node.base
        chain.reverse()
        operations: list[str] = []
        saved_operations: list[str] = []
        for index, element in enumerate(chain):
            if isinstance(element, n.Field):
                operation = f"('.', {self.compile_field_key(element)})"
            else:
                base = f"read_lvalue({', '.join([self.get_slot(name), *saved_operations])})"
                args = map(
                    format_argument, element.args, self.compile_subscripts(element.args, base)
                )
                operation = f"({element.bracket!r}, {format_tuple(list(args))})"
            if any(
                isinstance(later, n.Index) and has_end(later.args) for later in chain[index + 1 :]
            ):
                saved_operations.append(self.allocate_temporary())
                operation = f"({saved_operations[-1]} := {operation})"
            operations.append(operation)
        return operations

    def compile_target(self, target: Target) -> tuple[str, list[str]]:
        """Return the store function for an indexed `target`, and code for its index arguments."""
        match target:
            case n.Index(base=n.Name(name=name), bracket="(", args=args) if len(args) in (1, 2):
                base = f"read_lvalue({self.get_slot(name)})"
                return f"store{len(args)}", self.compile_subscripts(args, base)
        return "store", [format_tuple(self.compile_index_chain(target))]

    def compile_store(
        self, target: Target, value: str, store: tuple[str, list[str]] | None = None
    ) -> str:
        """Return code for the new value of the target's variable, after `target = value`.

        `store` is a result of `compile_target`, if the caller has evaluated the index already.
        """
        if isinstance(target, n.Name):
            return value
        name = n.get_target_variable(target).name
        slot = self.get_slot(name)
        max_refcount = _UNSHARED_GLOBAL_REFCOUNT if self.in_workspace else _UNSHARED_LOCAL_REFCOUNT
        function, index = store or self.compile_target(target)
        arguments = [*index, value, f"getrefcount({slot}) > {max_refcount}", slot, repr(name)]
        return tag_source_offset(target.pos, f"{function}({', '.join(arguments)})")

    def compile_update(self, node: n.Assign | n.Increment, result: str = "", old: str = "") -> str:
        """Return code for the new value of the variable that `node` modifies.

        The temporaries `result` and `old`, if given, receive the target's new and previous values.
        """
        target = node.target
        name = n.get_target_variable(target).name
        slot = self.get_slot(name)

        def bind_temporary(temporary: str, code: str) -> str:
            return f"({temporary} := {code})" if temporary else code

        if isinstance(node, n.Assign) and not node.op:
            is_delete = (
                isinstance(target, n.Index) and target.bracket == "(" and is_deletion(node.value)
            )
            value = bind_temporary(result, self.compile_single_value(node.value))
            return self.compile_store(target, f"({value}, DELETE)[1]" if is_delete else value)
        operand = node.value if isinstance(node, n.Assign) else n.Number(node.pos, 1.0, "1")
        if isinstance(node, n.Increment):
            error_context = "x++ or ++x, x"
        else:
            error_context = (
                f"computed assignment A{'' if isinstance(target, n.Name) else '(index)'} OP= X, A"
            )
        undefined_error = tag_source_offset(
            node.pos, f"raise_undefined_target_error({error_context!r})"
        )
        if isinstance(target, n.Name) and not old and name not in find_assigned_names([operand]):
            new_value = bind_temporary(
                result, self.compile_value(n.Binary(node.pos, node.op, target, operand))
            )
            return f"({new_value} if {slot} is not None else {undefined_error})"
        store, current = None, slot
        if not isinstance(target, n.Name):
            chain = self.allocate_temporary()
            store = "store", [bind_temporary(chain, format_tuple(self.compile_index_chain(target)))]
            current = f"apply_index_chain({slot}, {chain}, {name!r})"
        helper, right = BINARY_HELPERS[node.op], self.compile_single_value(operand)
        new_value = f"{helper}({bind_temporary(old, current)}, {right})"
        if name in find_assigned_names([operand]):  # in `a += a++`, the right side runs first
            temporary = self.allocate_temporary()
            binding = bind_temporary(temporary, self.compile_single_value(operand))
            new_value = f"({binding}, {helper}({current}, {temporary}))[1]"
        code = self.compile_store(
            target, bind_temporary(result, tag_source_offset(node.pos, new_value)), store
        )
        return f"({code} if {slot} is not None else {undefined_error})"

    def _compile_assignment(self, node: n.Assign | n.Increment) -> str:
        slot = self.get_slot(n.get_target_variable(node.target).name)
        result = self.allocate_released_temporary()
        if isinstance(node, n.Increment) and not node.is_prefix:
            code = self.compile_update(node, old=result)
        else:
            code = self.compile_update(node, result)
        return f"(({slot} := {code}) is None or {result})"

    def compile_unpacking(self, node: n.MultiAssign) -> tuple[str, list[tuple[str, str]]]:
        """Return the results' temporary, and `[a, b] = f` as a list of (slot, code) assignments."""
        assignments: list[tuple[str, str]] = []
        outputs = []
        counts: list[str] = []
        for target in node.targets:
            store, count = None, "1"
            if isinstance(target, n.Index | n.Field):
                function, index = self.compile_target(target)
                store = function, [self.allocate_released_temporary() for _ in index]
                assignments += zip(store[1], index)
                if may_be_list(target):
                    count, name = self.allocate_temporary(), n.get_target_variable(target).name
                    arguments = f"{self.get_slot(name)}, {store[1][0]}, {name!r}"
                    assignments.append((count, f"count_target_values({arguments})"))
            outputs.append((target, store, count, " + ".join(counts) or "0"))
            counts.append(count)
        has_lists = any(map(may_be_list, node.targets))
        nout: int | str = " + ".join(counts) if has_lists else len(counts)
        ignored = [offset for target, _, _, offset in outputs if isinstance(target, n.Symbol)]
        if ignored:
            nout = f"OutputCount.ignoring({nout}, {format_tuple(ignored)})"
        results = self.allocate_released_temporary()
        if isinstance(node.value, n.Number | n.String) and len(outputs) > 1:
            assignments.append((results, "raise_invalid_symbol_error('constant')"))
        assignments.append((results, f"to_value_list({self.compile_results(node.value, nout)})"))
        for target, store, count, offset in outputs:
            if isinstance(target, n.Symbol):
                continue
            name = n.get_target_variable(target).name
            value = f"get_output({results}, {offset})"
            if self.is_repeated and not has_lists:
                item = f"{results}[{offset}]"
                value = f"({item} if len({results}) > {offset} and {item} is not None else {value})"
            code = self.compile_store(target, value, store)
            if store and may_be_list(target):
                helper, chain = "store_list" if len(outputs) > 1 else "store_only_list", store[1][0]
                list_store = f"{helper}({results}, {offset}, {count}, {chain}, {mangle_name(name)})"
                code = f"{code} if {count} == 1 else {list_store}"
            assignments.append((self.get_slot(name), code))
        return results, assignments

    def _compile_multi_assign(self, node: n.MultiAssign, returns_all: bool = False) -> str:
        results, assignments = self.compile_unpacking(node)
        expressions = [f"({slot} := {code})" for slot, code in assignments]
        value = results if returns_all else f"get_output({results}, 0)"
        return f"{format_tuple([*expressions, value])}[-1]"
