"""Compares printed output and text files as sequences of numbers and result words."""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import groupby
from typing import NamedTuple

from pyoctave.check.assignment import Tolerance
from pyoctave.check.output_labels import NOT, plain_word
from pyoctave.check.output_tokenizer import Token

_FEWEST_DIGITS, _COARSEST_ROUNDING = 3, 0.0051
_MOST_PLACES, _MOST_CAPTIONS = 64, 200
_STEM = 4  # letters that make "positivo" and "positive" one verdict
_MOST_REPEATED_ECHOES = 8

Caption = frozenset[str]


def _telling_words(tokens: Iterable[Token]) -> dict[Caption, Caption]:
    """Of each caption, the words that no other has."""
    captions = dict.fromkeys(token.caption for token in tokens if token.caption)
    counts = Counter(word for caption in captions for word in caption)
    return {caption: frozenset(w for w in caption if counts[w] == 1) for caption in captions}


def _counted(count: int, noun: str) -> str:
    return f"{count} {noun}{'s' * (count > 1)}" if count else ""


@dataclass(frozen=True)
class Expected:
    """What a submission must print. If the solution prints nothing but labels, they all count."""

    tokens: list[Token]
    verdicts: frozenset[str] = frozenset()
    is_only_labels: bool = False
    known_numbers: Sequence[float] = ()  # the solution's scalars, which anyone may print too

    @classmethod
    def of(cls, tokens: list[Token], verdicts: list[str], known: Sequence[float]) -> Expected:
        if all(token.is_label for token in tokens):
            return cls(tokens, is_only_labels=True)
        kept = [token for token in tokens if not (token.is_label and token.is_word)]
        kept = [token._replace(is_optional=token.is_label) for token in kept]
        return cls(kept, frozenset(verdicts), False, known)

    @cached_property
    def required(self) -> list[Token]:
        return [token for token in self.tokens if not (token.varies or token.is_optional)]

    @cached_property
    def telling_words(self) -> dict[Caption, Caption]:
        return _telling_words(self.tokens)

    @cached_property
    def data_words(self) -> set[str]:
        return {token.text for token in self.required if token.is_word} - self.verdicts

    @property
    def is_empty(self) -> bool:
        return not self.required

    @property
    def is_chatter(self) -> bool:
        """Whether it is a remark such as "Done", which says nothing of the results."""
        return self.is_only_labels and not any(token.is_conditional for token in self.tokens)

    def description(self) -> str:
        words = sum(token.is_word for token in self.required)
        counts = _counted(len(self.required) - words, "number"), _counted(words, "word")
        varies = any(token.varies for token in self.tokens)
        return " and ".join(filter(None, counts)) + "; what varies is left out" * varies


def agrees(expected: Token, given: Token, tolerance: Tolerance) -> bool:
    if expected.text == given.text or expected.is_word or given.is_word:
        return expected.text == given.text
    if not (math.isfinite(expected.value) and math.isfinite(given.value)):
        return str(expected.value) == str(given.value)
    is_count = expected.text.lstrip("-").isdigit()
    if is_count and given.value.is_integer() and "e" not in given.text.lower():
        return expected.value == given.value  # a count that is off by one is wrong, however large
    # Each side may have been rounded for printing.
    is_too_coarse = not shows_enough(given) or (given.value == 0 and expected.rounding < 1e-5)
    rounding = max(0 if is_count else expected.rounding, 0 if is_too_coarse else given.rounding)
    return abs(expected.value - given.value) <= tolerance.around(expected.value) + rounding * 1.0001


def shows_enough(number: Token) -> bool:
    digits = len(re.sub(r"[eE].*|\D", "", number.text).lstrip("0"))
    has_decimals = "." in number.text
    return has_decimals and (digits >= _FEWEST_DIGITS or number.rounding < _COARSEST_ROUNDING)


class Mismatch(NamedTuple):
    """The first token of each side that has no partner. One of the two may be None."""

    expected: Token | None
    given: Token | None


def compare(expected: Expected, given: list[Token], tolerance: Tolerance) -> Mismatch | None:
    """None if some reading of the submission's text agrees; otherwise where the first fails."""
    mismatches = []
    for reading in _readings(expected, given, tolerance):
        matcher = _Matcher(expected, reading, tolerance)
        mismatch = matcher.in_order(expected.tokens, reading)
        if mismatch is None or matcher.agrees_by_caption():
            return None
        mismatches.append(mismatch)
    return next((mismatch for mismatch in mismatches if mismatch.given), mismatches[0])


def _readings(
    expected: Expected, given: list[Token], tolerance: Tolerance
) -> Iterator[list[Token]]:
    """What was printed on purpose comes first. Then what missing semicolons show may stand in."""
    if not expected.is_only_labels:
        given = list(_with_result_words(expected, given))
    results = [t for t in given if expected.is_only_labels or t.is_word or not t.is_label]
    deliberate = [token for token in results if not token.echo]
    yield deliberate
    if expected.known_numbers:
        yield _with_remarks_optional(deliberate, expected.known_numbers, tolerance)
    if len(results) < len(given):  # a number in a label may be the result, as in "Row 1"
        yield [token for token in given if not token.echo]
    # Of a statement that echoes many times, either all the values count or only the last.
    echoes = dict.fromkeys(token.echo for token in results if token.echo)
    last = {_statement(echo): echo for echo in echoes}
    repeated = list(dict.fromkeys(_statement(e) for e in echoes if e != last[_statement(e)]))
    names = {_variable(token.echo) for token in expected.tokens}
    named_alike = [one for one in repeated if _variable(one) in names]
    choices = [[], *([one] for one in repeated[:_MOST_REPEATED_ECHOES]), named_alike, repeated]
    for whole in choices if echoes else ():
        kept = {"", *last.values()}
        yield [
            token._replace(echo="") if _statement(token.echo) in whole else token
            for token in results
            if token.echo in kept or _statement(token.echo) in whole
        ]


