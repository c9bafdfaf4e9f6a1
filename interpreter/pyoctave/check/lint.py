"""Likely mistakes in a file, found without running it."""

import os
from collections.abc import Collection, Iterator
from typing import NamedTuple

from pyoctave.check.constructs import bodies, calls_in
from pyoctave.check.dataflow import callee, early_reads, unused_assignments
from pyoctave.check.legacy_syntax import NOT_IN_OCTAVE, Problem, old_forms
from pyoctave.compiler.module import compile_block
from pyoctave.compiler.scopes import find_assigned_names, find_referenced_names, walk_own_nodes
from pyoctave.runtime.function_resolver import FunctionResolver
from pyoctave.runtime.undefined_names import is_known_elsewhere, suggest_name
from pyoctave.syntax import nodes as n
from pyoctave.syntax.lexer import Lexer
from pyoctave.syntax.nodes import Block, Node
from pyoctave.syntax.parser import parse
from pyoctave.syntax.source import ParseError, Source
from pyoctave.values.errors import OctaveError

_BUILTINS = FunctionResolver.builtin_names
_HARMLESS_SHADOWS = {"i", "j", "e", "I", "J", "ans", *NOT_IN_OCTAVE}
_MAKE_VARIABLES = {"load", "eval", "evalc", "evalin", "run", "source", "assignin", "syms"}
_USE_VARIABLES = {"save", "who", "whos", "eval", "evalc", "run", "source", "keyboard"}
_COMPARISONS = {"<", "<=", ">", ">=", "==", "!="}
_ERRORS = {"syntax", "undefined", "unsupported"}


class Finding(NamedTuple):
    file: str
    line: int
    column: int
    severity: str
    rule: str
    message: str


def lint(source: Source) -> list[Finding]:
    try:
        problems = sorted(set(_problems(source)))
    except ParseError as error:
        message = f"{error.reason}: {error.note}" if error.note else error.reason
        at = error.location
        return [Finding(source.file, at.line, at.column, "error", "syntax", message)]
    except OctaveError as error:
        problems = [(0, "unsupported", error.message)]
    findings = []
    for position, rule, message in problems:
        at, severity = source.get_location(position), "error" if rule in _ERRORS else "warning"
        findings.append(Finding(source.file, at.line, at.column, severity, rule, message))
    return findings


def _problems(source: Source) -> Iterator[Problem]:
    tree = parse(source)
    compile_block(source, tree, _BUILTINS)  # it marks read-ahead loops, and finds a stray `break`
    lexer = Lexer(source)
    lexer.tokenize()
    for position, written, modern in lexer.legacy_spellings:
        yield position, "old-syntax", f"Octave does not accept {written} here; write {modern}"
    folder = os.path.dirname(source.file) or "."
    places = filter(os.path.isdir, (folder, os.path.join(folder, "private")))
    neighbours = {
        name[:-2] for place in places for name in os.listdir(place) if name.endswith(".m")
    }
    own = {node.name for node in n.walk(tree) if isinstance(node, n.Function)} | neighbours
    yield from old_forms(tree, own)
    yield from _undefined(tree, own, neighbours, source.text)
    yield from _misnamed(tree, source.file)
    for body, variables in bodies(tree):
        yield from _variable_problems(body, variables, tree)
        yield from _unclosed_files(body, tree)
    for node in n.walk(tree):
        yield from _suspicious(node)


def _undefined(tree: Block, own: set[str], neighbours: set[str], code: str) -> Iterator[Problem]:
    nodes = list(n.walk(tree))
    mentioned = {node.name for node in nodes if isinstance(node, n.Name | n.Command)}
    lone = {
        getattr(node.expression, "name", "")
        for node in nodes
        if isinstance(node, n.ExpressionStatement)
    }
    makes_variables = bool(mentioned & _MAKE_VARIABLES or lone & neighbours)
    variables = set().union(*(names for _, names in bodies(tree)))
    has_nesting = any(isinstance(x, n.Function) for body, _ in list(bodies(tree))[1:] for x in body)
    known: Collection[str] = own | {"ans", "end"} | (variables if has_nesting else set())
    for body, _ in () if makes_variables or has_nesting else bodies(tree):
        function = _function_of(body, tree)
        given = {parameter.name for parameter in function.params} if function else set()
        for read in early_reads(body, {*given, *known, *_BUILTINS}):
            yield read.pos, "undefined", f"'{read.name}' is used before it is given a value"
    reported = set()
    called = {
        node.base for node in nodes if isinstance(node, n.Index) and type(node.base) is n.Name
    }
    for node in sorted(calls_in(tree), key=lambda node: node.pos):
        name = node.name
        if name in known or name in reported or name in _BUILTINS or _is_package(name):
            continue
        reported.add(name)
        is_bare = isinstance(node, n.Name) and node not in called and name not in lone
        if is_known_elsewhere(name, code, is_bare):
            yield node.pos, "unsupported", f"pyoctave does not have the function '{name}'"
        elif not makes_variables and "addpath" not in mentioned:
            hint = suggest_name(name, sorted(variables - {name}), [*own, *_BUILTINS])
            yield node.pos, "undefined", f"'{name}' is undefined" + (f"; {hint}" if hint else "")


