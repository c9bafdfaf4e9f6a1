"""Octave's text format, which `save` writes by default."""

import re
from collections.abc import Iterator

lazy import numpy as np

from pyoctave.values.conversion import from_ndarray, get_char_rows, to_ndarray, to_octave_string
from pyoctave.values.predicates import is_array, is_char
from pyoctave.values.types import (
    CHAR,
    Cell,
    Diagonal,
    FunctionHandle,
    NDArray,
    Permutation,
    Range,
    Shape,
    Struct,
    StructArray,
    Value,
    check_element_count,
)
from pyoctave_stdlib.data import serialized_types as stored
from pyoctave_stdlib.data import stored_handles as handles
from pyoctave_stdlib.data.numeric_text import format_rows
from pyoctave_stdlib.data.serialized_types import DamagedFileError, UnsupportedValue, Variable
from pyoctave_stdlib.io.printf_format import compile_formatter
from pyoctave_stdlib.io.scanf_format import parse_float
from pyoctave_stdlib.io.scanner import parse_decimal_numbers
from pyoctave_stdlib.language.inline_functions import Inline
lazy from pyoctave.runtime.interpreter import Interpreter

_NAME = re.compile(r"(?m)^[#%][ \t]*name:[ \t]*(.*?)[ \t\r]*$")
# The commonest cell elements: a real scalar, or the start of a string with one row.
_SIMPLE_ELEMENT = re.compile(
    r"\s*+# name: <cell-element>\n# type: "
    r"(?:scalar\n([-\d][-+.\de]*)\n|((?:sq_)?string)\n# elements: 1\n# length: ([1-9]\d*)\n)"
)
_SCALAR_ELEMENT = f"# name: {stored.CELL_ELEMENT}\n# type: scalar\n"
_KEYWORD = re.compile(r"\s*+[#%][ \t]*(\w+):[ \t]*([^\r\n]*?)[ \t\r]*(?:\n|\Z)")
_DATA = re.compile(r"[^#%]*")
_LINE = re.compile(r"\s*+([^\r\n]*)")
_NO_CONTENTS = re.compile(r"\n\s*+(?:[#%]|\Z)")
_BLOCK_CHARACTERS = 2**20


def is_octave_text(start: str) -> bool:
    return bool(re.search(r"(?m)^[#%][ \t]*name:.*\n\s*[#%][ \t]*type:", start))


