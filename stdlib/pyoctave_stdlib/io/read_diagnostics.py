"""Diagnostics for a line of a data file that could not be read, written for beginners."""

import re
lazy from statistics import multimode

from pyoctave.syntax.encodings import decode_text
from pyoctave.values.conversion import decode_octave_string
from pyoctave_stdlib.io.streams import TextBuffer

DECIMAL_COMMA = "the file seems to use a decimal comma; Octave needs a point, as in 3.14"
_HEADER_ROW = "this looks like a header row"
_SEPARATORS = {";": "semicolons", ",": "commas", ":": "colons", "|": "bars", "/": "slashes"}
_MAX_QUOTE_LENGTH = 40
_LINE_END = re.compile(r"\r\n?|\n")


def quote_text(string: str) -> str:
    """Return `string` in quotes, truncated and with unprintable characters escaped."""
    text = decode_text(string[:_MAX_QUOTE_LENGTH].encode("latin-1"))
    escaped = "".join(
        character if character.isprintable() else repr(character)[1:-1] for character in text
    )
    return f"'{escaped}{'...' * (len(string) > _MAX_QUOTE_LENGTH)}'"


def _get_token_at(line: str, column: int) -> str:
    """Return the run of non-blank characters in `line` that includes `column`."""
    before = re.search(r"[^ \t]*\Z", line[max(0, column - _MAX_QUOTE_LENGTH) : column])
    return (before[0] if before else "") + re.split(r"[ \t]", line[column:], maxsplit=1)[0]


def _split_lines(text: str) -> list[str]:
    return _LINE_END.split(text)


def diagnose_read_failure(line: str, column: int, follows_data: bool, header_advice: str) -> str:
    """Return the likely reason why reading numbers stopped at `column` of `line`, or ""."""
    rest = line[column:].lstrip(" \t")
    first_character = rest[:1]
    if "\0" in line:
        return "the file is not plain text; if it was saved as Unicode, save it as UTF-8 instead"
    if first_character and first_character in "#%" and not line[:column].strip():
        return f"this looks like a comment line; {header_advice}"
    if first_character == "," and re.match(r"\d,\d", line[max(column - 1, 0) : column + 2]):
        if re.search(r"\d(?:[ \t]+|[ \t]*;[ \t]*)[-+]?\d", line):
            return DECIMAL_COMMA
        if "." not in line:
            return "this is a decimal comma (Octave needs a point), or commas separate the columns"
    if first_character in _SEPARATORS:
        suffix = (
            ", with decimal commas" if first_character == ";" and re.search(r"\d,\d", line) else ""
        )
        return f"the columns seem to be separated by {_SEPARATORS[first_character]}{suffix}"
    if first_character and first_character in "\"'" and rest[1:2].isdigit():
        return "the numbers are in quotation marks"
    if not follows_data and not re.match(r"[ \t]*[-+.]?\d", line):
        return f"{_HEADER_ROW}; {header_advice}"
    return "there is text among the numbers" if re.search(r"[^-+.\d\s]", rest) else ""


def describe_uneven_row(lines: list[str], first_line_number: int) -> str:
    """Describe the first of `lines` whose value count differs from the mode, or return ""."""
    counts = {
        line_number: len(re.findall(r"[^\s,;]+", line))
        for line_number, line in enumerate(lines, first_line_number)
        if re.match(r"[ \t]*[-+.]?\d", line)
    }

    modal_count = max(multimode(counts.values()), default=0)
    for line_number, count in counts.items():
        if count != modal_count:
            cause = "a value is missing" if count < modal_count else "there is a value too many"
            quoted_line = quote_text(lines[line_number - first_line_number].strip())
            detail = f"which has {count} ({quoted_line}) where others have {modal_count}"
            return f"{cause} on line {line_number}, {detail}"
    return ""


class ReadPosition:
    """A snapshot of a read's position, which is formatted only if an error is reported."""

    def __init__(
        self,
        source: TextBuffer,
        expected: str,
        header_advice: str = "skip it first, with fgetl (fid)",
    ) -> None:
        self.name, self.text, self.offset = source.name, source.text, source.offset
        self.line_offset = source.line_offset
        self.expected, self.header_advice = expected, header_advice

    def describe_if_current(self, source: TextBuffer, function_name: str) -> str:
        """Describe the mismatch at this position, or return "" if `source` has advanced since."""
        has_advanced = source.text is not self.text or source.offset != self.offset
        return "" if has_advanced else f"{function_name} stopped at {self.describe()}"

    def describe(self, cause: str = "") -> str:
        """Return the line, the actual and expected text, and `cause` or else a diagnosed one."""
        *earlier, start = _split_lines(self.text[: self.offset])
        rest, *later = _split_lines(self.text[self.offset : self.offset + 2**12])
        line, column = start + rest, len(start)
        actual = _get_token_at(line, column) if rest[:1].strip() else rest.strip()
        if not cause:
            follows_data = bool(self.line_offset) or any(
                re.match(r"\s*[-+.]?\d", other) for other in earlier
            )
            cause = diagnose_read_failure(line, column, follows_data, self.header_advice)
            if not follows_data and not start.strip():
                actual = line.strip()
        actual_text = quote_text(actual) if actual else "the end of the line"
        expected = self.expected if self.expected[0] == "%" else quote_text(self.expected)
        location = self._format_location(len(earlier))
        report = f"{location}: found {actual_text} where the template wants {expected}"
        return f"{report}; {cause}" if cause else report

    def _format_location(self, lines_in_window: int) -> str:
        name = f"'{decode_octave_string(self.name)}'"
        if self.line_offset is None:
            return name
        return f"{name} line {self.line_offset + lines_in_window + 1}"

    def describe_uneven_row(self) -> str:
        """Describe a row of the window whose value count would misalign the read, or return ""."""
        if self.line_offset is None:
            return ""
        return describe_uneven_row(_split_lines(self.text)[:10_000], self.line_offset + 1)
