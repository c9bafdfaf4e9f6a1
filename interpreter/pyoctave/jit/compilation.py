"""What one pass of the compiler produces, and what it learns for the next pass.

There is no separate type inference. A variable starts with the kind of the value that it holds, or
of the first that it is assigned. When that proves too narrow the compiler notes a wider kind in
`hints` and runs again, until nothing changes.
"""

from typing import Any, NamedTuple

from pyoctave.jit.frame_layout import HEADER_WORDS, word_count
from pyoctave.jit.llvm_builder import Code, Module
from pyoctave.jit.marshalling import kind_of
from pyoctave.jit.python_calls import Request
from pyoctave.jit.state import JitState
from pyoctave.jit.types import SCALAR, Kind, UnsupportedError
from pyoctave.jit.variable_slots import Place, place_for
from pyoctave.runtime.workspace import SharedVariable
from pyoctave.syntax.nodes import Expression, Statement
from pyoctave.syntax.source import Source

SHARED = "@"  # starts the name of a variable that only the loop's functions see


class Callback(NamedTuple):
    """A statement for tier 1 to run. It has a `reason` if it has no machine code at all."""

    word: int
    statement: Statement
    reason: str
    weight: float  # how often it is expected to run in one iteration of the outermost loop


class Tally:
    """What the statement being compiled does."""

    def __init__(self, is_wary: bool = False) -> None:
        self.is_wary = is_wary
        self.work = 0  # what it costs in tier 1
        self.request_cost = 0
        self.stored: Expression | None = None  # the right side of an indexed store
        self.calls = False
        self.streams: set[int] = set()
        self.undone: set[int] = set()  # the words of shared scalars that its calls change


class Plan:
    def __init__(
        self,
        tier: JitState,
        links: dict[str, SharedVariable],
        hints: dict[Any, Kind],
        wary: set[int],
    ) -> None:
        self.tier = tier
        self.links = dict(links)  # the global and persistent variables of the loop's workspace
        self.shared: dict[
            str, tuple[dict[str, SharedVariable], str, SharedVariable]
        ] = {}  # those of its functions
        self.hints = hints
        self.wary = wary  # positions of statements where guesses of scalar results went wrong
        self.needs_another_pass = False
        self._lessons = tier.results.lessons
        self.module = Module()
        self.word_count = HEADER_WORDS
        self.callbacks: list[Callback] = []
        self.requests: list[Request] = []
        self.unwarned: list[tuple[Source, int]] = []
        self.functions: dict[Any, Any] = {}
        self.variables: dict[str, tuple[int, Kind]] = {}  # each one's first word, and its kind
        self.written: set[str] = set()
        self.function_names: set[str] = set()  # names that the loop takes not to be variables
        self.streams: set[int] = set()
        self.gain = 0.0  # expected saving in one iteration, in the units of `layout.WORK`
        self.has_array_loops = False  # some statement does arithmetic on whole arrays
        self.maps_arrays = False  # some statement applies `sin` or the like to an array
        self.has_native_inner_loop = False  # one that never needs Python
        self.is_open_ended = False  # an iteration may do any amount of work

    @property
    def is_outdated(self) -> bool:
        """Whether a guess at a builtin's result proved wrong, or an awaited warning was given."""
        if any(position in source.warned_offsets for source, position in self.unwarned):
            return True
        return bool(self.requests) and self._lessons != self.tier.results.lessons

    @property
    def crossings(self) -> int:
        """The places so far where machine code always needs Python."""
        costly = sum(not request.is_rare for request in self.requests)
        return costly + sum(bool(callback.reason) for callback in self.callbacks)

    def reserve(self, count: int) -> int:
        self.word_count += count
        return self.word_count - count

    def shared_place(self, code: Code, home: dict[str, SharedVariable], name: str) -> Place:
        """A global or persistent variable, which the loop and its functions see in one place."""
        link = home[name]
        key = next(
            (k for k, own in self.links.items() if own is link), f"{SHARED}{len(self.shared)}"
        )
        key = next((k for k, other in self.shared.items() if other[2] is link), key)
        if key not in self.variables:
            kind = self.hints.get((None, key)) or kind_of(link.value)
            if kind is None:
                raise UnsupportedError(f"'{name}', which is not a number, an array or a function")
            self.variables[key] = self.reserve(word_count(kind)), kind
        self.shared[key] = home, name, link
        if self.variables[key][1] == SCALAR:
            self.written.add(key)
        return place_for(code.env, *self.variables[key], is_local=False)

    def hint(self, key: Any, kind: Kind) -> None:
        if self.hints.get(key) != kind:
            self.hints[key] = kind
            self.needs_another_pass = True
