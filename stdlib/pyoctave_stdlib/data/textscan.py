"""textscan: reading columns of numbers and text."""

import re
from collections.abc import Iterable
from copy import copy
from itertools import groupby, islice
from math import inf, nan
from typing import Any, NamedTuple

lazy import numpy as np

from pyoctave.runtime.arguments import parse_real_arg, parse_string_arg, parse_string_list_arg
from pyoctave.runtime.builtin import builtin
from pyoctave.values.conversion import (
    cast,
    count_elements,
    from_ndarray,
    get_type_name,
    to_octave_string,
)
from pyoctave.values.errors import OctaveError, make_unsupported_error
from pyoctave.values.escapes import expand_template_escapes
from pyoctave.values.predicates import is_array, is_cellstr, is_char, is_numeric_or_logical
from pyoctave.values.types import BuiltinResult, Cell, NDArray, Value, make_object_array
from pyoctave_stdlib.io.file_table import FileTable
from pyoctave_stdlib.io.read_diagnostics import ReadPosition
from pyoctave_stdlib.io.scanf_format import compile_character_class
from pyoctave_stdlib.io.streams import FileStream, TextBuffer
lazy from pyoctave.runtime.interpreter import Interpreter

_FIELD = re.compile(
    r"""\s+ | (?P<literal>(?:[^%\s]|%%)+)
    | %(?P<star>\*?)(?:(?P<width>\d{1,9})(?:\.(?P<precision>\d{1,9}))?)?
      (?P<letter>[du](?:8|16|32|64)?|f(?:32|64)?|[nsqc]|\[\^?+\]?+[^\]]*\])""",
    re.VERBOSE | re.ASCII,
)
_REAL = r"(?:(?:\d++\.?+\d*+|\.\d++)(?:[eEdD][-+]?\d++)?+|(?i:inf|nan))"
_NUMBER = re.compile(rf"([-+]?{_REAL}|[-+]?(?=[ij]\b))(?:([ij])|([-+]{_REAL}?)[ij])?", re.ASCII)
_FAST_PATH_NUMBER = r"[-+]?\d++\.?+\d*+(?:[eE][-+]?\d++)?+(?![-+dDij])"
_NEVER = "(?!)"
DELIMITER_LITERALS = (",", ";", "|")
# The lines that are examined to tell a table from a stream of values.
_PROBED_LINE_COUNT = 200


class Field(NamedTuple):
    """`letter` is "" for literal text. `kind` is the class of its column."""

    source_text: str
    letter: str
    kind: str
    is_kept: bool
    width: int
    precision: int | None

    @property
    def literal(self) -> str:
        return "" if self.letter else self.source_text.replace("%%", "%")


def parse_fields(template: str) -> list[Field]:
    """Return the conversions and literals of `template`."""
    fields, start = [], 0
    while start < len(template):
        if not (match := _FIELD.match(template, start)):
            raise OctaveError(f"textscan: '{template[start:][:2]}' is not a valid format specifier")
        start, letter = match.end(), match["letter"] or ""
        if letter or match["literal"]:
            precision = int(match["precision"]) if match["precision"] else None
            is_kept, width = bool(letter) and not match["star"], int(match["width"] or 0)
            fields.append(
                Field(match[0], letter, _get_column_class(letter), is_kept, width, precision)
            )
    if not any(field.letter for field in fields):
        raise OctaveError("textscan: no valid format conversion specifiers")
    return fields


def _get_column_class(letter: str) -> str:
    if letter[:1] in ("d", "u"):
        return f"{'u' * (letter[0] == 'u')}int{letter[1:] or 32}"
    return {"f": "double", "n": "double", "f64": "double", "f32": "single"}.get(letter, "cell")


