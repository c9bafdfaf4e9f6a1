"""Expressions to machine code."""

from collections.abc import Callable, Sequence
from typing import Any

from pyoctave.compiler.scopes import find_free_names
from pyoctave.jit import (
    arithmetic,
    complex_numbers,
    integers,
    intrinsics,
    linear_systems,
    subscripts,
    typed_arrays,
)
from pyoctave.jit.arithmetic import joined, joined_element, truth
from pyoctave.jit.compilation import Plan, Tally
from pyoctave.jit.frame_layout import CHAR, DOUBLE_QUOTED_CHAR, REAL
from pyoctave.jit.ir_values import (
    Bundle,
    Complex,
    Matrix,
    Native,
    Packed,
    Scalar,
    Table,
    Whole,
    as_matrix,
    as_real,
    as_scalar,
    flattened,
    in_memory,
    settled,
)
from pyoctave.jit.llvm_builder import Code, Flag, Int, Real
from pyoctave.jit.python_calls import Request, request
from pyoctave.jit.types import (
    INTEGER_LIMITS,
    RANGE,
    SCALAR,
    Kind,
    LambdaSite,
    MatrixKind,
    UnsupportedError,
)
from pyoctave.jit.variable_slots import (
    BundlePlace,
    DiagonalPlace,
    MatrixPlace,
    PackedPlace,
    Place,
    TablePlace,
    row_of,
)
from pyoctave.runtime.builtin import Builtin
from pyoctave.runtime.code_unit import UserFunction
from pyoctave.syntax import nodes as n
from pyoctave.syntax.nodes import Expression, is_transpose
from pyoctave.values import operators, ranges

_MATRIX_WORK = 15
_DEEPEST_EXPRESSION = 100
_MOST_ELEMENTS = 100