class TextWriter:
    def __init__(self, digits: int) -> None:
        self.conversion = f"%.{digits}g"
        self._format_scalar = compile_formatter(self.conversion + "\n", "save")

    def format_variable(self, variable: Variable) -> Iterator[str]:
        stored_type = "global " * variable.is_global + stored.get_stored_type(variable.value)
        yield f"# name: {variable.name}\n# type: {stored_type}\n"
        yield from self._format_contents(variable.value)
        yield "\n\n"

    def _format_members(self, variables: list[Variable]) -> Iterator[str]:
        yield f"# length: {len(variables)}\n"
        for variable in variables:
            yield from self.format_variable(variable)

    def _format_contents(self, value: Value) -> Iterator[str]:
        if type(value) is float:
            yield self._format_scalar([value])
        elif isinstance(value, str) or is_char(value):
            yield _format_string(value)
        elif type(value) is Range:
            yield "# base, limit, increment\n"
            yield format_rows(np.array([[value.start, value.limit, value.step]]), "%.17g", " ")
        elif type(value) is Permutation:
            yield f"# size: {len(value.data)}\n# orient: c\n"
            yield "".join(f"{row + 1}\n" for row in value.data.argmax(axis=0))
        elif is_array(value):
            yield self._format_numbers(to_ndarray(value), type(value) is Diagonal)
        elif isinstance(value, Cell):
            yield from self._format_cell(value)
        elif isinstance(value, Struct):
            yield _format_all_dimensions(value.shape)
            yield from self._format_members([Variable(*pair) for pair in value.fields.items()])
        elif isinstance(value, StructArray):
            yield _format_all_dimensions(value.shape)
            yield from self._format_members(stored.get_field_cells(value))
        elif isinstance(value, Inline):
            yield "# classname: inline\n"
            yield from self._format_members(handles.get_inline_fields(value))
        elif isinstance(value, FunctionHandle) and (scope := handles.get_handle_scope(value)):
            yield f"# path: {scope[0]}\n# subtype: {handles.SCOPED}\n{value.text}\n"
            yield from self._format_cell(scope[1])
        elif isinstance(value, FunctionHandle) and value.text.startswith("@"):
            yield f"{handles.ANONYMOUS}\n{value.text}\n"
            if captured := handles.get_captured_variables(value):
                yield from self._format_members(captured)
        elif isinstance(value, FunctionHandle):
            yield f"# subtype: simple\n{value.text}\n"
        else:
            raise stored.make_unsavable_error(value, "ascii")

    def _format_cell(self, cell: Cell) -> Iterator[str]:
        yield _format_dimensions(cell.shape)
        is_2d = cell.data.ndim == 2
        for column in cell.data.T.tolist() if is_2d else [cell.items()]:
            for item in column:
                if type(item) is float:  # fast path
                    yield f"{_SCALAR_ELEMENT}{self._format_scalar([item])}\n\n"
                else:
                    yield from self.format_variable(Variable(stored.CELL_ELEMENT, item))
            yield "\n" * is_2d

    def _format_numbers(self, data: NDArray, is_diagonal: bool) -> str:
        if data.size == 1:
            return self._format_rows(data, "")
        if is_diagonal:
            return _format_dimensions(data.shape) + self._format_rows(
                data.diagonal().reshape(-1, 1), ""
            )
        if data.ndim > 2 or data.dtype.kind in "iu":
            return _format_all_dimensions(data.shape) + self._format_rows(
                data.reshape((-1, 1), order="F"), " "
            )
        return _format_dimensions(data.shape) + self._format_rows(data, " ")

    def _format_rows(self, matrix: NDArray, prefix: str) -> str:
        if matrix.dtype.kind in "iu":
            return "".join(f"{prefix}{number}\n" for number in matrix.ravel().tolist())
        if matrix.dtype.kind != "c" or not matrix.size:
            return format_rows(matrix.real, self.conversion, " ", prefix)
        pairs = np.stack([matrix.real, matrix.imag], axis=2).reshape(len(matrix), -1)
        row = " ".join([f"({self.conversion},{self.conversion})"] * matrix.shape[1])
        return compile_formatter(f"{prefix}{row}\n", "save")([from_ndarray(pairs.T)])


def _format_all_dimensions(shape: Shape) -> str:
    return f"# ndims: {len(shape)}\n {' '.join(map(str, shape))}\n"


def _format_dimensions(shape: Shape) -> str:
    return (
        _format_all_dimensions(shape)
        if shape[2:]
        else f"# rows: {shape[0]}\n# columns: {shape[1]}\n"
    )


def _format_string(value: Value) -> str:
    if value and isinstance(value, str):
        return f"# elements: 1\n# length: {len(value)}\n{value}\n"
    shape = to_ndarray(value).shape
    if shape[2:] or (shape[1] and not shape[0]):
        return f"{_format_all_dimensions(shape)}{to_octave_string(value)}\n"
    rows = get_char_rows(value)
    return f"# elements: {len(rows)}\n" + "".join(f"# length: {len(row)}\n{row}\n" for row in rows)


