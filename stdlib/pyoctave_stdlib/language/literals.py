"""Predicates on how a value was written."""

from pyoctave.runtime.builtin import builtin
from pyoctave.values.conversion import count_elements
from pyoctave.values.predicates import is_array, is_char, is_double_quoted
from pyoctave.values.types import Value
lazy from pyoctave.runtime.interpreter import Interpreter


def _get_argument_text(interp: Interpreter) -> str:
    """Return the only argument of the running call, as `func2str` spells it."""
    texts = interp.get_argument_texts()
    return texts[0].strip("()") if len(texts) == 1 else ""


@builtin
def isnull(x: Value, *, interp: Interpreter) -> bool:
    """tf = isnull (x)

    Whether the argument is written as [], "" or '', the values that delete when they are assigned.

    Example: isnull ([])
    """
    # An empty pair of brackets of either kind is spelled `{}`.
    return (
        is_array(x) and not count_elements(x) and _get_argument_text(interp) in ("{}", '""', "''")
    )


@builtin
def is_dq_string(x: Value) -> bool:
    """tf = is_dq_string (x)

    Whether X is a double-quoted string, in which `printf` expands no escapes.

    Example: is_dq_string ("text")
    """
    return is_double_quoted(x)


@builtin
def is_sq_string(x: Value) -> bool:
    """tf = is_sq_string (x)

    Whether X is a single-quoted string, in which `printf` expands escapes.

    Example: is_sq_string ('text')
    """
    return is_char(x) and not is_double_quoted(x)
