"""Finding and replacing plain text."""

from collections.abc import Callable
from itertools import starmap
lazy import re

lazy import numpy as np

from pyoctave.runtime.arguments import parse_string_arg, parse_string_list_arg
from pyoctave.runtime.builtin import MATLAB_PACKAGE, builtin, declare, make_usage_error
from pyoctave.values.conversion import (
    count_elements,
    decode_octave_string,
    get_shape,
    to_cell,
    to_condition,
    to_octave_string,
)
from pyoctave.values.errors import OctaveError
from pyoctave.values.predicates import is_array, is_cellstr, is_char, is_string
from pyoctave.values.types import BuiltinResult, Cell, Value, make_empty_matrix
from pyoctave_stdlib.strings.text import (
    make_double_row,
    make_logical_array,
    map_cell,
    map_strings,
    to_char_value,
    to_string_cell,
    transform_chars,
    zip_cells,
)
lazy from pyoctave.runtime.interpreter import Interpreter


def find_occurrences(string: str, pattern: str, overlaps: bool = True) -> list[int]:
    """Return the one-based start indices of `pattern` in `string`."""
    indices: list[int] = []
    skip = 0 if overlaps else len(pattern) - 1
    index = string.find(pattern) + 1 if pattern else 0
    while index:
        indices.append(index)
        index = string.find(pattern, index + skip) + 1
    return indices


def _replace_occurrences(string: str, old: str, new: str, overlaps: bool = True) -> str:
    if not old or old not in string:
        return str(string)
    # A pattern can overlap itself only if its first character comes again.
    if not overlaps or old.count(old[0]) == 1:
        return string.replace(old, new)
    starts = find_occurrences(string, old)
    ends = [0, *(start + len(old) - 1 for start in starts)]
    kept = [string[end : start - 1] for end, start in zip(ends, starts)]
    return new.join([*kept, string[ends[-1] :]])


def _parse_options(name: str, options: tuple[Value, ...], **settings: bool) -> dict[str, bool]:
    if len(options) % 2:
        raise make_usage_error(name)
    for option, value in zip(options[::2], options[1::2]):
        if not is_char(option):
            raise OctaveError(f"{name}: invalid optional argument{'s' * (name == 'strfind')}")
        if to_octave_string(option) not in settings:
            raise OctaveError(f"{name}: unknown option: {to_octave_string(option)}")
        settings[to_octave_string(option)] = to_condition(value)
    return settings


def _broadcast_cells(name: str, function: Callable[..., Value], *args: Value) -> Value:
    """Apply `function` to `args`, element by element if any of them is a cell array."""
    if Cell not in map(type, args):
        return function(*args)
    message = f"{name}: cell arguments must have matching sizes"
    groups, shape = zip_cells(list(map(to_cell, args)), message)
    return Cell.of(starmap(function, groups), shape)


@builtin
def strrep(s: Value, old: Value, new: Value, *options: Value) -> BuiltinResult:
    """t = strrep (s, old, new), strrep (..., "overlaps", false)

    Replace every OLD in a string by NEW. Cell arrays of strings are taken element by element.

    Example: strrep ('a cat', 'cat', 'dog')
    """
    if isinstance(s, str) and isinstance(old, str) and isinstance(new, str) and not options:
        return _replace_occurrences(s, old, new)
    overlaps = _parse_options("strrep", options, overlaps=True)["overlaps"]
    if not is_char(s) and not isinstance(s, Cell):
        raise OctaveError("strrep: S must be a string or cell array of strings")
    if not all(is_char(value) or is_cellstr(value) for value in (old, new)):
        raise OctaveError("strrep: PTN and REP arguments must be strings or cell arrays of strings")

    def replace_pattern(text: Value, pattern: Value, replacement: Value) -> Value:
        if not is_char(text):
            raise OctaveError("strrep: each element of S must be a string")
        return transform_chars(
            text,
            lambda row: _replace_occurrences(
                row, to_octave_string(pattern), to_octave_string(replacement), overlaps
            ),
        )

    if isinstance(s, Cell) and isinstance(old, str) and isinstance(new, str):
        return map_cell(
            lambda item: (
                _replace_occurrences(item, old, new, overlaps)
                if isinstance(item, str)
                else replace_pattern(item, old, new)
            ),
            s,
        )
    return _broadcast_cells("strrep", replace_pattern, s, old, new)


