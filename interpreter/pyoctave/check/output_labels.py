"""Which of a program's text is only a label, and which of its words state a result.

Text written in a print statement is a label, which every student may word differently. A word is a
verdict if it is what tells two branches apart, as "not" in "7 is not prime".
"""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence

from pyoctave.check.dataflow import bookkeeping_variables, callee
from pyoctave.compiler.scopes import find_referenced_names
from pyoctave.syntax import nodes as n
from pyoctave.syntax.nodes import Block, Node
from pyoctave.values.conversion import decode_octave_string

Wording = dict[str, list[str]]

NOT = "not"
_NEGATIONS = {"no", "non", "não", "nao", "nicht", "kein", "keine", "pas", "isn", "doesn"}
_WORD = re.compile(r"[^\W\d]\w*")
_CONVERSION = re.compile(r"%[-+ #0]*[\d*]*(?:\.[\d*]+)?l?[diuxXocsfFeEgG]")
_PRINTERS = {"printf", "fprintf", "sprintf", "disp", "display", "fdisp", "puts", "fputs"}
_FORMATTERS = {"num2str", "int2str", "mat2str", "sprintf"}


def plain_word(word: str) -> str:
    return NOT if word.casefold() in _NEGATIONS else word.casefold()


def _texts_in(node: Node) -> Iterator[str]:
    """The literals that reach the output as they are written."""
    if isinstance(node, n.String):
        yield decode_octave_string(node.value)
    elif isinstance(node, n.Command):
        yield from map(decode_octave_string, node.words)
    elif isinstance(node, n.Matrix):
        yield from (text for row in node.rows for item in row for text in _texts_in(item))
    elif isinstance(node, n.Index) and callee(node) in (*_PRINTERS, "strcat"):
        yield from (text for argument in node.args for text in _texts_in(argument))


def _labels_in(node: Node) -> list[str]:
    if callee(node) in _PRINTERS or (isinstance(node, n.Command) and node.name in _PRINTERS):
        return list(_texts_in(node))
    if not isinstance(node, n.Assign):
        return []
    texts = list(_texts_in(node.value))  # a sentence or template that is kept in a variable
    if texts and find_referenced_names([node.value]) & _FORMATTERS:
        return texts
    return [text for text in texts if _CONVERSION.search(text) or text.rstrip()[-1:] in ("=", ":")]


def _fragments(text: str) -> list[str]:
    """The fixed pieces of a template, unless they are mere numbers."""
    pieces = re.sub(r"\\[a-z]|\t", "\n", _CONVERSION.sub("\n", text)).replace("%%", "%")
    stripped = map(str.strip, pieces.split("\n"))
    return [piece for piece in stripped if _WORD.search(piece) or re.match(r"\d+[):]", piece)]


def _said_in(body: Block) -> list[str]:
    """The texts that a branch itself prints or assigns."""
    expressions = [
        statement.expression for statement in body if isinstance(statement, n.ExpressionStatement)
    ]
    said: list[str] = []
    for node in expressions:
        said += _texts_in(node.value) if isinstance(node, n.Assign) else _labels_in(node)
    return said


def _verdicts(choice: n.If | n.Switch) -> set[str]:
    """The words that differ between those branches which print equally many values."""
    alike: dict[int, list[set[str]]] = defaultdict(list)
    for body in (*(branch.body for branch in choice.branches), choice.otherwise):
        text = "\n".join(_said_in(body))
        if words := set(map(plain_word, _WORD.findall(" ".join(_fragments(text))))):
            alike[len(_CONVERSION.findall(text))].append(words)
    verdicts: set[str] = set()
    for group in alike.values():
        common = set.intersection(*group)
        if differing := set.union(*group) - common:
            # "is prime" has no word that "is not prime" lacks, so its longest one stands for it.
            verdicts |= differing | {max(sorted(w), key=len) for w in group if w == common}
    return verdicts


def wording_of(trees: Sequence[Block]) -> Wording:
    """`fixed` has the labels outside all branches, and `conditional` the others."""
    program = [statement for tree in trees for statement in tree]
    outside = list(n.walk(program, skip=(n.If, n.Switch)))
    inside = list(n.walk([node for node in outside if isinstance(node, n.If | n.Switch)]))
    choices = [node for node in inside if isinstance(node, n.If | n.Switch)]
    handles = bookkeeping_variables(program) if choices else set()
    verdicts: set[str] = set()
    for choice in choices:
        if not find_referenced_names([branch.test for branch in choice.branches]) & handles:
            verdicts |= _verdicts(choice)  # unlike a test of whether a file has opened

    return {"fixed": _labels(outside), "conditional": _labels(inside), "verdicts": sorted(verdicts)}


def _labels(nodes: list[Node]) -> list[str]:
    speakers = [node for node in nodes if type(node) in (n.Index, n.Command, n.Assign)]
    return sorted({piece for x in speakers for text in _labels_in(x) for piece in _fragments(text)})
