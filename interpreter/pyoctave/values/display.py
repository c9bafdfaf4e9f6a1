"""Values as Octave prints them: names, indentation, pages and containers."""

from collections.abc import Iterator
from itertools import product

from pyoctave.values.conversion import (
    count_elements,
    from_ndarray,
    get_char_rows,
    get_shape,
    get_type_name,
)
from pyoctave.values.dispatch import find_method
from pyoctave.values.display_options import DisplayOptions
from pyoctave.values.errors import format_dimensions
from pyoctave.values.float_format import format_float_scalar
from pyoctave.values.matrix_display import (
    compute_integer_width,
    format_float_matrix,
    format_integer,
    format_integer_matrix,
)
from pyoctave.values.predicates import is_char
from pyoctave.values.types import Array, Cell, FunctionHandle, NDArray, Struct, StructArray, Value


def format_named_value(name: str, value: Value, options: DisplayOptions) -> str:
    """Return the text that a statement without a semicolon prints for `name = value`."""
    if type(value) is float:
        return f"{name} = {format_float_scalar(value, options)}\n"
    if method := find_method(value, "display"):
        return method.call(value, name)
    return _ValueFormatter(options).format_named(name, value, "", is_top_level=True)


def format_value(value: Value, options: DisplayOptions) -> str:
    """Return the text for `value` without a name, as `disp` prints it."""
    return _ValueFormatter(options).format_body(value, "")


def _iterate_pages(data: NDArray) -> Iterator[tuple[str, NDArray]]:
    for reversed_indices in product(*map(range, data.shape[:1:-1])):
        indices = reversed_indices[::-1]
        page_index: tuple[slice | int, ...] = (slice(None), slice(None), *indices)
        yield f"ans(:,:,{','.join(str(index + 1) for index in indices)})", data[page_index]


class _ValueFormatter:
    def __init__(self, options: DisplayOptions) -> None:
        self.options, self.blank_line = options, options.blank_line
        self.remaining_depth = options.struct_levels  # of nested structs to expand

    def format_named(self, name: str, value: Value, indent: str, is_top_level: bool = False) -> str:
        body = self.format_body(value, indent)
        if isinstance(value, Struct | StructArray) and self.remaining_depth < 0:
            return f"{indent}{name} = <structure>\n"
        if _prints_on_name_line(value):
            is_paged = isinstance(value, Array) and len(value.shape) > 2
            return f"{indent}{name} = {body.lstrip() if is_paged else body}"
        opening = "" if isinstance(value, Cell) else self.blank_line
        if isinstance(value, Struct | StructArray) and not self.blank_line and not is_top_level:
            return f"{indent}{name} =\n{self._format_nested_struct(value, indent)}"
        if isinstance(value, Struct):
            body = self._format_nested_struct(value, indent)
        return f"{indent}{name} =\n{opening}{body}" + ("\n" if is_top_level else self.blank_line)

    def _format_nested_struct(self, value: Struct | StructArray, indent: str) -> str:
        if isinstance(value, StructArray):
            return self.format_body(value, indent)
        heading = f"{indent}  scalar structure containing the fields:\n{self.blank_line}"
        return heading + self._format_fields(value, indent + "    ")

    def format_body(self, value: Value, indent: str) -> str:
        if isinstance(value, str):
            return value + "\n"
        if isinstance(value, bool):
            return format_integer(value, 1, self.options) + "\n"
        if isinstance(value, float | complex):
            return format_float_scalar(value, self.options) + "\n"
        if isinstance(value, Array):
            return self._format_array(value, indent) + "\n"
        if isinstance(value, Cell):
            return self._format_cell(value, indent)
        if isinstance(value, Struct):
            return self._format_fields(value, indent + "    ")
        if isinstance(value, StructArray):
            return self._format_struct_array(value, indent)
        if isinstance(value, FunctionHandle):
            return value.text + "\n" if value.text.startswith("@") else f"@{value.text}\n"
        text = value.format_nested() if indent else value.octave_class.methods["disp"].call(value)
        lines = text.splitlines(keepends=True)
        return "".join(indent + line if line.strip() else line for line in lines)

    def _format_empty(self, brackets: str, value: Array | Cell) -> str:
        if not self.options.empty_dimensions:
            return brackets
        return f"{brackets}({format_dimensions(value.shape)})"

    def _format_array(self, value: Array, indent: str) -> str:
        data, options = value.data, self.options
        kind = data.dtype.kind
        if kind == "S" and data.ndim == 2:
            return "\n".join(get_char_rows(value))
        if not data.size:
            return self._format_empty("[]", value)
        if data.size == 1:
            if kind in "fc":
                return format_float_scalar(data.item(), options, is_single=data.dtype.char in "fF")
            return format_integer(data.item(), data.itemsize, options)
        if kind in "iu" and data.ndim > 2:
            width = compute_integer_width(data, options)
            return "\n\n".join(
                f"{label} =\n{self.blank_line}{format_integer_matrix(page, width, options, indent)}"
                for label, page in _iterate_pages(data)
            )
        if data.ndim > 2:
            pages = [
                self.format_named(label, from_ndarray(page), indent)
                for label, page in _iterate_pages(data)
            ]
            return (
                "".join(pages).removesuffix("\n" if data.shape[:2] == (1, 1) else "").rstrip("\n")
            )
        if kind in "fc":
            return format_float_matrix(value, options, indent)
        return format_integer_matrix(data, compute_integer_width(data, options), options, indent)

    def _format_cell(self, value: Cell, indent: str) -> str:
        if value.data.ndim > 2:
            return f"{{{format_dimensions(value.shape)} Cell Array}}\n"
        if not value.data.size:
            return self._format_empty("{}", value) + "\n"
        rows, item_indent = len(value.data), indent + "  "
        items = (
            self.format_named(f"[{offset % rows + 1},{offset // rows + 1}]", item, item_indent)
            for offset, item in enumerate(value.items())
        )
        return f"{indent}{{\n{''.join(items)}{indent}}}\n"

    def _format_fields(self, value: Struct, indent: str) -> str:
        if self.remaining_depth <= 0:
            return "".join(
                f"{indent}{key}: {format_dimensions(get_shape(item))} {get_type_name(item)}\n"
                for key, item in value.fields.items()
            )
        self.remaining_depth -= 1
        text = "".join([self.format_named(key, item, indent) for key, item in value.fields.items()])
        self.remaining_depth += 1
        return text

    def _format_struct_array(self, value: StructArray, indent: str) -> str:
        heading = (
            f"{indent}  {format_dimensions(value.shape)} struct array containing the fields:\n"
        )
        indent += "    "
        if self.remaining_depth <= 0 or not self.options.struct_array_contents:
            return heading + self.blank_line + "".join(f"{indent}{key}\n" for key in value.keys)
        self.remaining_depth -= 1
        columns = ((key, value.get_field_cell(key)) for key in value.keys)
        text = self.blank_line.join(
            [self.format_named(key, column, indent) for key, column in columns]
        )
        self.remaining_depth += 1
        return heading + self.blank_line + text


def _prints_on_name_line(value: Value) -> bool:
    if isinstance(value, str | float | bool | complex):
        return True
    if isinstance(value, Array):
        return (get_shape(value)[0] if is_char(value) else count_elements(value)) <= 1
    if isinstance(value, Cell):
        return value.data.ndim > 2 or not value.data.size
    return isinstance(value, FunctionHandle) and not value.text.startswith("@")
