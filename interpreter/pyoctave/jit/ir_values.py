"""Octave values while they are being compiled, and the memory that holds temporary arrays."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

from pyoctave.jit import frame_layout
from pyoctave.jit.frame_layout import CHAR, LOGICAL, REAL, element_size
from pyoctave.jit.llvm_builder import Code, Flag, Int, Operand, Pointer, Real
from pyoctave.jit.types import (
    COMPLEX,
    DIAGONAL,
    PLAIN,
    SCALAR,
    BundleKind,
    Kind,
    MatrixKind,
    PackedKind,
    TableKind,
    UnsupportedError,
)

LONGEST_SIDE = 2**28  # keeps every product of sizes far from overflow


class Scalar:
    """A double, logical or char scalar. `tag` says which, often only when the code runs."""

    kind = SCALAR

    def __init__(self, real: Real, tag: Int | int = REAL, flag: Flag | None = None) -> None:
        self.real, self.tag, self.flag = real, real.code.operand(tag), flag
        self.is_char = False  # known to be char, although its quote kind may not be

    @classmethod
    def from_element(cls, real: Real, matrix: Matrix) -> Scalar:
        """Return `real` as an element of `matrix`."""
        scalar = cls(real, matrix.tag)
        scalar.is_char = matrix.element == CHAR
        return scalar

    def has_element_type(self, element: int) -> Flag:
        return self.tag >= CHAR if element == CHAR else self.tag.eq(element)

    @classmethod
    def of_flag(cls, flag: Flag) -> Scalar:
        return cls(flag.real(), LOGICAL, flag)


class Complex:
    kind = COMPLEX

    def __init__(self, real: Real, imaginary: Real) -> None:
        self.real, self.imaginary = real, imaginary

    def as_real(self) -> Scalar:
        self.real.code.guard(self.imaginary.eq(0.0))
        return Scalar(self.real)


class Whole:
    """A scalar of an integer class, whose name is its `kind`."""

    def __init__(self, real: Real, kind: str) -> None:
        self.real, self.kind = real, kind


class Matrix:
    """An array whose element `at(row, column)` is computed on demand, so that loops fuse.

    `data` is set if the elements are in memory; `is_temporary` if no variable shares them.
    `tag` is that of each element. It differs from `element` for a double-quoted string.
    """

    def __init__(
        self, element: int, rows: Int, columns: Int, at: Callable[[Int, Int], Real]
    ) -> None:
        self.element, self.rows, self.columns, self.at = element, rows, columns, at
        self.tag = rows.code.integer(element)
        self.form = PLAIN
        self.data: Any = None
        self.is_temporary = False
        self.progression: tuple[Real, Real, Real] | None = None  # start, step and limit
        self.may_be_diagonal: Flag | None = None  # set only on what is indexed or multiplied
        self.transpose_of: Matrix | None = None

    @classmethod
    def in_memory(cls, element: int, rows: Int, columns: Int, data: Int) -> Matrix:
        matrix = cls(element, rows, columns, lambda i, j: matrix.get(i + j * rows))
        matrix.data = data
        return matrix

    @property
    def kind(self) -> MatrixKind:
        return MatrixKind(self.element, self.form)

    @property
    def when_diagonal(self) -> Flag | None:
        """Whether it is diagonal as the code runs, or None if it never is."""
        return self.rows.code.flag(True) if self.form == DIAGONAL else self.may_be_diagonal

    @property
    def count(self) -> Int:
        return self.rows * self.columns

    @property
    def is_vector(self) -> Flag:
        return self.rows.eq(1) | self.columns.eq(1)

    def with_form(self, form: str) -> Matrix:
        self.form = form
        return self

    def with_tag(self, tag: Int) -> Matrix:
        if self.element == CHAR:
            self.tag = tag
        return self

    def _pointer_to(self, position: Int) -> Pointer:
        kind = "double" if self.element == REAL else "i8"
        return position.code.emit(
            Pointer, f"getelementptr {kind}, {self.data.pointer()}, {position}"
        )

    def get(self, position: Int) -> Real:
        pointer = self._pointer_to(position)
        if self.element == REAL:
            return pointer.load(Real)
        byte = pointer.code.emit(Operand, f"load i8, {pointer}")
        return pointer.code.emit(Real, f"uitofp i8 {byte.text} to double")

    def put(self, position: Int, value: Real) -> None:
        pointer = self._pointer_to(position)
        if self.element == REAL:
            pointer.store(value)
        else:
            byte = pointer.code.emit(Operand, f"fptoui {value} to i8")
            pointer.code.add(f"store i8 {byte.text}, {pointer}")

    @contextmanager
    def each(self) -> Iterator[tuple[Int, Int]]:
        """Visit the rows and columns in column order."""
        code = self.rows.code
        with code.repeat(self.columns) as column, code.repeat(self.rows) as row:
            yield row, column


class Bundle:
    """A struct or function handle. A member that machine code cannot use is None."""

    def __init__(self, owner: Any, members: dict[str, Any]) -> None:
        self.owner, self.members = owner, members

    @property
    def kind(self) -> BundleKind:
        pairs = self.members.items()
        return BundleKind(self.owner, tuple((name, item and item.kind) for name, item in pairs))


class Table:
    """A struct array or cell array, which `data` has the rows of."""

    def __init__(self, kind: TableKind, rows: Int, columns: Int, data: Int) -> None:
        self.kind, self.rows, self.columns, self.data = kind, rows, columns, data

    @property
    def count(self) -> Int:
        return self.rows * self.columns


class Packed:
    """An array of `PackedKind`. `sizes` are its rows, columns and pages."""

    def __init__(self, kind: PackedKind, sizes: list[Int], data: Int) -> None:
        self.kind, self.sizes, self.data = kind, sizes, data

    @property
    def count(self) -> Int:
        return self.sizes[0] * self.sizes[1] * self.sizes[2]


Native = Any  # any of the above


def claim_bytes(code: Code, size: Int, top_word: int = frame_layout.TEMPORARY_TOP) -> Int:
    top = code.env.word(top_word)
    start = top.load()
    end = start + ((size + 15) & -16)
    code.guard(end <= code.env.word(top_word + 1).load())
    top.store(end)
    return start


def count_work(code: Code, amount: Int | int) -> None:
    work = code.env.word(frame_layout.WORK)
    work.store(work.load() + amount)


def allocate(element: int, rows: Int, columns: Int) -> Matrix:
    code = rows.code
    code.guard(rows.below(LONGEST_SIDE) & columns.below(LONGEST_SIDE))
    count = rows * columns
    if count.known is None:
        count_work(code, count >> 6)
    matrix = Matrix.in_memory(
        element, rows, columns, claim_bytes(code, count * element_size(element))
    )
    matrix.is_temporary = True
    return matrix


def in_memory(matrix: Matrix, private: bool = False) -> Matrix:
    """Compute every element. With `private`, no store into a variable can change them."""
    if matrix.data is not None and (matrix.is_temporary or not private):
        return matrix
    result = allocate(matrix.element, matrix.rows, matrix.columns).with_form(matrix.form)
    result.progression, result.tag = matrix.progression, matrix.tag
    with matrix.each() as (row, column):
        result.put(row + column * matrix.rows, matrix.at(row, column))
    return result


def settled(value: Native, private: bool = False) -> Native:
    """A value with all its arrays in memory, so that using it runs no more guards."""
    if isinstance(value, Table | Packed) and private:
        raise UnsupportedError("a copy of this kind of array")
    if isinstance(value, Bundle):
        members = {name: item and settled(item, private) for name, item in value.members.items()}
        return Bundle(value.owner, members)
    return in_memory(value, private) if isinstance(value, Matrix) else value


def numeric(value: Native) -> Scalar | Matrix:
    if not isinstance(value, Scalar | Matrix):
        raise UnsupportedError("an operand of this class")
    return value


def as_scalar(value: Native) -> Scalar:
    if isinstance(value, Complex):
        return value.as_real()
    if isinstance(numeric(value), Scalar):
        return value
    code = value.rows.code
    code.guard(value.rows.eq(1) & value.columns.eq(1))
    return Scalar.from_element(value.at(code.integer(0), code.integer(0)), value)


def as_real(value: Native) -> Real:
    """The number in a scalar of class double."""
    scalar = as_scalar(value)
    scalar.real.code.guard(scalar.tag.eq(REAL))
    return scalar.real


def broadcastable(value: Native) -> Matrix:
    """A value as a matrix, for operations to which its class does not matter."""
    if isinstance(numeric(value), Matrix):
        return value
    one = value.real.code.integer(1)
    return Matrix(REAL, one, one, lambda row, column: value.real)


def get_known_element(value: Scalar | Matrix) -> int | None:
    """Return the element type of `value`, or None if it is known only when the code runs."""
    if isinstance(value, Matrix):
        return value.element
    return CHAR if value.is_char else value.tag.known and min(value.tag.known, CHAR)


def as_matrix(value: Native, element: int | None = None) -> Matrix:
    """A value as a matrix of its own class, which for a scalar is guarded to be `element`."""
    matrix = broadcastable(value)
    if matrix is not value:
        matrix.element = element or get_known_element(value) or REAL
        matrix.tag = (
            value.tag if matrix.element == CHAR else value.real.code.integer(matrix.element)
        )
        value.real.code.guard(value.has_element_type(matrix.element))
    return matrix


def flattened(value: Native) -> list[Operand]:
    """The registers of a settled value, to pass it to a function."""
    if isinstance(value, Scalar):
        return [value.real, value.tag]
    if isinstance(value, Complex):
        return [value.real, value.imaginary]
    if isinstance(value, Whole):
        return [value.real]
    if isinstance(value, Packed):
        return [*value.sizes, value.data]
    if isinstance(value, Matrix) and value.element == CHAR:
        return [value.rows, value.columns, value.data, value.tag]
    if isinstance(value, Matrix | Table):
        return [value.rows, value.columns, value.data]
    return [part for item in value.members.values() if item for part in flattened(item)]


def assembled(kind: Kind, take: Callable[[type], Any]) -> Native:
    """The reverse of `flattened`: `take` gives the next register of a type."""
    if isinstance(kind, MatrixKind):
        matrix = Matrix.in_memory(kind.element, take(Int), take(Int), take(Int))
        return matrix.with_tag(take(Int)) if kind.element == CHAR else matrix.with_form(kind.form)
    if isinstance(kind, TableKind):
        return Table(kind, take(Int), take(Int), take(Int))
    if isinstance(kind, BundleKind):
        return Bundle(kind.owner, {name: k and assembled(k, take) for name, k in kind.members})
    if isinstance(kind, PackedKind):
        return Packed(kind, [take(Int) for _ in range(3)], take(Int))
    if kind == COMPLEX:
        return Complex(take(Real), take(Real))
    return Scalar(take(Real), take(Int)) if kind == SCALAR else Whole(take(Real), kind)
