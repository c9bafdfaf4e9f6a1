"""Variables as machine code sees them. Each write has a part that may fail and one that cannot."""

from collections.abc import Callable

from pyoctave.jit import frame_layout
from pyoctave.jit.frame_layout import (
    CAPACITY,
    CHANGED,
    COLUMNS,
    DATA,
    ELSEWHERE,
    ROWS,
    STATE,
    TAG,
    VALUE,
    element_size,
    member_offsets,
    word_count,
)
from pyoctave.jit.ir_values import (
    LONGEST_SIDE,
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
    claim_bytes,
    flattened,
    in_memory,
)
from pyoctave.jit.llvm_builder import Code, Flag, Int, Pointer, Real
from pyoctave.jit.python_calls import call_python
from pyoctave.jit.types import (
    AT_TIMES_DIAGONAL,
    COMPLEX,
    DIAGONAL,
    PLAIN,
    RANGE,
    SCALAR,
    BundleKind,
    Kind,
    MatrixKind,
    PackedKind,
    TableKind,
    UnsupportedError,
)

Commit = Callable[[], None]

# Tier 1 shares an array between two variables at no cost, so it does that for long ones.
_LONGEST_COPY = 4096


class Place:
    """`is_local` is for a function's variable; the others are mirrors of the workspace's."""

    def __init__(self, base: Pointer, offset: int, kind: Kind, is_local: bool) -> None:
        self.code, self.base, self.offset = base.code, base, offset
        self.kind, self.is_local = kind, is_local

    def word(self, number: int) -> Pointer:
        return self.base.word(self.offset + number)

    @property
    def is_here(self) -> Flag:
        return self.word(STATE).load().ne(ELSEWHERE)

    def read(self) -> Native:
        raise NotImplementedError

    def prepare(self, value: Native) -> Commit:
        """Run the guards of an assignment, and give what carries it out."""
        raise NotImplementedError

    def bind(self, value: Native) -> None:
        """Take an argument, without copying its arrays."""
        self.prepare(value)()


class ScalarPlace(Place):
    @property
    def is_here(self) -> Flag:
        return self.word(TAG).load() > ELSEWHERE

    def read(self) -> Native:
        tag = self.word(TAG).load()
        self.code.guard(tag > ELSEWHERE)
        return Scalar(self.word(VALUE).load(Real), tag)

    def prepare(self, value: Native) -> Commit:
        scalar = as_scalar(value)

        def commit() -> None:
            self.word(VALUE).store(scalar.real)
            self.word(TAG).store(scalar.tag)

        return commit


class ComplexPlace(ScalarPlace):
    def read(self) -> Native:
        return Complex(super().read().real, self.word(frame_layout.IMAGINARY).load(Real))

    def prepare(self, value: Native) -> Commit:
        number = (
            value if isinstance(value, Complex) else Complex(as_real(value), self.code.real(0.0))
        )
        commit_real = super().prepare(Scalar(number.real))

        def commit() -> None:
            commit_real()
            self.word(frame_layout.IMAGINARY).store(number.imaginary)

        return commit


class WholePlace(ScalarPlace):
    def read(self) -> Native:
        return Whole(super().read().real, self.kind)

    def prepare(self, value: Native) -> Commit:
        if value.kind != self.kind:
            raise UnsupportedError("a variable that changes its class")
        return super().prepare(Scalar(value.real))


