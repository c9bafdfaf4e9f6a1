"""The baseline compiler's output, and the naming conventions that it shares with the runtime."""

from types import CodeType
from typing import NamedTuple

# An Octave name `x` is `x_` in generated code. No other generated name ends in an underscore.
MANGLE_SUFFIX = "_"
SCRIPT_SYMBOL = "script"
# The symbol prefix of an inner function that holds code too deeply nested for CPython.
OUTLINED_PREFIX = "outlined"
# The argument count of a link for a name without parentheses.
BARE_NAME = -1

# The status of a loop that was offered to the JIT. `PAUSED` is always at the end of an iteration.
FINISHED, RETURNED, PAUSED, DECLINED = range(4)

# A lazily bound callee: its symbol, the function name, nargout (None if it varies) and nargin.
type Link = tuple[str, str, int | None, int]


def get_helper_name(name: str) -> str:
    """Return the symbol of the Python function `name`. `not_` would clash with a mangled name."""
    return name + "op" if name.endswith(MANGLE_SUFFIX) else name


class FunctionInfo(NamedTuple):
    """A user function. If `is_dynamic`, its variables are in a workspace, not in Python locals."""

    name: str
    symbol: str
    pos: int
    params: list[str]
    outputs: list[str]
    is_dynamic: bool
    parent_symbol: str  # the enclosing function of a nested function, else empty
    shared_variables: dict[str, str]  # variable -> symbol of the enclosing function that owns it


class CompiledModule(NamedTuple):
    code: CodeType
    line_offsets: list[int]  # generated line number -> source offset
    function_names: dict[str, str]  # symbol -> Octave function name
    links: list[Link]
    variables: list[str]  # the mangled names that the code looks up in a workspace
    outermost_loops: dict[int, int]  # source offset of a hotness check -> its outermost loop's
    statement_offsets: list[int]  # the sorted source offsets of statements and conditions
    functions: list[FunctionInfo]
    is_function_file: bool
