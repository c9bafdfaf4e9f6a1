"""Assignments to machine code, and the kinds of the variables that they assign."""

from abc import ABC, abstractmethod
from functools import partial
from typing import Any

from pyoctave.compiler.scopes import find_referenced_names
from pyoctave.jit import subscripts, typed_arrays
from pyoctave.jit.arithmetic import joined, joined_element
from pyoctave.jit.compilation import Plan
from pyoctave.jit.expressions import Expressions
from pyoctave.jit.frame_layout import CHANGED, CHAR, REAL, STATE
from pyoctave.jit.ir_values import (
    Matrix,
    Native,
    Scalar,
    Whole,
    get_known_element,
    numeric,
    settled,
)
from pyoctave.jit.llvm_builder import Code
from pyoctave.jit.types import (
    AT_TIMES_DIAGONAL,
    COMPLEX,
    DIAGONAL,
    RANGE,
    SCALAR,
    BundleKind,
    Kind,
    LambdaSite,
    MatrixKind,
    UnsupportedError,
)
from pyoctave.jit.variable_slots import BundlePlace, Commit, MatrixPlace, PackedPlace, Place
from pyoctave.syntax import nodes as n
from pyoctave.syntax.nodes import Expression, is_deletion


class Assignments(Expressions, ABC):
    """Code with variables of its own. `key` tells them from other bodies' in the plan's hints."""

    def __init__(self, plan: Plan, code: Code, site: LambdaSite, key: Any, names: set[str]) -> None:
        super().__init__(plan, code, site, dict.fromkeys(names))
        self.key = key
        self.places: dict[str, Place] = {}

    @abstractmethod
    def new_place(self, name: str, kind: Kind) -> Place: ...

    @abstractmethod
    def first_kind(self, name: str, assigned: Kind) -> Kind:
        """The kind of a variable that has no hint, given that of its first assignment, if any."""

    @abstractmethod
    def may_widen(self, name: str) -> bool:
        """Whether to believe that a scalar variable also holds arrays other than 1x1."""

    def place(self, name: str, assigned: Kind = SCALAR) -> Place:
        if name not in self.places:
            kind = self.plan.hints.get((self.key, name)) or self.first_kind(name, assigned)
            if kind is None:
                raise UnsupportedError(f"'{name}', which is not a number, an array or a function")
            self.places[name] = self.new_place(name, kind)
        return self.places[name]

    def assignment(self, node: n.Assign) -> None:
        target = node.target
        if isinstance(target, n.Index) and not self._is_in_table(target, whole=True):
            self._store(node, target)
        elif node.op and self._is_in_table(target):
            place, holders = self.destination(target, SCALAR, insist=False)
            result = settled(self.operate(node.op, place.read(), self.value(node.value)))
            _commit_field(place.prepare(result), holders)
        elif node.op:
            result = self.operate(node.op, self.any_value(target), self.any_value(node.value))
            self._prepare(target, result)()
        elif is_deletion(node.value) and isinstance(target, n.Index):
            raise UnsupportedError("a deletion")
        elif not self._append(target, n.strip_parentheses(node.value)):
            value = self.any_value(node.value)
            if self._is_in_table(target):
                self._check_index_may_follow(target)
            self._prepare(target, value)()

    def _is_in_table(self, target: Expression, whole: bool = False) -> bool:
        """Whether a target is an element of a struct array or, unless `whole`, a field of one."""
        while isinstance(target, n.Field) and not whole:
            target = target.base
        if not isinstance(target, n.Index) or self._known_place(target.base) is None:
            return False
        return self.table_under(target) is not None

    def _known_place(self, node: Expression) -> Place | None:
        """A variable's place, without making one for a variable that has no kind yet."""
        if not isinstance(node, n.Name):
            return None
        is_known = node.name in self.places or self.first_kind(node.name, None) is not None
        return self.place(node.name) if is_known else None

    def unpack(self, node: n.MultiAssign) -> None:
        """A store cannot be split into its guards and its effect, so there may be only one."""
        values = [settled(v, private=True) for v in self.results(node.value, len(node.targets))]
        pairs = [
            (x, value) for x, value in zip(node.targets, values) if not isinstance(x, n.Symbol)
        ]
        stores = [(target, value) for target, value in pairs if isinstance(target, n.Index)]
        names = {n.get_target_variable(target).name for target, _ in pairs}
        in_subscripts = find_referenced_names([arg for target, _ in stores for arg in target.args])
        if len(stores) > 1 or len(names) < len(pairs) or names & in_subscripts:
            raise UnsupportedError("several indexed targets")
        commits = [self._prepare(*pair) for pair in pairs if not isinstance(pair[0], n.Index)]
        for target, value in stores:
            if target.bracket == "{":
                raise UnsupportedError("a cell array")
            self._check_index_may_follow(target)
            place, holders, keys = self._indexed_destination(target, REAL)
            subscripts.write(place, keys, value, is_field=bool(holders))
            commits.append(partial(_commit_field, lambda: None, holders))
        for commit in commits:
            commit()

    def destination(
        self, target: Expression, wanted: Kind, insist: bool
    ) -> tuple[Place, list[Place]]:
        """The place for a variable or field that is to hold `wanted`, and the structs around it."""
        path: list[str] = []
        while isinstance(target, n.Field) and isinstance(target.key, str):
            path.insert(0, target.key)
            target = target.base
        if isinstance(target, n.Index) and self._is_in_table(target):
            table, element = self.table_under(target), self.target(target)
            if not (table and element and table.kind.is_struct) or table.is_local:
                raise UnsupportedError("a store into a cell array, or a function's struct array")
            name, place, holders = n.get_name(target.base), element, list[Place]([table])
        elif isinstance(target, n.Name):
            name, holders = target.name, []
            place = self._wide_enough(name, path, wanted, insist)
        else:
            raise UnsupportedError("a store into a cell array or struct array")
        for key in path:
            if not isinstance(place, BundlePlace):
                raise UnsupportedError("a field of something that is not a struct")
            holders.append(holder := place)
            place = holder.member(key)
            holder.guard_field_store(key)
        self.note_written(name)
        return place, holders

    def _wide_enough(self, name: str, path: list[str], wanted: Kind, insist: bool) -> Place:
        for key in reversed(path):
            wanted = BundleKind(None, ((key, wanted),))
        place = self.place(name, wanted)
        widened = self.widened(place.kind, wanted, insist or self.may_widen(name))
        if widened != place.kind:
            self.plan.hint((self.key, name), widened)
            raise UnsupportedError("a variable that changes its class")
        return place

    def note_written(self, name: str) -> None:
        """A hook for a body whose variables are mirrored."""

    def widened(self, kind: Kind, arriving: Kind, to_array: bool) -> Kind:
        """A kind that holds both, as far as one does."""
        if kind == SCALAR and (
            arriving == COMPLEX or isinstance(arriving, MatrixKind) and to_array
        ):
            return arriving
        if kind == MatrixKind(REAL) and arriving == MatrixKind(REAL, RANGE):
            return arriving
        if {kind, arriving} == {MatrixKind(REAL), MatrixKind(REAL, DIAGONAL)}:
            return MatrixKind(REAL, AT_TIMES_DIAGONAL)
        if isinstance(kind, BundleKind) and isinstance(arriving, BundleKind):
            members = dict(kind.members)
            for key, member in arriving.members:
                if members.get(key):
                    members[key] = self.widened(members[key], member, to_array)
            return kind._replace(members=tuple(members.items()))
        return kind

    def _prepare(self, target: Expression, value: Native) -> Commit:
        value = settled(value, private=not isinstance(value, Matrix))
        place, holders = self.destination(target, value.kind, insist=self.tally.is_wary)
        commit = place.prepare(value)
        return partial(_commit_field, commit, holders)

    def _check_index_may_follow(self, target: Expression) -> None:
        """Raise if the effects of the value could show that `target` is evaluated after it."""
        arguments = [x for node in n.walk(target) if isinstance(node, n.Index) for x in node.args]
        may_call = any(
            isinstance(node, n.Index)
            or (isinstance(node, n.Name) and not self.is_variable(node.name))
            for node in n.walk(arguments)
        )
        if self.tally.undone or (self.tally.streams and may_call):
            raise UnsupportedError("an index and a value that both have effects")

    def _indexed_destination(
        self, target: n.Index, element: int
    ) -> tuple[MatrixPlace, list[Place], list[subscripts.Subscript]]:
        place, holders = self.destination(target.base, MatrixKind(element), insist=True)
        args = target.args
        if isinstance(place, PackedPlace) and typed_arrays.has_pages(array := place.read()):
            place, args = self.page(array, args, place), args[:2]
        if not isinstance(place, MatrixPlace):
            raise UnsupportedError("this kind of store")
        return place, holders, self.subscripts(place.current(), args)

    def _delete(self, target: n.Index) -> None:
        place, holders, keys = self._indexed_destination(target, REAL)
        if len(keys) > 1 or not (keys[0].is_scalar or isinstance(target.args[0], n.Colon)):
            raise UnsupportedError("this kind of deletion")
        self.tally.work += 100
        _commit_field(place.prepare(subscripts.without(place.read(), keys[0])), holders)

    def _store_packed(self, node: n.Assign, target: n.Index, variable: PackedPlace) -> None:
        _, holders = self.destination(target.base, variable.kind, insist=False)
        array = variable.read()
        position = self.packed_position(array, target.args)
        value = self.any_value(node.value)
        if node.op:
            value = self.operate(node.op, typed_arrays.read(array, position), value)
        typed_arrays.write(variable, array, position, value)
        _commit_field(lambda: None, [*holders, variable])

    def _store(self, node: n.Assign, target: n.Index) -> None:
        if target.bracket == "{":
            raise UnsupportedError("a cell array")
        if not node.op and is_deletion(node.value):
            self._delete(target)
            return
        variable = self._known_place(target.base)
        if isinstance(variable, PackedPlace) and not typed_arrays.has_pages(variable.read()):
            self._store_packed(node, target, variable)
            return
        self.tally.stored = None if node.op else node.value
        # The index is evaluated first, unless the variable takes its class from the value.
        destination = None
        if node.op or isinstance(variable, MatrixPlace):
            element = variable.kind.element if isinstance(variable, MatrixPlace) else REAL
            destination = self._indexed_destination(target, element)
        value: Any = None if node.op else self.value(node.value)
        is_whole = isinstance(value, Whole)
        value = Scalar(value.real) if is_whole else value and numeric(value)
        if destination is None:
            self._check_index_may_follow(target)
            element = get_known_element(value)
            destination = self._indexed_destination(target, element or REAL)
        place, holders, keys = destination
        if is_whole:  # an array that has elements keeps its class
            self.code.guard(self.code.flag(place.kind.element == REAL) & (place.read().count > 1))
        if node.op:
            old = subscripts.read(place.read_in_any_form(), keys)
            value = self.operate(node.op, old, self.value(node.value))
        self.tally.work += 4 if all(key.is_scalar for key in keys) else 40
        subscripts.write(place, keys, value, is_field=bool(holders))
        _commit_field(lambda: None, holders)

    def _append(self, target: Expression, value: Expression) -> bool:
        """Compile `x = [x, ...]` or `x = [x; ...]` as growth, if the assignment is one."""
        if not (isinstance(value, n.Matrix) and value.bracket == "[" and value.rows):
            return False
        (first, *beside), *below = value.rows
        is_same = isinstance(first, n.Name) and isinstance(target, n.Name) and first[1] == target[1]
        if not is_same or bool(beside) == bool(below):
            return False
        place, _ = self.destination(target, MatrixKind(REAL), insist=True)
        if not isinstance(place, MatrixPlace) or place.kind.form == DIAGONAL:
            return False
        rows = [list(map(self.value, row)) for row in below or [beside]]
        element = joined_element([place.read(), *(part for row in rows for part in row)])
        if element != place.kind.element:
            raise UnsupportedError("a variable that changes its class")
        addition = joined([joined(row, element, False) for row in rows], element, stacked=True)
        self.tally.work += 10 if element == CHAR else 60
        subscripts.append(place, addition, stacked=bool(below))
        return True


def _commit_field(commit: Commit, holders: list[Place]) -> None:
    commit()
    for holder in holders:
        holder.word(STATE).store(CHANGED)
