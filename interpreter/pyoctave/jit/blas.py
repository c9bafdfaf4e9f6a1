"""Matrix products through the very BLAS calls that NumPy makes, so that the digits agree."""

from functools import cache

from pyoctave.jit.frame_layout import REAL
from pyoctave.jit.ir_values import Matrix, allocate, in_memory
from pyoctave.jit.llvm_builder import Code, Flag, Int, Real
from pyoctave.jit.types import UnsupportedError
from pyoctave.values.private_interfaces import find_cblas_address

_COLUMN_MAJOR, _LOWER, _AS_IS, _TRANSPOSED = "i32 102", "i32 122", 111, 112
_ROUTINES = ("ddot", "dgemv", "dgemm", "dsyrk")


@cache
def addresses() -> dict[str, int]:
    """NumPy's own routines, if it is built on the OpenBLAS that its wheels carry."""
    return {f"blas_{name}": address for name in _ROUTINES if (address := find_cblas_address(name))}


def vector_product(left: Matrix, right: Matrix) -> Real:
    code = left.rows.code
    return code.call(Real, "blas_ddot", left.count, left.data, 1, right.data, 1) + 0.0


def product(left: Matrix, right: Matrix) -> Matrix:
    if not addresses():
        raise UnsupportedError("a matrix product, with this build of NumPy")
    if left.element != REAL or right.element != REAL:
        raise UnsupportedError("a product of logical or char matrices")
    code = left.rows.code
    flips = [matrix.transpose_of is not None for matrix in (left, right)]
    flips[1] &= not flips[0]
    x, y = (in_memory(m.transpose_of or m if flip else m) for m, flip in zip((left, right), flips))
    left_is_scalar, right_is_scalar = left.count.eq(1), right.count.eq(1)
    code.guard(left_is_scalar | right_is_scalar | left.columns.eq(right.rows))
    rows = left_is_scalar.choose(right.rows, left.rows)
    result = allocate(REAL, rows, right_is_scalar.choose(left.columns, right.columns))
    operands = (x.data, left.rows, left.columns, y.data, right.rows, right.columns, result.data)
    code.guard(code.call(Flag, _product_function(code, *flips), code.env, *operands))
    return result


def _product_function(caller: Code, flip_left: bool, flip_right: bool) -> str:
    """Multiplies an m-by-k matrix by a k-by-n one. A flipped operand is stored transposed."""
    code = Code(caller.module, f"product{flip_left:d}{flip_right:d}")
    if code.name in code.module.definitions:
        return code.name
    a, m, k, b, right_rows, n, out = (code.parameter(Int) for _ in range(7))
    x = Matrix.in_memory(REAL, *((k, m) if flip_left else (m, k)), a)
    y = Matrix.in_memory(REAL, *((n, right_rows) if flip_right else (right_rows, n)), b)
    result, zero = Matrix.in_memory(REAL, m, n, out), code.integer(0)

    def order(flip: bool) -> str:
        return f"i32 {_TRANSPOSED if flip else _AS_IS}"

    for factor, matrix, flip in ((x, y, flip_right), (y, x, flip_left)):
        with code.when(factor.count.eq(1)):
            with matrix.each() as (i, j):
                position = j + i * matrix.columns if flip else i + j * matrix.rows
                result.put(position, factor.get(zero) * matrix.at(i, j))
            code.leave(True)
    with code.when(x.count.eq(0) | y.count.eq(0)):
        with code.repeat(result.count) as position:
            result.put(position, code.real(0.0))
        code.leave(True)
    with code.when(m.eq(1) & n.eq(1)):
        result.put(zero, vector_product(y, x))
        code.leave(True)
    for is_vector, matrix, vector, flip in ((n, x, y, flip_left), (m, y, x, not flip_right)):
        with code.when(is_vector.eq(1)):
            stored = (matrix.rows, matrix.columns, 1.0, matrix.data, matrix.rows)
            code.call(
                None, "blas_dgemv", _COLUMN_MAJOR, order(flip), *stored, vector.data, 1, 0.0, out, 1
            )
            code.leave(True)
    if flip_left or flip_right:
        is_twin = code.cell(m.eq(n) & k.ne(1))
        with code.when(is_twin.get()):
            is_twin.set((code.call(Int, "memcmp", a, b, x.count * 8) * 2**32).eq(0))  # a C int
        with code.when(is_twin.get()):  # NumPy has a routine of its own for `x' * x`
            orders = (_COLUMN_MAJOR, _LOWER, order(flip_left))
            code.call(None, "blas_dsyrk", *orders, m, k, 1.0, a, x.rows, 0.0, out, m)
            with result.each() as (i, j), code.when(i < j):
                result.put(i + j * m, result.at(j, i))
            code.leave(True)
    orders = (_COLUMN_MAJOR, order(flip_left), order(flip_right))
    code.call(None, "blas_dgemm", *orders, m, n, k, 1.0, a, x.rows, b, y.rows, 0.0, out, m)
    code.leave(True)
    code.start(code.failure)
    code.leave(False)
    code.finish(Flag)
    return code.name