class MatrixPlace(Place):
    def current(self) -> Matrix:
        """The contents, which for an undefined local are 0x0."""
        rows, columns, data = (self.word(number).load() for number in (ROWS, COLUMNS, DATA))
        matrix = Matrix.in_memory(self.kind.element, rows, columns, data)
        if self.kind.element == frame_layout.CHAR:
            matrix.tag = self.word(frame_layout.CHAR_TAG).load()
        return matrix.with_form(self.kind.form)

    def read(self) -> Matrix:
        self.code.guard(self.is_here)
        return self.current()

    def read_in_any_form(self) -> Matrix:
        return self.read()

    def _fitted(self, value: Native) -> Matrix:
        matrix = as_matrix(value, self.kind.element)
        if matrix.element != self.kind.element:
            raise UnsupportedError("a variable that changes its class")
        if not self._keeps_form_of(matrix):
            raise UnsupportedError("a variable that holds a range or a diagonal matrix")
        return in_memory(matrix)

    def _keeps_form_of(self, matrix: Matrix) -> bool:
        forms = (matrix.form, self.kind.form)
        return forms == (PLAIN, PLAIN) or (self.is_local and forms in _LOCAL_FORMS)

    def _may_store(self) -> bool:
        return self.kind.form == PLAIN or (self.is_local and self.kind.form == RANGE)

    def bind(self, value: Native) -> None:
        matrix = self._fitted(value)
        self._describe(matrix)
        self.word(DATA).store(matrix.data)
        self.word(CAPACITY).store(-1)

    def _describe(self, matrix: Matrix) -> None:
        self.word(ROWS).store(matrix.rows)
        self.word(COLUMNS).store(matrix.columns)
        self.word(STATE).store(CHANGED)
        self.set_tag(matrix.tag)

    def set_tag(self, tag: Int) -> None:
        """Record the quote kind, if this is a char variable."""
        if self.kind.element == frame_layout.CHAR:
            self.word(frame_layout.CHAR_TAG).store(tag)

    def prepare(self, value: Native) -> Commit:
        code, matrix = self.code, self._fitted(value)
        size, count = element_size(matrix.element), matrix.count
        if not matrix.is_temporary:
            code.guard(count <= _LONGEST_COPY)
            if not self.is_local:  # making room frees the old memory, which this may lie in
                matrix = in_memory(matrix, private=True)
        with code.when(count > self.word(CAPACITY).load()):
            if self.is_local:
                self.word(DATA).store(claim_bytes(code, count * (2 * size), frame_layout.LOCAL_TOP))
                self.word(CAPACITY).store(count * 2)
            else:
                _ask_for_room(self.word(0), count)

        def commit() -> None:
            old = self.current()
            code.call(Int, "memmove", old.data, matrix.data, count * size)
            if not self.is_local:
                # Tier 1 counts on spare room being zero.
                with code.when(count < old.count):
                    _clear(old.data + count * size, (old.count - count) * size)
            self._describe(matrix)

        return commit

    def writable(self, rows: Int, columns: Int) -> Matrix:
        """The contents, grown to this size. It must be the last thing that can fail."""
        code, old = self.code, self.current()
        if not self._may_store():
            raise UnsupportedError("a store into a range or a diagonal matrix")
        is_ready = rows.eq(old.rows) & columns.eq(old.columns) & (self.word(CAPACITY).load() > 0)
        with code.when(~is_ready):
            size = element_size(old.element)
            arguments = (code.env, self.word(0), rows, columns, size, self.is_local)
            code.guard(code.call(Flag, _growth_function(code), *arguments))
        self.word(STATE).store(CHANGED)
        return self.current()


class RangePlace(MatrixPlace):
    """A workspace variable that may hold a range, and must then go back to tier 1 as one."""

    def _keeps_form_of(self, matrix: Matrix) -> bool:
        return matrix.form == PLAIN or matrix.progression is not None

    def _may_store(self) -> bool:
        return True

    def _describe(self, matrix: Matrix) -> None:
        super()._describe(matrix)
        _, step, limit = (matrix.form == RANGE and matrix.progression) or (0.0, 0.0, 0.0)
        self.word(frame_layout.RANGE_STEP).store(step)
        self.word(frame_layout.RANGE_LIMIT).store(limit)

    def writable(self, rows: Int, columns: Int) -> Matrix:
        matrix = super().writable(rows, columns)
        self.word(frame_layout.RANGE_STEP).store(0.0)
        return matrix


