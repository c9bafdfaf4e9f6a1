"""The generated index and page are current, and the help example of every builtin runs."""

import re

import pytest

from make_index import INDEX, PAGE, index_text, page_text, summary
from pyoctave.runtime.builtin import find_declaration
from pyoctave_stdlib.index import MODULES


def test_the_index_and_the_page_are_current():
    assert INDEX.read_text(encoding="utf-8") == index_text(), "run `make index`"
    assert PAGE.read_text(encoding="utf-8") == page_text(), "run `make index`"


def test_a_summary_is_the_first_sentence_with_markdown_escaped():
    doc = "y = f (x)\n\n  Solve A*x = b,\n  or `a*b`. More.\n\n  Example: f (1)"
    assert summary(doc) == r"Solve A\*x = b, or `a*b`."


@pytest.mark.parametrize("name", MODULES)
def test_help_has_call_forms_a_summary_and_an_example_that_runs(name, octave):
    octave.interp.functions.find_builtin(name)
    forms, *description, example = find_declaration(name).doc.strip().split("\n\n")
    assert forms and description
    code = re.fullmatch(r"\s*Example: (.+)", example)
    assert code
    octave(code[1])
    assert not octave.interp.unsupported_errors
