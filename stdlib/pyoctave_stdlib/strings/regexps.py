"""Matching and replacing with regular expressions."""

import re
from collections.abc import Callable
from functools import lru_cache
from itertools import accumulate
from typing import NamedTuple

lazy import numpy as np

from pyoctave.runtime.builtin import builtin
from pyoctave.values.conversion import (
    decode_octave_string,
    encode_octave_string,
    to_cell,
    to_octave_string,
)
from pyoctave.values.errors import OctaveError
from pyoctave.values.escapes import CONTROL_ESCAPES
from pyoctave.values.types import (
    Array,
    BuiltinResult,
    Cell,
    DoubleQuoted,
    Struct,
    Value,
    make_empty_matrix,
    make_object_array,
    make_struct_value,
)
from pyoctave_stdlib.strings.patterns import Pattern, compile_pattern
from pyoctave_stdlib.strings.text import make_double_row, map_cell, to_single_string, zip_cells

_OUTPUTS = ("start", "end", "tokenextents", "match", "tokens", "names", "split")
_FLAG_OPTIONS = {
    "ignorecase": (re.IGNORECASE, True),
    "matchcase": (re.IGNORECASE, False),
    "dotall": (re.DOTALL, True),
    "dotexceptnewline": (re.DOTALL, False),
    "lineanchors": (re.MULTILINE, True),
    "stringanchors": (re.MULTILINE, False),
    "freespacing": (re.VERBOSE, True),
    "literalspacing": (re.VERBOSE, False),
}
_MISSING_TOKENS = ("",) * 9


class Options(NamedTuple):
    flags: int
    once: bool
    keep_empty: bool
    outputs: tuple[str, ...]


@lru_cache(maxsize=128)
def _parse_options(name: str, words: tuple[Value, ...]) -> Options:
    if not all(isinstance(word, str) for word in words):
        raise OctaveError(f"{name}: optional arguments must be strings")
    flags = re.DOTALL | (re.IGNORECASE if name == "regexpi" else 0)
    once, keep_empty, chosen = False, False, []
    known = (*_FLAG_OPTIONS, *_OUTPUTS, "once", "emptymatch", "noemptymatch")
    for option in (to_octave_string(word).lower() for word in words):
        word = next(filter(option.startswith, known), option)
        if word in _FLAG_OPTIONS:
            flag, on = _FLAG_OPTIONS[word]
            flags = flags | flag if on else flags & ~flag
        elif word in _OUTPUTS:
            chosen.append(word)
        elif word == "once":
            once = True
        elif word in ("emptymatch", "noemptymatch"):
            keep_empty = word == "emptymatch"
        elif name != "regexprep" or word not in ("warnings", "tokenize"):
            raise OctaveError(f"{name}: unrecognized option")
    outputs = (*chosen, *(output for output in _OUTPUTS if output not in chosen))
    return Options(int(flags), once, keep_empty, outputs)


def _decode_utf8(name: str, value: Value) -> str:
    string = value if isinstance(value, str) else to_single_string(value)
    try:
        return decode_octave_string(string, "strict")
    except UnicodeDecodeError:
        raise OctaveError(f"{name}: the input string is invalid UTF-8") from None


def _get_token_spans(match: re.Match[str]) -> list[tuple[int, int]]:
    """Octave leaves out groups that took no part, end at the very start, or repeat the last."""
    spans = match.regs
    if len(spans) == 2:
        return [spans[1]] if spans[1][1] > 0 else []
    return [
        span
        for number, span in enumerate(spans[1:])
        if span[1] > 0 and (number == 0 or span != spans[number])
    ]


