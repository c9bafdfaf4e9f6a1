"""Parts of an interpreter that remember what a submission did with them."""

import random
from collections import Counter, defaultdict
from collections.abc import Container
from functools import partial
from typing import Any

from pyoctave.compiler.scopes import walk_own_nodes
from pyoctave.graphics.figures import Figures
from pyoctave.graphics.objects import GraphicsObject
from pyoctave.graphics.snapshot import serialize_figure
from pyoctave.runtime.clock import Clock
from pyoctave.runtime.interpreter import Interpreter
from pyoctave.runtime.workspace import Workspace
from pyoctave.syntax import nodes as n
from pyoctave.values.conversion import decode_octave_string
from pyoctave.values.types import Value

# Starts the hidden variable that says where another was last assigned. No script can write it.
ASSIGNED_AT = "ǂ"
_MOST_EARLIER_FIGURES = 20
_BLOCKS = {"body", "branches", "otherwise", "handler", "cleanup"}


class TooMuchOutput(BaseException):
    """`try` cannot catch it."""


class Recorder:
    """Collects what is printed, keeping apart what statements without a semicolon echo."""

    def __init__(self, most: float) -> None:
        self.echoed: Counter[str] = Counter()  # characters, by statement
        self._pieces: list[tuple[list[str], str]] = []
        self._room = most

    def write(self, string: str, echo: str = "") -> None:
        self._room -= len(string)
        if self._room < 0:
            raise TooMuchOutput
        if echo or not self._pieces or self._pieces[-1][1]:
            self._pieces.append(([], echo and f"{echo}#{len(self._pieces)}"))
        self._pieces[-1][0].append(string)

    def flush(self) -> None:
        """Nothing is held back."""

    def pieces(self) -> list[tuple[str, str]]:
        return [(decode_octave_string("".join(parts)), echo) for parts, echo in self._pieces]


class RememberingWorkspace(Workspace):
    """Keeps what `clear` removes, so that tidying up at the end costs no marks."""

    def __init__(self, interp: Interpreter) -> None:
        super().__init__(interp)
        self.cleared: dict[str, Value] = {}

    def get_names(self) -> list[str]:
        return [name for name in super().get_names() if not name.startswith(ASSIGNED_AT)]

    def clear(self, name: str) -> None:
        if (value := self.get(name)) is not None and not name.startswith("__"):
            self.cleared[name] = value
        super().clear(name)


class RememberingFigures(Figures):
    """Keeps each figure as it was when it was closed or saved."""

    def __init__(self, interp: Interpreter) -> None:
        super().__init__(interp)
        self.draws_files = False
        self.earlier: list[dict[str, Any]] = []

    def _remember(self, node: GraphicsObject) -> None:
        if (
            node.object_type == "figure"
            and node.children
            and len(self.earlier) < _MOST_EARLIER_FIGURES
        ):
            self.earlier.append(serialize_figure(node))

    def mark_saved(self, figure: GraphicsObject) -> None:
        self._remember(figure)
        super().mark_saved(figure)

    def delete(self, node: GraphicsObject) -> None:
        self._remember(node)
        super().delete(node)


class WatchedClock(Clock):
    """Never waits. In each variation but the first, it is another day and jumps at each reading."""

    def __init__(self, variation: int) -> None:
        super().__init__(None)
        self.skips_sleep, self.was_read = True, False
        self.offset = variation * (400 * 86400 + 3671.3)
        self._jump = partial(random.Random(variation).uniform, variation, 3 * variation)

    def get_time(self) -> float:
        self.was_read, self.offset = True, self.offset + self._jump()
        return super().get_time()

    def get_cpu_time(self) -> float:
        self.was_read, self.cpu_offset = True, self.cpu_offset + self._jump()
        return super().get_cpu_time()


def assignment_places(script: n.Block) -> dict[str, list[int]]:
    """Where each variable of a script is assigned."""
    places = defaultdict(list)
    for node in walk_own_nodes(script):
        if isinstance(node, n.Assign | n.Increment | n.MultiAssign):
            for name in _targets(node):
                places[name].append(node.pos)
    return places


def _targets(node: n.Node) -> list[str]:
    if not isinstance(node, n.Assign | n.Increment | n.MultiAssign):
        return []
    targets = node.targets if isinstance(node, n.MultiAssign) else [node.target]
    return [root.name for root in map(n.get_root, targets) if isinstance(root, n.Name)]


def with_assignments_noted(block: n.Block, names: Container[str]) -> n.Block:
    """A script's statements, with a note of its place after each that assigns one of `names`."""
    noted: n.Block = []
    for statement in block:
        if isinstance(statement, n.ExpressionStatement):
            at = statement.pos
            noted.append(statement)
            for name in filter(names.__contains__, _targets(statement.expression)):
                note = n.Assign(at, n.Name(at, ASSIGNED_AT + name), "", n.Number(at, float(at), ""))
                noted.append(n.ExpressionStatement(at, note, False))
        elif isinstance(statement, n.Function):
            noted.append(statement)
        else:
            fields = _BLOCKS.intersection(statement._fields)
            inside: dict[str, Any] = {
                f: with_assignments_noted(getattr(statement, f), names) for f in fields
            }
            noted.append(statement._replace(**inside))
    return noted
