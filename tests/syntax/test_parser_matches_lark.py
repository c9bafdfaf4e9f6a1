"""Our loop over the cached tables agrees with lark's own LALR(1) parser on the same grammar."""

import random
from functools import cache
from pathlib import Path
from types import SimpleNamespace

import lark
import pytest

from pyoctave.syntax import parser
from pyoctave.syntax.ast_builder import AstBuilder
from pyoctave.syntax.encodings import decode_text
from pyoctave.syntax.lexer import Lexer
from pyoctave.syntax.source import ParseError, Source
from pyoctave.values.errors import OctaveError
from support.paths import TESTS_DIRECTORY

PROGRAM_DIRECTORIES = ["tests/programs", "scripts", "benchmarks"]
MALFORMED_SOURCES = [
    "x = ",
    "x = 1 +",
    "x = (1 2)",
    "1 + 2 = 3",
    "f (1, , 2)",
    "x = [1, 2] * * 3",
    "else",
    "if x, else, else, end",
    "if, end",
    "switch x, y = 1; case 1, end",
    "try, catch, catch, end",
    "unwind_protect, catch, end",
    "function, end",
    "function y = 1, end",
    "global",
    "@ 1",
    "x = @(y)",
    # The grammar accepts these, and `AstBuilder` rejects them.
    "1 = 2",
    "[] = f ()",
    "for x, end",
    "function f (a, a), end",
    "f = @(x) x++",
    "x = 0x11111111111111111",
]


class LexerAdapter(lark.lexer.Lexer):
    """Wraps each of our tokens in a `lark.Token`. The input of the parser is the token list."""

    def __init__(self, _configuration):
        pass

    def lex(self, tokens):
        for token in tokens[:-1]:  # lark appends its own $END
            wrapper = lark.Token(token.kind, "", token.pos)
            wrapper.value = token
            yield wrapper


@cache
def load_lark_parser():
    """Return lark's parser, and the `AstBuilder` that it calls at each reduction."""
    builder = AstBuilder(Source(""))

    def make_callback(method):
        return lambda children: method(*map(unwrap_token, children))

    callbacks = {
        name: make_callback(getattr(builder, name)) for name in vars(AstBuilder) if name[0] != "_"
    }
    transformer = SimpleNamespace(**callbacks, __default__=get_only_child)
    grammar = Path(parser.GRAMMAR_PATH).read_text(encoding="utf-8")
    return lark.Lark(grammar, parser="lalr", lexer=LexerAdapter, transformer=transformer), builder


def unwrap_token(child):
    return child.value if isinstance(child, lark.Token) else child


def get_only_child(_rule_name, children, _metadata):
    (child,) = children
    return child


def parse_with_lark(source):
    lark_parser, builder = load_lark_parser()
    builder.source = source
    tokens = Lexer(source).tokenize()
    try:
        return lark_parser.parse(tokens)
    except lark.UnexpectedToken as error:
        # Equal errors then imply that both parsers stopped at the same token.
        index = -1 if error.token.type == "$END" else tokens.index(error.token.value)
        raise parser._make_unexpected_token_error(source, tokens, index) from None


def get_parse_result(parse, text):
    """Return the tree's `repr`, which unlike `==` distinguishes node classes, or the error."""
    try:
        return "tree", repr(parse(Source(text)))
    except OctaveError as error:
        return "error", error.message, error.note


def read_programs(directory):
    paths = sorted((TESTS_DIRECTORY.parent / directory).rglob("*.m"))
    assert paths
    return {path: decode_text(path.read_bytes()) for path in paths}


@pytest.mark.parametrize("directory", PROGRAM_DIRECTORIES)
def test_programs_parse_to_the_same_tree(directory):
    for path, text in read_programs(directory).items():
        expected = get_parse_result(parse_with_lark, text)
        assert get_parse_result(parser.parse, text) == expected, path


@pytest.mark.parametrize("text", MALFORMED_SOURCES)
def test_malformed_source_is_rejected_with_the_same_error(text):
    Lexer(Source(text)).tokenize()  # the lexer must leave the rejection to the parser
    with pytest.raises(ParseError):
        parser.parse(Source(text))
    assert get_parse_result(parser.parse, text) == get_parse_result(parse_with_lark, text)


def test_random_token_sequences_give_the_same_result():
    lexemes = """
        if elseif else end while do until for switch case otherwise try catch function global
        unwind_protect unwind_protect_cleanup break x y 1 'a' ( ) [ ] { } , ; : = += ++ + * ^ ' !
        & || @ .f
    """.split()
    generator = random.Random(1)
    outcomes = set()
    for _ in range(5_000):
        text = " ".join(generator.choices(lexemes, k=generator.randint(1, 6)))
        actual = get_parse_result(parser.parse, text)
        assert actual == get_parse_result(parse_with_lark, text), text
        outcomes.add(actual[0])
    assert outcomes == {"tree", "error"}
