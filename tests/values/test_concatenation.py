"""Concatenated with a cell array, an object is one item, whatever its own size."""

import pytest


@pytest.mark.parametrize("constructor", ["containers.Map()", "containers.Map({'a', 'b'}, {1, 2})"])
@pytest.mark.parametrize(
    ("expression", "expected_size"),
    [
        ("[{1}, m]", "[1 2]"),
        ("[{1}; m]", "[2 1]"),
        ("[{}; m]", "[1 1]"),
        ("[{1, 2}; m, m]", "[2 2]"),
    ],
)
def test_object_becomes_one_cell_item(octave, constructor, expression, expected_size):
    octave(f"m = {constructor}; c = {expression};")
    assert (
        octave("disp(mat2str(size(c))), disp(class(c{end}))")
        == f"{expected_size}\ncontainers.Map\n"
    )
