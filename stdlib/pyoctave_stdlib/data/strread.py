"""strread and textread, which split text into words and distribute them over columns."""

import re
from math import inf, nan
from typing import Any

from pyoctave.runtime.arguments import parse_option_pairs, parse_real_arg, parse_string_list_arg
from pyoctave.runtime.builtin import builtin
from pyoctave.values.conversion import count_elements, from_ndarray, to_octave_string
from pyoctave.values.errors import OctaveError, warn
from pyoctave.values.escapes import expand_template_escapes
from pyoctave.values.predicates import is_char, is_numeric
from pyoctave.values.types import BuiltinResult, Value, make_empty_matrix
from pyoctave_stdlib.data.fields import parse_number
from pyoctave_stdlib.data.text_files import iterate_blocks, open_text_stream, pad_rows
from pyoctave_stdlib.data.textscan import DELIMITER_LITERALS, Field, make_column_array, parse_fields
lazy from pyoctave.runtime.interpreter import Interpreter

_COMMENT_STYLES = {"c": ["/*", "*/"], "c++": ["//"], "shell": ["#"], "matlab": ["%"]}
_COMMENT_STYLES["octave"] = ["#"]
_DEFAULTS: dict[str, Value] = {
    "delimiter": "",
    "whitespace": " \b\r\n\t",
    "endofline": "",
    "commentstyle": "",
    "emptyvalue": nan,
    "multipledelimsasone": False,
    "treatasempty": "",
    "bufsize": 0.0,
}


def _parse_arguments(args: tuple[Value, ...]) -> tuple[float, dict[str, Value]]:
    """Return the repeat count of the format, and the options."""
    repeats = inf
    if args and is_numeric(args[0]):
        count, args = (
            parse_real_arg(args[0], "strread: N") if count_elements(args[0]) else inf,
            args[1:],
        )
        repeats = count if count >= 0 else inf
    unpaired = "options must come as pairs of a name and a value"
    pairs = parse_option_pairs(args, "strread", "PROP", unpaired)
    return repeats, {name.lower(): value for name, value in pairs}


def _remove_comments(text: str, style: Value) -> str:
    text = text.replace("\r\n", "\n")
    marks = parse_string_list_arg(style, "strread: commentstyle")
    opener, *closer = map(re.escape, _COMMENT_STYLES.get(marks[0].lower(), marks))
    if not opener:
        return text
    if closer:
        return re.sub(rf"(?s){opener}.*?(?:{closer[0]}|\Z)", "", text)
    return re.sub(rf"(?m)^[ \t]*{opener}.*\n?|{opener}.*", "", text)


