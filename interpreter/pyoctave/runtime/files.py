"""Opening a file, and replacing one atomically."""

import errno
import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import IO


def _check_path(path: str) -> None:
    if "\0" in path:
        raise OSError(errno.EINVAL, os.strerror(errno.EINVAL), path)


def open_bytes(path: str, mode: str, permissions: int = 0o666) -> IO[bytes]:
    """Open `path` in binary mode. A new file is created with `permissions`."""
    _check_path(path)
    mode = mode.replace("b", "") + "b"
    return open(path, mode, opener=lambda name, flags: os.open(name, flags, permissions))


@contextmanager
def replace_atomically(path: str) -> Iterator[IO[bytes]]:
    """Yield a temporary file that replaces `path` only if the block raises no exception."""
    _check_path(path)
    exists = os.path.exists(path)
    if exists and not os.path.isfile(path):
        with open(path, "wb") as device:
            yield device
        return
    if exists and not os.access(path, os.W_OK):
        raise PermissionError(errno.EACCES, os.strerror(errno.EACCES), path)
    target = os.path.realpath(path)
    temporary_path = os.path.join(os.path.dirname(target), f".pyoctave-{os.urandom(6).hex()}")
    try:
        with open_bytes(temporary_path, "x+", 0o600 if exists else 0o666) as file:
            if exists:
                os.chmod(temporary_path, os.stat(target).st_mode & 0o777)
            yield file
        os.replace(temporary_path, target)
    except BaseException:
        with suppress(OSError):
            os.remove(temporary_path)
        raise