class Search:
    """The matches of one pattern in one text. Each output of `regexp` is a method."""

    def __init__(self, text: str, pattern: Pattern, options: Options) -> None:
        self.text, self.pattern, self.once = text, pattern, options.once
        self.matches = pattern.find_matches(text, options.once, options.keep_empty)

    def _get_byte_offsets(self) -> range | list[int]:
        if self.text.isascii():
            return range(len(self.text) + 1)
        return list(accumulate((len(letter.encode()) for letter in self.text), initial=0))

    def _make_index_output(self, positions: list[int]) -> Value:
        return make_empty_matrix() if self.once and not positions else make_double_row(positions)

    def _encode_strings(self, strings: list[str]) -> list[str]:
        return strings if self.text.isascii() else list(map(encode_octave_string, strings))

    def start(self) -> Value:
        offsets = self._get_byte_offsets()
        return self._make_index_output([offsets[match.start()] + 1 for match in self.matches])

    def end(self) -> Value:
        offsets = self._get_byte_offsets()
        return self._make_index_output([offsets[match.end()] for match in self.matches])

    def tokenextents(self) -> Value:
        offsets, extents = self._get_byte_offsets(), []
        for match in self.matches:
            spans = [(offsets[start] + 1, offsets[end]) for start, end in _get_token_spans(match)]
            extents.append(Array(np.array(spans, float).reshape(-1, 2)))
        if self.once:
            return extents[0] if extents else make_empty_matrix()
        return Cell.of(extents)

    def match(self) -> Value:
        strings = self._encode_strings([match[0] for match in self.matches])
        return "".join(strings) if self.once else Cell.of(strings)

    def tokens(self) -> Value:
        text = self.text
        tokens = [
            self._encode_strings([text[start:end] for start, end in _get_token_spans(match)])
            for match in self.matches
        ]
        if self.once:
            return Cell.of(tokens[0], (-1, 1)) if tokens and tokens[0] else Cell.from_shape((0, 0))
        return Cell.of(map(Cell.of, tokens))

    def names(self) -> Value:
        names = self.pattern.names
        items = [
            Struct({name: _get_named_token(match, groups) for name, groups in names.items()})
            for match in self.matches
        ]
        return make_struct_value(make_object_array(items, (1, -1) if items else (0, 0)), names)

    def split(self) -> Value:
        if self.once and not self.matches:
            return encode_octave_string(self.text)
        return Cell.of(self._encode_strings(_split_at_matches(self.text, self.matches)))


def _get_named_token(match: re.Match[str], groups: list[str]) -> str:
    return encode_octave_string(next(filter(None, map(match.group, groups)), ""))


def _split_at_matches(text: str, matches: list[re.Match[str]]) -> list[str]:
    pieces, offset = [], 0
    for match in matches:
        pieces.append(text[offset : match.start()])
        offset = match.end()
    return [*pieces, text[offset:]]


def _search(name: str, s: Value, source: Value, options: Options, nout: int) -> tuple[Value, ...]:
    if isinstance(s, Cell) or isinstance(source, Cell):
        return _search_cells(name, s, source, options, nout)
    backspace = type(source) is not DoubleQuoted
    pattern = compile_pattern(name, _decode_utf8(name, source), options.flags, backspace)
    search = Search(_decode_utf8(name, s), pattern, options)
    return tuple([getattr(search, output)() for output in options.outputs[: nout or 1]])


def _search_cells(
    name: str, s: Value, source: Value, options: Options, nout: int
) -> tuple[Value, ...]:
    cells = [to_cell(s), to_cell(source)]
    pairs, shape = zip_cells(cells, f"{name}: cell array arguments must be scalar or equal size")
    results = [_search(name, text, pattern, options, nout) for text, pattern in pairs]
    count = min(nout or 1, len(options.outputs))
    return tuple(Cell.of([result[k] for result in results], shape) for k in range(count))


@builtin
def regexp(s: Value, pattern: Value, *options: Value, nout: int) -> BuiltinResult:
    """[start, end, extents, match, tokens, names, split] = regexp (s, pattern, option, ...)

    Find the matches of a regular expression. Naming outputs ("match", "tokens", "names", "split",
    "start", "end", "tokenExtents") puts them first. Other options are "once", "ignorecase",
    "lineanchors", "dotexceptnewline", "freespacing" and "emptymatch".

    Example: regexp ('x = 12, y = 5', '[0-9]+', 'match')
    """
    return _search("regexp", s, pattern, _parse_options("regexp", options), nout)