class Options:
    def __init__(self, args: tuple[Value, ...]) -> None:
        self.delimiters: list[str] = []
        self.white_space, self.line_ends = " \b\t", ["\r\n", "\n", "\r"]
        self.comment: list[str] = []
        self.empty_words: list[str] = []
        self.empty_value: complex = nan
        self.header_lines = 0.0
        self.collects_output = self.merges_delimiters = False
        self.returns_on_error = True
        if len(args) % 2:
            given = len(args) // 2
            raise OctaveError(f"textscan: {given + 1} parameters given, but only {given} values")
        for number, (key, value) in enumerate(zip(args[::2], args[1::2], strict=True), 1):
            if not is_char(key):
                kind = get_type_name(key)
                raise OctaveError(
                    f"textscan: Invalid parameter type <{kind}> for parameter {number}"
                )
            self._set_option(to_octave_string(key).lower(), value)

    def _set_option(self, key: str, value: Value) -> None:
        if key == "delimiter":
            if not is_char(value) and not is_cellstr(value):
                raise OctaveError(
                    "textscan: Delimiters must be either a string or cell array of strings"
                )
            words = list(map(expand_template_escapes, parse_string_list_arg(value, "")))
            self.delimiters = list(words[0] if is_char(value) else filter(None, words))
        elif key == "whitespace":
            self.white_space = expand_template_escapes(
                parse_string_arg(value, "textscan: Whitespace")
            )
        elif key == "endofline":
            end = expand_template_escapes(parse_string_arg(value, "textscan: EndOfLine"))
            if len(end) > 1 and end != "\r\n":
                raise OctaveError("textscan: EndOfLine must be at most one character or '\\r\\n'")
            self.line_ends = self.line_ends if end == "\r\n" else list(end)
        elif key == "commentstyle":
            if not (is_char(value) or (is_cellstr(value) and count_elements(value) <= 2)):
                forms = "a string or cell array of one or two strings"
                raise OctaveError(f"textscan: CommentStyle must be either {forms}")
            self.comment = list(filter(None, parse_string_list_arg(value, "")))
        elif key == "treatasempty":
            self.empty_words = list(
                filter(None, parse_string_list_arg(value, "textscan: TreatAsEmpty"))
            )
        elif key == "emptyvalue":
            self.empty_value = (
                value if type(value) is complex else _parse_numeric_option(value, "EmptyValue")
            )
        elif key == "headerlines":
            self.header_lines = _parse_numeric_option(value, "HeaderLines")
        elif key == "collectoutput":
            self.collects_output = bool(
                _parse_numeric_option(value, "CollectOutput", "logical or ")
            )
        elif key == "multipledelimsasone":
            self.merges_delimiters = bool(
                _parse_numeric_option(value, "MultipleDelimsAsOne", "logical or ")
            )
        elif key == "returnonerror":
            self.returns_on_error = bool(
                _parse_numeric_option(value, "ReturnOnError", "logical or ")
            )
        elif key == "expchars":
            if set(parse_string_arg(value, "textscan: ExpChars")) - set("edED"):
                raise make_unsupported_error("exponent letters other than e and d in textscan")
        elif key != "bufsize":  # all of the text is at hand, so there is no buffer to size
            raise OctaveError(f"textscan: unrecognized option '{key}'")


def _parse_numeric_option(value: Value, name: str, other_types: str = "") -> float:
    if not is_numeric_or_logical(value):
        raise OctaveError(f"textscan: {name} must be {other_types}numeric")
    return parse_real_arg(value, f"textscan: {name}")


def _make_alternation(words: Iterable[str]) -> str:
    """Return a regular expression for the longest of some words."""
    ordered = sorted(words, key=len, reverse=True)
    letters = re.escape("".join(word for word in ordered if len(word) == 1))
    choices = [re.escape(word) for word in ordered if len(word) > 1] + [f"[{letters}]"] * bool(
        letters
    )
    return f"(?:{'|'.join(choices) or _NEVER})"


