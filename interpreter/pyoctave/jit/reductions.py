"""Sums, extremes and norms in machine code, taking elements in the order that the library does."""

from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from typing import Any

from pyoctave.jit.arithmetic import as_flag
from pyoctave.jit.frame_layout import LOGICAL, REAL
from pyoctave.jit.ir_values import Matrix, Native, Scalar, allocate, as_real
from pyoctave.jit.llvm_builder import Code, Flag, Int, Real
from pyoctave.jit.types import UnsupportedError

# Entering it runs the body once for each element of a row or column, given with its number.
Lane = Callable[[], AbstractContextManager[tuple[Real, Int]]]
Fold = Callable[[Code, Lane, Int], list[Real]]


def _accumulating(start: float, step: Callable[[Real, Real], Real]) -> Fold:
    def fold(code: Code, lane: Lane, length: Int) -> list[Real]:
        total = code.cell(start)
        with lane() as (element, _):
            total.set(step(total.get(), element))
        return [total.get()]

    return fold


_sum = _accumulating(0.0, lambda total, x: total + x)


def is_better(sign: float, candidate: Real, best: Real) -> Flag:
    """For `max` or `min`. NaN, and a tie between the two zeros, are left to the library."""
    one = candidate.code.real(1.0)
    same_sign = one.apply("copysign", candidate).eq(one.apply("copysign", best))
    candidate.code.guard((candidate < best) | (candidate > best) | (candidate.eq(best) & same_sign))
    return candidate > best if sign > 0 else candidate < best


def _extreme(sign: float) -> Fold:
    def fold(code: Code, lane: Lane, length: Int) -> list[Real]:
        best, where = code.cell(-sign * float("inf")), code.cell(0)
        with lane() as (element, number):
            wins = is_better(sign, element, best.get())
            best.set(wins.choose(element, best.get()))
            where.set(wins.choose(number, where.get()))
        return [best.get(), (where.get() + 1).real()]

    return fold


def _norm(code: Code, lane: Lane, length: Int) -> list[Real]:
    """Squares are summed relative to the largest element so far, so that none overflows."""
    scale, total = code.cell(0.0), code.cell(1.0)
    with lane() as (element, _):
        size, old = abs(element), scale.get()
        code.guard(size < float("inf"))
        grows = old < size
        ratio = grows.choose(old, size) / grows.choose(size, old)
        square = size.eq(old).choose(1.0, ratio * ratio)
        total.set(grows.choose(total.get() * square + 1.0, total.get() + square))
        scale.set(grows.choose(size, old))
    return [scale.get() * total.get().apply("sqrt")]


FOLDS: dict[str, tuple[Fold, int]] = {
    "sum": (_sum, REAL),
    "sumsq": (_accumulating(0.0, lambda total, x: total + x * x), REAL),
    "prod": (_accumulating(1.0, lambda total, x: total * x), REAL),
    "mean": (lambda code, lane, length: [_sum(code, lane, length)[0] / length.real()], REAL),
    "any": (_accumulating(0.0, lambda found, x: as_flag(x).choose(1.0, found)), LOGICAL),
    "all": (_accumulating(1.0, lambda found, x: as_flag(x).choose(found, 0.0)), LOGICAL),
    "max": (_extreme(1), REAL),
    "min": (_extreme(-1), REAL),
    "norm": (_norm, REAL),
}


def of_vector(name: str, matrix: Matrix) -> list[Native]:
    fold, element = FOLDS[name]
    code = matrix.rows.code
    if name in ("sum", "sumsq", "prod", "any", "all"):
        code.guard(matrix.is_vector | (matrix.rows.eq(0) & matrix.columns.eq(0)))
    else:
        code.guard(matrix.is_vector & (matrix.count > 0))

    @contextmanager
    def lane() -> Iterator[tuple[Real, Int]]:
        with matrix.each() as (row, column):
            yield matrix.at(row, column), row + column

    first, *rest = fold(code, lane, matrix.count)
    return [Scalar(first, element), *map(Scalar, rest)]


def of_matrix(name: str, matrix: Matrix, dim: Native | None) -> list[Native]:
    fold, element = FOLDS[name]
    code = matrix.rows.code
    if name == "norm":
        raise UnsupportedError("the norm of a matrix")
    down: Any = matrix.rows.ne(1) if dim is None else as_real(dim).eq(1.0)
    code.guard(matrix.count > 0)
    if dim is not None:
        code.guard(down | as_real(dim).eq(2.0))
    length = down.choose(matrix.rows, matrix.columns)
    shape = down.choose(1, matrix.rows), down.choose(matrix.columns, 1)
    results = [allocate(kind, *shape) for kind in (element, REAL)[: 1 + (name in ("max", "min"))]]
    with code.repeat(results[0].count) as number:

        @contextmanager
        def lane() -> Iterator[tuple[Real, Int]]:
            with code.repeat(length) as k:
                yield matrix.at(down.choose(k, number), down.choose(number, k)), k

        for result, value in zip(results, fold(code, lane, length)):
            result.put(number, value)
    return list(results)
