"""Facts about call sites that compiled code does not keep. The source is parsed again for them."""

from bisect import bisect_left
from functools import cached_property

from pyoctave.syntax import nodes as n
from pyoctave.syntax.lexer import Lexer
from pyoctave.syntax.parser import parse
from pyoctave.syntax.source import Source
from pyoctave.syntax.unparse import unparse
from pyoctave.values.conversion import encode_octave_string


def _format_argument(node: n.Expression) -> str:
    """Outside an anonymous function, Octave puts a non-empty matrix literal in parentheses."""
    text = unparse(node)
    has_rows = node.rows if isinstance(node, n.Matrix) else isinstance(node, n.NumericMatrixLiteral)
    return f"({text})" if has_rows and text[0] != "(" else text


class CallSites:
    def __init__(self, source: Source) -> None:
        self._source = source

    @cached_property
    def _arguments_by_offset(self) -> dict[int, list[n.Expression]]:
        nodes = n.walk(parse(self._source))
        return {node.pos: node.args for node in nodes if isinstance(node, n.Index)}

    @cached_property
    def _implicit_separator_offsets(self) -> list[int]:
        """The offsets at which whitespace separates a matrix's elements, or a newline its rows."""
        text = self._source.text
        return [
            token.pos + (token.kind == "_ROW")
            for token in Lexer(self._source).tokenize()
            if token.kind in ("_COMMA", "_ROW") and text[token.pos] not in ",;"
        ]

    def get_argument_texts(self, source_offset: int) -> list[str]:
        return list(map(_format_argument, self._arguments_by_offset.get(source_offset, ())))

    def format_location(self, source_offset: int) -> str:
        """Return "near line L, column C". Octave's column counts bytes and implicit separators."""
        location = self._source.get_location(source_offset)
        line_offset, offsets = source_offset - location.column + 1, self._implicit_separator_offsets
        implicit_count = bisect_left(offsets, source_offset + 1) - bisect_left(offsets, line_offset)
        prefix = encode_octave_string(location.source_line[: location.column - 1])
        return f"near line {location.line}, column {len(prefix) + implicit_count + 1}"
