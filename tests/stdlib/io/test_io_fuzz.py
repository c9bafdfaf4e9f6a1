"""Random templates and corrupt files: fast paths are exact, and no error is internal."""

from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pyoctave.values.conversion import from_ndarray
from pyoctave.values.errors import OctaveError
from pyoctave_stdlib.io.printf_format import PrintfTemplate, compile_formatter
from pyoctave_stdlib.io.scanf_format import ScanTemplate
from pyoctave_stdlib.io.scanner import Scanner
from pyoctave_stdlib.io.streams import TextBuffer

NUMBERS = [0.0, -0.0, 1.0, -7.0, 0.125, 2.675, -0.004, 65.0, 1e15, 1e19, np.nan, -np.inf]
WORDS = ["1", "-0", "010", "4.5", ".5", "1e3", "1e", "0x1f", "-", "nan", "ab", ",", " ", " ", "\n"]


def join_samples(pieces, min_size, max_size):
    """Return a strategy for concatenations of `pieces`."""
    return st.lists(st.sampled_from(pieces), min_size=min_size, max_size=max_size).map("".join)


def assert_no_internal_error(octave, name, *args, nout=1):
    try:
        with octave.interp.execution_context():
            octave.interp.call(name, *args, nout=nout)
    except OctaveError as error:
        assert not error.is_interpreter_error or "does not have" in error.message, args


MODIFIERS = ["", "7", "-7", "07", "+", " ", "#", ".0", ".2", "9.3"]
SPECIFIERS = [f"%{modifier}{letter}|" for modifier in MODIFIERS for letter in "diufegxc"]


@settings(max_examples=600)
@given(join_samples(SPECIFIERS, 1, 3), st.booleans(), st.data())
def test_printf_fast_paths_match_the_general_path(template, is_array, data):
    count = 31 if is_array else template.count("%")
    items = data.draw(st.lists(st.sampled_from(NUMBERS), min_size=count, max_size=count))
    args = [from_ndarray(np.array(items))] if is_array else items
    expected = PrintfTemplate(template, "printf").render([items])
    assert compile_formatter(template, "printf")(args) == expected


@pytest.mark.parametrize("text", ["%d,%.2f\n", "%6i %9.3f|", "%u%f", "%3d %.0f "])
def test_vectorized_formatting_rounds_like_scalar_formatting(text):
    rng = np.random.default_rng(2)
    integers = rng.integers(0 if "u" in text else -2000, 2000, 4000)
    fractions = rng.integers(-(10**5), 10**5, 4000) / rng.choice([8, 1000, 2000, 3e7], 4000)
    records = np.array([integers, fractions])
    expected = "".join(text % (first, second) for first, second in records.T.tolist())
    assert compile_formatter(text, "printf")([from_ndarray(records)]) == expected


SCAN_DIRECTIVES = ["%d", "%i", "%u", "%f", "%s", "%*d", "%[a-b]", "%2d", " ", ","]


def scan_text(text, template):
    """Return the values that `template` reads from `text`, and the final offset, as a string."""
    scanner = Scanner(TextBuffer(text), template)
    scanner.read_records(None)
    return repr((scanner.values, scanner.source.offset))


@settings(max_examples=1000)
@given(join_samples(SCAN_DIRECTIVES, 1, 3), join_samples(WORDS, 1, 12))
def test_scanf_fast_paths_match_the_general_path(template, text):
    fast, general = ScanTemplate(template, "sscanf"), ScanTemplate(template, "sscanf")
    general.record_pattern, general.is_all_floats = None, False
    assert scan_text(text, fast) == scan_text(text, general)


@pytest.mark.parametrize("name", ["sprintf", "sscanf", "textscan", "strread"])
@settings(max_examples=400)
@given(
    template=join_samples([*"%*.-03ldifscqx[]^\\ ,", "%d", "%f", "%s", "%[", "%*"], 0, 7),
    text=join_samples(WORDS, 0, 6),
    number=st.sampled_from(NUMBERS[:8]),
)
def test_no_template_raises_an_internal_error(octave, name, template, text, number):
    args = (template, number, text) if name == "sprintf" else (text, template)
    assert_no_internal_error(octave, name, *args)


@pytest.mark.parametrize("option", ["-text", "-binary", "-v6", "-v7", "-zip", "-ascii"])
def test_no_corrupt_file_raises_an_internal_error(octave, option):
    octave("m = [1, 2i]; c = {'ab', true, int8([1, 2])}; s = struct('a', {1:3, eye(2)});")
    octave(f"save {option} original")
    original = Path("original").read_bytes()
    offsets = st.integers(0, len(original) - 1)

    @settings(max_examples=200)
    @given(offsets, st.sampled_from(b"\0\1\x07\xff 9#-\n"), st.none() | offsets)
    def check_load(offset, byte, truncated_length):
        contents = bytearray(original)
        contents[offset] = byte
        Path("corrupt").write_bytes(contents[:truncated_length])
        assert_no_internal_error(octave, "load", "corrupt")

    check_load()