class ColumnReader:
    """Reads fields in turn. Each is followed by at most one delimiter or line end."""

    def __init__(self, source: TextBuffer, options: Options) -> None:
        self.source, self.options = source, options
        self.text = source.text
        line_end = _make_alternation(options.line_ends)
        blanks = [blank for blank in options.white_space if blank not in options.delimiters]
        is_blank_delimited = not options.delimiters or " " in options.delimiters
        if " " in options.white_space and is_blank_delimited:
            blanks.append(" ")
        skipped = _make_alternation(blanks) + "*+"
        if options.comment:
            opener, *closer = map(re.escape, options.comment)
            comment = rf"{opener}(?s:.*?)(?:{closer[0] if closer else line_end}|\Z)"
            skipped = f"(?:{_make_alternation(blanks)}|{comment})*+"
        ending = _make_alternation({*options.delimiters, *options.line_ends})
        stop = ending if options.delimiters else f"{ending}|{_make_alternation(blanks)}"
        self.line = re.compile(rf"(?s:.*?)(?:{line_end}|\Z)")
        self.skipped, self.ending = re.compile(skipped), re.compile(ending)
        self.word = re.compile(f"(?:(?!{stop})(?s:.))*+")
        self.empty_word = re.compile(_make_alternation(options.empty_words))
        trailing = f"(?:{ending}{skipped})*+" if options.merges_delimiters else f"{ending}?"
        self.separator = re.compile(f"{skipped}{trailing}")
        self.failed_field: Field | None = None
        # A line end that is specified as a delimiter separates fields, not records.
        self._has_records = not {"\n", "\r", "\r\n"} & set(options.delimiters)
        record_end = line_end if self._has_records else _NEVER
        self._line_end = re.compile(record_end)
        delimiter = _make_alternation(options.delimiters)
        # After a record, delimiters that end the line enclose no further values.
        padding = _make_alternation([mark for mark in options.delimiters if len(mark) == 1])
        self._blank_line = f"(?:(?<={padding})(?:{skipped}{delimiter})*+)?{skipped}{record_end}"
        self._blank_lines = re.compile(f"(?:{self._blank_line})*+")
        self._empty_tab_cell = re.compile(r"\t|[^\r\n]*?\t *\t")
        self._is_table: bool | None = None
        self._first_record_start = 0

    def consume(self, pattern: re.Pattern[str], width: int = 0) -> re.Match[str] | None:
        offset = self.source.offset
        match = pattern.match(self.text, offset, offset + width if width else len(self.text))
        if match:
            self.source.offset = match.end()
        return match

    def skip_header(self) -> None:
        count = 0
        while count < self.options.header_lines and self.source.offset < len(self.text):
            self.consume(self.line)
            count += 1

    def count_columns(self) -> int:
        """Return how many numbers the next line has."""
        start = self.source.offset
        self.consume(self.skipped)
        line = self.line.match(self.text, self.source.offset)
        count, field = 0, parse_fields("%f")[0]
        while line and self.source.offset < line.end() and self.read_value(field) is not None:
            self.consume(self.separator)
            count += 1
        self.source.offset = start
        return count

    def read_columns(self, fields: list[Field], repeats: float) -> list[list[Any]]:
        columns: list[list[Any]] = [[] for _ in fields]
        source, row = self.source, 0
        if self.options.merges_delimiters:
            self.consume(self.separator)
        self._first_record_start = source.offset
        # With one conversion, no column can shift, and a blank line is an empty value.
        keeps_alignment = sum(bool(field.letter) for field in fields) > 1
        record = self._compile_fast_record(fields, keeps_alignment)
        while row < repeats:
            if keeps_alignment:
                self.consume(self._blank_lines)
            if record and (count := self._read_fast_rows(record, fields, columns, repeats - row)):
                row += count
                continue
            row, start = row + 1, source.offset
            values = (
                self._read_aligned_record(fields) if keeps_alignment else self._read_record(fields)
            )
            for column, value in zip(columns, values, strict=False):
                column.append(value)
            if len(values) < len(fields):
                if source.offset < len(self.text):
                    self._record_mismatch(fields[len(values)], len(values) + 1, row)
                elif not values and self._reads_last_line_end(fields):
                    columns[0].append(self._get_empty_value(fields[0]))
                return self._finish_columns(fields, columns, len(values))
            if source.offset == start:
                break
        return self._finish_columns(fields, columns, 0)

    def _read_record(self, fields: list[Field], stops_at_line_end: bool = False) -> list[Any]:
        """Return the values of one record, up to the first field that does not match."""
        source = self.source
        values: list[Any] = []
        for field, next_field in zip(fields, [*fields[1:], None], strict=True):
            start = source.offset
            literal = next_field.literal if next_field else ""
            value = self.read_value(field)
            if value is None and field.letter and self._is_empty_cell(literal):
                value = self._get_empty_value(field)
            elif value is None or self._is_partial_number(field, next_field or fields[0], start):
                break
            values.append(value)
            # Literal text may follow a value directly, so no delimiter is taken before it.
            if not literal or (
                source.offset > start and not self.text.startswith(literal, source.offset)
            ):
                value_end = source.offset
                self.consume(self.separator)
                if stops_at_line_end and self._line_end.search(self.text, value_end, source.offset):
                    break
        return values

    def _is_empty_cell(self, literal: str) -> bool:
        """Return True if the delimiter that the format spells out follows at once, as in `1,,3`."""
        return literal in DELIMITER_LITERALS and self.text.startswith(literal, self.source.offset)

    def _is_partial_number(self, field: Field, next_field: Field, start: int) -> bool:
        """Return True if a number was the start of a cell, such as a date.

        If so, it is left unread.
        """
        if not self.options.delimiters or "cell" in (field.kind, next_field.kind) or field.width:
            return False
        offset = self.source.offset
        match = self.separator.match(self.text, offset)
        if (
            offset == len(self.text)
            or (match and match.end() > offset)
            or self.text[offset] in "\r\n"
        ):
            return False
        self.source.offset = start
        return True

    def _read_aligned_record(self, fields: list[Field]) -> list[Any]:
        """Read a record. A short line of a table does not take values from the next line."""
        source, start = self.source, self.source.offset
        values = self._read_record(fields, stops_at_line_end=True)
        if len(values) == len(fields):
            return values
        if not (source.offset > start and self._follows_line_end()):
            if source.offset < len(self.text) or not values:
                return values
            return self._read_tab_separated(fields, start) or values
        if tab_separated := self._read_tab_separated(fields, start):
            return tab_separated
        if self._is_table is None:
            self._is_table = self._probe_for_table(fields)
        if self._is_table:
            return values + [self._get_empty_value(field) for field in fields[len(values) :]]
        while len(values) < len(fields) and self._follows_line_end():  # the record spans lines
            self.consume(self._blank_lines)
            if not (more := self._read_record(fields[len(values) :], stops_at_line_end=True)):
                break
            values += more
        return values

    def _follows_line_end(self) -> bool:
        offset = self.source.offset
        if self.options.merges_delimiters:  # the separator includes the next line's indentation
            while offset and self.text[offset - 1] not in self.options.line_ends:
                if self.text[offset - 1] not in (" ", "\t", *self.options.delimiters):
                    return False
                offset -= 1
        return self._has_records and self.text.endswith(tuple(self.options.line_ends), 0, offset)

    def _read_line(self, line: str, fields: list[Field]) -> tuple[list[Any], bool]:
        """Return the values that `fields` match in `line`, and whether text remains after them."""
        reader = copy(self)
        reader.source, reader.text = TextBuffer(line), line
        values = reader._read_record(fields, stops_at_line_end=True)
        reader.consume(self._blank_lines)
        return values, reader.source.offset < len(line)

    def _read_tab_separated(self, fields: list[Field], start: int) -> list[Any] | None:
        """Return the values of the line at `start`, if tabs enclose its empty cells."""
        if self.options.delimiters or not self._empty_tab_cell.match(self.text, start):
            return None
        line = self.text[start : self.source.offset].rstrip("\r\n")
        if len(cells := line.split("\t")) != len(fields):
            return None
        values = []
        for cell, field in zip(cells, fields, strict=True):
            cell_values, has_remainder = self._read_line(cell, [field])
            if has_remainder:
                return None
            values += cell_values or [self._get_empty_value(field)]
        return values

    def _probe_for_table(self, fields: list[Field]) -> bool:
        """Return True if some of the first lines hold exactly one record, and none holds more."""
        has_full_line = False
        lines = self.line.finditer(self.text, self._first_record_start)
        for line in islice(lines, _PROBED_LINE_COUNT):
            values, has_remainder = self._read_line(line[0], fields)
            if len(values) == len(fields):
                if has_remainder:
                    return False
                has_full_line = True
        return has_full_line

    def _compile_fast_record(
        self, fields: list[Field], is_one_line: bool
    ) -> re.Pattern[str] | None:
        """Matches a whole row of ordinary numbers, words and literal text, if that is all."""
        if any(field.width or field.letter[:1] in ("q", "c", "[") for field in fields):
            return None
        skipped, line_end = self.skipped.pattern, self._line_end.pattern
        delimiters = self.options.delimiters
        # Where each value ends in a delimiter, matching that is quicker than looking ahead.
        is_delimited = delimiters and not (self.options.merges_delimiters or " " in delimiters)
        parts = [f"(?!{self._blank_line})"] if is_one_line else []
        for field, next_field in zip(fields, [*fields[1:], None], strict=True):
            if not field.letter:
                value = f"{re.escape(field.literal)}()"
            elif field.kind == "cell":
                value = rf"(?!\Z)({self.word.pattern})"
            else:
                value = f"(?!{self.ending.pattern})({_FAST_PATH_NUMBER})"
            if next_field and next_field.literal:
                after = f"(?={re.escape(next_field.literal)})"
            elif is_delimited and field.letter:
                ending = _make_alternation(delimiters) if next_field else self.ending.pattern
                after = f"{skipped}(?>{ending})"
            else:
                after = f"(?>{self.separator.pattern})"
                if delimiters and field.kind != "cell":
                    after = rf"(?=\s|{self.ending.pattern}){after}"
                if next_field and is_one_line:
                    after = f"(?!{skipped}{line_end}){after}"
            parts += skipped, value, after
        return re.compile("".join(parts), re.ASCII)

    def _read_fast_rows(
        self,
        record: re.Pattern[str],
        fields: list[Field],
        columns: list[list[Any]],
        max_count: float,
    ) -> int:
        text, offset = self.text, self.source.offset
        words: list[str] = []
        count = 0
        while count < max_count and (match := record.match(text, offset)) and match.end() > offset:
            words += match.groups()
            offset, count = match.end(), count + 1
        self.source.offset = offset
        for number, (field, column) in enumerate(zip(fields, columns, strict=True)):
            field_tokens = words[number :: len(fields)]
            column += field_tokens if field.kind == "cell" else map(float, field_tokens)
        return count

    def _reads_last_line_end(self, fields: list[Field]) -> bool:
        """With %c or %[...], Octave finds one more, empty row after a final line end."""
        takes_characters = any(field.is_kept and field.letter[0] in "c[" for field in fields)
        ends_line = self.text.endswith(tuple(self.options.line_ends))
        return takes_characters and ends_line and not self.options.merges_delimiters

    def _record_mismatch(self, field: Field, number: int, row: int) -> None:
        self.failed_field = field
        if not self.options.returns_on_error:
            raise OctaveError(f"textscan: Read error in field {number} of row {row}")

    def _finish_columns(
        self, fields: list[Field], columns: list[list[Any]], value_count: int
    ) -> list[list[Any]]:
        """Return `columns`, with an incomplete last row padded if a line end terminates it."""
        ends_line = self.failed_field is None and self.text.endswith(tuple(self.options.line_ends))
        if (
            value_count
            and self.failed_field is None
            and self.text.rstrip(" ").endswith(tuple(self.options.delimiters))
        ):
            columns[value_count].append(self._get_empty_value(fields[value_count]))
        if ends_line or self.options.collects_output:
            longest = max(map(len, columns))
            for field, column in zip(fields, columns, strict=True):
                column += [self._get_empty_value(field)] * (longest - len(column))
        return columns

    def _get_empty_value(self, field: Field) -> Any:
        if field.letter == "c":
            return " " * (field.width or 1)
        return "" if field.kind == "cell" else self.options.empty_value

    def read_value(self, field: Field) -> Any:
        """Return the next value, or None if the text has ended or does not fit."""
        self.consume(self.skipped)
        source, letter = self.source, field.letter
        if source.offset == len(self.text):
            return None
        if field.kind != "cell":
            return self._number(field)
        if not letter:
            if not self.text.startswith(field.literal, source.offset):
                return "" if self.ending.match(self.text, source.offset) else None
            source.offset += len(field.literal)
            return ""
        if letter == "q" and (match := self.consume(re.compile(r'"((?:[^"]|"")*+)"?'))):
            return match[1].replace('""', '"')
        if letter == "c":
            pattern = re.compile(f"(?s:.){{1,{field.width or 1}}}")
        elif letter[0] == "[":
            pattern = re.compile(compile_character_class(letter[1:-1]) + "*")
        else:
            pattern = self.word
        match = self.consume(pattern, field.width)
        return match[0] if match else None

    def _number(self, field: Field) -> complex | None:
        if self.ending.match(self.text, self.source.offset):
            return self.options.empty_value
        start, width = self.source.offset, field.width
        match = self.consume(_NUMBER, width)
        if (
            match
            and field.precision is not None
            and _compile_excess_decimals(field).search(match[0])
        ):
            self.source.offset = start  # Octave lets the decimals that it drops run one place over
            match = self.consume(_NUMBER, width + 1)
        if match is None:
            return self.options.empty_value if self.consume(self.empty_word) else None
        first, is_imaginary, second = match.groups()
        if is_imaginary:
            return complex(0, _parse_real_part(first, field))
        return (
            complex(_parse_real_part(first, field), _parse_real_part(second, field))
            if second
            else _parse_real_part(first, field)
        )


