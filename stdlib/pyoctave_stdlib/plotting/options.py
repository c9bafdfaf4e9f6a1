"""The scanner that separates data, flags, line formats and property/value pairs."""

from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal

from pyoctave.graphics.property_access import parse_property_pairs
from pyoctave.values.conversion import to_octave_string
from pyoctave.values.predicates import is_string
from pyoctave.values.types import Struct, Value
from pyoctave_stdlib.plotting.formats import Style

type Token = tuple[Literal["data", "flag", "format", "pairs"], Any]
type FormatParser = Callable[[str], Style | None]


@dataclass(slots=True)
class Options:
    """The arguments that follow the leading data of a command. `flags` are in lower case."""

    data: list[Value] = field(default_factory=list)
    flags: list[str] = field(default_factory=list)
    style: Style = field(default_factory=dict)
    pairs: list[tuple[str, Value]] = field(default_factory=list)


def scan_arguments(
    function_name: str,
    args: Sequence[Value],
    flags: Collection[str] = (),
    parse_format: FormatParser | None = None,
) -> Iterator[Token]:
    """Classify `args` from left to right.

    A property name consumes the next argument, so a value is never read as a flag or a format.
    """
    index = 0
    while index < len(args):
        arg, length = args[index], 1
        if isinstance(arg, Struct):
            yield "pairs", parse_property_pairs([arg], function_name)
        elif not is_string(arg):
            yield "data", arg
        elif flags and to_octave_string(arg).lower() in flags:
            yield "flag", to_octave_string(arg).lower()
        elif parse_format and (style := parse_format(to_octave_string(arg))) is not None:
            yield "format", style
        else:
            length = 2
            yield "pairs", parse_property_pairs(args[index : index + length], function_name)
        index += length
