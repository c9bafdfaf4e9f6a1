"""Operators in machine code. A result that would be complex, or an error, fails a guard."""

import operator
from collections.abc import Callable, Sequence
from functools import reduce
from typing import Any

from pyoctave.jit.blas import product
from pyoctave.jit.frame_layout import CHAR, DOUBLE_QUOTED_CHAR, LOGICAL, REAL
from pyoctave.jit.ir_values import (
    Matrix,
    Native,
    Scalar,
    allocate,
    as_scalar,
    broadcastable,
    get_known_element,
    in_memory,
    numeric,
)
from pyoctave.jit.llvm_builder import Flag, Int, Real
from pyoctave.jit.types import DIAGONAL, UnsupportedError


def as_flag(number: Real) -> Flag:
    number.code.guard(number.eq(number))
    return number.ne(0.0)


def truth(value: Native) -> Flag:
    if isinstance(numeric(value), Scalar):
        return as_flag(value.real) if value.flag is None else value.flag
    result = value.rows.code.cell(value.count > 0)
    with value.each() as (row, column):
        result.set(result.get() & as_flag(value.at(row, column)))
    return result.get()


def _stretched(matrix: Matrix, rows: Int, columns: Int) -> Callable[[Int, Int], Real]:
    """The elements of a matrix whose sides of length 1 repeat to fill this shape."""
    row_is_fixed = None if matrix.rows is rows else matrix.rows.eq(1)
    column_is_fixed = None if matrix.columns is columns else matrix.columns.eq(1)

    def at(row: Int, column: Int) -> Real:
        row = row if row_is_fixed is None else row_is_fixed.choose(0, row)
        return matrix.at(
            row, column if column_is_fixed is None else column_is_fixed.choose(0, column)
        )

    return at


def _common_side(one: Int, other: Int) -> Int:
    if one.known == 1 or other.known == 1 or one.text == other.text:
        return other if one.known == 1 else one
    one.code.guard(one.eq(other) | one.eq(1) | other.eq(1))
    return one.eq(1).choose(other, one)


def mapped(function: Callable[..., Any], *values: Native, element: int = REAL) -> Native:
    """Apply a function of numbers to each element. A logical one gives a `Flag`."""
    if all(isinstance(value, Scalar) for value in values):
        result = function(*(value.real for value in values))
        return Scalar.of_flag(result) if element == LOGICAL else Scalar(result, element)
    matrices = list(map(broadcastable, values))
    rows = reduce(_common_side, (matrix.rows for matrix in matrices))
    columns = reduce(_common_side, (matrix.columns for matrix in matrices))
    if len(matrices) > 1:
        # With no element to compute, an operand's own guards would never run.
        rows.code.guard((rows > 0) & (columns > 0))
    sources = [_stretched(matrix, rows, columns) for matrix in matrices]

    def at(row: Int, column: Int) -> Real:
        result = function(*(source(row, column) for source in sources))
        return result.real() if element == LOGICAL else result

    return Matrix(element, rows, columns, at)


def _scalar_power(base: Real, exponent: Real) -> Real:
    base.code.guard((base >= 0.0) | exponent.is_whole())
    return base.apply("pow", exponent)


def _not_negative(x: Real) -> Real:
    x.code.guard(x >= 0.0)
    return x


