"""Python's recursion limit, raised while any interpreter runs and restored after the last."""

import sys
from _thread import allocate_lock

# An Octave call takes a few Python calls, and the compiler recurses on nested code.
PYTHON_RECURSION_LIMIT = 16_000


class _RecursionLimitGuard:
    """The limit is process-wide, so interpreters in different threads share a reference count."""

    def __init__(self) -> None:
        self._lock = allocate_lock()
        self._reference_count = self._original_limit = 0

    def acquire(self) -> None:
        with self._lock:
            self._reference_count += 1
            if self._reference_count == 1:
                self._original_limit = sys.getrecursionlimit()
                sys.setrecursionlimit(max(self._original_limit, PYTHON_RECURSION_LIMIT))

    def release(self) -> None:
        with self._lock:
            self._reference_count -= 1
            if not self._reference_count:
                sys.setrecursionlimit(self._original_limit)


recursion_limit_guard = _RecursionLimitGuard()
