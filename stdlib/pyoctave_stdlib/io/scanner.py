"""Applying a scanf template to text, one step at a time."""

import re

from pyoctave.values.conversion import encode_octave_string
from pyoctave.values.errors import OctaveError
from pyoctave_stdlib.io.printf_specifiers import INTEGER_LETTERS
from pyoctave_stdlib.io.read_diagnostics import ReadPosition
from pyoctave_stdlib.io.scanf_format import (
    LITERAL,
    SPACE,
    TEXT_LETTERS,
    ScanStep,
    ScanTemplate,
    parse_float,
)
from pyoctave_stdlib.io.streams import TextBuffer

_WHITE_SPACE = re.compile(r"\s*", re.ASCII)


def parse_decimal_numbers(text: str) -> list[float] | None:
    """Return the numbers in `text`, or None unless it is only decimal numbers and white space."""
    # `float` differs from scanf only on "nan", "infinity", underscores and non-ASCII text.
    if "n" in text or "N" in text or "_" in text or not text.isascii():
        return None
    try:
        return [*map(float, text.split())]
    except ValueError:
        return None


class Scanner:
    """One call of scanf. `values` collects the results; `failed_step` is the step that mismatched.

    If `function_name` is given, an integer conversion that would split a number or read it as octal
    raises an error. C's `scanf` does both silently.
    """

    def __init__(self, source: TextBuffer, template: ScanTemplate, function_name: str = "") -> None:
        self.source, self.template, self.function_name = source, template, function_name
        self.values: list[float | str] = []
        self.failed_step: ScanStep | None = None
        self.has_consumed = False
        source.eof = False

    @property
    def is_exhausted(self) -> bool:
        """Whether the read failed at the end of the input, not on a mismatch."""
        return self.failed_step is not None and self.source.offset == len(self.source.text)

    def read_record(self) -> None:
        """Apply the template once, as the "C" form does."""
        for step in self.template.steps:
            if not self._apply_step(step):
                self.failed_step = step
                return
        if self.template.trailing_step:
            self._apply_step(self.template.trailing_step)

    def read_records(self, limit: int | None) -> None:
        """Apply the template repeatedly, until the input ends or there are `limit` values."""
        source, values = self.source, self.values
        while True:
            self._read_fast_records(limit)
            for index, step in enumerate(self.template.steps):
                if len(values) == limit and (step.is_conversion or index == 0):
                    return
                if not self._apply_step(step):
                    self.failed_step = None if step.letter == "c" else step
                    return
                if source.eof:
                    return
            if not self.template.conversions:
                return

    def _read_fast_records(self, limit: int | None) -> None:
        """Fast path: read the records that match `record_pattern` before the end of the window."""
        source, template = self.source, self.template
        if template.is_all_floats and limit is None and not self.has_consumed:
            self._read_fast_floats()
        record, text, offset = template.record_pattern, source.text, source.offset
        if record is None:
            return
        max_record_count = (
            len(text)
            if limit is None
            else (limit - len(self.values)) // len(template.assigned_steps)
        )
        tokens: list[str] = []
        for _ in range(min(max_record_count, len(text))):
            match = record.match(text, offset)
            if match is None or match.end() == len(text):
                break
            offset = match.end()
            if template.is_numeric:
                tokens += match.groups()
            else:
                self.values += template.convert_groups(match.groups())
        self.values += map(float, tokens)
        source.offset = offset

    def _read_fast_floats(self) -> None:
        """Fast path for all-float templates: read all but the last line of each window."""
        source = self.source
        while source.offset < len(source.text) or source.fill():
            end = len(source.text[source.offset :].rstrip().rpartition("\n")[0]) + source.offset
            numbers = parse_decimal_numbers(source.text[source.offset : end])
            if numbers is None:
                break
            self.values += numbers
            source.offset = end
            if not source.fill():
                break
        self.has_consumed = True

    def _apply_step(self, step: ScanStep) -> bool:
        """Consume the input for `step`. Return False on a mismatch."""
        letter = step.letter
        if letter == LITERAL:
            return self._read_literal(step.literal)
        if letter not in "c[":
            self._read_longest_match(_WHITE_SPACE)
        if letter == SPACE:
            return True
        value = self._read_text(step) if letter in TEXT_LETTERS else self._read_number(step)
        if value is None:
            return False
        if step.is_assigned:
            self.values.append(value)
        return True

    def _read_longest_match(self, pattern: re.Pattern[str], max_length: int = 0) -> str:
        """Consume and return the longest match of `pattern`, extending the window as needed."""
        source = self.source
        while True:
            match = pattern.match(source.text, source.offset)
            assert match is not None
            if match.end() < len(source.text) or 0 < max_length == len(match[0]):
                break
            if not source.fill():
                source.eof = True
                break
        source.offset = match.end()
        return match[0]

    def _read_literal(self, literal: str) -> bool:
        source = self.source
        for character in literal:
            if source.offset == len(source.text) and not source.fill():
                source.eof = True
                return False
            if source.text[source.offset] != character:
                return False
            source.offset += 1
        self.has_consumed = True
        return True

    def _read_text(self, step: ScanStep) -> str | None:
        max_length = (step.width or 1) if step.letter == "c" else step.width * (step.letter == "[")
        text = self._read_longest_match(step.pattern, max_length)
        self.has_consumed |= bool(text)
        return text or None

    def _read_number(self, step: ScanStep) -> float | None:
        source = self.source
        text, start = source.text, source.offset
        is_integer = step.letter in INTEGER_LETTERS
        width = step.width if is_integer else 0
        match = step.pattern.match(text, start, start + width if width else len(text))
        if match is None or step.letter == "p":
            source.eof = False
            return None
        if is_integer and self.function_name and not width:
            self._check_integer_match(step, match)
        source.offset = match.end()
        source.eof = source.offset == len(text) and len(match[0]) != width
        self.has_consumed = True
        return step.parse_integer(match[0]) if is_integer else parse_float(match[0])

    def _check_integer_match(self, step: ScanStep, match: re.Match[str]) -> None:
        """Raise an error if `match` is only part of a number, or a zero-padded decimal."""
        text, next_step = match.string, step.next_step
        rest = text[match.end() : match.end() + 3]
        is_deliberate = next_step.letter in "c[" or next_step.literal[:1] == rest[:1]
        if step.letter in "diu" and not is_deliberate and re.match(r"\.\d|[eE][-+]?\d", rest):
            consequence = "would cut a number in two"
            position = ReadPosition(self.source, step.source_text)
            if cause := position.describe_uneven_row():
                cause += "; if the number does belong here, use %f"
            else:
                cause = "use %f for a number that is not a whole one"
        elif step.letter == "i" and re.match(r"0\d", text[match.start() : match.start() + 2]):
            digits = re.match(r"\d+", text[match.start() : match.start() + 64])
            if digits and int(digits[0]) < 8:  # the same in octal as in decimal
                return
            consequence, position = (
                "would read a zero-padded number as octal",
                ReadPosition(self.source, step.source_text),
            )
            cause = "use %d, which reads it as decimal"
        else:
            return
        summary = f"{self.function_name}: {step.source_text} {consequence}"
        raise OctaveError(encode_octave_string(f"{summary}: {position.describe(cause)}"))
