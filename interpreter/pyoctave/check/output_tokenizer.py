"""Reads printed text as numbers and words, and marks those that change from run to run."""

import math
import re
from collections.abc import Iterator, Sequence
from itertools import takewhile
from typing import NamedTuple

from pyoctave.check.output_labels import Wording, plain_word

# Each is a text and, if it is shown for want of a semicolon, `file:position:variable#number`.
Pieces = Sequence[Sequence[str]]

_LAYOUT = (
    r"Columns? \d+(?: (?:through|and) \d+)?:|\[\d+,\d+\] =|\(:,:[,\d]*\)|\b\d+(?:x\d+)+\b"
    r"|\x1b\[[\d;]*[A-Za-z]|Elapsed time is \S+ seconds|(?:scalar|struct array|Diagonal Matrix)"
    r"(?: structure)?(?: containing the fields:)?|(?<=\d)i\b"
)
_DIGITS = r"(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?|(?:Inf|NaN|NA)\b"
_TOKEN = re.compile(rf"(?P<layout>{_LAYOUT})|(?P<number>{_DIGITS})|(?P<word>[^\W\d]\w*)")
_LONGEST_LINE_WITH_LABELS = 10_000


class Token(NamedTuple):
    """A number, or a word with NaN. `rounding` is half of the last place that was printed."""

    text: str
    value: float = math.nan
    rounding: float = 0
    is_word: bool = True
    line: int = 0
    caption: frozenset[str] = frozenset()  # the words that introduce a number
    is_label: bool = False
    is_conditional: bool = False  # a branch printed it
    echo: str = ""
    is_optional: bool = False
    varies: bool = False  # it stands for any one token, or none


ANYTHING = Token("", varies=True)  # and this for any number of them


def _lines(pieces: Pieces) -> Iterator[tuple[int, str, str]]:
    number = 1
    for text, echo in pieces:
        lines = text.split("\n")
        yield from ((number + n, line, echo) for n, line in enumerate(lines) if line.strip())
        number += len(lines) - 1


def _is_negative(line: str, start: int, end: int) -> bool:
    """A minus sign that follows something may be a dash, unless it is in a formula."""
    before = line[max(start - 8, 0) : start]
    if "-" not in before or not before.rstrip().endswith("-"):
        return False
    is_sign = re.search(r"(?<![-\w.)])-$", before) is not None
    is_formula = "=" in line[max(start - 80, 0) : start] and "--" not in before
    return is_sign or is_formula or line[end : end + 1] == "i"


def _number(text: str) -> Token:
    spelled = "nan" if text.lstrip("-") in ("NaN", "NA") else text.lower()
    mantissa, _, exponent = spelled.partition("e")
    places = len(mantissa.partition(".")[2]) - float(exponent or 0)
    return Token(text, float(spelled), 0.5 * 10.0 ** -min(max(places, -300), 300), False)


class _Reader:
    def __init__(self, wording: Wording) -> None:
        self._fixed, self._verdicts = {*wording["fixed"]}, {*wording["verdicts"]}
        labels = sorted({*self._fixed, *wording["conditional"]}, key=len, reverse=True)
        either = "|".join(map(_as_pattern, labels))
        self._labels = re.compile(either) if labels else None

    def _written(self, line: str) -> dict[int, bool]:
        """The places that a label covers, and for each whether a branch printed it."""
        if not self._labels or len(line) > _LONGEST_LINE_WITH_LABELS:
            return {}
        found = self._labels.finditer(line)
        return {at: label[0] not in self._fixed for label in found for at in range(*label.span())}

    def tokens(self, line: str) -> Iterator[Token]:
        written = self._written(line)
        matches = list(_TOKEN.finditer(line))
        if not matches:  # a ruler, or a drawing
            yield Token("".join(line.split()), is_label=True)
        has_captions = bool(matches) and matches[0].lastgroup == "word"
        words: list[str] = []
        caption: frozenset[str] = frozenset()
        for match in matches:
            start, end = match.span()
            if match.lastgroup == "word":
                word, is_conditional = plain_word(match[0]), written.get(start, False)
                words.append(word)
                is_label = start in written or line[end : end + 4].lstrip().startswith("=")
                is_verdict = word in self._verdicts and (is_conditional or not is_label)
                text = word if is_label or is_verdict else match[0]
                is_label = is_label and not is_verdict
                yield Token(text, is_label=is_label, is_conditional=is_conditional)
            elif match.lastgroup == "number":
                token = _number("-" * _is_negative(line, start, end) + match[0])
                is_subscript = bool(words) and re.match(r"\) *=", line[end : end + 5]) is not None
                if start in written or is_subscript:
                    yield token._replace(is_label=True)
                    continue
                if words and has_captions:
                    caption, words = frozenset(words), []
                yield token._replace(caption=caption)


def _as_pattern(label: str) -> str:
    """A label is never part of a longer word or number."""
    before = r"(?<![\w.])" if label[0].isdigit() else r"(?<![^\W\d])" * label[0].isalpha()
    after = r"(?!\.?\d)" if label[-1].isdigit() else r"(?![^\W\d])" * label[-1].isalpha()
    return before + re.escape(label) + after


def read(pieces: Pieces, wording: Wording) -> list[Token]:
    reader = _Reader(wording)
    return [
        token._replace(line=number, echo=echo)
        for number, line, echo in _lines(pieces)
        for token in reader.tokens(line)
    ]


def with_variation(runs: Sequence[list[Token]]) -> list[Token]:
    """The first run's tokens, marking what other runs of the program printed differently."""
    first = runs[0]
    if len(set(map(len, runs))) == 1:
        return [c[0] if _are_alike(c) else c[0]._replace(varies=True) for c in zip(*runs)]
    # Only the two ends can be lined up.
    head = len(list(takewhile(_are_alike, zip(*runs))))
    tail = len(list(takewhile(_are_alike, zip(*(reversed(run[head:]) for run in runs)))))
    return [*first[:head], ANYTHING, *first[len(first) - tail :]]


def _are_alike(column: Sequence[Token]) -> bool:
    return all(token.text == column[0].text for token in column)
