"""Tokens to a syntax tree, by the LALR(1) tables that lark builds from `octave.lark`.

The tables are cached as builtin containers and run by the loop in `parse`, because importing lark
takes longer than parsing and running a typical script.
"""

import os
from functools import cache
from itertools import pairwise
from typing import Any

lazy from lark import Lark
lazy from lark.grammar import Rule
lazy from lark.lexer import Lexer as LarkLexer

from pyoctave import cache as disk_cache
from pyoctave.syntax.ast_builder import AstBuilder
from pyoctave.syntax.lexer import MAX_NESTING, Lexer
from pyoctave.syntax.nodes import Binary, Block
from pyoctave.syntax.source import ParseError, Source
from pyoctave.syntax.tokens import Token

GRAMMAR_PATH = os.path.join(os.path.dirname(__file__), "octave.lark")
MAX_TREE_DEPTH = 2 * MAX_NESTING

# The nonterminal, the child count, the `AstBuilder` method and the indices of its arguments.
type Reduction = tuple[str, int, str, tuple[int, ...]]
# For each state, a map from a symbol to the next state or a `Reduction`; the start and end states.
# The actions are `Any` because narrowing them would slow the loop in `parse`.
type ParseTables = tuple[dict[int, dict[str, Any]], int, int]


def _build_tables(grammar: str) -> ParseTables:

    class EmptyLexer(LarkLexer):
        def __init__(self, _configuration: Any) -> None:
            """lark requires a lexer, although only its tables are used."""

        def lex(self, *_arguments: Any) -> Any:
            return iter(())

    parser = Lark(grammar, parser="lalr", lexer=EmptyLexer, strict=True)
    configuration = parser.parse_interactive("").parser_state.parse_conf
    states = {
        state: {str(symbol): _convert_action(action) for symbol, (_, action) in row.items()}
        for state, row in configuration.states.items()
    }
    return states, configuration.start_state, configuration.end_state


def _convert_action(action: int | Rule) -> int | Reduction:
    if isinstance(action, int):
        return action
    indices = tuple(i for i, child in enumerate(action.expansion) if child.name[0] != "_")
    return str(action.origin.name), len(action.expansion), str(action.alias or ""), indices


@cache
def _load_tables() -> ParseTables:
    with open(GRAMMAR_PATH, "rb") as file:
        grammar = file.read()
    tables = disk_cache.load(grammar)
    if tables is None:
        tables = _build_tables(grammar.decode())
        disk_cache.store(grammar, tables)
    return tables


def parse(source: Source) -> Block:
    """Return the statements of `source`, or raise `ParseError`."""
    states, start_state, end_state = _load_tables()
    builder = AstBuilder(source)
    tokens = Lexer(source).tokenize()
    state = start_state
    values: list[Any] = []
    stack: list[int] = []  # for each of `values`, the state before it was pushed
    for index, token in enumerate(tokens):
        kind = token.kind
        while type(action := states[state].get(kind)) is tuple:
            nonterminal, child_count, method, argument_indices = action
            if method or child_count != 1:
                base = len(values) - child_count
                children = values[base:]
                if len(argument_indices) < child_count:
                    children = [children[i] for i in argument_indices]
                values[base:] = [getattr(builder, method)(*children) if method else children[0]]
                if not child_count:
                    stack.append(state)
                elif child_count > 1:
                    del stack[base + 1 :]
            state = states[stack[-1]][nonterminal]
            if state == end_state:
                _check_depth(source, tokens, values[0])
                return values[0]
        if action is None:
            raise _make_unexpected_token_error(source, tokens, index)
        stack.append(state)
        values.append(token)
        state = action
    raise AssertionError("the $END token was neither accepted nor rejected")


def _check_depth(source: Source, tokens: list[Token], block: Block) -> None:
    """Raise if `block` exceeds `MAX_TREE_DEPTH`.

    The lexer limits the nesting of brackets, but `!!!x` and `x(1)(1)(1)` nest without them.
    """
    separator_indices = [index for index, token in enumerate(tokens) if token.kind == "SEP"]
    if all(end - start < MAX_NESTING for start, end in pairwise(separator_indices)):
        return
    pending: list[tuple[Any, int]] = [(block, 0)]
    while pending:
        item, depth = pending.pop()
        if depth > MAX_TREE_DEPTH and isinstance(item, tuple):
            reason = f"this expression is nested deeper than the limit of {MAX_TREE_DEPTH}"
            raise ParseError(source, item[0], reason)
        # A chain such as `a + b + c` is compiled as a flat list, so it may be of any length.
        left_operand = item.left if type(item) is Binary else None
        pending += [
            (child, depth + (child is not left_operand and type(child) is not list))
            for child in item
            if isinstance(child, (tuple, list))
        ]


def _make_unexpected_token_error(source: Source, tokens: list[Token], index: int) -> ParseError:
    token, previous = tokens[index], tokens[index - 1]
    for parenthesis in reversed(_find_open_parentheses(tokens[:index])):
        if "\n" in source.text[parenthesis.pos : token.pos]:
            note = "this '(' has no closing ')'"
            return ParseError(source, parenthesis.pos, "syntax error", note)
    match token.kind:
        case "ASSIGN":
            note = "only a variable can be assigned to; to compare two values, write =="
        case "NAME" | "NUMBER" | "STRING" if previous.kind in ("NAME", "NUMBER", "_RPAR"):
            note = "an operator such as *, or a comma, is missing before this"
        case "SEP" | "_RPAR" | "_RSQB" | "_COMMA":
            note = f"a value is missing after '{previous.text}'"
        case "STRING" | "NUMERIC_MATRIX":
            note = ""
        case _:
            note = f"'{token.text}' cannot come here"
    return ParseError(source, token.pos, "syntax error", note)


def _find_open_parentheses(tokens: list[Token]) -> list[Token]:
    parentheses = []
    for token in tokens:
        if token.kind in ("LPAR", "DYNAMIC_FIELD"):
            parentheses.append(token)
        elif token.kind == "_RPAR":
            parentheses.pop()
    return parentheses


def count_open_levels(text: str) -> int:
    """Return how many blocks, brackets and continuations are open after the lines of `text`."""
    lexer = Lexer(Source(text + "\n"))
    try:
        lexer.tokenize()
    except ParseError as error:
        if not (error.is_incomplete or lexer.is_continued):
            return 0  # more lines cannot make it valid
    return lexer.depth + lexer.is_continued


def is_incomplete(text: str) -> bool:
    """Return True if a prompt should read more lines before it evaluates `text`."""
    return count_open_levels(text) > 0
