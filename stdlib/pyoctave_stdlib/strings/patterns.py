"""Octave's regular expressions, which are PCRE's, compiled for Python."""

import re
from functools import lru_cache
from string import hexdigits
from sys import maxunicode
from typing import Any

lazy import regex

from pyoctave.values.errors import OctaveError, warn

_TOKEN = re.compile(
    r"""\\Q.*?(?:\\E|\Z)
      | \\(?:[xo]\{\w+\} | o[0-7]{1,3} | x[0-9a-fA-F]{1,2} | [pP]\{\^?\w+\} | k<\w+> | c. | .)
      | \[\^?\]?(?:\[:\^?\w+:\] | \\. | [^\]])*+\]
      | \(\?\#[^)]*\) | \(\?P?<\w+> | \(\?[imsx]*-?[imsx]*\) | \{, | .""",
    re.VERBOSE | re.DOTALL,
)
_SET_MEMBER = re.compile(r"\[:\w+:\]|\\(?:[xo]\{\w+\}|x[0-9a-fA-F]{1,2}|[pP]\{\^?\w+\}|.)|.", re.S)
_NAMED_GROUP = re.compile(r"\(\?P?<(\w+)>")
_FLAG_SETTING = re.compile(r"\(\?[imsx]*-?[imsx]*\)")
_POSIX_CLASSES = {
    "[:alnum:]": "a-zA-Z0-9",
    "[:alpha:]": "a-zA-Z",
    "[:ascii:]": r"\x00-\x7f",
    "[:blank:]": r" \t",
    "[:cntrl:]": r"\x00-\x1f\x7f",
    "[:digit:]": "0-9",
    "[:graph:]": "!-~",
    "[:lower:]": "a-z",
    "[:print:]": " -~",
    "[:punct:]": r"!-/:-@\[-`{-~",
    "[:space:]": r"\s",
    "[:upper:]": "A-Z",
    "[:word:]": r"\w",
    "[:xdigit:]": "0-9a-fA-F",
}
_TRANSLATIONS = {
    r"\<": r"(?<!\w)",
    r"\>": r"(?!\w)",
    r"\z": r"\Z",
    r"\Z": r"(?=\n?\Z)",
    "{,": r"\{,",
    r"\h": r"[ \t]",
    r"\H": r"[^ \t]",
    r"\N": r"[^\n]",
    r"\R": r"(?:\r\n|[\n-\r])",
}
_UNTERMINATED_ERRORS = (
    *("missing ), unterminated comment", "missing ), unterminated name", "missing group name"),
    *("missing >, unterminated name", "missing -, : or )", "missing flag", "missing :"),
    "unexpected end of pattern",
)
_KEPT_ESCAPES = frozenset("abfnrtvdDsSwWABGKXpP")
# A pattern with none of these consumes at least one character whenever it matches.
_ZERO_WIDTH_TOKENS = frozenset([*"*?{|^$()", r"\b", r"\B", r"\A", r"\G", r"\K", *_TRANSLATIONS])
# For each error of `re`: PCRE's message, and whether PCRE reports it at the end of the pattern.
_PCRE_ERRORS = {
    "missing ), unterminated subpattern": ("missing )", True),
    "unterminated character set": ("missing terminating ] for character class", True),
    "unbalanced parenthesis": ("unmatched parentheses", False),
    "min repeat greater than max repeat": ("numbers out of order in {} quantifier", False),
    "multiple repeat": ("nothing to repeat", False),
    "bad escape (end of pattern)": ("\\ at end of pattern", True),
    **{message: (message, True) for message in _UNTERMINATED_ERRORS},
}


def _translate_escape(token: str) -> str:
    """Return Python's form of `token`, an escape for one character or a character class."""
    letter, rest = token[1], token[2:].strip("{}")
    if letter == "o" and rest.strip("01234567"):
        warn("malformed octal escape sequence '\\o' -- converting to '\\0'")
        return r"\x00"
    if letter in "xo" and rest:
        if rest.strip(hexdigits) or (code := int(rest, 16 if letter == "x" else 8)) > maxunicode:
            raise OctaveError(f"{token} is not the code of a character")
        return re.escape(chr(code))
    if letter == "e":
        return r"\x1b"
    if letter == "c" and rest:
        return re.escape(chr(ord(rest.upper()) ^ 64))
    return token if letter in _KEPT_ESCAPES or letter.isdigit() else re.escape(letter)


