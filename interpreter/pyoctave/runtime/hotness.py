"""Decides when a loop or recursive function has turned hot, and only then loads the JIT."""

import sys
from importlib import import_module

from pyoctave.compiler.compiled_module import DECLINED
from pyoctave.runtime.code_unit import CodeUnit
from pyoctave.runtime.loops import Loop
from pyoctave.runtime.workspace import VariableCache, Variables
from pyoctave.values.conversion import encode_octave_string
from pyoctave.values.types import Results, Value
lazy from pyoctave.runtime.hotness_counter import HotnessCounter
lazy from pyoctave.runtime.protocols import ErrorWriter, HotSite, JitBackend

# The JIT is a plug-in: this module has a class `JitContext(interp)`, which is a `JitBackend`.
_BACKEND_MODULE = "pyoctave.jit.context"
# Code is hot once it has taken, or is about to take, about as long as compiling it does.
_FIRST_COMPILATION_SECONDS, _LATER_COMPILATION_SECONDS = 0.03, 0.008


class JitController:
    """Passes hot sites to the JIT. `site_offset` is the source offset of a loop or function.

    With `eager`, which tests set, every site is compiled at once and never deoptimized.
    """

    def __init__(self, interp: ErrorWriter) -> None:
        self.interp = interp
        self.enabled = True
        self.eager = False
        self.explain_enabled = False
        self.active_frames: list[VariableCache] = []
        self._backend: JitBackend[CodeUnit] | None = None
        self._profiled_sites: list[tuple[CodeUnit, int]] = []

    def _load_backend(self) -> JitBackend[CodeUnit] | None:
        """Return the JIT, or None if it is disabled or cannot start."""
        if self.enabled and self._backend is None:
            try:
                self._backend = import_module(_BACKEND_MODULE).JitContext(self.interp)
            except (ImportError, OSError, MemoryError) as error:
                self.disable(error)
        return self._backend if self.enabled else None

    def _get_site(self, unit: CodeUnit, site_offset: int) -> HotSite | None:
        if (backend := self._load_backend()) is None:
            unit.set_ticks(site_offset, None)
            return None
        if site_offset not in unit.hot_sites:
            unit.hot_sites[site_offset] = backend.create_site(unit, site_offset)
        return unit.hot_sites[site_offset]

    def disable(self, cause: Exception) -> None:
        """Leave all code to the baseline compiler, because the JIT cannot run on this system."""
        self.enabled = False
        if self.explain_enabled:
            self.interp.write_error(encode_octave_string(f"jit: not available: {cause}\n"))

    def _get_counter(self, unit: CodeUnit, site_offset: int) -> HotnessCounter:
        if site_offset not in unit.hotness_counters:
            unit.hotness_counters[site_offset] = HotnessCounter()
            if self.explain_enabled:
                self._profiled_sites.append((unit, site_offset))
        return unit.hotness_counters[site_offset]

    def is_hot(self, unit: CodeUnit, site_offset: int, loop: Loop | None) -> bool:
        counter = self._get_counter(unit, site_offset)
        if not counter.is_hot:
            counter.is_hot = self.eager or self._has_turned_hot(unit, site_offset, counter, loop)
            unit.set_ticks(site_offset, 0 if counter.is_hot else counter.sample_interval - 1)
        return counter.is_hot

    def _has_turned_hot(
        self, unit: CodeUnit, site_offset: int, counter: HotnessCounter, loop: Loop | None
    ) -> bool:
        is_loaded = "llvmlite" in sys.modules
        threshold = _LATER_COMPILATION_SECONDS if is_loaded else _FIRST_COMPILATION_SECONDS
        remaining_seconds = counter.take_sample(loop)
        if counter.elapsed_seconds + remaining_seconds <= threshold:
            return False
        outer_offset = unit.compiled.outermost_loops[site_offset]
        if outer_offset == site_offset or remaining_seconds > threshold:
            return True
        outer_counter = unit.hotness_counters.get(outer_offset)
        if outer_counter is None or outer_counter.is_hot:
            return True
        # Compiling the outermost loop covers this one too, so wait briefly for its next iteration.
        outer_counter.is_hot = True
        unit.set_ticks(outer_offset, 0)
        counter.elapsed_seconds = threshold - _LATER_COMPILATION_SECONDS
        return False

    def finish_loop(
        self, unit: CodeUnit, site_offset: int, loop: Loop | None, local_variables: Variables | None
    ) -> int:
        """Return the outcome of `HotSite.run_loop`. `local_variables` is None in a workspace."""
        site = self._get_site(unit, site_offset)
        return DECLINED if site is None else site.run_loop(loop, local_variables)

    def call_function(
        self, unit: CodeUnit, site_offset: int, nout: int, args: tuple[Value, ...]
    ) -> Results:
        """Return the result of a JIT-compiled call, or None to fall back to the baseline code."""
        site = self._get_site(unit, site_offset) if self.is_hot(unit, site_offset, None) else None
        return None if site is None else site.run_call(nout, args)

    def explain_cold_sites(self) -> None:
        """For `--explain-jit`, report the loops and recursions that ran but never turned hot."""
        for unit, site_offset in self._profiled_sites:
            outer_offset = unit.compiled.outermost_loops[site_offset]
            if not (unit.hotness_counters[site_offset].is_hot or outer_offset in unit.hot_sites):
                location = f"{unit.name or 'input'}:{unit.source.get_location(site_offset).line}"
                message = f"jit: {location}: not compiled: it never turned hot\n"
                self.interp.write_error(encode_octave_string(message))

    def write_back_variables(self) -> None:
        """Store the variables that JIT-compiled code holds. Call this before any access by name."""
        for frame in self.active_frames:
            frame.write_back_variables()