class _WordSplitter:
    """Splits text into words as the options specify."""

    def __init__(self, options: dict[str, Value], keeps_blanks: bool = False) -> None:
        delimiters, blanks, line_ends = (
            expand_template_escapes("".join(parse_string_list_arg(options[key], f"strread: {key}")))
            for key in ("delimiter", "whitespace", "endofline")
        )
        self.has_delimiters = bool(delimiters)
        self.has_records = "\n" in blanks + line_ends and "\n" not in delimiters
        self._word = re.compile(f"[^ {re.escape(blanks + line_ends)}]+")
        is_space_delimited = " " in delimiters and " " in blanks  # then a run of them counts as one
        self._delimiters = delimiters.replace(" ", "") if is_space_delimited else delimiters
        self._breaks = self._delimiters + line_ends
        self._blanks = "".join(blank for blank in blanks if blank not in self._breaks)
        self._merges_delimiters = bool(options["multipledelimsasone"])
        self._inner_blanks = self._blanks
        if keeps_blanks and not is_space_delimited:
            self._inner_blanks = "\n" * ("\n" in self._blanks)

    def split(self, text: str) -> list[str]:
        if not self.has_delimiters:
            return self._word.findall(text)
        delimiters, blanks = self._delimiters, self._blanks
        if self._merges_delimiters and delimiters:
            run = f"([{re.escape(delimiters)}])[{re.escape(delimiters + blanks)}]+"
            text = re.sub(run, r"\1", text)
        pieces = re.split(f"[{re.escape(self._breaks)}]", text) if self._breaks else [text]
        pieces = [piece.strip(blanks) for piece in pieces]
        if not pieces[-1]:
            pieces.pop()
        if pieces and not pieces[0] and self._merges_delimiters:
            del pieces[0]
        if not self._inner_blanks:
            return pieces
        inner = re.compile(f"[{re.escape(self._inner_blanks)}]+")
        return [word.strip(blanks) for piece in pieces for word in inner.split(piece)]

    def split_rows(self, text: str) -> list[list[str]]:
        """Return the words of each line that is not blank.

        Tabs may enclose the empty cells of a row.
        """
        lines = [line for line in text.split("\n") if line.strip(self._blanks)]
        rows = list(map(self.split, lines))
        column_count = max(map(len, rows), default=0)
        for index, line in enumerate(lines):
            if not self.has_delimiters and len(rows[index]) < column_count == line.count("\t") + 1:
                rows[index] = [cell.strip() for cell in line.split("\t")]
        return rows

    def split_records(self, text: str, field_count: int) -> list[str]:
        """Return the words of `text`. If it has a record on each line, short lines are padded."""
        words = self.split(text)
        line_count = text.count("\n") + (not text.endswith("\n"))
        if not self.has_records or field_count < 2 or line_count < 2:
            return words
        has_open_line = self.has_delimiters and any(
            f"{delimiter}\n" in text for delimiter in "\n" + self._delimiters
        )
        if len(words) == line_count * field_count and not has_open_line:
            return words
        rows = self.split_rows(text)
        rows = [row if any(row[field_count:]) else row[:field_count] for row in rows]
        full_count = sum(len(row) == field_count for row in rows)
        long_rows = [row for row in rows if len(row) > field_count]
        uneven_row = next((row for row in long_rows if len(row) % field_count), None)
        if uneven_row and self.has_delimiters and 2 * full_count > len(rows):
            raise OctaveError(
                f"strread: the line that starts with '{uneven_row[0]}' has {len(uneven_row)} "
                f"fields, but FORMAT and the other lines have {field_count}"
            )
        if long_rows or not full_count:
            return words
        # Like Octave, leave the last record short unless a line end closes it.
        return [word for row in rows[:-1] for word in row + [""] * (field_count - len(row))] + rows[
            -1
        ]


def _split_field(word: str, field: Field, after: Field | None) -> tuple[str, str]:
    """Return a field's part of a word, and the rest. A width or a literal may leave some."""
    if field.literal:
        end = len(field.literal) if word.startswith(field.literal) else len(word)
    elif after and after.literal in DELIMITER_LITERALS and word.startswith(after.literal):
        end = 0  # an empty cell
    elif after and after.literal and after.literal in word[1:]:
        end = word.index(after.literal, 1)
    else:
        end = field.width or len(word)
    return word[:end], word[end:].lstrip()


def _distribute_words(words: list[str], fields: list[Field], repeats: float) -> list[list[str]]:
    """Return the text for each field. The first record shows which fields share a word."""
    pairs = list(zip(fields, [*fields[1:], None], strict=True))
    word_indices, word_index, rest = [], -1, ""
    for pair in pairs:
        if not rest:
            word_index += 1
            rest = words[word_index] if word_index < len(words) else ""
        word_indices.append(word_index)
        rest = _split_field(rest, *pair)[1]
    stride = word_index + 1
    words = words[: int(min(len(words), repeats * stride))]
    rests = [words[word_index::stride] for word_index in range(stride)]
    columns = []
    for word_index, pair in zip(word_indices, pairs, strict=True):
        parts = [_split_field(word, *pair) for word in rests[word_index]]
        columns.append([part for part, _ in parts])
        rests[word_index] = [rest for _, rest in parts]
    return columns


def _create_column(words: list[str], field: Field, options: dict[str, Value]) -> Value:
    if field.kind == "cell":
        return from_ndarray(make_column_array(words, "cell"))
    empty_value = parse_real_arg(options["emptyvalue"], "strread: emptyvalue")
    empty = {"", *parse_string_list_arg(options["treatasempty"], "strread: treatasempty")}
    values: list[Any] = [
        empty_value if word in empty else parse_number(word.rstrip(",")) for word in words
    ]
    values = [nan if value is None else value for value in values]
    if field.precision is not None:
        values = [round(value.real, field.precision) for value in values]
    return from_ndarray(make_column_array(values, "double" if field.kind == "double" else "int32"))


