"""Python source under construction, with the Octave source offset of every line."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from pyoctave.compiler.compiled_module import BARE_NAME, MANGLE_SUFFIX, FunctionInfo, Link

type Line = tuple[int, int, str]  # indentation, source offset, text

_MAX_BOUND_ARGUMENT_COUNT = 8
_TAG_DELIMITER = "\0"  # `repr` escapes it, so no constant contains one


def tag_source_offset(offset: int, code: str) -> str:
    """Return `code` tagged to start a generated line, so that its errors point at `offset`."""
    return f"({_TAG_DELIMITER}{offset}{_TAG_DELIMITER}{code})"


def mangle_name(name: str) -> str:
    return name + MANGLE_SUFFIX


def format_tuple(items: list[str]) -> str:
    return "(" + "".join(f"{item}, " for item in items) + ")"


class CodeWriter:
    """The lines of one Python function's body."""

    def __init__(self) -> None:
        self.lines: list[Line] = []
        self.depth = 0

    def add_line(self, offset: int, text: str) -> None:
        self.lines.append((self.depth, offset, text))

    def extend(self, other: CodeWriter) -> None:
        self.lines += [(self.depth + depth, offset, text) for depth, offset, text in other.lines]

    @contextmanager
    def open_block(self, offset: int, header: str) -> Iterator[None]:
        self.add_line(offset, header + ":")
        line_count = len(self.lines)
        self.depth += 1
        yield
        if len(self.lines) == line_count:
            self.add_line(offset, "pass")
        self.depth -= 1

    def render_text(self) -> tuple[str, list[int]]:
        """Return the Python source, and the source offsets indexed by its 1-based line numbers."""
        lines, offsets = [], [0]
        for depth, offset, text in self.lines:
            first, *rest = text.split(_TAG_DELIMITER)
            lines += [" " * depth + first, *rest[1::2]]
            offsets += [offset, *map(int, rest[::2])]
        return "\n".join(lines), offsets


class ModuleWriter(CodeWriter):
    """The top level of the generated module, and the tables of its `CompiledModule`."""

    def __init__(self) -> None:
        super().__init__()
        self.links: dict[str, Link] = {}
        self.variables: set[str] = set()
        self.outermost_loops: dict[int, int] = {}
        self.statement_offsets: list[int] = []
        self.function_names: dict[str, str] = {}
        self.functions: list[FunctionInfo] = []
        self.lambda_symbols: dict[int, str] = {}  # by source offset
        self._constants: dict[str, str] = {}
        self._symbol_count = 0

    def allocate_symbol(self, prefix: str) -> str:
        self._symbol_count += 1
        return f"{prefix}{self._symbol_count}"

    def intern_constant(self, offset: int, code: str) -> str:
        """Return the symbol of a module-level constant that `code` initializes."""
        if code not in self._constants:
            self._constants[code] = self.allocate_symbol("constant")
            self.add_line(offset, f"{self._constants[code]} = {code}")
        return self._constants[code]

    def link_function(self, name: str, nout: int | None, args: Sequence[str] = ()) -> str:
        """Return the symbol of function `name` bound to `nout` outputs, or its handle's if None."""
        is_fixed = len(args) <= _MAX_BOUND_ARGUMENT_COUNT and all(arg[0] != "*" for arg in args)
        argument_count = len(args) if is_fixed else 0
        symbol = f"{name}_{'h' if nout is None else nout}x{argument_count}"
        self.links[symbol] = (symbol, name, nout, argument_count)
        return symbol

    def link_bare_name(self, name: str) -> str:
        """Like `link_function`, for a `name` without parentheses whose value is used."""
        symbol = f"{name}_bare"
        self.links[symbol] = (symbol, name, 1, BARE_NAME)
        return symbol

    def emit_hotness_check(self, offset: int, outermost_offset: int) -> str:
        """Return a test that is true once the runtime's countdown for `offset` has expired."""
        self.outermost_loops[offset] = outermost_offset
        return f"next(hotness_countdown{offset}, True)"
