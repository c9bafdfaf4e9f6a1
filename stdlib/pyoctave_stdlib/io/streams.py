"""The stream classes behind a file id: files and the standard streams."""

import os
from collections.abc import Callable, Sequence
from typing import IO
lazy import codecs

from pyoctave.values.conversion import decode_octave_string, encode_octave_string
from pyoctave.values.errors import OctaveError
from pyoctave.values.types import Value
lazy from pyoctave.runtime.interpreter import Interpreter

BYTE_ORDER_MARK = "\xef\xbb\xbf"
_WINDOW_BYTES = 2**16
# A longer line is read in chunks, so that one read of an infinite device cannot exhaust memory.
_MAX_LINE_BYTES = 2**28


class TextBuffer:
    """Text being read. `text` is a window of complete lines, and `offset` an index into it.

    `eof` is True once a read has reached the end, and None if the test is deferred to `feof`.
    """

    name = ""
    line_offset: int | None = 0  # the number of lines before the window, or None if unknown
    eof: bool | None = False
    offset = 0

    def __init__(self, text: str = "") -> None:
        self.text = text

    def fill(self) -> bool:
        """Append input to `text`, dropping the part before `offset`. Return False at EOF."""
        return False


class Stream(TextBuffer):
    """A stream that is neither readable nor writable. `error` is the message of `ferror`."""

    byte_order = "<"
    encoding = ""
    is_readable = is_writable = False
    last_formatter: Callable[[Sequence[Value]], str]

    def __init__(self, name: str, mode: str) -> None:
        super().__init__()
        self.name, self.mode = name, mode
        self.offset, self.eof, self.error = 0, False, ""
        self.last_line = ""
        self.last_template: object = None  # the cache key of `last_formatter`, for `fprintf`
        # The outcome of the last incomplete `fscanf`, which `scanf.read_ran_out` reports.
        self.is_exhausted = False
        self.truncation_message = ""
        self.mismatch_location: tuple[int, int] | None = None
        self.is_mismatch_repeated = False

    def _read_chunk(self) -> str:
        return ""

    def fill(self) -> bool:
        chunk = self._read_chunk()
        if chunk:
            if self.line_offset is not None:
                self.line_offset += self.text.count("\n", 0, self.offset)
            self.text, self.offset = self.text[self.offset :] + chunk, 0
        return bool(chunk)

    def check_readable(self, function_name: str) -> bool:
        """Return `is_readable`, and set or clear `error` accordingly."""
        self.error = "" if self.is_readable else f"{function_name}: stream not open for reading"
        return self.is_readable

    def is_at_end(self) -> bool:
        """Return `eof`, after reading ahead if it is undetermined."""
        if self.eof is None:
            self.eof = self.offset == len(self.text) and not self.fill()
        return self.eof

    def read_line(self, max_length: int | None = None) -> str | None:
        """Return the next line with its LF, CRLF or CR, or None at the end of the input."""
        if self.offset == len(self.text) and not self.fill():
            self.eof = True
            return None
        text, start = self.text, self.offset
        limit = len(text) if max_length is None else min(start + max_length, len(text))
        # A growing search length avoids quadratic time on a file with only CR line ends.
        search_length = 256
        while True:
            stop = min(start + search_length, limit)
            end = text.find("\n", start, stop) + 1
            if after_carriage_return := text.find("\r", start, end or stop) + 1:
                end = after_carriage_return + text.startswith("\n", after_carriage_return)
            if end or stop == limit:
                break
            search_length *= 8
        self.offset = end or limit
        self.eof = None if self.offset == len(text) else False
        return text[start : self.offset]

    def read_bytes(self, count: int | None) -> bytes:
        """Return the next `count` bytes, or all remaining bytes if `count` is None."""
        while (count is None or len(self.text) - self.offset < count) and self.fill():
            pass
        data = self.text[self.offset :][:count].encode("latin-1")
        self.offset += len(data)
        return data

    def write(self, string: str, function_name: str, is_raw: bool = False) -> bool:
        """Write `string`, and return True on success. `is_raw` bypasses the file's encoding."""
        self.error = f"{function_name}: stream not open for writing"
        return False

    def write_bytes(self, data: bytes, function_name: str) -> bool:
        return self.write(data.decode("latin-1"), function_name, is_raw=True)

    def flush(self, function_name: str) -> None:
        pass

    def tell(self) -> int:
        raise OctaveError(f"{'o' if self.is_writable else 'i'}stream: invalid operation")

    def seek(self, offset: int, origin: int) -> bool:
        return self.tell() < 0


class StandardInput(Stream):
    """Standard input, read line by line through the interpreter."""

    is_readable = True

    def __init__(self, interp: Interpreter) -> None:
        super().__init__("stdin", "r")
        self._interp = interp

    def _read_chunk(self) -> str:
        line = self._interp.read_line("")
        return "" if line is None else line + "\n"


