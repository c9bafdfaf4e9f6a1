"""The conversions of a printf template, such as `%-8.3f`: parsing and formatting."""

from math import isfinite

from pyoctave.values.errors import OctaveError
lazy from pyoctave.values.float_format import is_missing

INTEGER_LETTERS = "diuoxX"
FLOAT_LETTERS = "feEgG"
# The limit for both width and precision. Beyond it, one item would need a gigabyte.
MAX_FIELD_WIDTH = 2**30

_DIGITS = "0123456789"
_MODIFIED_LETTERS = {"h": INTEGER_LETTERS, "l": INTEGER_LETTERS, "L": FLOAT_LETTERS}


class Conversion:
    """One conversion. `prefix` is the literal text before it.

    `width` and `precision` are digits, "" or "*". `precision` is None if there is no point.
    """

    __slots__ = ("flags", "letter", "pattern", "precision", "prefix", "star_count", "width")

    def __init__(
        self, prefix: str, flags: str, width: str, precision: str | None, letter: str
    ) -> None:
        self.prefix, self.flags, self.width = prefix, flags, width
        self.precision, self.letter = precision, letter
        self.star_count = (width, precision).count("*")
        self.pattern = f"%{flags}{width}{'' if precision is None else '.' + precision}"

    def substitute_stars(self, star_values: list[int]) -> Conversion:
        """Return a copy with each `*` replaced by its element of `star_values`."""
        width = str(star_values[0] or "") if self.width == "*" else self.width
        precision = str(star_values[-1]) if self.precision == "*" else self.precision
        return Conversion(self.prefix, self.flags, width, precision, self.letter)

    @property
    def fast_path_code(self) -> str:
        """The key of the guard under which Python's `%` equals `render`, or "" if none."""
        if self.star_count:
            return ""
        if self.letter in FLOAT_LETTERS:
            return "f"
        if self.letter in "di" and self.precision is None:
            return "d"
        if self.letter == "u" and self.precision is None and not self.flags.strip("-0"):
            return "u"
        return self.letter if self.letter in "sc" else ""

    def _pad_text(self, text: str) -> str:
        width = int(self.width or 0)
        return text.ljust(width) if "-" in self.flags else text.rjust(width)

    def render_empty(self) -> str:
        return self._pad_text("") if self.letter in "sc" else ""

    def render_text(self, text: str) -> str:
        return (self.pattern + "s") % text

    def render(self, number: float) -> str:
        """Return `number` formatted, with `%g` if it does not fit an integer conversion."""
        letter = self.letter
        if not isfinite(number):
            name = _format_nonfinite(number)
            return self._pad_text("+" + name if "+" in self.flags and name[0] != "-" else name)
        if letter in FLOAT_LETTERS:
            return (self.pattern + letter) % number
        if letter in "sp":
            return ""
        if number == int(number):
            if letter == "c":
                return self._pad_text(_encode_character(int(number)))
            # The largest int64 rounds up to 2^63 as a double, so only a double may equal that.
            if letter in "di" and number <= 2**63 - (type(number) is int):
                return self._format_integer(max(-(2**63), min(int(number), 2**63 - 1)))
            if letter not in "di" and 0 <= number <= 2**64:
                return self._format_integer(min(int(number), 2**64 - 1))
        return (self.pattern + "g") % number

    def _format_integer(self, number: int) -> str:
        letter, flags = self.letter, self.flags
        digits = format(abs(number), letter if letter in "oxX" else "d")
        if self.precision is not None:
            digits = digits.lstrip("0").rjust(int(self.precision or 0), "0")
        prefix = ""
        if letter in "di":
            prefix = "-" if number < 0 else "+" if "+" in flags else " " if " " in flags else ""
        elif "#" in flags and letter == "o":
            prefix = "" if digits.startswith("0") else "0"
        elif "#" in flags and letter != "u" and number:
            prefix = "0" + letter
        if "0" in flags and "-" not in flags and self.precision is None:
            digits = digits.rjust(int(self.width or 0) - len(prefix), "0")
        return self._pad_text(prefix + digits)


def _format_nonfinite(number: float) -> str:
    if number == number:
        return "Inf" if number > 0 else "-Inf"

    return "NA" if is_missing(number) else "NaN"


def _encode_character(code: int) -> str:
    if 0 <= code < 256:
        return chr(code)
    is_unicode = 0 <= code < 0x110000
    return chr(code).encode("utf-8", "surrogatepass").decode("latin-1") if is_unicode else ""


def parse_conversions(template: str, function_name: str) -> tuple[list[Conversion], str]:
    """Return the conversions of `template`, and the literal text after the last one."""
    conversions = []
    literal, percent, rest = template.partition("%")
    while percent:
        specifier = rest
        flags, rest = _split_prefix(rest, "-+ 0#")
        width, rest = _split_field_size(rest)
        precision, rest = _split_field_size(rest[1:]) if rest[:1] == "." else (None, rest)
        letters = INTEGER_LETTERS + FLOAT_LETTERS + "csp%"
        if rest[:1] in _MODIFIED_LETTERS:
            letters, rest = _MODIFIED_LETTERS[rest[0]], rest[1:]
        if not rest or rest[0] not in letters:
            invalid_text = specifier[: len(specifier) - len(rest) + 1].rstrip()
            note = (
                f"'%{invalid_text}' is not a conversion; use %d, %f, %g or %s, or %% for a % sign"
            )
            raise OctaveError(f"{function_name}: invalid format specified", note=note)
        if rest[0] == "%":
            literal += "%"
        else:
            conversions.append(Conversion(literal, flags, width, precision, rest[0]))
            literal = ""
        text, percent, rest = rest[1:].partition("%")
        literal += text
    return conversions, literal


def _split_prefix(text: str, characters: str) -> tuple[str, str]:
    rest = text.lstrip(characters)
    return text[: len(text) - len(rest)], rest


def _split_field_size(text: str) -> tuple[str, str]:
    if text[:1] == "*":
        return "*", text[1:]
    digits, rest = _split_prefix(text, _DIGITS)
    if digits and float(digits) > MAX_FIELD_WIDTH:
        raise MemoryError
    return digits, rest
