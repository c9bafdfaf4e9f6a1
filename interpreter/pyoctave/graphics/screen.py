"""The windows of a session, and their event loop during waits.

Front ends and `pause` import this module, so it loads nothing until there is a window to show.
"""

import os
import sys
import time
from collections.abc import Callable

from pyoctave.graphics.history import History
lazy from pyoctave.graphics.figures import Figures
lazy from pyoctave.graphics.windows import Windows
lazy from pyoctave.runtime.interpreter import Interpreter

_POLL_SECONDS = 0.01


class Screen:
    """Obtain it with `interp.get_state(Screen)`. No window opens until `enable` is called."""

    def __init__(self, interp: Interpreter) -> None:
        self.enabled = False
        self.figures: Figures | None = None  # until the script first plots
        self.windows: Windows | None = None
        self.history: History | None = None
        self._tracks_reports = False

    def enable_history(self, tracks_reports: bool) -> History:
        """Keep snapshots of shown figures that are destroyed while there is no window.

        A figure needs none if `print` has saved it or, with `tracks_reports`, if
        `Figures.take_changed` has reported it.
        """
        self.history, self._tracks_reports = History(), tracks_reports
        if self.figures:
            self.attach(self.figures)
        return self.history

    def attach(self, figures: Figures) -> None:
        self.figures, figures.history = figures, self.history
        if self.history:
            self.history.exported = (
                figures.reported_revisions if self._tracks_reports else figures.saved_revisions
            )

    def enable(self) -> None:
        self.enabled = sys.platform in ("darwin", "win32") or bool(os.environ.get("DISPLAY"))

    @property
    def has_windows(self) -> bool:
        return bool(self.windows and self.windows.shown)

    def refresh(self) -> None:
        """The hook of `Interpreter.refresh_windows`: the script is about to wait for the user."""
        self.update_windows()
        if self.figures:
            self.figures.mark_shown()

    def update_windows(self) -> None:
        if not self.enabled or self.figures is None:
            return
        if self.windows is None and self.figures.get_visible():
            try:
                self.windows = Windows(self.figures)
            except ImportError, ConnectionError:  # no Tk, or the display does not answer
                self.enabled = False
        if self.windows:
            self.figures.history = None  # the user sees each figure
            self.windows.refresh()

    def wait_until(self, ready: Callable[[], bool]) -> None:
        """Handle window events until `ready()` is true or no window is open."""
        self.update_windows()
        while self.windows and self.windows.shown and not ready():
            self.windows.handle_events()
            time.sleep(_POLL_SECONDS)

    def wait(self, seconds: float) -> None:
        if self.history:
            self.history.set_wait_duration(seconds)
        end = time.monotonic() + seconds
        self.wait_until(lambda: time.monotonic() >= end)
        time.sleep(max(0.0, end - time.monotonic()))

    def close(self) -> None:
        if self.windows:
            self.windows.close()
