"""Any text either compiles or raises an Octave error."""

import re

from hypothesis import given, settings
from hypothesis import strategies as st

from pyoctave.compiler.driver import compile_source
from pyoctave.syntax.source import Source
from pyoctave.values.errors import INTERNAL, OctaveError
from support.paths import TESTS_DIRECTORY

WORDS = """
    if elseif else end while do until for parfor switch case otherwise try catch endif
    function global persistent break continue return arguments
    unwind_protect unwind_protect_cleanup x y f nargin varargin varargout ans eval 1 2.5 0x1F 1e 3i
    ( ) [ ] { } , ; : = == += ++ -- + - * ^ .^ ' .' ! ~ & | && @ . ... \\ % %{ %} #
    'a' "b\\n" " @(x) x(end) \u201c é
"""
TOKENS = [*WORDS.split(), "[x, y] =", "\n", "\n", " ", " "]
PROGRAMS = sorted((TESTS_DIRECTORY / "programs" / "language").glob("*.m"))


def assert_compiles_or_raises_octave_error(text):
    try:
        compile_source(Source(text), {"disp"})
    except OctaveError as error:
        assert error.identifier != INTERNAL


@settings(max_examples=2000)
@given(st.lists(st.sampled_from(TOKENS), min_size=1, max_size=7), st.sampled_from(["", " "]))
def test_random_tokens(tokens, separator):
    assert_compiles_or_raises_octave_error(separator.join(tokens))


@settings(max_examples=500)
@given(st.sampled_from(PROGRAMS), st.sampled_from(["", *TOKENS]), st.data())
def test_programs_with_one_replaced_token(program, replacement, data):
    tokens = re.findall(r"\w+|\W", program.read_text())
    tokens[data.draw(st.integers(0, len(tokens) - 1))] = replacement
    assert_compiles_or_raises_octave_error("".join(tokens))