class DiagonalPlace(MatrixPlace):
    """While it holds a diagonal matrix, it can only be indexed, multiplied or stored into."""

    @property
    def is_diagonal(self) -> Flag:
        return self.word(frame_layout.IS_DIAGONAL).load().ne(0)

    def current(self) -> Matrix:
        return super().current().with_form(PLAIN)

    def read(self) -> Matrix:
        self.code.guard(~self.is_diagonal)
        return super().read()

    def read_in_any_form(self) -> Matrix:
        matrix = super().read()
        matrix.may_be_diagonal = self.is_diagonal
        return matrix

    def _keeps_form_of(self, matrix: Matrix) -> bool:
        return matrix.form != RANGE

    def _may_store(self) -> bool:
        return True

    def _describe(self, matrix: Matrix) -> None:
        super()._describe(matrix)
        is_diagonal = matrix.count.ne(1) & self.code.flag(matrix.form == DIAGONAL)
        self.word(frame_layout.IS_DIAGONAL).store(is_diagonal.choose(1, 0))

    def writable(self, rows: Int, columns: Int) -> Matrix:
        matrix = super().writable(rows, columns)
        self.word(frame_layout.IS_DIAGONAL).store(0)
        return matrix


_LOCAL_FORMS = ((RANGE, RANGE), (PLAIN, RANGE), (DIAGONAL, DIAGONAL))


def _ask_for_room(place: Pointer, count: Int) -> None:
    code = place.code
    code.env.word(frame_layout.EXCHANGE).store(place.address())
    code.env.word(frame_layout.EXCHANGE + 1).store(count)
    code.guard(call_python(code, frame_layout.MAKE_ROOM, code.failure).ne(0))


def _clear(address: Int, size: Int) -> None:
    address.code.call(Int, "memset", address, "i32 0", size)


def _growth_function(caller: Code) -> str:
    """Resizes a matrix variable, keeping its elements."""
    code = Code(caller.module, "grow")
    if code.name in code.module.definitions:
        return code.name
    place = code.parameter(Pointer)
    rows, columns, size, is_local = (code.parameter(kind) for kind in (Int, Int, Int, Flag))
    old_rows, old_columns = place.word(ROWS).load(), place.word(COLUMNS).load()
    code.guard(rows.below(LONGEST_SIDE) & columns.below(LONGEST_SIDE))
    count = rows * columns
    with code.when(count > place.word(CAPACITY).load()):
        with code.when(~is_local):
            _ask_for_room(place, count)
        with code.when(is_local):
            moved = claim_bytes(code, count * size * 2, frame_layout.LOCAL_TOP)
            code.call(Int, "memmove", moved, place.word(DATA).load(), old_rows * old_columns * size)
            place.word(DATA).store(moved)
            place.word(CAPACITY).store(count * 2)
    data = place.word(DATA).load()
    with code.when(rows.ne(old_rows)), code.repeat(old_columns) as step:
        column = old_columns - step - 1
        start = data + column * rows * size
        with code.when(column > 0):
            code.call(Int, "memmove", start, data + column * old_rows * size, old_rows * size)
        _clear(start + old_rows * size, (rows - old_rows) * size)
    _clear(data + old_columns * rows * size, (columns - old_columns) * rows * size)
    place.word(ROWS).store(rows)
    place.word(COLUMNS).store(columns)
    code.leave(True)
    code.start(code.failure)
    code.leave(False)
    code.finish(Flag)
    return code.name


