"""A scanf template, parsed into steps."""

import re
from collections.abc import Callable
from functools import cached_property, lru_cache
from math import nan

from pyoctave.values.errors import OctaveError
from pyoctave.values.escapes import expand_template_escapes
from pyoctave.values.types import Value, make_empty_matrix
from pyoctave_stdlib.arrays.constants import NA
from pyoctave_stdlib.io.printf_specifiers import FLOAT_LETTERS

SPACE, LITERAL = " ", "="
TEXT_LETTERS = "cs["

_STEP = re.compile(
    r"""(?P<space>\s+) | (?P<literal>(?:[^%\s]|%%)+)
    | %(?P<star>\*?)(?P<width>\d*)
      (?: (?P<size>[hl]?)(?P<integer>[diuoxX]) | [lL]?(?P<float>[feEgG]) | (?P<other>[csp])
        | \[(?P<set>\^?+\]?+[^\]]*)\] )""",
    re.VERBOSE | re.ASCII,
)
_DECIMAL = r"(?:\d++\.?+\d*+|\.\d++)(?:[eE][-+]?\d++|(?![eE]))"
FLOAT = rf"[-+]{{0,2}}{_DECIMAL}|[-+]?(?i:inf|nan?)"
_PATTERNS = {
    "d": r"[-+]?\d+",
    "u": r"[-+]?\d+",
    "i": r"0[xX][0-9a-fA-F]*|0[0-7]*|[-+]?\d+",
    "o": r"[-+]?[0-7]+",
    "x": r"[-+]?(?:0[xX])?[0-9a-fA-F]+",
}
# Tokens that `float` parses as the step would. An integer followed by a fraction is excluded.
_FAST_PATH_PATTERNS = {
    "d": r"(?!-0)[-+]?\d{1,9}+(?![\d.eE])",
    "i": r"(?:[-+]?[1-9]\d{0,8}+|0)(?![\d.eExX])",
    "u": r"\d{1,9}+(?![\d.eE])",
    "f": rf"[-+]?{_DECIMAL}",
    "s": r"\S++",
}
_MAX_INTEGER_DIGITS = 40
_MAX_FIELD_WIDTH = 2**31 - 1


def parse_float(token: str) -> float:
    """Return the value of `token`, which matches `FLOAT`."""
    digits = token.lstrip("+-")
    if digits[0] in "nN":
        return NA if len(digits) == 2 else nan
    return -float(digits) if token.count("-", 0, len(token) - len(digits)) == 1 else float(digits)


class ScanStep:
    """A conversion, a run of white space or a literal. `source_text` is its template text."""

    def __init__(self, match: re.Match[str]) -> None:
        self.source_text = match[0]
        self.literal = (match["literal"] or "").replace("%%", "%")
        letter = match["integer"] or match["float"] or match["other"] or "["
        self.letter = SPACE if match["space"] else LITERAL if self.literal else letter
        self.is_conversion = self.letter not in (SPACE, LITERAL)
        self.is_assigned = self.is_conversion and not match["star"]
        self.width = int(min(float(match["width"] or 0), _MAX_FIELD_WIDTH))
        self.bits = {"h": 16, "l": 64}.get(match["size"], 32)
        self._members = match["set"]
        self.next_step: ScanStep = self

    @cached_property
    def pattern(self) -> re.Pattern[str]:
        """The input that the conversion consumes. A text conversion also matches empty input."""
        repeat = f"{{0,{self.width}}}" if self.width else "*"
        if self.letter == "c":
            source = f"(?s:.){{0,{self.width or 1}}}"
        elif self.letter == "s":
            source = r"\S" + repeat
        elif self.letter == "[":
            source = compile_character_class(self._members) + repeat
        else:
            source = _PATTERNS.get(self.letter.lower(), FLOAT)
        return re.compile(source, re.ASCII)

    def parse_integer(self, token: str) -> float:
        """Return the value of `token`, saturated to the conversion's integer type."""
        base = {"o": 8, "x": 16, "X": 16}.get(self.letter, 10)
        if self.letter == "i" and token[0] == "0":
            base = 16 if token[1:2] in ("x", "X") else 8
        digits = token.lstrip("+-").lower().removeprefix("0x").lstrip("0")
        number = int(digits[:_MAX_INTEGER_DIGITS] or "0", base) * (-1 if token[0] == "-" else 1)
        if self.letter in "di":
            limit = 2 ** (self.bits - 1)
            return float(max(-limit, min(number, limit - 1)))
        return float(number % 2**self.bits if abs(number) < 2**self.bits else 2**self.bits - 1)

    @property
    def fast_path_pattern(self) -> str | None:
        """A regular expression for input that needs no special handling, or None."""
        if not self.is_conversion:
            return re.escape(self.literal) or r"\s*+"
        letter = "f" if self.letter in FLOAT_LETTERS else self.letter
        if letter == "[" and not self.width:
            body, space = compile_character_class(self._members) + "++", ""
        elif letter in _FAST_PATH_PATTERNS and (letter == "f" or not self.width) and self.bits > 16:
            body, space = _FAST_PATH_PATTERNS[letter], r"\s*+"
        else:
            return None
        return f"{space}({body})" if self.is_assigned else f"{space}(?>{body})"


