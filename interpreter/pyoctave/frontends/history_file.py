"""The REPL's history file."""

import os
from collections.abc import Iterable
from contextlib import suppress
from itertools import islice

from platformdirs import user_state_dir
from prompt_toolkit.history import FileHistory

from pyoctave.runtime.files import replace_atomically

MAX_HISTORY_LENGTH = 1000


class HistoryFile(FileHistory):
    """Readable only by its owner. If it is inaccessible, the REPL runs without history."""

    def __init__(self) -> None:
        self._path = os.path.join(user_state_dir("pyoctave"), "history")
        super().__init__(self._path)
        with suppress(OSError):
            os.makedirs(os.path.dirname(self._path), 0o700, exist_ok=True)
            os.close(os.open(self._path, os.O_CREAT | os.O_WRONLY, 0o600))
            self._trim()

    def _trim(self) -> None:
        with open(self._path, "rb") as file:
            entries = file.read().split(b"\n# ")
        if len(entries) > 2 * MAX_HISTORY_LENGTH:
            with replace_atomically(self._path) as file:
                file.write(b"\n# ".join([b"", *entries[-MAX_HISTORY_LENGTH:]]))

    def load_history_strings(self) -> Iterable[str]:
        try:
            return islice(super().load_history_strings(), MAX_HISTORY_LENGTH)
        except OSError:
            return ()

    def store_string(self, string: str) -> None:
        with suppress(OSError, UnicodeError):
            super().store_string(string)
