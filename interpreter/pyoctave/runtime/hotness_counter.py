"""Estimates how long a loop or function has run, from occasional clock readings."""

import sys
from time import perf_counter

from pyoctave.runtime.loops import Loop

_MAX_SAMPLE_INTERVAL = 1024
# Other code may run between two executions of a short loop, so one pass counts as at most this.
_MAX_UNMEASURED_PASS_SECONDS = 5e-6
# The first pass, or one short sample, may be an outlier.
_MIN_EXTRAPOLATION_SECONDS = 6e-4


class HotnessCounter:
    """`passes` counts iterations or calls. `sample_interval`, in passes, doubles at each sample."""

    __slots__ = (
        "_loop_key",
        "_module_count",
        "_sample_time",
        "elapsed_seconds",
        "is_hot",
        "passes",
        "sample_interval",
    )

    def __init__(self) -> None:
        self.passes = self.sample_interval = self._module_count = self._loop_key = 0
        self._sample_time = self.elapsed_seconds = 0.0
        self.is_hot = False

    def take_sample(self, loop: Loop | None) -> float:
        """Update `elapsed_seconds`. Return the seconds that `loop` has left, or 0 if unknown."""
        now, remaining_seconds, interval = perf_counter(), 0.0, self.sample_interval
        self.passes += interval
        # An interval that includes an import says nothing about the loop.
        if interval and self._module_count == len(sys.modules):
            pass_seconds = (now - self._sample_time) / interval
            if loop is not None and id(loop) + loop.iteration_index - interval == self._loop_key:
                remaining_seconds = pass_seconds * (loop.count - loop.iteration_index)
            else:
                pass_seconds = min(pass_seconds, _MAX_UNMEASURED_PASS_SECONDS)
            self.elapsed_seconds += pass_seconds * interval
            interval = min(2 * interval, _MAX_SAMPLE_INTERVAL)
        self.sample_interval = interval or 1
        self._sample_time, self._module_count = now, len(sys.modules)
        self._loop_key = 0 if loop is None else id(loop) + loop.iteration_index
        is_reliable = self.elapsed_seconds > _MIN_EXTRAPOLATION_SECONDS and self.passes > 1
        return remaining_seconds if is_reliable else 0.0