@builtin
def erase(s: Value, pattern: Value) -> BuiltinResult:
    """t = erase (s, pattern)

    Remove every occurrence of a pattern, or of each in a cell array of patterns.

    Example: erase ('a-b-c', '-')
    """
    error_message = "erase: STR must be a string or cell array of strings"
    if not is_char(s) and not is_cellstr(s):
        raise OctaveError(error_message)
    patterns = list(filter(None, parse_string_list_arg(pattern, "erase: PTN")))
    if len(patterns) == 1:
        return map_strings(lambda row: row.replace(patterns[0], ""), s, error_message)

    any_of = re.compile("|".join(map(re.escape, patterns)))
    return map_strings(lambda row: any_of.sub("", row), s, error_message)


def _make_index_row(indices: list[int]) -> Value:
    return make_double_row(indices) if indices else make_empty_matrix()


@builtin
def strfind(s: Value, pattern: Value, *options: Value) -> BuiltinResult:
    """idx = strfind (s, pattern), strfind (..., "overlaps", false, "forcecelloutput", true)

    Where a pattern starts in a string, or in each string of a cell array.

    Example: strfind ('banana', 'an')
    """
    if isinstance(s, str) and isinstance(pattern, str) and not options:
        return _make_index_row(find_occurrences(s, pattern))
    settings = _parse_options("strfind", options, overlaps=True, forcecelloutput=False)
    if not is_char(pattern) and not is_cellstr(pattern):
        raise OctaveError("strfind: PATTERN must be a string or cell array of strings")
    if not is_char(s) and not isinstance(s, Cell):
        raise OctaveError("strfind: first argument must be a string or cell array of strings")

    def find_pattern(text: Value, substring: Value) -> Value:
        if not is_char(text):
            raise OctaveError("strfind: each element of CELLSTR must be a string")
        return _make_index_row(
            find_occurrences(
                to_octave_string(text), to_octave_string(substring), settings["overlaps"]
            )
        )

    indices = _broadcast_cells("strfind", find_pattern, s, pattern)
    return to_cell(indices) if settings["forcecelloutput"] else indices


@builtin
def findstr(s: Value, t: Value, overlap: Value = True) -> BuiltinResult:
    """idx = findstr (s, t), findstr (s, t, overlap)

    Where the shorter of two strings starts in the longer.

    Example: findstr ('banana', 'an')
    """
    if any(min(get_shape(value)) > 1 for value in (s, t)):
        raise OctaveError("findstr: arguments must have only one non-singleton dimension")
    pattern, text = sorted(
        (to_octave_string(to_char_value(t)), to_octave_string(to_char_value(s))), key=len
    )
    return _make_index_row(find_occurrences(text, pattern, to_condition(overlap)))


@builtin
def index(s: Value, t: Value, direction: Value = "first") -> BuiltinResult:
    """n = index (s, t), index (s, t, "last")

    Where T first starts in S, or 0 if it is not there.

    Example: index ('banana', 'an')
    """
    texts = (
        s
        if is_string(s)
        else to_string_cell(s, "index: S must be a string, string array, or cellstr")
    )
    if not is_char(t) and not is_cellstr(t):
        raise OctaveError("strfind: PATTERN must be a string or cell array of strings")
    end = direction.lower() if isinstance(direction, str) else ""
    if end not in ("first", "last"):
        raise OctaveError('index: DIRECTION must be either "first" or "last"')
    find = str.find if end == "first" else str.rfind

    def find_index(text: Value, substring: Value) -> float:
        return (
            find(to_octave_string(text), to_octave_string(substring)) + 1.0
            if count_elements(substring)
            else 0.0
        )

    if isinstance(texts, str) and isinstance(t, str):
        return find_index(texts, t)
    indices = _broadcast_cells("strfind", find_index, texts, t)
    if not isinstance(indices, Cell):
        return indices
    return np.array(indices.items(), float).reshape(indices.shape, order="F")


@builtin
def rindex(s: Value, t: Value) -> BuiltinResult:
    """n = rindex (s, t)

    Where T last starts in S, or 0 if it is not there.

    Example: rindex ('banana', 'an')
    """
    return index(s, t, "last")