def _translate_set_member(match: re.Match[str]) -> str:
    member = match[0]
    if member in "[&~|":  # Python reserves these for operations on sets
        return "\\" + member
    return _translate_escape(member) if member[0] == "\\" else _POSIX_CLASSES.get(member, member)


def _translate_character(token: str) -> str:
    # `\w` and its kin know only ASCII, yet accented letters have two cases.
    return token if token.isascii() else f"(?u:{token})"


class Pattern:
    """A compiled pattern. `names` maps a token name to its groups; several may share a name."""

    def __init__(self, source: str, flags: int, backspace: bool) -> None:
        self.names: dict[str, list[str]] = {}
        tokens = _TOKEN.findall(source)
        if backspace:
            tokens = [r"\x08" if token == r"\b" else token for token in tokens]
        self.never_empty = bool(tokens) and not flags & re.VERBOSE
        self.never_empty &= _ZERO_WIDTH_TOKENS.isdisjoint(tokens)
        self.compiled = _compile(self._translate(tokens), flags | re.ASCII)

    def _translate(self, tokens: list[str]) -> str:
        pieces = []
        # PCRE's `(?i)` lasts to the end of its group. Python needs it to be a group of its own.
        settings: list[list[str]] = [[]]
        for token in tokens:
            if _FLAG_SETTING.fullmatch(token):
                settings[-1].append(token[:-1] + ":")
                pieces.append(settings[-1][-1])
            elif token == "|":
                pieces += [")" * len(settings[-1]), token, *settings[-1]]
            elif token == ")" and len(settings) > 1:
                pieces.append(")" * (len(settings.pop()) + 1))
            elif not token.startswith("(?#"):
                if token[0] == "(":
                    settings.append([])
                pieces.append(
                    self._translate_token(token) if len(token) > 1 else _translate_character(token)
                )
        return "".join(pieces) + ")" * len(settings[-1])

    def _translate_token(self, token: str) -> str:
        if named := _NAMED_GROUP.fullmatch(token):
            group = f"g{sum(map(len, self.names.values()))}"
            self.names.setdefault(named[1], []).append(group)
            return f"(?P<{group}>"
        if token[0] == "[":
            return f"[{_SET_MEMBER.sub(_translate_set_member, token[1:-1])}]"
        if token.startswith(r"\Q"):
            return re.escape(token[2:].removesuffix(r"\E"))
        if token.startswith(r"\k<"):
            return f"(?P={self.names.get(token[3:-1], [token[3:-1]])[0]})"
        return _TRANSLATIONS.get(token) or _translate_escape(token)

    def find_matches(self, text: str, once: bool, keep_empty: bool) -> list[re.Match[str]]:
        if self.never_empty and not once:
            return list(self.compiled.finditer(text))
        found = []
        search, position = self.compiled.search, 0
        while position <= len(text) and (match := search(text, position)):
            start, end = match.span()
            if keep_empty or end > start:
                found.append(match)
                if once or start < end == len(text):
                    break
            position = end + (start == end)
        return found


def _compile(source: str, flags: int) -> Any:
    try:
        return re.compile(source, flags)
    except re.error as error:
        # Properties, recursion and look-behind of varying length need the larger engine.

        try:
            return regex.compile(source, (flags & ~re.ASCII) | regex.V0)
        except regex.error:
            # `re.error` has no error code: `msg` is all that identifies the kind of error.
            message, is_at_end = _PCRE_ERRORS.get(error.msg, (error.msg, False))
            position = len(source) if is_at_end else error.pos
            raise OctaveError(f"{message} at position {position} of expression") from None


@lru_cache(maxsize=512)
def compile_pattern(function_name: str, source: str, flags: int, backspace: bool) -> Pattern:
    """Return the compiled `source`. With `backspace`, `\\b` is not a word boundary."""
    try:
        return Pattern(source, flags, backspace)
    except OctaveError as error:
        raise OctaveError(f"{function_name}: {error.message}") from None