class Expressions:
    """On its own, this compiles the body of an anonymous function in the place of its call."""

    def __init__(self, plan: Plan, code: Code, site: LambdaSite, bindings: dict[str, Any]) -> None:
        self.plan, self.code = plan, code
        self.site = site  # the source of the code, and the unit that it finds functions from
        self.bindings = bindings
        self.tally = Tally()
        self.call_user: Callable[..., list[Native]]
        self._ends: list[Int] = []
        self._depth = 0

    def is_variable(self, name: str) -> bool:
        return name in self.bindings

    def place(self, name: str) -> Place | None:
        return None

    def variable(self, name: str) -> Native:
        if place := self.place(name):
            return place.read()
        if self.bindings[name] is None:
            raise UnsupportedError(f"'{name}', which is not a number, an array or a function")
        return self.bindings[name]

    def function(self, name: str) -> Any:
        self.tally.calls = True
        function = self.plan.tier.interp.functions.find(name, self.site.scope)
        if function is None:
            raise UnsupportedError(f"'{name}', which is undefined")
        return function

    def value(self, node: Expression) -> Native:
        """A value that is not complex."""
        result = self.any_value(node)
        return result.as_real() if isinstance(result, Complex) else result

    def any_value(self, node: Expression) -> Native:
        emit = getattr(self, "_" + type(node).__name__.lower(), None)
        if emit is None or self._depth > _DEEPEST_EXPRESSION:
            raise UnsupportedError("this kind of expression")
        self._depth += 1
        try:
            result = emit(node)
        finally:
            self._depth -= 1
        is_leaf = isinstance(node, n.Name | n.Number | n.Paren | n.String)
        self.tally.work += 0 if is_leaf else _MATRIX_WORK if isinstance(result, Matrix) else 2
        return result

    def results(self, node: Expression, nout: int) -> list[Native]:
        node = n.strip_parentheses(node)
        if isinstance(node, n.Name) and not self.is_variable(node.name):
            return self.call(self.function(node.name), [], nout)
        if isinstance(node, n.Index) and node.bracket == "(":
            return self._indexed(node, nout)
        if nout > 1:
            raise UnsupportedError("several values from one expression")
        return [self.any_value(node)]

    def condition(self, node: Expression) -> Flag:
        node = n.strip_parentheses(node)
        if isinstance(node, n.Binary) and node.op in ("&&", "||"):
            return self._short_circuit(node.op == "||", self.condition(node.left), node.right)
        if isinstance(node, n.Binary) and node.short_circuits:
            return self._header_logic(node)
        return truth(self.value(node))

    def _short_circuit(self, decisive: bool, left: Flag, right: Expression) -> Flag:
        result = self.code.cell(left)
        with self.code.when(~left if decisive else left):
            result.set(self.condition(right))
        return result.get()

    def _header_logic(self, node: Expression) -> Flag:
        """`|` and `&` on scalars short-circuit in a condition. Arrays are left to tier 1."""
        node = n.strip_parentheses(node)
        if not (isinstance(node, n.Binary) and node.short_circuits):
            return truth(as_scalar(self.value(node)))
        left = self._header_logic(node.left)
        result, goes_on = self.code.cell(left), ~left if node.op == "|" else left
        # The baseline compiler warns of the first short circuit.
        if node.pos not in self.site.source.warned_offsets:
            self.plan.unwarned.append((self.site.source, node.pos))
            self.code.guard(goes_on)
        with self.code.when(goes_on):
            result.set(self._header_logic(node.right))
        return result.get()

    def _number(self, node: n.Number) -> Native:
        if isinstance(node.value, complex):
            return Complex(self.code.real(0.0), self.code.real(node.value.imag))
        return Scalar(self.code.real(node.value))

    def _string(self, node: n.String) -> Native:
        tag = DOUBLE_QUOTED_CHAR if node.quote == '"' else CHAR
        if len(node.value) == 1:
            return Scalar(self.code.real(float(ord(node.value))), tag)
        name = self.plan.module.constant_bytes(node.value.encode("latin-1"))
        address = self.code.emit(Int, f"ptrtoint ptr {name} to i64")
        shape = map(self.code.integer, (int(bool(node.value)), len(node.value)))
        matrix = Matrix.in_memory(CHAR, *shape, address)  # type: ignore[call-arg]
        return matrix.with_tag(self.code.integer(tag))

    def _name(self, node: n.Name) -> Native:
        return self.variable(node.name) if self.is_variable(node.name) else self.results(node, 1)[0]

    def _symbol(self, node: n.Symbol) -> Scalar:
        if node.text != "end" or not self._ends:
            raise UnsupportedError(f"'{node.text}' here")
        return Scalar(self._ends[-1].real())

    def _paren(self, node: n.Paren) -> Native:
        return self.any_value(node.inner)

    def _unary(self, node: n.Unary) -> Native:
        operand = self.any_value(node.operand) if node.op == "-" else self.value(node.operand)
        if isinstance(operand, Complex):
            return complex_numbers.FUNCTIONS["-"](operand)
        return arithmetic.unary(node.op, operand)

    def _binary(self, node: n.Binary) -> Native:
        if node.op in ("&&", "||") or node.short_circuits:
            return Scalar.of_flag(self.condition(node))
        operand = self.any_value if node.op in complex_numbers.OPERATORS else self.value
        if node.op != "*":
            return self.operate(node.op, operand(node.left), operand(node.right), node)
        factors = [self._unguarded(side) or operand(side) for side in (node.left, node.right)]
        if not all(isinstance(factor, Matrix) for factor in factors):
            for factor in factors:
                if isinstance(factor, Matrix) and factor.may_be_diagonal is not None:
                    self.code.guard(~factor.may_be_diagonal)
        return self.operate("*", factors[0], factors[1], node)

    def _unguarded(self, node: Expression) -> Matrix | None:
        """A variable that may hold a diagonal matrix, for a use that allows for that."""
        place = None
        if isinstance(node, n.Name) and self.is_variable(node.name):
            place = self.place(node.name)
        return place.read_in_any_form() if isinstance(place, DiagonalPlace) else None

    def operate(self, op: str, left: Native, right: Native, node: n.Binary | None = None) -> Native:
        if isinstance(left, Whole) or isinstance(right, Whole):
            self.tally.work += 30
            return integers.binary(op, left, right)
        if isinstance(left, Complex) or isinstance(right, Complex):
            self.tally.work += 8
            return complex_numbers.binary(op, left, right)
        if op == "\\" and isinstance(left, Matrix):
            return self._solution(left, right)
        divisor_or_base = {"/": right, "^": left}.get(op)
        if isinstance(divisor_or_base, Matrix) and self.tally.is_wary:
            function = getattr(operators, operators.BINARY_NAMES[op])
            return self.ask(function, [left, right], [MatrixKind(REAL)])[0]
        if op == "*":
            # Only a transpose written in the product itself becomes part of it, as in tier 1.
            for value, operand in zip(
                (left, right), (node.left, node.right) if node else (None, None)
            ):
                if isinstance(value, Matrix) and not is_transpose(operand):
                    value.transpose_of = None
        self.plan.has_array_loops |= isinstance(left, Matrix) and isinstance(right, Matrix)
        return arithmetic.binary(op, left, right)

    def _solution(self, matrix: Matrix, right: Native) -> Matrix:
        operands = settled(matrix), settled(right)
        if any(value.kind != MatrixKind(REAL) for value in operands):
            return self.ask(operators.mldivide, operands, [MatrixKind(REAL)])[0]
        self.tally.work += 100
        return self.either(
            *linear_systems.try_solving(*operands),
            lambda: self.ask(operators.mldivide, operands, [MatrixKind(REAL)], is_rare=True)[0],
        )

    def either(self, is_done: Flag, result: Matrix, otherwise: Callable[[], Matrix]) -> Matrix:
        """A temporary matrix if `is_done`, or else the one that `otherwise` compiles."""
        cells = list(map(self.code.cell, flattened(result)))
        with self.code.when(~is_done):
            for cell, part in zip(cells, flattened(otherwise())):
                cell.set(part)
        rows, columns, data = (cell.get() for cell in cells)
        chosen = Matrix.in_memory(result.element, rows, columns, data)
        chosen.is_temporary = True
        return chosen

    def _progression(self, node: n.Colon) -> tuple[Real, Real, Int, Real, Real]:
        """A range's start, step, count, last element and limit."""
        code = self.code
        start = as_real(self.value(node.start))
        step = code.real(1.0) if node.step is None else as_real(self.value(node.step))
        limit = as_real(self.value(node.limit))
        count, last = code.cell(0), code.cell(0.0)
        code.guard(start.ne(0.0) | (code.real(1.0) / start > 0.0))  # -0 has rules of its own
        # Between whole numbers, rounding cannot matter unless the limit is very near another one.
        distance = abs(limit - limit.apply("round"))
        is_plain = start.is_whole() & step.is_whole() & step.ne(0.0) & (abs(step) < 1e9)
        is_plain &= (abs(start) < 1e9) & (abs(limit) < 1e9) & (distance.eq(0.0) | (distance > 1e-5))
        with code.when(is_plain):
            steps = limit - start if step.known == 1 else (limit - start) / step
            steps = steps.apply("floor")
            count.set((steps.truncated() + 1).max(0))
            last.set(start + steps * step)
        with code.when(~is_plain):
            operands = [Scalar(number) for number in (start, step, limit)]
            answers = self.ask(_count_and_last, operands, [SCALAR, SCALAR], is_rare=True)
            count.set(answers[0].real.truncated())
            last.set(answers[1].real)
        return start, step, count.get(), last.get(), limit

    def _colon(self, node: n.Colon) -> Matrix:
        return progression_row(*self._progression(node))

    def _matrix(self, node: n.Matrix) -> Matrix:
        if node.bracket == "{" or sum(map(len, node.rows)) > _MOST_ELEMENTS:
            raise UnsupportedError("a cell array or a long literal")
        if not node.rows:
            zero = self.code.integer(0)
            return Matrix.in_memory(REAL, zero, zero, zero)
        first = node.rows[0][0]
        if [[first]] == node.rows and isinstance(first, n.Field) and isinstance(first.base, n.Name):
            place = self.target(first.base)
            if (
                isinstance(place, TablePlace)
                and place.kind.is_struct
                and isinstance(first.key, str)
            ):
                return self._gathered(place.read(), first.key)
        rows = [list(map(self.value, row)) for row in node.rows]
        element = joined_element([value for row in rows for value in row])
        if len(rows) == 1:
            return joined(rows[0], element, stacked=False)
        parts = [row[0] if len(row) == 1 else joined(row, element, stacked=False) for row in rows]
        return joined(parts, element, stacked=True)

    def _namedhandle(self, node: n.NamedHandle) -> Bundle:
        return Bundle(self.function(node.name), {})

    def _lambda(self, node: n.Lambda) -> Bundle:
        names = sorted(filter(self.is_variable, find_free_names(node)))
        captured = {name: settled(self.variable(name), private=True) for name in names}
        return Bundle(self.site._replace(pos=node.pos), captured)

    def target(self, node: Expression) -> Place | None:
        """The place of a variable, or of a field of one."""
        if isinstance(node, n.Name):
            return self.place(node.name) if self.is_variable(node.name) else None
        if isinstance(node, n.Index) and (table := self.table_under(node)):
            self.tally.work += 6
            contents = table.read()
            return subscripts.element_of(contents, self.subscripts(contents, node.args))
        if isinstance(node, n.Field) and isinstance(node.key, str):
            holder = self.target(node.base)
            return holder.member(node.key) if isinstance(holder, BundlePlace) else None
        return None

    def table_under(self, node: n.Index) -> TablePlace | None:
        """The variable in `s(...)` or `c{...}`, if it is a struct array or a cell array."""
        place = self.target(node.base) if isinstance(node.base, n.Name) else None
        if not isinstance(place, TablePlace):
            return None
        if place.kind.is_struct != (node.bracket == "("):
            raise UnsupportedError("this way of indexing a struct array or cell array")
        return place

    def packed_position(self, array: Packed, args: list[Expression]) -> Int:
        """Where in column order scalar subscripts point."""
        sizes = typed_arrays.subscript_sizes(array, len(args))
        keys = [self._subscript(arg, size, only_scalar=True) for arg, size in zip(args, sizes)]
        self.tally.work += 30
        return subscripts.position_of(keys, sizes)

    def page(
        self, array: Packed, args: list[Expression], variable: PackedPlace | None
    ) -> MatrixPlace:
        """The page that `x(i, j, k)` selects from a 3-D array."""
        if any(getattr(x, "name", "").startswith("rand") for x in n.walk(args)):
            raise UnsupportedError("a random subscript of a 3-D array")
        pages = typed_arrays.subscript_sizes(array, len(args))[2]
        self.tally.work += 20
        number = self._subscript(args[2], pages, only_scalar=True).extent - 1
        return typed_arrays.page(array, number, variable)

    def _subscript(
        self, arg: Expression, size: Int, only_scalar: bool = False
    ) -> subscripts.Subscript:
        if isinstance(arg, n.Symbol) and arg.text == ":" and not only_scalar:
            return subscripts.everything(size)
        self._ends.append(size)
        try:
            value = self.value(arg)
            value = Scalar(value.real) if isinstance(value, Whole) else value
            return subscripts.subscript(as_scalar(value) if only_scalar else value)
        finally:
            self._ends.pop()

    def _gathered(self, table: Table, key: str) -> Matrix:
        """`[s.key]`"""

        def at(row: Int, column: Int) -> Real:
            element: Any = row_of(table, column)
            return as_real(element.member(key).read())

        self.code.guard(table.count > 0)
        return Matrix(REAL, self.code.integer(1), table.count, at)

    def _field(self, node: n.Field) -> Native:
        if place := self.target(node):
            return place.read()
        base = self.value(node.base)
        is_struct = isinstance(base, Bundle) and base.owner is None
        if not (is_struct and isinstance(node.key, str) and base.members.get(node.key)):
            raise UnsupportedError("this field")
        return base.members[node.key]

    def subscripts(
        self, base: Matrix | Table, args: list[Expression]
    ) -> list[subscripts.Subscript]:
        return list(map(self._subscript, args, subscripts.sizes(base, len(args))))

    def _index(self, node: n.Index) -> Native:
        if node.bracket == "{" and not self.table_under(node):
            raise UnsupportedError("a cell array")
        return self._indexed(node, 1)[0]

    def _indexed(self, node: n.Index, nout: int) -> list[Native]:
        if isinstance(node.base, n.Name) and not self.is_variable(node.base.name):
            return self.call(self.function(node.base.name), node.args, nout)
        if nout == 1 and (element := self.target(node)):
            return [element.read()]
        base = self._unguarded(node.base) or self.value(node.base)
        if isinstance(base, Bundle) and base.owner is not None:
            self._ends.append(self.code.integer(1))  # `end` is the size of the handle
            try:
                return self.call(base.owner, node.args, nout, base.members)
            finally:
                self._ends.pop()
        if nout > 1:
            raise UnsupportedError("several values from one expression")
        if isinstance(base, Packed):
            if not typed_arrays.has_pages(base):
                return [typed_arrays.read(base, self.packed_position(base, node.args))]
            page = self.page(base, node.args, None).read()
            return [subscripts.read(page, self.subscripts(page, node.args[:2]))]
        matrix = in_memory(as_matrix(base))
        self.tally.work += 2
        keys = self.subscripts(matrix, node.args)
        return [subscripts.read(matrix, keys, keeps_form=node is not self.tally.stored)]

    def call(
        self,
        function: Any,
        args: list[Expression],
        nout: int,
        captured: dict[str, Any] | None = None,
    ) -> list[Native]:
        name = function.name if isinstance(function, Builtin) else ""
        if name == "feval" and args:
            handle = self.value(args[0])
            if not isinstance(handle, Bundle) or handle.owner is None:
                raise UnsupportedError("feval of a name")
            return self.call(handle.owner, args[1:], nout, handle.members)
        if name in ("i", "j", "I", "J") and not args:
            return [self._number(n.Number(0, 1j, name))]
        if name and not intrinsics.has(function):
            raise UnsupportedError(f"a call to '{name}'")
        takes_complex = not name or name in complex_numbers.FUNCTIONS
        values = list(map(self.any_value if takes_complex else self.value, args))
        if name and len(values) == nout == 1 and isinstance(values[0], Complex):
            return [complex_numbers.FUNCTIONS[name](values[0])]
        self.tally.work += 4
        if name in INTEGER_LIMITS or (name and any(isinstance(x, Whole) for x in values)):
            self.tally.work += 30
            results = [integers.call(name, values)]
        elif isinstance(function, LambdaSite):
            results = self._inline(function, captured or {}, values, nout)
        elif isinstance(function, UserFunction):
            results = self.call_user(self, function, list(map(settled, values)), nout)
        elif isinstance(function, Builtin):
            results = intrinsics.call(self, function, values, nout)
        else:
            raise UnsupportedError(f"the script '{function.name}'")
        if len(results) < nout:
            raise UnsupportedError("a call that gives too few values")
        return results

    def _inline(
        self, site: LambdaSite, captured: dict[str, Any], args: list[Native], nout: int
    ) -> list[Native]:
        node = self.plan.tier.node_at(site.source, site.pos)
        assert isinstance(node, n.Lambda)
        names = [parameter.name for parameter in node.params]
        if len(names) != len(args) or "varargin" in names:
            raise UnsupportedError("an anonymous function with another number of parameters")
        bindings = captured | dict(zip(names, map(settled, args)))
        body = Expressions(self.plan, self.code, site, bindings)
        body.tally, body.call_user, body._depth = self.tally, self.call_user, self._depth
        return body.results(node.body, nout)

    def ask(
        self,
        function: Callable[..., Any],
        args: Sequence[Native],
        results: Sequence[Kind],
        is_rare: bool = False,
    ) -> list[Native]:
        """Have Python work out something that has no effects."""
        matrices = sum(isinstance(arg, Matrix) for arg in args) + sum(k != SCALAR for k in results)
        cost = 25 + 30 * matrices
        self.tally.request_cost += 0 if is_rare else cost
        word = self.plan.reserve(1)
        self.plan.requests.append(Request(word, function, len(args), results, cost, is_rare))
        return request(self.code, word, args, results)


def progression_row(start: Real, step: Real, count: Int, last: Real, limit: Real) -> Matrix:
    def at(row: Int, column: Int) -> Real:
        return column.eq(count - 1).choose(last, start + column.real() * step)

    result = Matrix(REAL, count.code.integer(1), count, at).with_form(RANGE)
    result.progression = start, step, limit
    return result


def _count_and_last(start: float, step: float, limit: float) -> tuple[Any, Any]:
    """None where a range is not an ordinary one."""
    if not abs(start) + abs(step) + abs(limit) < 2.0**53:
        return None, None
    count = ranges.count_range_elements(start, step, limit)
    last = ranges.get_last_element(start, step, limit, count) if count > 1 else start
    return (float(count), last) if count < 2**53 else (None, None)