def _array_power(left: Native, right: Native) -> Native:
    """As in `elementwise.compute_power`, an array to a few powers does not go through `pow`."""
    if not isinstance(left, Matrix):
        return mapped(_scalar_power, left, right)
    code = left.rows.code
    if isinstance(right, Matrix):
        code.guard(right.count.ne(1))
        positive = mapped(_not_negative, left)
        return mapped(_scalar_power, positive, right)
    shortcuts: dict[float, Callable[[Real], Real]] = {
        2.0: lambda x: x * x,
        3.0: lambda x: x * x * x,
        -1.0: lambda x: code.real(1.0) / x,
        0.5: lambda x: _not_negative(x).apply("sqrt"),
    }
    exponent, is_array = right.real, left.count.ne(1)
    if exponent.known is not None:
        shortcuts = {key: way for key, way in shortcuts.items() if key == exponent.known}

    def power(base: Real) -> Real:
        result, done = code.cell(0.0), code.label()
        for key, shortcut in shortcuts.items():
            with code.when(is_array & exponent.eq(key)):
                result.set(shortcut(base))
                code.jump(done)
        result.set(_scalar_power(base, exponent))
        code.start(done)
        return result.get()

    return mapped(power, left)


_ARITHMETIC = {"+": operator.add, "-": operator.sub, ".*": operator.mul, "./": operator.truediv}
_TESTS: dict[str, Callable[[Real, Real], Flag]] = {
    "==": Real.eq,
    "!=": Real.ne,
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
    "&": lambda a, b: as_flag(a) & as_flag(b),
    "|": lambda a, b: as_flag(a) | as_flag(b),
}


def _is_diagonal(value: Native) -> bool:
    return isinstance(value, Matrix) and value.form == DIAGONAL


def _on_diagonal(matrix: Matrix) -> Matrix:
    def at(row: Int, column: Int) -> Real:
        return row.eq(column).choose(matrix.at(row, column), 0.0)

    return Matrix(REAL, matrix.rows, matrix.columns, at).with_form(DIAGONAL)


def _product_with_diagonal(left: Matrix, right: Matrix) -> Matrix:
    """A diagonal factor only scales the other's rows or columns, whatever they hold."""
    code = left.rows.code
    scales_rows, scales_columns = (
        code.flag(False) if m.when_diagonal is None else m.when_diagonal for m in (left, right)
    )
    code.guard(~(scales_rows & scales_columns))
    data, rows, columns = (code.cell(0) for _ in range(3))

    def keep(result: Matrix) -> None:
        for cell, part in ((data, result.data), (rows, result.rows), (columns, result.columns)):
            cell.set(part)

    for applies, factors, other in ((scales_rows, left, right), (scales_columns, right, left)):
        with code.when(applies):
            is_square = factors.rows.eq(factors.columns) & (factors.rows > 1)
            code.guard(is_square & left.columns.eq(right.rows))
            scaled = allocate(REAL, other.rows, other.columns)
            with other.each() as (i, j):
                k = i if factors is left else j
                scaled.put(i + j * other.rows, factors.at(k, k) * other.at(i, j))
            keep(scaled)
    with code.when(~(scales_rows | scales_columns)):
        keep(product(left, right))
    result = Matrix.in_memory(REAL, rows.get(), columns.get(), data.get())
    result.is_temporary = True
    return result


def binary(op: str, left: Native, right: Native) -> Native:
    left, right = numeric(left), numeric(right)
    both_matrices = isinstance(left, Matrix) and isinstance(right, Matrix)
    if both_matrices and op in ("+", "-") and (_is_diagonal(left) or _is_diagonal(right)):
        # A diagonal matrix does not broadcast.
        left.rows.code.guard(left.rows.eq(right.rows) & left.columns.eq(right.columns))
    if op in _TESTS:
        return mapped(_TESTS[op], left, right, element=LOGICAL)
    if op in ("+", "-") and _is_diagonal(left) and _is_diagonal(right):
        raise UnsupportedError("arithmetic on two diagonal matrices")
    if op in _ARITHMETIC:
        return mapped(_ARITHMETIC[op], left, right)
    if op == ".^":
        return _array_power(left, right)
    if op == ".\\":
        return binary("./", right, left)
    if op == "^":
        return mapped(_scalar_power, as_scalar(left), as_scalar(right))
    if op == "*" and both_matrices:
        if left.when_diagonal is None is right.when_diagonal:
            return product(left, right)
        return _product_with_diagonal(left, right)
    if op == "*":
        result = binary(".*", left, right)
    else:
        left, right = (left, as_scalar(right)) if op == "/" else (right, as_scalar(left))
        result = binary("./", left, right)
    return _on_diagonal(result) if _is_diagonal(left) or _is_diagonal(right) else result


