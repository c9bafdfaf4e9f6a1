"""The time source of a session."""

import time


class Clock:
    """A session's only source of time, so that the grader can detect time-dependent output.

    `offset` is added to the wall-clock time and `cpu_offset` to the CPU time, in seconds. With
    `skips_sleep`, `sleep` advances the clock and returns at once. `tic` sets `timer_start`.
    """

    def __init__(self, interp: object) -> None:
        self.offset = 0.0
        self.cpu_offset = 0.0
        self.skips_sleep = False
        self.timer_start: float | None = None

    def get_time(self) -> float:
        """Return the seconds since the epoch, truncated to microseconds."""
        return time.time_ns() // 1000 / 1e6 + self.offset

    def get_cpu_time(self) -> float:
        return time.process_time() + self.cpu_offset

    def sleep(self, seconds: float) -> None:
        if self.skips_sleep:
            self.offset += seconds
        else:
            time.sleep(seconds)
