"""`inline`: function objects built from the text of a formula, as older courses use them."""

import re
from collections.abc import Sequence
from typing import Any

from pyoctave.runtime.builtin import builtin
from pyoctave.runtime.classes import BuiltinObject, declare_class, method
from pyoctave.runtime.functions import AnonymousFunction
from pyoctave.runtime.workspace import Workspace
from pyoctave.values.conversion import (
    count_elements,
    decode_octave_string,
    to_double_array,
    to_octave_string,
)
from pyoctave.values.dispatch import to_function_handle
from pyoctave.values.errors import OctaveError
from pyoctave.values.indexing import apply_index_chain
from pyoctave.values.predicates import is_numeric, is_string
from pyoctave.values.types import BuiltinResult, Cell, FunctionHandle, IndexOperation, Value
lazy from pyoctave.runtime.interpreter import Interpreter

_MAX_PARAMETER_COUNT = 1000
_CONSTANTS = {"e", "eps", "i", "I", "j", "J", "Inf", "inf", "NA", "NaN", "nan", "pi"}
_NUMBER_OR_NAME = r"[\d.]*\d(?:[eE][-+]?\d+)?[ijIJ]?|([A-Za-z_]\w*+)(?!\s*\()"


@declare_class("inline")
class Inline(BuiltinObject):
    """A callable value object. `formula` is compiled, and so validated, at the first call."""

    __slots__ = ("_function", "formula", "params")

    def __init__(self, interp: Interpreter, formula: str, params: list[str]) -> None:
        super().__init__(interp)
        self.formula, self.params = formula, params
        self._function: FunctionHandle | None = None

    @method("feval")
    def call_formula(self, nout: int, *args: Value) -> Any:
        function = self._function
        if function is None:
            code = decode_octave_string(f"@({', '.join(self.params)}) {self.formula}")
            handle = self.interp.evaluate(code, 1, Workspace(self.interp))[0]
            function = self._function = to_function_handle(handle)
        return function.call(nout, *args)

    @method("subsref")
    def call_with_subscripts(self, steps: Sequence[IndexOperation], nout: int) -> Any:
        symbol, args = steps[0]
        if symbol != "(":
            raise OctaveError("@inline/subsref: invalid subscript type")
        if len(steps) == 1:
            return self.call_formula(nout, *args)
        return apply_index_chain(self.call_formula(1, *args), steps[1:], "", nout)

    @method("formula", "char")
    def get_formula(self) -> str:
        """text = formula (f)

        The formula of an inline function.

        Example: formula (inline ("x^2"))
        """
        return self.formula

    @method("argnames", "symvar")
    def get_parameter_names(self) -> Cell:
        """names = argnames (f)

        The parameters of an inline function.

        Example: argnames (inline ("x^2 + y"))
        """
        return Cell.of(self.params, (-1, 1))

    @method("nargin")
    def count_inputs(self) -> int:
        return len(self.params)

    @method("nargout")
    def count_outputs(self) -> int:
        return 1

    @method("vectorize")
    def vectorize_formula(self) -> Inline:
        return Inline(self.interp, _vectorize_operators(self.formula), self.params)

    @method("disp")
    def format_formula(self) -> str:
        return f"inline function object:\n{self.formula}\n"

    def format_nested(self) -> str:
        return "  <class inline>\n"

    def get_state(self) -> Value:
        return Cell.of([self.formula, *self.params])


def _find_variable_names(formula: str) -> list[str]:
    """Return the sorted names in `formula` that are neither constants nor followed by "("."""
    return sorted({*re.findall(_NUMBER_OR_NAME, formula, re.ASCII)} - _CONSTANTS - {""})


@builtin
def inline(formula: Value, *params: Value, interp: Interpreter) -> Inline:
    """f = inline (formula), inline (formula, name, ...), inline (formula, n)

    A function from a formula. Its parameters are the names given, or x, P1, ... Pn, or else the
    variables of the formula in alphabetical order. Newer code writes `@(x) formula`.

    Example: f = inline ("x^2 + y"); f (2, 3)
    """
    if not is_string(formula):
        raise OctaveError("inline: EXPR must be a string")
    if len(params) == 1 and is_numeric(params[0]):
        count = to_double_array(params[0]).real.item() if count_elements(params[0]) == 1 else 0.5
        if not count.is_integer():
            raise OctaveError("inline: N must be an integer")
        if count < 0:
            raise OctaveError("inline: N must be a positive integer or zero")
        if count > _MAX_PARAMETER_COUNT:
            raise OctaveError(f"inline: N is limited to {_MAX_PARAMETER_COUNT}")
        names = ["x", *(f"P{k + 1}" for k in range(int(count)))]
    elif all(map(is_string, params)):
        names = (
            list(map(to_octave_string, params))
            or _find_variable_names(to_octave_string(formula))
            or ["x"]
        )
    else:
        raise OctaveError("inline: additional arguments must be strings")
    return Inline(interp, to_octave_string(formula), names)


@builtin
def symvar(function: Value) -> Cell:
    """names = symvar (formula)

    The variables in the text of a formula, in alphabetical order.

    Example: symvar ("a * sin (t) + pi")
    """
    if not is_string(function):
        raise OctaveError("inline: EXPR must be a string")
    return Cell.column(_find_variable_names(to_octave_string(function)))


def _vectorize_operators(formula: str) -> str:
    """Return `formula` with each matrix operator replaced by its element-wise form."""
    return re.sub(r"\.?(\*\*|[*/\\^])", r".\1", formula)


@builtin
def vectorize(function: Value, *, interp: Interpreter) -> BuiltinResult:
    """g = vectorize (f)

    A formula, or an inline or anonymous function, with `.*`, `./` and `.^` for `*`, `/` and `^`.

    Example: vectorize ("x^2 / y")
    """
    if isinstance(function, AnonymousFunction):
        workspace = Workspace(interp)
        for name, value in function.captured.items():
            workspace.set(name, value)
        return interp.evaluate(
            decode_octave_string(_vectorize_operators(function.text)), 1, workspace
        )[0]
    if not is_string(function):
        raise OctaveError("vectorize: FCN must be a string or anonymous function handle")
    return _vectorize_operators(to_octave_string(function))