class TextReader:
    def __init__(self, interp: Interpreter, file_name: str, text: str) -> None:
        # Octave ends its keyword lines with LF, so CRLF there means that every LF was converted.
        if (first := _NAME.search(text)) and first[0].endswith("\r"):
            text = text.replace("\r\n", "\n")
        self.interp, self.file_name, self.text = interp, file_name, text
        self.offset = 0

    def read_variables(self) -> Iterator[Variable]:
        try:
            while _NAME.search(self.text, self.offset):
                yield self._read_variable()
        except stored.DAMAGE_ERRORS as error:
            line = self.text.count("\n", 0, self.offset) + 1
            reason = error if isinstance(error, DamagedFileError) else "invalid number or size"
            detail = f" near line {line}: {reason}"
            raise stored.make_damage_error("ascii", self.file_name, detail) from None

    def _read_variable(self) -> Variable:
        if not (match := _NAME.search(self.text, self.offset)):
            raise DamagedFileError("a value is missing")
        self.offset = match.end()
        stored_type = self._require_keyword("type")
        value = self._read_value(stored_type.removeprefix("global "))
        return Variable(match[1], value, stored_type.startswith("global "))

    def _read_keyword(self, key: str) -> str | None:
        match = _KEYWORD.match(self.text, self.offset)
        if match is None or match[1] != key:
            return None
        self.offset = match.end()
        return match[2]

    def _require_keyword(self, key: str) -> str:
        if (text := self._read_keyword(key)) is None:
            raise DamagedFileError(f"'# {key}:' is missing")
        return text

    def _parse_count(self, text: str) -> int:
        if not text.isdecimal():
            raise DamagedFileError("a size is not a nonnegative integer")
        return int(text)

    def _read_pattern(self, pattern: re.Pattern[str]) -> str:
        match = pattern.match(self.text, self.offset)
        assert match is not None
        self.offset = match.end()
        return match[pattern.groups]

    def _read_all_dimensions(self) -> Shape | None:
        if self._read_keyword("ndims") is None:
            return None
        shape = tuple(map(self._parse_count, self._read_pattern(_LINE).split()))
        if len(shape) < 2:
            raise DamagedFileError("the dimensions are missing")
        return shape

    def _read_rows_and_columns(self) -> Shape:
        return self._parse_count(self._require_keyword("rows")), self._parse_count(
            self._require_keyword("columns")
        )

    def _read_members(self, length: str | None) -> list[Variable]:
        return [self._read_variable() for _ in range(self._parse_count(length or "0"))]

    def _read_value(self, stored_type: str) -> Value:
        if stored_type in stored.NUMERIC_TYPES:
            return self._read_numeric(*stored.NUMERIC_TYPES[stored_type])
        if stored_type in stored.STRING_TYPES:
            return stored.make_string(self._read_characters(), stored_type)
        if stored_type in stored.RANGE_TYPES:
            self._read_pattern(_LINE)
            return stored.make_range(*self._read_elements("float64", 3).tolist())
        if stored_type == "permutation matrix":
            size, orientation = (
                self._parse_count(self._require_keyword("size")),
                self._require_keyword("orient"),
            )
            return stored.make_permutation(
                self._read_elements("int64", size) - 1, orientation == "c"
            )
        if stored_type == "cell":
            return self._read_cell()
        if stored_type in ("scalar struct", "struct"):
            dimensions, members = (
                self._read_all_dimensions(),
                self._read_members(self._require_keyword("length")),
            )
            if stored_type == "struct":
                return stored.make_struct_array(members, dimensions)
            return Struct({member.name: member.value for member in members})
        if stored_type == "function handle":
            return self._read_handle()
        if stored_type == "lazy_index":
            return self._read_variable().value
        if stored_type == "class":
            class_name = self._require_keyword("classname")
            fields = self._read_members(self._require_keyword("length"))
            return handles.make_object(
                self.interp, class_name, stored.make_struct_array(fields, None)
            )
        if stored_type in stored.SPARSE_TYPES:
            self._skip_sparse()
        elif stored_type != "onCleanup":
            raise DamagedFileError(f"unknown type {stored_type[:40]!r}")
        return UnsupportedValue(stored_type)

    def _skip_sparse(self) -> None:
        nonzero_count = self._parse_count(self._require_keyword("nnz"))
        self._read_rows_and_columns()
        if len(self._read_pattern(_DATA).strip().splitlines()) < nonzero_count:
            raise DamagedFileError("a sparse matrix is truncated")

    def _read_cell(self) -> Cell:
        shape = self._read_all_dimensions() or self._read_rows_and_columns()
        return Cell.of(
            [self._read_cell_element() for _ in range(check_element_count(shape))], shape
        )

    def _read_cell_element(self) -> Value:
        if not (match := _SIMPLE_ELEMENT.match(self.text, self.offset)):
            return self._read_variable().value
        self.offset = match.end()
        if match[1]:
            return float(match[1])
        return stored.make_string(self._read_text(int(match[3])), match[2])

    def _read_numeric(self, layout: str, dtype: str) -> Value:
        if layout == "scalar" and dtype == "float64":
            return parse_float(self._read_pattern(_LINE).strip())
        if layout == "scalar":
            return from_ndarray(self._read_elements(dtype, 1), narrow=False)
        if shape := self._read_all_dimensions():
            data = self._read_elements(dtype, check_element_count(shape)).reshape(shape, order="F")
            return from_ndarray(data, narrow=False)
        shape = self._read_rows_and_columns()
        if layout == "diagonal matrix":
            return stored.make_diagonal(self._read_elements(dtype, min(shape)), shape)
        data = self._read_elements(dtype, check_element_count(shape)).reshape(shape)
        return from_ndarray(np.asfortranarray(data), narrow=False)

    def _read_elements(self, dtype: str, count: int) -> NDArray:
        start, text = self.offset, self._read_pattern(_DATA)
        if "int" in dtype:
            items = np.array(list(map(int, text.split())), dtype)
        elif "complex" in dtype:
            pairs = re.findall(r"\(([^,()]*),([^,()]*)\)|([^\s()]+)", text)
            parts = [
                part for real, imag, real_only in pairs for part in (real or real_only, imag or "0")
            ]
            items = _parse_floats(" ".join(parts)).view(complex).astype(dtype)
        else:
            items = _parse_floats(text).astype(dtype, copy=False)
        if len(items) != count:
            self.offset = start
            raise DamagedFileError(f"expected {count} numbers, found {len(items)}")
        return items

    def _read_characters(self) -> NDArray:
        if shape := self._read_all_dimensions():
            self.offset = self.text.index("\n", self.offset) + 1
            return self._read_bytes(check_element_count(shape)).reshape(shape, order="F")
        count = self._parse_count(self._read_keyword("elements") or "1")
        rows = [
            self._read_bytes(self._parse_count(self._require_keyword("length")))
            for _ in range(count)
        ]
        return np.array(rows, CHAR) if rows else np.empty((0, 0), CHAR)

    def _read_text(self, length: int) -> str:
        text = self.text[self.offset : self.offset + length]
        if len(text) < length:
            raise DamagedFileError("a string is truncated")
        self.offset += length
        return text

    def _read_bytes(self, count: int) -> NDArray:
        return np.frombuffer(self._read_text(count).encode("latin-1"), CHAR).copy()

    def _read_handle(self) -> Value:
        _, path, subtype = map(self._read_keyword, ("octaveroot", "path", "subtype"))
        if subtype is None and _NO_CONTENTS.match(self.text, self.offset):
            return handles.NESTED_HANDLE
        name = self._read_pattern(_LINE).strip()
        if subtype == handles.SCOPED:
            return handles.make_scoped_handle(self.interp, name, path or "", self._read_cell())
        if name != handles.ANONYMOUS:
            return handles.make_named_handle(self.interp, name)
        code = self._read_pattern(_LINE)
        captured = self._read_members(self._read_keyword("length"))
        return handles.make_anonymous_handle(self.interp, code, captured)


def _parse_floats(text: str) -> NDArray:
    """Parse `text` in blocks, which bounds the size of the intermediate token lists."""
    parts, start = [], 0
    while start < len(text):
        end = text.find(" ", start + _BLOCK_CHARACTERS) + 1 or len(text)
        block, start = text[start:end], end
        parts.append(
            np.array(parse_decimal_numbers(block) or list(map(parse_float, block.split())), float)
        )
    return np.concatenate(parts) if parts else np.empty(0)
