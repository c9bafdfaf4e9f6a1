"""Tokens, the tables of keywords and operators, and the decoding of string literals."""

import re

from pyoctave.values.conversion import encode_octave_string
from pyoctave.values.escapes import CONTROL_ESCAPES


class Token:
    """`kind` is a terminal of the grammar, and `pos` is a source offset."""

    __slots__ = ("kind", "pos", "text")

    def __init__(self, kind: str, text: str, pos: int) -> None:
        self.kind = kind
        self.text = text
        self.pos = pos


class StringToken(Token):
    """A string literal. `text` is its value, with the escape sequences decoded."""

    __slots__ = ("quote",)

    def __init__(self, text: str, pos: int, quote: str) -> None:
        super().__init__("STRING", text, pos)
        self.quote = quote


class NumericMatrixToken(Token):
    """A long matrix of real literals. `data` holds its doubles in row-major order."""

    __slots__ = ("data", "row_count")

    def __init__(self, text: str, pos: int, data: bytes, row_count: int) -> None:
        super().__init__("NUMERIC_MATRIX", text, pos)
        self.data = data
        self.row_count = row_count


OPENERS = {
    "if": "IF",
    "while": "WHILE",
    "for": "FOR",
    "parfor": "FOR",
    "switch": "SWITCH",
    "try": "TRY",
    "unwind_protect": "PROTECT",
    "function": "FUNCTION",
    "do": "DO",
}
CLOSERS = {f"end{word}": word for word in OPENERS if word not in ("try", "unwind_protect", "do")}
CLOSERS |= {"end_try_catch": "try", "end_unwind_protect": "unwind_protect", "until": "do"}
KEYWORDS = OPENERS | dict.fromkeys([*CLOSERS, "end"], "END")
KEYWORDS |= dict.fromkeys(["break", "continue", "return"], "JUMP")
KEYWORDS |= dict.fromkeys(["global", "persistent"], "DECLARE")
KEYWORDS |= {
    "elseif": "ELSEIF",
    "else": "_ELSE",
    "case": "CASE",
    "otherwise": "_OTHERWISE",
    "until": "_UNTIL",
    "catch": "_CATCH",
    "unwind_protect_cleanup": "_CLEANUP",
}
_CLASS_KEYWORDS = ("classdef", "enumeration", "events", "methods", "properties")
RESERVED = frozenset(KEYWORDS) | {f"end{word}" for word in (*_CLASS_KEYWORDS, "arguments", "spmd")}
RESERVED |= {"classdef", "spmd", "__FILE__", "__LINE__"}

OPERATORS = {"||": "OROR", "&&": "ANDAND", "|": "OR", "&": "AND", "!": "NOT", ":": "COLON"}
OPERATORS |= dict.fromkeys(["==", "!=", "<", "<=", ">", ">="], "COMPARE")
OPERATORS |= dict.fromkeys(["*", "/", "\\", ".*", "./", ".\\"], "MULTIPLY")
OPERATORS |= {"+": "ADD", "-": "ADD", "^": "POWER", ".^": "POWER"}
OPERATORS |= dict.fromkeys(["++", "--"], "INCREMENT")
OPERATORS |= {
    f"{op}=": "ASSIGN" for op in ["", "+", "-", "*", "/", "\\", "^", "|", "&"]
} | dict.fromkeys([".*=", "./=", ".\\=", ".^="], "ASSIGN")

# The operators of Octave 2.1, and characters pasted from slides, with their standard spellings.
LEGACY_OPERATORS = {"**": "^", ".**": ".^", ".+": "+", ".-": "-", "<>": "!="}
LEGACY_OPERATORS |= {"**=": "^=", ".**=": ".^=", ".+=": "+=", ".-=": "-="}
TYPOGRAPHIC_CHARACTERS = {"\u2013": "-", "\u2212": "-", "\u00a0": " "}
TYPOGRAPHIC_CHARACTERS |= dict.fromkeys("\u2018\u2019", "'") | dict.fromkeys("\u201c\u201d", '"')
STANDARD_SPELLINGS = {op: op for op in OPERATORS} | LEGACY_OPERATORS | {"~": "!", "~=": "!="}

_ESCAPES = CONTROL_ESCAPES | {"\n": ""}


def _decode_escape(match: re.Match[str]) -> str:
    text = match[0]
    if text == '""':
        return '"'
    if text[1] in "01234567":
        return chr(int(text[1:], 8) & 255)
    if text[1] == "x" and len(text) > 2:
        return chr(int(text[2:], 16) & 255)
    return _ESCAPES.get(text[1], text[1])


def decode_string_literal(body: str, quote: str) -> str:
    """Return the Octave string that `body`, the text between two `quote` characters, denotes."""
    body = encode_octave_string(body)
    if quote == "'":
        return body.replace("''", "'")
    if "\\" not in body and '"' not in body:
        return body
    return re.sub(r'""|\\(?:[0-7]{1,3}|x[0-9a-fA-F]+|[\s\S])', _decode_escape, body)
