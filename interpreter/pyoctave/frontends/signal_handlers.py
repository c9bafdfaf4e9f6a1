"""Handlers for SIGINT, SIGTERM and SIGHUP."""

import os
import signal
import time
from _thread import start_new_thread
from types import FrameType

from pyoctave.runtime.interpreter import Exit

SIGNAL_STATUS_BASE = 128  # a run that signal n ends has the status 128 + n

_RETRY_SECONDS = 0.02


def _is_uninterruptible(frame: FrameType | None) -> bool:
    """Return True inside an import or a finaliser, where an exception would corrupt or be lost."""
    while frame:
        code = frame.f_code
        if code.co_filename == "<frozen importlib._bootstrap>" or code.co_name == "__del__":
            return True
        frame = frame.f_back
    return False


def _resend_signal(signal_number: int) -> None:
    time.sleep(_RETRY_SECONDS)
    os.kill(os.getpid(), signal_number)


def handle_stop_signal(signal_number: int, frame: FrameType | None) -> None:
    """Raise KeyboardInterrupt for SIGINT, and otherwise `Exit`, so that files are flushed."""
    if os.name == "posix" and _is_uninterruptible(frame):
        start_new_thread(_resend_signal, (signal_number,))
    elif signal_number == signal.SIGINT:
        raise KeyboardInterrupt
    else:
        signal.signal(signal_number, signal.SIG_DFL)
        raise Exit(SIGNAL_STATUS_BASE + signal_number)


def install_signal_handlers() -> None:
    for name in ("SIGINT", "SIGTERM", "SIGHUP"):
        signal_number = getattr(signal, name, None)
        if (
            signal_number and signal.getsignal(signal_number) is not signal.SIG_IGN
        ):  # `nohup` keeps its meaning
            signal.signal(signal_number, handle_stop_signal)