def _is_package(name: str) -> bool:
    return any(builtin.startswith(name + ".") for builtin in _BUILTINS)


def _misnamed(tree: Block, file: str) -> Iterator[Problem]:
    stem = os.path.splitext(os.path.basename(file))[0]
    if tree and isinstance(first := tree[0], n.Function) and first.name != stem:
        message = f"the function '{first.name}' is in {stem}.m, so it is called as '{stem}'"
        yield first.pos, "function-name", message


def _function_of(body: Block, tree: Block) -> n.Function | None:
    return next((x for x in n.walk(tree) if isinstance(x, n.Function) and x.body is body), None)


def _variable_problems(body: Block, variables: set[str], tree: Block) -> Iterator[Problem]:
    function = _function_of(body, tree)
    first_mentions: dict[str, int] = {}
    for node in (*(function.params if function else ()), *walk_own_nodes(body)):
        if isinstance(node, n.Name | n.Parameter):
            first_mentions.setdefault(node.name, node.pos)
    for name in (variables & _BUILTINS & first_mentions.keys()) - _HARMLESS_SHADOWS:
        yield first_mentions[name], "shadowed", f"the variable '{name}' hides the function '{name}'"
    is_shared = any(isinstance(node, n.Function) for node in body) and function is not None
    if find_referenced_names(body) & _USE_VARIABLES or is_shared:
        return
    declared = find_assigned_names(
        [node for node in walk_own_nodes(body) if isinstance(node, n.Declare)]
    )
    for target in unused_assignments(body):
        if target.name not in {*declared, *(function.outputs if function else ())}:
            yield target.pos, "unused", f"'{target.name}' is assigned but never used"


def _unclosed_files(body: Block, tree: Block) -> Iterator[Problem]:
    function = _function_of(body, tree)
    opened: dict[str, int] = {}
    unclosed = []
    for node in walk_own_nodes(body):
        if isinstance(node, n.Assign | n.MultiAssign) and callee(node.value) == "fopen":
            target = node.target if isinstance(node, n.Assign) else node.targets[0]
            name = getattr(n.get_root(target), "name", "")
            if name in opened and any(getattr(s, "expression", None) is node for s in body):
                unclosed.append((name, opened[name]))
            opened[name] = node.value.pos
        elif isinstance(node, n.Index) and callee(node) == "fclose" and node.args:
            closed = getattr(n.get_root(node.args[0]), "name", None)
            opened = {k: v for k, v in opened.items() if closed not in (k, None)}
        elif isinstance(node, n.Command) and node.name == "fclose":
            opened = {}
    for name, position in (*unclosed, *opened.items()):
        if not (function and name in function.outputs):
            yield position, "unclosed-file", f"this file is never closed; add fclose ({name})"


def _suspicious(node: Node) -> Iterator[Problem]:
    tests = [node.test] if isinstance(node, n.While | n.DoUntil) else []
    tests += [branch.test for branch in node.branches] if isinstance(node, n.If) else []
    for test in map(n.strip_parentheses, tests):
        if isinstance(test, n.Assign) and not test.op:
            yield test.pos, "assignment-in-condition", "this '=' assigns; to compare, write =="
    if isinstance(node, n.Binary) and {node.op, getattr(node.left, "op", "")} <= _COMPARISONS:
        message = "this compares the 0 or 1 of the first comparison; write a < x && x < b"
        yield node.pos, "chained-comparison", message
    if (
        isinstance(node, n.MultiAssign)
        and isinstance(node.value, n.Index)
        and callee(node.value) in ("fscanf", "sscanf")
    ):
        args = node.value.args
        if len(args) == 3 and isinstance(args[1], n.String) and isinstance(args[2], n.Number):
            count = args[1].value.replace("%%", "").replace("%*", "").count("%")
            if 1 < count == args[2].value.real <= len(node.targets):
                message = f"{args[2].text} is a size here, so the first output gets all the values"
                yield args[2].pos, "scanf-size", f'{message}; for one value each, write "C"'
