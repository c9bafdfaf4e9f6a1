"""Source text, locations in it, and the error for text that does not parse."""

from bisect import bisect_right
from itertools import accumulate

from pyoctave.values.conversion import encode_octave_string
from pyoctave.values.errors import Location, OctaveError

MAX_SOURCE_BYTES = 32 * 2**20


class Source:
    """Code with Unix line endings. A source offset is an index into `text`."""

    def __init__(self, text: str, file: str = "") -> None:
        if len(text) > MAX_SOURCE_BYTES:
            raise OctaveError(
                f"source text is longer than the limit of {MAX_SOURCE_BYTES >> 20} MB"
            )
        self.text = text.replace("\r\n", "\n").replace("\r", "\n")
        self.file = file
        self.warned_offsets: set[int] = set()  # where a once-only warning has been issued
        self._line_starts: list[int] = []

    def get_location(self, offset: int, function: str = "") -> Location:
        if not self._line_starts:
            lengths = (len(line) + 1 for line in self.text.split("\n"))
            self._line_starts = list(accumulate(lengths, initial=0))
        line = bisect_right(self._line_starts, min(offset, len(self.text)))
        start, end = self._line_starts[line - 1 : line + 1]
        return Location(function, self.file, line, offset - start + 1, self.text[start : end - 1])


class ParseError(OctaveError):
    """A syntax error. `is_incomplete` means that more lines could make the source valid."""

    def __init__(
        self, source: Source, offset: int, reason: str, note: str = "", is_incomplete: bool = False
    ) -> None:
        location = source.get_location(offset)
        message = reason
        if source.file:
            message += f" near line {location.line}, column {location.column} in file {source.file}"
        elif not is_incomplete:
            message += f"\n\n>>> {location.source_line}\n{' ' * (location.column + 3)}^"
        super().__init__(encode_octave_string(message), "Octave:parse-error", note)
        self.reason = reason
        self.location = location
        self.is_incomplete = is_incomplete
