"""The JIT's entry point. `runtime.hotness` imports this module by name when code turns hot."""

from pyoctave.jit.hot_sites import HotSite
from pyoctave.jit.state import JitState
from pyoctave.runtime.code_unit import CodeUnit
from pyoctave.runtime.interpreter import Interpreter
from pyoctave.syntax.nodes import Lambda


class JitContext:
    """The `JitBackend` of one interpreter."""

    def __init__(self, interp: Interpreter) -> None:
        self._state = JitState(interp)

    def create_site(self, unit: CodeUnit, source_offset: int) -> HotSite:
        node = self._state.node_at(unit.source, source_offset)
        assert not isinstance(node, Lambda)
        return HotSite(self._state, unit, node)