def _read_columns(
    text: str, template: str, repeats: float, specified_options: dict[str, Value], nout: int
) -> tuple[Value, ...]:
    for key in specified_options.keys() - _DEFAULTS.keys():
        warn(f"strread: unknown property '{key}'")
    if "bufsize" in specified_options:
        warn("strread: property 'bufsize' is not implemented")
    options = _DEFAULTS | specified_options
    template = expand_template_escapes(template).strip()
    if not re.search(r"%[*\d.]*[dufnsqc[]", template or "%f"):
        raise OctaveError("strread.m: no valid format conversion specifiers found")
    fields = parse_fields("%f" * max(nout, 1) if template in ("", "%f") else template)
    if any(field.letter not in ("", "d", "u", "f", "n", "s") for field in fields):
        raise OctaveError(
            "strread: %q, %c, %[] or bit width format specifiers are not supported yet"
        )
    kept = [field for field in fields if field.is_kept]
    if len(kept) != max(nout, 1):
        raise OctaveError(
            "strread: the number of output variables must match that specified by FORMAT"
        )
    if not text:
        return (make_empty_matrix(),) * len(kept)
    has_text = any(field.letter == "s" for field in fields)
    splitter = _WordSplitter(options, keeps_blanks=has_text)
    content = _remove_comments(text, options["commentstyle"])
    has_word_per_field = not any(field.literal or field.width for field in fields)
    words = splitter.split_records(content, len(fields) if has_word_per_field else 0)
    columns = _distribute_words(words, fields, repeats)
    length = len(columns[0]) if text.endswith("\n") else 0
    return tuple(
        _create_column(column + [""] * (length - len(column)), field, options)
        for field, column in zip(fields, columns, strict=True)
        if field.is_kept
    )


@builtin
def strread(string: Value, template: Value = "", *args: Value, nout: int) -> BuiltinResult:
    """[a, b, ...] = strread (str, format, repeat, name, value, ...)

    Read the words of a string into columns, one output for each %s, %f or %d. The options are
    "delimiter", "whitespace", "commentstyle", "emptyvalue", "treatasempty", "endofline" and
    "multipledelimsasone". `textscan` does more.

    Example: [names, marks] = strread ("ana 17 rui 14", "%s %f")
    """
    if not is_char(string) or not is_char(template):
        raise OctaveError("strread: STR and FORMAT arguments must be strings")
    return _read_columns(
        to_octave_string(string), to_octave_string(template), *_parse_arguments(args), nout
    )


@builtin
def textread(
    file: Value, template: Value | None = None, *args: Value, interp: Interpreter, nout: int
) -> BuiltinResult:
    """[a, b, ...] = textread (file, format, repeat, name, value, ...), m = textread (file, "")

    Like `strread`, for a file, with the further option "headerlines". An empty format reads a
    table of numbers as one matrix.

    Example: dlmwrite ("table.txt", [1, 2; 3, 4], " "); [x, y] = textread ("table.txt", "%f %f")
    """
    if not is_char(file) or not (template is None or is_char(template)):
        raise OctaveError("textread: FILENAME and FORMAT arguments must be strings")
    repeats, options = _parse_arguments(args)
    header_lines = parse_real_arg(options.pop("headerlines", 0.0), "textread: headerlines")
    message = f"textread: could not open '{to_octave_string(file)}' for reading"
    with open_text_stream(interp, to_octave_string(file), "fopen", message) as source:
        while header_lines > 0 and source.read_line() is not None:
            header_lines -= 1
        text = "".join(iterate_blocks(source))
    if not text:
        warn("textread: empty file")
        return (make_empty_matrix(),) * max(nout, 1)
    if "delimiter" in options:
        options = {"endofline": "\n"} | options
    if template is not None and not count_elements(template) and nout < 2:
        return _read_table(text, repeats, _DEFAULTS | {"emptyvalue": 0.0} | options)
    return _read_columns(text, to_octave_string(template or ""), repeats, options, nout)


def _read_table(text: str, repeats: float, options: dict[str, Value]) -> Value:
    empty_value = parse_real_arg(options["emptyvalue"], "textread: emptyvalue")
    rows = _WordSplitter(options).split_rows(_remove_comments(text, options["commentstyle"]))
    if rows and repeats < sum(map(len, rows)):  # here it counts values, not rows
        full_row_count, rest = divmod(int(repeats), len(rows[0]))
        rows = rows[:full_row_count] + [
            row[:rest] for row in rows[full_row_count : full_row_count + bool(rest)]
        ]
    values = [
        [parse_number(word.rstrip(",")) if word else empty_value for word in row] for row in rows
    ]
    return from_ndarray(
        pad_rows([[nan if item is None else item for item in row] for row in values], empty_value)
    )