@builtin
def regexpi(s: Value, pattern: Value, *options: Value, nout: int) -> BuiltinResult:
    """[start, end, extents, match, tokens, names, split] = regexpi (s, pattern, option, ...)

    Like regexp, ignoring the case of letters.

    Example: regexpi ('One one', 'one')
    """
    return _search("regexpi", s, pattern, _parse_options("regexpi", options), nout)


def _parse_replacement(replacement: str, escapes: bool) -> list[str | int]:
    """Return a replacement as pieces of text and the numbers of tokens."""
    parts: list[str | int] = []
    for piece in re.findall(r"\$\d|\\[0-7]{1,3}|\\x[0-9a-fA-F]{1,2}|\\.|.", replacement, re.S):
        if len(piece) == 1:
            parts.append(piece)
        elif piece[0] == "$":
            parts.append(int(piece[1]))
        elif not escapes:
            parts.append(piece[1] if piece[1] in "$\\" else piece)
        elif piece[1] in "01234567":
            parts.append(chr(int(piece[1:], 8)))
        elif len(piece) > 2:
            parts.append(chr(int(piece[2:], 16)))
        else:
            parts.append(CONTROL_ESCAPES.get(piece[1], piece[1]))
    return parts


# `typed`, since a pattern in double quotes means something else than its equal in single ones.
@lru_cache(maxsize=512, typed=True)
def _compile_replacer(source: str, replacement: str, *words: str) -> Callable[[str], str]:
    options = _parse_options("regexprep", words)
    backspace = type(source) is not DoubleQuoted
    pattern = compile_pattern(
        "regexprep", _decode_utf8("regexprep", source), options.flags, backspace
    )
    escapes = type(replacement) is not DoubleQuoted
    parts = _parse_replacement(_decode_utf8("regexprep", replacement), escapes)
    literal = "".join(part for part in parts if isinstance(part, str))
    has_tokens = any(isinstance(part, int) for part in parts)

    layout = "".join(
        part.replace("{", "{{").replace("}", "}}") if isinstance(part, str) else f"{{{part}}}"
        for part in parts
    )

    def expand(match: re.Match[str]) -> str:
        text = match.string
        tokens = [text[start:end] for start, end in _get_token_spans(match)]
        return layout.format(match[0], *tokens, *_MISSING_TOKENS)

    def replace(text: str) -> str:
        matches = pattern.find_matches(text, options.once, options.keep_empty)
        kept = _split_at_matches(text, matches)
        if not has_tokens:
            return literal.join(kept)
        return "".join([piece + expand(match) for piece, match in zip(kept, matches)]) + kept[-1]

    if pattern.never_empty and not has_tokens:
        substitute, template = pattern.compiled.sub, literal.replace("\\", r"\\")
        return lambda text: substitute(template, text, options.once)
    return replace


@builtin
def regexprep(s: Value, pattern: Value, replacement: Value, *options: Value) -> BuiltinResult:
    """t = regexprep (s, pattern, replacement, option, ...)

    Replace the matches of a regular expression. In the replacement, $1 stands for the first token.
    Cell arrays of patterns are applied in turn. The options are those of regexp.

    Example: regexprep ('Ada Lovelace', '(.+) (.+)', '$2, $1')
    """
    if (
        isinstance(s, str)
        and isinstance(pattern, str)
        and isinstance(replacement, str)
        and s.isascii()
        and not options
    ):
        return encode_octave_string(_compile_replacer(pattern, replacement)(s))
    sources, replacements = (
        x.items() if isinstance(x, Cell) else [x] for x in (pattern, replacement)
    )
    if len(replacements) == 1:
        replacements *= len(sources)
    elif len(sources) not in (1, len(replacements)):
        raise OctaveError("regexprep: inconsistent cell array dimensions")
    replacers = [
        _compile_replacer(*map(to_single_string, (*pair, *options)))
        for pair in zip(sources, replacements)
    ]

    def replace(value: Value) -> Value:
        text = _decode_utf8("regexprep", value)
        for replacer in replacers:
            text = replacer(text)
        return encode_octave_string(text)

    return map_cell(replace, s) if isinstance(s, Cell) else replace(s)