def unary(op: str, value: Native) -> Native:
    if op == "!":
        if isinstance(value, Scalar):
            return Scalar.of_flag(~truth(value))
        return mapped(lambda x: ~as_flag(x), numeric(value), element=LOGICAL)
    if op == "-":
        result = mapped(operator.neg, numeric(value))
        return _on_diagonal(result) if _is_diagonal(value) else result
    if isinstance(numeric(value), Scalar):
        return Scalar(value.real) if op == "+" else value
    if op == "+":
        return mapped(lambda x: x, value).with_form(value.form)
    result = Matrix(value.element, value.columns, value.rows, lambda i, j: value.at(j, i))
    result.transpose_of, result.tag = value, value.tag
    return result.with_form(DIAGONAL) if _is_diagonal(value) else result


def joined_element(parts: Sequence[Native]) -> int:
    """The class of a concatenation, with guards on scalars whose class is not known yet."""
    known = {get_known_element(numeric(part)) for part in parts}
    element = CHAR if CHAR in known else LOGICAL if known == {LOGICAL} else REAL
    scalars = [part for part in parts if isinstance(part, Scalar)]
    for part in parts:
        if isinstance(part, Scalar):
            part.real.code.guard(part.tag >= CHAR if element == CHAR else part.tag < CHAR)
        elif element == CHAR and part.element != CHAR:
            part.rows.code.guard(part.rows.eq(0) & part.columns.eq(0))
    if element == REAL and REAL not in known:
        scalars[0].real.code.guard(reduce(operator.or_, (s.tag.eq(REAL) for s in scalars)))
    return element


def get_joined_tag(parts: Sequence[Native]) -> Int:
    """Return the tag of a char concatenation, which is double-quoted if all of `parts` are."""
    flags = (part.tag.eq(DOUBLE_QUOTED_CHAR) for part in parts)
    return reduce(operator.and_, flags).choose(DOUBLE_QUOTED_CHAR, CHAR)


def joined(parts: Sequence[Native], element: int, stacked: bool) -> Matrix:
    """Parts side by side, or one above the other. A 0x0 part is left out."""
    matrices = list(map(broadcastable, parts))
    sides = [(m.rows, m.columns) if stacked else (m.columns, m.rows) for m in matrices]
    fixed = [across for _, across in sides if across.known]
    width = fixed[0] if fixed else reduce(Int.max, (across for _, across in sides))
    length = reduce(operator.add, (along for along, _ in sides))
    code = width.code
    for along, across in sides:
        code.guard(across.eq(width) | (along.eq(0) & across.eq(0)))
    if stacked and element == CHAR:
        code.guard(width > 0)
    result = allocate(element, *((length, width) if stacked else (width, length)))
    start = code.integer(0)
    for matrix, (along, _) in zip(matrices, sides):
        with matrix.each() as (row, column):
            i, j = (row + start, column) if stacked else (row, column + start)
            result.put(i + j * result.rows, matrix.at(row, column))
        start += along
    return result.with_tag(get_joined_tag(parts)) if element == CHAR else result


def same_contents(one: Native, other: Native) -> Flag:
    """Whether two values have one shape and equal elements."""
    if isinstance(one, Scalar) and isinstance(other, Scalar):
        return one.real.eq(other.real)
    left, right = (in_memory(broadcastable(value)) for value in (one, other))
    code = left.rows.code
    same = code.cell(left.rows.eq(right.rows) & left.columns.eq(right.columns))
    with code.when(same.get()), code.repeat(left.count) as position:
        same.set(same.get() & left.get(position).eq(right.get(position)))
    return same.get()
