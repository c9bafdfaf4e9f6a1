"""The types that the JIT gives to variables."""

from typing import Any, NamedTuple

PLAIN, RANGE, DIAGONAL = "plain", "range", "diagonal"
AT_TIMES_DIAGONAL = "at times diagonal"  # as `L` is in `L = eye (n); L(i, k) = m;`
# The kind of a scalar is one of these two, or the name of an integer class.
SCALAR, COMPLEX = "scalar", "complex"
INTEGER_LIMITS = {f"uint{bits}": (0.0, 2.0**bits - 1) for bits in (8, 16, 32)}
INTEGER_LIMITS |= {f"int{b}": (-(2.0 ** (b - 1)), 2.0 ** (b - 1) - 1) for b in (8, 16, 32)}


class MatrixKind(NamedTuple):
    """A 2-D array of any size, even 1x1. A range or diagonal matrix must not lose its form."""

    element: int
    form: str = PLAIN


class PackedKind(NamedTuple):
    """A 3-D, integer or complex array. It has a matrix's words, and `PAGES`."""

    dtype: str
    ndim: int


class LambdaSite(NamedTuple):
    """An anonymous function's expression: where it is, and whose subfunctions it sees."""

    scope: Any
    source: Any
    pos: int


class BundleKind(NamedTuple):
    """A struct, or a function handle with what it captured. An unusable member has no kind.

    `owner` is None for a struct, a `LambdaSite` for an anonymous function, or else a function.
    """

    owner: Any
    members: tuple[tuple[str, Any], ...]


class TableKind(NamedTuple):
    """A struct array or cell array. It has a matrix's words; `row` is each element's kind."""

    row: Any

    @property
    def is_struct(self) -> bool:
        return isinstance(self.row, BundleKind)


Kind = Any


class UnsupportedError(Exception):
    """A construct has no machine code, so tier 1 runs its statement."""