class BundlePlace(Place):
    def __init__(self, base: Pointer, offset: int, kind: Kind, is_local: bool) -> None:
        super().__init__(base, offset, kind, is_local)
        self.members = {
            name: place_for(base, at, member, is_local)
            for name, member, at in member_offsets(kind, offset)
        }

    def member(self, name: str) -> Place:
        if self.kind.owner is not None or name not in self.members:
            raise UnsupportedError(f"the field '{name}', which is not a number or an array")
        return self.members[name]

    def guard_field_store(self, name: str) -> None:
        """A mirrored struct must be here. A local one must gain its fields in the usual order."""
        if not self.is_local:
            self.code.guard(self.is_here)
            return
        names = list(self.members)
        for later in names[names.index(name) + 1 :]:
            self.code.guard(self.members[name].is_here | ~self.members[later].is_here)

    def read(self) -> Bundle:
        self.code.guard(self.is_here)
        members = {name: kind and self.members[name].read() for name, kind in self.kind.members}
        return Bundle(self.kind.owner, members)

    def _check(self, value: Native) -> None:
        names = [(name, kind is None) for name, kind in self.kind.members]
        if not isinstance(value, Bundle) or value.owner != self.kind.owner:
            raise UnsupportedError("a variable that changes its class")
        if names != [(name, item is None) for name, item in value.members.items()]:
            raise UnsupportedError("a struct that changes its fields")

    def bind(self, value: Native) -> None:
        self._check(value)
        for name, place in self.members.items():
            place.bind(value.members[name])
        self.word(STATE).store(CHANGED)

    def prepare(self, value: Native) -> Commit:
        self._check(value)
        if not self.is_local:
            if self.kind.owner is not None or len(self.members) < len(self.kind.members):
                raise UnsupportedError("assigning a handle, or a struct that is not all numbers")
            self.code.guard(self.is_here)
        commits = [place.prepare(value.members[name]) for name, place in self.members.items()]

        def commit() -> None:
            for member_commit in commits:
                member_commit()
            self.word(STATE).store(CHANGED)

        return commit


class PackedPlace(Place):
    _WORDS = (ROWS, COLUMNS, frame_layout.PAGES, DATA)

    @property
    def is_writable(self) -> Flag:
        return self.word(CAPACITY).load() > 0

    def read(self) -> Packed:
        self.code.guard(self.is_here)
        *sizes, data = (self.word(number).load() for number in self._WORDS)
        return Packed(self.kind, sizes, data)

    def prepare(self, value: Native) -> Commit:
        raise UnsupportedError("assigning a whole 3-D, integer or complex array")

    def bind(self, value: Native) -> None:
        for number, part in zip(self._WORDS, flattened(value)):
            self.word(number).store(part)
        self.word(STATE).store(CHANGED)


class TablePlace(Place):
    def read(self) -> Table:
        self.code.guard(self.is_here)
        return Table(self.kind, *(self.word(number).load() for number in (ROWS, COLUMNS, DATA)))

    def prepare(self, value: Native) -> Commit:
        raise UnsupportedError("assigning a whole struct array or cell array")

    def bind(self, value: Native) -> None:
        for number, part in zip((ROWS, COLUMNS, DATA), flattened(value)):
            self.word(number).store(part)
        self.word(STATE).store(CHANGED)


def row_of(table: Table, position: Int) -> Place:
    """The place of one element. The position must be within the table."""
    address = table.data + position * (8 * word_count(table.kind.row))
    return place_for(address.pointer(), 0, table.kind.row, is_local=False)


_PLACES: dict[object, type[Place]] = {BundleKind: BundlePlace, MatrixKind: MatrixPlace}
_PLACES |= {
    TableKind: TablePlace,
    PackedKind: PackedPlace,
    SCALAR: ScalarPlace,
    COMPLEX: ComplexPlace,
}


def place_for(base: Pointer, offset: int, kind: Kind, is_local: bool) -> Place:
    if kind == MatrixKind(frame_layout.REAL, AT_TIMES_DIAGONAL):
        return DiagonalPlace(base, offset, kind, is_local)
    place = _PLACES.get(kind if isinstance(kind, str) else type(kind), WholePlace)
    return place(base, offset, kind, is_local)