@builtin
def strchr(
    s: Value, substring: Value, *limits: Value, interp: Interpreter, nout: int
) -> BuiltinResult:
    """idx = strchr (s, chars), strchr (s, chars, n, direction), [i, j] = strchr (...)

    Where a string holds any of the given characters. N and DIRECTION are those of find.

    Example: strchr ('hello', 'aeiou')
    """
    if not is_char(s):
        raise OctaveError("strchr: STR argument must be a string or string array")
    members = set(parse_string_arg(substring, "strchr: CHARS argument"))
    mask = make_logical_array(map(members.__contains__, to_octave_string(s)), get_shape(s))
    return interp.call(
        "find", mask if count_elements(s) else make_logical_array([], (0, 1)), *limits, nout=nout
    )


@builtin
def strmatch(start: Value, candidates: Value, exact: Value | None = None) -> BuiltinResult:
    """idx = strmatch (s, candidates), strmatch (s, candidates, "exact")

    The numbers of the rows or cells that begin with S, or that equal it.

    Example: strmatch ('ap', {'apple', 'pear', 'apricot'})
    """
    if is_cellstr(start):
        if count_elements(start) != 1:
            raise OctaveError("strmatch: a cell array S must contain only one string")
        (start,) = start.items()
    substring = parse_string_arg(start, "strmatch: S").rstrip(" \0")
    test = str.__eq__ if is_char(exact) and to_octave_string(exact) == "exact" else str.startswith
    rows = parse_string_list_arg(candidates, "strmatch: A")
    indices = [k for k, row in enumerate(rows, 1) if test(row.rstrip(" \0"), substring)]
    return np.array(indices, float).reshape(-1, 1) if indices else make_empty_matrix()


def _parse_ignore_case(name: str, options: tuple[Value, ...]) -> bool:
    if not options:
        return False
    if len(options) != 2:
        raise make_usage_error(name)
    option, flag = options
    if not is_string(option) or not "ignorecase".startswith(
        to_octave_string(option).lower() or "?"
    ):
        raise OctaveError(f'{name}: third input must be "IgnoreCase"')
    if not is_array(flag) or count_elements(flag) != 1:
        raise OctaveError(f'{name}: "IgnoreCase" value must be a logical scalar')
    return to_condition(flag)


def _make_pattern_predicate(
    name: str, test: Callable[[str, str], bool], padding: str
) -> Callable[..., Value]:
    """Return the builtin `name`. It strips trailing `padding` from char arrays before `test`."""

    def function(s: Value, pattern: Value, *options: Value) -> Value:
        if isinstance(s, str) and isinstance(pattern, str) and not options:
            return test(s.rstrip(padding), pattern.rstrip(padding))
        texts, patterns = (
            [
                text.rstrip(padding * is_char(value))
                for text in parse_string_list_arg(value, f"{name}: {argument_label}")
            ]
            for value, argument_label in ((s, "STR"), (pattern, "PATTERN"))
        )
        if _parse_ignore_case(name, options):
            texts, patterns = (
                [decode_octave_string(x).lower() for x in side] for side in (texts, patterns)
            )
        flags = (any(test(text, substring) for substring in patterns) for text in texts)
        return make_logical_array(flags, s.shape if isinstance(s, Cell) else (len(texts), 1))

    return function


for _name, _test, _padding, _meaning in (
    ("startsWith", str.startswith, " \0", "starts with"),
    ("endsWith", str.endswith, " \0", "ends with"),
    ("contains", str.__contains__, "", "contains"),
):
    declare(
        _name,
        _make_pattern_predicate(_name, _test, _padding),
        f"""tf = {_name} (s, pattern), {_name} (s, pattern, "IgnoreCase", true)

        True for each string that {_meaning} the pattern, or any of a cell array of patterns.

        Example: {_name} ({{'anna', 'bob'}}, 'a')
        """,
        MATLAB_PACKAGE if _name == "contains" else "",
    )


@builtin(package=MATLAB_PACKAGE)
def strlength(s: Value) -> BuiltinResult:
    """n = strlength (s)

    The number of characters in a string, or in each string of a cell array.

    Example: strlength ({'one', 'three'})
    """
    lengths = [
        float(len(decode_octave_string(text)))
        for text in parse_string_list_arg(s, "strlength: STR")
    ]
    if isinstance(s, str):
        return lengths[0]
    return np.array(lengths).reshape(s.shape if isinstance(s, Cell) else (-1, 1), order="F")