def _statement(echo: str) -> str:
    return echo.rpartition("#")[0]


def _variable(echo: str) -> str:
    return echo.rpartition(":")[2].partition("#")[0]


def _with_result_words(expected: Expected, given: list[Token]) -> Iterator[Token]:
    """The numbers, and the words that bear on the result, spelt as the solution spells them."""
    stems = {word[:_STEM]: word for word in sorted(expected.verdicts)}

    def verdict(token: Token) -> str:
        word = plain_word(token.text)
        return word if word in expected.verdicts else stems.get(word[:_STEM], "")

    for _, group in groupby(given, lambda token: token.line):
        line = list(group)
        for place, token in enumerate(line):
            if not token.is_word:
                yield token
            elif token.text not in expected.data_words and (word := verdict(token)):
                negates = word == NOT and any(map(verdict, line[place + 1 : place + 3]))
                is_heading = token.is_label and not negates and len(line) > 1
                yield token._replace(text=word, is_optional=is_heading)
            elif token.text in expected.data_words or (expected.data_words and not token.is_label):
                yield token._replace(is_optional=token.is_label or token.is_optional)


def _with_remarks_optional(
    given: list[Token], known: Sequence[float], tolerance: Tolerance
) -> list[Token]:
    """A further number costs nothing if it is named, once, and the solution has it too."""
    uses = Counter(token.caption for token in given)
    right = [Token(f"{value:.17g}", value, is_word=False) for value in known]

    def is_remark(token: Token) -> bool:
        is_named = bool(token.caption) and uses[token.caption] == 1
        return is_named and any(agrees(number, token, tolerance) for number in right)

    return [token._replace(is_optional=True) if is_remark(token) else token for token in given]


def _abbreviates(one: str, other: str) -> bool:
    """Whether two words are the same, or are as "max" and "maximum"."""
    short, long = sorted((one, other), key=len)
    return short == long or (len(short) >= 3 and short.isalpha() and long.startswith(short))


class _Matcher:
    def __init__(self, expected: Expected, given: list[Token], tolerance: Tolerance) -> None:
        self._expected, self._given, self._tolerance = expected, given, tolerance
        captions = expected.telling_words if len(expected.telling_words) < _MOST_CAPTIONS else {}
        owners = {word: caption for caption, words in captions.items() for word in words}
        # The solution's caption that each of the submission's stands for, where the words tell.
        self._meanings: dict[Caption, Caption] = {}
        for caption, words in _telling_words(t for t in given if not t.echo).items():
            if (
                len(meant := {owners[k] for k in owners for word in words if _abbreviates(k, word)})
                == 1
            ):
                self._meanings[caption] = meant.pop()
        self._meanings |= {
            t.caption: t.caption for t in given if t.caption in expected.telling_words
        }
        self._claimed = set(self._meanings.values())

    def _agree(self, wanted: Token, token: Token) -> bool:
        meaning = self._meanings.get(token.caption, wanted.caption)
        is_misnamed = meaning != wanted.caption and wanted.caption in self._claimed
        return not is_misnamed and agrees(wanted, token, self._tolerance)

    def agrees_by_caption(self) -> bool:
        """Results that are named as the solution names them may come in any order, among others."""
        wanted, sent = defaultdict(list), defaultdict(list)
        for token in self._expected.tokens:
            wanted[token.caption].append(token)
        unclaimed = [caption for caption in wanted if caption and caption not in self._claimed]
        if not self._claimed or len(unclaimed) > 1:
            return False
        for token in self._given:
            if not token.caption or token.caption in self._meanings:
                sent[self._meanings.get(token.caption, token.caption)].append(token)
            elif unclaimed:
                sent[unclaimed[0]].append(token)
        return not any(self.in_order(wanted[key], sent[key]) for key in {*wanted, *sent})

    def in_order(self, wanted: list[Token], given: list[Token]) -> Mismatch | None:
        """Tracks every place in `wanted` that the tokens so far could have reached."""
        places = {0}
        for echo, block in groupby(given, lambda token: token.echo):
            reached = places
            for token in block:
                before, reached = reached, self._advance(wanted, reached, token)
                if not reached and not echo:
                    return Mismatch(_next_required(wanted, max(before)), token)
            places = places | reached if echo else reached  # an echo counts whole or not at all
        missing = _next_required(wanted, max(places))
        return Mismatch(missing, None) if missing else None

    def _advance(self, wanted: list[Token], places: set[int], token: Token) -> set[int]:
        reached = set(places) if token.is_optional else set()
        for start in places:
            for place in range(start, len(wanted)):
                other = wanted[place]
                if other.varies:
                    reached.add(place + bool(other.text))
                elif self._agree(other, token):
                    reached.add(place + 1)
                if not (other.varies or other.is_optional) or place - start > _MOST_PLACES:
                    break
        ordered = sorted(reached)
        return {*ordered[:_MOST_PLACES], *ordered[-_MOST_PLACES:]}


def _next_required(tokens: list[Token], place: int) -> Token | None:
    return next(
        (token for token in tokens[place:] if not (token.varies or token.is_optional)), None
    )
