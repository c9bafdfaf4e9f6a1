"""Builtins that machine code asks Python for from inside an expression, and what they give.

A builtin that does not ask for the interpreter has no effects, so it can be run again if a later
guard fails. The kind of its result is guessed. A wrong guess only fails a guard, and what it really
gave is used when the loop is compiled again.
"""

from collections.abc import Callable
from typing import Any

from pyoctave.jit.frame_layout import CHAR, LOGICAL, REAL
from pyoctave.jit.ir_values import Matrix, Native, Scalar
from pyoctave.jit.marshalling import kind_of
from pyoctave.jit.types import SCALAR, Kind, MatrixKind, UnsupportedError
from pyoctave.runtime.builtin import Builtin
from pyoctave.values.indexing import to_value_list
from pyoctave.values.types import Value

# Where the usual guess, a result shaped and classed like the arguments, would be wrong.
_GUESSES: dict[str, Kind] = {
    name: kind
    for kind, names in (
        (SCALAR, "det trace rank cond norm median mode std var nnz trapz polyval interp1 ndims"),
        (SCALAR, "str2double bin2dec strcmpi strncmp strncmpi ismember issorted isvector isrow"),
        (MatrixKind(REAL), "linspace primes factor randperm strfind repmat"),
        (MatrixKind(CHAR), "num2str int2str mat2str dec2bin dec2base blanks"),
    )
    for name in names.split()
}
_PLAIN_KINDS = (SCALAR, *map(MatrixKind, (REAL, LOGICAL, CHAR)))


def is_pure(builtin: Builtin) -> bool:
    return "interp" not in builtin.declaration.keyword_names


class Results:
    """What each form of call has been seen to give. `lessons` counts the guesses put right."""

    def __init__(self) -> None:
        self.lessons = 0
        self._kinds: dict[Any, list[Kind]] = {}

    def request(
        self, builtin: Builtin, args: list[Native], nout: int
    ) -> tuple[Callable[..., Any], list[Kind]]:
        """The function for machine code to ask for, and the kinds of its results."""
        key = builtin.name, nout, *(arg.kind for arg in args)
        kinds = self._kinds.setdefault(key, [_guess(builtin.name, args)] * nout)
        if not (args and is_pure(builtin)) or any(kind not in _PLAIN_KINDS for kind in kinds):
            raise UnsupportedError(f"this form of '{builtin.name}'")
        call, expected = builtin.bind(nout), list(kinds)

        def watched(*values: Value) -> Any:
            results = call(*values)
            if type(results) is not float:
                self._learn(key, expected, to_value_list(results))
            return results

        return watched, expected

    def _learn(self, key: Any, expected: list[Kind], results: tuple[Value, ...]) -> None:
        for number, (kind, result) in enumerate(zip(expected, results)):
            found = kind_of(result)
            if found not in (kind, SCALAR, self._kinds[key][number]):
                self._kinds[key][number] = found
                self.lessons += 1


def _guess(name: str, args: list[Native]) -> Kind:
    if name in _GUESSES:
        return _GUESSES[name]
    if all(isinstance(arg, Scalar) for arg in args):
        return SCALAR
    return MatrixKind(next((arg.element for arg in args if isinstance(arg, Matrix)), REAL))