def compile_character_class(members: str) -> str:
    """Return the regular expression for `members`, the text in the brackets of `%[...]`."""
    negation = "^" * members.startswith("^")
    parts = [
        f"{re.escape(part[0])}-{re.escape(part[2])}"
        if len(part) == 3 and part[0] <= part[2]
        else re.escape(part[::2])
        for part in re.findall(r"(?s).-.|.", members[len(negation) :])
    ]
    return f"[{negation}{''.join(parts)}]" if parts else "(?s:.)"


class ScanTemplate:
    """A parsed template. `assigned_steps` are the conversions without `*`."""

    def __init__(self, text: str, function_name: str) -> None:
        self.steps: list[ScanStep] = []
        start = 0
        while start < len(text):
            match = _STEP.match(text, start)
            if match is None:
                note = "a scanf conversion is like %d, %f, %s or %c, and takes no precision"
                raise OctaveError(f"{function_name}: invalid format specified", note=note)
            self.steps.append(ScanStep(match))
            start = match.end()
        for step, next_step in zip(self.steps, self.steps[1:] + self.steps[:1], strict=True):
            step.next_step = next_step
        self.conversions = [step for step in self.steps if step.is_conversion]
        self.assigned_steps = [step for step in self.steps if step.is_assigned]
        self.is_all_text = all(step.letter in TEXT_LETTERS for step in self.conversions)
        self.is_numeric = not any(step.letter in TEXT_LETTERS for step in self.assigned_steps)
        self.is_all_floats = bool(self.assigned_steps) and all(
            step.letter == SPACE or (step.is_assigned and step.letter in FLOAT_LETTERS)
            for step in self.steps
        )
        # After a "C" read, Octave repeats the template's second step if any step is not a
        # conversion, which skips a line end or a separator. If that step is a conversion, Octave
        # discards a value; this is deliberately not reproduced.
        has_second = len(self.steps) > max(1, len(self.conversions))
        self.trailing_step = (
            self.steps[1] if has_second and not self.steps[1].is_conversion else None
        )

    def make_trailing_outputs(self, count: int, message: str) -> tuple[Value, ...]:
        """Return the outputs of the "C" form that follow `count` values."""
        empty_values = [make_empty_matrix() for _ in self.conversions[count:]]
        return *empty_values, float(count), message

    @cached_property
    def record_pattern(self) -> re.Pattern[str] | None:
        """The fast path for one pass of the template, with a group for each value, or None."""
        return self._compile_pattern("")

    @cached_property
    def c_record_pattern(self) -> re.Pattern[str] | None:
        """`record_pattern` for the "C" form, which includes `trailing_step`."""
        if self.trailing_step is None:
            return self.record_pattern
        return (
            self._compile_pattern(r"\s*+")
            if self.trailing_step.letter == SPACE
            else self._compile_with_literal()
        )

    def _compile_with_literal(self) -> re.Pattern[str] | None:
        assert self.trailing_step is not None
        literal = self.trailing_step.literal
        return self._compile_pattern(re.escape(literal) + "?+") if len(literal) == 1 else None

    def _compile_pattern(self, suffix: str) -> re.Pattern[str] | None:
        parts = [step.fast_path_pattern for step in self.steps]
        if not self.assigned_steps or None in parts:
            return None
        return re.compile("".join(filter(None, parts)) + suffix, re.ASCII)

    @cached_property
    def convert_groups(self) -> Callable[..., tuple[float | str, ...]]:
        """A function from the groups of `record_pattern` to values."""
        return self._generate_converter(())

    @cached_property
    def convert_c_groups(self) -> Callable[..., tuple[Value, ...]]:
        """A function from the groups of `record_pattern` to all outputs of the "C" form."""
        return self._generate_converter(self.make_trailing_outputs(len(self.assigned_steps), ""))

    def _generate_converter[Extra](
        self, trailing_outputs: tuple[Extra, ...]
    ) -> Callable[..., tuple[float | str | Extra, ...]]:
        """Generate straight-line code, which takes a third of the time of a loop over groups."""
        items = [
            f"words[{index}]" if step.letter in TEXT_LETTERS else f"float(words[{index}])"
            for index, step in enumerate(self.assigned_steps)
        ]
        return eval(f"lambda words: ({', '.join(items)},) + ending", {"ending": trailing_outputs})


@lru_cache(maxsize=256, typed=True)
def parse_scan_template(template: str, function_name: str) -> ScanTemplate:
    """Return the cached parse of `template`, after expanding its escapes."""
    return ScanTemplate(expand_template_escapes(template), function_name)
