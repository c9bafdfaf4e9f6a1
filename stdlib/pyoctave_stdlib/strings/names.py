"""Making valid and distinct names out of strings."""

import re
import sys
from collections import Counter
from collections.abc import Callable, Container

from pyoctave.runtime.arguments import parse_integer_arg, parse_option_pairs, parse_string_arg
from pyoctave.runtime.builtin import builtin
from pyoctave.syntax.tokens import RESERVED
from pyoctave.values.conversion import to_numeric_array, to_octave_string
from pyoctave.values.errors import OctaveError
from pyoctave.values.predicates import is_array, is_cellstr, is_char, is_numeric, is_string
from pyoctave.values.types import BuiltinResult, Cell, DoubleQuoted, Value
from pyoctave_stdlib.strings.identifiers import is_name
from pyoctave_stdlib.strings.text import make_logical_array

_REPLACEMENTS: dict[str, Callable[[re.Match[str]], str]] = {
    "underscore": lambda match: "_",
    "delete": lambda match: "",
    "hex": lambda match: f"0x{ord(match[0]):02X}",
}


def _parse_names(value: Value, argument_label: str) -> list[str]:
    if not is_char(value) and not is_cellstr(value):
        raise OctaveError(f"{argument_label} must be a string or cellstr")
    return list(map(to_octave_string, value.items() if isinstance(value, Cell) else [value]))


def _make_rename_outputs(original: Value, old: list[str], new: list[str]) -> tuple[Value, Value]:
    """Return the `new` names in the form of `original`, and a mask of the changed ones."""
    if not isinstance(original, Cell):
        return new[0], new != old
    return Cell.of(new, original.shape), make_logical_array(
        map(str.__ne__, old, new), original.shape
    )


def _to_camel_case(name: str) -> str:
    return re.sub(r"(?a)\s+([a-zA-Z])", lambda match: match[1].upper(), name)


def _sanitize_name(name: str, style: str, prefix: str) -> str:
    if is_name(name):
        return str(name)
    if name in RESERVED:
        return prefix + name.capitalize()
    joined = re.sub(r"(?a)\s", "", _to_camel_case(name.lstrip()))
    cleaned = re.sub(r"(?a)\W", _REPLACEMENTS[style], joined)
    has_valid_start = re.match(r"[a-zA-Z_]", cleaned if style == "delete" else joined)
    return cleaned if has_valid_start and cleaned not in RESERVED else prefix + cleaned


@builtin("matlab.lang.makeValidName")
def make_valid_name(s: Value, *options: Value) -> BuiltinResult:
    """[name, changed] = matlab.lang.makeValidName (s, "ReplacementStyle", style, "Prefix", p)

    Turn strings into valid variable names. The style for other characters is "underscore",
    "delete" or "hex"; the prefix goes before names that would not start with a letter.

    Example: matlab.lang.makeValidName ('2nd mark')
    """
    names = _parse_names(s, "makeValidName: STR")
    style, prefix = "underscore", "x"
    unpaired = "property/value options must occur in pairs"
    for option, value in parse_option_pairs(options, "makeValidName", "option argument", unpaired):
        word = option.lower()
        if word == "replacementstyle":
            style = parse_string_arg(value, "makeValidName: 'ReplacementStyle' value").lower()
            if style not in _REPLACEMENTS:
                raise OctaveError(f"makeValidName: invalid 'ReplacementStyle' value '{style}'")
        elif word == "prefix":
            prefix = parse_string_arg(value, "makeValidName: 'Prefix' value")
            if not is_name(prefix):
                raise OctaveError(f"makeValidName: invalid 'Prefix' value '{prefix}'")
        else:
            raise OctaveError(f"makeValidName: unknown property '{word}'")
    return _make_rename_outputs(s, names, [_sanitize_name(name, style, prefix) for name in names])


def _find_unused_name(
    stem: str, mark: str, taken: Container[str], used: Counter[str], max_length: int
) -> str:
    """Return `stem` with the first numeric suffix not in `taken`. `used` caches the counters."""
    while True:
        used[stem] += 1
        suffix = f"{mark}{used[stem]}"
        if len(suffix) >= max_length:
            raise OctaveError("makeUniqueStrings: cannot create unique elements within MAXLENGTH")
        if (name := stem[: max_length - len(suffix)] + suffix) not in taken:
            return name


@builtin("matlab.lang.makeUniqueStrings")
def make_unique_strings(
    s: Value, excluded: Value | None = None, longest: Value | None = None
) -> BuiltinResult:
    """[names, changed] = matlab.lang.makeUniqueStrings (s, excluded, maxlength)

    Add _1, _2 and so on to strings that repeat or are excluded. EXCLUDED may instead give the
    positions of the strings that may be changed.

    Example: matlab.lang.makeUniqueStrings ({'a', 'a', 'b'})
    """
    old = _parse_names(s, "makeUniqueStrings: STR")
    max_length = (
        sys.maxsize
        if longest is None
        else parse_integer_arg(longest, "makeUniqueStrings: MAXLENGTH", 1)
    )
    selected_indices, seen = list(range(len(old))), set[str]()
    if is_char(excluded) or is_cellstr(excluded):
        seen.update(_parse_names(excluded, "makeUniqueStrings: EX"))
    elif is_array(excluded):
        selected_indices = _parse_selection(excluded, len(old))
        seen.update(old[k] for k in set(range(len(old))) - set(selected_indices))
    elif excluded is not None:
        raise OctaveError("makeUniqueStrings: invalid input")
    new, used = old.copy(), Counter[str]()
    taken = seen | {old[k][:max_length] for k in selected_indices}
    for k in selected_indices:
        new[k] = old[k][:max_length]
        if new[k] in seen:
            new[k] = _find_unused_name(new[k], "_", taken, used, max_length)
        if isinstance(s, Cell):
            new[k] = type(old[k])(new[k])
        seen.add(new[k])
        taken.add(new[k])
    return _make_rename_outputs(s, old, new)


def _parse_selection(positions: Value, size: int) -> list[int]:
    listed = to_numeric_array(positions).ravel("F").tolist()
    if not is_numeric(positions):
        if len(listed) != size:
            raise OctaveError(
                "makeUniqueStrings: STR and logical array EX must have the same length"
            )
        return [k for k, flag in enumerate(listed) if flag]
    if not set(listed) <= set(range(1, size + 1)):
        raise OctaveError("makeUniqueStrings: invalid array of indices EX")
    return [int(position) - 1 for position in listed]


@builtin
def genvarname(s: Value, excluded: Value | None = None) -> BuiltinResult:
    """name = genvarname (s), genvarname (s, excluded)

    Valid variable names that differ from each other and from the excluded ones.

    Example: genvarname ('x', {'x', 'x1'})
    """
    old = _parse_names(s, "genvarname: STR")
    if is_char(s) and not is_string(s):
        raise OctaveError("genvarname: if more than one STR is given, it must be a cellstr")
    taken = set() if excluded is None else set(_parse_names(excluded, "genvarname: EXCLUSIONS"))
    new, used = [], Counter[str]()
    for text in old:
        name = re.sub(r"(?a)\W", "_", text)
        if name in RESERVED:
            name = "x" + name.capitalize()
        else:
            name = type(text)(name if name[:1].isalpha() else "x" + name)
        if name in taken:
            name = DoubleQuoted(_find_unused_name(name, "", taken, used, sys.maxsize))
        new.append(name)
        taken.add(new[-1])
    return _make_rename_outputs(s, old, new)[0]
