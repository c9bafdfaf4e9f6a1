"""Source text to tokens. All context dependence is resolved here, so the grammar is LALR(1).

The context is the open brackets, the open blocks, and whether the last token ended a value.
"""

import re
from array import array
from collections.abc import Callable
from typing import Literal

from pyoctave.syntax.source import ParseError, Source
from pyoctave.syntax.tokens import (
    CLOSERS,
    KEYWORDS,
    LEGACY_OPERATORS,
    OPENERS,
    OPERATORS,
    STANDARD_SPELLINGS,
    TYPOGRAPHIC_CHARACTERS,
    NumericMatrixToken,
    StringToken,
    Token,
    decode_string_literal,
)
from pyoctave.values.errors import make_unsupported_error

MAX_NESTING = 512
_MIN_NUMERIC_MATRIX_LENGTH = 200

_TOKEN = re.compile(
    r"""[ \t\f\v]*(?:
      (?P<name>[A-Za-z_]\w*)
    | (?P<number>0[xX][0-9a-fA-F_]+(?:[su]\d+)?|0[bB][01_]+(?:[su]\d+)?
        |(?:\d[\d_]*(?:\.(?![*/\\^']|\.\.)[\d_]*)?|\.\d[\d_]*)(?:[eEdD][-+]?\d[\d_]*)?[ijIJ]?)
    | (?P<continuation>\.\.\..*\n?|\\[ \t]*(?:[%#].*)?\n)
    | (?P<operator>\+\+|--|&&|\|\||<>|\.?(?:\*\*|[-+*/\\^])=?|[|&<>=~!]=?|:)
    | (?P<comment>[%#].*)
    | (?P<other>[\s\S]|$))""",
    re.VERBOSE | re.ASCII,
)
_NON_BLANK = re.compile(r"[^ \t]")
_WHITE_SPACE = re.compile(r"(?:[ \t]|\.\.\..*\n(?:[ \t]*[%#].*\n)*)+")
_QUALIFIED_NAME = re.compile(r"[ \t]*([A-Za-z_]\w*(?:\.[A-Za-z_]\w*)*)", re.ASCII)
_FIELD = re.compile(r"\.(?:[ \t]|\.\.\..*\n)*(?:([A-Za-z_]\w*)|\()", re.ASCII)
_STRINGS = {
    "'": r"'((?:[^'\n]+|'')*+)'",
    '"': r'"((?:[^"\\\n]+|\\[\s\S]|"")*+)"',
}
_CONTINUED_STRING = r'"(?:[^"\\\n]+|\\[\s\S]|"")*+(?<=\\\n)'
_TYPOGRAPHIC_STRINGS = {
    "'": "['\u2018\u2019]([^'\u2018\u2019\n]*)['\u2018\u2019]",
    '"': '["\u201c\u201d]([^"\u201c\u201d\n]*)["\u201c\u201d]',
}
_CATCH_VARIABLE = r"[ \t]*(?:([A-Za-z_]\w*)|\( *([A-Za-z_]\w*) *\))(?=[ \t]*(?:[;,\n%#]|$))"
_REMAINING_TARGETS = r"[ \t]+[\w~ \t,]*\][ \t]*=(?!=)"
_ASSIGNMENT_SIGN = r"(?:[ \t]|\.\.\..*\n)*=(?!=)"
_ARGUMENTS_BLOCK = r"[ \t]*(?:\(\w+\)[ \t]*)?(?:[%#].*)?\n(?:.*\n)*?[ \t]*end(?:arguments)?\b"
_ARGUMENTS_WARNING = (
    "function arguments validation blocks are not supported; INCORRECT RESULTS ARE POSSIBLE"
)
_VALUE_END_KINDS = {"NAME", "NUMBER", "SYMBOL", "HANDLE", "FIELD", "TRANSPOSE"}
_VALUE_END_KINDS |= {"_RPAR", "_RSQB", "_RBRACE"}
_HEADER_KINDS = {"IF", "ELSEIF", "WHILE", "FOR", "SWITCH", "CASE", "FUNCTION"}
_PRECEDES_STATEMENT = {"SEP", "_ELSE", "_OTHERWISE", "TRY", "_CATCH", "DO", "PROTECT", "_CLEANUP"}
_NON_COMMAND_NAMES = {"e", "pi", "I", "i", "J", "j", "Inf", "inf", "NaN", "nan"}
_CLOSING_BRACKETS = {"(": ")", "[": "]", "{": "}"}
_CLOSING_KINDS = {")": "_RPAR", "]": "_RSQB", "}": "_RBRACE"}

