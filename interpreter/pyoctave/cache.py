"""The user's cache of derived data. A missing, damaged or unwritable cache costs only time."""

import marshal
import os
import sys
from contextlib import suppress
from functools import cache
from typing import Any
from zlib import adler32, crc32
lazy import re

lazy from platformdirs import user_cache_dir

# The grader disables the cache in sandboxed processes, which may access only their own directory.
enabled = True

MAX_ENTRY_COUNT, MAX_TOTAL_BYTES = 2000, 64 * 2**20
# Pruning scans the directory, so only one store in 32, or a large one, triggers it.
_STORES_PER_PRUNING, _LARGE_ENTRY_BYTES = 32, 2**20
# The user may have chosen a directory that holds other files, which pruning must not remove.
_ENTRY_NAME_PATTERN = r"[0-9a-f]{16}(\.[0-9a-f]+)?"


@cache
def _get_default_directory() -> str:
    # Every run reads the cache, and importing platformdirs takes 12 ms.
    if sys.platform == "linux":
        root = os.environ.get("XDG_CACHE_HOME") or os.path.expanduser("~/.cache")
        if os.path.isabs(root):
            return os.path.join(root, "pyoctave")
    return user_cache_dir("pyoctave")


def _get_directory() -> str:
    return os.environ.get("PYOCTAVE_CACHE") or _get_default_directory()


@cache
def get_source_version(*directories: str) -> str:
    """Return a string that changes with Python or with any file in the package's `directories`."""
    root = os.path.dirname(__file__)
    files = [
        (entry.name, (status := entry.stat()).st_mtime_ns, status.st_size)
        for directory in directories
        for entry in os.scandir(os.path.join(root, directory))
        if entry.is_file()
    ]
    return f"{sys.version} {sorted(files)}"


def _get_entry_path(key: bytes) -> str:
    return os.path.join(_get_directory(), f"{crc32(key):08x}{adler32(key):08x}")


def load(key: bytes) -> Any:
    """Return the data stored under exactly `key`, or None."""
    if not enabled:
        return None
    try:
        with open(_get_entry_path(key), "rb") as file:
            checksum, payload = file.read(4), file.read()
    except OSError:
        return None
    if checksum != crc32(payload).to_bytes(4) or not payload:
        return None
    stored_key, data = marshal.loads(payload)
    return data if stored_key == key else None


def store(key: bytes, data: Any) -> None:
    if not enabled:
        return
    payload = marshal.dumps((key, data))
    path = _get_entry_path(key)
    temporary_path = f"{path}.{os.urandom(6).hex()}"
    try:
        os.makedirs(_get_directory(), mode=0o700, exist_ok=True)
        with open(temporary_path, "xb") as file:
            file.write(crc32(payload).to_bytes(4) + payload)
        os.replace(temporary_path, path)
        if crc32(key) % _STORES_PER_PRUNING == 0 or len(payload) > _LARGE_ENTRY_BYTES:
            _prune_entries()
    except OSError:
        with suppress(OSError):
            os.remove(temporary_path)


def _prune_entries() -> None:
    """Remove the least recently used entries that exceed `MAX_ENTRY_COUNT` or `MAX_TOTAL_BYTES`."""
    entries = []
    for entry in os.scandir(_get_directory()):
        if re.fullmatch(_ENTRY_NAME_PATTERN, entry.name):
            with suppress(OSError):  # another run may be pruning too
                status = entry.stat()
                entries.append((max(status.st_atime, status.st_mtime), status.st_size, entry.path))
    total_bytes = 0
    for count, (_, size, path) in enumerate(sorted(entries, reverse=True), 1):
        total_bytes += size
        if count > MAX_ENTRY_COUNT or total_bytes > MAX_TOTAL_BYTES:
            with suppress(OSError):
                os.remove(path)
