"""The state that all JIT-compiled code of one interpreter shares."""

import ctypes
import mmap
import sys
from typing import Any
from weakref import WeakKeyDictionary
lazy import resource

from pyoctave.compiler.read_ahead import mark_read_ahead_loops
from pyoctave.jit import frame_layout
from pyoctave.jit.result_type_feedback import Results
from pyoctave.syntax import nodes as n
from pyoctave.syntax.parser import parse
from pyoctave.syntax.source import Source
lazy from pyoctave.runtime.interpreter import Interpreter
lazy from pyoctave.runtime.random_streams import RandomGenerators

# Address space for temporaries, and as much for functions' arrays. Pages count once touched.
_ARENA_BYTES = 64 << 20
# LLVM and the arenas reserve about 400 MB, and libraries abort when they cannot reserve theirs.
_MIN_ADDRESS_SPACE_BYTES = 2 * 2**30

type _SiteNode = n.Loop | n.Function | n.Lambda


def _check_address_space() -> None:
    if sys.platform != "win32":
        limit = resource.getrlimit(resource.RLIMIT_AS)[0]
        if limit != resource.RLIM_INFINITY and limit < _MIN_ADDRESS_SPACE_BYTES:
            raise MemoryError(f"the address space limit is only {limit >> 20} MB")


class JitState:
    def __init__(self, interp: Interpreter) -> None:
        _check_address_space()
        self.interp = interp
        self._memory = mmap.mmap(-1, 2 * _ARENA_BYTES, access=mmap.ACCESS_COPY)
        start = ctypes.addressof(ctypes.c_char.from_buffer(self._memory))
        self.arena = (start, start + _ARENA_BYTES, start + _ARENA_BYTES, start + 2 * _ARENA_BYTES)
        self.results = Results()
        self._trees: WeakKeyDictionary[Source, dict[int, _SiteNode]] = WeakKeyDictionary()

    def node_at(self, source: Source, position: int) -> _SiteNode:
        """A loop or function. Cached code has no tree, so its source is parsed again."""
        if source not in self._trees:
            tree = parse(source)
            if "feof" in source.text:
                mark_read_ahead_loops(tree)
            kinds = (*n.LOOP_TYPES, n.Function, n.Lambda)
            self._trees[source] = {x.pos: x for x in n.walk(tree) if isinstance(x, kinds)}
        return self._trees[source][position]

    def stream(self, word: int) -> Any:
        generators = self.interp.get_state(RandomGenerators)
        return generators.uniform if word == frame_layout.UNIFORM else generators.normal