class StandardOutput(Stream):
    """Standard output or standard error, as `name` selects."""

    is_writable = True

    def __init__(self, name: str, interp: Interpreter) -> None:
        super().__init__(name, "w")
        self._interp = interp

    def write(self, string: str, function_name: str, is_raw: bool = False) -> bool:
        if self.name == "stdout":
            self._interp.stdout.write(string)
        else:
            self._interp.write_error(string)
        return True

    def flush(self, function_name: str) -> None:
        self._interp.stdout.flush()


class FileStream(Stream):
    """An open file. `encoding` is the codec of its text, or "" for UTF-8."""

    def __init__(self, name: str, mode: str, file: IO[bytes], encoding: str = "") -> None:
        super().__init__(name, mode)
        self.file, self.encoding = file, encoding
        self.is_readable = "r" in mode or "+" in mode
        self.is_writable = "r" not in mode or "+" in mode
        self.on_close: Callable[[], object] | None = None
        self._is_at_start = True
        if encoding:
            self._decoder = codecs.getincrementaldecoder(encoding)("replace")
            self._encoder = codecs.getincrementalencoder(encoding)("replace")

    def _read_chunk(self) -> str:
        if not self.is_readable:
            return ""
        try:
            data = self.file.read(max(_WINDOW_BYTES, len(self.text) - self.offset))
            data += self.file.readline(_MAX_LINE_BYTES)
        except OSError as error:
            raise self._make_io_error("read", error) from None
        text = (
            encode_octave_string(self._decoder.decode(data))
            if self.encoding
            else data.decode("latin-1")
        )
        if self._is_at_start:
            text, self._is_at_start = text.removeprefix(BYTE_ORDER_MARK), False
        return text

    def _make_io_error(self, action: str, error: OSError, function_name: str = "") -> OctaveError:
        reason = error.strerror or str(error)
        return OctaveError(
            f"{function_name}{function_name and ': '}could not {action} '{self.name}': {reason}"
        )

    def _discard_window(self) -> None:
        """Drop the buffered text, and seek `file` to the first unread byte."""
        if self.text:
            self.file.seek(self.tell())
            self.text, self.offset = "", 0
        self.line_offset, self._is_at_start = None, False

    def read_bytes(self, count: int | None) -> bytes:
        if self.offset < len(self.text) and not self.file.seekable():
            return super().read_bytes(count)
        try:
            self._discard_window()
            if count is None or count <= _WINDOW_BYTES:
                return self.file.read(-1 if count is None else count)
            # `count` may far exceed the file size, so it is not allocated at once.
            parts = []
            while count and (part := self.file.read(min(count, _MAX_LINE_BYTES))):
                parts.append(part)
                count -= len(part)
            return b"".join(parts)
        except OSError as error:
            raise self._make_io_error("read", error) from None

    def write(self, string: str, function_name: str, is_raw: bool = False) -> bool:
        if not self.is_writable:
            return super().write(string, function_name)
        self.error = ""
        try:
            if self.is_readable:
                self._discard_window()
            if self.encoding and not is_raw:
                self.file.write(self._encoder.encode(decode_octave_string(string)))
            else:
                self.file.write(string.encode("latin-1"))
        except OSError as error:
            raise self._make_io_error("write to", error, function_name) from None
        return True

    def flush(self, function_name: str) -> None:
        try:
            self.file.flush()
        except OSError as error:
            raise self._make_io_error("write to", error, function_name) from None

    def close(self) -> None:
        try:
            self.file.close()
        except OSError as error:
            raise self._make_io_error("write to", error, "fclose") from None
        finally:
            if self.on_close:
                self.on_close()

    def tell(self) -> int:
        if not self.file.seekable():
            return -1
        if self.encoding:
            unread = decode_octave_string(self.text[self.offset :]).encode(self.encoding, "replace")
            return self.file.tell() - len(unread)
        return self.file.tell() - len(self.text) + self.offset

    def seek(self, offset: int, origin: int) -> bool:
        """Seek to `offset` from `origin`. Return False, without moving, if that is out of range."""
        self.eof, self.is_exhausted, self.error, self.mismatch_location = False, False, "", None
        if not self.file.seekable():
            return False
        self.flush("fseek")
        current = self.tell()
        self._discard_window()
        try:
            size = self.file.seek(0, os.SEEK_END)
        except OSError, ValueError:  # a compressed file that is being written
            return False
        target = (0, current, size)[origin] + offset
        is_inside = 0 <= target <= size
        if self.file.seek(target if is_inside else current) == 0:
            self.line_offset, self._is_at_start = 0, True
        return is_inside
