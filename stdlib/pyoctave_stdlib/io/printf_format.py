"""Applying a printf template to arguments."""

from collections.abc import Callable, Sequence
from functools import lru_cache
from itertools import takewhile
from typing import Any

from pyoctave.values.conversion import make_type_error, to_octave_string
from pyoctave.values.errors import OctaveError
from pyoctave.values.escapes import expand_template_escapes
from pyoctave.values.predicates import is_array, is_char
from pyoctave.values.types import Array, NDArray, Value
from pyoctave_stdlib.io.printf_specifiers import MAX_FIELD_WIDTH, Conversion, parse_conversions
lazy from pyoctave_stdlib.io.bulk_format import format_in_bulk

Formatter = Callable[[Sequence[Value]], str]

# From this element count, vectorized guards are faster than formatting each element.
_MIN_BULK_ELEMENT_COUNT = 24
_MAX_GUARD_COUNT = 40
_GUARDS = {
    "d": "type({0}) is float and {0}.is_integer() and -9e18 < {0} < 9e18",
    "u": "type({0}) is float and {0}.is_integer() and 0.0 <= {0} < 9e18",
    "f": "type({0}) is float and {0} - {0} == 0.0",
    "s": "isinstance({0}, str)",
    "c": "isinstance({0}, str) and len({0}) == 1",
}


@lru_cache(maxsize=1024, typed=True)
def compile_formatter(template: str, function_name: str) -> Formatter:
    """Return a function that formats a sequence of arguments with `template`."""
    parsed = PrintfTemplate(expand_template_escapes(template), function_name)
    if parsed.fast_path_codes is None or len(parsed.fast_path_codes) > _MAX_GUARD_COUNT:
        return parsed.apply
    parsed.apply_fast_path = _compile_fast_path(parsed.fast_path_codes)(
        parsed.pattern, parsed.apply
    )
    return parsed.apply_fast_path


@lru_cache(maxsize=256)
def _compile_fast_path(codes: str) -> Callable[[str, Formatter], Formatter]:
    """Generate a factory of formatters that pass arguments matching `codes` to Python's `%`.

    The factory takes the `%` pattern, and the formatter for arguments that fail the guards.
    """
    names = [f"item{number}" for number in range(len(codes))]
    guards = [_GUARDS[code].format(name) for code, name in zip(codes, names, strict=True)]
    items = "".join(name + ", " for name in names)
    source = f"""
def make(pattern, general):
    def apply(args):
        if len(args) == {len(codes)}:
            [{items}] = args
            if {" and ".join(guards) or True}:
                return pattern % ({items})
        return general(args)
    return apply
"""
    scope: dict[str, Any] = {}
    exec(source, scope)
    return scope["make"]


class PrintfTemplate:
    """A parsed template. `suffix` is the literal text after the last conversion.

    `pattern` is the equivalent for Python's `%`. `fast_path_codes` has each conversion's
    `fast_path_code`, or is None if one of them has none.
    """

    def __init__(self, text: str, function_name: str) -> None:
        self.who = function_name
        self.apply_fast_path: Formatter | None = None
        self.conversions, self.suffix = parse_conversions(text, function_name)
        codes = [conversion.fast_path_code for conversion in self.conversions]
        self.fast_path_codes = "".join(codes) if all(codes) else None
        pieces = (
            c.prefix.replace("%", "%%") + c.pattern + c.letter.replace("c", "s")
            for c in self.conversions
        )
        self.pattern = "".join(pieces) + self.suffix.replace("%", "%%")

    def apply(self, args: Sequence[Value]) -> str:
        """Return `args` formatted with this template, which is repeated as often as needed."""
        count = 0
        for arg in args:
            if isinstance(arg, Array):
                data = arg.data
                count += data.size
            elif not is_array(arg):
                raise make_type_error(self.who, arg)
        if not self.conversions:
            return self.suffix
        if count >= _MIN_BULK_ELEMENT_COUNT:
            if (text := format_in_bulk(self, args)) is not None:
                return text
        elif count > 1 and len(args) == 1 and (text := self._apply_to_vector(data)):
            return text
        return self.render(list(map(_flatten_argument, args)))

    def _apply_to_vector(self, data: NDArray) -> str | None:
        """Format a short double array record by record. Return None if there is no fast path."""
        width, apply_fast_path = len(self.conversions), self.apply_fast_path
        if apply_fast_path is None or "s" in (self.fast_path_codes or "") or data.dtype.char != "d":
            return None
        items = data.ravel("F").tolist()
        return "".join(
            [apply_fast_path(items[start : start + width]) for start in range(0, len(items), width)]
        )

    def render(self, groups: Sequence[Sequence[Any]]) -> str:
        """Cycle through the conversions until `groups`, one for each argument, are consumed."""
        conversions = self.conversions
        pieces: list[str] = []
        star_values: list[int] = []
        conversion_index = 0
        for items in groups:
            item_index = 0
            while True:
                conversion = conversions[conversion_index]
                if len(star_values) < conversion.star_count:
                    star_values.append(self._parse_star_value(items[item_index : item_index + 1]))
                    item_index += 1
                else:
                    if star_values:
                        conversion, star_values = conversion.substitute_stars(star_values), []
                    text, item_index = _format_next_item(conversion, items, item_index)
                    pieces += conversion.prefix, text
                    conversion_index += 1
                    if conversion_index == len(conversions):
                        pieces.append(self.suffix)
                        conversion_index = 0
                if item_index >= len(items):
                    break
        if conversion_index or star_values or not groups:
            pieces.append(conversions[conversion_index].prefix)
        return "".join(pieces)

    def _parse_star_value(self, items: Sequence[Any]) -> int:
        if not items:
            raise OctaveError("invalid conversion from real matrix to real scalar")
        size = ord(items) if isinstance(items, str) else items[0].real
        if not 0 <= size < 2**31 or size != int(size):
            rule = "must be integer >= 0 and <= INT_MAX"
            raise OctaveError(f"{self.who}: invalid field width, {rule}")
        if size > MAX_FIELD_WIDTH:
            raise MemoryError
        return int(size)


def _flatten_argument(arg: Value) -> Sequence[Any]:
    if is_char(arg):
        return to_octave_string(arg)
    return arg.data.ravel("F").tolist() if isinstance(arg, Array) else (arg,)


def _format_next_item(conversion: Conversion, items: Sequence[Any], index: int) -> tuple[str, int]:
    """Return the text for `items[index]`, and the next index. `%s` may consume several items."""
    if not items:
        return conversion.render_empty(), 0
    letter, item = conversion.letter, items[index]
    if isinstance(items, str):
        if letter == "s":
            return conversion.render_text(items[index:]), len(items)
        item = ord(item)
    elif letter == "s" and _is_byte(item):
        codes = takewhile(_is_byte, map(items.__getitem__, range(index, len(items))))
        text = "".join(chr(int(code.real)) for code in codes)
        return conversion.render_text(text), index + len(text)
    elif type(item) is complex:
        if item.imag and item.real.is_integer() and letter in "diuoxX":
            method = "int64_scalar_value" if letter in "di" else "uint64_scalar_value"
            raise OctaveError(
                f"octave_base_value::{method}(): wrong type argument 'complex scalar'"
            )
        item = item.real
    return conversion.render(item), index + 1


def _is_byte(item: complex) -> bool:
    return 0 <= item.real < 256 and item.real == int(item.real)
