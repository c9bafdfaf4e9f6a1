"""Splitting strings at delimiters, and joining them again."""

from functools import lru_cache
lazy import re

from pyoctave.runtime.builtin import builtin, make_usage_error
from pyoctave.values.conversion import (
    count_elements,
    get_char_rows,
    get_shape,
    make_char_matrix,
    to_condition,
    to_octave_string,
)
from pyoctave.values.errors import OctaveError
from pyoctave.values.escapes import expand_escapes
from pyoctave.values.predicates import is_cellstr, is_char, is_string
from pyoctave.values.quote_kind import copy_quote_kind
from pyoctave.values.types import BuiltinResult, Cell, Value
from pyoctave_stdlib.strings.text import (
    EMPTY_STRING,
    WHITESPACE,
    make_char_row,
    to_char_value,
    to_single_string,
)
lazy from pyoctave_stdlib.strings.patterns import compile_pattern


def _parse_split_options(options: tuple[Value, ...]) -> tuple[bool, bool]:
    """Return True if runs of delimiters count as one, and whether they are regular expressions."""
    collapse, is_pattern = True, False
    if options and not is_char(options[0]):
        collapse, options = to_condition(options[0]), options[1:]
    if len(options) % 2 or not all(map(is_string, options[::2])):
        raise make_usage_error("strsplit")
    for option, value in zip(map(to_octave_string, options[::2]), options[1::2]):
        if option.lower() == "collapsedelimiters":
            collapse = to_condition(value)
        elif option.lower() == "delimitertype":
            kind = to_octave_string(value).lower() if is_string(value) else "?"
            is_pattern = not "simple".startswith(kind)
            if is_pattern and not "regularexpression".startswith(kind):
                identifier = "Octave:strsplit:invalid_delimitertype"
                raise OctaveError("strsplit: Invalid DELIMITERTYPE", identifier)
        else:
            identifier = "Octave:strsplit:invalid_parameter_name"
            raise OctaveError(f"strsplit: invalid parameter name, '{option}'", identifier)
    return collapse, is_pattern


@lru_cache(maxsize=128)
def _compile_delimiter_pattern(
    delimiters: tuple[str, ...], collapse: bool, is_pattern: bool
) -> re.Pattern[str]:
    any_of = "|".join(
        delimiters if is_pattern else [re.escape(expand_escapes(d)) for d in delimiters]
    )
    source = f"(?:{any_of})+" if collapse else any_of
    return compile_pattern("regexp", source, re.DOTALL, False).compiled


@builtin
def strsplit(s: Value, *options: Value, nout: int) -> BuiltinResult:
    """[parts, matches] = strsplit (s), strsplit (s, delimiter, option, value, ...)

    Split a string at a delimiter, or at any in a cell array; by default at white space. Runs of
    delimiters count as one unless "CollapseDelimiters" is false. "DelimiterType" may be
    "RegularExpression".

    Example: strsplit ('a,b,c', ',')
    """
    if not options or type(options[0]) is bool:
        options = (Cell.of(WHITESPACE), *options)
    delimiter = options[0]
    if (
        isinstance(s, str)
        and isinstance(delimiter, str)
        and delimiter
        and "\\" not in delimiter
        and len(options) == 1
        and nout < 2
    ):
        parts = s.split(delimiter)
        if "" in parts:
            parts[1:-1] = filter(None, parts[1:-1])
        return Cell.of(parts)
    collapse, is_pattern = _parse_split_options(options[1:])
    if not is_char(s) or not (is_char(delimiter) or is_cellstr(delimiter)):
        raise OctaveError("strsplit: S and DEL must be string values")
    if not is_string(s):
        raise OctaveError("strsplit: S must be a char row vector")
    delimiters = tuple(
        map(to_octave_string, delimiter.items() if isinstance(delimiter, Cell) else [delimiter])
    )
    text, parts, matches, offset = to_octave_string(s), [], [], 0
    for match in _compile_delimiter_pattern(delimiters, collapse, is_pattern).finditer(text):
        if match[0]:
            parts.append(text[offset : match.start()])
            matches.append(match[0])
            offset = match.end()
    return Cell.of([*parts, text[offset:]]), Cell.of(matches)


