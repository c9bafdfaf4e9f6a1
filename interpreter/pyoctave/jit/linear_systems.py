"""`A \\ b` for square matrices, through the LAPACK calls that `values.solve` makes."""

from functools import cache
from typing import Any

from pyoctave.jit.frame_layout import REAL
from pyoctave.jit.ir_values import Matrix, allocate, in_memory
from pyoctave.jit.llvm_builder import Code, Flag, Int, Real
from pyoctave.values.private_interfaces import get_lapack_address

_ROUTINES = ("getrf", "gecon", "getrs", "potrf", "pocon", "potrs")
_WELL_CONDITIONED = 1e-12  # far from where the library would warn


@cache
def addresses() -> dict[str, int]:
    return {f"lapack_{name}": get_lapack_address(f"d{name}") for name in _ROUTINES}


def try_solving(matrix: Matrix, right: Matrix) -> tuple[Flag, Matrix]:
    """Whether the system was an ordinary one, and if so its solution. Both must be in memory."""
    code = matrix.rows.code
    solution = in_memory(Matrix(REAL, right.rows, right.columns, right.at))
    sizes = (matrix.rows, matrix.columns, right.rows, right.columns)
    return code.call(Flag, _solver(code), code.env, *sizes, matrix.data, solution.data), solution


def _structure(matrix: Matrix) -> tuple[Flag, Flag, Real]:
    """Whether it is triangular, whether it looks positive definite, and its 1-norm."""
    code = matrix.rows.code
    below, above, definite = code.cell(False), code.cell(False), code.cell(True)
    norm = code.cell(0.0)
    with code.repeat(matrix.columns) as j:
        total = code.cell(0.0)
        with code.repeat(matrix.rows) as i:
            x = matrix.at(i, j)
            total.set(total.get() + abs(x))
            below.set(below.get() | ((i > j) & x.ne(0.0)))
            above.set(above.get() | ((i < j) & x.ne(0.0)))
            is_dominated = x.eq(matrix.at(j, i)) & (x * x < matrix.at(i, i) * matrix.at(j, j))
            definite.set(definite.get() & i.eq(j).choose(x > 0.0, is_dominated))
        code.guard(total.get() < 1e150)
        norm.set((total.get() > norm.get()).choose(total.get(), norm.get()))
    return ~(below.get() & above.get()), definite.get(), norm.get()


def _solver(caller: Code) -> str:
    code = Code(caller.module, "solve")
    if code.name in code.module.definitions:
        return code.name
    n, columns, right_rows, count, data, solution = (code.parameter(Int) for _ in range(6))
    code.guard(n.eq(columns) & n.eq(right_rows) & (n > 1) & (count > 0))
    matrix = Matrix.in_memory(REAL, n, n, data)
    is_triangular, looks_definite, norm = _structure(matrix)
    code.guard(~is_triangular)

    def by_reference(value: Any) -> Int:
        """A word whose low half serves as Fortran's integer, and low byte as its character."""
        word = code.words(1)
        word.store(value)
        return word.address()

    def lapack(name: str, *args: Any) -> Flag:
        info = code.words(1)
        info.store(0)
        code.call(None, f"lapack_{name}", *args, info.address(), 1)
        return info.load().eq(0)

    size, sides, rcond = by_reference(n), by_reference(count), code.words(1)
    pivots, integers, work = (allocate(REAL, n, code.integer(k)).data for k in (1, 1, 4))
    estimate = (size, by_reference(norm), rcond.address(), work, integers)
    with code.when(looks_definite):
        factor, lower = in_memory(matrix, private=True).data, by_reference(ord("L"))
        with code.when(lapack("potrf", lower, size, factor, size)):
            lapack("pocon", lower, size, factor, *estimate)
            lapack("potrs", lower, size, sides, factor, size, solution, size)
            code.leave(rcond.load(Real) > _WELL_CONDITIONED)
    factors = in_memory(matrix, private=True).data
    code.guard(lapack("getrf", size, size, factors, size, pivots))
    lapack("gecon", by_reference(ord("1")), size, factors, *estimate)
    lapack("getrs", by_reference(ord("N")), size, sides, factors, size, pivots, solution, size)
    code.leave(rcond.load(Real) > _WELL_CONDITIONED)
    code.start(code.failure)
    code.leave(False)
    code.finish(Flag)
    return code.name