def _compile_excess_decimals(field: Field) -> re.Pattern[str]:
    return re.compile(rf"\.\d{{{field.precision}}}\d")


def _parse_real_part(word: str, field: Field) -> float:
    normalized = word.lower().replace("d", "e") if word.strip("+-") else word + "1"
    if field.precision is not None and _compile_excess_decimals(field).search(normalized):
        digits, letter, exponent = normalized.partition("e")
        normalized = f"{float(digits + '1'):.{field.precision}f}{letter}{exponent}"  # halves go up
    return float(normalized)


def make_column_array(items: list[Any], class_name: str) -> NDArray:
    """Return `items` as a column of class `class_name`."""
    if class_name == "cell":
        return make_object_array(items, (len(items), 1))
    return cast(np.array(items, None if items else float).reshape(-1, 1), class_name)


@builtin
def textscan(file: Value, *args: Value, interp: Interpreter) -> BuiltinResult:
    """[c, position] = textscan (fid, format, repeat, name, value, ...), textscan (str, ...)

    Read columns from an open file or a string into a cell array, one for each conversion: %f, %d,
    %s, %q (quoted text), %c or %[...]. The options are "Delimiter", "HeaderLines", "CommentStyle",
    "EmptyValue", "TreatAsEmpty", "MultipleDelimsAsOne", "CollectOutput", "Whitespace", "EndOfLine"
    and "ReturnOnError".

    Example: c = textscan ("ana,17;rui,14", "%s %f", "Delimiter", ",;")
    """
    streams = interp.get_state(FileTable)
    source = TextBuffer(to_octave_string(file)) if is_char(file) else streams.get(file, "textscan")
    template = "%f"
    if args:
        is_blank = is_array(args[0]) and not count_elements(args[0])
        template = (
            ""
            if is_blank
            else expand_template_escapes(parse_string_arg(args[0], "textscan: FORMAT"))
        )
    repeats, rest = inf, args[1:]
    if rest and is_numeric_or_logical(rest[0]):
        count = parse_real_arg(rest[0], "textscan: REPEAT") if count_elements(rest[0]) else inf
        repeats, rest = count if count >= 0 else inf, rest[1:]
    options = Options(rest)
    if options.white_space or not re.search(r"%[\d*]*[sqc[]", template):
        options.white_space += " "
    while source.fill():
        pass
    reader = ColumnReader(source, options)
    reader.skip_header()
    if not template.strip() and not (template := "%f" * reader.count_columns()):
        raise OctaveError("textscan: No conversions specified")
    fields = parse_fields(template)
    columns = reader.read_columns(fields, repeats)
    source.eof = source.offset == len(source.text)
    if reader.failed_field and source.name:
        read_position = ReadPosition(
            source, reader.failed_field.source_text, 'skip it with "HeaderLines", 1'
        )
        streams.describe_mismatch = lambda: read_position.describe_if_current(source, "textscan")
    position = source.tell() if isinstance(source, FileStream) else source.offset
    return _build_result(fields, columns, options.collects_output), position, ""


def _build_result(fields: list[Field], columns: list[list[Any]], collects: bool) -> Cell:
    kept = [
        (field.kind, make_column_array(column, field.kind))
        for field, column in zip(fields, columns, strict=True)
        if field.is_kept
    ]
    arrays = [data for _, data in kept]
    if collects:
        runs = groupby(kept, lambda pair: pair[0])
        arrays = [np.hstack([data for _, data in run]) for _, run in runs]
    return Cell.of(map(from_ndarray, arrays), (1, len(arrays)))