@builtin
def ostrsplit(s: Value, separators: Value, strip_empty: Value = False) -> BuiltinResult:
    """parts = ostrsplit (s, separators), ostrsplit (s, separators, strip_empty)

    Split a string at each of the characters in SEPARATORS.

    Example: ostrsplit ('a:b;c', ':;')
    """
    if not is_char(s) or not is_char(separators):
        raise OctaveError("ostrsplit: S and SEP must be string values")
    if not count_elements(s):
        return Cell.from_shape((0, 0))
    # No string holds a character above 255, so one can mark the cuts.
    cut = "\u0100"
    text = cut.join(get_char_rows(s))
    parts = text.translate(dict.fromkeys(map(ord, to_octave_string(separators)), cut)).split(cut)
    return Cell.of(filter(None, parts) if to_condition(strip_empty) else map(make_char_row, parts))


@builtin
def split(s: Value, delimiter: Value) -> BuiltinResult:
    """rows = split (s, delimiter)

    Split a string at a delimiter into the rows of a padded char matrix.

    Example: split ('one,three', ',')
    """
    if not is_string(s) or not is_string(delimiter):
        raise OctaveError("split: both arguments must be strings")
    return make_char_matrix(
        to_octave_string(s).split(to_octave_string(delimiter))
        if count_elements(delimiter)
        else to_octave_string(s)
    )


def _split_first_token(text: str, delimiters: str) -> tuple[str, str]:
    token = text = text.lstrip(delimiters)
    for delimiter in delimiters:
        if delimiter in token:
            token = token[: token.index(delimiter)]
    return token, text[len(token) :]


@builtin
def strtok(s: Value, delimiters: Value = WHITESPACE) -> BuiltinResult:
    """[token, rest] = strtok (s), strtok (s, delimiters)

    The first word of a string, and what follows it. Words end at any of the delimiters, by default
    at white space.

    Example: [first, rest] = strtok ('one two three')
    """
    if isinstance(s, str) and isinstance(delimiters, str) and s and delimiters:
        token, rest = _split_first_token(s, delimiters)
        return type(s)(token) or copy_quote_kind(s, make_char_row("")), type(s)(
            rest
        ) or EMPTY_STRING
    stops = to_octave_string(to_char_value(delimiters)) or WHITESPACE
    if is_char(s):
        if not count_elements(s):
            return EMPTY_STRING, EMPTY_STRING
        if not is_string(s) and get_shape(s) != (count_elements(s), 1):
            raise OctaveError("strtok: STR cannot be a 2-D character array")
        to_value = make_char_row if is_string(s) else make_char_matrix
        token, rest = _split_first_token(to_octave_string(s), stops)
        remainder = copy_quote_kind(s, to_value(rest)) if rest else EMPTY_STRING
        return copy_quote_kind(s, to_value(token)), remainder
    if not is_cellstr(s):
        raise OctaveError("strtok: STR must be a string or cell array of strings")
    pairs = [_split_first_token(to_single_string(item), stops) for item in s.items()]
    tokens, remainders = [pair[0] for pair in pairs], [pair[1] or EMPTY_STRING for pair in pairs]
    return Cell.of(tokens, s.shape), Cell.of(remainders, s.shape)


@builtin
def strjoin(parts: Value, delimiter: Value = " ") -> BuiltinResult:
    """s = strjoin (parts), strjoin (parts, delimiter)

    Join the strings of a cell array, with a delimiter between them: by default a space.

    Example: strjoin ({'a', 'b', 'c'}, ', ')
    """
    if not is_cellstr(parts) or not (is_char(delimiter) or is_cellstr(delimiter)):
        raise make_usage_error("strjoin")
    strings = list(map(to_octave_string, parts.items()))
    if len(strings) == 1:
        return strings[0]
    if not isinstance(delimiter, Cell):
        return expand_escapes(to_octave_string(delimiter)).join(strings)
    between = list(map(to_octave_string, delimiter.items()))
    if len(between) == 1:
        return between[0].join(strings)
    if len(between) != len(strings) - 1:
        raise OctaveError(
            "strjoin: the number of delimiters does not match the number of strings",
            "Octave:strjoin:cellstring_delimiter_mismatch",
        )
    return "".join(map(str.__add__, strings, [*between, ""]))