type BracketRole = Literal["matrix", "index", "parameters", "group"]


class Bracket:
    """An open bracket. In a matrix, white space separates elements, except in `@(x) body`."""

    __slots__ = ("in_lambda", "is_matrix", "role", "token_index")

    def __init__(self, token_index: int, role: BracketRole) -> None:
        self.token_index, self.role, self.is_matrix = token_index, role, role == "matrix"
        self.in_lambda = False


class Lexer:
    def __init__(self, source: Source) -> None:
        self.source = source
        self.text = source.text
        self.tokens = [Token("SEP", "\n", 0)]
        # The source offset, the actual spelling and the standard one.
        self.legacy_spellings: list[tuple[int, str, str]] = []
        self._offset = 0
        self._brackets: list[Bracket] = []
        self._blocks: list[tuple[str, int]] = []
        self._header_kind = ""  # the token kind of the keyword whose header is being scanned
        self._follows_value = False
        self._follows_space = False
        self.is_continued = False  # whether the text ends in a continuation or a block comment
        self._assigned_names: set[str] = set()

    def tokenize(self) -> list[Token]:
        text, match_token = self.text, _TOKEN.match
        scanners: dict[str, Callable[[str, int], None]] = {
            "name": self._scan_name,
            "number": self._scan_number,
            "continuation": self._scan_continuation,
            "operator": self._scan_operator,
            "comment": self._scan_comment,
            "other": self._scan_character,
        }
        while self._offset < len(text):
            match = match_token(text, self._offset)
            assert match  # `_TOKEN` matches at every offset
            group = match.lastgroup or ""
            start = match.start(group)
            self._follows_space = self._follows_space or start > self._offset
            self._offset = match.end()
            scanners[group](match[group], start)
        self._emit_end_tokens()
        return self.tokens

    def _make_error(self, offset: int, note: str, is_incomplete: bool = False) -> ParseError:
        return ParseError(self.source, offset, "syntax error", note, is_incomplete)

    def _emit_token(self, kind: str, text: str, offset: int) -> None:
        self.tokens.append(Token(kind, text, offset))
        self._follows_value = kind in _VALUE_END_KINDS
        self._follows_space = False

    def _emit_literal(self, token: StringToken | NumericMatrixToken) -> None:
        self.tokens.append(token)
        self._follows_value = True
        self._follows_space = False

    def _emit_separator(self, text: str, offset: int) -> None:
        self._header_kind = ""
        self._emit_token("SEP", text, offset)

    def _is_element_boundary(self) -> bool:
        """Return True if white space has just ended an element of a matrix."""
        if not (self._follows_space and self._follows_value and self._brackets):
            return False
        return self._brackets[-1].is_matrix and not self._brackets[-1].in_lambda

    def _emit_implied_separator(self, offset: int) -> None:
        """Insert the comma or separator that is implied between two adjacent values."""
        if not self._follows_value:
            return
        if self._brackets:
            if self._brackets[-1].is_matrix and not self._brackets[-1].in_lambda:
                if not self._follows_space and self.tokens[-1].kind == "NUMBER":
                    return
                self._emit_token("_COMMA", ",", offset)
        elif self._header_kind:
            self._emit_separator(",", offset)

    def _scan_name(self, word: str, start: int) -> None:
        if word in KEYWORDS and not self._brackets:
            self._scan_keyword(word, start)
            return
        self._emit_implied_separator(start)
        if word == "end":
            if all(bracket.role != "index" for bracket in self._brackets):
                raise self._make_unclosed_bracket_error()
            self._emit_token("SYMBOL", word, start)
            return
        if word in KEYWORDS:
            raise self._make_unclosed_bracket_error()
        if self.tokens[-1].kind in _PRECEDES_STATEMENT and not self._brackets:
            self._scan_leading_name(word, start)
        else:
            self._emit_token("NAME", word, start)

    def _scan_leading_name(self, word: str, start: int) -> None:
        """Scan a name that starts a statement: a command or an operand."""
        if word in ("classdef", "spmd"):
            raise make_unsupported_error(word)
        if word == "arguments" and self._blocks and self._try_skip_arguments_block(start):
            return
        self._emit_token("NAME", word, start)
        separator = _WHITE_SPACE.match(self.text, self._offset)
        if separator and self._is_command(word, separator.end()):
            self._scan_command_words(separator.end())

    def _try_skip_arguments_block(self, start: int) -> bool:
        """Replace an `arguments` block by a warning, as Octave does. Return True if found."""
        block = re.compile(_ARGUMENTS_BLOCK).match(self.text, self._offset)
        if block:
            self._offset = block.end()
            self._emit_token("NAME", "warning", start)
            self._emit_token("WORD", _ARGUMENTS_WARNING, start)
            self._emit_separator(";", start)
        return bool(block)

    def _is_command(self, word: str, next_offset: int) -> bool:
        """Return True if `word` is a command, judging by the token at `next_offset`."""
        if word in _NON_COMMAND_NAMES:
            return False
        following = _TOKEN.match(self.text, next_offset)
        assert following and following.lastgroup
        kind, text = following.lastgroup, following[following.lastgroup]
        lookahead = self.text[following.end() : following.end() + 1]
        if kind == "operator" or text in ("\u2013", "\u2212"):
            is_operator = text in ("=", "\\") or lookahead in (" ", "\t")
        elif kind == "other":
            is_operator = text in "([{;,\n\u00a0" or text + lookahead == ".'"
        else:
            return kind in ("name", "number")
        return not is_operator and word not in self._assigned_names

    def _scan_command_words(self, start: int) -> None:
        text, depth = self.text, 0
        word: str | None = None
        self._offset = start
        while True:
            character = text[self._offset : self._offset + 1]
            is_continuation = text.startswith("...", self._offset)
            is_end = character in "\n;%#" or (character == "," and not depth)
            if is_end or is_continuation or (character in " \t" and not depth):
                if word:
                    self._emit_token("WORD", word, start)
                word, depth = None, 0
                if is_end:
                    return
                if is_continuation:
                    self._offset = text.find("\n", self._offset) + 1 or len(text)
                else:
                    self._offset += 1
                start = self._offset
            elif character in "'\"" and not depth:
                word = (word or "") + self._scan_string(self._offset, character)
            else:
                depth += (character in "([{") - (character in ")]}")
                word = (word or "") + decode_string_literal(character, "'")
                self._offset += 1

    def _scan_keyword(self, word: str, start: int) -> None:
        kind = KEYWORDS[word]
        if self.tokens[-1].kind != "SEP" and (self._follows_value or kind not in OPENERS.values()):
            self._emit_separator(",", start)
        if word in OPENERS:
            self._blocks.append((word, start))
            self._check_nesting(start)
        elif kind in ("END", "_UNTIL"):
            self._close_block(word, start)
        self._header_kind = kind if kind in _HEADER_KINDS else ""
        self._emit_token(kind, word, start)
        if kind == "_CATCH":
            self._scan_catch_variable(start)

    def _scan_catch_variable(self, keyword_offset: int) -> None:
        match = re.compile(_CATCH_VARIABLE, re.ASCII).match(self.text, self._offset)
        if match and match[1] not in KEYWORDS:
            group = 1 if match[1] else 2
            self._offset = match.end()
            self._emit_token("WORD", match[group], match.start(group))
            self._emit_separator(";", keyword_offset)

    def _check_nesting(self, offset: int) -> None:
        if len(self._blocks) + len(self._brackets) > MAX_NESTING:
            reason = f"blocks and brackets are nested deeper than the limit of {MAX_NESTING}"
            raise ParseError(self.source, offset, reason)

    def _close_block(self, word: str, start: int) -> None:
        if not self._blocks:
            raise self._make_error(start, f"this '{word}' has no block to close")
        opener, opener_offset = self._blocks.pop()
        if CLOSERS.get(word, opener) != opener or (opener == "do") != (word == "until"):
            expected = next(closer for closer in CLOSERS if CLOSERS[closer] == opener)
            line = self.source.get_location(opener_offset).line
            note = f"the '{opener}' on line {line} is still open"
            raise ParseError(self.source, start, f"'{expected}' command matched by '{word}'", note)

    def _scan_number(self, text: str, start: int) -> None:
        self._emit_implied_separator(start)
        self._emit_token("NUMBER", text, start)

    def _scan_continuation(self, text: str, start: int) -> None:
        if text[0] == "\\":
            self.legacy_spellings.append((start, "\\", "..."))
        self._follows_space = True
        # A line that holds only a comment does not end the statement that continues past it.
        while comment := re.compile(r"[ \t]*[%#].*\n?").match(self.text, self._offset):
            self._offset = comment.end()
        self.is_continued = self._offset == len(self.text)

    def _scan_comment(self, text: str, start: int) -> None:
        line_start = self.text.rfind("\n", 0, start) + 1
        opens_block = text[1:].rstrip() == "{"
        if self.text[line_start:start].strip() and (self._brackets or not opens_block):
            return
        if opens_block:
            depth = 1
            delimiters = re.compile(r"^[ \t]*[%#]([{}])[ \t]*$", re.MULTILINE)
            self._offset = len(self.text)
            for delimiter in delimiters.finditer(self.text, start + 1):
                depth += 1 if delimiter[1] == "{" else -1
                if not depth:
                    self._offset = delimiter.end()
                    break
            self.is_continued = depth > 0
        if self._brackets and self._offset < len(self.text):
            self._offset += 1

    def _peek_character(self) -> str:
        """Return the next character that is not a space or tab, or "" at the end of the text."""
        match = _NON_BLANK.search(self.text, self._offset)
        return match[0] if match else ""

    def _scan_operator(self, spelling: str, start: int) -> None:
        op = STANDARD_SPELLINGS[spelling]
        if spelling in LEGACY_OPERATORS:
            self.legacy_spellings.append((start, spelling, op))
        kind = OPERATORS[op]
        if kind == "INCREMENT" and not self._is_increment():
            op, kind, self._offset = op[0], "ADD", start + 1
        is_adjacent = self.text[self._offset : self._offset + 1] not in (" ", "\t")
        if kind == "NOT" or (
            kind in ("ADD", "INCREMENT") and is_adjacent and self._is_element_boundary()
        ):
            is_postfix = kind == "INCREMENT" and not self._peek_character().isidentifier()
            if not is_postfix:
                self._emit_implied_separator(start)
        if kind in ("NOT", "COLON") and self._is_standalone_symbol():
            self._emit_token("SYMBOL", "~" if kind == "NOT" else ":", start)
            return
        if kind == "ASSIGN" and self.tokens[-1].kind == "NAME":
            self._assigned_names.add(self.tokens[-1].text)
        is_postfix = kind == "INCREMENT" and self._follows_value
        self._emit_token(kind, op, start)
        self._follows_value = is_postfix

    def _is_increment(self) -> bool:
        following = self._peek_character()
        if not self._follows_value or self._is_element_boundary():
            return following.isidentifier() or (self._follows_value and following in "],;}")
        in_matrix = self._brackets and self._brackets[-1].is_matrix
        if in_matrix and self.text[self._offset : self._offset + 1] in (" ", "\t"):
            return self.tokens[-1].kind != "NUMBER"
        in_header = self._header_kind and not self._brackets
        if in_header and self._follows_space and following.isidentifier():
            self._emit_separator(",", self._offset)
            return True
        if in_header and self.text.startswith(" ", self._offset):
            return self.tokens[-1].kind == "NAME"
        word = _QUALIFIED_NAME.match(self.text, self._offset)
        return not (following.isalnum() or following in ("(", "[")) or bool(
            word and word[1] in KEYWORDS
        )

    def _is_standalone_symbol(self) -> bool:
        if self._follows_value or not self._brackets:
            return False
        if self._peek_character() in (",", ")", "]", "}"):
            return True
        # In `[~ b] = f ()`, the tilde is an ignored output, not an operator.
        if not self._brackets[-1].is_matrix:
            return False
        return bool(re.compile(_REMAINING_TARGETS).match(self.text, self._offset))

    def _scan_character(self, character: str, start: int) -> None:
        if character in ",;\n":  # including the empty match at the end of the text
            self._scan_punctuation(character or "\n", start)
        elif character in "([{":
            self._open_bracket(character, start)
        elif character in ")]}":
            self._close_bracket(character, start)
        elif character in "'\"":
            self._scan_quote(character, start)
        elif character == ".":
            self._scan_dot(start)
        elif character == "@":
            self._scan_at_sign(start)
        elif character in TYPOGRAPHIC_CHARACTERS:
            self._scan_typographic_character(character, start)
        elif character not in "\ufeff\0":
            raise self._make_error(start, f"the character {character!r} cannot be part of code")

    def _scan_typographic_character(self, character: str, start: int) -> None:
        replacement = TYPOGRAPHIC_CHARACTERS[character]
        self.legacy_spellings.append((start, character, replacement))
        if replacement == " ":
            self._follows_space = True
        elif replacement == "-":
            self._scan_operator(replacement, start)
        else:
            self._scan_quote(replacement, start)

    def _open_bracket(self, bracket: str, start: int) -> None:
        if bracket == "[" or self._is_element_boundary():
            self._emit_implied_separator(start)
        if bracket == "[" and self._try_scan_numeric_matrix(start):
            return
        previous = self.tokens[-1].kind
        role: BracketRole
        if bracket == "[":
            kind, role = "LSQB", "matrix"
        elif bracket == "{":
            kind, role = ("INDEX_BRACE", "index") if self._follows_value else ("LBRACE", "matrix")
        else:
            kind = "LPAR"
            role = "parameters" if previous == "AT" else "index" if self._follows_value else "group"
        self._push_bracket(kind, bracket, start, role)

    def _push_bracket(self, kind: str, bracket: str, start: int, role: BracketRole) -> None:
        self._brackets.append(Bracket(len(self.tokens), role))
        self._check_nesting(start)
        self._emit_token(kind, bracket, start)

    def _try_scan_numeric_matrix(self, start: int) -> bool:
        """Scan a long matrix of real literals as one token, which compiles much faster."""
        end = self.text.find("]", start)
        if end - start < _MIN_NUMERIC_MATRIX_LENGTH or self.text.find("[", start + 1, end) >= 0:
            return False
        body = self.text[start + 1 : end]
        if re.search(r"[^-+.\d\seE,;]|,\s*,", body):
            return False
        lines = body.replace(",", " ").replace(";", "\n").split("\n")
        rows = [words for line in lines if (words := line.split())]
        try:
            data = array("d", [float(word) for row in rows for word in row])
        except ValueError:
            return False
        if len(set(map(len, rows))) != 1:
            return False
        text = "[" + "; ".join(map(", ".join, rows)) + "]"
        self._emit_literal(NumericMatrixToken(text, start, data.tobytes(), len(rows)))
        self._offset = end + 1
        return True

    def _close_bracket(self, closing: str, start: int) -> None:
        if not self._brackets:
            raise self._make_error(start, f"this '{closing}' closes nothing")
        if _CLOSING_BRACKETS[self.tokens[self._brackets[-1].token_index].text] != closing:
            raise self._make_unclosed_bracket_error()
        bracket = self._brackets.pop()
        if bracket.is_matrix and self.tokens[-1].kind == "_COMMA":
            self.tokens.pop()
        if closing == "]" and re.compile(_ASSIGNMENT_SIGN).match(self.text, self._offset):
            self.tokens[bracket.token_index].kind = "TARGETS"
        self._emit_token(_CLOSING_KINDS[closing], closing, start)
        if bracket.role == "parameters":
            self._follows_value = False
            if self._brackets:
                self._brackets[-1].in_lambda = True
        elif not self._brackets and self._is_header_end(bracket):
            self._emit_separator(",", start)

    def _is_header_end(self, bracket: Bracket) -> bool:
        """Return True if `bracket` ends the header, as in `for (k = 1:n)` or `function f (x)`."""
        if self._header_kind == "FUNCTION":
            return bracket.role == "index"
        if self._header_kind != "FOR" or self.tokens[bracket.token_index - 1].kind != "FOR":
            return False
        return any(token.kind == "ASSIGN" for token in self.tokens[bracket.token_index :])

    def _make_unclosed_bracket_error(self, is_incomplete: bool = False) -> ParseError:
        bracket = self.tokens[self._brackets[-1].token_index]
        note = f"this '{bracket.text}' has no closing '{_CLOSING_BRACKETS[bracket.text]}'"
        return self._make_error(bracket.pos, note, is_incomplete)

    def _scan_punctuation(self, character: str, start: int) -> None:
        if not self._brackets:
            self._emit_separator(character, start)
            return
        bracket = self._brackets[-1]
        if not bracket.is_matrix:
            if character == ";":
                raise self._make_unclosed_bracket_error()
            if character == "," and self.tokens[bracket.token_index - 1].text == "parfor":
                # Skip the worker count, to the end of the text if there is no ")".
                self._offset = self.text.find(")", start) % (len(self.text) + 1)
            elif character == ",":
                self._emit_token("_COMMA", character, start)
            return
        bracket.in_lambda = False
        if character != ",":
            if self.tokens[-1].kind == "_COMMA":
                self.tokens.pop()
            self._emit_token("_ROW", character, start)
        elif self.tokens[-1].kind not in ("LSQB", "LBRACE", "_ROW"):
            self._emit_token("_COMMA", character, start)

    def _scan_quote(self, quote: str, start: int) -> None:
        if quote == "'" and self._follows_value and not self._is_element_boundary():
            self._emit_token("TRANSPOSE", quote, start)
        else:
            self._emit_implied_separator(start)
            self._emit_literal(StringToken(self._scan_string(start, quote), start, quote))

    def _scan_string(self, start: int, quote: str) -> str:
        match = re.compile(_STRINGS[quote]).match(self.text, start)
        if not match and (match := re.compile(_TYPOGRAPHIC_STRINGS[quote]).match(self.text, start)):
            self.legacy_spellings.append((match.end() - 1, match[0][-1], quote))
        if not match:
            self.is_continued = bool(re.compile(_CONTINUED_STRING).fullmatch(self.text, start))
            raise self._make_error(start, f"this text has no closing {quote}")
        self._offset = match.end()
        return decode_string_literal(match[1], quote)

    def _scan_dot(self, start: int) -> None:
        match = _FIELD.match(self.text, start)
        if self._follows_value and self.text[self._offset : self._offset + 1] in ("'", "\u2019"):
            self._offset += 1
            self._emit_token("TRANSPOSE", ".'", start)
        elif self._follows_value and match:
            self._offset = match.end()
            if match[1]:
                self._emit_token("FIELD", match[1], start)
            else:
                self._push_bracket("DYNAMIC_FIELD", "(", start, "group")
        else:
            raise self._make_error(start, "there is a stray '.' here")

    def _scan_at_sign(self, start: int) -> None:
        self._emit_implied_separator(start)
        if match := _QUALIFIED_NAME.match(self.text, self._offset):
            self._offset = match.end()
            self._emit_token("HANDLE", match[1], start)
        else:
            self._emit_token("AT", "@", start)

    def _emit_end_tokens(self) -> None:
        end = len(self.text.rstrip())
        if self._brackets:
            raise self._make_unclosed_bracket_error(is_incomplete=True)
        self._emit_separator("\n", end)
        for opener, opener_offset in reversed(self._blocks):
            if opener != "function":
                closer = "until" if opener == "do" else "end"
                raise self._make_error(
                    opener_offset, f"this '{opener}' has no '{closer}'", is_incomplete=True
                )
            self._emit_token("END", "", end)
            self._emit_separator("\n", end)
        self._emit_token("$END", "", end)

    @property
    def depth(self) -> int:
        """The number of open blocks and brackets."""
        return len(self._blocks) + len(self._brackets)


def extract_definition_text(source: Source, offset: int) -> str:
    """Return the text of the function whose keyword is at `offset`."""
    depth = 0
    for token in Lexer(source).tokenize():
        if token.pos >= offset:
            depth += (token.kind in OPENERS.values()) - (token.kind in ("END", "_UNTIL"))
            if token.kind == "END" and not depth:
                return source.text[offset : token.pos + len(token.text)]
    return source.text[offset:]
